//! A gettext PO catalog.
//!
//! Read and written here because `rspolib` and `polib` both drop parts of a file and can panic on a damaged one.

mod flags;
mod read;
mod splice;
#[cfg(test)]
pub(super) mod tests;
mod write;

use std::hash::BuildHasher;
use std::ops::Range;

use flags::Flags;

use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::text::printable;

/// What gettext puts around a reference that has spaces in it.
const ISOLATE: (char, char) = ('\u{2068}', '\u{2069}');
/// The letter after a backslash, and what the two stand for.
const ESCAPES: [(char, char); 9] = [
    ('"', '"'),
    ('\\', '\\'),
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('a', '\u{7}'),
    ('b', '\u{8}'),
    ('v', '\u{b}'),
    ('f', '\u{c}'),
];

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    /// The entry with no source, whose translation holds `Name: value` lines.
    pub header: Option<Entry>,
    /// In file order, obsolete ones included.
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub context: Option<String>,
    pub source: String,
    /// `msgstr`, or `msgstr[0]` in a plural entry.
    pub translation: String,
    pub translator_comments: Vec<String>,
    pub extracted_comments: Vec<String>,
    pub references: Vec<String>,
    pub flags: Flags,
    pub previous_context: Option<String>,
    pub previous_source: Option<String>,
    pub previous_plural_source: Option<String>,
    /// We make no plural entries, but keep those that a translator adds.
    pub plural_source: Option<String>,
    /// From `msgstr[1]` on.
    pub plural_translations: Vec<String>,
    pub obsolete: bool,
    /// From the `msgstr` keyword through its last string.
    pub span: Option<Span>,
    /// All that it takes up in the text that it was read from, comments included.
    pub(super) extent: Option<Range<usize>>,
    pub(super) layout: Option<Layout>,
}

/// An entry's texts as its file has them. Each editor wraps lines in its own way, and we leave that alone.
#[derive(Debug, Clone)]
pub(super) struct Layout {
    span: Span,
    /// Of the texts when they were read, to tell whether they have changed since.
    digest: u64,
}

impl Entry {
    /// Whether its translation waits for a translator's review.
    pub fn is_fuzzy(&self) -> bool {
        self.flags.is_fuzzy()
    }

    pub fn is_filled(&self) -> bool {
        !self.translation.trim().is_empty()
    }

    fn digest(&self) -> u64 {
        let texts = (self.key(), &self.translation, &self.plural_source, &self.plural_translations, self.obsolete);
        foldhash::quality::FixedState::default().hash_one(texts)
    }

    /// What identifies it in a catalog.
    pub(super) fn key(&self) -> (Option<&str>, &str) {
        (self.context.as_deref(), &self.source)
    }
}

impl Catalog {
    /// An empty catalog. The fields that `msgfmt --check` asks for are there, and a PO editor fills the blank ones.
    pub fn new(language: &str, project: &str) -> Self {
        let fields = [
            ("Project-Id-Version", project),
            ("PO-Revision-Date", ""),
            ("Last-Translator", ""),
            ("Language-Team", ""),
            // gettext writes `pt_BR` for the tag `pt-BR`.
            ("Language", &language.replace('-', "_")),
            ("MIME-Version", "1.0"),
            ("Content-Type", "text/plain; charset=UTF-8"),
            ("Content-Transfer-Encoding", "8bit"),
        ];
        let translation = fields.map(|(name, value)| format!("{name}: {}\n", printable(value)));
        Self { header: Some(Entry { translation: translation.concat(), ..Entry::default() }), entries: Vec::new() }
    }

    /// The value of a header field, whose name may be in any letter case.
    pub fn header_field(&self, name: &str) -> Option<&str> {
        let mut fields = self.header.as_ref()?.translation.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(field, _)| field.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    /// A message about a header field, at its line if the catalog was read from a file.
    pub fn at_header_field(&self, name: &str, problem: Problem) -> Diagnostic {
        match self.header.as_ref().and_then(|header| header.span.as_ref()) {
            Some(span) => problem.at(&span.narrow(&format!("{name}:"))),
            None => problem.into(),
        }
    }

    /// Gives a header field a value, or removes it.
    pub fn set_header_field(&mut self, name: &str, value: Option<&str>) {
        if self.header_field(name) == value {
            return;
        }
        let header = &mut self.header.get_or_insert_default().translation;
        let is_other =
            |line: &&str| line.split_once(':').is_none_or(|(field, _)| !field.trim().eq_ignore_ascii_case(name));
        let mut fields: String = header.lines().filter(is_other).flat_map(|line| [line, "\n"]).collect();
        fields.extend(value.map(|value| format!("{name}: {value}\n")));
        *header = fields;
    }
}
