//! Rows that have quotes in them.

use std::ops::Range;

use csv_core::ReadRecordResult;

use super::row::{Separator, trimmed};

/// Drives the parser by hand, since the `csv` crate's reader has no bound on a row and accepts an unclosed quote.
pub(super) struct QuotedRows {
    parser: csv_core::Reader,
    splits_at_blanks: bool,
    /// The last row's cells, end to end.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl QuotedRows {
    pub fn new(separator: Separator) -> Self {
        let delimiter = if let Separator::Byte(byte) = separator { byte } else { b' ' };
        Self {
            parser: csv_core::ReaderBuilder::new().delimiter(delimiter).build(),
            splits_at_blanks: separator == Separator::Blanks,
            bytes: vec![0; 256],
            ends: vec![0; 16],
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Finds the cells of the first row of `text`, and gives its length with its line end, unless it has no end.
    pub fn read(&mut self, text: &[u8], cells: &mut Vec<Range<usize>>) -> Option<usize> {
        let (length, cell_count) = if self.splits_at_blanks {
            let (row, length) = with_single_spaces(text)?;
            (length, self.parse(&row)?.1)
        } else {
            self.parse(text)?
        };
        cells.clear();
        let mut start = 0;
        for &end in &self.ends[..cell_count] {
            let cell = trimmed(&self.bytes, start..end);
            cells.push(match self.bytes[cell.clone()] {
                // After a space, the parser takes quotes for part of the text.
                [b'"', .., b'"'] if self.bytes[start] == b' ' => cell.start + 1..cell.end - 1,
                _ => cell,
            });
            start = end;
        }
        Some(length)
    }

    /// Gives the row's length and its number of cells.
    fn parse(&mut self, text: &[u8]) -> Option<(usize, usize)> {
        self.parser.reset();
        let (mut length, mut byte_count, mut cell_count) = (0, 0, 0);
        while length < text.len() {
            let (result, read, written, ended) =
                self.parser.read_record(&text[length..], &mut self.bytes[byte_count..], &mut self.ends[cell_count..]);
            (length, byte_count, cell_count) = (length + read, byte_count + written, cell_count + ended);
            match result {
                ReadRecordResult::Record => return Some((length, cell_count)),
                ReadRecordResult::OutputFull => self.bytes.resize(self.bytes.len() * 2, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2, 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => break,
            }
        }
        None
    }
}

/// A cell in quotes may hold line ends, but two stray quotes also make one, of all the rows between them. That shows
/// in a closing quote in the middle of a cell, or in three inner lines or more that look like a row of `width` cells.
pub(super) fn has_swallowed_rows(row: &[u8], width: usize, separator: Separator) -> bool {
    if memchr::memchr2(b'\n', b'\r', row).is_none() {
        return false;
    }
    let is_separator = |byte: &u8| match separator {
        Separator::Byte(delimiter) => *byte == delimiter,
        _ => byte.is_ascii_whitespace(),
    };
    // A swallowed row has no quote of its own, or that would have closed the cell.
    let is_like_row = |line: &&&[u8]| {
        let cells = line.split(is_separator).filter(|cell| separator != Separator::Blanks || !cell.is_empty());
        cells.count() == width && line.iter().any(u8::is_ascii_alphanumeric) && !line.contains(&b'"')
    };
    let lines: Vec<&[u8]> = row.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty()).collect();
    let inner = lines.get(1..lines.len().saturating_sub(1)).unwrap_or_default();
    let like_rows = inner.iter().filter(is_like_row).count();
    if like_rows >= 3 && like_rows * 10 >= inner.len() * 9 {
        return true;
    }
    // The last line starts inside the quotes, so its first quote that isn't doubled closes them.
    let mut rest = lines.last().copied().unwrap_or_default();
    while let Some(quote) = memchr::memchr(b'"', rest) {
        match rest.get(quote + 1) {
            Some(b'"') => rest = &rest[quote + 2..],
            next => return next.is_some_and(|byte| !is_separator(byte) && !byte.is_ascii_whitespace()),
        }
    }
    false
}

/// The first line of `text` with one space for each run of blanks outside quotes, and the length that it had.
fn with_single_spaces(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let mut row = Vec::new();
    let (mut cell_has_quotes, mut is_inside_quotes, mut starts_cell) = (false, false, true);
    for (place, &byte) in text.iter().enumerate() {
        if !is_inside_quotes && matches!(byte, b' ' | b'\t') {
            starts_cell = true;
        } else if !is_inside_quotes && matches!(byte, b'\n' | b'\r') {
            row.push(b'\n');
            return Some((row, place + 1));
        } else {
            if std::mem::take(&mut starts_cell) {
                cell_has_quotes = byte == b'"';
                row.extend((!row.is_empty()).then_some(b' '));
            }
            is_inside_quotes ^= cell_has_quotes && byte == b'"';
            row.push(byte);
        }
    }
    None
}
