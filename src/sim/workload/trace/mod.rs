//! The `trace` workload: requests from a file, read as a stream.

mod actions;
mod binary;
mod columns;
mod csv;
mod doubts;
mod input;
mod layout;
mod load;
mod marks;
mod missed_reads;
mod numbers;
mod quoted;
mod row;
mod splitter;
#[cfg(test)]
mod tests;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::columns::Columns;
use self::input::Input;
use self::load::Parser;
use super::formulas::{Formulas, Numbering};
use super::recipe::{Context, Kind};
use super::recorder::Recorder;
use super::timing::{Pace, Recording, Timing};
use super::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::machine::{Folder, Workers};

/// Requests recorded from a real service. In its expressions, `k` numbers the keys from 0 in order of first use.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Trace {
    #[serde(flatten)]
    file: TraceFile,
    /// The seed of the model's chance events, and of the arrival times that `rate` gives.
    #[serde(default)]
    seed: u64,
    #[serde(flatten)]
    pace: Pace,
    #[serde(flatten)]
    formulas: Formulas,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
struct TraceFile {
    /// The file, from the experiment's folder. One that ends in .gz, .xz or .zst is unpacked as it is read.
    #[schemars(extend("x-literal" = true))]
    path: PathBuf,
    /// How the file is laid out.
    format: Format,
    #[serde(flatten)]
    columns: Columns,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Format {
    /// One key on each line.
    Text,
    /// A table, with a row for each request.
    Csv,
    /// libCacheSim's binary records of 24 bytes: time, key, size and next use.
    OracleGeneral,
    /// Keys as big-endian 32-bit numbers, with no header.
    U32be,
}

impl TraceFile {
    fn parser(&self) -> Box<dyn Parser + '_> {
        match self.format {
            Format::Text => Box::new(text::Text::new(&self.path)),
            Format::Csv => Box::new(csv::Csv::new(&self.path, &self.columns)),
            Format::OracleGeneral => Box::new(binary::OracleGeneral::new(&self.path)),
            Format::U32be => Box::new(binary::U32be { path: &self.path }),
        }
    }

    fn has_sizes(&self) -> bool {
        self.format == Format::OracleGeneral || self.columns.size_column.is_some()
    }

    fn has_times(&self) -> bool {
        self.format == Format::OracleGeneral || self.columns.time_column.is_some()
    }

    /// Its requests, if the size of the file tells.
    fn length(&self, context: &Context) -> Result<Option<u64>, Problem> {
        let Some(bytes) = input::plain_size(&context.folder, &self.path)? else { return Ok(None) };
        let record = match self.format {
            Format::Text | Format::Csv => return Ok(None),
            Format::OracleGeneral => binary::ORACLE_GENERAL_BYTES,
            Format::U32be => binary::U32BE_BYTES,
        };
        context.limit.check(bytes / record as u64, "operations")?;
        binary::check_end(&self.path, bytes, record)?;
        Ok(Some(bytes / record as u64))
    }

    fn read(&self, context: &Context, workers: &dyn Workers) -> Result<Workload, Problem> {
        let recorder = Recorder::new(context.limit, self.has_sizes(), self.length(context)?.unwrap_or(0))?;
        let mut parser = self.parser();
        let mut workload = load::requests(Input::open(&context.folder, &self.path)?, &mut *parser, recorder, workers)?;
        if workload.operations.is_empty() {
            return Err(Problem::new(format!("{} holds no requests", self.path.display()))
                .hint("check that the file was saved or copied whole"));
        }
        workload.warnings = parser.review(&workload)?;
        missed_reads::fill_in_sizes(&mut workload)?;
        Ok(workload)
    }
}

#[derive(Debug)]
struct TimesInFile {
    folder: Folder,
    file: TraceFile,
}

impl Recording for TimesInFile {
    fn times(&self, expected: usize) -> Result<Vec<u64>, Problem> {
        let Self { folder, file } = self;
        let input = Input::open(folder, &file.path).map_err(about_the_file)?;
        let times = load::times(input, &mut *file.parser()).map_err(about_the_file)?;
        if times.len() != expected {
            let problem = Problem::new(format!("{} changed while it was being read", file.path.display()));
            return Err(about_the_file(problem.hint("run again")));
        }
        Ok(times)
    }
}

fn about_the_file(problem: Problem) -> Problem {
    if problem.field.is_some() { problem } else { problem.field("path") }
}

fn both(first: &str, second: &str) -> Problem {
    Problem::new(format!("a trace cannot have both `{first}` and `{second}`")).hint("remove one of them").field(first)
}

impl Kind for Trace {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn draws(&self) -> bool {
        false
    }

    fn draws_times(&self) -> bool {
        self.pace.draws()
    }

    fn file(&self) -> Option<&Path> {
        Some(&self.file.path)
    }

    fn check(&self, context: &Context, _: &[Extent]) -> Result<Extent, Problem> {
        let columns = &self.file.columns;
        if self.file.format == Format::Csv { columns.check() } else { columns.check_none_is_set() }?;
        if columns.size_column.is_some() && self.formulas.size.is_some() {
            return Err(both("size", "size_column"));
        } else if columns.time_column.is_some() && self.pace.is_set() {
            return Err(both("rate", "time_column"));
        }
        Ok(Extent {
            operations: self.file.length(context).map_err(about_the_file)?.unwrap_or(1),
            max_writes: columns.op_column.is_none().then_some(0),
            lacks_times: !self.pace.is_set() && !self.file.has_times(),
        })
    }

    fn build(&self, context: &Context, _: &[&Workload], workers: &dyn Workers) -> Result<Workload, Problem> {
        let workload = self.file.read(context, workers).map_err(about_the_file)?;
        let timing = if self.file.has_times() && !self.pace.is_set() {
            let recording = TimesInFile { folder: context.folder.clone(), file: self.file.clone() };
            Arc::new(Timing::Recorded(Box::new(recording)))
        } else {
            self.pace.timing(context.seed)
        };
        self.formulas.apply(Workload { timing, ..workload }, Numbering::ByFirstUse)
    }
}
