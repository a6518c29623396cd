//! What one run gave, in the form in which it is stored.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::diagnostic::Problem;
use crate::experiment::{Job, Measurement, Outcome, WrittenFile};
use crate::expr::Value;
use crate::maps::IndexMap;
use crate::sim::rows::{Cells, cell_count, is_plain};

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    metrics: IndexMap<String, Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Cells>,
    /// Those of its workload or its programs, which don't run again for a stored result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    files: Vec<StoredFile>,
}

/// A file that a program wrote. Only a listed one has a size and bytes.
#[derive(Serialize, Deserialize)]
struct StoredFile {
    place: PathBuf,
    size: Option<usize>,
    #[serde(skip)]
    bytes: Option<Arc<[u8]>>,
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
        let warnings = warnings.iter().cloned().map(warning).collect();
        Self { metrics: metrics.into_iter().collect(), rows, warnings, files: Vec::new() }
    }

    pub fn with_files(self, files: Vec<WrittenFile>) -> Self {
        let stored =
            |WrittenFile { place, bytes }| StoredFile { place, size: bytes.as_deref().map(<[u8]>::len), bytes };
        Self { files: files.into_iter().map(stored).collect(), ..self }
    }

    /// A line of JSON, and then the bytes of each file.
    pub fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        let mut all = serde_json::to_vec(self)?;
        all.push(b'\n');
        for bytes in self.files.iter().filter_map(|file| file.bytes.as_deref()) {
            all.extend_from_slice(bytes);
        }
        Ok(all)
    }

    pub fn from_bytes(all: &[u8]) -> Option<Self> {
        let (json, mut rest) = all.split_at(memchr::memchr(b'\n', all)? + 1);
        let mut entry: Self = serde_json::from_slice(json).ok()?;
        for file in &mut entry.files {
            if let Some(size) = file.size {
                file.bytes = Some(rest.split_off(..size)?.into());
            }
        }
        Some(entry)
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
        let written = |file: &StoredFile| WrittenFile { place: file.place.clone(), bytes: file.bytes.clone() };
        Ok(Arc::new(Measurement {
            metrics: self.metrics.iter().map(metric).collect::<Result<_, _>>()?,
            rows: self.rows.clone(),
            warnings: self.warnings.iter().map(problem).collect(),
            files: self.files.iter().map(written).collect(),
        }))
    }
}

/// Fails if the job asks for rows, and its experiment is already past the limit.
pub(super) fn check_room(job: &Job) -> Result<(), Problem> {
    job.rows.as_ref().map_or(Ok(()), |request| request.count(0))
}
