//! One catalog, ready to look texts up in.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::po::{Catalog, Entry};
use super::{Choices, choices, context};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source};
use crate::locale::Locale;
use crate::maps::HashMap;
use crate::template::Former;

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

/// What a translator typed for a text.
pub(super) struct Typed<'a> {
    pub entry: &'a Entry,
    pub text: Cow<'a, str>,
}

fn key(entry: &Entry) -> (&str, &str) {
    (context::shared(entry.context.as_deref().unwrap_or_default()), &entry.source)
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
    pub fn parse(locale: Locale, source: &Arc<Source>, diagnostics: &mut Diagnostics) -> Option<Self> {
        let catalog = diagnostics.keep(Catalog::parse(source))?;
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

    pub fn sources_in<'a>(&'a self, context: &'a str) -> impl Iterator<Item = &'a str> {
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
        let (places, entries) = (self.places_in(context::shared(context)), &self.catalog.entries);
        let first = places.partition_point(|at| entries[*at].source.as_str() < source);
        places.get(first).copied().filter(|at| entries[*at].source == source)
    }

    pub(super) fn entry(&self, context: &str, source: &str) -> Option<&Entry> {
        Some(&self.catalog.entries[self.position(context, source)?])
    }

    /// A text's translation, fuzzy or not: its own, or its part of a larger passage's.
    pub(super) fn typed(&self, context: &str, source: &str, former: Option<&Former>) -> Option<Typed<'_>> {
        if let Some(entry) = self.entry(context, source).filter(|entry| entry.is_filled()) {
            return Some(Typed { entry, text: Cow::Borrowed(&entry.translation) });
        }
        let former = former?;
        let entry = self.entry(context, &former.id)?;
        Some(Typed { entry, text: Cow::Owned(former.part_of(&entry.translation)?) })
    }

    pub(super) fn approved(&self, context: &str, source: &str, former: Option<&Former>) -> Option<Typed<'_>> {
        self.typed(context, source, former).filter(|typed| !typed.entry.is_fuzzy())
    }
}
