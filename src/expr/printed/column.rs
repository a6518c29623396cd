//! Picks a number by its row's first words and its column's heading, so that it stays right when a column is added.

use std::ops::Range;

use super::table::{Table, tables, without_frame};
use super::{Line, Pick, match_start, no_line, numbers_in};
use crate::diagnostic::Problem;
use crate::text::single_spaced;

/// So many lines with the wanted words are looked at. Two that have the column are already ambiguous.
const MOST_ROWS_TRIED: usize = 100;

impl Pick<'_> {
    /// The number's line, and its bytes there. Only the rows of tables that have the column are searched.
    pub(super) fn in_column<'t>(
        &self,
        output: &'t str,
        lines: &[Line<'t>],
        heading: &str,
    ) -> Result<(Line<'t>, Range<usize>), Problem> {
        let heading = single_spaced(heading);
        let searched: Vec<Line<'t>> = self.searched(lines)?.iter().map(|line| without_frame(*line)).collect();
        let starting = searched.iter().filter(|line| match_start(**line, self.start, self.notation).is_some());
        let starting: Vec<Line<'t>> = starting.take(MOST_ROWS_TRIED + 1).copied().collect();
        if starting.is_empty() {
            return Err(no_line(&searched, self.start, self.under));
        }
        if starting.len() > MOST_ROWS_TRIED {
            let problem =
                Problem::new(format!("`{}` is ambiguous: it starts over 100 lines of the output", self.start));
            return Err(problem.hint("give more of the line's words, or its heading, as in `under='HEADING'`"));
        }
        let (mut rows, mut cells, mut fault) = (Vec::new(), Vec::new(), None);
        for line in &starting {
            match Table::with_heading(output, lines, *line, &heading) {
                Some(Ok(table)) => {
                    let row = table.rows.iter().find(|row| row.number == line.number);
                    if let Some((row, column)) = row.zip(table.column(&heading)) {
                        rows.push(*line);
                        cells.push((line.number, row.cells[column].clone()));
                    }
                }
                Some(Err(problem)) => fault = fault.or(Some(problem)),
                None => {}
            }
        }
        if rows.is_empty() {
            return Err(fault.unwrap_or_else(|| no_column(output, &starting, &heading)));
        }
        let line = lines[self.only_match(&rows, self.start, self.under)?.line.number - 1];
        let cell = cells.into_iter().find(|(number, _)| *number == line.number).map(|(_, cell)| cell);
        let cell = cell.unwrap_or_default();
        let (text, start) = (&output[cell.clone()], cell.start - line.offset);
        match &numbers_in(text, self.notation)[..] {
            [number] => Ok((line, start + number.start..start + number.end)),
            others => {
                let count = if others.is_empty() { "no number" } else { "several numbers" };
                let (number, row) = (line.number, line.text.trim());
                Err(Problem::new(format!("line {number} of the output has {count} under `{heading}`: {row:.200}"))
                    .hint("a cell must hold one number; one of several is picked by its place in the line"))
            }
        }
    }
}

fn no_column(output: &str, rows: &[Line<'_>], heading: &str) -> Problem {
    let has_row = |table: &Table<'_>| table.rows.iter().any(|row| rows.iter().any(|line| line.number == row.number));
    let headings: Vec<&str> =
        tables(output).into_iter().filter(has_row).flat_map(|table| Vec::from_iter(table.headings())).collect();
    let problem = Problem::unknown("column", heading, &headings);
    if headings.is_empty() {
        return problem.hint(format!("line {} of the output is in no table with headings", rows[0].number));
    }
    problem
}
