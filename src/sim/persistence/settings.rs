//! The fields and metrics of the `persistence` model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sim::period::Period;

const USUAL_PAGE_BYTES: u64 = 4096;

/// Far past the last write of any workload, and small enough to be a metric.
const LONGEST_SNAPSHOT: f64 = 1e15;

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
    /// How a snapshot shares the store with the writes. Without it, a snapshot is instant and its cost isn't measured.
    pub snapshot_mode: Option<SnapshotMode>,
    /// How many entries a snapshot scans in the time of one write. A pause or a fork needs it.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub scan_per_write: Option<f64>,
    /// The size of a page of memory, which a fork copies whole. Without it, 4,096.
    #[schemars(range(min = 1, max = 1_099_511_627_776_u64))]
    pub page_bytes: Option<u64>,
}

impl Persistence {
    /// How many writes arrive while a snapshot scans so many entries.
    pub fn snapshot_duration(&self, entries: u64) -> u64 {
        match (self.snapshot_mode, self.scan_per_write) {
            // The slack keeps 21 / 0.7, which is a hair over 30 in binary, from rounding up to 31.
            (Some(SnapshotMode::Pause | SnapshotMode::Fork), Some(speed)) => {
                (entries as f64 / speed * (1.0 - 1e-14)).ceil().min(LONGEST_SNAPSHOT) as u64
            }
            _ => 0,
        }
    }

    pub(super) fn page_bytes(&self) -> u64 {
        self.page_bytes.unwrap_or(USUAL_PAGE_BYTES)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SnapshotMode {
    /// It takes no time, as when the field is left out, but the costs are reported, for a comparison.
    Instant,
    /// Writes wait until it is done.
    Pause,
    /// A forked process saves it. Writes go on, and the first write to each page copies that page.
    Fork,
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
    /// True entries that recovery left absent or with another value, and deleted ones that it brought back.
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
    /// With `snapshot_mode`: snapshots that fell due while another was running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped_snapshots: Option<u64>,
    /// With `snapshot_mode`: writes that waited for a snapshot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paused_writes: Option<u64>,
    /// With `snapshot_mode`: the longest that the store stood still, in the time of so many writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest_pause: Option<u64>,
    /// With `snapshot_mode`: the pages that writes copied during all forked snapshots together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied_bytes: Option<u64>,
    /// With `snapshot_mode`: the most memory that the entries and the copied pages took at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_bytes: Option<u64>,
}
