//! The deterministic simulation core. It knows no TOML, grid or locale.

mod declaration;
mod model;
pub mod workload;

pub use declaration::{Declaration, Field};
pub use model::{AnyModel, Model, ModelKind, Run};

/// The registry of built-in models.
pub fn models() -> Vec<ModelKind> {
    vec![]
}
