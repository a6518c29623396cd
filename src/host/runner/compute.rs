//! Runs jobs on the pool. Each workload is built once, shared by its points, and dropped when they are done.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::entry::{self, Entry};
use super::kept::KeptFiles;
use super::launch::{self, Launched};
use super::store::{Slot, Store};
use crate::course::measure::Task;
use crate::diagnostic::Problem;
use crate::experiment::{Job, JobId, Outcome};
use crate::host::copies::{Contents, Copies};
use crate::host::threads::Pool;
use crate::maps::IndexMap;
use crate::sim::rows::RowCollector;
use crate::sim::workload::Workload;
use crate::sim::{AnyModel, Keeper, Run};

pub(super) struct Pending<'a> {
    pub task: &'a Task<'a>,
    pub slot: Option<Slot>,
    /// What its programs can see, if it starts any.
    pub contents: Option<&'a Contents>,
}

pub(super) struct Computer<'a> {
    pub store: Option<&'a Store>,
    pub copies: &'a Copies,
    pub halted: &'a AtomicBool,
    /// Called after each job.
    pub tick: &'a (dyn Fn() + Sync),
}

/// Jobs of one workload that are equal in this are handed to their model at once.
#[derive(PartialEq, Eq, Hash)]
enum Batch {
    /// By its place among the workload's jobs.
    Alone(usize),
    Together {
        kind: &'static str,
        seed: u64,
        key: String,
    },
}

impl Computer<'_> {
    pub fn run(&self, pending: &[Pending<'_>]) -> Vec<(JobId, Outcome)> {
        let mut by_workload: IndexMap<_, Vec<&Pending<'_>>> = IndexMap::default();
        for one in pending {
            let workload = one.task.job.workload.as_ref().map(|recipe| (recipe.identity(), recipe.files()));
            by_workload.entry(workload).or_default().push(one);
        }
        let groups: Vec<_> = by_workload.into_values().collect();
        groups.par_iter().with_max_len(1).flat_map_iter(|group| self.run_on_one_workload(group)).collect()
    }

    fn run_on_one_workload(&self, group: &[&Pending<'_>]) -> Vec<(JobId, Outcome)> {
        let workload = match &group[0].task.job.workload {
            Some(recipe) => self.check_halt().and_then(|()| recipe.build_on(&Pool)),
            None => Ok(Workload::default()),
        };
        let workload = match workload {
            Ok(workload) => workload,
            Err(problem) => return group.iter().map(|one| self.finish(one, Err(problem.clone()), false)).collect(),
        };
        let batches = batches(group, &workload);
        let run =
            || batches.par_iter().with_max_len(1).flat_map_iter(|batch| self.run_batch(batch, &workload)).collect();
        // A single point leaves a thread free, which can meanwhile hash the trace.
        let (outcomes, _) = rayon::join(run, || group[0].slot.as_ref().map(Slot::key));
        outcomes
    }

    fn run_batch(&self, batch: &[&Pending<'_>], workload: &Workload) -> Vec<(JobId, Outcome)> {
        let entry = |metrics| Entry::new(metrics, Vec::new(), workload.warnings());
        // If a batch fails, its points are run one by one, so that the failure is blamed on the right one.
        if batch.len() > 1 && self.check_halt().is_ok() {
            let first = batch[0].task.job;
            let models: Vec<&dyn AnyModel> = batch.iter().map(|one| &*one.task.job.model).collect();
            if let Ok(measured) = first.model.run_batch(&models, &plain_run(first, workload)) {
                return batch
                    .iter()
                    .zip(measured)
                    .map(|(one, metrics)| self.finish(one, Ok(entry(metrics)), true))
                    .collect();
            }
        }
        let run_alone = |one: &&Pending<'_>| match self.check_halt().and_then(|()| self.run_one(one, workload)) {
            Ok((entry, can_be_stored)) => self.finish(one, Ok(entry), can_be_stored),
            Err(problem) => self.finish(one, Err(problem), false),
        };
        batch.iter().map(run_alone).collect()
    }

    /// What it gave, and whether that can be stored.
    fn run_one(&self, one: &Pending<'_>, workload: &Workload) -> Result<(Entry, bool), Problem> {
        let Task { job, keep_files } = one.task;
        entry::check_room(job)?;
        let kept = keep_files.clone().map(KeptFiles);
        let collector = job.rows.as_ref().map(|request| RowCollector::new((*request.table).clone()));
        let keeper = kept.as_ref().map(|kept| kept as &dyn Keeper);
        let run = Run { keeper, rows: collector.as_ref(), ..plain_run(job, workload) };
        let gave = match job.launch.as_deref().zip(one.contents) {
            Some((launch, contents)) => launch::run(job, launch, contents, self.copies, &run)?,
            None => Launched {
                metrics: job.model.run(&run)?,
                warnings: workload.warnings().to_vec(),
                ..Launched::default()
            },
        };
        let rows = collector.map_or(Ok(Vec::new()), RowCollector::finish)?;
        Ok((Entry::new(gave.metrics, rows, &gave.warnings).with_files(gave.files), !gave.is_outdated))
    }

    fn finish(&self, one: &Pending<'_>, entry: Result<Entry, Problem>, can_be_stored: bool) -> (JobId, Outcome) {
        let Pending { task, slot, .. } = one;
        let outcome = entry.and_then(|entry| {
            let measurement = entry.outcome(task.job)?;
            if let (Some(store), Some(slot)) = (self.store.filter(|_| can_be_stored), slot) {
                store.save(slot, &entry);
            }
            Ok(measurement)
        });
        (self.tick)();
        (task.job.id, outcome)
    }

    fn check_halt(&self) -> Result<(), Problem> {
        if self.halted.load(Ordering::Relaxed) { Err(Problem::new("this point was not run")) } else { Ok(()) }
    }
}

fn batches<'p, 'a>(group: &[&'p Pending<'a>], workload: &Workload) -> Vec<Vec<&'p Pending<'a>>> {
    let mut batches: IndexMap<Batch, Vec<&Pending<'_>>> = IndexMap::default();
    for (place, one) in group.iter().enumerate() {
        let Task { job, keep_files } = one.task;
        // The points of a batch share one `Run`.
        let needs_own_run =
            job.rows.is_some() || keep_files.is_some() || job.kind.reads_params || job.kind.needs_permission;
        let batch = match job.model.batch_key(workload) {
            Some(key) if !needs_own_run => Batch::Together { kind: job.kind.declaration.kind, seed: job.seed, key },
            _ => Batch::Alone(place),
        };
        batches.entry(batch).or_default().push(one);
    }
    let mut worthwhile = Vec::new();
    for batch in batches.into_values() {
        if batch.len() >= batch[0].task.job.kind.fewest_in_batch {
            worthwhile.push(batch);
        } else {
            worthwhile.extend(batch.into_iter().map(|one| vec![one]));
        }
    }
    worthwhile
}

fn plain_run<'a>(job: &'a Job, workload: &'a Workload) -> Run<'a> {
    Run { workload, seed: job.seed, params: &job.params, folder: &job.folder, remark: None, keeper: None, rows: None }
}
