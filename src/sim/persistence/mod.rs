//! The `persistence` model.

mod disk;
pub mod records;
mod store;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::store::Store;
use super::period::Period;
use super::workload::Extent;
use super::{Model, Run};
use crate::diagnostic::Problem;

/// An in-memory store that saves snapshots and a log to a simulated disk, crashes once, and recovers from the bytes
/// that are left. It replays a workload's writes and ignores its reads.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Persistence {
    /// After how many writes the whole state is saved as a snapshot, which also empties the log.
    #[serde(default)]
    pub snapshot_every: Period,
    /// Whether each write is appended to a log.
    #[serde(default)]
    pub log: bool,
    /// After how many writes the log is forced to disk. It matters only with `log`.
    #[serde(default = "every_write")]
    pub sync_every: Period,
    /// After how many writes the log is rewritten as one record for each key. It matters only with `log`.
    #[serde(default)]
    pub rewrite_every: Period,
    /// The number of the write, from 1, after which the crash comes.
    #[schemars(range(min = 1))]
    pub crash_after: u64,
    /// What fails.
    #[serde(default)]
    pub crash: Crash,
    /// How many bytes past the last sync reach the disk in a power loss. They may end inside a record.
    #[serde(default)]
    pub torn_bytes: u64,
}

fn every_write() -> Period {
    Period::ONE
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Crash {
    /// The program dies. Everything that it wrote survives, synced or not.
    #[default]
    Process,
    /// The machine loses power. Only what was synced survives, and `torn_bytes` more.
    Power,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct Metrics {
    /// The size of what the crash left on disk, which recovery reads.
    pub bytes_read: u64,
    /// Records that recovery applied from the last snapshot or rewrite.
    pub snapshot_steps: u64,
    /// Records that recovery applied from the log.
    pub log_steps: u64,
    /// All records that recovery applied.
    pub recovery_steps: u64,
    /// Entries in the store at the moment of the crash.
    pub true_entries: u64,
    /// Entries in the store after recovery.
    pub restored_entries: u64,
    /// True entries that recovery left absent or with another value.
    pub wrong_entries: u64,
    /// Writes up to the crash that recovery does not have.
    pub lost_writes: u64,
    /// Bytes written to disk over the whole run, as if there had been no crash.
    pub bytes_written: u64,
    /// The part of `bytes_written` that went to snapshots. Rewrites are not in it.
    pub snapshot_bytes: u64,
    /// Times that data was forced to disk over the whole run.
    pub syncs: u64,
    /// Times that the whole state was scanned, for a snapshot or a rewrite.
    pub full_scans: u64,
    /// The most acknowledged writes that a power loss could have taken at any moment of the run.
    pub worst_loss: u64,
}

impl Persistence {
    fn check_crash(&self, writes: u64) -> Result<(), Problem> {
        let problem = match writes {
            _ if self.crash_after <= writes => return Ok(()),
            0 => Problem::new("`crash_after` must be the number of a write, and the workload has no writes")
                .hint("give the workload `writes` or `writes_per_read`, or a trace `op_column` and `write_ops`"),
            _ => Problem::new(format!("`crash_after` must be from 1 to {writes}, not {}", self.crash_after))
                .hint("the crash cannot come after the workload's last write"),
        };
        Err(problem.field("crash_after"))
    }

    /// Everything that follows a write, up to the moment at which a crash can come.
    fn persist(&self, store: &mut Store<'_>, metrics: &mut Metrics) {
        let number = store.writes();
        if self.log {
            store.log_last_write();
        }
        // When every write is synced, the reply waits for the sync, so no acknowledged write is ever at risk.
        if !(self.log && self.sync_every == Period::ONE) {
            metrics.worst_loss = metrics.worst_loss.max(store.unsynced_writes());
        }
        let rewrite_is_due = self.log && self.rewrite_every.is_due(number);
        if self.log && self.sync_every.is_due(number) && !rewrite_is_due {
            store.sync_log();
        }
        let snapshot_is_due = self.snapshot_every.is_due(number);
        if snapshot_is_due || rewrite_is_due {
            let bytes = store.save_base();
            metrics.full_scans += 1;
            metrics.snapshot_bytes += if snapshot_is_due { bytes } else { 0 };
        }
    }

    fn crash_and_recover(&self, store: &Store<'_>, run: &Run<'_>, metrics: &mut Metrics) -> Result<(), Problem> {
        let remains = match self.crash {
            Crash::Process => store.disk().after_process_crash(),
            Crash::Power => store.disk().after_power_loss(self.torn_bytes),
        };
        if let Some(keeper) = run.keeper {
            keeper.keep("base.txt", remains.base)?;
            keeper.keep("log.txt", remains.log)?;
        }
        let recovered = records::recover(remains, store.entry_count());
        metrics.bytes_read = (remains.base.len() + remains.log.len()) as u64;
        metrics.snapshot_steps = recovered.base_steps;
        metrics.log_steps = recovered.log_steps;
        metrics.recovery_steps = recovered.base_steps + recovered.log_steps;
        metrics.true_entries = store.entry_count() as u64;
        metrics.restored_entries = recovered.entries.len() as u64;
        metrics.wrong_entries =
            store.entries().filter(|(key, value)| recovered.entries.get(key) != Some(value)).count() as u64;
        metrics.lost_writes = store.writes() - store.writes_in_base() - recovered.log_steps;
        Ok(())
    }
}

impl Model for Persistence {
    const KIND: &'static str = "persistence";
    type Metrics = Metrics;

    fn check(&self, workload: &Extent) -> Result<(), Problem> {
        workload.max_writes().map_or(Ok(()), |writes| self.check_crash(writes))
    }

    fn run(&self, run: &Run<'_>) -> Result<Metrics, Problem> {
        self.check_crash(run.workload.written_keys().count() as u64)?;
        let texts = records::Escaped::new(run.workload);
        let mut store = Store::new(&texts, run.workload.key_count());
        let mut metrics = Metrics::default();
        for key in run.workload.written_keys() {
            store.apply(key);
            self.persist(&mut store, &mut metrics);
            if store.writes() == self.crash_after {
                self.crash_and_recover(&store, run, &mut metrics)?;
            }
        }
        Ok(Metrics { bytes_written: store.disk().bytes_written, syncs: store.disk().syncs, ..metrics })
    }
}
