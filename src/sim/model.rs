//! The one seam between the simulation core and everything above it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::Declaration;
use super::workload::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::expr::Value;

/// Something that can be measured. The implementing struct holds one point's settings: its fields, defaults,
/// ranges and doc comments are what experiment files are checked against and what `deney models` shows.
pub trait Model: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// The `kind` in `[model]`.
    const KIND: &'static str;

    /// An external model runs someone's program: it reads the point's params instead of a workload, and runs
    /// only with the user's permission.
    const EXTERNAL: bool = false;

    /// What a run measures: a struct of numbers.
    type Metrics: Serialize + JsonSchema;

    /// Refuses settings that have no meaning together, before any point runs.
    fn check(&self, _workload: &Extent) -> Result<(), Problem> {
        Ok(())
    }

    /// Measures one point. Equal settings and inputs must give equal metrics on every machine.
    fn run(&self, run: &Run<'_>) -> Result<Self::Metrics, Problem>;

    /// Metrics that are named in `[model]` and not by `Self::Metrics`.
    fn extra_metrics(&self) -> Vec<String> {
        Vec::new()
    }

    /// Files whose contents decide the result, from the experiment's folder.
    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// What one point runs on.
#[derive(Debug, Clone, Copy)]
pub struct Run<'a> {
    pub(crate) workload: &'a Workload,
    pub(crate) seed: u64,
    pub(crate) params: &'a Map<String, Json>,
    pub(crate) folder: &'a Path,
    /// Given when the user asked to keep this point's files.
    pub(crate) keeper: Option<&'a dyn Keeper>,
}

/// Saves the files that one point leaves, such as what a crash left on the simulated disk.
pub trait Keeper: std::fmt::Debug + Sync + std::panic::RefUnwindSafe {
    fn keep(&self, name: &str, bytes: &[u8]) -> Result<(), Problem>;
}

/// What one run measured, by name.
pub type Metrics = Arc<[(Box<str>, Value)]>;

impl Run<'_> {
    /// The operations to replay; none for an external model.
    pub fn workload(&self) -> &Workload {
        self.workload
    }

    /// The seed for the model's own chance events, with the replicate's number added.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

/// A [`Model`] with its type erased.
pub trait AnyModel: Send + Sync {
    fn check(&self, workload: &Extent) -> Result<(), Problem>;
    fn run(&self, run: &Run<'_>) -> Result<Map<String, Json>, Problem>;
    fn extra_metrics(&self) -> Vec<String>;
    fn inputs(&self) -> Vec<PathBuf>;
}

impl<M: Model> AnyModel for M {
    fn check(&self, workload: &Extent) -> Result<(), Problem> {
        Model::check(self, workload)
    }

    fn run(&self, run: &Run<'_>) -> Result<Map<String, Json>, Problem> {
        match serde_json::to_value(Model::run(self, run)?) {
            Ok(Json::Object(metrics)) => Ok(metrics),
            _ => Err(Problem::new(format!("the metrics of the `{}` model are not a struct of numbers", M::KIND))),
        }
    }

    fn extra_metrics(&self) -> Vec<String> {
        Model::extra_metrics(self)
    }

    fn inputs(&self) -> Vec<PathBuf> {
        Model::inputs(self)
    }
}

type Configure = fn(&Map<String, Json>) -> Result<Arc<dyn AnyModel>, Problem>;

/// A kind of model, as the layers above see it.
#[derive(Debug, Clone)]
pub struct ModelKind {
    pub declaration: Declaration,
    pub external: bool,
    /// Makes the model from fields that each passed [`super::Field::accept`].
    pub configure: Configure,
    settings_type: std::any::TypeId,
}

impl ModelKind {
    /// Whether it is this model, and not a user's own under the same name.
    pub fn is<M: Model>(&self) -> bool {
        self.settings_type == std::any::TypeId::of::<M>()
    }

    pub fn of<M: Model>() -> Self {
        let configure: Configure = |fields| match M::deserialize(fields) {
            Ok(model) => Ok(Arc::new(model)),
            Err(error) => Err(Problem::new(format!("bad settings for the `{}` model: {error}", M::KIND))),
        };
        Self {
            declaration: Declaration::new::<M, M::Metrics>(M::KIND),
            external: M::EXTERNAL,
            configure,
            settings_type: std::any::TypeId::of::<M>(),
        }
    }
}
