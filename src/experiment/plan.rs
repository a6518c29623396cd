//! Expands each grid into its points, and the programs of each folder into one job.

use std::sync::Arc;

use super::bindings::Bindings;
use super::expansion::Expansion;
use super::job::JobMaker;
use super::layout::Layout;
use super::models::Settable;
use super::{Experiment, Exploration, Imports, Job, Names, Outcomes, Place, PlannedRun, WrittenFiles, overruled};
use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::expr::{Columns, MAX_CELLS, Row, Value};
use crate::maps::{HashMap, HashSet, IndexMap};

/// In one experiment, with replicates counted, before `exclude`.
const MAX_POINTS: u128 = 100_000;

#[derive(Default)]
pub struct Plan {
    /// The params as declared, less those that `--set` gave several values.
    pub params: Vec<(String, Value)>,
    /// The params that rest on a number like `200.000`.
    pub thousands_points: HashMap<String, Span>,
    pub grids: IndexMap<String, GridPlan>,
    /// For the programs of each folder, by the first one's name.
    pub programs: IndexMap<String, Job>,
    pub exploration: Exploration,
    pub warnings: Diagnostics,
}

pub struct GridPlan {
    pub columns: Arc<Columns>,
    pub replicates: usize,
    pub points: Vec<Point>,
}

pub struct Point {
    /// Its params, model fields and case; the measured cells are still absent.
    pub row: Row,
    /// One for each replicate; none in a grid with no model.
    pub jobs: Vec<Job>,
}

impl Plan {
    pub(super) fn new(
        experiment: &Experiment,
        names: &Names,
        imports: &Imports,
        max_operations: u64,
    ) -> Result<Self, Diagnostics> {
        let declared = Bindings::declared(experiment, imports)?;
        let mut diagnostics = Diagnostics::default();
        let layouts = layouts(experiment, &declared, &mut diagnostics)?;
        let mut maker = JobMaker::new(experiment, max_operations);

        let (mut grids, mut cells) = (IndexMap::default(), 0);
        for (name, layout) in &layouts {
            let mut axes: Vec<String> = layout.axes.iter().map(|axis| axis.name().to_owned()).collect();
            axes.extend(layout.spec.rows.iter().map(|rows| rows.table.axis().to_owned()));
            let columns = Arc::new(names.grids[*name].columns(experiment, name, axes));
            let grid = Expansion::new(experiment, layout, &columns, &declared).plan(
                &declared,
                &mut maker,
                &mut cells,
                &mut diagnostics,
            );
            if cells > MAX_CELLS || diagnostics.is_full() {
                return Err(diagnostics);
            }
            grids.insert(name.to_string(), grid);
        }
        overruled::check_model_fields(experiment, &grids, &mut diagnostics);
        let programs = maker.programs(&declared, &mut diagnostics);
        diagnostics.extend(maker.recipes.warnings);
        let exploration = diagnostics.keep(Exploration::new(experiment, &declared)).unwrap_or_default();
        if diagnostics.fails() {
            return Err(diagnostics);
        }
        let params = settled_params(experiment, &declared);
        Ok(Self {
            params,
            thousands_points: declared.thousands_points(),
            grids,
            programs,
            exploration,
            warnings: diagnostics,
        })
    }

    /// Of an experiment's programs alone.
    pub fn of_programs(experiment: &Experiment, imports: &Imports) -> Result<Self, Diagnostics> {
        let (declared, mut diagnostics) = (Bindings::declared(experiment, imports)?, Diagnostics::default());
        let programs = JobMaker::new(experiment, 0).programs(&declared, &mut diagnostics);
        diagnostics.or(Self { programs, ..Self::default() })
    }

    /// Every job, in the order of the file. Several can have the same id.
    pub fn runs(&self) -> impl Iterator<Item = PlannedRun<'_>> {
        let of_grids = self.grids.iter().flat_map(|(name, grid)| grid.runs(name));
        of_grids.chain(self.programs.iter().map(|(name, job)| PlannedRun { job, place: Place::Programs(name) }))
    }

    /// The failures and warnings of those of its jobs that were run.
    pub fn report(&self, experiment: &Experiment, outcomes: &Outcomes) -> Diagnostics {
        let (mut diagnostics, mut has_remark) = (Diagnostics::default(), HashSet::default());
        for PlannedRun { job, place } in self.runs() {
            match outcomes.get(&job.id) {
                Some(Ok(measurement)) => {
                    // A command that writes to stderr usually does so at every point.
                    if let (Place::Point { grid, .. }, Some(_), [_, ..]) =
                        (place, &job.launch, &measurement.warnings[..])
                        && !has_remark.insert(grid)
                    {
                        continue;
                    }
                    for warning in &measurement.warnings {
                        diagnostics.push(place.blame(experiment, warning.clone()).with_severity(Severity::Warning));
                    }
                }
                Some(Err(problem)) => diagnostics.push(place.blame(experiment, problem.clone())),
                None => {}
            }
        }
        diagnostics
    }

    /// Each program's output, by its name.
    pub fn printed(&self, outcomes: &Outcomes) -> IndexMap<String, Value> {
        let measurements = self.programs.values().filter_map(|job| outcomes.get(&job.id)).flatten();
        let outputs = measurements.flat_map(|measurement| measurement.metrics.iter());
        outputs.map(|(name, output)| (name.to_string(), output.clone())).collect()
    }

    pub fn written_files(&self, outcomes: &Outcomes) -> WrittenFiles {
        let mut written = WrittenFiles::default();
        for PlannedRun { job, .. } in self.runs() {
            let (Some(launch), Some(Ok(measurement))) = (&job.launch, outcomes.get(&job.id)) else { continue };
            for file in &measurement.files {
                let bytes = written.0.entry(launch.workspace.top.join(&file.place)).or_default();
                *bytes = file.bytes.clone().or(bytes.take());
            }
        }
        written
    }
}

impl GridPlan {
    fn runs<'a>(&'a self, grid: &'a str) -> impl Iterator<Item = PlannedRun<'a>> {
        self.points.iter().enumerate().flat_map(move |(index, Point { row, jobs })| {
            jobs.iter().enumerate().map(move |(replicate, job)| {
                let replicate = (self.replicates > 1).then_some(replicate);
                PlannedRun { job, place: Place::Point { grid, index, row, replicate } }
            })
        })
    }
}

/// Fails at once past a limit. A grid with another fault is reported and left out.
fn layouts<'a>(
    experiment: &'a Experiment,
    declared: &'a Bindings<'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<(&'a str, Layout<'a>)>, Diagnostics> {
    if experiment.grids.len() * experiment.params.len() > MAX_CELLS {
        let problem = Problem::new("these grids and params make more than the limit of 10 million cells");
        return Err(problem.hint("split the experiment").at(&experiment.grids[0].span).into());
    }
    let (mut layouts, mut total) = (Vec::new(), 0);
    for (name, spec) in &experiment.grids {
        let settable = Settable::new(experiment, spec.model.as_deref());
        let Some(layout) = diagnostics.keep(Layout::new(spec, settable, declared)) else { continue };
        total = layout.size().saturating_mul(layout.replicates.into()).saturating_add(total);
        if total > MAX_POINTS {
            let problem =
                Problem::new(format!("with this grid the experiment has {total} points, past the limit of 100,000"));
            return Err(problem
                .hint("shorten an axis, lower `replicates`, or split the experiment")
                .at(&spec.span)
                .into());
        }
        layouts.push((name.as_str(), layout));
    }
    Ok(layouts)
}

fn settled_params<'a>(experiment: &Experiment, declared: &Bindings<'a>) -> Vec<(String, Value)> {
    let is_swept = |name: &'a str| {
        !experiment.swept.is_empty()
            && declared.reach([name].into_iter()).iter().any(|read| experiment.swept.contains(*read))
    };
    declared.params().filter(|(name, _)| !is_swept(name)).map(|(name, value)| (name.clone(), value.clone())).collect()
}
