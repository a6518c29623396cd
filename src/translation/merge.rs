//! Brings a catalog up to date with its sources, as `msgmerge --previous` does.

mod matching;
mod similar;
mod suggestions;
#[cfg(test)]
mod tests;

use self::matching::Match;
use super::po::{Catalog, Entry};
use super::{adopted, hidden_units};
use crate::maps::HashMap;

/// An entry that the sources call for. It has a translation only if the tool ships one.
pub struct Wanted {
    pub entry: Entry,
    /// Its lesson isn't taken on, so it is in the catalog only if work was done on it.
    pub is_optional: bool,
}

impl From<Entry> for Wanted {
    fn from(entry: Entry) -> Self {
        Self { entry, is_optional: false }
    }
}

impl Catalog {
    /// The catalog for `wanted`, in that order, with all the work that is in this one.
    pub fn merge(self, mut wanted: Vec<Wanted>) -> Self {
        let mut old = folded(self.entries);
        let matches = matching::matches(&old, &wanted);
        let mut is_kept = vec![false; old.len()];
        for found in &matches {
            if let Match::Same(at) = found {
                is_kept[*at] = true;
            }
        }
        let mut is_spent = untouched_suggestions(&old);
        // Copies are made first, since a kept entry is then moved out of `old`.
        for (fresh, found) in wanted.iter_mut().zip(&matches) {
            match found {
                Match::Copy(at, translation) => {
                    renew(&mut fresh.entry, Entry { translation: translation.clone(), ..old[*at].clone() });
                }
                Match::Suggestion(at) => {
                    renew(&mut fresh.entry, offered(&old[*at], is_kept[*at]));
                    // An approved entry stays, as obsolete: the new text may be another paragraph, and this one may return.
                    is_spent[*at] |= old[*at].is_fuzzy();
                }
                Match::Same(_) | Match::New => {}
            }
        }
        for (fresh, found) in wanted.iter_mut().zip(&matches) {
            if let Match::Same(at) = found {
                renew(&mut fresh.entry, std::mem::take(&mut old[*at]));
                if !fresh.entry.is_fuzzy() {
                    adopted::forget_doubts(&mut fresh.entry);
                }
            }
        }
        wanted.retain(|fresh| !fresh.is_optional || holds_work(&fresh.entry));
        let mut is_spent = is_spent.into_iter();
        old.retain(|entry| is_spent.next() == Some(false) && holds_work(entry));
        for entry in &mut old {
            (entry.obsolete, entry.span) = (true, None);
            entry.references.clear();
            if !hidden_units::may_hide_unit(entry) {
                entry.extracted_comments.clear();
            }
        }
        // In place, since a large catalog's entries take more memory than its text.
        old.splice(0..0, wanted.into_iter().map(|fresh| fresh.entry));
        Self { header: self.header, entries: old }
    }
}

/// For each entry, whether it is a fuzzy suggestion that nobody has edited. Its approved original is still there, so
/// dropping it loses no work.
fn untouched_suggestions(entries: &[Entry]) -> Vec<bool> {
    let approved: HashMap<_, &Entry> =
        entries.iter().filter(|entry| !entry.is_fuzzy()).map(|entry| (entry.key(), entry)).collect();
    let is_untouched = |entry: &Entry| {
        let Some(previous) = entry.previous_source.as_deref().filter(|_| entry.is_fuzzy()) else { return false };
        approved.get(&(entry.previous_context.as_deref().or(entry.key().0), previous)).is_some_and(|donor| {
            translations(entry).eq(translations(donor))
                && entry.translator_comments.iter().all(|comment| donor.translator_comments.contains(comment))
        })
    };
    entries.iter().map(is_untouched).collect()
}

fn translations(entry: &Entry) -> impl Iterator<Item = &String> {
    std::iter::once(&entry.translation).chain(&entry.plural_translations).filter(|text| !text.is_empty())
}

fn holds_work(entry: &Entry) -> bool {
    translations(entry).next().is_some() || !entry.translator_comments.is_empty()
}

/// One entry for each key, since gettext refuses twins. Other tools can leave an obsolete one, and so can a migration.
fn folded(mut entries: Vec<Entry>) -> Vec<Entry> {
    let mut firsts = HashMap::default();
    let first_of: Vec<usize> =
        entries.iter().enumerate().map(|(at, entry)| *firsts.entry(entry.key()).or_insert(at)).collect();
    drop(firsts);
    let rank = |entry: &Entry| (translations(entry).next().is_none(), entry.obsolete, entry.is_fuzzy());
    for (at, &first) in first_of.iter().enumerate().filter(|(at, first)| at != *first) {
        let mut twin = std::mem::take(&mut entries[at]);
        let entry = &mut entries[first];
        if rank(&twin) < rank(entry) {
            std::mem::swap(entry, &mut twin);
        }
        let others = translations(&twin).filter(|text| **text != entry.translation);
        let others: Vec<String> = others.map(|text| format!("another translation: {text}")).collect();
        entry.translator_comments.extend(twin.translator_comments.into_iter().chain(others));
    }
    let mut is_first = first_of.iter().enumerate().map(|(at, first)| at == *first);
    entries.retain(|_| is_first.next() == Some(true));
    entries
}

/// The translation of `donor` as a suggestion. A donor that stays in the catalog keeps its comments to itself.
fn offered(donor: &Entry, stays: bool) -> Entry {
    let mut entry = donor.clone();
    if !donor.is_fuzzy() || donor.previous_source.is_none() {
        (entry.previous_context, entry.previous_source) = (donor.context.clone(), Some(donor.source.clone()));
    }
    entry.flags.set_fuzzy();
    entry.extracted_comments.clear();
    if stays {
        entry.translator_comments.clear();
    }
    entry
}

/// Gives `entry`, a fresh one, the translator's part of `old`, and the notes that the translator saw.
fn renew(entry: &mut Entry, old: Entry) {
    let fresh = std::mem::take(entry);
    *entry = Entry {
        context: fresh.context,
        source: fresh.source,
        translation: if old.translation.is_empty() { fresh.translation } else { old.translation },
        references: fresh.references,
        obsolete: false,
        ..old
    };
    if !entry.is_fuzzy() {
        (entry.previous_context, entry.previous_source, entry.previous_plural_source) = (None, None, None);
    }
}
