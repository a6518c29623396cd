//! The models' real counterpart: a private Redis or Valkey server.

mod crash;
mod eviction;
mod exact_capacity;
mod installed;
mod recovery;
mod scratch;
mod server;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

pub use self::eviction::Eviction;
use self::installed::Installed;
pub use self::recovery::Recovery;
use super::counterpart::{Point, RealSystem};
use crate::diagnostic::Problem;
use crate::sim::workload::{Extent, Workload};
use crate::sim::{AnyModel, Run};

/// One point, as it is measured on a server.
trait Trial: Send + Sync {
    fn measure(&self, installed: &Installed, workload: &Workload) -> Result<Map<String, Json>, Problem>;
}

type MakeTrial = fn(&Point<'_>) -> Result<Box<dyn Trial>, Problem>;

struct Redis {
    installed: Arc<Installed>,
    make_trial: MakeTrial,
}

fn open(program: Option<&Path>, make_trial: MakeTrial) -> Result<Box<dyn RealSystem>, Problem> {
    Ok(Box::new(Redis { installed: Arc::new(Installed::open(program)?), make_trial }))
}

fn settings<S: DeserializeOwned>(point: &Point<'_>) -> Result<S, Problem> {
    S::deserialize(&*point.job.fields).map_err(|error| Problem::new(error.to_string()))
}

impl RealSystem for Redis {
    fn name(&self) -> &str {
        &self.installed.name
    }

    fn mirror(&self, point: &Point<'_>) -> Result<Arc<dyn AnyModel>, Problem> {
        Ok(Arc::new(Mirror { trial: (self.make_trial)(point)?, installed: Arc::clone(&self.installed) }))
    }
}

/// A trial in the shape of a model, so that the runner builds its workload and shares out the work.
struct Mirror {
    trial: Box<dyn Trial>,
    installed: Arc<Installed>,
}

impl AnyModel for Mirror {
    /// The model itself has run this point already.
    fn check(&self, _: &Extent) -> Result<(), Problem> {
        Ok(())
    }

    fn run(&self, run: &Run<'_>) -> Result<Map<String, Json>, Problem> {
        self.trial.measure(&self.installed, run.workload)
    }

    fn extra_metrics(&self) -> Vec<String> {
        Vec::new()
    }

    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}
