//! A text, written so that it stays that text in each kind of place.

use std::fmt::Write;

use crate::lesson::markdown;

/// What stands around a value on its line.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub opens_line: bool,
}

/// With `brackets`, any bracket in it could be part of a link.
pub fn prose(text: &str, around: Around<'_>, brackets: bool) -> String {
    let Around { before, after, opens_line } = around;
    let may_link = brackets
        || (opens_line && text.starts_with('['))
        || after.starts_with(['(', '['])
        || before.ends_with(['[', ']']);
    let mut escaped = if may_link { markdown::escape_link_text(text) } else { markdown::escape(text) };
    let ends_line = after.is_empty() || after.starts_with('\n');
    // The `#` would close a heading, and the `!` would make a picture of a link.
    if (ends_line && escaped.ends_with('#') && escaped.trim_end_matches('#').ends_with(' '))
        || (escaped.ends_with('!') && after.starts_with('['))
    {
        escaped.insert(escaped.len() - 1, '\\');
    }
    if opens_line {
        escaped = line_start(&escaped);
    }
    // Spaces at its edges would indent a line, break one, or undo the emphasis around it.
    if escaped.starts_with(' ') && (opens_line || before.ends_with(['*', '_'])) {
        escaped.replace_range(..1, "&#32;");
    }
    if escaped.ends_with(' ') && (ends_line || after.starts_with(['*', '_'])) {
        escaped.replace_range(escaped.len() - 1.., "&#32;");
    }
    escaped
}

/// Keeps it from opening a list, heading, quote, rule, table or callout, or from underlining the line above.
fn line_start(text: &str) -> String {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let markers: &[char] = if digits.is_empty() { &['#', '-', '+', '=', ':', '|', '!', '?'] } else { &['.', ')'] };
    let beyond = rest.trim_start_matches(markers);
    let is_marker = beyond.len() < rest.len() && (beyond.is_empty() || beyond.starts_with(' '));
    if is_marker || text.starts_with('>') || text.starts_with(":::") {
        format!("{digits}\\{rest}")
    } else {
        text.to_owned()
    }
}

pub fn one_line(text: &str) -> String {
    text.replace(['\n', '\r'], " ")
}

/// Its further lines start with `margin`, and so stay in their code block.
pub fn code_lines(text: &str, margin: &str) -> String {
    let mut lines = text.split('\n');
    let mut written = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        written.push('\n');
        written += if line.is_empty() { margin.trim_end() } else { margin };
        written += line;
    }
    written
}

/// A whole address keeps its meaning: only what would end the destination, or isn't allowed in one, is encoded.
pub fn destination(text: &str) -> String {
    let mut encoded = String::new();
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        let is_stray_percent = c == '%' && after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() < 2;
        if is_stray_percent || c.is_control() || c.is_whitespace() || "()<>[]\"\\`|".contains(c) {
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| write!(encoded, "%{byte:02X}").unwrap_or_default());
        } else if c == '&' && markdown::continues_entity(after) {
            encoded += "&amp;";
        } else {
            encoded.push(c);
        }
    }
    encoded
}

pub fn title(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        if "\\\"'()&".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// A blank line would end an HTML block, so line ends are written as references too.
pub fn html(text: &str, is_unquoted_attribute: bool) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' | '\n' | '\r' => write!(escaped, "&#{};", c as u32).unwrap_or_default(),
            ' ' | '\t' | '=' | '`' if is_unquoted_attribute => write!(escaped, "&#{};", c as u32).unwrap_or_default(),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// For a string of JavaScript, in any of its quotes.
pub fn script(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if c.is_control() || "\\\"'`<$".contains(c) {
            write!(escaped, "\\u{:04x}", c as u32).unwrap_or_default();
        } else {
            escaped.push(c);
        }
    }
    escaped
}
