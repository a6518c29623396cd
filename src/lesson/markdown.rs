//! Writing Markdown in which users' text stays text.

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
            '&' => after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';'),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

/// Keeps text that opens a line from opening a list, heading or quote.
pub fn escape_line_start(text: &str) -> String {
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let markers: &[char] = if digits > 0 { &['.', ')'] } else { &['#', '-', '+', '*', '='] };
    let rest = text[digits..].trim_start_matches(markers);
    let is_marker = rest.len() < text.len() - digits && rest.starts_with(' ') && !text.starts_with("**");
    let is_definition = text.starts_with('[') && text.split_once(']').is_some_and(|(_, rest)| rest.starts_with(':'));
    if is_marker || is_definition || [">", "```", "~~~", "<!--"].iter().any(|opening| text.starts_with(opening)) {
        format!("{}\\{}", &text[..digits], &text[digits..])
    } else {
        text.to_owned()
    }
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
    // One huge cell would otherwise be repeated as spaces in every row.
    const WIDEST_PADDED: usize = 120;
    let lines: Vec<Vec<String>> = [headings]
        .into_iter()
        .chain(rows.iter().map(Vec::as_slice))
        .map(|cells| cells.iter().map(|cell| cell.replace('|', "\\|")).collect())
        .collect();
    let widths: Vec<usize> = (0..headings.len())
        .map(|column| lines.iter().map(|cells| cells[column].width()).max().unwrap_or(0).clamp(3, WIDEST_PADDED))
        .collect();
    let line =
        |cell: &dyn Fn(usize) -> String| format!("| {} |", (0..widths.len()).map(cell).collect::<Vec<_>>().join(" | "));
    let padded = |cells: &Vec<String>| {
        line(&|column| {
            let (cell, padding) = (&cells[column], " ".repeat(widths[column].saturating_sub(cells[column].width())));
            if right_aligned[column] { padding + cell } else { cell.clone() + &padding }
        })
    };
    let mut text: Vec<String> = lines.iter().map(padded).collect();
    text.insert(1, line(&|column| "-".repeat(widths[column] - 1) + if right_aligned[column] { ":" } else { "-" }));
    text.join("\n")
}
