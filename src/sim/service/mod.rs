//! The `service` model.

mod held;
mod metrics;
mod simulation;
mod store;
#[cfg(test)]
mod tests;
mod time;

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Deserialize;

use self::metrics::{Metrics, Tally, Window};
use self::simulation::Simulation;
use self::store::{LoadTimes, Slots};
use self::time::{MICROS_PER_S, NEVER, Span, micros};
use super::cache::eviction::{Eviction, Tuning};
use super::rows::MAX_ROWS;
use super::workload::Extent;
use super::{Model, RowTable, Run};
use crate::diagnostic::Problem;

/// A cache in front of a store that takes time to answer: latency, stampedes, timeouts and restarts. Its workload
/// needs arrival times.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Service {
    /// How many entries fit; 0 is no cache at all.
    capacity: u64,
    /// Which entry leaves when room is needed.
    #[serde(default)]
    eviction: Eviction,
    /// The milliseconds that every read pays to ask the cache.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1_000_000_000))]
    hit_ms: f64,
    /// The milliseconds that the store works on one load, on average.
    #[schemars(range(min = 0, max = 1_000_000_000))]
    load_ms: f64,
    /// How the time of a load varies around `load_ms`.
    #[serde(default)]
    load_times: LoadTimes,
    /// For "lognormal" load times: the standard deviation of their logarithm.
    #[schemars(range(min = 0, max = 5))]
    load_sigma: Option<f64>,
    /// How many loads the store works on at once. The others queue in order.
    #[serde(default)]
    store_slots: Slots,
    /// How many seconds an entry lives after it is stored.
    #[serde(default)]
    ttl_s: Span,
    /// Each lifetime is shortened by a share of up to this, by chance.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    ttl_jitter: f64,
    /// A miss waits for a load of its key that is under way, and starts none of its own.
    #[serde(default)]
    coalesce: bool,
    /// For how many seconds an expired entry is still served, while it is reloaded.
    #[serde(default)]
    #[schemars(range(min = 0))]
    stale_s: f64,
    /// A hit reloads its entry when at most this share of the lifetime is left; 0 turns refresh-ahead off.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    refresh_threshold: f64,
    /// A hit reloads its entry by chance, the likelier the nearer its end. Above 1 it does so earlier, and at 0 never.
    #[serde(default)]
    #[schemars(range(min = 0))]
    early_beta: f64,
    /// A load is given up this many milliseconds after it was asked for.
    #[serde(default)]
    timeout_ms: Span,
    /// The cache is emptied this many seconds after the first request. Loads under way go on.
    #[serde(default)]
    flush_at_s: Span,
    /// A write keeps the loads of its key that are under way from storing their value.
    #[serde(default)]
    leases: bool,
    /// How many seconds each row covers, with `rows = "windows"`.
    #[schemars(range(min = 0.000_001, max = 1_000_000_000))]
    window_s: Option<f64>,
    #[serde(flatten)]
    tuning: Tuning,
}

impl Service {
    /// In microseconds.
    fn window(&self) -> Result<NonZeroU64, Problem> {
        self.window_s.and_then(|seconds| NonZeroU64::new(micros(seconds, MICROS_PER_S))).ok_or_else(|| {
            Problem::new("`rows = \"windows\"` needs `window_s`, the seconds in each")
                .hint("add a line such as `window_s = 1`")
                .field("rows")
        })
    }

    /// Adds a row for each window up to that of the last arrival, and gives the counts of all together.
    fn add_windows(&self, simulation: &mut Simulation<'_>, run: &Run<'_>) -> Result<Tally, Problem> {
        let window = self.window()?;
        let count = run.workload.arrival_times()?.last().map_or(0, |last| *last / window + 1);
        if count > MAX_ROWS as u64 {
            let problem = Problem::new(format!("this run has {count} windows, and the limit is 100,000 rows"));
            return Err(problem.hint("make `window_s` longer").field("window_s"));
        }
        let mut whole = Tally::default();
        for number in 1..=count {
            let end = number * window.get();
            let mut tally = simulation.run_until(end)?;
            let (at_s, entries) = (end as f64 / MICROS_PER_S, simulation.entry_count() as u64);
            run.add_row(&Window { at_s, metrics: tally.metrics(self.hit_ms), entries })?;
            whole.add(&tally)?;
        }
        Ok(whole)
    }
}

impl Model for Service {
    const KIND: &'static str = "service";
    type Metrics = Metrics;

    fn check(&self, workload: &Extent) -> Result<(), Problem> {
        if self.eviction == Eviction::Belady {
            return Err(Problem::new("the `service` model has no \"belady\": it can't foresee when loads finish")
                .hint("choose another policy, or use the `cache` model")
                .field("eviction"));
        }
        if self.load_times == LoadTimes::Lognormal && self.load_sigma.is_none() {
            return Err(Problem::new("\"lognormal\" load times need `load_sigma`")
                .hint("add a line such as `load_sigma = 1`")
                .field("load_times"));
        }
        workload.require_times()
    }

    fn row_tables() -> Vec<RowTable> {
        vec![RowTable::of::<Window>("windows")]
    }

    fn check_rows(&self, _: &str, _: &Extent) -> Result<(), Problem> {
        self.window()?;
        Ok(())
    }

    fn run(&self, run: &Run<'_>) -> Result<Metrics, Problem> {
        if run.workload.has_lifetimes() {
            return Err(Problem::new("a workload's `ttl` counts reads, and the `service` model counts seconds")
                .hint("remove it from the workload, and give the model `ttl_s`")
                .field("ttl"));
        }
        let mut simulation = Simulation::new(self, run)?;
        let mut tally = match run.rows_wanted() {
            Some(_) => self.add_windows(&mut simulation, run)?,
            None => simulation.run_until(NEVER)?,
        };
        Ok(tally.metrics(self.hit_ms))
    }
}
