//! A lesson, partial or experiment that was renamed keeps its translations, even before `translate` has been run.

use std::collections::BTreeSet;

use super::po::Entry;
use super::{SourceTexts, Translations};
use crate::lesson::{Phrase, Unit, is_shared_context};
use crate::maps::{HashMap, HashSet, IndexMap};

/// A context's owner, which is a lesson, a partial or an experiment, and its key.
fn split(context: &str) -> (&str, &str) {
    context.split_once(':').unwrap_or((context, ""))
}

impl Translations {
    /// Gives each text that has no entry a copy of the one that it had under a name which is gone.
    pub fn with_renames_followed(mut self, texts: &SourceTexts<'_>) -> Self {
        self.choices.lessons = self.lessons_after_renames(texts);
        let mut lacking: IndexMap<&str, Vec<&Unit<'_>>> = IndexMap::default();
        for unit in texts.by_context.values().flatten() {
            if !is_shared_context(&unit.context) && self.entry(&unit.context, unit.source).is_none() {
                lacking.entry(split(&unit.context).0).or_default().push(unit);
            }
        }
        if lacking.is_empty() {
            return self;
        }
        let old_entries = OldEntries::new(&self.catalog.entries, texts);
        let copies: Vec<Entry> = lacking.values().flat_map(|units| old_entries.copies_for(units)).collect();
        self.catalog.entries.extend(copies);
        Self::new(self.locale, self.choices, self.catalog)
    }

    /// The lessons that it has taken on. A lesson that is gone counts as renamed to a new one that has most
    /// of its texts.
    pub fn lessons_after_renames(&self, texts: &SourceTexts<'_>) -> Option<BTreeSet<String>> {
        let successor = |name: &String| {
            if texts.templates.contains(name.as_str()) {
                return None;
            }
            let old: HashSet<&str> = self.sources_in(name).collect();
            let is_new = |context: &str| texts.templates.contains(context) && self.sources_in(context).next().is_none();
            let shared = |units: &[Unit<'_>]| units.iter().filter(|unit| old.contains(unit.source)).count();
            let new = texts.by_context.iter().filter(|(context, _)| is_new(context));
            let (count, name) = new.map(|(name, units)| (shared(units), name)).max()?;
            (count * 2 > old.len()).then_some(name)
        };
        Some(self.choices.lessons.as_ref()?.iter().map(|name| successor(name).unwrap_or(name).clone()).collect())
    }
}

/// The entries that may have moved.
struct OldEntries<'a> {
    /// By key and source, each with its owner.
    by_text: HashMap<(&'a str, &'a str), Vec<(&'a str, &'a Entry)>>,
    texts: &'a SourceTexts<'a>,
}

impl<'a> OldEntries<'a> {
    fn new(entries: &'a [Entry], texts: &'a SourceTexts<'a>) -> Self {
        let mut by_text: HashMap<_, Vec<_>> = HashMap::default();
        for entry in entries.iter().filter(|entry| !entry.obsolete) {
            let Some(context) = entry.context.as_deref() else { continue };
            let (owner, key) = split(context);
            let is_shared = is_shared_context(context) || context.starts_with(Phrase::CONTEXT_PREFIX);
            if !is_shared && !texts.by_context.contains_key(context) {
                by_text.entry((key, entry.source.as_str())).or_default().push((owner, entry));
            }
        }
        Self { by_text, texts }
    }

    /// Those with this text's key and source, whose owners are gone.
    fn like(&self, unit: &'a Unit<'a>) -> impl Iterator<Item = &(&'a str, &'a Entry)> {
        let present = if unit.prose.is_some() { &self.texts.templates } else { &self.texts.experiments };
        let entries = self.by_text.get(&(split(&unit.context).1, unit.source));
        entries.into_iter().flatten().filter(|(owner, _)| !present.contains(owner))
    }

    /// For the texts of one owner. Where several old owners have a text, the one that has most of the others gives it.
    fn copies_for(&self, units: &[&'a Unit<'a>]) -> Vec<Entry> {
        let mut shared: HashMap<&str, usize> = HashMap::default();
        for (owner, _) in units.iter().flat_map(|unit| self.like(unit)) {
            *shared.entry(owner).or_default() += 1;
        }
        let copy = |unit: &&'a Unit<'a>| {
            let (_, entry) = self.like(unit).max_by_key(|(owner, _)| shared[owner])?;
            Some(Entry { context: Some(unit.context.clone()), ..Entry::clone(entry) })
        };
        units.iter().filter_map(copy).collect()
    }
}
