//! A period or lifetime that can be off.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Period {
    Of(NonZeroU64),
    Off(Never),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Never {
    Never,
}

impl Period {
    pub const NEVER: Self = Self::Off(Never::Never);
    pub const ONE: Self = Self::Of(NonZeroU64::MIN);

    /// Its length, unless it is off.
    pub fn get(self) -> Option<u64> {
        match self {
            Self::Of(length) => Some(length.get()),
            Self::Off(_) => None,
        }
    }

    /// Its length; one that is off is longer than any run.
    pub fn length(self) -> u64 {
        self.get().unwrap_or(u64::MAX)
    }

    /// Whether it comes round at this count, from 1.
    pub fn is_due(self, count: u64) -> bool {
        matches!(self, Self::Of(length) if count % length == 0)
    }
}

impl Default for Period {
    fn default() -> Self {
        Self::NEVER
    }
}
