//! What one run gave, in the form in which it is stored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::diagnostic::Problem;
use crate::experiment::{Job, Measurement, Outcome};
use crate::expr::Value;
use crate::maps::IndexMap;
use crate::sim::rows::{Cells, cell_count, is_plain};

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    metrics: IndexMap<String, Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Cells>,
    /// Those of its workload, which isn't built again for a stored result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
}

#[derive(Serialize, Deserialize)]
struct Warning {
    message: String,
    hint: Option<String>,
    field: Option<String>,
}

impl Entry {
    pub fn new(metrics: Map<String, Json>, rows: Vec<Cells>, warnings: &[Problem]) -> Self {
        let warning = |Problem { message, hint, field, .. }| Warning { message, hint, field };
        Self { metrics: metrics.into_iter().collect(), rows, warnings: warnings.iter().cloned().map(warning).collect() }
    }

    /// Its rows count toward the limit of the job's experiment.
    pub fn outcome(&self, job: &Job) -> Outcome {
        if let Some(request) = &job.rows {
            request.count(self.rows.iter().map(cell_count).sum())?;
        }
        let metric = |(name, json): (&String, &Json)| match Value::from_json(json) {
            Some(value) if is_plain(json) => Ok((name.as_str().into(), value)),
            _ => Err(Problem::new(format!("the metric `{name}` is not a finite number, a text or a boolean"))),
        };
        let problem = |warning: &Warning| Problem {
            hint: warning.hint.clone(),
            field: warning.field.clone(),
            ..Problem::new(&warning.message)
        };
        Ok(Arc::new(Measurement {
            metrics: self.metrics.iter().map(metric).collect::<Result<_, _>>()?,
            rows: self.rows.clone(),
            warnings: self.warnings.iter().map(problem).collect(),
        }))
    }
}

/// Fails if the job asks for rows, and its experiment is already past the limit.
pub(super) fn check_room(job: &Job) -> Result<(), Problem> {
    job.rows.as_ref().map_or(Ok(()), |request| request.count(0))
}
