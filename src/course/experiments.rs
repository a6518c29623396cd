//! Loads experiments with those that they use, and checks every name before any of them runs.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Environment;
use super::layout::{self, NamedFiles};
use crate::diagnostic::{Diagnostics, Problem};
use crate::experiment::{Experiment, MAX_FILE_MIB, Names};
use crate::expr::{Shape, dependency_order, show_cycle};
use crate::machine::Folder;

/// An experiment in which no fault was found, nor in any that it uses.
pub struct Checked {
    pub experiment: Arc<Experiment>,
    pub names: Names,
    /// 0 if it uses none, else one more than the deepest that it uses.
    pub depth: usize,
}

/// By name, each after those that it uses.
pub type Experiments = IndexMap<String, Checked>;

/// Gives nothing if the file isn't TOML; otherwise also whether it was free of faults.
fn read_one(
    environment: &Environment,
    name: &str,
    path: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<(Experiment, bool)> {
    let source = diagnostics.keep(layout::read_source(&environment.root, path, MAX_FILE_MIB))?;
    let folder = Folder::new(path.parent()?, Arc::clone(&environment.root.files));
    let mut faults = Diagnostics::default();
    let experiment = Experiment::read(name, &folder, source, &environment.models, &mut faults);
    let is_sound = faults.is_empty();
    diagnostics.extend(faults);
    let experiment = experiment?;
    diagnostics.extend(experiment.warnings.clone());
    Some((experiment, is_sound))
}

/// Loads the `wanted` names among `files`. `adjust` may change each before it is checked.
pub fn load(
    environment: &Environment,
    files: &NamedFiles,
    wanted: impl Iterator<Item = String>,
    adjust: impl Fn(&mut Experiment) -> Result<(), Diagnostics>,
    diagnostics: &mut Diagnostics,
) -> Experiments {
    let mut read: IndexMap<String, Option<(Experiment, bool)>> = wanted.map(|name| (name, None)).collect();
    let mut next = 0;
    while let Some(name) = read.get_index(next).map(|(name, _)| name.clone()) {
        if let Some((mut experiment, mut is_sound)) = read_one(environment, &name, &files[&name], diagnostics) {
            is_sound &= diagnostics.keep(adjust(&mut experiment)).is_some();
            for used in experiment.uses.values() {
                if files.contains_key(&used.text) {
                    read.entry(used.text.clone()).or_default();
                } else {
                    diagnostics.push(Problem::unknown("experiment", &used.text, files.keys()).at(&used.span));
                }
            }
            read[next] = Some((experiment, is_sound));
        }
        next += 1;
    }
    let mut checked = Experiments::new();
    for index in use_order(&mut read, diagnostics) {
        let Some((experiment, is_sound)) = read[index].take() else { continue };
        let used: Vec<Option<&Checked>> = experiment.uses.values().map(|used| checked.get(&used.text)).collect();
        let shape = |used: &Option<&Checked>| used.map_or(Shape::Unknown, |used| Shape::Experiment(used.exports()));
        let imports = experiment.uses.keys().cloned().zip(used.iter().map(shape)).collect();
        let mut faults = Diagnostics::default();
        // With no model every column would be reported as unknown.
        let names = if experiment.model.is_some() || is_sound {
            experiment.check_names(imports, &mut faults)
        } else {
            continue;
        };
        let depth = used.iter().try_fold(0, |depth, used| used.map(|used| depth.max(used.depth + 1)));
        if let Some(depth) = depth.filter(|_| is_sound && !faults.fails()) {
            checked.insert(experiment.name.clone(), Checked { experiment: Arc::new(experiment), names, depth });
        }
        diagnostics.extend(faults);
    }
    checked
}

impl Checked {
    /// What `use` shows of it: its params and values.
    fn exports(&self) -> Arc<crate::expr::Shapes> {
        let is_exported =
            |name: &String| self.experiment.params.contains_key(name) || self.experiment.values.contains_key(name);
        Arc::new(
            self.names
                .shapes
                .iter()
                .filter(|(name, _)| is_exported(name))
                .map(|(name, shape)| (name.clone(), shape.clone()))
                .collect(),
        )
    }
}

/// Reports each cycle of `use`, and drops an experiment from it.
fn use_order(read: &mut IndexMap<String, Option<(Experiment, bool)>>, diagnostics: &mut Diagnostics) -> Vec<usize> {
    loop {
        let uses = |index: usize| read[index].iter().flat_map(|(experiment, _)| experiment.uses.values());
        let cycle = match dependency_order(read.len(), |index| {
            uses(index).filter_map(|used| read.get_index_of(&used.text)).collect()
        }) {
            Ok(order) => return order,
            Err(cycle) => cycle,
        };
        let shown = show_cycle(&cycle, |index| read.get_index(index).map_or("", |(name, _)| name));
        let problem = Problem::new(format!("these experiments use each other in a cycle: {shown}"))
            .hint("move what they share into a third");
        let place = uses(cycle[0]).find(|used| read.get_index_of(&used.text) == Some(cycle[1]));
        diagnostics.push(place.map_or_else(|| problem.clone().into(), |used| problem.clone().at(&used.span)));
        read[cycle[0]] = None;
    }
}

/// An experiment and all that it uses, directly or not, each once.
pub fn with_used<'a>(experiments: &'a Experiments, name: &str) -> Vec<&'a Experiment> {
    let mut all: IndexMap<&str, &Experiment> =
        experiments.get_key_value(name).map(|(name, own)| (name.as_str(), &*own.experiment)).into_iter().collect();
    let mut next = 0;
    while let Some(experiment) = all.get_index(next).map(|(_, experiment)| *experiment) {
        all.extend(experiment.uses.values().map(|used| (used.text.as_str(), &*experiments[&used.text].experiment)));
        next += 1;
    }
    all.into_values().collect()
}
