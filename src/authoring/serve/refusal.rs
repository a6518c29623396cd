//! Why what a page asked for was not done.

use crate::diagnostic::Diagnostics;

pub enum Refusal {
    Malformed(String),
    /// The page shows an older course than the server has.
    Outdated,
    Failed(Diagnostics),
}

impl<D: Into<Diagnostics>> From<D> for Refusal {
    fn from(faults: D) -> Self {
        Self::Failed(faults.into())
    }
}
