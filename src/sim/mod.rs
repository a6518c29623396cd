//! The deterministic simulation core. It knows no TOML, grid or locale.

mod cache;
mod command;
mod counterpart;
mod declaration;
mod model;
mod period;
pub mod persistence;
pub mod process;
mod rng;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
pub mod workload;
mod zeroed;

pub use counterpart::{Counterpart, Rig};
pub use declaration::{Declaration, Field};
pub use model::{AnyModel, Model, ModelKind, Run};

/// The registry of built-in models.
pub fn models() -> Vec<ModelKind> {
    vec![
        ModelKind::of::<cache::Cache>(),
        ModelKind { counterpart: persistence::COUNTERPART, ..ModelKind::of::<persistence::Persistence>() },
        ModelKind::of::<command::Command>(),
    ]
}
