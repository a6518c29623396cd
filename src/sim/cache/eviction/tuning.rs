//! The settings that belong to single policies.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// Each is optional, so that a row shows only those that its experiment sets. The default is in the policy's file.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Tuning {
    /// For "redis-lru": how many entries are picked by chance for each eviction. By default 5.
    pub(super) samples: Option<NonZeroU32>,
    /// For "2q": the share of the capacity for the queue of new entries. By default 0.25.
    #[schemars(range(min = 0, max = 1))]
    pub(super) entry_share: Option<f64>,
    /// For "2q": how many evicted keys are remembered, as a share of the capacity. By default 0.5.
    #[schemars(range(min = 0, max = 1))]
    pub(super) ghost_share: Option<f64>,
    /// For "lirs": the share of the capacity, and at least one entry, for entries on trial. By default 0.01.
    #[schemars(range(min = 0, max = 1))]
    pub(super) hir_share: Option<f64>,
    /// For "w-tinylfu": the share of the capacity, and at least one entry, for the window. By default 0.01.
    #[schemars(range(min = 0, max = 1))]
    pub(super) window_share: Option<f64>,
    /// For "w-tinylfu": the share of the main space for entries that were used again there. By default 0.8.
    #[schemars(range(min = 0, max = 1))]
    pub(super) protected_share: Option<f64>,
}

/// Rounded down.
pub(super) fn part_of(whole: u64, share: f64) -> u64 {
    // 100 × 0.29 is a hair under 29 in binary, and the author means 29.
    ((whole as f64 * share + 1e-7) as u64).min(whole)
}
