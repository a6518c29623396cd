//! Traces with one key on each line.

use std::path::Path;

use super::actions::is_usual_operation;
use super::input::Chunk;
use super::load::Parser;
use super::numbers::is_number;
use super::row::{Separator, shortened};
use super::splitter::Splitter;
use crate::diagnostic::Problem;
use crate::sim::workload::Workload;
use crate::sim::workload::batch::Batch;
use crate::sim::workload::built::Action;

/// How many keys are examined for signs of columns.
const SAMPLE: usize = 200;

pub(super) struct Text<'a> {
    path: &'a Path,
    splitter: Splitter<'a>,
}

impl<'a> Text<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, splitter: Splitter::new(path, Separator::None) }
    }
}

impl Parser for Text<'_> {
    fn parse(&mut self, chunk: &Chunk, batch: &mut Batch, _: Option<&mut Vec<u64>>) -> Result<(), Problem> {
        self.splitter.split(chunk, |row| row.push_key(0, batch, Action::Read, 0))
    }

    fn review(&self, workload: &Workload) -> Result<Vec<Problem>, Problem> {
        let text = |key| String::from_utf8_lossy(&workload.key_text(key)).into_owned();
        let lines: Vec<String> = (0..workload.key_count().min(SAMPLE)).map(text).collect();
        let has_repeats = workload.key_count() < workload.operations().len();
        let delimiter = ['\t', ';', ',', '|', ' '].into_iter().find(|byte| has_columns(&lines, *byte, has_repeats));
        let Some(delimiter) = delimiter else { return Ok(Vec::new()) };
        let message = format!(
            "{} seems to have columns, but `format = \"text\"` takes each whole line for a key, such as \"{}\"",
            self.path.display(),
            shortened(&lines[0])
        );
        let hint = format!(
            "set `format = \"csv\"`, `delimiter = {:?}` and `key_column`, by name or by number from 1, with \
             `header = false` if no line names the columns; for whole lines, give a `delimiter` that they lack",
            delimiter.to_string()
        );
        Err(Problem::new(message).hint(hint).field("format"))
    }
}

/// A key can have a space or a comma in it, so it takes more than that: nine lines in ten must look like records.
fn has_columns(lines: &[String], delimiter: char, has_repeats: bool) -> bool {
    let looks_like_record = |line: &&String| {
        let cells: Vec<&str> = line.split(delimiter).map(str::trim).filter(|cell| !cell.is_empty()).collect();
        let has_number = cells.iter().any(|cell| is_number(cell.as_bytes()));
        match cells[..] {
            [] | [_] => false,
            _ if !has_repeats || delimiter == '\t' || cells.iter().any(|cell| is_usual_operation(cell)) => true,
            // "user 17" is a likely key, and "17 user" a likely time and key.
            [first, _] if delimiter == ' ' => is_number(first.as_bytes()),
            _ => has_number,
        }
    };
    // The first line may be a header.
    let lines = if lines.len() > 1 { &lines[1..] } else { lines };
    lines.iter().filter(looks_like_record).count() * 10 >= lines.len() * 9
}
