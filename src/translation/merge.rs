//! Brings a catalog up to date with its sources, as `msgmerge --previous` does.

mod matching;
mod similar;
mod suggestions;
#[cfg(test)]
mod tests;

use self::matching::Match;
use super::context;
use super::po::{Catalog, Entry};
use crate::maps::HashMap;
use crate::template::Former;

/// Starts the comment that holds a fuzzy entry's [`fingerprint`] from when it was last approved.
const APPROVED: &str = "last approved as ";

/// An entry that the sources call for. It has a translation only if the tool ships one.
pub struct Wanted<'a> {
    pub entry: Entry,
    /// Its lesson isn't taken on, so it is in the catalog only if work was done on it.
    pub is_optional: bool,
    /// The larger passage that an older catalog has it in.
    pub former: Option<&'a Former>,
}

impl From<Entry> for Wanted<'_> {
    fn from(entry: Entry) -> Self {
        Self { entry, is_optional: false, former: None }
    }
}

impl Catalog {
    /// The catalog for `wanted`, in that order, with all the work that is in this one. The only comments of ours
    /// that it has are those that the next merge reads.
    pub fn merge(self, mut wanted: Vec<Wanted<'_>>) -> Self {
        let mut old = folded(self.entries);
        let matches = matching::matches(&old, &wanted);
        let mut is_kept = vec![false; old.len()];
        for found in &matches {
            if let Match::Same(at) = found {
                is_kept[*at] = true;
            }
        }
        // Copies are made first, since a kept entry is then moved out of `old`.
        let mut is_used = is_kept.clone();
        for (fresh, found) in wanted.iter_mut().zip(&matches) {
            match found {
                Match::Copy(at, translation) => {
                    renew(&mut fresh.entry, Entry { translation: translation.clone(), ..old[*at].clone() });
                }
                Match::Suggestion(at) => {
                    renew(&mut fresh.entry, offered(&old[*at], is_kept[*at]));
                    is_used[*at] = true;
                }
                Match::Same(_) | Match::New => {}
            }
        }
        for (fresh, found) in wanted.iter_mut().zip(&matches) {
            if let Match::Same(at) = found {
                renew(&mut fresh.entry, std::mem::take(&mut old[*at]));
            }
        }
        wanted.retain(|fresh| !fresh.is_optional || holds_work(&fresh.entry));
        let mut is_used = is_used.into_iter();
        old.retain(|entry| is_used.next() == Some(false) && holds_work(entry));
        for entry in &mut old {
            entry.extracted_comments = approval(entry).into_iter().collect();
            (entry.obsolete, entry.references, entry.span) = (true, Vec::new(), None);
        }
        // In place, since a large catalog's entries take more memory than its text.
        old.splice(0..0, wanted.into_iter().map(|fresh| fresh.entry));
        Self { header: self.header, entries: old }
    }
}

fn translations(entry: &Entry) -> impl Iterator<Item = &String> {
    std::iter::once(&entry.translation).chain(&entry.plural_translations).filter(|text| !text.is_empty())
}

fn holds_work(entry: &Entry) -> bool {
    translations(entry).next().is_some() || !entry.translator_comments.is_empty()
}

/// One entry for each key. Other tools can leave an obsolete twin of an entry, which gettext refuses, and older
/// catalogs have a course's name once for each lesson.
fn folded(mut entries: Vec<Entry>) -> Vec<Entry> {
    for entry in &mut entries {
        if entry.context.as_deref().is_some_and(|context| context::shared(context) != context) {
            entry.context = Some(context::COURSE.to_owned());
        }
    }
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

/// Stands for a source and its translation together. If a source is changed back, an equal fingerprint proves that
/// the translation was approved for it and has not been touched since, which the previous source alone does not.
fn fingerprint(entry: &Entry) -> String {
    let parts = [entry.context.as_deref().unwrap_or_default(), &entry.source, &entry.translation];
    format!("{APPROVED}{}", &blake3::hash(parts.join("\0").as_bytes()).to_hex()[..12])
}

fn approval(entry: &Entry) -> Option<String> {
    entry.extracted_comments.iter().find(|comment| entry.is_fuzzy() && comment.starts_with(APPROVED)).cloned()
}

/// The translation of `donor` as a suggestion. A donor that stays in the catalog keeps its comments to itself.
fn offered(donor: &Entry, stays: bool) -> Entry {
    let mut entry = donor.clone();
    if !donor.is_fuzzy() || donor.previous_source.is_none() {
        (entry.previous_context, entry.previous_source) = (donor.context.clone(), Some(donor.source.clone()));
    }
    if !donor.is_fuzzy() {
        entry.flags.set_fuzzy();
        entry.extracted_comments = vec![fingerprint(donor)];
    }
    if stays {
        entry.translator_comments.clear();
        entry.extracted_comments.clear();
    }
    entry
}

/// Gives `entry`, a fresh one, the translator's part of `old`.
fn renew(entry: &mut Entry, old: Entry) {
    let (approval, old_fingerprint) = (approval(&old), old.is_fuzzy().then(|| fingerprint(&old)));
    let fresh = std::mem::take(entry);
    *entry = Entry {
        context: fresh.context,
        source: fresh.source,
        translation: if old.translation.is_empty() { fresh.translation } else { old.translation },
        references: fresh.references,
        extracted_comments: Vec::new(),
        obsolete: false,
        ..old
    };
    // If the old entry had that fingerprint too, then it was a translator who marked it fuzzy.
    if approval.as_ref().is_some_and(|approved| *approved == fingerprint(entry)) && approval != old_fingerprint {
        entry.flags.clear_fuzzy();
    }
    if entry.is_fuzzy() {
        entry.extracted_comments.extend(approval);
    } else {
        (entry.previous_context, entry.previous_source, entry.previous_plural_source) = (None, None, None);
    }
}
