//! `run --explore`: at which of a reader's settings each claim is false.

use serde_json::{Map, Value as Json};

use super::Project;
use crate::course::{explore, measure};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::experiment::Exploration;
use crate::host::runner::Tally;
use crate::maps::IndexMap;

/// So many combinations are held in memory at once.
const CHUNK: usize = 16;

pub struct Explored {
    pub exploration: Exploration,
    /// For each claim, the combinations at which it is false.
    pub false_at: IndexMap<String, Vec<Vec<usize>>>,
    /// The combinations that could not be measured.
    pub failed: Vec<Vec<usize>>,
    pub warnings: Diagnostics,
    pub tally: Tally,
}

pub fn explore(project: &Project, experiment: &str, set: &[String]) -> Result<Explored, Diagnostics> {
    project.install(|| {
        let (environment, mut runner, mut warnings) = (project.environment(), project.runner(), Diagnostics::default());
        let (name, experiments) = project.load_one(experiment, set, &mut warnings)?;
        let used = experiments.values().filter(|used| used.experiment.name != name);
        let measured = measure::measure(&environment, used, &mut runner, &mut warnings);
        let Some(checked) = experiments.get(&name) else { return Err(warnings) };
        let planned = measure::plan(&environment, &[checked], &measured, &mut runner).pop();
        let Some(planned) = planned.and_then(|planned| warnings.keep(planned)) else { return Err(warnings) };
        let exploration = planned.plan.exploration;
        if exploration.controls.is_empty() {
            let problem = Problem::new(format!("`{name}` has no `[explore]`"));
            return Err(problem.hint("add one, with a list of choices for a param, as in `ttl_s = [2, 5, 15]`").into());
        }

        let mut false_at: IndexMap<_, _> =
            checked.experiment.claims.keys().map(|claim| (claim.clone(), Vec::new())).collect();
        let mut failed = Vec::new();
        for chunk in exploration.combinations().chunks(CHUNK) {
            let outcomes = explore::measure_at(&environment, checked, &exploration, chunk, &measured, &mut runner);
            for (combination, outcome) in chunk.iter().zip(outcomes) {
                match outcome {
                    Ok(results) => {
                        for (claim, _) in results.claims.iter().filter(|(_, claim)| !claim.holds) {
                            false_at[claim].push(combination.clone());
                        }
                    }
                    Err(faults) => {
                        let place = format!("at {}", exploration.describe(combination));
                        warnings.extend(faults.map(|fault| fault.note(&place).with_severity(Severity::Warning)));
                        failed.push(combination.clone());
                    }
                }
            }
        }
        runner.warn_if_not_stored(&mut warnings);
        Ok(Explored { exploration, false_at, failed, warnings, tally: runner.tally() })
    })
}

impl Explored {
    /// Combinations as a list of objects, from params to values.
    pub fn settings(&self, combinations: &[Vec<usize>]) -> Json {
        let object = |combination: &Vec<usize>| -> Map<String, Json> {
            let chosen = self.exploration.controls.iter().zip(combination);
            chosen.map(|(control, choice)| (control.param.clone(), control.choices[*choice].to_json())).collect()
        };
        combinations.iter().map(object).collect()
    }
}
