//! Writing Markdown in which users' text stays text.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// Adds backslashes only where a character could be taken for markup, so that the source reads as typed too.
pub fn escape(text: &str) -> String {
    escape_with(text, ["](", "][", "]:", "[^"].iter().any(|link| text.contains(link)))
}

/// For the text of a link, where any bracket matters.
pub fn escape_link_text(text: &str) -> String {
    escape_with(text, true)
}

fn escape_with(text: &str, brackets: bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        let is_markup = match c {
            '\\' | '`' | '*' | '~' | '$' => true,
            '[' | ']' => brackets,
            '_' => !(text[..at].ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '<' => !after.starts_with(char::is_whitespace),
            '&' => continues_entity(after),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        match c {
            // Other tools' attributes and tags, which no backslash stops: `{#id}`, `{: .note}`, `{% raw %}`.
            '{' if after.starts_with(['#', '.', ':', '%']) => escaped += "&#123;",
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Whether an `&` before this text would start a character reference.
pub(super) fn continues_entity(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';')
}

/// For a table cell: escapes each pipe that isn't escaped yet.
pub fn escape_pipes(text: &str) -> String {
    text.replace("\\|", "|").replace('|', "\\|")
}

/// A relative path as a link's destination.
pub fn link_destination(path: &str) -> String {
    let needs_code = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"/-._".contains(c);
    path.chars().map(|c| if needs_code(c) { format!("%{:02X}", c as u32) } else { c.to_string() }).collect()
}

/// A code block whose fence is longer than any run of backticks inside it.
pub fn code_block(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end_matches('\n'))
}

/// A table, padded so that it reads well as source. Its cells are Markdown already.
pub fn table(headings: &[String], rows: &[Vec<String>], right_aligned: &[bool]) -> String {
    table_lines(headings, rows, right_aligned).into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

pub(super) struct TableLine {
    pub text: String,
    /// Without their padding.
    pub cells: Vec<Range<usize>>,
}

/// The headings, the rule below them, and the rows.
pub(super) fn table_lines(headings: &[String], rows: &[Vec<String>], right_aligned: &[bool]) -> Vec<TableLine> {
    let piped = |cells: &[String]| cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>();
    let (headings, rows) = (piped(headings), rows.iter().map(|cells| piped(cells)).collect::<Vec<_>>());
    let widths: Vec<usize> = column_widths(&headings, &rows).into_iter().map(|width| width.max(3)).collect();
    let dashes = |(width, is_right): (&usize, &bool)| "-".repeat(width - 1) + if *is_right { ":" } else { "-" };
    let rule: Vec<String> = widths.iter().zip(right_aligned).map(dashes).collect();
    let mut lines = Vec::new();
    for cells in [&headings, &rule].into_iter().chain(&rows) {
        let mut line = TableLine { text: "|".to_owned(), cells: Vec::new() };
        for ((cell, width), is_right) in cells.iter().zip(&widths).zip(right_aligned) {
            let spaces = " ".repeat(padding(cell, *width));
            let (before, after) = if *is_right { (spaces.as_str(), "") } else { ("", spaces.as_str()) };
            let start = line.text.len() + 1 + before.len();
            line.text.extend([" ", before, cell, after, " |"]);
            line.cells.push(start..start + cell.len());
        }
        lines.push(line);
    }
    lines
}

/// In a fixed-width font.
pub(super) fn column_widths(headings: &[String], rows: &[Vec<String>]) -> Vec<usize> {
    // One huge cell would otherwise be repeated as spaces in every row.
    const WIDEST_PADDED: usize = 120;
    let width = |(column, heading): (usize, &String)| {
        rows.iter().map(|cells| cells[column].width()).fold(heading.width(), usize::max).min(WIDEST_PADDED)
    };
    headings.iter().enumerate().map(width).collect()
}

/// How many spaces bring a cell to a width.
pub(super) fn padding(cell: &str, width: usize) -> usize {
    width.saturating_sub(cell.width())
}
