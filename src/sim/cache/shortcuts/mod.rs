//! Counts that follow from the order of the reads alone, and so need no cache to be simulated. They are exactly those
//! of the simulation, and the tests hold them to it.

mod distances;
mod fifo;
mod lru;

pub(super) use self::fifo::measure as measure_fifo;
pub(super) use self::lru::measure as measure_lru;
use super::Cache;
use super::eviction::Eviction;
use super::metrics::Tally;
use crate::sim::workload::Workload;

/// With entries of several sizes, LRU's shortcut takes 16 bytes a read. This keeps that to 1 GiB.
const MAX_SIZED_READS: usize = 1 << 26;

pub(super) fn suits_fifo(cache: &Cache, workload: &Workload) -> bool {
    cache.eviction == Eviction::Fifo && only_evicts(cache, workload) && workload.common_size().is_some()
}

pub(super) fn suits_lru(cache: &Cache, workload: &Workload) -> bool {
    let has_fixed_sizes =
        workload.sizes_by_key().is_some() && cache.capacity.is_some() && workload.as_slice().len() <= MAX_SIZED_READS;
    cache.eviction == Eviction::Lru
        && only_evicts(cache, workload)
        && (workload.common_size().is_some() || has_fixed_sizes)
}

/// Whether entries come only by a miss, and leave only by an eviction.
fn only_evicts(cache: &Cache, workload: &Workload) -> bool {
    let has_writes = workload.reads() < workload.as_slice().len() as u64;
    !has_writes && !cache.expires(workload) && cache.flush_at().is_none()
}

/// The counts in entries of a cache that holds `capacity` of them. `keys_before` were read in the warm-up.
fn tally_of(reads: u64, misses: u64, capacity: usize, keys_before: usize) -> Tally {
    // A capacity is at most the number of keys, so the cache ends up full.
    let filling_misses = capacity.saturating_sub(keys_before) as u64;
    let evictions = if capacity == 0 { 0 } else { misses - filling_misses };
    Tally { reads, misses, evictions, peak_entries: capacity as u64, ..Tally::default() }
}

/// How many different keys the first reads have. Keys are numbered in order of first use.
fn keys_among_first(reads: usize, workload: &Workload) -> usize {
    workload.operations().take(reads).map(|read| read.key() + 1).max().unwrap_or(0)
}
