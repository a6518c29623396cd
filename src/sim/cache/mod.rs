//! The `cache` model.

mod entries;
mod eviction;
mod losses;
mod simulation;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::eviction::Eviction;
use super::period::Period;
use super::workload::Extent;
use super::{Model, Run};
use crate::diagnostic::Problem;

/// A cache in front of a store, with eviction, lifetimes, refresh-ahead and a write policy. Its clock moves one
/// tick with each read.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Cache {
    /// How many entries fit; 0 is no cache at all. Give this or `capacity_bytes`.
    capacity: Option<u64>,
    /// How many bytes fit, counting each entry's size and `entry_overhead`.
    capacity_bytes: Option<u64>,
    /// The bytes that the cache spends on each entry besides its size, such as pointers and counters.
    entry_overhead: u32,
    /// Which entry leaves when room is needed.
    eviction: Eviction,
    /// How many ticks an entry lives after it is stored. A workload's own `ttl` wins over this.
    #[schemars(extend("x-yields" = true))]
    ttl: Period,
    /// A hit reloads its entry when at most this share of the lifetime is left; 0 turns refresh-ahead off.
    #[schemars(range(min = 0, max = 1))]
    refresh_threshold: f64,
    /// Only a key that has been read at least this many times in the run is refreshed.
    refresh_min_reads: u64,
    /// What a write does to the cache and to the store.
    write_policy: WritePolicy,
    /// The chance that an invalidation never reaches the cache. Only the "invalidate" write policy sends any.
    #[schemars(range(min = 0, max = 1))]
    lost_invalidations: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum WritePolicy {
    /// Writes to the store, and replaces the entry if the cache has one.
    #[default]
    Through,
    /// Writes to the store, and always puts the entry in the cache.
    ThroughAllocate,
    /// Writes to the store, and tells the cache to drop the entry.
    Invalidate,
    /// Writes only to the cache. The store gets the value when the entry leaves or is refreshed, or the run ends.
    Back,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct Metrics {
    /// Reads in the workload.
    reads: u64,
    /// Writes in the workload.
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

impl Cache {
    /// In entries or in bytes, whichever was given.
    fn room(&self) -> u64 {
        self.capacity.or(self.capacity_bytes).unwrap_or(0)
    }
}

impl Model for Cache {
    const KIND: &'static str = "cache";
    type Metrics = Metrics;

    fn check(&self, _: &Extent) -> Result<(), Problem> {
        match (self.capacity, self.capacity_bytes) {
            (None, None) => Err(Problem::new("a cache needs `capacity` or `capacity_bytes`")
                .hint("add a line such as `capacity = 1000`")
                .field("capacity")),
            (Some(_), Some(_)) => Err(Problem::new("a cache cannot have both `capacity` and `capacity_bytes`")
                .hint("keep one; to compare the two, set each in a grid of its own")
                .field("capacity_bytes")),
            (None, Some(_)) if self.eviction.needs_equal_entries() => Err(Problem::new(format!(
                "`eviction = {}` has no meaning with `capacity_bytes`: it is defined for entries of one size",
                serde_json::json!(self.eviction)
            ))
            .hint("give `capacity` in entries, or choose another policy")
            .field("eviction")),
            _ => Ok(()),
        }
    }

    fn run(&self, run: &Run<'_>) -> Result<Metrics, Problem> {
        Ok(self.eviction.simulate(&eviction::Setup { cache: self, workload: run.workload, seed: run.seed }))
    }
}
