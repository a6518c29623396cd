//! A language to write lessons in, and what a lesson asks of that language's catalog.

use super::phrase::Phrase;
use crate::diagnostic::{Diagnostics, Problem, Span};
use crate::locale::Locale;
use crate::template::{Node, Prose};

/// The front-matter key of a course's name, and its context. All lessons share it, so a course can't split in two.
pub const COURSE_CONTEXT: &str = "course";
/// Likewise, of a heading within a course.
pub const SECTION_CONTEXT: &str = "section";

/// Whether all lessons share the texts of this context.
pub fn is_shared_context(context: &str) -> bool {
    [COURSE_CONTEXT, SECTION_CONTEXT].contains(&context)
}

/// The catalog context of a label or a front-matter text.
pub(super) fn keyed_context(owner: &str, key: &str) -> String {
    if is_shared_context(key) { key.to_owned() } else { format!("{owner}:{key}") }
}

/// A language's translations. Nothing is given for a text that is untranslated or fuzzy.
pub trait Translator: Sync {
    /// The translation of a block written in `source`. What is wrong with it goes to `found`.
    fn prose(&self, context: &str, prose: &Prose, source: &Locale, found: &mut Diagnostics) -> Option<Translation<'_>>;

    /// The translation of a plain text.
    fn label(&self, context: &str, text: &str, source: &Locale) -> Option<String>;

    /// Reports what is wrong with that translation.
    fn check_label(&self, _context: &str, _text: &str, _source: &Locale, _found: &mut Diagnostics) {}

    /// Where a text stands in the catalog, and whose words `label` gives for it.
    fn entry(&self, _context: &str, _source: &str, _written_in: &Locale) -> CatalogEntry<'_> {
        CatalogEntry::default()
    }
}

#[derive(Debug, Clone, Default)]
pub struct CatalogEntry<'a> {
    /// Its lines, whether or not it is translated.
    pub span: Option<Span>,
    /// As for a [`Translation`].
    pub fallback: Option<&'a Locale>,
}

#[derive(Debug, Clone)]
pub struct Translation<'a> {
    pub nodes: Vec<Node>,
    /// Another language, whose translation stands in for a missing one. It is marked, and follows that language's grammar.
    pub fallback: Option<&'a Locale>,
    pub hidden_units: Vec<HiddenUnit>,
}

impl From<Vec<Node>> for Translation<'_> {
    fn from(nodes: Vec<Node>) -> Self {
        Self { nodes, fallback: None, hidden_units: Vec::new() }
    }
}

/// A number that a translation prints with `bare`, and the unit that its translator wrote the words for.
#[derive(Debug, Clone, PartialEq)]
pub struct HiddenUnit {
    pub name: String,
    /// As [`crate::locale::Format::symbol`] gives it.
    pub symbol: Option<&'static str>,
}

impl HiddenUnit {
    /// Refuses a number whose unit is now another.
    pub(super) fn check(&self, today: Option<&str>) -> Result<(), Problem> {
        if self.symbol == today {
            return Ok(());
        }
        let [then, now] =
            [self.symbol, today].map(|symbol| symbol.map_or("no unit".to_owned(), |symbol| format!("`{symbol}`")));
        let name = &self.name;
        Err(Problem::new(format!("this was translated when `{name}` had {then}, and it now has {now}"))
            .hint(format!("run `deney translate`, which makes the entry fuzzy, and correct its word for the unit\nor write {{{{{name}}}}}, which prints the unit itself")))
    }
}

/// A language to write lessons in.
#[derive(Clone, Copy)]
pub struct Edition<'a> {
    pub locale: &'a Locale,
    pub translator: Option<&'a dyn Translator>,
}

impl<'a> Edition<'a> {
    pub fn phrase(&self, phrase: Phrase) -> String {
        let translated =
            self.translator.and_then(|translator| translator.label(phrase.context, phrase.english, self.locale));
        translated.unwrap_or_else(|| phrase.built_in(self.locale).to_owned())
    }

    /// The translator, unless the lesson is already in this language.
    pub(super) fn translating(&self, source: &Locale) -> Option<&'a dyn Translator> {
        self.translator.filter(|_| source.tag() != self.locale.tag())
    }
}
