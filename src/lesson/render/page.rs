//! The text being written, which respells a Turkish suffix for the number before it.

use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::locale::turkish;

const APOSTROPHES: [char; 5] = ['\'', '’', '‘', 'ʼ', '´'];

#[derive(Default)]
pub(super) struct Page {
    text: String,
    line_start: usize,
    /// The placeholder just written, as long as a suffix could still follow it.
    stem: Option<Stem>,
    /// Where the last placeholder ends, if it is all digits and opens its line.
    ordinal_end: Option<usize>,
    /// Where each table ends, with its lines' indentation.
    table_ends: Vec<(usize, String)>,
}

pub(super) struct Stem {
    /// As shown; none for a text, whose sound isn't known.
    pub number: Option<String>,
    pub span: Span,
}

impl Page {
    /// A line right below a table would be read as one more row, so a blank one is put between them.
    pub fn into_text(self) -> String {
        let (mut text, mut from) = (String::with_capacity(self.text.len()), 0);
        for (end, indent) in &self.table_ends {
            text += &self.text[from..*end];
            from = *end;
            if self.text[from..].split('\n').nth(1).is_some_and(|next| !next.trim_matches([' ', '\t', '>']).is_empty())
            {
                text += &format!("\n{}", indent.trim_end());
            }
        }
        text + &self.text[from..]
    }

    fn indent(&self) -> String {
        self.line_opening().unwrap_or_default().replace(|c| c != '>' && c != '\t', " ")
    }

    pub fn table(&mut self, table: &str) {
        let indent = self.indent();
        self.lines(table);
        self.table_ends.push((self.text.len(), indent));
    }

    /// Whether the line so far is only a quote's or list item's marker, or indentation.
    pub fn is_indented(&self) -> bool {
        self.line_opening().is_some_and(|opening| !opening.is_empty())
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// What the current line holds so far, if that is only indentation and quote or list markers.
    fn line_opening(&self) -> Option<&str> {
        let line = &self.text[self.line_start..];
        (line.len() <= 80
            && line.chars().all(|c| " \t>-*+.)".contains(c) || c.is_ascii_digit())
            && (line.is_empty() || line.ends_with([' ', '\t', '>'])))
        .then_some(line)
    }

    pub fn is_at_line_start(&self) -> bool {
        self.line_opening().is_some()
    }

    pub fn verbatim(&mut self, text: &str) {
        self.stem = None;
        self.push(text);
    }

    fn push(&mut self, text: &str) {
        if let Some(at) = text.rfind('\n') {
            self.line_start = self.text.len() + at + 1;
        }
        self.text += text;
    }

    /// Several lines, each indented like the first, so that they stay in their list item or quote.
    pub fn lines(&mut self, text: &str) {
        let indent = self.indent();
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.verbatim("\n");
                self.verbatim(if line.is_empty() { indent.trim_end() } else { &indent });
            }
            self.verbatim(line);
        }
    }

    /// A placeholder's text. In Turkish, `stem` is given.
    pub fn placeholder(&mut self, text: &str, stem: Option<Stem>) {
        let is_ordinal = self.is_at_line_start() && !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        self.push(text);
        (self.stem, self.ordinal_end) = (stem, is_ordinal.then_some(self.text.len()));
    }

    /// The template's own text.
    pub fn text(&mut self, text: &str, in_code: bool, found: &mut Diagnostics) {
        // "20. yazma" means "the 20th write", and would open a numbered list.
        if self.ordinal_end == Some(self.text.len())
            && !in_code
            && [". ", ") "].iter().any(|marker| text.starts_with(marker))
        {
            self.verbatim("\\");
        }
        let Some(stem) = self.stem.take() else { return self.push(text) };
        let rest = past_closing_marks(text);
        self.push(&text[..text.len() - rest.len()]);
        if rest.is_empty() {
            self.stem = Some(stem);
            return;
        }
        if let Some(as_typed) = rest.strip_prefix('\\').filter(|rest| rest.starts_with(APOSTROPHES)) {
            return self.push(as_typed);
        }
        let Some(after) = rest.strip_prefix(APOSTROPHES) else { return self.push(rest) };
        let tail =
            after.trim_start_matches(|c| char::is_alphabetic(c) || unicode_normalization::char::is_combining_mark(c));
        let suffix = &after[..after.len() - tail.len()];
        self.push(&rest[..rest.len() - after.len()]);
        self.push(&stem.respell(suffix, found).unwrap_or_else(|| suffix.to_owned()));
        self.push(tail);
    }
}

impl Stem {
    fn respell(&self, suffix: &str, found: &mut Diagnostics) -> Option<String> {
        if suffix.is_empty() {
            return None;
        }
        let range = self.span.range();
        let with_suffix = self.span.source().span(range.start..range.end + 1 + suffix.len());
        let span = if with_suffix.text().ends_with(suffix) { &with_suffix } else { &self.span };
        let Some(number) = &self.number else {
            let problem = Problem::new(
                "this placeholder is a word, not a number, so its suffix cannot follow it when it changes",
            );
            found.push(
                problem
                    .hint("reword the sentence, or write \\' to keep the suffix as typed")
                    .at(span)
                    .with_severity(Severity::Warning),
            );
            return None;
        };
        found.keep(turkish::respell(number, suffix).map_err(|problem| problem.at(span)))
    }
}

/// Skips what ends emphasis, code, math, a quotation, a link or an HTML element.
fn past_closing_marks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(['*', '_', '`', '~', '$', '"', '”', '»']);
        let through = |opening: &str, closing: char| Some(text.strip_prefix(opening)?.split_once(closing)?.1);
        match through("](", ')').or_else(|| through("</", '>')) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}
