//! Suffixes in Turkic languages, which take their sounds from the word before them.
//!
//! The typed letters are read as a chain of morphemes, and the chain is then spelled after the number's last word.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Digits, last_digit};
use crate::diagnostic::Problem;

/// No real chain is longer, and the bound keeps the search for a reading short.
const LONGEST_SUFFIX: usize = 40;

/// What the word is so far, which decides what may follow.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stem {
    Numeral,
    Noun,
    Plural,
    /// After "our" or "your".
    Owned,
    /// After the third person's possessive, which puts an `n` before a case ending.
    Possessed,
    /// After `ki`, which does the same.
    Relative,
    /// After the locative or the genitive, which `ki` may follow.
    Located,
    /// After another case ending: only a copula may follow.
    Declined,
    Closed,
}

use Stem::*;

pub(super) const BARE: &[Stem] = &[Numeral, Noun];
pub(super) const OWNABLE: &[Stem] = &[Numeral, Noun, Plural];
pub(super) const PLAIN: &[Stem] = &[Numeral, Noun, Plural, Owned];
pub(super) const PRONOMINAL: &[Stem] = &[Possessed, Relative];
pub(super) const NOMINAL: &[Stem] = &[Numeral, Noun, Plural, Owned, Possessed, Relative];
pub(super) const PREDICATE: &[Stem] = &[Numeral, Noun, Plural, Owned, Possessed, Relative, Located, Declined];

pub(super) struct Morpheme {
    /// A capital stands for a sound that varies: `I` is ı, i, u or ü, and the language defines the others.
    /// A letter in brackets is there only when it keeps two vowels, or two consonants, apart.
    shape: &'static str,
    follows: &'static [Stem],
    gives: Stem,
}

pub(super) const fn morpheme(shape: &'static str, follows: &'static [Stem], gives: Stem) -> Morpheme {
    Morpheme { shape, follows, gives }
}

/// One language's suffixes.
pub(super) struct Harmony {
    pub morphemes: &'static [Morpheme],
    /// The words that are written apart and still take their vowels from the word before, in a morpheme's notation.
    pub clitics: &'static [&'static str],
    /// The letters that may be typed for a sound, where that is more than the sound itself.
    pub spellings: &'static [(char, &'static str)],
    /// The letter for a sound that comes after `word`, and maybe before a vowel.
    pub letter: fn(sound: char, word: &str, before_vowel: bool) -> char,
}

impl Harmony {
    /// Spells `typed`, in any of its spellings, as it is written after `word`. None if it is no suffix that we know.
    pub fn respell(&self, word: &str, typed: &str) -> Option<String> {
        let letters = letters(typed);
        if !(1..=LONGEST_SUFFIX).contains(&letters.len()) {
            return None;
        }
        let chain = self.read(&letters, Numeral, None)?;
        let mut spelled = word.to_owned();
        for (place, morpheme) in chain.iter().enumerate().rev() {
            let next = chain[..place].last().and_then(|next| next.sounds(false).next());
            let before_vowel = next.is_some_and(|sound| "AI".contains(sound));
            for sound in morpheme.sounds(spelled.ends_with(is_vowel)) {
                spelled.push((self.letter)(sound, &spelled, before_vowel));
            }
        }
        let suffix = &spelled[word.len()..];
        let in_capitals = !typed.chars().any(char::is_lowercase);
        Some(if in_capitals { suffix.replace('i', "İ").to_uppercase() } else { suffix.to_owned() })
    }

    /// Respells the clitics that `text` starts with, such as the Turkish ` de` or ` mi`, for `word`, which is spoken
    /// before them. Gives how many bytes of `text` they take, and what replaces those.
    pub fn respell_clitics(&self, word: &str, text: &str) -> (usize, String) {
        let (mut length, mut respelled, mut spoken) = (0, String::new(), word.to_owned());
        while let Some(gap) = word_gap(&text[length..]) {
            let rest = &text[length + gap.len()..];
            if rest.strip_prefix('\\').and_then(|rest| self.clitic(rest)).is_some() {
                return (length + gap.len() + 1, respelled + gap);
            }
            let Some((typed, shape)) = self.clitic(rest) else { break };
            let start = spoken.len();
            for sound in shape.chars() {
                spoken.push((self.letter)(sound, &spoken, false));
            }
            length += gap.len() + typed.len();
            respelled = respelled + gap + &spoken[start..];
        }
        (length, respelled)
    }

    /// The clitic that `text` starts with, as it is typed and as its shape.
    fn clitic<'t>(&self, text: &'t str) -> Option<(&'t str, &'static str)> {
        let typed = leading_word(text);
        let (letters, rest) = (Vec::from_iter(typed.nfc()), &text[typed.len()..]);
        let is_part_of_word = rest.starts_with(|next: char| next.is_numeric() || "-'’".contains(next));
        // Outside a question, "müdür" is a manager.
        if is_part_of_word || (typed.nfc().eq("müdür".chars()) && !rest.starts_with('?')) {
            return None;
        }
        let fits = |shape: &&str| {
            shape.chars().count() == letters.len()
                && shape.chars().zip(&letters).all(|(sound, letter)| self.fits(sound, *letter))
        };
        Some((typed, self.clitics.iter().copied().find(fits)?))
    }

    /// The morphemes that make up `letters`, the last one first. `before` is the letter typed before them.
    fn read(&self, letters: &[char], stem: Stem, before: Option<char>) -> Option<Vec<&'static Morpheme>> {
        if letters.is_empty() {
            // These end a morpheme only where a vowel follows.
            return (!matches!(before, Some('ğ' | 'y'))).then(Vec::new);
        }
        self.morphemes.iter().filter(|morpheme| morpheme.follows.contains(&stem)).find_map(|morpheme| {
            // The first morpheme may have been typed for a number that ends either way.
            let endings = before.map_or([true, false], |letter| [is_vowel(letter); 2]);
            let length = endings.into_iter().find_map(|after_vowel| self.length(morpheme, letters, after_vowel))?;
            let mut chain = self.read(&letters[length..], morpheme.gives, Some(letters[length - 1]))?;
            chain.push(morpheme);
            Some(chain)
        })
    }

    /// The morpheme's length, if `letters` start with it.
    fn length(&self, morpheme: &Morpheme, letters: &[char], after_vowel: bool) -> Option<usize> {
        morpheme.sounds(after_vowel).try_fold(0, |at, sound| self.fits(sound, *letters.get(at)?).then_some(at + 1))
    }

    fn fits(&self, sound: char, letter: char) -> bool {
        match self.spellings.iter().find(|(varying, _)| *varying == sound) {
            Some((_, letters)) => letters.contains(letter),
            None => sound == letter,
        }
    }
}

impl Morpheme {
    fn sounds(&self, after_vowel: bool) -> impl Iterator<Item = char> + use<> {
        let (buffer, body) = self.shape.trim_start_matches('(').split_once(')').unwrap_or(("", self.shape));
        buffer.chars().filter(move |sound| (*sound == 'I') != after_vowel).chain(body.chars())
    }
}

fn letters(typed: &str) -> Vec<char> {
    let typed: String = typed.nfc().take(LONGEST_SUFFIX + 1).collect();
    // `İ` in lower case is `i` and a combining dot.
    typed.to_lowercase().chars().filter(|letter| *letter != '\u{307}').collect()
}

/// The letters at the start of `text`.
pub(super) fn leading_word(text: &str) -> &str {
    let rest = text.trim_start_matches(|c| char::is_alphabetic(c) || is_combining_mark(c));
    &text[..text.len() - rest.len()]
}

/// The space that `text` starts with, if the same sentence goes on after it. Emphasis and quotes may end or start there.
fn word_gap(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_whitespace() || "*_>\"”»".contains(c));
    let gap = &text[..text.len() - rest.len()];
    (gap.contains(char::is_whitespace) && gap.matches('\n').count() <= 1).then_some(gap)
}

/// A lone ı, i, u or ü is both the accusative and the possessive, which differ after a vowel.
pub(super) fn is_ambiguous(typed: &str) -> bool {
    matches!(letters(typed)[..], ['ı' | 'i' | 'u' | 'ü'])
}

/// `mark` is what joins a suffix to a number.
pub(super) fn suffix_after_text(mark: char) -> Problem {
    Problem::new("this placeholder is a word, not a number, so its suffix cannot follow it when it changes")
        .hint(format!("reword the sentence, or write \\{mark} to keep the suffix as typed"))
}

pub(super) fn is_vowel(letter: char) -> bool {
    "aeəıioöuü".contains(letter)
}

/// The sound `I` after `word`.
pub(super) fn close_vowel(word: &str) -> char {
    match word.chars().rfind(|letter| is_vowel(*letter)) {
        Some('a' | 'ı') => 'ı',
        Some('o' | 'u') => 'u',
        Some('ö' | 'ü') => 'ü',
        _ => 'i',
    }
}

pub(super) fn has_back_vowel(word: &str) -> bool {
    matches!(close_vowel(word), 'ı' | 'u')
}

/// The words that a number may end in.
pub(super) struct NumberNames {
    pub units: [&'static str; 10],
    pub tens: [&'static str; 10],
    pub hundred: &'static str,
    /// By power of a thousand. Every larger one ends as the last does.
    pub scales: [&'static str; 6],
}

impl NumberNames {
    /// The decimals are spoken as a whole number of their own: `0,50` ends in "fifty".
    pub fn last_word(&self, digits: &Digits) -> &'static str {
        match last_digit(if digits.fraction.is_empty() { &digits.whole } else { &digits.fraction }) {
            None => self.units[0],
            Some((digit, 0)) => self.units[digit],
            Some((digit, 1)) => self.tens[digit],
            Some((_, 2)) => self.hundred,
            Some((_, zeros)) => self.scales[(zeros / 3).min(self.scales.len() - 1)],
        }
    }
}
