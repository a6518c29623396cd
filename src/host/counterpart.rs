//! The real system that a model stands for, on which its points can be replayed.

use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value as Json};

use crate::diagnostic::Problem;
use crate::sim::{AnyModel, ModelKind};

/// The `fields` of each method are one point's, which the model has accepted.
pub trait Counterpart: std::fmt::Debug + Send + Sync + RefUnwindSafe {
    /// The model's metrics that the real system gives too.
    fn metrics(&self) -> &'static [&'static str];

    /// Why the point can't be replayed, if it can't.
    fn obstacle(&self, fields: &Map<String, Json>) -> Result<Option<String>, Problem>;

    /// Finds the system's program, unless one is given, and sees that it starts.
    fn open(&self, program: Option<&Path>) -> Result<Arc<dyn Rig>, Problem>;
}

/// A real system that is ready for points. Nothing of it is left once it is dropped.
pub trait Rig: Send + Sync {
    /// What the system calls itself, with its version.
    fn name(&self) -> &str;

    /// A model that measures the point on this system.
    fn mirror(self: Arc<Self>, fields: &Map<String, Json>) -> Result<Arc<dyn AnyModel>, Problem>;
}

/// The counterpart of a kind of model, if it has one on this system.
pub fn of(model: &ModelKind) -> Option<&'static dyn Counterpart> {
    #[cfg(unix)]
    if model.is::<crate::sim::persistence::Persistence>() {
        return Some(&super::redis::Redis);
    }
    None
}
