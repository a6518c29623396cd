//! `rows = "windows"`: a run cut into stretches of equally many reads.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Serialize;

use super::metrics::{Metrics, Tally};
use super::replay::Replay;
use crate::diagnostic::Problem;
use crate::sim::Run;

/// A row for every `window` reads, with the metrics of that stretch alone.
#[derive(Serialize, JsonSchema)]
pub(super) struct Window {
    /// The reads so far, at the window's end.
    at: u64,
    #[serde(flatten)]
    metrics: Metrics,
    /// The entries held at the window's end.
    entries: u64,
}

/// Gives the counts of all windows together.
pub(super) fn add_rows(mut replay: Replay<'_>, window: NonZeroU64, run: &Run<'_>) -> Result<Tally, Problem> {
    let uncounted_reads = replay.warm_up()?;
    let mut whole = Tally::default();
    while !replay.is_over() {
        let tally = replay.run_reads(window.get())?;
        whole.add(&tally);
        let entries = replay.simulator().entry_count() as u64;
        run.add_row(&Window { at: uncounted_reads + whole.reads, metrics: tally.metrics(), entries })?;
    }
    Ok(whole)
}
