//! Workloads: the operations that a model replays.

mod batch;
mod built;
mod bursty;
mod column;
mod formulas;
mod key_table;
mod keys;
mod list;
pub(crate) mod memory;
mod merge;
mod mix;
mod phases;
mod recipe;
mod recorder;
mod scan;
mod side_by_side;
#[cfg(test)]
mod tests;
mod timing;
mod trace;
mod traffic;
mod uniform;
mod values;
mod zipf;

use std::sync::LazyLock;

pub use built::{Extent, Operation, Workload};
pub(crate) use keys::Texts;
use recipe::Registered;
pub use recipe::{Environment, MAX_OPERATIONS, Recipe};
#[cfg_attr(not(unix), allow(unused_imports, reason = "only the replay on Redis needs it"))]
pub(crate) use values::Values;

use super::Declaration;

/// The registry of workload kinds.
const KINDS: &[Registered] = &[
    Registered::of::<bursty::Bursty>("bursty"),
    Registered::of::<uniform::Uniform>("uniform"),
    Registered::of::<zipf::Zipf>("zipf"),
    Registered::of::<scan::Scan>("scan"),
    Registered::of::<list::List>("list"),
    Registered::of::<phases::Phases>("phases"),
    Registered::of::<mix::Mix>("mix"),
    Registered::of::<trace::Trace>("trace"),
];

/// Every kind of workload, with its fields.
pub fn declarations() -> &'static [Declaration] {
    static DECLARATIONS: LazyLock<Vec<Declaration>> = LazyLock::new(|| KINDS.iter().map(Registered::declare).collect());
    &DECLARATIONS
}
