//! The tables in what a program printed: a line of headings, then rows up to a blank line.

mod aligned;
mod cells;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use cells::without_frame;

use super::{Line, Notation, Pick, lines_of, numbers_in};
use crate::diagnostic::Problem;
use crate::text::single_spaced;

/// Of the lines with no blank one between them, so many are tried as a header.
const MOST_HEADERS_TRIED: usize = 50;

#[derive(Debug, Clone)]
pub struct Table<'a> {
    output: &'a str,
    pub header: TableLine,
    /// One at least. Each has a cell under each heading.
    pub rows: Vec<TableLine>,
}

#[derive(Debug, Clone)]
pub struct TableLine {
    /// In the output, from 1.
    pub number: usize,
    /// Their bytes in the output, without the blanks around them. A cell can be empty, and so can the first heading.
    pub cells: Vec<Range<usize>>,
}

/// Every table whose headings are words and whose first row has a number, in the order in which they are printed.
pub fn tables(output: &str) -> Vec<Table<'_>> {
    lines_of(output).split(is_blank).filter_map(|block| Table::first_in(output, block)).collect()
}

impl<'a> Table<'a> {
    /// Why what starts as a table isn't one, such as a line right below it.
    pub fn misfit(output: &str) -> Option<Problem> {
        let lines = lines_of(output);
        lines.split(is_blank).flat_map(from_each_header).find_map(|lines| {
            let start = &lines[..lines.len().min(3)];
            let starts_well =
                (2..=start.len()).any(|end| Table::read(output, &start[..end]).is_ok_and(|own| own.has_numbers()));
            Table::read(output, lines).err().filter(|_| starts_well)
        })
    }

    /// The table whose header starts with these words, or else the first one below the title that does.
    pub fn under(output: &'a str, words: &str) -> Result<Self, Problem> {
        let (lines, pick) = (lines_of(output), Pick { under: Some(words), ..Pick::default() });
        let unframed: Vec<Line<'_>> = lines.iter().map(|line| cells::without_frame(*line)).collect();
        let header = pick.only_match(&unframed, words, None).or_else(|_| pick.only_match(&lines, words, None));
        let header = header.map_err(|problem| match problem.message.contains("ambiguous") {
            true => problem.hint("give more of the header's words, or those of a title above it"),
            false => problem,
        })?;
        let from_header = &lines[header.line.number - 1..];
        let below = from_header[1..].split(is_blank).find(|block| !block.is_empty()).unwrap_or_default();
        match Self::read(output, from_header) {
            Ok(table) if table.has_numbers() => Ok(table),
            as_header => Self::first_in(output, below).map_or(as_header, Ok),
        }
    }

    /// The table that has a heading in a line above this one, with no blank line between them, if there is such a line.
    pub(super) fn with_heading(
        output: &'a str,
        lines: &[Line<'a>],
        row: Line<'a>,
        heading: &str,
    ) -> Option<Result<Self, Problem>> {
        let above = lines[..row.number - 1].iter().rev().take_while(|line| !is_blank(line));
        let mut fault = None;
        // Rows may hold the heading too, as `12 ms` does, so past the nearest lines only those of words are tried.
        let candidates = above.filter(|line| single_spaced(line.text).contains(heading)).enumerate();
        let candidates = candidates.filter(|(place, line)| *place < MOST_HEADERS_TRIED || could_be_header(line));
        for (_, header) in candidates.take(2 * MOST_HEADERS_TRIED) {
            // A program may go on printing right below its table.
            let whole = Self::read(output, &lines[header.number - 1..]);
            match whole.or_else(|_| Self::read(output, &lines[header.number - 1..row.number])) {
                Ok(table) if table.column(heading).is_some() => return Some(Ok(table)),
                Ok(_) => {}
                Err(problem) => fault = fault.or(Some(problem)),
            }
        }
        fault.map(Err)
    }

    fn first_in(output: &'a str, block: &[Line<'a>]) -> Option<Self> {
        from_each_header(block).filter_map(|lines| Self::read(output, lines).ok()).find(Self::has_numbers)
    }

    /// The first of `lines` is the header.
    fn read(output: &'a str, lines: &[Line<'a>]) -> Result<Self, Problem> {
        let block = lines.iter().take_while(|line| !is_blank(line));
        let mut block: Vec<Line<'_>> = block.copied().collect();
        block.drain(further_header_lines(&block));
        block.retain(|line| !cells::is_rule(line.text));
        // Below a table with bars, a database prints such as `(3 rows)`.
        let with_bars = block.iter().take_while(|line| line.text.contains(cells::is_bar)).count();
        if with_bars > 1 {
            block.truncate(with_bars);
        }
        if block.len() < 2 {
            let problem = Problem::new(format!("no rows follow line {} of the output", lines[0].number));
            return Err(problem.hint("a table is a line of headings, and then its rows up to a blank line"));
        }
        let texts: Vec<&str> = block.iter().map(|line| line.text).collect();
        let split = cells::split(&texts).map_err(|misfit| does_not_fit(block[misfit], block[0]))?;
        let in_output = |(line, cells): (&Line<'_>, Vec<Range<usize>>)| TableLine {
            number: line.number,
            cells: cells.into_iter().map(|cell| line.offset + cell.start..line.offset + cell.end).collect(),
        };
        let mut rows: Vec<TableLine> = block.iter().zip(split).map(in_output).collect();
        Ok(Self { output, header: rows.remove(0), rows })
    }

    fn has_numbers(&self) -> bool {
        let has_number = |cell: &Range<usize>| !numbers_in(self.text(cell), Notation::default()).is_empty();
        self.rows[0].cells.iter().any(has_number)
    }

    pub fn text(&self, cell: &Range<usize>) -> &'a str {
        &self.output[cell.clone()]
    }

    pub fn headings(&self) -> impl Iterator<Item = &'a str> {
        self.header.cells.iter().map(|cell| self.text(cell))
    }

    /// The place of the column with this heading.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings().position(|own| single_spaced(own) == heading)
    }

    /// The places of the row and the column that hold this byte of the output.
    pub fn cell_at(&self, offset: usize) -> Option<(usize, usize)> {
        let row = self.rows.partition_point(|row| row.cells[0].start <= offset).checked_sub(1)?;
        Some((row, self.rows[row].cells.iter().position(|cell| cell.contains(&offset))?))
    }
}

fn could_be_header(line: &Line<'_>) -> bool {
    let mut words = line.text.split(|letter: char| letter.is_whitespace() || cells::is_bar(letter));
    !cells::is_rule(line.text) && !words.any(|word| Notation::default().parse(word).is_some())
}

/// The block from each line on that could be a header.
fn from_each_header<'b, 'a>(block: &'b [Line<'a>]) -> impl Iterator<Item = &'b [Line<'a>]> {
    let tails = (0..block.len()).map(move |place| &block[place..]);
    tails.filter(|lines| could_be_header(&lines[0])).take(MOST_HEADERS_TRIED)
}

/// The places of the lines below the headings that aren't rows. Polars gives the columns' types there, above a double
/// rule, and pandas the name of a first column that has no heading.
fn further_header_lines(block: &[Line<'_>]) -> Range<usize> {
    let [header, second, third, ..] = block else { return 0..0 };
    let is_above_double_rule = block.get(3).is_some_and(|line| line.text.trim_start().starts_with('╞'));
    let indent = header.text.len() - header.text.trim_start().len();
    if is_above_double_rule && cells::is_rule(second.text) && could_be_header(third) {
        1..3
    } else if second.text.trim_end().chars().count() < indent && could_be_header(second) {
        1..2
    } else {
        0..0
    }
}

fn is_blank(line: &Line<'_>) -> bool {
    line.text.trim().is_empty()
}

fn does_not_fit(line: Line<'_>, header: Line<'_>) -> Problem {
    let (number, text) = (line.number, line.text.trim());
    let hint = match [line, header].iter().any(|own| own.text.contains('\u{a0}')) {
        true => "a no-break space doesn't part columns, so print plain ones between them",
        false => "print two blanks or more between columns, and a blank line after the table",
    };
    Problem::new(format!("line {number} of the output doesn't fit the headings in line {}: {text:.200}", header.number))
        .hint(hint)
}
