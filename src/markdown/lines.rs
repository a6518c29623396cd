//! Lines, and the quote and list markers that start them.

use std::ops::Range;

const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub start: usize,
    /// Indentation, and the markers of quotes and list items.
    pub prefix: &'a str,
    /// The rest, with no white space at its end.
    pub text: &'a str,
}

impl Line<'_> {
    pub fn text_range(&self) -> Range<usize> {
        let start = self.start + self.prefix.len();
        start..start + self.text.len()
    }

    /// The place of `part`, which is a slice of its text.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = self.text_range().start + (part.as_ptr().addr() - self.text.as_ptr().addr());
        start..start + part.len()
    }

    pub fn indent(&self) -> usize {
        self.prefix.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum()
    }

    /// Whether it starts or ends a code block.
    pub fn is_fence(&self) -> bool {
        self.text.starts_with("```") || self.text.starts_with("~~~")
    }
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split('\n') {
        let prefix = prefix(line);
        lines.push(Line { start, prefix, text: line[prefix.len()..].trim_end() });
        start += line.len() + 1;
    }
    lines
}

/// A line's indentation, with the markers of quotes and list items in it.
pub fn prefix(line: &str) -> &str {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '>']);
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let markers: &[char] = if after_digits.len() < rest.len() { &['.', ')'] } else { &['-', '+', '*'] };
        match after_digits.strip_prefix(markers) {
            Some(after) if after.starts_with(BLANKS) => rest = after,
            _ => return &line[..line.len() - rest.len()],
        }
    }
}

/// Without the white space around it, and the quote markers before it.
pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches([' ', '\t', '\n', '>']);
    let start = range.end - rest.len();
    start..start + rest.trim_end().len()
}

/// Each line of a range with its line end, and without the margin that the first of them stands in.
pub(super) fn without_margin(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    if !text[range.clone()].contains('\n') {
        return vec![range];
    }
    let margin = prefix(text[..range.start].rsplit('\n').next().unwrap_or_default()).len();
    let (mut parts, mut start) = (Vec::new(), range.start);
    for line in text[range].split_inclusive('\n') {
        let own = if parts.is_empty() { 0 } else { line.len() - line.trim_start_matches([' ', '\t', '>']).len() };
        parts.push(start + own.min(margin)..start + line.len());
        start += line.len();
    }
    parts
}

/// Joins the lines of a block with spaces, leaving out quote markers and keeping hard line breaks.
pub fn unwrap_lines(text: &str) -> String {
    unwrap_quoted(text, usize::MAX)
}

/// As [`unwrap_lines`], for a block inside so many quotes. Any further `>` is text.
pub fn unwrap_quoted(text: &str, quote_depth: usize) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut lines = text.trim().split('\n').enumerate().peekable();
    while let Some((index, line)) = lines.next() {
        joined += without_quotes(line, if index == 0 { 0 } else { quote_depth }).trim_matches(BLANKS);
        match lines.peek() {
            Some(_) if line.ends_with('\\') => joined += "\n",
            Some(_) if line.ends_with("  ") && !line.trim().is_empty() => joined += "  \n",
            Some(_) if !joined.ends_with([' ', '\n']) => joined += " ",
            _ => {}
        }
    }
    joined
}

fn without_quotes(mut line: &str, quote_depth: usize) -> &str {
    for _ in 0..quote_depth {
        let Some(rest) = line.trim_start_matches(BLANKS).strip_prefix('>') else { break };
        line = rest;
    }
    line
}
