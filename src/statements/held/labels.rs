//! The names of a lesson's values, rows and columns. Where one stands in a sentence, as "longest wait" or "double
//! hashing" may, its words compare nothing and are no amount.

use super::tables::Table;
use crate::lesson::Document;
use crate::locale::fold;
use crate::maps::HashSet;

/// A longer label is known by this many of its words.
const MOST_WORDS: usize = 3;
/// A word is known by this many letters, which a suffix leaves alone.
const LETTERS: usize = 6;

pub struct Labels(HashSet<String>);

impl Labels {
    pub fn of(document: &Document, tables: &[Table<'_>]) -> Self {
        let of_values = document.values.iter().filter_map(|value| value.quantity.as_ref()?.label.as_ref());
        let mut keys = HashSet::default();
        let mut add = |label: &str, has_each_word: bool| {
            let folded = fold(label);
            let words: Vec<&str> = folded.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
            keys.extend((words.len() > 1 || has_each_word).then(|| key(&words)));
        };
        of_values.chain(document.tables.iter().flat_map(|table| &table.headings)).for_each(|label| add(label, false));
        // A lone total, such as `best size: 10`, is no name for its number but a statement about the others.
        for table in tables.iter().filter(|table| table.rows.len() > 1) {
            table.columns.iter().for_each(|column| add(&column.heading, false));
            table.rows.iter().for_each(|row| add(&row.text, true));
        }
        Self(keys)
    }

    /// How many words the longest label at the start of these folded words has.
    pub fn at_start(&self, words: &[&str]) -> Option<usize> {
        (1..=words.len().min(MOST_WORDS)).rfind(|length| self.0.contains(&key(&words[..*length])))
    }
}

fn key(words: &[&str]) -> String {
    words.iter().take(MOST_WORDS).flat_map(|word| word.chars().take(LETTERS).chain([' '])).collect()
}
