//! Loads experiments with those that they use, and checks every name before any of them runs.

use std::path::Path;
use std::sync::Arc;

use super::Environment;
use super::layout::{self, NamedFiles, OUTPUT, TEMPLATES};
use crate::diagnostic::{Diagnostics, Problem};
use crate::experiment::{Experiment, MAX_FILE_MIB, Names, Neighbours};
use crate::expr::{Shape, Shapes, dependency_order, show_cycle};
use crate::machine::Folder;
use crate::maps::IndexMap;

/// An experiment in which no fault was found, nor in any that it uses.
#[derive(Clone)]
pub struct Checked {
    pub experiment: Arc<Experiment>,
    pub names: Arc<Names>,
    /// The shape of each `use` alias.
    pub imports: Shapes,
    /// 0 if it uses none, else one more than the deepest that it uses.
    pub depth: usize,
}

/// By name, each after those that it uses.
pub type Experiments = IndexMap<String, Checked>;

/// An experiment whose names are still unchecked.
struct Unchecked {
    experiment: Experiment,
    has_faults: bool,
}

/// By name. One that isn't TOML has nothing.
type ReadFiles = IndexMap<String, Option<Unchecked>>;

fn read_one(environment: &Environment, name: &str, path: &Path, diagnostics: &mut Diagnostics) -> Option<Unchecked> {
    let source = diagnostics.keep(layout::read_source(&environment.root, path, MAX_FILE_MIB))?;
    let folder = Folder::new(path.parent()?, Arc::clone(&environment.root.files));
    let mut faults = Diagnostics::default();
    let experiment = Experiment::read(name, &folder, source, &environment.models, &mut faults);
    let has_faults = faults.fails();
    diagnostics.extend(faults);
    let experiment = experiment?;
    diagnostics.extend(experiment.warnings.clone());
    Some(Unchecked { experiment, has_faults })
}

/// Loads the `wanted` names among `files`. `adjust` may change each before it is checked.
pub fn load(
    environment: &Environment,
    files: &NamedFiles,
    wanted: impl Iterator<Item = String>,
    adjust: impl Fn(&mut Experiment) -> Result<(), Diagnostics>,
    diagnostics: &mut Diagnostics,
) -> Experiments {
    let mut read: ReadFiles = wanted.map(|name| (name, None)).collect();
    let mut next = 0;
    while let Some(name) = read.get_index(next).map(|(name, _)| name.clone()) {
        if let Some(mut unchecked) = read_one(environment, &name, &files[&name], diagnostics) {
            unchecked.has_faults |= diagnostics.keep(adjust(&mut unchecked.experiment)).is_none();
            for used in unchecked.experiment.uses.values() {
                if files.contains_key(&used.text) {
                    read.entry(used.text.clone()).or_default();
                } else {
                    diagnostics.push(Problem::unknown("experiment", &used.text, files.keys()).at(&used.span));
                }
            }
            read[next] = Some(unchecked);
        }
        next += 1;
    }
    let starting_programs = read.values_mut().flatten().filter(|one| one.experiment.needing_permission().is_some());
    let mut neighbours = None;
    for Unchecked { experiment, .. } in starting_programs {
        experiment.neighbours = Arc::clone(neighbours.get_or_insert_with(|| read_neighbours(&environment.root, files)));
    }
    let mut experiments = Experiments::default();
    for index in use_order(&mut read, diagnostics) {
        if let Some(checked) = read[index].take().and_then(|unchecked| check(unchecked, &experiments, diagnostics)) {
            experiments.insert(checked.experiment.name.clone(), checked);
        }
    }
    experiments
}

/// From all of the project's experiments, so that a copy holds the same whichever of them are built.
fn read_neighbours(root: &Folder, files: &NamedFiles) -> Arc<Neighbours> {
    let mut neighbours = Neighbours::new(&root.path, &[TEMPLATES, OUTPUT, "site"]);
    for (name, path) in files {
        let source = layout::read_source(root, path, MAX_FILE_MIB).ok();
        neighbours.add(name, path, source.as_ref().map_or("", |source| source.text()));
    }
    Arc::new(neighbours)
}

/// `earlier` has those that it uses, unless they had faults.
fn check(
    Unchecked { experiment, mut has_faults }: Unchecked,
    earlier: &Experiments,
    diagnostics: &mut Diagnostics,
) -> Option<Checked> {
    let (mut imports, mut depth) = (Shapes::default(), 0);
    for (alias, used) in &experiment.uses {
        match earlier.get(&used.text) {
            Some(used) => {
                imports.insert(alias.clone(), Shape::Experiment(used.exports()));
                depth = depth.max(used.depth + 1);
            }
            None => {
                imports.insert(alias.clone(), Shape::Unknown);
                has_faults = true;
            }
        }
    }
    let mut faults = Diagnostics::default();
    let names = experiment.check_names(imports.clone(), &mut faults);
    has_faults |= faults.fails();
    diagnostics.extend(faults);
    (!has_faults).then(|| Checked { experiment: Arc::new(experiment), names: Arc::new(names), imports, depth })
}

impl Checked {
    /// The same experiment once its programs have given its data, so that the rest of its names can be checked.
    pub fn checked_again(&self, whole: Experiment, warnings: &mut Diagnostics) -> Result<Self, Diagnostics> {
        let mut found = Diagnostics::default();
        let names = whole.check_names(self.imports.clone(), &mut found);
        if found.fails() {
            return Err(found);
        }
        warnings.extend(found);
        Ok(Self { experiment: Arc::new(whole), names: Arc::new(names), ..self.clone() })
    }

    /// What `use` shows of it: its params and values.
    fn exports(&self) -> Arc<Shapes> {
        let is_exported =
            |name: &String| self.experiment.params.contains_key(name) || self.experiment.values.contains_key(name);
        let exported = self.names.shapes.iter().filter(|(name, _)| is_exported(name));
        let aliases =
            self.experiment.uses.iter().map(|(alias, used)| (alias.clone(), Shape::UsedThere(used.text.clone())));
        Arc::new(exported.map(|(name, shape)| (name.clone(), shape.clone())).chain(aliases).collect())
    }
}

/// Reports each cycle of `use`, and drops an experiment from it.
fn use_order(read: &mut ReadFiles, diagnostics: &mut Diagnostics) -> Vec<usize> {
    loop {
        let uses = |index: usize| read[index].iter().flat_map(|unchecked| unchecked.experiment.uses.values());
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

/// An experiment and all that it uses, directly or not, each once. One that `is_left_out` takes those that only it
/// uses with it.
pub fn with_used<'a>(
    experiments: &'a Experiments,
    name: &str,
    is_left_out: impl Fn(&str) -> bool,
) -> Vec<&'a Experiment> {
    let mut all: IndexMap<&str, &Experiment> =
        experiments.get_key_value(name).map(|(name, own)| (name.as_str(), &*own.experiment)).into_iter().collect();
    let mut next = 0;
    while let Some(experiment) = all.get_index(next).map(|(_, experiment)| *experiment) {
        for used in experiment.uses.values().filter(|used| !is_left_out(&used.text)) {
            all.insert(&used.text, &experiments[&used.text].experiment);
        }
        next += 1;
    }
    all.into_values().collect()
}
