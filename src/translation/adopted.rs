//! Translations that come from a finished page, and not from a catalog.

use super::po::{Catalog, Entry};
use super::validate::Check;
use crate::diagnostic::{Diagnostics, Span};
use crate::locale::Locale;
use crate::maps::{HashMap, HashSet};
use crate::template::{Node, Prose};
use crate::text::printable;

/// Starts a comment that says why an entry is fuzzy.
const DOUBT: &str = "Doubt of deney adopt: ";

/// A translation for one entry. It is approved if it has no doubts.
pub struct Candidate {
    pub context: String,
    pub source: String,
    pub translation: String,
    pub doubts: Vec<String>,
}

/// What a catalog did with a candidate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reception {
    Taken,
    /// The entry had this very translation.
    Known,
    /// The entry has another translation, which stays.
    Declined,
    NoEntry,
}

impl Catalog {
    /// Fills the entries that hold no translator's work, and tells what became of each candidate.
    pub fn adopt<'a>(&mut self, candidates: impl Iterator<Item = &'a Candidate>) -> Vec<Reception> {
        // `merge` copies one entry's translation to another as a suggestion. That copy may be overwritten, as long as
        // the entry that it came from is still in the catalog.
        let is_offer = |entry: &Entry| entry.is_fuzzy() && entry.previous_source.is_some();
        let originals: HashSet<&str> =
            self.entries.iter().filter(|entry| !is_offer(entry)).map(|entry| entry.translation.as_str()).collect();
        let is_free = |entry: &Entry| !entry.is_filled() || is_offer(entry) && originals.contains(&*entry.translation);
        let in_use = self.entries.iter().enumerate().filter(|(_, entry)| !entry.obsolete);
        let places: HashMap<_, usize> = in_use.map(|(at, entry)| (entry.key(), at)).collect();

        let (mut receptions, mut taken) = (Vec::new(), Vec::new());
        for candidate in candidates {
            receptions.push(match places.get(&(Some(candidate.context.as_str()), candidate.source.as_str())) {
                None => Reception::NoEntry,
                Some(&at) if is_free(&self.entries[at]) => {
                    taken.push((at, candidate));
                    Reception::Taken
                }
                Some(&at) if self.entries[at].translation == candidate.translation => Reception::Known,
                Some(_) => Reception::Declined,
            });
        }
        for (at, candidate) in taken {
            fill(&mut self.entries[at], candidate);
        }
        receptions
    }
}

fn fill(entry: &mut Entry, candidate: &Candidate) {
    entry.translation.clone_from(&candidate.translation);
    (entry.previous_context, entry.previous_source) = (None, None);
    forget_doubts(entry);
    let notes = candidate.doubts.iter().map(|doubt| format!("{DOUBT}{}.", printable(doubt)));
    entry.translator_comments.extend(notes);
    match candidate.doubts.is_empty() {
        true => entry.flags.clear_fuzzy(),
        false => entry.flags.set_fuzzy(),
    }
}

pub(super) fn forget_doubts(entry: &mut Entry) {
    entry.translator_comments.retain(|line| !line.trim_start().starts_with(DOUBT));
}

/// Checks the text of `translation` as a build would check it in a catalog, and gives it as a template if it has no
/// fault. `prose` is none for a label.
pub fn check_translation(
    (source, prose): (&str, Option<&Prose>),
    translation: &Span,
    (written_in, target): (&Locale, &Locale),
    found: &mut Diagnostics,
) -> Option<Vec<Node>> {
    let entry = Entry { span: Some(translation.clone()), ..Entry::default() };
    let check = Check::new(&entry, written_in, target)?;
    let Some(prose) = prose else {
        check.label(source, translation.text(), found);
        return None;
    };
    check.prose(prose, translation.text(), found)
}
