//! Resolves a point's workload, with those that it is made of.

use std::sync::Arc;

use serde_json::Value as Json;

use super::bindings::Bindings;
use super::fields::{blame, resolve_fields};
use super::{Experiment, Setting};
use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::maps::{HashMap, IndexMap};
use crate::sim::Field;
use crate::sim::workload::{Environment, Recipe};

const MAX_WORKLOAD_DEPTH: usize = 64;
/// Parts that would share the default seed get seeds this far apart, which is more than there can be replicates.
const SEEDS_APART: u64 = 1_000_000;

/// Points with the same workload share one recipe.
pub(super) struct Recipes<'a> {
    experiment: &'a Experiment,
    max_operations: u64,
    built: HashMap<String, Arc<Recipe>>,
    pub warnings: Diagnostics,
}

/// The state of building one replicate's workload.
pub(super) struct Nesting<'a, 'b> {
    pub bindings: &'b Bindings<'a>,
    pub replicate: u64,
    /// Each workload met so far; one that is still being built has no recipe.
    pub met: IndexMap<&'a str, Option<Arc<Recipe>>>,
    pub read: &'b mut Vec<&'a Setting>,
}

impl<'a> Recipes<'a> {
    pub fn new(experiment: &'a Experiment, max_operations: u64) -> Self {
        Self { experiment, max_operations, built: HashMap::default(), warnings: Diagnostics::default() }
    }

    pub fn recipe<'b>(
        &mut self,
        name: &str,
        place: &Span,
        nesting: &mut Nesting<'b, '_>,
    ) -> Result<Arc<Recipe>, Diagnostics>
    where
        'a: 'b,
    {
        let workloads = &self.experiment.workloads;
        let (name, spec) = workloads
            .get_key_value(name)
            .ok_or_else(|| Problem::unknown("workload", name, workloads.keys()).at(place))?;
        if let Some(Some(recipe)) = nesting.met.get(name.as_str()) {
            return Ok(Arc::clone(recipe));
        }
        let open: Vec<&str> =
            nesting.met.iter().filter(|(_, recipe)| recipe.is_none()).map(|(name, _)| *name).collect();
        if let Some(start) = open.iter().position(|open| open == name) {
            let problem = Problem::new(format!(
                "these workloads contain each other in a cycle: {} → {name}",
                open[start..].join(" → ")
            ));
            return Err(problem.hint("take one out of the other's list").at(place).into());
        }
        if open.len() == MAX_WORKLOAD_DEPTH {
            return Err(Problem::new(format!("workloads are nested past the limit of {MAX_WORKLOAD_DEPTH}"))
                .hint("list them side by side")
                .at(place)
                .into());
        }
        nesting.met.insert(name, None);
        let fields =
            resolve_fields(spec.declaration, |name| spec.fields.get(name), &spec.span, nesting.bindings, nesting.read)?;
        let (mut parts, mut streams) = (Vec::new(), HashMap::default());
        for (field, names) in
            fields.iter().filter(|(field, _)| spec.declaration.field(field).is_some_and(Field::names_workloads))
        {
            for part in names.as_array().into_iter().flatten().filter_map(Json::as_str) {
                let place = spec.fields[field].span.narrow(part);
                let mut recipe = self.recipe(part, &place, nesting)?;
                let twin = recipe.random_stream().map(|stream| *streams.entry(stream).or_insert(part));
                match twin.filter(|twin| *twin != part) {
                    None => {}
                    // A seed that is typed may be meant to replay the same draws.
                    Some(twin) if workloads[part].fields.contains_key("seed") => {
                        let message =
                            format!("`{twin}` and `{part}` have the same seed, so they make the same random draws");
                        let problem = Problem::new(message)
                            .hint("give each a `seed` of its own, far enough apart for the replicates");
                        self.warnings.push(problem.at(&place).with_severity(Severity::Warning));
                    }
                    Some(_) => {
                        let replicate = nesting.replicate + parts.len() as u64 * SEEDS_APART;
                        let mut apart = Nesting {
                            bindings: nesting.bindings,
                            replicate,
                            met: IndexMap::default(),
                            read: nesting.read,
                        };
                        recipe = self.recipe(part, &place, &mut apart)?;
                    }
                }
                parts.push(recipe);
            }
        }
        let part_identities: Vec<_> = parts.iter().map(|part| (part.identity(), part.seed())).collect();
        let key = format!(
            "{name} {} {} {part_identities:?}",
            nesting.replicate,
            serde_json::to_string(&fields).unwrap_or_default()
        );
        let recipe = match self.built.get(&key) {
            Some(recipe) => Arc::clone(recipe),
            None => {
                let environment = Environment {
                    folder: &self.experiment.folder,
                    replicate: nesting.replicate,
                    max_operations: self.max_operations,
                };
                let recipe = Recipe::new(spec.declaration.kind, &fields, parts, &environment);
                Arc::new(recipe.map_err(|problem| blame(problem, |name| spec.fields.get(name), &spec.span))?)
            }
        };
        self.built.insert(key, Arc::clone(&recipe));
        nesting.met.insert(name, Some(Arc::clone(&recipe)));
        Ok(recipe)
    }
}
