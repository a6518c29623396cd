//! Simulated time, which counts whole microseconds from the first request.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sim::period::Never;

/// Later than any time in a run.
pub(super) const NEVER: u64 = u64::MAX;
pub(super) const MICROS_PER_MS: f64 = 1e3;
pub(super) const MICROS_PER_S: f64 = 1e6;

/// A length of time, in its field's unit, that can be endless.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Span {
    Of(#[schemars(extend("exclusiveMinimum" = 0))] f64),
    Endless(Never),
}

impl Span {
    pub fn micros(self, unit: f64) -> u64 {
        match self {
            Self::Of(length) => micros(length, unit),
            Self::Endless(_) => NEVER,
        }
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::Endless(Never::Never)
    }
}

/// Rounded to the nearest.
pub(super) fn micros(length: f64, unit: f64) -> u64 {
    (length * unit).round() as u64
}
