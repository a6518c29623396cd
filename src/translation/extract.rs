//! From lessons' texts to the entries that a catalog should have.

use super::merge::Wanted;
use super::po::Entry;
use crate::lesson::{Phrase, Unit};
use crate::maps::IndexMap;

/// A few places are enough to find a text by, however often it repeats.
const MOST_REFERENCES: usize = 10;

/// Gathers entries in the order met; a text that stands in several places is one entry.
#[derive(Default)]
pub struct Extractor<'a> {
    entries: IndexMap<(&'a str, &'a str), Wanted>,
}

impl<'a> Extractor<'a> {
    /// A text of a lesson that isn't taken on only keeps the work that was done on it.
    pub fn add(&mut self, unit: &'a Unit<'a>, is_taken_on: bool) {
        let wanted = self.entry(&unit.context, unit.source);
        wanted.is_optional &= !is_taken_on;
        // No line number, or a new paragraph would change every entry after it. The key keeps a title apart from a
        // heading with the same words, in tools that know entries by their references.
        let file = unit.span.source().name();
        let reference = match unit.key {
            Some(key) => format!("{file}:{key}"),
            None => file.to_owned(),
        };
        let references = &mut wanted.entry.references;
        if references.len() < MOST_REFERENCES && !references.contains(&reference) {
            references.push(reference);
        }
    }

    /// `shipped` fills the entry, if a translator hasn't.
    pub fn add_phrase(&mut self, phrase: Phrase, shipped: Option<&str>) {
        let wanted = self.entry(phrase.context, phrase.english);
        wanted.is_optional = false;
        wanted.entry.translation = shipped.unwrap_or_default().to_owned();
        wanted.entry.references = vec![phrase.context.to_owned()];
    }

    fn entry(&mut self, context: &'a str, source: &'a str) -> &mut Wanted {
        self.entries.entry((context, source)).or_insert_with(|| {
            let entry = Entry { context: Some(context.to_owned()), source: source.to_owned(), ..Entry::default() };
            Wanted { entry, is_optional: true }
        })
    }

    pub fn finish(self) -> Vec<Wanted> {
        self.entries.into_values().collect()
    }
}
