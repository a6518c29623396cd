//! Writes tables.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// A table, padded so that it reads well as source. Its cells are Markdown already.
pub fn write(headings: &[String], rows: &[Vec<String>], right_aligned: &[bool]) -> String {
    lines(headings, rows, right_aligned).into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

pub struct TableLine {
    pub text: String,
    /// Without their padding.
    pub cells: Vec<Range<usize>>,
}

/// The headings, the rule below them, and the rows.
pub fn lines(headings: &[String], rows: &[Vec<String>], right_aligned: &[bool]) -> Vec<TableLine> {
    let piped = |cells: &[String]| cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>();
    let (headings, rows) = (piped(headings), rows.iter().map(|cells| piped(cells)).collect::<Vec<_>>());
    let widths: Vec<usize> = column_widths(&headings, &rows).into_iter().map(|width| width.max(3)).collect();
    let dashes = |(width, is_right): (&usize, &bool)| "-".repeat(width - 1) + if *is_right { ":" } else { "-" };
    let rule: Vec<String> = widths.iter().zip(right_aligned).map(dashes).collect();
    let mut written = Vec::new();
    for cells in [&headings, &rule].into_iter().chain(&rows) {
        let mut line = TableLine { text: "|".to_owned(), cells: Vec::new() };
        for ((cell, width), is_right) in cells.iter().zip(&widths).zip(right_aligned) {
            let spaces = " ".repeat(padding(cell, *width));
            let (before, after) = if *is_right { (spaces.as_str(), "") } else { ("", spaces.as_str()) };
            let start = line.text.len() + 1 + before.len();
            line.text.extend([" ", before, cell, after, " |"]);
            line.cells.push(start..start + cell.len());
        }
        written.push(line);
    }
    written
}

/// In a fixed-width font.
pub fn column_widths(headings: &[String], rows: &[Vec<String>]) -> Vec<usize> {
    // One huge cell would otherwise be repeated as spaces in every row.
    const WIDEST_PADDED: usize = 120;
    let width = |(column, heading): (usize, &String)| {
        rows.iter().map(|cells| cells[column].width()).fold(heading.width(), usize::max).min(WIDEST_PADDED)
    };
    headings.iter().enumerate().map(width).collect()
}

/// How many spaces bring a cell to a width.
pub fn padding(cell: &str, width: usize) -> usize {
    width.saturating_sub(cell.width())
}
