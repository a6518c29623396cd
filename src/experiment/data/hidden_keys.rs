//! Finds a column that is a setting but is missing from `keys`. Rows that differ in it would be averaged together.

use crate::expr::{Key, Value};
use crate::maps::{HashMap, HashSet};
use crate::sim::rows::Cells;

/// Words in the name of a column that only tells repeats apart.
const WORDS_FOR_REPEATS: [&str; 19] = [
    "run",
    "rep",
    "repeat",
    "repetition",
    "replicate",
    "trial",
    "attempt",
    "seed",
    "iteration",
    "iter",
    "round",
    "sample",
    "tekrar",
    "deneme",
    "tur",
    "tohum",
    "lauf",
    "durchlauf",
    "versuch",
];

/// How often each value is there.
type Counts = HashMap<Key, usize>;

/// Two values of the column at `place` that share a group, if it looks like a setting. Each group has equal keys.
pub(super) fn mixed_values<'a>(name: &str, place: usize, groups: &[Vec<&'a Cells>]) -> Option<[&'a Value; 2]> {
    let name = name.to_lowercase();
    if name.split(|mark: char| !mark.is_alphabetic()).any(|word| WORDS_FOR_REPEATS.contains(&word)) {
        return None;
    }
    let cells_of = |group: &Vec<&'a Cells>| group.iter().filter_map(|row| row[place].as_ref()).collect();
    let cells: Vec<Vec<&'a Value>> = groups.iter().map(cells_of).collect();
    match cells.iter().flatten().next()? {
        Value::Text(text) if is_date(text) => None,
        Value::Text(_) => recurring_words(&cells),
        Value::Number(_) | Value::Bool(_) => crossed_values(&cells),
        _ => None,
    }
}

/// A setting has few words, which come again. Names, ids and remarks don't.
fn recurring_words<'a>(groups: &[Vec<&'a Value>]) -> Option<[&'a Value; 2]> {
    let counts = count(groups.iter().flatten().copied());
    let recurs = |word: &&Value| counts[&word.key()] > 1;
    let rows_with_recurring: usize = counts.values().filter(|count| **count > 1).sum();
    if rows_with_recurring * 2 <= counts.values().sum() {
        return None;
    }
    groups.iter().find_map(|group| two_values(group.iter().copied().filter(recurs)))
}

/// Measurements can recur too, but only a setting has the same values in every group, each equally often.
fn crossed_values<'a>(groups: &[Vec<&'a Value>]) -> Option<[&'a Value; 2]> {
    let [first, others @ ..] = groups else { return None };
    let counts = count(first.iter().copied());
    let is_even = counts.values().collect::<HashSet<_>>().len() == 1;
    let is_in_all = !others.is_empty() && others.iter().all(|group| count(group.iter().copied()) == counts);
    let counts_from = |start: i64| first.iter().zip(start..).all(|(cell, number)| **cell == Value::int(number));
    let is_counter = counts_from(0) || (counts_from(1) && first.len() > 2);
    two_values(first.iter().copied()).filter(|_| is_even && is_in_all && !is_counter)
}

fn count<'a>(values: impl Iterator<Item = &'a Value>) -> Counts {
    let mut counts = Counts::default();
    for value in values {
        *counts.entry(value.key()).or_default() += 1;
    }
    counts
}

fn two_values<'a>(mut values: impl Iterator<Item = &'a Value>) -> Option<[&'a Value; 2]> {
    let first = values.next()?;
    Some([first, values.find(|other| *other != first)?])
}

/// Such as `2026-08-17T10:00`, `17.08.2026` or `10:15:00`, but not the version `1.2.3`.
fn is_date(text: &str) -> bool {
    let lengths: Vec<usize> = text.split(|mark: char| !mark.is_ascii_digit()).map(str::len).take(3).collect();
    matches!(lengths[..], [4, 2, 2] | [1..=2, 1..=2, 4] | [2, 2, 2])
}
