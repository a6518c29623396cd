//! The deterministic simulation core. It knows no TOML, grid or locale.

mod cache;
mod declaration;
mod model;
mod period;
pub mod persistence;
mod rng;
pub mod workload;

pub use declaration::{Declaration, Field};
pub use model::{AnyModel, Model, ModelKind, Run};

/// The registry of built-in models.
pub fn models() -> Vec<ModelKind> {
    vec![ModelKind::of::<cache::Cache>(), ModelKind::of::<persistence::Persistence>()]
}
