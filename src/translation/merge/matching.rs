//! Decides which old entry each wanted one takes its translation from.

use std::collections::VecDeque;

use super::Wanted;
use super::suggestions::Suggestions;
use crate::maps::HashMap;
use crate::translation::po::Entry;

/// Each names an old entry by its place.
#[derive(Clone, PartialEq)]
pub(super) enum Match {
    New,
    /// It is that entry, though its context may have changed. No other is.
    Same(usize),
    /// It has that entry's state, with this translation.
    Copy(usize, String),
    /// A translator has to review it.
    Suggestion(usize),
}

/// What two entries with one source may have in common. None for an entry that the test doesn't apply to.
type Likeness = fn(&Entry) -> Option<&str>;

/// From the surest sign that an entry has only changed its context, to the weakest.
const LIKENESSES: [Likeness; 4] = [
    // A round trip through XLIFF drops the context, and keeps the references.
    |entry| entry.references.first().map(String::as_str),
    |entry| entry.references.first()?.split(':').next(),
    // A renamed lesson changes only the start of its contexts.
    |entry| Some(entry.context.as_ref()?.split_once(':').map_or("", |(_, key)| key)),
    |_| Some(""),
];

pub(super) fn matches(old: &[Entry], wanted: &[Wanted]) -> Vec<Match> {
    let by_key: HashMap<_, usize> = old.iter().enumerate().map(|(at, entry)| (entry.key(), at)).collect();
    let mut matcher = Matcher { old, wanted, matches: vec![Match::New; wanted.len()], is_kept: vec![false; old.len()] };
    for (place, fresh) in wanted.iter().enumerate() {
        if let Some(&at) = by_key.get(&fresh.entry.key()) {
            matcher.keep(place, at);
        }
    }
    matcher.find_undone_rewordings();
    LIKENESSES.into_iter().for_each(|likeness| matcher.find_moved(likeness));
    // With no context, one entry stands for its source everywhere.
    for place in matcher.unmatched() {
        if let Some(&at) = by_key.get(&(None, wanted[place].entry.source.as_str()))
            && old[at].is_filled()
            && !old[at].obsolete
        {
            matcher.matches[place] = Match::Copy(at, old[at].translation.clone());
        }
    }
    matcher.suggest();
    matcher.matches
}

struct Matcher<'a> {
    old: &'a [Entry],
    wanted: &'a [Wanted],
    matches: Vec<Match>,
    is_kept: Vec<bool>,
}

impl Matcher<'_> {
    fn keep(&mut self, place: usize, at: usize) {
        self.matches[place] = Match::Same(at);
        self.is_kept[at] = true;
    }

    fn unmatched(&self) -> Vec<usize> {
        (0..self.wanted.len()).filter(|place| self.matches[*place] == Match::New).collect()
    }

    /// The old entries that are still to be had, those in use before the obsolete.
    fn free(&self) -> Vec<usize> {
        let is_free = |at: &usize| !self.is_kept[*at] && self.old[*at].plural_source.is_none();
        let mut free: Vec<usize> = (0..self.old.len()).filter(is_free).collect();
        free.sort_by_key(|at| self.old[*at].obsolete);
        free
    }

    /// A fuzzy entry whose previous source is wanted again.
    fn find_undone_rewordings(&mut self) {
        let old = self.old;
        let mut by_previous = HashMap::default();
        for at in self.free().into_iter().filter(|at| old[*at].is_fuzzy() && old[*at].is_filled()) {
            if let Some(previous) = &old[at].previous_source {
                by_previous.entry((old[at].key().0, previous.as_str())).or_insert(at);
            }
        }
        for place in self.unmatched() {
            if let Some(at) = by_previous.remove(&self.wanted[place].entry.key()) {
                self.keep(place, at);
            }
        }
    }

    /// Pairs off the entries that have the same source and are alike, in their order.
    fn find_moved(&mut self, likeness: Likeness) {
        let (old, wanted) = (self.old, self.wanted);
        let mut queues: HashMap<(&str, &str), VecDeque<usize>> = HashMap::default();
        for at in self.free() {
            if let Some(like) = likeness(&old[at]) {
                queues.entry((&old[at].source, like)).or_default().push_back(at);
            }
        }
        for place in self.unmatched() {
            let fresh = &wanted[place].entry;
            let queue = likeness(fresh).and_then(|like| queues.get_mut(&(fresh.source.as_str(), like)));
            if let Some(at) = queue.and_then(VecDeque::pop_front) {
                self.keep(place, at);
            }
        }
    }

    fn suggest(&mut self) {
        let mut needy = self.unmatched();
        needy.retain(|place| !self.wanted[*place].is_optional && !self.wanted[*place].entry.is_filled());
        if needy.is_empty() {
            return;
        }
        let suggestions = Suggestions::new(self.old, &self.is_kept, self.wanted, &needy);
        for place in needy {
            if let Some(at) = suggestions.find(&self.wanted[place].entry) {
                self.matches[place] = Match::Suggestion(at);
            }
        }
    }
}
