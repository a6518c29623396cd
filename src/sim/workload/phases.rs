//! The `phases` workload.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recipe::{Context, Kind};
use super::timing::{Phase, Timing};
use super::{Extent, Workload, merge};
use crate::diagnostic::Problem;
use crate::machine::Workers;

/// Other workloads, one after another. Keys with the same text are the same key in all of them, and each
/// keeps its own `rate`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Phases {
    /// The names of the workloads, in order. A name may come more than once.
    #[schemars(extend("x-workloads" = true))]
    of: Vec<String>,
    /// The seed of the model's chance events. Each part keeps its own seed.
    #[serde(default)]
    seed: u64,
}

impl Kind for Phases {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn draws(&self) -> bool {
        false
    }

    fn check(&self, context: &Context, parts: &[Extent]) -> Result<Extent, Problem> {
        merge::extent(context, parts)
    }

    fn build(&self, _: &Context, parts: &[&Workload], _: &dyn Workers) -> Result<Workload, Problem> {
        let turns = |(number, part): (usize, &&Workload)| std::iter::repeat_n(number, part.operations.len());
        let merged = merge::merge(parts, parts.iter().enumerate().flat_map(turns))?;
        let phases = parts.iter().map(|part| Phase { length: part.operations.len(), timing: Arc::clone(&part.timing) });
        Ok(Workload { timing: Arc::new(Timing::Phases(phases.collect())), ..merged })
    }
}
