//! How much is translated.

use super::language::{Language, State};
use super::tags::{self, TAG};
use crate::lesson::{Phrase, Unit};
use crate::locale::Locale;
use crate::maps::HashSet;

/// How many texts are in each state, and how many words their sources have.
#[derive(Debug, Clone, Copy, Default)]
pub struct Progress {
    pub translated: usize,
    pub fuzzy: usize,
    pub missing: usize,
    pub words: usize,
    /// In the fuzzy and the missing texts.
    pub words_left: usize,
}

impl Progress {
    /// A text that a lesson has several times counts once.
    pub fn of_lesson(language: &Language, units: &[Unit<'_>], written_in: &Locale) -> Self {
        let mut progress = Self::default();
        let mut seen = HashSet::default();
        for unit in units.iter().filter(|unit| seen.insert((&unit.context, unit.source))) {
            progress.add(unit.source, language.state(unit, written_in));
        }
        progress
    }

    pub fn of_phrases(language: &Language, phrases: &[Phrase]) -> Self {
        let mut progress = Self::default();
        phrases.iter().for_each(|phrase| progress.add(phrase.english, language.phrase_state(*phrase)));
        progress
    }

    fn add(&mut self, source: &str, state: State) {
        let words = count_words(source);
        self.words += words;
        match state {
            State::Translated => self.translated += 1,
            State::Fuzzy => self.fuzzy += 1,
            State::Missing => self.missing += 1,
        }
        if state != State::Translated {
            self.words_left += words;
        }
    }
}

/// A tag is no word, nor is the suffix after it.
fn count_words(source: &str) -> usize {
    let prints_nothing = |tag: &str| {
        let inside = tag.trim_matches(['{', '}', '~', ' ']);
        inside.starts_with(['#', '/', '!', '^']) || inside == "else"
    };
    let text = tags::replaced(source, |tag| if prints_nothing(tag) { ' ' } else { TAG });
    let is_word = |word: &&str| word.split(TAG).next().is_some_and(|start| start.contains(char::is_alphabetic));
    let spaced = text.split(|c: char| c.is_whitespace() || is_written_without_spaces(c)).filter(is_word).count();
    spaced + text.chars().filter(|c| is_written_without_spaces(*c)).count()
}

/// Chinese and Japanese letters, which translators count one by one.
pub(super) fn is_written_without_spaces(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}
