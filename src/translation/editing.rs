//! One entry at a time, as a translator works in the preview.

use std::sync::Arc;

use super::comments::{Today, notes_on, set_notes};
use super::po::{Catalog, Entry};
use super::{Choices, Extractor, Language, Translations, adopted, hidden_units, migration, via};
use crate::diagnostic::{Diagnostics, Source, Span};
use crate::lesson::Unit;

/// What a catalog holds for one text.
#[derive(Default)]
pub struct Stored {
    pub translation: String,
    pub is_fuzzy: bool,
    /// The translator's comments, and what else says why it is fuzzy.
    pub remarks: Vec<String>,
    /// The text that it was translated from, then and now, if that has changed.
    pub change: Option<[String; 2]>,
}

impl Language {
    /// Where the text's translation stands in the catalog. None if the catalog has no entry for it yet.
    pub fn line_of(&self, unit: &Unit<'_>) -> Option<&Span> {
        self.own.entry(&unit.context, unit.source)?.span.as_ref()
    }

    /// `reference` is the language that its translator reads, unless that is the source.
    pub fn stored(&self, unit: &Unit<'_>, reference: Option<&Self>) -> Stored {
        let Some(entry) = self.own_entry(unit) else { return Stored::default() };
        let is_fuzzy = entry.is_fuzzy() && entry.is_filled();
        let on_units = entry.extracted_comments.iter().filter(|line| hidden_units::is_note_on_earlier_unit(line));
        Stored {
            translation: entry.translation.trim().to_owned(),
            is_fuzzy,
            remarks: entry.translator_comments.iter().chain(on_units.filter(|_| is_fuzzy)).cloned().collect(),
            change: self.change(entry, unit, reference).filter(|_| is_fuzzy),
        }
    }

    /// It may be an obsolete one: that of a paragraph which was removed and put back, until `translate` is run again.
    fn own_entry(&self, unit: &Unit<'_>) -> Option<&Entry> {
        self.own.entry(&unit.context, unit.source).or_else(|| best_entry(&self.own.catalog, &unit.context, unit.source))
    }

    fn change(&self, entry: &Entry, unit: &Unit<'_>, reference: Option<&Self>) -> Option<[String; 2]> {
        if let Some(previous) = entry.previous_source.as_deref().filter(|previous| *previous != unit.source) {
            let in_reference = reference.and_then(|reference| {
                let context = entry.previous_context.as_deref().unwrap_or(&unit.context);
                let then = best_entry(&reference.own.catalog, context, previous)?;
                let now = reference.own.approved(&unit.context, unit.source)?;
                let differs = then.is_filled() && then.translation != now.translation;
                differs.then_some([then.translation.as_str(), &now.translation])
            });
            return Some(in_reference.unwrap_or([previous, unit.source]).map(str::to_owned));
        }
        let (tag, then) = entry.extracted_comments.iter().find_map(|line| via::earlier_text_in(line))?;
        let (_, now) = self.others(&unit.context, unit.source).find(|(other, _)| *other == tag)?;
        Some([then.to_owned(), now.translation.clone()])
    }

    /// With `draft` as a text's translation. The messages about it point into `draft`.
    pub fn with_draft(&self, unit: &Unit<'_>, draft: &Arc<Source>) -> Self {
        let mut entry = self.own_entry(unit).cloned().unwrap_or_else(|| new_entry(unit));
        approve(&mut entry, draft.text(), &[]);
        entry.span = Some(draft.whole());
        let catalog = Catalog { header: None, entries: vec![entry] };
        self.behind(Translations::new(self.own.locale.clone(), Choices::default(), catalog))
    }

    /// The text of its catalog's `file`, with this translation approved. The entry's notes are renewed, since they
    /// record which `--via` text and which units its translator saw.
    pub fn file_with(
        &self,
        (name, file): (&str, &str),
        unit: &Unit<'_>,
        translation: &str,
        today: &Today<'_>,
    ) -> Result<String, Diagnostics> {
        let catalog = Catalog::parse(&Source::new(name, file))?;
        let fresh = new_entry(unit);
        let mut entry = best_entry(&catalog, &unit.context, unit.source).unwrap_or(&fresh).clone();
        if entry.obsolete {
            entry.references = fresh.references;
        }
        approve(&mut entry, translation, &notes_on(self, unit, Some(today)));
        Ok(entry.written_into(file))
    }
}

/// Of the entries for one text, the one that a build uses, or else an obsolete one.
fn best_entry<'a>(catalog: &'a Catalog, context: &str, source: &str) -> Option<&'a Entry> {
    let is_for_text = |entry: &&Entry| {
        entry.source == source && entry.context.as_deref().map(migration::context_today) == Some(context)
    };
    catalog
        .entries
        .iter()
        .filter(is_for_text)
        .min_by_key(|entry| (entry.obsolete, !entry.is_filled(), entry.is_fuzzy()))
}

fn new_entry(unit: &Unit<'_>) -> Entry {
    let mut extractor = Extractor::default();
    extractor.add(unit, true);
    extractor.finish().remove(0).entry
}

fn approve(entry: &mut Entry, translation: &str, notes: &[String]) {
    (entry.translation, entry.obsolete) = (translation.to_owned(), false);
    (entry.previous_context, entry.previous_source, entry.previous_plural_source) = (None, None, None);
    entry.flags.clear_fuzzy();
    adopted::forget_doubts(entry);
    set_notes(entry, notes);
}
