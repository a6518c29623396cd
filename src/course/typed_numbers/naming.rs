//! Names for values, made of the words that a program printed around them.

use std::collections::HashSet;

use super::candidates::{Candidate, Rows};
use super::phrase::{Phrase, fold};

/// Words that an expression or a template would take for something else.
const RESERVED: &str = "and or not in is if else true false none null this each with unless log raw len lookup eq ne \
    lt lte gt gte table chart cell listing output plain label plural claim words bare ordinal count min max sum mean \
    round floor ceil abs range median stdev percentile sqrt exp ln pad about apart seed case";
const MOST_WORDS_OF_PART: usize = 3;

/// The names of one experiment.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    /// The first of these that is free, or else the last with a count. Each is some words.
    pub fn take(&mut self, wishes: &[String]) -> String {
        let wishes: Vec<String> = wishes.iter().map(|wish| identifier(wish)).collect();
        let last = wishes.last().map_or("number", String::as_str);
        let counted = (2..).map(|count| format!("{last}_{count}"));
        let name = wishes.iter().cloned().chain(counted).find(|name| !self.0.contains(name)).unwrap_or_default();
        self.0.insert(name.clone());
        name
    }
}

/// What to call a candidate, the shortest first: by its row and column, then with its table's title too.
pub fn wishes(candidate: &Candidate<'_>, rows: &Rows) -> Vec<String> {
    let column = &candidate.column;
    let row_names = candidate.row_id.map_or(&[][..], |row_id| &rows.names[row_id]);
    let row_text = row_names.iter().map(|name| fold(&name.text)).collect::<Vec<_>>().join(" ");
    let own = column.names.last().map(|name| first_words(name, MOST_WORDS_OF_PART + 1)).unwrap_or_default();
    // A row's key is a number, which a phrase leaves out.
    let row_words = row_text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let row_words: Vec<&str> = row_words.take(MOST_WORDS_OF_PART).collect();
    let row = row_words.join(" ");
    let name = if row.starts_with(char::is_numeric) {
        format!("{own} {row}")
    } else if own.contains(&row) || (column.length == 1 && own.split(' ').count() >= MOST_WORDS_OF_PART) {
        own
    } else {
        format!("{row} {own}")
    };
    let title = first_words(&column.title, 2);
    vec![name.clone(), format!("{title} {name}")]
}

fn first_words(phrase: &Phrase, count: usize) -> String {
    phrase.words[..phrase.words.len().min(count)].join(" ")
}

/// `Görüntü + günlük` gives `goruntu_gunluk`, which a translator can type on any keyboard.
fn identifier(words: &str) -> String {
    let folded = fold(words);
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
