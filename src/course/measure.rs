//! Plans and runs checked experiments, and works out their results.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::Environment;
use super::experiments::{Checked, Experiments};
use crate::diagnostic::{Diagnostics, Problem};
use crate::experiment::{Experiment, Job, Plan};
use crate::expr::Row;
use crate::machine::in_parallel;
use crate::results::Results;
use crate::sim::Metrics;

/// The results of the experiments that had no fault, by name.
pub type Measured = HashMap<String, Arc<Results>>;

/// An experiment that is ready to run.
pub struct Planned<'a> {
    checked: &'a Checked,
    uses: IndexMap<String, Arc<Results>>,
    pub plan: Plan,
}

pub type Outcome = Result<Metrics, Problem>;

#[derive(Clone)]
pub struct Task<'a> {
    pub job: &'a Job,
    /// Where the model leaves its files. Such a task always runs, since files aren't stored.
    pub keep_files: Option<PathBuf>,
}

/// Runs points for the pipeline. The host's does so in parallel, and stores the results.
pub trait PointRunner {
    /// One outcome for each task.
    fn run(&mut self, tasks: &[Task<'_>]) -> Vec<Outcome>;
}

/// Those that use no other run together first, so that the cores stay busy and shared points run once.
pub fn measure<'a>(
    environment: &Environment,
    experiments: impl Iterator<Item = &'a Checked>,
    runner: &mut dyn PointRunner,
    diagnostics: &mut Diagnostics,
) -> Measured {
    let mut experiments: Vec<&Checked> = experiments.collect();
    experiments.sort_by_key(|checked| checked.depth);
    let mut measured = Measured::new();
    for wave in experiments.chunk_by(|a, b| a.depth == b.depth) {
        let planned: Vec<Planned<'_>> = in_parallel(environment.workers, wave, diagnostics, |checked, diagnostics| {
            plan_reporting(environment, checked, &measured, diagnostics)
        })
        .into_iter()
        .flatten()
        .collect();
        let tasks: Vec<Vec<Task<'_>>> = planned.iter().map(|planned| planned.tasks(None)).collect();
        let mut outcomes = runner.run(&tasks.concat()).into_iter();
        let shares = tasks.iter().map(|tasks| outcomes.by_ref().take(tasks.len()).collect::<Vec<_>>());
        let ran: Vec<_> = planned.iter().zip(shares).collect();
        let results = in_parallel(environment.workers, &ran, diagnostics, |(planned, outcomes), diagnostics| {
            let mut faults = Diagnostics::default();
            let results = diagnostics.keep(planned.finish(&mut outcomes.iter().cloned(), &mut faults));
            let results = results.filter(|_| !faults.fails());
            diagnostics.extend(faults);
            results
        });
        let named = |results: Results| (results.experiment.name.clone(), Arc::new(results));
        measured.extend(results.into_iter().flatten().map(named));
    }
    measured
}

fn plan_reporting<'a>(
    environment: &Environment,
    checked: &'a Checked,
    measured: &Measured,
    diagnostics: &mut Diagnostics,
) -> Option<Planned<'a>> {
    diagnostics
        .keep(plan(environment, checked, measured))
        .inspect(|planned| diagnostics.extend(planned.plan.warnings.clone()))
}

/// Fails with no message if an experiment that it uses failed, since that was reported.
pub fn plan<'a>(
    environment: &Environment,
    checked: &'a Checked,
    measured: &Measured,
) -> Result<Planned<'a>, Diagnostics> {
    let experiment = &checked.experiment;
    let uses = experiment.uses.iter().map(|(alias, used)| Some((alias.clone(), Arc::clone(measured.get(&used.text)?))));
    let uses: IndexMap<_, _> = uses.collect::<Option<_>>().ok_or_else(Diagnostics::default)?;
    if let Some(model) = experiment.model.as_ref().filter(|model| model.kind.external && !environment.allow_commands) {
        let problem = Problem::new("this model starts a program, which needs your permission");
        return Err(problem
            .hint("if you trust this project, pass `--allow-commands` or set DENEY_ALLOW_COMMANDS=1")
            .at(&model.span)
            .into());
    }
    let imports = uses.iter().map(|(alias, used)| (alias.clone(), used.import())).collect();
    Ok(Planned { checked, plan: experiment.plan(&checked.names, &imports, environment.max_operations)?, uses })
}

/// The results of a lesson that has no experiment.
pub fn no_results(environment: &Environment, name: &str) -> Option<Arc<Results>> {
    let experiment = Arc::new(Experiment::empty(name, &environment.root));
    let checked = Checked { experiment, names: Default::default(), depth: 0 };
    let planned = plan(environment, &checked, &Measured::new()).ok()?;
    planned.finish(&mut std::iter::empty(), &mut Diagnostics::default()).ok().map(Arc::new)
}

/// Measures the experiments that `name` uses, and plans `name` itself.
pub fn plan_last<'a>(
    environment: &Environment,
    experiments: &'a Experiments,
    name: &str,
    runner: &mut dyn PointRunner,
    diagnostics: &mut Diagnostics,
) -> Option<Planned<'a>> {
    let checked = experiments.get(name)?;
    let measured =
        measure(environment, experiments.values().filter(|used| used.experiment.name != name), runner, diagnostics);
    plan_reporting(environment, checked, &measured, diagnostics)
}

impl Planned<'_> {
    /// With `keep_files`, each point gets a folder under it.
    pub fn tasks(&self, keep_files: Option<&Path>) -> Vec<Task<'_>> {
        let mut tasks = Vec::new();
        for (name, grid) in &self.plan.grids {
            for (index, point) in grid.points.iter().enumerate() {
                for (replicate, job) in point.jobs.iter().enumerate() {
                    let folder = |top: &Path| {
                        point_folder(top, name, index, &point.row, (grid.replicates > 1).then_some(replicate))
                    };
                    tasks.push(Task { job, keep_files: keep_files.map(folder) });
                }
            }
        }
        tasks
    }

    /// Takes this experiment's outcomes, in the order of its tasks; a task that wasn't run has none.
    pub fn metrics(&self, outcomes: &mut impl Iterator<Item = Option<Outcome>>) -> Result<Vec<Metrics>, Diagnostics> {
        let (mut metrics, mut failures) = (Vec::new(), Diagnostics::default());
        for (name, grid) in &self.plan.grids {
            for (point, replicate) in
                grid.points.iter().flat_map(|point| (0..grid.replicates).map(move |replicate| (point, replicate)))
            {
                let at_point = |problem| {
                    let replicate =
                        if grid.replicates > 1 { format!(", replicate {replicate}") } else { String::new() };
                    let place = format!("in the grid `{name}`, at the point with {}{replicate}", point.row.identity());
                    self.checked.experiment.blame(problem, &point.row).note(place)
                };
                metrics.extend(outcomes.next().flatten().and_then(|outcome| failures.keep(outcome.map_err(at_point))));
            }
        }
        failures.or(metrics)
    }

    /// Faults that leave the rows whole go to `faults`.
    pub fn finish(
        &self,
        outcomes: &mut impl Iterator<Item = Outcome>,
        faults: &mut Diagnostics,
    ) -> Result<Results, Diagnostics> {
        let metrics = self.metrics(&mut outcomes.map(Some))?;
        Results::new(&self.checked.experiment, &self.checked.names, &self.plan, &metrics, &self.uses, faults)
    }
}

/// Such as `layouts/3-crash=process,case=log`. The number keeps apart two names that differ only in what is left out.
fn point_folder(top: &Path, grid: &str, index: usize, row: &Row, replicate: Option<usize>) -> PathBuf {
    let safe = |text: &str| -> String {
        text.chars().filter(|c| c.is_alphanumeric() || "=,._-".contains(*c)).take(60).collect()
    };
    let settings = if row.columns().axes.is_empty() { String::new() } else { format!("-{}", safe(&row.identity())) };
    let folder = top.join(safe(&grid.replace('.', "_"))).join(format!("{}{settings}", index + 1));
    replicate.map_or(folder.clone(), |replicate| folder.join(format!("replicate={replicate}")))
}
