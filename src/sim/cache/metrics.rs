//! What the `cache` model counts.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use crate::sim::workload::Workload;

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct Metrics {
    /// Reads in the workload.
    reads: u64,
    /// Writes in the workload, deletes included.
    writes: u64,
    /// Reads that the cache answered.
    hits: u64,
    /// Reads that waited for the store, since the entry was absent or expired.
    misses: u64,
    /// Hits as a share of reads, from 0 to 1.
    hit_ratio: f64,
    /// The bytes of the hits as a share of the bytes of all reads, from 0 to 1.
    byte_hit_ratio: f64,
    /// Entries reloaded by a hit before their lifetime ended.
    refreshes: u64,
    /// Refreshes whose entry was dropped, or left at the end, before anyone read it again.
    wasted_refreshes: u64,
    /// Reads that reached the store: misses and refreshes.
    store_reads: u64,
    /// Writes that reached the store.
    store_writes: u64,
    /// Hits that gave an old value, because an invalidation was lost.
    stale_reads: u64,
    /// The most ticks between a lost invalidation and a stale read that it caused.
    max_stale_age: u64,
    /// Entries dropped to make room.
    evictions: u64,
    /// Reads that found their entry expired.
    expirations: u64,
    /// The most entries at one time whose value the store did not have yet: what a crash of the cache could lose.
    max_dirty: u64,
    /// The most entries held at one time.
    peak_entries: u64,
    /// The most bytes held at one time, with `entry_overhead`.
    peak_bytes: u64,
}

/// The counts of one stretch of a run, from which its [`Metrics`] follow.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub reads: u64,
    pub writes: u64,
    pub misses: u64,
    pub read_bytes: u64,
    pub missed_bytes: u64,
    pub refreshes: u64,
    pub wasted_refreshes: u64,
    pub store_writes: u64,
    pub stale_reads: u64,
    pub evictions: u64,
    pub expirations: u64,
    pub max_stale_age: u64,
    pub max_dirty: u64,
    pub peak_entries: u64,
    pub peak_bytes: u64,
}

impl Tally {
    /// Takes in another stretch.
    pub fn add(&mut self, other: &Self) {
        self.reads += other.reads;
        self.writes += other.writes;
        self.misses += other.misses;
        self.read_bytes += other.read_bytes;
        self.missed_bytes += other.missed_bytes;
        self.refreshes += other.refreshes;
        self.wasted_refreshes += other.wasted_refreshes;
        self.store_writes += other.store_writes;
        self.stale_reads += other.stale_reads;
        self.evictions += other.evictions;
        self.expirations += other.expirations;
        self.max_stale_age = self.max_stale_age.max(other.max_stale_age);
        self.max_dirty = self.max_dirty.max(other.max_dirty);
        self.peak_entries = self.peak_entries.max(other.peak_entries);
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
    }

    /// When all entries have one size, the bytes follow from the counts.
    pub fn set_bytes(&mut self, size: u32, overhead: u32) {
        self.read_bytes = self.reads * u64::from(size);
        self.missed_bytes = self.misses * u64::from(size);
        self.peak_bytes = self.peak_entries * (u64::from(size) + u64::from(overhead));
    }

    pub fn metrics(&self) -> Metrics {
        let hits = self.reads - self.misses;
        Metrics {
            reads: self.reads,
            writes: self.writes,
            hits,
            misses: self.misses,
            hit_ratio: ratio(hits, self.reads),
            byte_hit_ratio: ratio(self.read_bytes - self.missed_bytes, self.read_bytes),
            refreshes: self.refreshes,
            wasted_refreshes: self.wasted_refreshes,
            store_reads: self.misses + self.refreshes,
            store_writes: self.store_writes,
            stale_reads: self.stale_reads,
            max_stale_age: self.max_stale_age,
            evictions: self.evictions,
            expirations: self.expirations,
            max_dirty: self.max_dirty,
            peak_entries: self.peak_entries,
            peak_bytes: self.peak_bytes,
        }
    }
}

/// A share of nothing is 0.
pub fn ratio(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// The sizes of the reads among these operations, added up.
pub(super) fn read_bytes(workload: &Workload, range: Range<usize>) -> u64 {
    let operations = workload.as_slice();
    if range.len() == operations.len() {
        return workload.read_bytes();
    }
    let reads = range.filter(|index| operations[*index].is_read());
    reads.map(|index| u64::from(workload.size(index, operations[index].key()))).sum()
}
