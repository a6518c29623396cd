//! A user's text file, and places in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Diagnostic, Problem, native};

/// The text of a file, with no byte-order mark and with LF line ends.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: Self::normalize(text), line_starts: OnceLock::new() })
    }

    pub fn normalize(text: &str) -> String {
        let text = text.trim_start_matches('\u{feff}');
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
    }

    /// The text of a UTF-8 file, which messages call `name`.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        match std::str::from_utf8(bytes) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(_) => {
                let lossy = Self::new(name, &String::from_utf8_lossy(bytes));
                let first_bad = lossy.text.find('\u{fffd}').unwrap_or(0);
                let problem = Problem::new("this file is not UTF-8 text").hint("save it again with the encoding UTF-8");
                Err(problem.at(&lossy.span(first_bad..first_bad + 1)))
            }
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The place of these bytes, widened to whole characters and cut to the text.
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.ceil_char_boundary(range.end).max(start);
        Span { source: Arc::clone(self), range: start..end }
    }

    pub fn whole(self: &Arc<Self>) -> Span {
        self.span(0..self.text.len())
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    /// The line, from 1, that holds this byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|start| *start <= offset)
    }

    /// The bytes of a line, from 1, without its line end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let start = starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len());
        start..starts.get(line.max(1)).map_or(self.text.len(), |next| next - 1)
    }
}

/// A stretch of a [`Source`].
#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Span {
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    pub fn line(&self) -> usize {
        self.source.line_of(self.range.start)
    }

    /// For a message, such as `templates/cache.md.hbs:12`.
    pub fn file_and_line(&self) -> String {
        format!("{}:{}", native(&self.source.name), self.line())
    }

    /// Its file's name and its first byte, by which a map can know it.
    pub fn file_and_offset(&self) -> (&str, usize) {
        (&self.source.name, self.range.start)
    }

    /// The first place within this one that reads `needle`, or else all of it.
    pub fn narrow(&self, needle: &str) -> Self {
        if needle.is_empty() {
            return self.clone();
        }
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let text = self.text();
        let stands_alone =
            |at: &usize| !text[..*at].ends_with(is_word) && !text[at + needle.len()..].starts_with(is_word);
        match memchr::memmem::find_iter(text.as_bytes(), needle).find(stands_alone).or_else(|| text.find(needle)) {
            Some(at) => self.source.span(self.range.start + at..self.range.start + at + needle.len()),
            None => self.clone(),
        }
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.file_and_line())
    }
}
