//! Finds each sentence's record in the lock.

use std::collections::VecDeque;

use super::lock::{Lock, SentenceRecord};
use super::reading::{Statement, wording_of};
use crate::maps::{HashMap, HashSet, IndexMap};

/// A sentence is known by its words and its tags. If only its tags have changed, as when a value is renamed, it takes
/// over the record that is left without a sentence.
pub fn records_of(statements: &[Statement<'_>], lock: &Lock) -> Vec<Option<SentenceRecord>> {
    let by_id: HashMap<&str, _> = lock.sentences.iter().rev().map(|record| (record.id.as_str(), record)).collect();
    let ids: HashSet<&str> = statements.iter().map(|statement| statement.id.as_str()).collect();
    let mut left_over: HashMap<&str, VecDeque<&SentenceRecord>> = HashMap::default();
    for record in lock.sentences.iter().filter(|record| !ids.contains(record.id.as_str())) {
        left_over.entry(wording_of(&record.id)).or_default().push_back(record);
    }
    let record_of = |statement: &Statement<'_>| match by_id.get(statement.id.as_str()) {
        Some(record) => Some((*record).clone()),
        None => retagged(left_over.get_mut(wording_of(&statement.id))?.pop_front()?, statement),
    };
    statements.iter().map(record_of).collect()
}

fn retagged(record: &SentenceRecord, statement: &Statement<'_>) -> Option<SentenceRecord> {
    let (mut numbers, mut units) = (IndexMap::default(), IndexMap::default());
    for ((old_tag, number), own) in record.numbers.iter().zip(&statement.placeholders) {
        numbers.insert(own.tag.clone(), *number);
        units.extend(record.units.get(old_tag).map(|unit| (own.tag.clone(), unit.clone())));
    }
    let has_same_numbers = record.numbers.len() == statement.placeholders.len();
    has_same_numbers.then(|| SentenceRecord { id: statement.id.clone(), numbers, units, ..record.clone() })
}
