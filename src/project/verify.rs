//! Replays an experiment's points on the real system that its model stands for.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::Project;
use crate::course::measure::{self, Planned, PointRunner, Task};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::experiment::{Experiment, Job, Outcomes, Place, PlannedRun};
use crate::expr::Value;
use crate::host::counterpart::{self, Counterpart};
use crate::host::runner::Runner;

pub(crate) struct Verification {
    /// The real system's name and version; none if every point was skipped.
    pub system: Option<String>,
    pub metrics: &'static [&'static str],
    pub points: Vec<Compared>,
}

/// One replicate of one point of a grid.
pub(crate) struct Compared {
    pub grid: String,
    pub settings: String,
    /// An earlier point is the same work, and was replayed for both.
    pub is_repeat: bool,
    pub model: Vec<Value>,
    /// The real system's figures, or why the point was skipped.
    pub real: Result<Vec<Value>, String>,
}

impl Compared {
    /// Gives nothing for a skipped point.
    pub fn agrees(&self) -> Option<bool> {
        self.real.as_ref().ok().map(|real| real.iter().map(Value::key).eq(self.model.iter().map(Value::key)))
    }
}

impl Verification {
    /// How many distinct points agree, differ, or with `None` were skipped.
    pub fn count(&self, agrees: Option<bool>) -> usize {
        self.points.iter().filter(|point| !point.is_repeat && point.agrees() == agrees).count()
    }

    /// A difference is a failure, and so that no empty check passes, having nothing to compare is an error.
    pub fn fault(&self) -> Option<Diagnostic> {
        let Some(system) = &self.system else {
            let problem = Problem::new("there is nothing to verify: no point can be replayed");
            return Some(problem.hint("give it a grid with a point that isn't skipped, or use `--set`").into());
        };
        let first = self.points.iter().find(|point| point.agrees() == Some(false))?;
        let place = if first.settings.is_empty() { String::new() } else { format!(", with {}", first.settings) };
        let difference = Diagnostic::from(Problem::new(format!("the model and {system} differ")));
        Some(difference.note(format!("first in the grid `{}`{place}", first.grid)).with_severity(Severity::Failure))
    }
}

impl Project {
    /// `program` is the real system's, where it isn't to be looked for. Stored results are neither used nor left.
    pub(crate) fn verify(
        &self,
        experiment: &str,
        set: &[String],
        program: Option<&Path>,
    ) -> Result<(Verification, Diagnostics), Diagnostics> {
        self.install(|| {
            let (mut found, mut runner) = (Diagnostics::default(), Runner::new(None, self.settings.show_progress));
            let (name, experiments) = self.load_one(experiment, set, &mut found)?;
            let Some(checked) = experiments.get(&name) else { return Err(found) };
            let counterpart = self.counterpart(&checked.experiment)?;
            let Some(planned) = measure::plan_last(&self.environment(), &experiments, &name, &mut runner, &mut found)
            else {
                return Err(found);
            };
            match found.keep(self.compare(&planned, counterpart, program, runner)) {
                Some(verification) => Ok((verification, found)),
                None => Err(found),
            }
        })
    }

    fn counterpart(&self, experiment: &Experiment) -> Result<&'static dyn Counterpart, Diagnostic> {
        let mirrored = self.models.iter().filter(|kind| counterpart::of(kind).is_some());
        let kinds: Vec<String> = mirrored.map(|kind| format!("`{}`", kind.declaration.kind)).collect();
        let hint = match kinds.is_empty() {
            true => "`deney verify` needs Linux, macOS or another Unix".to_owned(),
            false => format!("`deney verify` replays experiments whose model is {}", kinds.join(" or ")),
        };
        let nothing = |why: &str| Problem::new(format!("there is nothing to verify: {why}")).hint(&hint);
        let first = experiment.all_models().next().ok_or_else(|| nothing("the experiment has no model"))?;
        experiment.all_models().find_map(|model| counterpart::of(&model.kind)).ok_or_else(|| {
            nothing(&format!("the `{}` model has no real counterpart", first.kind.declaration.kind)).at(&first.span)
        })
    }

    fn compare(
        &self,
        planned: &Planned<'_>,
        counterpart: &dyn Counterpart,
        program: Option<&Path>,
        mut runner: Runner,
    ) -> Result<Verification, Diagnostics> {
        let runs: Vec<PlannedRun<'_>> =
            planned.plan.runs().filter(|run| counterpart::of(&run.job.kind).is_some()).collect();
        let obstacles: Vec<Option<String>> =
            runs.iter().map(|run| counterpart.obstacle(&run.job.fields)).collect::<Result<_, _>>()?;
        let rig = obstacles.contains(&None).then(|| counterpart.open(program)).transpose()?;
        let modelled = run_all(planned, runs.iter().map(|run| run.job), &mut runner)?;

        let mut mirrors = Vec::new();
        for (PlannedRun { job, .. }, obstacle) in runs.iter().zip(&obstacles) {
            if let (Some(rig), None) = (&rig, obstacle) {
                mirrors.push(Job { model: Arc::clone(rig).mirror(&job.fields)?, ..Job::clone(job) });
            }
        }
        // A mirror has its job's id, so the runner that has seen the model would answer from memory.
        let replayed = run_all(planned, mirrors.iter(), &mut Runner::new(None, self.settings.show_progress))?;

        let metrics = counterpart.metrics();
        let figures = |outcomes: &Outcomes, job: &Job| -> Vec<Value> {
            let measured = outcomes[&job.id].iter().flat_map(|measurement| measurement.metrics.iter());
            let named = |name: &&str| measured.clone().find(|(metric, _)| **metric == **name);
            metrics.iter().filter_map(named).map(|(_, value)| value.clone()).collect()
        };
        let (mut points, mut seen) = (Vec::new(), HashSet::new());
        for (PlannedRun { job, place }, obstacle) in runs.into_iter().zip(obstacles) {
            let Place::Point { grid, row, replicate, .. } = place else { continue };
            let axes = (!row.columns().axes.is_empty()).then(|| row.identity());
            let replicate = replicate.map(|replicate| format!("replicate {replicate}"));
            points.push(Compared {
                grid: grid.to_owned(),
                settings: axes.into_iter().chain(replicate).collect::<Vec<_>>().join(", "),
                is_repeat: !seen.insert(job.id),
                model: figures(&modelled, job),
                real: obstacle.map_or_else(|| Ok(figures(&replayed, job)), Err),
            });
        }
        Ok(Verification { system: rig.as_ref().map(|rig| rig.name().to_owned()), metrics, points })
    }
}

/// Fails if any of the jobs does.
fn run_all<'a>(
    planned: &Planned<'_>,
    jobs: impl Iterator<Item = &'a Job>,
    runner: &mut Runner,
) -> Result<Outcomes, Diagnostics> {
    let tasks: Vec<Task<'_>> = jobs.map(|job| Task { job, keep_files: None }).collect();
    let outcomes = runner.run(&tasks);
    let report = planned.report(&outcomes);
    if report.fails() { Err(report) } else { Ok(outcomes) }
}
