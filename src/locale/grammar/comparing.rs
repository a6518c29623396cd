//! The words with which a language compares numbers, and says how exactly it means one.

use crate::locale::fold;
use crate::maps::HashMap;

/// One language's words. Each grammar file that has them fills one in.
pub struct Comparing {
    /// True for as long as some numbers keep their order: "more", "falls", "cheapest".
    pub order: Phrases,
    /// True for as long as they keep their proportions: "far", "tiny".
    pub degree: Phrases,
    /// True for as long as a small gap stays small: "hardly", "slightly".
    pub nearness: Phrases,
    /// True for as long as a share stays on its side of a half: "most of".
    pub majority: Phrases,
    /// True for as long as some stay alike: "same", "flat".
    pub likeness: Phrases,
    /// True for as long as some stay at nothing or everything: "never", "all".
    pub totality: Phrases,
    /// Words that compare only now and then: "beyond", "still".
    pub hints: Phrases,
    /// Phrases that have one of those words and compare nothing: "at the same time".
    pub neutral: Phrases,
    /// Words of a general truth, which is no report of these results: "if", "usually".
    pub general: Phrases,
    /// Words that point to these results: "our", "the table".
    pub of_the_run: Phrases,
    /// Words of advice or of an exercise: "you", "try".
    pub of_the_reader: Phrases,
    /// Phrases that point to a row by its place: from 0, or from -1 at the end.
    pub row_places: Vec<(Phrases, f64)>,
    /// Those words of order that put something first or last.
    pub superlative: Phrases,
    /// Units of time, in seconds.
    pub durations: Vec<(Phrases, f64)>,
    pub about: Beside,
    pub above: Beside,
    pub below: Beside,
    /// Words that are a proportion by themselves, as "half" and "twice" are.
    pub proportions: Vec<(Phrases, f64)>,
    /// The two halves of a fraction such as "two thirds".
    pub numerators: Vec<(Phrases, f64)>,
    pub denominators: Vec<(Phrases, f64)>,
    /// As in "üçte iki".
    pub is_denominator_first: bool,
    /// After a number, these make a multiple of it: "times".
    pub times: Phrases,
    /// Before a number, these do: "a factor of".
    pub factor: Phrases,
    /// Between two numbers, these make a fraction of them: "one in four".
    pub out_of: Phrases,
    /// After a number, these make a fraction with it as the denominator: "dokuz sorgudan biri".
    pub parts_of: Vec<(Phrases, f64)>,
    /// Before a unit, these are half of it.
    pub half: Phrases,
    pub articles: Phrases,
    /// Words for one that are no article: "a single".
    pub single: Phrases,
    /// Beside these, "one" is a count: "just one", "one-bit".
    pub sole: Beside,
    /// Phrases that have the word for an amount, and state none: "gece yarısı".
    pub no_amounts: Phrases,
}

/// Words that qualify a number, by the side of it on which they stand.
pub struct Beside {
    pub before: Phrases,
    pub after: Phrases,
}

/// A list of phrases, to be looked for in folded words.
pub struct Phrases {
    /// By their first letter, which may be a `*` or a `#`.
    by_initial: HashMap<char, Vec<Vec<String>>>,
}

impl Phrases {
    /// Commas part the phrases. A `*` at the start or the end of a word stands for any letters, and a `#` for a number.
    pub(super) fn new(list: &str) -> Self {
        let mut by_initial: HashMap<char, Vec<Vec<String>>> = HashMap::default();
        for phrase in fold(list).split(',').map(str::trim) {
            if let Some(initial) = phrase.chars().next() {
                by_initial.entry(initial).or_default().push(phrase.split_whitespace().map(str::to_owned).collect());
            }
        }
        Self { by_initial }
    }

    /// How many words the longest phrase at the start of `words` has.
    pub fn at_start(&self, words: &[&str]) -> Option<usize> {
        let initials = [words.first()?.chars().next()?, '*', '#'];
        let phrases = initials.iter().filter_map(|initial| self.by_initial.get(initial)).flatten();
        let is_there = |phrase: &&Vec<String>| {
            phrase.len() <= words.len() && phrase.iter().zip(words).all(|(pattern, word)| fits(pattern, word))
        };
        phrases.filter(is_there).map(Vec::len).max()
    }

    /// Whether `words` end with one of the phrases.
    pub fn at_end(&self, words: &[&str]) -> bool {
        self.length_at_end(words).is_some()
    }

    pub fn length_at_end(&self, words: &[&str]) -> Option<usize> {
        const LONGEST: usize = 3;
        (1..=words.len().min(LONGEST)).find(|length| self.at_start(&words[words.len() - length..]) == Some(*length))
    }
}

fn fits(pattern: &str, word: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(ending), _) => word.ends_with(ending),
        (None, Some(stem)) => word.starts_with(stem),
        // A number that a tag printed is an empty word.
        (None, None) if pattern == "#" => word.is_empty() || word == "%" || word.starts_with(char::is_numeric),
        (None, None) => word == pattern,
    }
}

impl Beside {
    pub(super) fn new(before: &str, after: &str) -> Self {
        Self { before: Phrases::new(before), after: Phrases::new(after) }
    }
}

pub(super) fn numbered(lists: &[(&str, f64)]) -> Vec<(Phrases, f64)> {
    lists.iter().map(|(list, value)| (Phrases::new(list), *value)).collect()
}
