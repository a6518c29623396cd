//! The deterministic simulation core. It knows no TOML, grid or locale.

mod cache;
mod declaration;
mod forms;
mod model;
pub mod period;
pub mod persistence;
mod rng;
pub mod rows;
mod service;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod workload;
mod zeroed;

#[cfg_attr(not(unix), allow(unused_imports, reason = "only the replay on Redis needs it"))]
pub use cache::Cache;
pub use declaration::{Declaration, Field};
pub use model::{AnyModel, Keeper, Metrics, Model, ModelKind, Run};
pub use rows::RowTable;

/// The registry of simulated models.
pub fn models() -> Vec<ModelKind> {
    vec![
        ModelKind::of::<cache::Cache>(),
        ModelKind::of::<persistence::Persistence>(),
        ModelKind::of::<service::Service>(),
    ]
}
