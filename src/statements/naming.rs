//! Names for values, made of the words that a program printed around them.

use super::candidates::{Candidate, Rows};
use super::phrase::{fold, is_telling, with_camel_case_parted};
use crate::maps::HashMap;

/// Words that an expression or a template would take for something else.
const RESERVED: &str = "and or not in is if else true false none null this each with unless log raw len lookup eq ne \
    lt lte gt gte table chart cell listing output plain label plural claim words bare ordinal count min max sum mean \
    round floor ceil abs range median stdev percentile sqrt exp ln pad about apart case";
const MOST_WORDS_OF_PART: usize = 3;

/// The names of one experiment, each with the last count that was put after it.
#[derive(Default, Clone)]
pub struct Names(HashMap<String, usize>);

impl Names {
    /// The first of these that is free, or else the last with a count. Each is some words.
    pub fn take(&mut self, wishes: &[String]) -> String {
        let wishes: Vec<String> = wishes.iter().map(|wish| identifier(wish)).collect();
        if let Some(free) = wishes.iter().find(|wish| self.take_exactly(wish)) {
            return free.clone();
        }
        let last = wishes.last().map_or("number", String::as_str);
        loop {
            let count = self.0.entry(last.to_owned()).or_insert(1);
            *count += 1;
            let counted = format!("{last}_{count}");
            if self.take_exactly(&counted) {
                return counted;
            }
        }
    }

    /// Whether it was free.
    pub fn take_exactly(&mut self, name: &str) -> bool {
        let is_free = !self.0.contains_key(name);
        self.0.entry(name.to_owned()).or_insert(1);
        is_free
    }
}

/// What to call a candidate, the shortest first: by its row and column, and by its table's title where that is needed.
pub fn wishes(candidate: &Candidate<'_>, rows: &Rows) -> Vec<String> {
    let column = &candidate.column;
    let row_names = candidate.row_id.map_or(&[][..], |row_id| &rows.names[row_id]);
    let mut row = words(&row_names.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(" "));
    let mut own = column.names.last().map(|name| words(&name.text)).unwrap_or_default();
    own.truncate(MOST_WORDS_OF_PART + 1);
    row.truncate(MOST_WORDS_OF_PART);
    // With no other row to be told from, a number in the row's name is a result, and may change.
    if column.length == 1 && !own.is_empty() && (own.len() >= MOST_WORDS_OF_PART || row.iter().any(is_number)) {
        row.clear();
    }
    let name = if row.first().is_some_and(is_number) {
        [own, row].concat()
    } else if row.starts_with(&own) {
        row
    } else if own.starts_with(&row) {
        own
    } else {
        [row, own].concat()
    };

    // A title's number is often all that tells it from the next, as in `Round 2 of the test`.
    let mut title = words(&column.title.text);
    if let Some(number) = title.iter().position(is_number).filter(|place| *place > 1) {
        title.swap(1, number);
    }
    title.truncate(2);
    let (short, long) = (name.join(" "), [title, name].concat().join(" "));
    if column.is_repeated { vec![long] } else { vec![short, long] }
}

/// The telling words and the numbers of a text.
fn words(text: &str) -> Vec<String> {
    let folded = fold(&with_camel_case_parted(text));
    let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned);
    let (telling, fillers): (Vec<String>, Vec<String>) = words.partition(|word| is_telling(word) || is_number(word));
    // A row may be called `A`.
    if telling.len() + fillers.len() <= 2 && fillers.iter().all(|word| word.len() == 1) {
        [telling, fillers].concat()
    } else {
        telling
    }
}

fn is_number(word: &(impl AsRef<str> + ?Sized)) -> bool {
    word.as_ref().starts_with(char::is_numeric)
}

/// `Görüntü + günlük` gives `goruntu_gunluk`, which a translator can type on any keyboard.
fn identifier(words: &str) -> String {
    let folded = fold(&with_camel_case_parted(words));
    let parts: Vec<&str> = folded.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let name = parts.join("_");
    if !name.starts_with(char::is_alphabetic) {
        format!("number_{name}").trim_end_matches('_').to_owned()
    } else if RESERVED.split(' ').any(|reserved| reserved == name) {
        name + "_value"
    } else {
        name
    }
}

pub fn toml_key(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { format!("\"{name}\"") }
}
