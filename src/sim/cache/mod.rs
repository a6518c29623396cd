//! The `cache` model.

pub(super) mod entries;
pub(super) mod eviction;
mod losses;
pub(super) mod metrics;
mod replay;
mod shortcuts;
mod simulation;
mod simulator;
mod steps;
#[cfg(test)]
pub(super) mod tests;
mod windows;

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::eviction::{Eviction, Setup, Tuning};
use self::metrics::{Metrics, Tally};
use self::replay::Replay;
use super::period::Period;
use super::workload::{Extent, Workload};
use super::{Model, RowTable, Run};
use crate::diagnostic::Problem;

const WINDOWS: &str = "windows";
const STEPS: &str = "steps";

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
    /// This many reads at the start, and the writes before the last of them, are run and not counted.
    warm_up: Option<u64>,
    /// The cache is emptied after this read, counted from the start of the run.
    flush_at: Option<Period>,
    /// How many reads each row covers, with `rows = "windows"`.
    window: Option<NonZeroU64>,
    #[serde(flatten)]
    tuning: Tuning,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum WritePolicy {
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

impl Cache {
    /// In entries or in bytes, whichever was given.
    fn room(&self) -> u64 {
        self.capacity.or(self.capacity_bytes).unwrap_or(0)
    }

    fn expires(&self, workload: &Workload) -> bool {
        self.ttl != Period::NEVER || workload.has_lifetimes()
    }

    /// How many entries the cache could ever hold on this workload.
    fn most_entries(&self, workload: &Workload) -> usize {
        let least_weight = match self.capacity_bytes {
            Some(_) => u64::from(workload.common_size().unwrap_or(0)) + u64::from(self.entry_overhead),
            None => 1,
        };
        let fitting = if self.room() == 0 { 0 } else { self.room().checked_div(least_weight).unwrap_or(u64::MAX) };
        fitting.min(workload.key_count() as u64) as usize
    }

    fn setup<'a>(&'a self, run: &Run<'a>) -> Setup<'a> {
        Setup {
            workload: run.workload,
            seed: run.seed,
            eviction: self.eviction,
            tuning: &self.tuning,
            room: self.room(),
            most_slots: self.most_entries(run.workload),
            write_policy: self.write_policy,
            lost_invalidations: self.lost_invalidations,
        }
    }

    fn flush_at(&self) -> Option<u64> {
        self.flush_at.and_then(Period::get)
    }

    /// How many operations the warm-up takes.
    fn warm_up_end(&self, workload: &Workload) -> Result<usize, Problem> {
        let (warm_up, reads) = (self.warm_up.unwrap_or(0), workload.reads());
        match replay::after_reads(workload.as_slice(), warm_up) {
            Some(end) if warm_up == 0 || warm_up < reads => Ok(end),
            _ => Err(Problem::new(format!("`warm_up = {warm_up}` leaves no read to count: the workload has {reads}"))
                .hint("shorten the warm-up, or give the workload more reads")
                .field("warm_up")),
        }
    }

    fn window(&self) -> Result<NonZeroU64, Problem> {
        self.window.ok_or_else(|| {
            Problem::new("`rows = \"windows\"` needs `window`, the number of reads in each")
                .hint("add a line such as `window = 1000`")
                .field("rows")
        })
    }
}

impl Model for Cache {
    const KIND: &'static str = "cache";
    // A pass for stack distances costs as much as three or four simulations.
    const FEWEST_IN_BATCH: usize = 5;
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

    fn row_tables() -> Vec<RowTable> {
        vec![RowTable::of::<windows::Window>(WINDOWS), RowTable::of::<steps::Step>(STEPS)]
    }

    fn check_rows(&self, table: &str, _: &Extent) -> Result<(), Problem> {
        if table == WINDOWS {
            self.window()?;
        }
        Ok(())
    }

    fn run(&self, run: &Run<'_>) -> Result<Metrics, Problem> {
        let stores_writes = self.write_policy != WritePolicy::Invalidate;
        let tally = match run.rows_wanted() {
            Some(WINDOWS) => windows::add_rows(Replay::new(self, run)?, self.window()?, run)?,
            Some(STEPS) => steps::add_rows(Replay::new(self, run)?, stores_writes, run)?,
            _ if shortcuts::suits_fifo(self, run.workload) => shortcuts::measure_fifo(self, run.workload)?,
            _ => Replay::new(self, run)?.run_all()?,
        };
        Ok(tally.metrics())
    }

    fn batch_key(&self, workload: &Workload) -> Option<String> {
        shortcuts::suits_lru(self, workload).then(|| format!("{:?} {}", self.warm_up, self.entry_overhead))
    }

    fn run_batch(points: &[&Self], run: &Run<'_>) -> Result<Vec<Metrics>, Problem> {
        Ok(shortcuts::measure_lru(points, run.workload)?.iter().map(Tally::metrics).collect())
    }
}
