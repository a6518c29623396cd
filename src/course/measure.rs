//! Plans and runs checked experiments, and works out their results.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Environment;
use super::experiments::{Checked, Experiments};
use crate::diagnostic::{Diagnostics, Problem};
use crate::experiment::{Experiment, Imports, Job, Outcomes, Place, Plan, PlannedRun};
use crate::machine::{in_parallel, names};
use crate::maps::HashMap;
use crate::results::{Results, Uses};

/// The results of the experiments that had no fault, by name.
pub type Measured = HashMap<String, Arc<Results>>;

/// An experiment that is ready to run.
pub struct Planned {
    checked: Checked,
    uses: Uses,
    pub plan: Plan,
}

#[derive(Clone)]
pub struct Task<'a> {
    pub job: &'a Job,
    /// Where the model leaves its files. Such a task always runs, since files aren't stored.
    pub keep_files: Option<PathBuf>,
}

/// Runs points for the pipeline. The host's does so in parallel, and stores the results.
pub trait PointRunner {
    /// Whether it takes an experiment that starts programs.
    fn takes_programs(&self) -> bool;

    /// The outcome of each task's job.
    fn run(&mut self, tasks: &[Task<'_>]) -> Outcomes;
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
    let mut measured = Measured::default();
    for wave in experiments.chunk_by(|a, b| a.depth == b.depth) {
        let plans = plan(environment, wave, &measured, runner);
        let plans: Vec<Planned> = plans.into_iter().filter_map(|planned| reported(planned, diagnostics)).collect();
        let tasks: Vec<Task<'_>> = plans.iter().flat_map(|planned| planned.tasks(None)).collect();
        let outcomes = runner.run(&tasks);
        let results = in_parallel(environment.workers, &plans, diagnostics, |planned, diagnostics| {
            let mut faults = Diagnostics::default();
            let results = diagnostics.keep(planned.finish(&outcomes, &mut faults)).filter(|_| !faults.fails());
            diagnostics.extend(faults);
            results
        });
        for results in results.into_iter().flatten() {
            measured.insert(results.experiment.name.clone(), Arc::new(results));
        }
    }
    measured
}

fn reported(planned: Result<Planned, Diagnostics>, diagnostics: &mut Diagnostics) -> Option<Planned> {
    let planned = diagnostics.keep(planned)?;
    diagnostics.extend(planned.plan.warnings.clone());
    Some(planned)
}

/// A plan for each. One fails with no message if an experiment that it uses failed, since that was reported.
///
/// Where `[data]` comes from a program, the grid's columns aren't known until that has run. So those programs run here.
pub fn plan(
    environment: &Environment,
    experiments: &[&Checked],
    measured: &Measured,
    runner: &mut dyn PointRunner,
) -> Vec<Result<Planned, Diagnostics>> {
    let (takes_programs, unused) = (runner.takes_programs(), &mut Diagnostics::default());
    let started = in_parallel(environment.workers, experiments, unused, |checked, _| {
        Started::new(checked, measured, takes_programs)
    });
    let first_plans = started.iter().flatten().flat_map(|started| &started.programs);
    let tasks: Vec<Task<'_>> =
        first_plans.flat_map(Plan::runs).map(|run| Task { job: run.job, keep_files: None }).collect();
    let outcomes = runner.run(&tasks);
    in_parallel(environment.workers, &started, unused, |started, _| {
        started.as_ref().map_err(Diagnostics::clone)?.plan(environment, &outcomes)
    })
}

/// An experiment that has all that it uses.
struct Started<'a> {
    checked: &'a Checked,
    uses: Uses,
    imports: Imports,
    /// Its programs alone, if its data waits for them.
    programs: Option<Plan>,
}

impl<'a> Started<'a> {
    fn new(checked: &'a Checked, measured: &Measured, takes_programs: bool) -> Result<Self, Diagnostics> {
        let experiment = &checked.experiment;
        let mut uses = Uses::default();
        for (alias, used) in &experiment.uses {
            uses.0.insert(alias.clone(), Arc::clone(measured.get(&used.text).ok_or_else(Diagnostics::default)?));
        }
        if let Some(model) = experiment.needing_permission().filter(|_| !takes_programs) {
            return Err(needs_permission().at(&model.span).into());
        }
        let imports = uses.0.iter().map(|(alias, used)| (alias.clone(), used.import())).collect();
        let programs = experiment.awaits_data().then(|| Plan::of_programs(experiment, &imports)).transpose()?;
        Ok(Self { checked, uses, imports, programs })
    }

    fn plan(&self, environment: &Environment, outcomes: &Outcomes) -> Result<Planned, Diagnostics> {
        let mut warnings = Diagnostics::default();
        let checked = match &self.programs {
            Some(programs) => {
                let (experiment, written) = (&self.checked.experiment, programs.written_files(outcomes));
                programs.report(experiment, outcomes).or(())?;
                let written: Vec<_> = [&written].into_iter().chain(self.uses.all().map(|used| &used.written)).collect();
                let whole = experiment.with_data(&programs.printed(outcomes), &written, &mut warnings)?;
                self.checked.checked_again(whole, &mut warnings)?
            }
            None => self.checked.clone(),
        };
        let plan = checked.experiment.plan(&checked.names, &self.imports, environment.max_operations);
        let mut plan = plan.map_err(|errors| self.uses.explain(&checked.experiment, errors))?;
        plan.warnings.extend(warnings);
        Ok(Planned { checked, plan, uses: self.uses.clone() })
    }
}

pub fn needs_permission() -> Problem {
    Problem::new("this starts a program, which needs your permission")
        .hint("if you trust this project, pass `--allow-commands` or set DENEY_ALLOW_COMMANDS=1")
}

/// The results of a lesson that has no experiment.
pub fn no_results(environment: &Environment, name: &str) -> Option<Arc<Results>> {
    let experiment = Arc::new(Experiment::empty(name, &environment.root));
    let checked = Checked { experiment, names: Default::default(), imports: Default::default(), depth: 0 };
    let started = Started::new(&checked, &Measured::default(), false).ok()?;
    let planned = started.plan(environment, &Outcomes::default()).ok()?;
    planned.finish(&Outcomes::default(), &mut Diagnostics::default()).ok().map(Arc::new)
}

/// Measures the experiments that `name` uses, and plans `name` itself.
pub fn plan_last(
    environment: &Environment,
    experiments: &Experiments,
    name: &str,
    runner: &mut dyn PointRunner,
    diagnostics: &mut Diagnostics,
) -> Option<Planned> {
    let checked = experiments.get(name)?;
    let used = experiments.values().filter(|used| used.experiment.name != name);
    let measured = measure(environment, used, runner, diagnostics);
    reported(plan(environment, &[checked], &measured, runner).pop()?, diagnostics)
}

impl Planned {
    /// With `keep_files`, each point gets a folder under it.
    pub fn tasks(&self, keep_files: Option<&Path>) -> Vec<Task<'_>> {
        let runs = self.plan.runs();
        runs.map(|PlannedRun { job, place }| Task {
            job,
            keep_files: keep_files.and_then(|top| point_folder(top, place)),
        })
        .collect()
    }

    /// The failures and warnings among these outcomes, each at its line.
    pub fn report(&self, outcomes: &Outcomes) -> Diagnostics {
        self.plan.report(&self.checked.experiment, outcomes)
    }

    /// Faults that leave the rows whole go to `faults`.
    pub fn finish(&self, outcomes: &Outcomes, faults: &mut Diagnostics) -> Result<Results, Diagnostics> {
        let Checked { experiment, names, .. } = &self.checked;
        let mut found = Diagnostics::default();
        let results = Results::new(experiment, names, &self.plan, outcomes, self.uses.clone(), &mut found);
        faults.extend(self.uses.explain(experiment, found));
        let mut results = results.map_err(|errors| self.uses.explain(experiment, errors))?;
        results.explain_false_claims();
        Ok(results)
    }
}

/// Such as `layouts/3-crash=process,case=log`. The number keeps apart two names that differ only in what is left out.
fn point_folder(top: &Path, place: Place<'_>) -> Option<PathBuf> {
    let Place::Point { grid, index, row, replicate } = place else { return None };
    let safe = |text: &str| -> String {
        let name: String = text.chars().filter(|c| c.is_alphanumeric() || "=,._-".contains(*c)).take(60).collect();
        if names::check(&name).is_ok() { name } else { name + "_" }
    };
    let settings = if row.columns().axes.is_empty() { String::new() } else { format!("-{}", safe(&row.identity())) };
    let mut folder = top.join(safe(&grid.replace('.', "_"))).join(format!("{}{settings}", index + 1));
    folder.extend(replicate.map(|replicate| format!("replicate={replicate}")));
    Some(folder)
}
