//! Which messages are shown, and in what order, so that many of one kind can't hide one of another.

use std::cmp::Reverse;

use super::{Diagnostic, Diagnostics, Severity};
use crate::maps::IndexMap;

/// Past this many, messages are mostly echoes of the first ones.
const MOST_SHOWN: usize = 50;
/// A kind of warning with more messages than this is summed up after its first few.
const MANY: usize = 12;
const FIRST_FEW: usize = 3;

/// Messages of one kind.
pub(super) struct Like<'a> {
    pub shown: Vec<&'a Diagnostic>,
    pub others: Vec<&'a Diagnostic>,
}

/// The worst first. Of equally bad ones, those that are summed up come last, and the rest keep their order.
pub(super) fn to_show(all: &Diagnostics) -> Vec<Like<'_>> {
    let mut kinds: IndexMap<(Severity, String), Vec<&Diagnostic>> = IndexMap::default();
    for diagnostic in all.iter() {
        kinds.entry((diagnostic.severity, kind(diagnostic))).or_default().push(diagnostic);
    }
    let is_cut = all.len() > MOST_SHOWN;
    kinds.retain(|(severity, _), like| like.len() > MANY && (is_cut || *severity == Severity::Warning));

    let is_alone = |diagnostic: &&Diagnostic| !kinds.contains_key(&(diagnostic.severity, kind(diagnostic)));
    let mut groups: Vec<Like<'_>> =
        all.iter().filter(is_alone).map(|diagnostic| Like { shown: vec![diagnostic], others: Vec::new() }).collect();
    for mut shown in kinds.into_values() {
        let others = shown.split_off(FIRST_FEW);
        groups.push(Like { shown, others });
    }
    groups.sort_by_key(|like| Reverse(like.shown[0].severity));
    groups.truncate(MOST_SHOWN);
    groups
}

/// What like messages have in common: their words, without the names, tags and numbers.
fn kind(diagnostic: &Diagnostic) -> String {
    let outside_quotes = diagnostic.message.split(['`', '"']).step_by(2);
    let is_plain = |word: &&str| word.chars().all(|c| c.is_ascii_lowercase());
    outside_quotes.flat_map(str::split_whitespace).filter(is_plain).collect::<Vec<_>>().join(" ")
}
