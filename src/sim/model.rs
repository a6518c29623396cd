//! The one seam between the simulation core and everything above it.

use std::any::{Any, TypeId};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::Declaration;

use super::rows::{RowCollector, RowTable};
use super::workload::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::expr::Value;

/// Something that can be measured. The implementing struct holds one point's settings: its fields, defaults,
/// ranges and doc comments are what experiment files are checked against and what `deney models` shows.
pub trait Model: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// The `kind` in `[model]`.
    const KIND: &'static str;

    /// Short for the three constants below, as a model that runs someone's program sets them: it takes no workload,
    /// reads the point's params, and needs permission.
    const EXTERNAL: bool = false;

    /// Whether `[model]` names a workload, which [`Run::workload`] then gives.
    const TAKES_WORKLOAD: bool = !Self::EXTERNAL;

    /// Whether it reads [`Run::params`]. Its points then run again when any param changes.
    const READS_PARAMS: bool = Self::EXTERNAL;

    /// Whether it runs only with the user's permission.
    const NEEDS_PERMISSION: bool = Self::EXTERNAL;

    /// With fewer points than this, [`Model::run_batch`] doesn't pay, and they run side by side instead.
    const FEWEST_IN_BATCH: usize = 2;

    /// What a run measures: a struct of numbers, texts and booleans.
    type Metrics: Serialize + JsonSchema;

    /// Refuses settings that have no meaning together, before any point runs.
    fn check(&self, _workload: &Extent) -> Result<(), Problem> {
        Ok(())
    }

    /// Measures one point. Equal settings and inputs must give equal metrics and rows on every machine.
    fn run(&self, run: &Run<'_>) -> Result<Self::Metrics, Problem>;

    /// Metrics that are named in `[model]` and not by `Self::Metrics`.
    fn extra_metrics(&self) -> Vec<String> {
        Vec::new()
    }

    /// Files whose contents decide the result, from the experiment's folder.
    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The tables that a grid can ask for with `rows = "NAME"`.
    fn row_tables() -> Vec<RowTable> {
        Vec::new()
    }

    /// Tables that are named in `[model]` and not by [`Model::row_tables`].
    fn extra_row_tables(&self) -> Vec<RowTable> {
        Vec::new()
    }

    /// Like [`Model::check`], for a point that is asked for this table of rows.
    fn check_rows(&self, _table: &str, _workload: &Extent) -> Result<(), Problem> {
        Ok(())
    }

    /// Points of one workload and seed that give the same key, and are asked for no rows or files, are measured
    /// together by [`Model::run_batch`].
    fn batch_key(&self, _workload: &Workload) -> Option<String> {
        None
    }

    /// Measures two points or more at once. It must give, in their order, what [`Model::run`] gives for each.
    fn run_batch(points: &[&Self], run: &Run<'_>) -> Result<Vec<Self::Metrics>, Problem> {
        points.iter().map(|point| point.run(run)).collect()
    }
}

/// What one point runs on.
#[derive(Debug, Clone, Copy)]
pub struct Run<'a> {
    pub(crate) workload: &'a Workload,
    pub(crate) seed: u64,
    pub(crate) params: &'a Map<String, Json>,
    /// Where a program starts.
    pub(crate) folder: &'a Path,
    /// Takes a warning about a run that succeeded.
    pub(crate) remark: Option<&'a OnceLock<Problem>>,
    /// Given when the user asked to keep this point's files.
    pub(crate) keeper: Option<&'a dyn Keeper>,
    /// Given when the point's grid asks for rows.
    pub(crate) rows: Option<&'a RowCollector>,
}

/// Saves the files that one point leaves, such as what a crash left on the simulated disk.
pub trait Keeper: std::fmt::Debug + Sync + std::panic::RefUnwindSafe {
    fn keep(&self, name: &str, bytes: &[u8]) -> Result<(), Problem>;
}

/// What one run measured, by name.
pub type Metrics = Arc<[(Box<str>, Value)]>;

impl Run<'_> {
    /// The operations to replay; none for a model that takes no workload.
    pub fn workload(&self) -> &Workload {
        self.workload
    }

    /// The seed for the model's own chance events, with the replicate's number added.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The point's params; none unless the model sets [`Model::READS_PARAMS`].
    pub fn params(&self) -> &Map<String, Json> {
        self.params
    }

    /// The name of the table that the point's grid asks for, if any.
    pub fn rows_wanted(&self) -> Option<&str> {
        self.rows.map(|rows| rows.table().name.as_str())
    }

    /// Adds a row to the table that is wanted, and does nothing if none is. A field that is `None` leaves its cell
    /// absent. It fails if the row doesn't fit the table, repeats a value of its axis, or is past the limit.
    pub fn add_row(&self, row: &impl Serialize) -> Result<(), Problem> {
        self.rows.map_or(Ok(()), |rows| rows.add(row))
    }
}

/// A [`Model`] with its type erased.
pub trait AnyModel: Any + Send + Sync {
    fn check(&self, workload: &Extent) -> Result<(), Problem>;
    fn run(&self, run: &Run<'_>) -> Result<Map<String, Json>, Problem>;
    fn extra_metrics(&self) -> Vec<String>;
    fn inputs(&self) -> Vec<PathBuf>;

    fn extra_row_tables(&self) -> Vec<RowTable> {
        Vec::new()
    }

    fn check_rows(&self, _table: &str, _workload: &Extent) -> Result<(), Problem> {
        Ok(())
    }

    fn batch_key(&self, _workload: &Workload) -> Option<String> {
        None
    }

    /// `points` are of this model's type.
    fn run_batch(&self, points: &[&dyn AnyModel], run: &Run<'_>) -> Result<Vec<Map<String, Json>>, Problem> {
        points.iter().map(|point| point.run(run)).collect()
    }
}

fn by_name<M: Model>(metrics: M::Metrics) -> Result<Map<String, Json>, Problem> {
    match serde_json::to_value(metrics) {
        Ok(Json::Object(metrics)) => Ok(metrics),
        _ => Err(Problem::new(format!("the metrics of the `{}` model are not a struct", M::KIND))),
    }
}

impl<M: Model> AnyModel for M {
    fn check(&self, workload: &Extent) -> Result<(), Problem> {
        Model::check(self, workload)
    }

    fn run(&self, run: &Run<'_>) -> Result<Map<String, Json>, Problem> {
        by_name::<M>(Model::run(self, run)?)
    }

    fn extra_metrics(&self) -> Vec<String> {
        Model::extra_metrics(self)
    }

    fn inputs(&self) -> Vec<PathBuf> {
        Model::inputs(self)
    }

    fn extra_row_tables(&self) -> Vec<RowTable> {
        Model::extra_row_tables(self)
    }

    fn check_rows(&self, table: &str, workload: &Extent) -> Result<(), Problem> {
        Model::check_rows(self, table, workload)
    }

    fn batch_key(&self, workload: &Workload) -> Option<String> {
        Model::batch_key(self, workload)
    }

    fn run_batch(&self, points: &[&dyn AnyModel], run: &Run<'_>) -> Result<Vec<Map<String, Json>>, Problem> {
        let own: Vec<&M> = points.iter().filter_map(|point| (*point as &dyn Any).downcast_ref()).collect();
        let measured = <M as Model>::run_batch(&own, run)?;
        if measured.len() != points.len() {
            let (kind, given, asked) = (M::KIND, measured.len(), points.len());
            return Err(Problem::new(format!("the `{kind}` model gave {given} results for {asked} points")));
        }
        measured.into_iter().map(by_name::<M>).collect()
    }
}

type Configure = fn(&Map<String, Json>) -> Result<Arc<dyn AnyModel>, Problem>;

/// A kind of model, as the layers above see it.
#[derive(Debug, Clone)]
pub struct ModelKind {
    pub declaration: Declaration,
    pub row_tables: Vec<RowTable>,
    pub takes_workload: bool,
    pub reads_params: bool,
    pub needs_permission: bool,
    pub fewest_in_batch: usize,
    /// Makes the model from fields that each passed [`super::Field::accept`].
    pub configure: Configure,
    settings_type: TypeId,
}

impl ModelKind {
    /// Whether it is this model, and not a user's own under the same name.
    #[cfg_attr(not(unix), allow(dead_code, reason = "only the replay on Redis needs it"))]
    pub fn is<M: Model>(&self) -> bool {
        self.settings_type == TypeId::of::<M>()
    }

    pub fn of<M: Model>() -> Self {
        let configure: Configure = |fields| match M::deserialize(fields) {
            Ok(model) => Ok(Arc::new(model)),
            Err(error) => Err(Problem::new(format!("bad settings for the `{}` model: {error}", M::KIND))),
        };
        Self {
            declaration: Declaration::new::<M, M::Metrics>(M::KIND),
            row_tables: M::row_tables(),
            takes_workload: M::TAKES_WORKLOAD,
            reads_params: M::READS_PARAMS,
            needs_permission: M::NEEDS_PERMISSION,
            fewest_in_batch: M::FEWEST_IN_BATCH,
            configure,
            settings_type: TypeId::of::<M>(),
        }
    }
}
