//! Splits the chunks of a trace that is text into rows and cells.
//!
//! A row with no quote in it is split where it lies, which is several times as fast as a CSV parser. Any other row
//! goes to one.

use std::ops::Range;
use std::path::Path;

use super::input::{Chunk, at_line};
use super::marks::Marks;
use super::quoted::{self, QuotedRows};
use super::row::{Row, Separator, trimmed};
use crate::diagnostic::Problem;

/// Without a bound, a file with no line ends would be held in memory whole.
const MAX_LINE_BYTES: usize = 1 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

pub(super) struct Splitter<'a> {
    path: &'a Path,
    separator: Separator,
    /// The start of a row that the chunks so far have not finished.
    unfinished: Vec<u8>,
    /// The line on which the next row starts.
    line: u64,
    cells: Vec<Range<usize>>,
    quoted: Option<QuotedRows>,
}

impl<'a> Splitter<'a> {
    pub fn new(path: &'a Path, separator: Separator) -> Self {
        Self { path, separator, unfinished: Vec::new(), line: 1, cells: Vec::new(), quoted: None }
    }

    /// Gives `take` each row that ends in this chunk, apart from those with nothing in them.
    pub fn split(
        &mut self,
        chunk: &Chunk,
        mut take: impl FnMut(&Row<'_>) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        check_is_text(self.path, chunk)?;
        // The first line finishes the row that the chunk before left, so the rest can be split without a copy.
        let bytes = chunk.bytes();
        let (first_line, rest) = bytes.split_at(memchr::memchr(b'\n', bytes).map_or(0, |end| end + 1));
        self.feed(first_line, &mut take)?;
        self.feed(rest, &mut take)?;
        if chunk.is_last() {
            self.feed(b"\n", &mut take)?;
            if !self.unfinished.is_empty() {
                return Err(at_line(self.path, self.line, "a quote is never closed").hint("add the closing `\"`"));
            }
        }
        Ok(())
    }

    fn feed(&mut self, bytes: &[u8], take: &mut impl FnMut(&Row<'_>) -> Result<(), Problem>) -> Result<(), Problem> {
        let mut joined = std::mem::take(&mut self.unfinished);
        let text = if joined.is_empty() {
            bytes
        } else {
            joined.extend_from_slice(bytes);
            &joined
        };
        // Whether a carriage return at the very end is half of a line end shows only later.
        let done = self.split_text(text.strip_suffix(b"\r").unwrap_or(text), take)?;
        self.unfinished = text[done..].to_vec();
        if self.unfinished.len() > MAX_LINE_BYTES + 1 { Err(self.line_too_long()) } else { Ok(()) }
    }

    /// Gives the length of the whole rows in `text`.
    fn split_text(
        &mut self,
        text: &[u8],
        take: &mut impl FnMut(&Row<'_>) -> Result<(), Problem>,
    ) -> Result<usize, Problem> {
        let delimiter = if let Separator::Byte(byte) = self.separator { byte } else { b'\n' };
        let mut marks = Marks::new(text, delimiter);
        let mut row_start = 0;
        let mut cell_start = after_byte_order_mark(text, 0);
        let mut may_have_spaces = false;
        self.cells.clear();
        while let Some(place) = marks.next() {
            let row_end = match text[place] {
                b'\n' | b'\r' => {
                    self.end_cell(cell_start..place);
                    if std::mem::take(&mut may_have_spaces) {
                        self.cells.iter_mut().for_each(|cell| *cell = trimmed(text, cell.clone()));
                    }
                    self.give(text, place - row_start, take)?;
                    self.line += u64::from(ends_line(text, place));
                    place + 1
                }
                b'"' if self.separator != Separator::None => {
                    let Some(end) = self.give_quoted(text, row_start, take)? else { break };
                    marks.skip_to(end);
                    end
                }
                byte => {
                    if byte == delimiter || (self.separator == Separator::Blanks && matches!(byte, b' ' | b'\t')) {
                        self.end_cell(cell_start..place);
                        cell_start = place + 1;
                    } else {
                        may_have_spaces = true;
                    }
                    continue;
                }
            };
            self.cells.clear();
            (row_start, cell_start) = (row_end, after_byte_order_mark(text, row_end));
        }
        Ok(row_start)
    }

    #[inline(always)]
    fn end_cell(&mut self, cell: Range<usize>) {
        if self.separator != Separator::Blanks || !cell.is_empty() {
            self.cells.push(cell);
        }
    }

    /// Gives the end of the row that starts at `start`, if it ends in `text`.
    fn give_quoted(
        &mut self,
        text: &[u8],
        start: usize,
        take: &mut impl FnMut(&Row<'_>) -> Result<(), Problem>,
    ) -> Result<Option<usize>, Problem> {
        let mut quoted = self.quoted.take().unwrap_or_else(|| QuotedRows::new(self.separator));
        let start = after_byte_order_mark(text, start);
        let length = quoted.read(&text[start..], &mut self.cells);
        if let Some(length) = length {
            self.refuse_swallowed_rows(&text[start..start + length - 1])?;
            self.give(quoted.bytes(), length - 1, take)?;
            let line_ends = memchr::memchr2_iter(b'\n', b'\r', &text[start..start + length]);
            self.line += line_ends.filter(|place| ends_line(text, start + place)).count() as u64;
        }
        self.quoted = Some(quoted);
        Ok(length.map(|length| start + length))
    }

    fn refuse_swallowed_rows(&self, row: &[u8]) -> Result<(), Problem> {
        if !quoted::has_swallowed_rows(row, self.cells.len(), self.separator) {
            return Ok(());
        }
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', row).filter(|place| ends_line(row, *place));
        let last_line = self.line + line_ends.count() as u64;
        let message =
            format!("a quote opens here and isn't closed until line {last_line}, which would join those rows");
        Err(at_line(self.path, self.line, message).hint("remove the stray `\"`, or close it on its own line"))
    }

    /// `length` is that of the row in the file.
    #[inline(always)]
    fn give(
        &self,
        bytes: &[u8],
        length: usize,
        take: &mut impl FnMut(&Row<'_>) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let row = Row { path: self.path, line: self.line, bytes, cells: &self.cells };
        if length > MAX_LINE_BYTES {
            return Err(self.line_too_long());
        } else if row.width() == 0 {
            return Ok(());
        } else if is_conflict_marker(row.cell(0)) {
            return Err(row.problem("this line is a merge conflict marker").hint("resolve the conflict in the trace"));
        }
        take(&row)
    }

    fn line_too_long(&self) -> Problem {
        at_line(self.path, self.line, "this line is longer than the limit of 1 MiB")
            .hint("a trace has one request on each line; check `format`, and look for a quote that is not closed")
    }
}

/// Files that were joined have a mark at the start of each.
#[inline(always)]
fn after_byte_order_mark(text: &[u8], start: usize) -> usize {
    if text[start..].starts_with(BYTE_ORDER_MARK) { start + BYTE_ORDER_MARK.len() } else { start }
}

/// A carriage return ends a line only if no line feed follows it.
#[inline(always)]
fn ends_line(text: &[u8], place: usize) -> bool {
    text[place] == b'\n' || text.get(place + 1) != Some(&b'\n')
}

#[inline(always)]
fn is_conflict_marker(cell: &[u8]) -> bool {
    match cell.split_first_chunk::<7>() {
        Some((b"<<<<<<<" | b"|||||||" | b"=======" | b">>>>>>>", rest)) => rest.is_empty() || rest[0] == b' ',
        _ => false,
    }
}

fn check_is_text(path: &Path, chunk: &Chunk) -> Result<(), Problem> {
    if chunk.offset == 0 && matches!(chunk.bytes(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        return Err(at_line(path, 1, "this file is saved as UTF-16").hint("save it as UTF-8"));
    }
    let Some(place) = memchr::memchr(0, chunk.bytes()) else { return Ok(()) };
    Err(Problem::new(format!("{} is not plain text: byte {} is zero", path.display(), chunk.offset + place as u64))
        .hint("save UTF-16 as UTF-8, name a packed file .gz, .xz or .zst, or give a binary trace its `format`"))
}
