//! One catalog, ready to look texts up in.

use std::ops::Range;
use std::sync::Arc;

use super::po::{Catalog, Entry};
use super::{Choices, SourceTexts, choices, migration};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source};
use crate::locale::Locale;
use crate::maps::HashMap;

#[derive(Clone)]
pub struct Translations {
    pub locale: Locale,
    pub choices: Choices,
    pub catalog: Catalog,
    /// The places of the entries in use, by their keys. Of several with one key, the best comes first.
    order: Vec<usize>,
    /// Each context's part of `order`.
    contexts: HashMap<String, Range<usize>>,
}

fn key(entry: &Entry) -> (&str, &str) {
    (entry.context.as_deref().unwrap_or_default(), &entry.source)
}

impl Translations {
    pub fn new(locale: Locale, choices: Choices, catalog: Catalog) -> Self {
        let entries = &catalog.entries;
        let mut order: Vec<usize> = (0..entries.len()).filter(|at| !entries[*at].obsolete).collect();
        order.sort_by_cached_key(|at| (key(&entries[*at]), !entries[*at].is_filled(), entries[*at].is_fuzzy()));
        let (mut contexts, mut start) = (HashMap::default(), 0);
        for places in order.chunk_by(|one, other| key(&entries[*one]).0 == key(&entries[*other]).0) {
            contexts.insert(key(&entries[places[0]]).0.to_owned(), start..start + places.len());
            start += places.len();
        }
        Self { locale, choices, catalog, order, contexts }
    }

    /// The file's name decides the language; a header that says otherwise gets a warning in `diagnostics`.
    pub fn parse(
        locale: Locale,
        source: &Arc<Source>,
        texts: &SourceTexts<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut catalog = diagnostics.keep(Catalog::parse(source))?;
        migration::migrate(&mut catalog, texts);
        let stated = catalog.header_field("Language").and_then(|tag| Locale::new(tag).ok());
        if let Some(stated) = stated.filter(|stated| stated.language() != locale.language()) {
            let (named, stated) = (locale.tag(), stated.tag());
            let problem = Problem::new(format!("this catalog is named for `{named}`, but its header says `{stated}`"))
                .hint("correct the header, or rename the file");
            diagnostics.push(catalog.at_header_field("Language", problem).with_severity(Severity::Warning));
        }
        Some(Self::new(locale, Choices::read(&catalog, diagnostics), catalog))
    }

    /// A warning at the header's line for `--via`.
    pub fn about_via(&self, problem: Problem) -> Diagnostic {
        self.catalog.at_header_field(choices::VIA, problem).with_severity(Severity::Warning)
    }

    /// A warning at the header's line for `--lesson`.
    pub fn about_lessons(&self, problem: Problem) -> Diagnostic {
        self.catalog.at_header_field(choices::LESSONS, problem).with_severity(Severity::Warning)
    }

    pub(super) fn sources_in<'a>(&'a self, context: &'a str) -> impl Iterator<Item = &'a str> {
        self.entries_in(context).map(|entry| entry.source.as_str())
    }

    pub fn has_translation_in(&self, context: &str) -> bool {
        self.entries_in(context).any(Entry::is_filled)
    }

    fn entries_in<'a>(&'a self, context: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.places_in(context).iter().map(|at| &self.catalog.entries[*at])
    }

    fn places_in(&self, context: &str) -> &[usize] {
        &self.order[self.contexts.get(context).cloned().unwrap_or_default()]
    }

    /// The place of a text's entry in the catalog.
    pub(super) fn position(&self, context: &str, source: &str) -> Option<usize> {
        let (places, entries) = (self.places_in(context), &self.catalog.entries);
        let first = places.partition_point(|at| entries[*at].source.as_str() < source);
        places.get(first).copied().filter(|at| entries[*at].source == source)
    }

    pub(super) fn entry(&self, context: &str, source: &str) -> Option<&Entry> {
        Some(&self.catalog.entries[self.position(context, source)?])
    }

    /// A text's entry, if it has a translation that waits for review.
    pub(super) fn fuzzy(&self, context: &str, source: &str) -> Option<&Entry> {
        self.entry(context, source).filter(|entry| entry.is_filled() && entry.is_fuzzy())
    }

    pub(super) fn approved(&self, context: &str, source: &str) -> Option<&Entry> {
        self.entry(context, source).filter(|entry| entry.is_filled() && !entry.is_fuzzy())
    }
}
