//! Runs each distinct job once, in parallel, unless its result is stored.

mod compute;
mod entry;
mod inputs;
mod kept;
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

pub use kept::KeptFiles;
pub use shard::Shard;
pub use store::Store;

use crate::course::measure::{self, PointRunner, Task};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::experiment::{JobId, Outcome, Outcomes};
use crate::maps::IndexMap;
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
    tally: Tally,
    /// Once this is set, a point that isn't stored fails without running.
    pub halted: Arc<AtomicBool>,
    /// Likewise for a point that would start a program.
    pub forbids_programs: bool,
}

impl Runner {
    pub fn new(store: Option<Store>, show_progress: bool) -> Self {
        Self { store, show_progress, ..Self::default() }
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

    fn look_up(&self, task: &Task<'_>) -> Lookup {
        let Some(store) = self.store.as_ref().filter(|_| task.keep_files.is_none()) else {
            return Lookup::Missing(None);
        };
        let Some(slot) = Slot::new(task.job.identity, &task.job.files, &self.inputs) else {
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

enum Lookup {
    Stored(Outcome),
    /// With the place to store it, if it can be stored.
    Missing(Option<Slot>),
}

impl PointRunner for Runner {
    fn run(&mut self, tasks: &[Task<'_>]) -> Outcomes {
        let unfinished = self.unfinished(tasks);
        if let Some(store) = &self.store {
            for job in unfinished.iter().map(|task| task.job).filter(|job| !job.files.is_empty()) {
                let has_run = store.has_run(job.identity);
                job.files.iter().for_each(|path| self.inputs.add(path, has_run));
            }
        }
        let lookups: Vec<Lookup> = unfinished.par_iter().map(|task| self.look_up(task)).collect();
        let mut pending = Vec::new();
        for (task, lookup) in unfinished.into_iter().zip(lookups) {
            match lookup {
                Lookup::Stored(outcome) => {
                    self.finished.insert(task.job.id, outcome);
                    self.tally.stored += 1;
                }
                Lookup::Missing(_) if self.forbids_programs && task.job.kind.needs_permission => {
                    self.finished.insert(task.job.id, Err(measure::needs_permission()));
                }
                Lookup::Missing(slot) => pending.push(Pending { task, slot }),
            }
        }
        self.tally.computed += pending.len();
        let computed = progress::show(self.show_progress, pending.len(), |tick| {
            Computer { store: self.store.as_ref(), halted: &self.halted, tick }.run(&pending)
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
