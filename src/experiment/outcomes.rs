//! What running a plan's jobs gave, and which line of the file each failure belongs to.

use std::sync::Arc;

use super::fields::blame;
use super::{Experiment, Job, JobId, ModelSpec, WORKLOAD};
use crate::diagnostic::{Diagnostic, Problem};
use crate::expr::Row;
use crate::maps::HashMap;
use crate::sim::Metrics;
use crate::sim::rows::Cells;

/// What one job measured.
#[derive(Debug, PartialEq)]
pub struct Measurement {
    pub metrics: Metrics,
    /// Those of the table that it was asked for.
    pub rows: Vec<Cells>,
    pub warnings: Vec<Problem>,
}

pub type Outcome = Result<Arc<Measurement>, Problem>;

/// A job that wasn't run, as in another shard, has none.
pub type Outcomes = HashMap<JobId, Outcome>;

/// A job, and what in the experiment asks for it.
#[derive(Clone, Copy)]
pub struct PlannedRun<'a> {
    pub job: &'a Job,
    pub place: Place<'a>,
}

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Point {
        grid: &'a str,
        /// In its grid, from 0.
        index: usize,
        row: &'a Row,
        /// None in a grid without replicates.
        replicate: Option<usize>,
    },
    Program(&'a str),
}

impl Place<'_> {
    /// Points a problem that came up while running at the model's or a workload's field that it names.
    pub fn blame(self, experiment: &Experiment, problem: Problem) -> Diagnostic {
        let (name, row, replicate) = match self {
            Self::Point { grid, row, replicate, .. } => (grid, row, replicate),
            Self::Program(name) => {
                let ModelSpec { fields, span, .. } = &*experiment.programs[name];
                return blame(problem, |field| fields.get(field), span);
            }
        };
        let grid = &experiment.grids[name];
        let used = row.get(WORKLOAD).and_then(|name| experiment.workloads.get(&name.to_string()));
        let of_workloads = used.into_iter().chain(experiment.workloads.values()).map(|workload| &workload.fields);
        let all_fields = grid.model.iter().map(|model| &model.fields).chain(of_workloads);
        let setting_of = |field: &str| {
            let of_grid = grid.setting_at(field, row).filter(|_| !experiment.params.contains_key(field));
            of_grid.or_else(|| all_fields.clone().find_map(|fields| fields.get(field)))
        };
        let fallback = match (&grid.rows, &grid.model) {
            (Some(rows), _) if problem.field.as_deref() == Some("rows") => &rows.span,
            (_, Some(model)) => &model.span,
            _ => &grid.span,
        };
        let replicate = replicate.map(|replicate| format!(", replicate {replicate}")).unwrap_or_default();
        blame(problem, setting_of, fallback)
            .note(format!("in the grid `{name}`, at the point with {}{replicate}", row.identity()))
    }
}
