//! The real system that a model stands for, on which its points can be replayed.

use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value as Json};

use crate::diagnostic::Problem;
use crate::experiment::Job;
use crate::expr::Value;
use crate::sim::{AnyModel, Metrics};

/// A point that the model has measured.
#[cfg_attr(not(unix), allow(dead_code, reason = "only the replay on Redis needs it"))]
pub struct Point<'a> {
    pub job: &'a Job,
    pub modelled: &'a Metrics,
    /// How long the user wants a replay to take, if it is one that is paced.
    pub seconds: Option<u64>,
}

pub fn metric<'a>(metrics: &'a Metrics, name: &str) -> Option<&'a Value> {
    metrics.iter().find(|(metric, _)| **metric == *name).map(|(_, value)| value)
}

/// How far a real system that works by chance may be from its model.
pub struct Tolerance {
    pub most: f64,
    /// Such as "1 percentage point".
    pub in_words: &'static str,
    /// What to try when a point is further off.
    pub advice: &'static str,
}

pub trait Counterpart: Send + Sync + RefUnwindSafe {
    /// The model's metrics that the real system gives too.
    fn metrics(&self) -> &'static [&'static str];

    /// With none, the figures must be equal.
    fn tolerance(&self) -> Option<&'static Tolerance> {
        None
    }

    /// The setting that a point needs to have this counterpart at all, if its fields lack it.
    fn missing_setting(&self, _fields: &Map<String, Json>) -> Option<&'static str> {
        None
    }

    /// Why the point can't be replayed, if it can't.
    fn obstacle(&self, point: &Point<'_>) -> Result<Option<String>, Problem>;

    /// Finds the system's program, unless one is given, and sees that it starts.
    fn open(&self, program: Option<&Path>) -> Result<Box<dyn RealSystem>, Problem>;
}

/// A real system that is ready for points. Nothing of it is left once it and its mirrors are dropped.
pub trait RealSystem {
    /// What the system calls itself, with its version.
    fn name(&self) -> &str;

    /// A model that measures the point on this system.
    fn mirror(&self, point: &Point<'_>) -> Result<Arc<dyn AnyModel>, Problem>;
}
