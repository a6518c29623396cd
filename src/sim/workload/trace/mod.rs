//! The `trace` workload: requests from a file, read as a stream.

mod binary;
mod csv;
mod input;
#[cfg(test)]
mod tests;
mod text;

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::input::Input;
use super::formulas::{Formulas, Numbering};
use super::recipe::{Context, Kind};
use super::recorder::Recorder;
use super::{Extent, Workload};
use crate::diagnostic::Problem;

/// Requests recorded from a real service. In its expressions, `k` numbers the keys from 0 in order of first use.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Trace {
    /// The file, from the experiment's folder. One that ends in .gz, .xz or .zst is unpacked as it is read.
    #[schemars(extend("x-literal" = true))]
    path: PathBuf,
    /// How the file is laid out.
    format: Format,
    #[serde(flatten)]
    columns: csv::Columns,
    /// The seed of the model's chance events.
    #[serde(default)]
    seed: u64,
    #[serde(flatten)]
    formulas: Formulas,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Format {
    /// One key on each line.
    Text,
    /// A table whose first line names the columns.
    Csv,
    /// libCacheSim's binary records of 24 bytes: time, key, size and next use.
    OracleGeneral,
    /// Keys as big-endian 32-bit numbers, with no header.
    U32be,
}

impl Format {
    fn record_bytes(self) -> Option<usize> {
        match self {
            Self::Text | Self::Csv => None,
            Self::OracleGeneral => Some(binary::ORACLE_GENERAL_BYTES),
            Self::U32be => Some(binary::U32BE_BYTES),
        }
    }
}

impl Trace {
    fn read(&self, context: &Context) -> Result<Workload, Problem> {
        let mut input = Input::open(&context.folder, &self.path)?;
        let has_sizes = self.format == Format::OracleGeneral || self.columns.size_column.is_some();
        let mut recorder = Recorder::new(context.limit, has_sizes);
        match self.format {
            Format::Text => text::read(&mut input, &mut recorder),
            Format::Csv => csv::read(&mut input, &self.columns, &mut recorder),
            Format::OracleGeneral => binary::read(&mut input, &mut recorder, binary::oracle_general),
            Format::U32be => binary::read(&mut input, &mut recorder, binary::u32be),
        }?;
        let workload = recorder.finish()?;
        if workload.operations.is_empty() {
            return Err(Problem::new(format!("{} holds no requests", self.path.display()))
                .hint("check that the file was saved or copied whole"));
        }
        Ok(workload)
    }

    /// Its requests, if the size of the file tells.
    fn length(&self, context: &Context) -> Result<Option<u64>, Problem> {
        let bytes = input::plain_size(&context.folder, &self.path)?;
        let (Some(bytes), Some(record)) = (bytes, self.format.record_bytes()) else { return Ok(None) };
        context.limit.check(bytes / record as u64, "operations")?;
        binary::check_end(&self.path, bytes, record)?;
        Ok(Some(bytes / record as u64))
    }
}

fn about_the_file(problem: Problem) -> Problem {
    if problem.field.is_some() { problem } else { problem.field("path") }
}

impl Kind for Trace {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn draws(&self) -> bool {
        false
    }

    fn file(&self) -> Option<&Path> {
        Some(&self.path)
    }

    fn check(&self, context: &Context, _: &[Extent]) -> Result<Extent, Problem> {
        self.columns.check(self.format == Format::Csv)?;
        if self.columns.size_column.is_some() && self.formulas.size.is_some() {
            return Err(Problem::new("a trace cannot have both `size` and `size_column`")
                .hint("remove one of them")
                .field("size"));
        }
        let operations = self.length(context).map_err(about_the_file)?.unwrap_or(1);
        Ok(Extent { operations, max_writes: self.columns.op_column.is_none().then_some(0), lacks_times: true })
    }

    fn build(&self, context: &Context, _: &[&Workload]) -> Result<Workload, Problem> {
        self.formulas.apply(self.read(context).map_err(about_the_file)?, Numbering::ByFirstUse)
    }
}
