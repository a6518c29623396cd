//! Runs each distinct job once, in parallel, unless its result is stored.

mod compute;
mod entry;
mod inputs;
mod kept;
mod launch;
mod progress;
mod shard;
mod store;
#[cfg(test)]
mod tests;
mod version;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

pub use shard::Shard;
pub use store::Store;

use super::copies::{Contents, Copies};
use crate::course::measure::{self, PointRunner, Task};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::experiment::{Job, JobId, Outcome, Outcomes, Workspace};
use crate::maps::{HashMap, HashSet, IndexMap};
use compute::{Computer, Pending};
use inputs::InputFiles;
use store::Slot;

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub computed: usize,
    pub stored: usize,
}

#[derive(Default)]
pub struct Runner {
    store: Option<Store>,
    show_progress: bool,
    /// What earlier calls gave, for an experiment that repeats a point of one that it uses.
    finished: Outcomes,
    inputs: InputFiles,
    copies: Copies,
    tally: Tally,
    /// Once this is set, a point that isn't stored fails without running.
    pub halted: Arc<AtomicBool>,
    pub programs: Permission,
}

/// What a runner does with the jobs that start programs.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Permission {
    /// An experiment that has one fails.
    #[default]
    Refuse,
    /// It starts none, but gives the results that a run with permission has stored.
    ShowStored,
    Start,
}

/// What each workspace holds, by its address.
type ReadWorkspaces = HashMap<*const Workspace, Result<Contents, Problem>>;

impl Runner {
    pub fn new(store: Option<Store>, show_progress: bool) -> Self {
        let copies = Copies::new(store.as_ref().map(|store| store.folder().to_owned()));
        Self { store, show_progress, copies, ..Self::default() }
    }

    /// For work that the user didn't start, such as a preview's. It asks for no permission that it lacks.
    pub fn showing_stored_programs(self) -> Self {
        let programs = if self.programs == Permission::Start { Permission::Start } else { Permission::ShowStored };
        Self { programs, ..self }
    }

    /// Runs the tasks in the shard. The distinct ones are dealt out in turn, so that the slow end of an axis doesn't
    /// all go to one machine.
    pub fn run_share(&mut self, tasks: &[Task<'_>], shard: Shard) -> Outcomes {
        let mut seen = HashSet::default();
        let distinct = tasks.iter().filter(|task| seen.insert(task.job.id));
        self.run(&shard.share_of(distinct).cloned().collect::<Vec<_>>())
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Why results could not be stored, if they couldn't.
    pub fn store_problem(&self) -> Option<Problem> {
        self.store.as_ref()?.problem()
    }

    /// Stored results only save time, so a failure to store them is a warning.
    pub fn warn_if_not_stored(&self, diagnostics: &mut Diagnostics) {
        if let Some(problem) = self.store_problem() {
            diagnostics.push(Diagnostic::from(problem).with_severity(Severity::Warning));
        }
    }

    /// Those that have no outcome yet, each once. A task that leaves files runs once for each of its folders.
    fn unfinished<'t, 'j>(&self, tasks: &'t [Task<'j>]) -> Vec<&'t Task<'j>> {
        let mut distinct: IndexMap<(JobId, &Option<PathBuf>), &Task<'_>> = IndexMap::default();
        for task in tasks.iter().filter(|task| task.keep_files.is_some() || !self.finished.contains_key(&task.job.id)) {
            distinct.entry((task.job.id, &task.keep_files)).or_insert(task);
        }
        distinct.into_values().collect()
    }

    fn read_workspaces(&mut self, tasks: &[&Task<'_>]) -> ReadWorkspaces {
        let mut read = ReadWorkspaces::default();
        for launch in tasks.iter().filter_map(|task| task.job.launch.as_ref()) {
            read.entry(Arc::as_ptr(&launch.workspace)).or_insert_with(|| self.copies.read(&launch.workspace));
        }
        read
    }

    fn look_up(&self, Keyed { task, key, .. }: &Keyed<'_>) -> Lookup {
        let Some(store) = self.store.as_ref().filter(|_| task.keep_files.is_none()) else {
            return Lookup::Missing(None);
        };
        let Some(slot) = Slot::new(*key, &task.job.files, &self.inputs) else {
            return Lookup::Missing(None);
        };
        if let Err(past_limit) = entry::check_room(task.job) {
            return Lookup::Stored(Err(past_limit));
        }
        match store.load(&slot) {
            Some(entry) => Lookup::Stored(entry.outcome(task.job)),
            None => Lookup::Missing(Some(slot)),
        }
    }
}

/// A task with the key of all that decides its result, but for the job's `files`.
struct Keyed<'a> {
    task: &'a Task<'a>,
    key: blake3::Hash,
    contents: Option<&'a Contents>,
}

impl<'a> Keyed<'a> {
    fn new(task: &'a Task<'a>, workspaces: &'a ReadWorkspaces) -> Result<Self, Problem> {
        let Some(launch) = &task.job.launch else { return Ok(Self { task, key: task.job.identity, contents: None }) };
        let contents = workspaces[&Arc::as_ptr(&launch.workspace)].as_ref().map_err(Problem::clone)?;
        Ok(Self { task, key: launch::key(task.job, launch, contents), contents: Some(contents) })
    }
}

enum Lookup {
    Stored(Outcome),
    /// With the place to store it, if it can be stored.
    Missing(Option<Slot>),
}

/// Each of the programs that share a job counts as a point.
fn count_points(job: &Job) -> usize {
    job.launch.as_ref().map_or(1, |launch| launch.steps.len().max(1))
}

impl PointRunner for Runner {
    fn takes_programs(&self) -> bool {
        self.programs != Permission::Refuse
    }

    fn run(&mut self, tasks: &[Task<'_>]) -> Outcomes {
        let unfinished = self.unfinished(tasks);
        let workspaces = self.read_workspaces(&unfinished);
        let mut keyed = Vec::new();
        for task in unfinished {
            match Keyed::new(task, &workspaces) {
                Ok(one) => keyed.push(one),
                Err(problem) => _ = self.finished.insert(task.job.id, Err(problem)),
            }
        }
        if let Some(store) = &self.store {
            for Keyed { task, key, .. } in keyed.iter().filter(|one| !one.task.job.files.is_empty()) {
                let has_run = store.has_run(*key);
                task.job.files.iter().for_each(|path| self.inputs.add(path, has_run));
            }
        }
        let lookups: Vec<Lookup> = keyed.par_iter().map(|one| self.look_up(one)).collect();
        let mut pending = Vec::new();
        for (Keyed { task, contents, .. }, lookup) in keyed.into_iter().zip(lookups) {
            match lookup {
                Lookup::Stored(outcome) => {
                    self.finished.insert(task.job.id, outcome);
                    self.tally.stored += count_points(task.job);
                }
                Lookup::Missing(_) if self.programs != Permission::Start && task.job.kind.needs_permission => {
                    self.finished.insert(task.job.id, Err(measure::needs_permission()));
                }
                Lookup::Missing(slot) => {
                    pending.push(Pending { task, slot, contents });
                    self.tally.computed += count_points(task.job);
                }
            }
        }
        let computed = progress::show(self.show_progress, pending.len(), |tick| {
            Computer { store: self.store.as_ref(), copies: &self.copies, halted: &self.halted, tick }.run(&pending)
        });
        for (id, outcome) in computed {
            // Where one job left its files in several folders, a failure in any of them counts.
            if self.finished.get(&id).is_none_or(Result::is_ok) {
                self.finished.insert(id, outcome);
            }
        }
        tasks.iter().map(|task| (task.job.id, self.finished[&task.job.id].clone())).collect()
    }
}
