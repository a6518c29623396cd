//! Replays an experiment's points on the real system that their model stands for.

mod comparison;

use std::path::Path;

pub(crate) use self::comparison::{Compared, Comparison, Verdict, fault};
use super::Project;
use crate::course::measure::{self, Planned, PointRunner, Task};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::experiment::{Experiment, Job, Outcomes, Place, PlannedRun};
use crate::expr::Value;
use crate::host::counterpart::{self, Counterpart, Point};
use crate::host::counterpart_of;
use crate::host::runner::Runner;
use crate::maps::{HashSet, IndexMap};
use crate::sim::Metrics;

#[derive(Clone, Copy)]
pub(crate) struct VerifyOptions<'a> {
    pub set: &'a [String],
    /// The real system's program, where it isn't to be looked for.
    pub program: Option<&'a Path>,
    /// How long each paced replay takes, where that isn't to be worked out.
    pub seconds: Option<u64>,
}

/// The runs of one model that has a counterpart.
struct Runs<'a> {
    counterpart: &'static dyn Counterpart,
    runs: Vec<PlannedRun<'a>>,
}

impl Project {
    /// One comparison for each kind of model that has a counterpart. Stored results are neither used nor left.
    pub(crate) fn verify(
        &self,
        experiment: &str,
        options: VerifyOptions<'_>,
    ) -> Result<(Vec<Comparison>, Diagnostics), Diagnostics> {
        self.install(|| {
            let (mut diagnostics, show_progress) = (Diagnostics::default(), self.settings.show_progress);
            let (name, experiments) = self.load_one(experiment, options.set, &mut diagnostics)?;
            let Some(checked) = experiments.get(&name) else { return Err(diagnostics) };
            let experiment = &checked.experiment;
            // Before planning, which can ask for permission to run a program.
            if !experiment.all_models().any(|model| counterpart_of(&model.kind).is_some()) {
                return Err(nothing_to_verify(experiment).into());
            }
            let mut runner = Runner::new(None, show_progress);
            runner.programs = self.runner().programs;
            let planned = measure::plan_last(&self.environment(), &experiments, &name, &mut runner, &mut diagnostics);
            let Some(planned) = planned else { return Err(diagnostics) };
            let groups = by_model(&planned);
            if groups.is_empty() && planned.plan.runs().next().is_some() {
                return Err(nothing_to_verify(experiment).into());
            }
            let mut comparisons = Vec::new();
            for group in groups {
                let verifier = Verifier { planned: &planned, options, show_progress };
                match verifier.compare(&group, &mut diagnostics) {
                    Some(comparison) => comparisons.push(comparison),
                    None => return Err(diagnostics),
                }
            }
            Ok((comparisons, diagnostics))
        })
    }
}

/// Leaves out a model of which no point has the settings that its counterpart needs.
fn by_model(planned: &Planned) -> Vec<Runs<'_>> {
    let mut groups: IndexMap<&str, Runs<'_>> = IndexMap::default();
    for run in planned.plan.runs() {
        if let Some(counterpart) = counterpart_of(&run.job.kind) {
            let kind = run.job.kind.declaration.kind;
            groups.entry(kind).or_insert(Runs { counterpart, runs: Vec::new() }).runs.push(run);
        }
    }
    let has_a_point =
        |group: &Runs<'_>| group.runs.iter().any(|run| group.counterpart.missing_setting(&run.job.fields).is_none());
    groups.into_values().filter(has_a_point).collect()
}

fn nothing_to_verify(experiment: &Experiment) -> Diagnostic {
    let hint = if cfg!(unix) {
        "`deney verify` replays the `persistence` model, and the `cache` model with `eviction = \"redis-lru\"`"
    } else {
        "`deney verify` needs Linux, macOS or another Unix"
    };
    let nothing = |why: &str| Problem::new(format!("there is nothing to verify: {why}")).hint(hint);
    let Some(model) = experiment.all_models().next() else { return nothing("the experiment has no model").into() };
    let with = if counterpart_of(&model.kind).is_some() { " with these settings" } else { "" };
    nothing(&format!("the `{}` model has no real counterpart{with}", model.kind.declaration.kind)).at(&model.span)
}

struct Verifier<'a> {
    planned: &'a Planned,
    options: VerifyOptions<'a>,
    show_progress: bool,
}

impl Verifier<'_> {
    /// Gives nothing after a fault.
    fn compare(&self, Runs { counterpart, runs }: &Runs<'_>, diagnostics: &mut Diagnostics) -> Option<Comparison> {
        let modelled = self.run_all(runs.iter().map(|run| run.job), diagnostics)?;
        let (mut system, mut mirrors, mut obstacles) = (None, Vec::new(), Vec::new());
        for &PlannedRun { job, .. } in runs {
            let point = Point { job, modelled: metrics(&modelled, job)?, seconds: self.options.seconds };
            let obstacle = match counterpart.missing_setting(&job.fields) {
                Some(setting) => Some(format!("only {setting} has a real counterpart")),
                None => diagnostics.keep(counterpart.obstacle(&point))?,
            };
            if obstacle.is_none() {
                let system = match &system {
                    Some(system) => system,
                    None => system.insert(diagnostics.keep(counterpart.open(self.options.program))?),
                };
                mirrors.push(Job { model: diagnostics.keep(system.mirror(&point))?, rows: None, ..job.clone() });
            }
            obstacles.push(obstacle);
        }
        let replayed = self.run_all(mirrors.iter(), diagnostics)?;

        let figures = |outcomes: &Outcomes, job: &Job| -> Option<Vec<Value>> {
            let measured = metrics(outcomes, job)?;
            Some(counterpart.metrics().iter().filter_map(|name| counterpart::metric(measured, name)).cloned().collect())
        };
        let (mut points, mut seen) = (Vec::new(), HashSet::default());
        for (&PlannedRun { job, place }, obstacle) in runs.iter().zip(obstacles) {
            let Place::Point { grid, row, replicate, .. } = place else { continue };
            let axes = (!row.columns().axes.is_empty()).then(|| row.identity());
            let replicate = replicate.map(|replicate| format!("replicate {replicate}"));
            let model = figures(&modelled, job)?;
            let real = if obstacle.is_some() { Vec::new() } else { figures(&replayed, job)? };
            points.push(Compared {
                grid: grid.to_owned(),
                settings: axes.into_iter().chain(replicate).collect::<Vec<_>>().join(", "),
                is_repeat: !seen.insert(job.id),
                verdict: obstacle.map_or_else(|| Verdict::of(&model, &real, counterpart.tolerance()), Verdict::Skipped),
                model,
                real,
            });
        }
        Some(Comparison {
            system: system.map(|system| system.name().to_owned()),
            metrics: counterpart.metrics(),
            tolerance: counterpart.tolerance(),
            points,
        })
    }

    /// Gives nothing if any of the jobs fails. A mirror has its job's id, so each call has a runner of its own: one
    /// that had seen the model would answer from memory.
    fn run_all<'a>(&self, jobs: impl Iterator<Item = &'a Job>, diagnostics: &mut Diagnostics) -> Option<Outcomes> {
        let tasks: Vec<Task<'_>> = jobs.map(|job| Task { job, keep_files: None }).collect();
        let outcomes = Runner::new(None, self.show_progress).run(&tasks);
        let report = self.planned.report(&outcomes);
        let fails = report.fails();
        diagnostics.extend(report);
        (!fails).then_some(outcomes)
    }
}

fn metrics<'a>(outcomes: &'a Outcomes, job: &Job) -> Option<&'a Metrics> {
    Some(&outcomes.get(&job.id)?.as_ref().ok()?.metrics)
}
