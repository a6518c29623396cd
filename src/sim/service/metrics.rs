//! What the `service` model counts.

use schemars::JsonSchema;
use serde::Serialize;

use super::time::{MICROS_PER_MS, micros};
use crate::diagnostic::Problem;
use crate::sim::cache::metrics::ratio;
use crate::sim::workload::memory;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Metrics {
    /// Reads in the workload.
    reads: u64,
    /// Writes in the workload, deletes included.
    writes: u64,
    /// Reads that the cache answered.
    hits: u64,
    /// Reads that waited for the store.
    misses: u64,
    /// Hits as a share of reads, from 0 to 1.
    hit_ratio: f64,
    /// Misses that waited for a load that was already under way.
    coalesced: u64,
    /// Hits on an entry past its lifetime, within `stale_s`.
    expired_hits: u64,
    /// Hits on an older value than the store's, left by a load that raced with a write.
    stale_reads: u64,
    /// Loads that a hit started in the background.
    refreshes: u64,
    /// Loads asked for: refreshes, and misses that were not coalesced.
    store_reads: u64,
    /// The most loads at the store at one time, queued or not.
    peak_loads: u64,
    /// Misses whose load was given up.
    timeouts: u64,
    /// The mean time of a read, in milliseconds.
    mean_ms: f64,
    /// Half of the reads took at most this many milliseconds.
    p50_ms: f64,
    /// 99% of the reads took at most this many milliseconds.
    p99_ms: f64,
    /// 99.9% of the reads took at most this many milliseconds.
    p999_ms: f64,
    /// The milliseconds of the slowest read.
    max_ms: f64,
}

/// A row for every `window_s` seconds, with the metrics of the requests that arrived in them.
#[derive(Serialize, JsonSchema)]
pub(super) struct Window {
    /// The seconds from the first request to the window's end.
    pub at_s: f64,
    #[serde(flatten)]
    pub metrics: Metrics,
    /// The entries held at the window's end.
    pub entries: u64,
}

/// The counts of one stretch of a run, from which its [`Metrics`] follow.
#[derive(Default)]
pub(super) struct Tally {
    pub writes: u64,
    pub hits: u64,
    pub coalesced: u64,
    pub expired_hits: u64,
    pub stale_reads: u64,
    pub refreshes: u64,
    pub timeouts: u64,
    pub peak_loads: u64,
    /// How long each miss waited for the store, in no order.
    pub waits: Vec<u64>,
}

impl Tally {
    /// Takes in another stretch.
    pub fn add(&mut self, other: &Self) -> Result<(), Problem> {
        self.writes += other.writes;
        self.hits += other.hits;
        self.coalesced += other.coalesced;
        self.expired_hits += other.expired_hits;
        self.stale_reads += other.stale_reads;
        self.refreshes += other.refreshes;
        self.timeouts += other.timeouts;
        self.peak_loads = self.peak_loads.max(other.peak_loads);
        memory::reserve(&mut self.waits, other.waits.len())?;
        self.waits.extend(&other.waits);
        Ok(())
    }

    pub fn metrics(&mut self, hit_ms: f64) -> Metrics {
        let misses = self.waits.len() as u64;
        let reads = self.hits + misses;
        let hit_time = if reads == 0 { 0 } else { micros(hit_ms, MICROS_PER_MS) };
        let milliseconds = |wait: f64| (hit_time as f64 + wait) / MICROS_PER_MS;
        let total_wait: u128 = self.waits.iter().map(|wait| u128::from(*wait)).sum();
        Metrics {
            reads,
            writes: self.writes,
            hits: self.hits,
            misses,
            hit_ratio: ratio(self.hits, reads),
            coalesced: self.coalesced,
            expired_hits: self.expired_hits,
            stale_reads: self.stale_reads,
            refreshes: self.refreshes,
            store_reads: misses - self.coalesced + self.refreshes,
            peak_loads: self.peak_loads,
            timeouts: self.timeouts,
            mean_ms: milliseconds(total_wait as f64 / reads.max(1) as f64),
            p50_ms: milliseconds(self.wait_at(500) as f64),
            p99_ms: milliseconds(self.wait_at(990) as f64),
            p999_ms: milliseconds(self.wait_at(999) as f64),
            max_ms: milliseconds(self.waits.iter().max().map_or(0.0, |wait| *wait as f64)),
        }
    }

    /// The wait that this many thousandths of the reads did not exceed, by nearest rank. It takes linear time.
    fn wait_at(&mut self, thousandths: u64) -> u64 {
        let rank = ((self.hits + self.waits.len() as u64) * thousandths).div_ceil(1000);
        // Hits wait for nothing, so they take the first ranks.
        match rank.checked_sub(self.hits + 1) {
            Some(place) => *self.waits.select_nth_unstable(place as usize).1,
            None => 0,
        }
    }
}
