//! One row of a trace that is text.

use std::ops::Range;
use std::path::Path;

use super::input::at_line;
use crate::diagnostic::Problem;
use crate::sim::workload::batch::Batch;
use crate::sim::workload::built::Action;

/// What stands between a row's cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    /// A line is one cell, quotes and all.
    None,
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
}

pub(super) struct Row<'a> {
    pub path: &'a Path,
    /// The line on which it starts.
    pub line: u64,
    pub bytes: &'a [u8],
    /// Where the cells are in `bytes`, without the white space around them.
    pub cells: &'a [Range<usize>],
}

impl Row<'_> {
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &[u8] {
        &self.bytes[self.cells[column].clone()]
    }

    /// Adds a request whose key is this cell.
    #[inline(always)]
    pub fn push_key(&self, column: usize, batch: &mut Batch, action: Action, size: u32) -> Result<(), Problem> {
        let cell = &self.cells[column];
        batch.push_text(&self.bytes[cell.start..], cell.len(), action, size)
    }

    pub fn text(&self, column: usize) -> String {
        String::from_utf8_lossy(self.cell(column)).into_owned()
    }

    /// The start of a cell, for a message.
    pub fn excerpt(&self, column: usize) -> String {
        shortened(&self.text(column))
    }

    /// Its cells, without the empty ones at the end.
    #[inline]
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// The bytes and cells of this row, with those in `columns` as one.
    pub fn joined(&self, columns: Range<usize>, delimiter: &str) -> (Vec<u8>, Vec<Range<usize>>) {
        let (mut bytes, mut cells, mut start) = (Vec::new(), Vec::new(), 0);
        for (column, cell) in self.cells.iter().enumerate() {
            bytes.extend_from_slice(&self.bytes[cell.clone()]);
            if columns.contains(&column) && columns.contains(&(column + 1)) {
                bytes.extend_from_slice(delimiter.as_bytes());
            } else {
                cells.push(start..bytes.len());
                start = bytes.len();
            }
        }
        (bytes, cells)
    }

    pub fn problem(&self, message: impl std::fmt::Display) -> Problem {
        at_line(self.path, self.line, message)
    }
}

/// Where a cell is, without the white space around it.
pub(super) fn trimmed(bytes: &[u8], cell: Range<usize>) -> Range<usize> {
    let start = cell.end - bytes[cell.clone()].trim_ascii_start().len();
    start..start + bytes[cell].trim_ascii().len()
}

pub(super) fn shortened(text: &str) -> String {
    text.chars().take(60).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
