//! A language to publish in: its own catalog, then those that it falls back on.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::po::Entry;
use super::validate::{Check, tag_added_to_label};
use super::{Translations, hidden_units, via};
use crate::diagnostic::Diagnostics;
use crate::lesson::{CatalogEntry, Edition, Phrase, Translation, Translator, Unit};
use crate::locale::Locale;
use crate::template::{Node, Prose};

#[derive(Clone)]
pub struct Language {
    pub locale: Locale,
    pub own: Arc<Translations>,
    /// Where a text is looked for, in order: its own catalog, others of the same language, then other languages.
    chain: Vec<Link>,
}

#[derive(Clone)]
struct Link {
    locale: Locale,
    /// None if it has no catalog. Lessons may still be written in it.
    translations: Option<Arc<Translations>>,
    /// For another language, the locale that its words are shown in. They are marked as not translated.
    foreign: Option<Locale>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Translated,
    Fuzzy,
    Missing,
}

/// Where a text comes from.
enum Found<'a> {
    Catalog(&'a Link, &'a Entry),
    /// The lesson is written in this language's parent, so its own words serve.
    Source,
    Nowhere,
}

impl Language {
    /// `catalog_of` gives a language's catalog, if it has one.
    pub fn new(own: Arc<Translations>, mut catalog_of: impl FnMut(&Locale) -> Option<Arc<Translations>>) -> Self {
        let mut chain: Vec<Link> = Vec::new();
        let mut waiting = VecDeque::from([own.locale.clone()]);
        while let Some(locale) = waiting.pop_front() {
            if chain.iter().any(|link| link.locale.tag() == locale.tag()) {
                continue;
            }
            let translations = if chain.is_empty() { Some(Arc::clone(&own)) } else { catalog_of(&locale) };
            let via = translations.as_ref().and_then(|translations| translations.choices.via.clone());
            // Parents, such as `es` for `es-MX`, go to the front, so that they come before any other language.
            locale.parents().into_iter().rev().for_each(|parent| waiting.push_front(parent));
            match via {
                Some(via) if via.is_same_language(&locale) => waiting.push_front(via),
                via => waiting.extend(via),
            }
            let foreign = match chain.last() {
                Some(last) if last.locale.is_same_language(&locale) => last.foreign.clone(),
                Some(_) if !own.locale.is_same_language(&locale) => Some(locale.clone()),
                _ => None,
            };
            chain.push(Link { locale, translations, foreign });
        }
        let language = Self { locale: own.locale.clone(), own, chain };
        let symbol =
            |phrase: &Phrase| Some((phrase.english, language.label(phrase.context, phrase.english, &language.locale)?));
        let locale = language.locale.with_unit_symbols(Phrase::OF_UNITS.iter().filter_map(symbol).collect());
        Self { locale, ..language }
    }

    /// Its own catalog, with each entry made fuzzy whose text in a fallback has changed. None if there is no such entry.
    pub fn with_outdated_entries_marked(&self) -> Option<Translations> {
        let fallbacks: Vec<&Translations> =
            self.chain[1..].iter().filter_map(|link| link.translations.as_deref()).collect();
        via::with_outdated_entries_marked(&self.own, &fallbacks)
    }

    /// The same language with `catalog` searched before all of its own, as for a text that is still being typed.
    pub(super) fn behind(&self, catalog: Translations) -> Self {
        let own = Arc::new(catalog);
        let first = Link { locale: own.locale.clone(), translations: Some(Arc::clone(&own)), foreign: None };
        Self { locale: self.locale.clone(), own, chain: [&[first], &self.chain[..]].concat() }
    }

    pub fn edition(&self) -> Edition<'_> {
        Edition { locale: &self.locale, translator: Some(self) }
    }

    /// The languages that stand in for this one, nearest first. Not all of them need have a catalog.
    pub fn fallbacks(&self) -> impl Iterator<Item = &Locale> {
        self.chain[1..].iter().map(|link| &link.locale)
    }

    /// The lessons that it has, unless that is all of them. A regional catalog that names none has its parent's.
    pub fn lessons(&self) -> Option<&BTreeSet<String>> {
        self.same_language().find_map(|translations| translations.choices.lessons.as_ref())
    }

    pub fn has_lesson(&self, name: &str) -> bool {
        self.lessons().is_none_or(|names| names.contains(name))
    }

    /// Whether another catalog of the same language gives what this one leaves out.
    pub fn inherits(&self) -> bool {
        self.same_language().nth(1).is_some()
    }

    fn same_language(&self) -> impl Iterator<Item = &Translations> {
        self.chain.iter().filter(|link| link.foreign.is_none()).filter_map(|link| link.translations.as_deref())
    }

    /// How far a text of a lesson written in `written_in` is. One that is inherited counts as translated.
    pub fn state(&self, unit: &Unit<'_>, written_in: &Locale) -> State {
        let is_fuzzy = |catalog: &Translations| catalog.fuzzy(&unit.context, unit.source).is_some();
        match self.find(&unit.context, unit.source, written_in, |_, _| true) {
            _ if is_fuzzy(&self.own) => State::Fuzzy,
            Found::Source | Found::Catalog(Link { foreign: None, .. }, _) => State::Translated,
            _ if self.same_language().any(is_fuzzy) => State::Fuzzy,
            _ => State::Missing,
        }
    }

    /// Whether a text's approved translation has a fault, for which it is passed over.
    pub fn is_broken(&self, unit: &Unit<'_>, written_in: &Locale) -> bool {
        let mut found = Diagnostics::default();
        match unit.prose {
            Some(prose) => drop(self.prose(&unit.context, prose, written_in, &mut found)),
            None => self.check_label(&unit.context, unit.source, written_in, &mut found),
        }
        found.fails()
    }

    /// The catalog's text that its reader gets, with its language. None where that is the source.
    pub fn wording(&self, unit: &Unit<'_>, written_in: &Locale) -> Option<(&str, &Locale)> {
        let found = match unit.prose {
            Some(prose) => self.find_prose(&unit.context, prose, written_in, &mut Diagnostics::default()).0,
            None => self.find_label(&unit.context, unit.source, written_in),
        };
        let Found::Catalog(link, entry) = found else { return None };
        Some((entry.translation.trim(), link.foreign.as_ref().unwrap_or(&self.locale)))
    }

    /// One that the tool ships in this language counts as translated.
    pub fn phrase_state(&self, phrase: Phrase) -> State {
        if self.own.fuzzy(phrase.context, phrase.english).is_some() {
            State::Fuzzy
        } else if phrase.shipped(&self.locale).is_some() || self.phrase(phrase.context, phrase.english).is_some() {
            State::Translated
        } else {
            State::Missing
        }
    }

    fn phrase(&self, context: &str, english: &str) -> Option<&Entry> {
        self.same_language().find_map(|translations| translations.approved(context, english))
    }

    /// What its translator is shown of a text in the languages that it falls back on, each after its tag: the nearest
    /// of this language, and the nearest of another.
    pub(super) fn others(&self, context: &str, text: &str) -> impl Iterator<Item = (&str, &Entry)> {
        [false, true].into_iter().filter_map(move |is_foreign| {
            let mut links = self.chain[1..].iter().filter(|link| link.foreign.is_some() == is_foreign);
            links.find_map(|link| {
                Some((link.locale.tag(), via::shown_entry(link.translations.as_ref()?, context, text)?))
            })
        })
    }

    fn nearest_foreign(&self, context: &str, text: &str) -> Option<(&str, &Entry)> {
        let mut links = self.chain[1..].iter().filter(|link| link.foreign.is_some());
        links.find_map(|link| Some((link.locale.tag(), link.translations.as_ref()?.approved(context, text)?)))
    }

    /// The nearest approved translation that `is_usable`.
    fn find(
        &self,
        context: &str,
        text: &str,
        written_in: &Locale,
        mut is_usable: impl FnMut(&Link, &Entry) -> bool,
    ) -> Found<'_> {
        for link in &self.chain {
            if link.locale.tag() == written_in.tag() {
                return if link.foreign.is_none() { Found::Source } else { Found::Nowhere };
            }
            let entry = link.translations.as_ref().and_then(|catalog| catalog.approved(context, text));
            if let Some(entry) = entry.filter(|entry| is_usable(link, entry)) {
                return Found::Catalog(link, entry);
            }
        }
        Found::Nowhere
    }

    fn find_label(&self, context: &str, text: &str, written_in: &Locale) -> Found<'_> {
        self.find(context, text, written_in, |_, entry| tag_added_to_label(text, &entry.translation).is_none())
    }

    /// The nearest translation that has no fault, and that translation as a template.
    fn find_prose(
        &self,
        context: &str,
        prose: &Prose,
        written_in: &Locale,
        diagnostics: &mut Diagnostics,
    ) -> (Found<'_>, Option<Vec<Node>>) {
        let mut nodes = None;
        let found = self.find(context, &prose.id, written_in, |link, entry| {
            let Some(check) = Check::new(entry, written_in, &link.locale) else { return false };
            // Another language's faults are its own.
            let diagnostics = if link.foreign.is_none() { &mut *diagnostics } else { &mut Diagnostics::default() };
            if let Some((via, shown)) = self.nearest_foreign(context, &prose.id) {
                check.against_via(&entry.translation, via, &shown.translation, diagnostics);
            }
            nodes = check.prose(prose, &entry.translation, diagnostics);
            nodes.is_some()
        });
        (found, nodes)
    }
}

impl Translator for Language {
    fn prose(&self, context: &str, prose: &Prose, source: &Locale, found: &mut Diagnostics) -> Option<Translation<'_>> {
        match self.find_prose(context, prose, source, found) {
            (Found::Catalog(link, entry), nodes) => Some(Translation {
                nodes: nodes?,
                fallback: link.foreign.as_ref(),
                hidden_units: hidden_units::of(entry),
            }),
            (Found::Source, _) => Some(prose.nodes.clone().into()),
            (Found::Nowhere, _) => None,
        }
    }

    fn label(&self, context: &str, text: &str, source: &Locale) -> Option<String> {
        let plain = |entry: &Entry| entry.translation.trim().replace('\n', " ");
        if context.starts_with(Phrase::CONTEXT_PREFIX) {
            return self.phrase(context, text).map(plain);
        }
        match self.find_label(context, text, source) {
            Found::Catalog(_, entry) => Some(plain(entry)),
            Found::Source => Some(text.to_owned()),
            Found::Nowhere => None,
        }
    }

    fn check_label(&self, context: &str, text: &str, source: &Locale, diagnostics: &mut Diagnostics) {
        if let Found::Catalog(link @ Link { foreign: None, .. }, entry) = self.find(context, text, source, |_, _| true)
            && let Some(check) = Check::new(entry, source, &link.locale)
        {
            check.label(text, &entry.translation, diagnostics);
        }
    }

    fn entry(&self, context: &str, text: &str, written_in: &Locale) -> CatalogEntry<'_> {
        let span = self.own.entry(context, text).and_then(|entry| entry.span.clone());
        match self.find_label(context, text, written_in) {
            Found::Catalog(link, _) => CatalogEntry { span, fallback: link.foreign.as_ref() },
            Found::Source | Found::Nowhere => CatalogEntry { span, fallback: None },
        }
    }
}
