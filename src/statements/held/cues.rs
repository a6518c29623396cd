//! The words with which a sentence compares numbers, and those that say whether it reports results.

use super::labels::Labels;
use crate::locale::Comparing;
use crate::statements::sentences::{Sentence, Shape, joined};

/// The first word of each kind that a sentence has. [`Comparing`] explains the kinds.
#[derive(Default, Clone)]
pub struct Comparisons {
    pub order: Option<String>,
    pub degree: Option<String>,
    pub nearness: Option<String>,
    pub majority: Option<String>,
    pub likeness: Option<String>,
    pub totality: Option<String>,
    pub hint: Option<String>,
    /// Whether it has a word of a general truth, such as "usually".
    pub is_general: bool,
    /// Whether it has a word such as "table" or "our", and one such as "you".
    pub is_about_the_run: bool,
    pub addresses_the_reader: bool,
    /// Whether it says that something is first or last: "fastest".
    pub is_superlative: bool,
}

impl Comparisons {
    /// `words` are the sentence's folded tokens, with an empty one for each that is guarded or printed by a tag.
    pub fn of(sentence: &Sentence, words: &[&str], language: &Comparing, labels: &Labels) -> Self {
        let mut found = Self::default();
        let states_something =
            !matches!(sentence.shape, Shape::OutputLine | Shape::Heading) && words.last() != Some(&"?");
        if !states_something {
            return found;
        }
        let mut at = 0;
        while at < words.len() {
            let rest = &words[at..];
            found.is_general |= language.general.at_start(rest).is_some();
            found.is_about_the_run |= language.of_the_run.at_start(rest).is_some();
            found.addresses_the_reader |= language.of_the_reader.at_start(rest).is_some();
            let kinds = [
                (&language.hints, &mut found.hint),
                (&language.order, &mut found.order),
                (&language.degree, &mut found.degree),
                (&language.nearness, &mut found.nearness),
                (&language.majority, &mut found.majority),
                (&language.likeness, &mut found.likeness),
                (&language.totality, &mut found.totality),
            ];
            // The longest phrase counts: "at the same time" compares nothing, and "en çok" is no "çok".
            let neutral = language.neutral.at_start(rest).max(labels.at_start(rest));
            let matches = kinds.into_iter().filter_map(|(phrases, word)| Some((phrases.at_start(rest)?, word)));
            match matches.max_by_key(|(length, _)| *length) {
                Some((length, word)) if Some(length) > neutral => {
                    found.is_superlative |= language.superlative.at_start(rest).is_some();
                    word.get_or_insert_with(|| joined(&sentence.tokens[at..at + length]));
                    at += length;
                }
                _ => at += neutral.unwrap_or(1),
            }
        }
        found
    }

    /// A word that is more than a hint.
    pub fn any(&self) -> Option<&str> {
        let kinds = [&self.order, &self.degree, &self.nearness, &self.majority, &self.likeness, &self.totality];
        kinds.into_iter().find_map(Option::as_deref)
    }
}
