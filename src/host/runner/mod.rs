//! Runs each distinct job once, in parallel, and hands the metrics back in the order asked for.

mod kept;
mod progress;
mod shard;
mod store;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::{Map, Value as Json};

pub use shard::Shard;
pub use store::Store;

use crate::course::measure::{Outcome, PointRunner, Task};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::expr::Value;
use crate::sim::workload::Workload;
use crate::sim::{Keeper, Run};
pub use kept::KeptFiles;
use store::{FileDigests, Receipt};

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub computed: usize,
    pub stored: usize,
}

#[derive(Default)]
pub struct Runner {
    store: Option<Store>,
    show_progress: bool,
    /// What earlier batches gave, for an experiment that repeats a point of one that it uses.
    finished: HashMap<Identity, Outcome>,
    digests: FileDigests,
    tally: Tally,
    /// Once this is set, a point that isn't stored fails without running.
    pub halted: Arc<AtomicBool>,
}

/// The same path means another file in another folder.
type Identity = (blake3::Hash, Vec<PathBuf>, Option<PathBuf>);

impl Task<'_> {
    fn identity(&self) -> Identity {
        (self.job.identity, self.job.files.clone(), self.keep_files.clone())
    }
}

struct Pending<'a> {
    task: &'a Task<'a>,
    receipt: Option<Receipt>,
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

    fn check_halt(&self) -> Result<(), Problem> {
        if self.halted.load(Ordering::Relaxed) { Err(Problem::new("this point was not run")) } else { Ok(()) }
    }
}

impl PointRunner for Runner {
    fn run(&mut self, tasks: &[Task<'_>]) -> Vec<Outcome> {
        let identities: Vec<Identity> = tasks.iter().map(Task::identity).collect();
        let new: IndexMap<&Identity, &Task<'_>> =
            identities.iter().zip(tasks).filter(|(identity, _)| !self.finished.contains_key(identity)).collect();
        if self.store.is_some() {
            self.digests.read(new.keys().flat_map(|(_, files, _)| files));
        }
        let look_up = |(identity, task): (&Identity, &Task<'_>)| {
            let store = self.store.as_ref().filter(|_| task.keep_files.is_none())?;
            let receipt = store.receipt(identity.0, &identity.1, &self.digests)?;
            Some((store.load(&receipt).and_then(|stored| metrics(stored).ok()), receipt))
        };
        let new: Vec<(&Identity, &Task<'_>)> = new.into_iter().collect();
        let stored: Vec<_> = new.par_iter().map(|entry| look_up(*entry)).collect();

        let mut by_workload: IndexMap<_, Vec<Pending<'_>>> = IndexMap::new();
        for ((identity, task), stored) in new.into_iter().zip(stored) {
            if let Some((Some(metrics), _)) = stored {
                self.finished.insert(identity.clone(), Ok(metrics));
                self.tally.stored += 1;
            } else {
                let workload = task.job.workload.as_ref().map(|recipe| (recipe.identity(), recipe.files()));
                by_workload
                    .entry(workload)
                    .or_default()
                    .push(Pending { task, receipt: stored.map(|(_, receipt)| receipt) });
            }
        }
        let computed = self.compute(&by_workload.into_values().collect::<Vec<_>>());
        self.tally.computed += computed.len();
        self.finished.extend(computed);
        identities.iter().map(|identity| self.finished[identity].clone()).collect()
    }
}

impl Runner {
    /// Each group's workload is built once, shared by its points, and dropped when they are done.
    fn compute(&self, groups: &[Vec<Pending<'_>>]) -> Vec<(Identity, Outcome)> {
        progress::show(self.show_progress, groups.iter().map(Vec::len).sum(), |tick| {
            let run_group = |group: &Vec<Pending<'_>>| {
                let workload = group[0].task.job.workload.as_ref().map_or_else(
                    || Ok(Workload::default()),
                    |recipe| self.check_halt().and_then(|()| recipe.build_on(&super::threads::Pool)),
                );
                let run = |pending: &Pending<'_>| {
                    let outcome =
                        workload.as_ref().map_err(Problem::clone).and_then(|workload| self.run_one(pending, workload));
                    tick();
                    (pending.task.identity(), outcome)
                };
                group.par_iter().with_max_len(1).map(run).collect::<Vec<_>>()
            };
            groups.par_iter().with_max_len(1).flat_map_iter(run_group).collect()
        })
    }

    fn run_one(&self, Pending { task, receipt }: &Pending<'_>, workload: &Workload) -> Outcome {
        self.check_halt()?;
        let job = task.job;
        let kept = task.keep_files.clone().map(KeptFiles);
        let run = Run {
            workload,
            seed: job.seed,
            params: &job.params,
            folder: &job.folder,
            keeper: kept.as_ref().map(|kept| kept as &dyn Keeper),
            rows: None,
        };
        let measured = job.model.run(&run)?;
        if let (Some(store), Some(receipt)) = (&self.store, receipt) {
            store.save(receipt, &measured);
        }
        metrics(measured)
    }
}

fn metrics(measured: Map<String, Json>) -> Outcome {
    let metric = |(name, json): (String, Json)| match Value::from_json(&json) {
        Some(value @ Value::Number(_)) => Ok((name.into(), value)),
        _ => Err(Problem::new(format!("the metric `{name}` is not a finite number"))),
    };
    measured.into_iter().map(metric).collect()
}
