//! What running a plan's jobs gave, and which line of the file each failure belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fields::blame;
use super::{Experiment, Job, JobId, ModelSpec, WORKLOAD};
use crate::diagnostic::{Diagnostic, Problem};
use crate::expr::Row;
use crate::machine::simplified;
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
    pub files: Vec<WrittenFile>,
}

/// A file that a program wrote in its copy.
#[derive(Debug, PartialEq)]
pub struct WrittenFile {
    /// From the top of the copy.
    pub place: PathBuf,
    /// None if `outputs` doesn't list it.
    pub bytes: Option<Arc<[u8]>>,
}

/// What an experiment's programs wrote, by the whole paths that the files would have if they had run in place.
#[derive(Debug, Default)]
pub struct WrittenFiles(pub(super) BTreeMap<PathBuf, Option<Arc<[u8]>>>);

impl WrittenFiles {
    /// The bytes of a file that a program wrote, which messages call `name`. It fails if they weren't stored.
    pub fn get(&self, path: &Path, name: &str) -> Option<Result<Arc<[u8]>, Problem>> {
        let unlisted = || {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            Problem::new(format!("a program writes `{name}`, but doesn't list it in `outputs`"))
                .hint(format!("list it in that `[programs.NAME]`, from its folder, as in `outputs = [\"{file}\"]`"))
        };
        Some(self.0.get(&simplified(path))?.clone().ok_or_else(unlisted))
    }

    /// The whole paths of those that `outputs` lists.
    pub fn listed(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|(_, bytes)| bytes.is_some()).map(|(path, _)| path.as_path())
    }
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
    /// The programs that share a folder, by the first one's name.
    Programs(&'a str),
}

impl Place<'_> {
    /// Points a problem that came up while running at the model's or a workload's field that it names.
    pub fn blame(self, experiment: &Experiment, problem: Problem) -> Diagnostic {
        let (name, row, replicate) = match self {
            Self::Point { grid, row, replicate, .. } => (grid, row, replicate),
            Self::Programs(first) => {
                let field = problem.field.clone().unwrap_or_default();
                let (name, field) = field.rsplit_once('.').unwrap_or((first, &field));
                let ModelSpec { fields, span, .. } = &*experiment.programs[name];
                return blame(problem, |_| fields.get(field), span);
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
