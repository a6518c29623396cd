//! Numbers that someone typed in words.
//!
//! Words are cut into the parts that numbers are made of, and the parts are added up. They are that number only if
//! it is spelled with the same parts, so "two three" is two numbers.

use std::cmp::Reverse;
use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::grammar::{And, FIRST_UNSPELLED, Numerals};
use super::typed::{self, TypedNumber};
use super::{Locale, fold};

/// More than any number below 10^18 has.
const MOST_PARTS: usize = 32;

impl Locale {
    /// The whole numbers that `text` has in words, if we can spell this language. "One" is among them, though it is
    /// seldom a quantity; a word that multiplies digits, as in `57 bin`, is not.
    pub fn numbers_in_words(&self, text: &str) -> Vec<TypedNumber> {
        let Some(numerals) = self.grammar().and_then(|grammar| grammar.numerals()) else { return Vec::new() };
        let reader = Reader { numerals, parts: self.0.number_parts.get_or_init(|| folded_parts(numerals)), text };
        let words = words(text);
        let mut found: Vec<TypedNumber> = Vec::new();
        let mut next = 0;
        while next < words.len() {
            let Some(number) = reader.longest_number(&words[next..]) else {
                next += 1;
                continue;
            };
            let mut start = words[next].start;
            let mut value = number.value as i64;
            let taken = found.last().map_or(0, |last| last.range.end);
            // In "five minus three" the word is no sign.
            let follows_number = next >= 2 && taken > words[next - 2].start;
            if let Some(before) = words[..next].last().filter(|_| !follows_number)
                && fold(&text[before.start..start]).trim_end() == numerals.minus()
            {
                (start, value) = (before.start, -value);
            }
            let multiplies_digits = number.is_scale && text[..start].trim_end().ends_with(char::is_numeric);
            if !multiplies_digits {
                found.push(typed::in_words(text, taken, start..number.end, value));
            }
            let end = found.last().map_or(0, |last| last.range.end).max(number.end);
            next += words[next..].partition_point(|word| word.start < end);
        }
        found
    }
}

/// By first byte, and then the longest first, so that "sixteen" isn't read as "six".
fn folded_parts(numerals: &dyn Numerals) -> Vec<(String, u64)> {
    let mut parts: Vec<(String, u64)> = numerals.parts().into_iter().map(|(name, value)| (fold(name), value)).collect();
    parts.retain(|(name, _)| !name.is_empty());
    parts.sort_by_key(|(name, _)| (name.as_bytes()[0], Reverse(name.len())));
    parts
}

fn words(text: &str) -> Vec<Range<usize>> {
    let is_mark = |c: char| !c.is_ascii() && (c == '\u{ad}' || is_combining_mark(c));
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || is_mark(c);
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.char_indices().filter(|(_, c)| is_letter(*c)) {
        match words.last_mut() {
            Some(word) if word.end == at => word.end += letter.len_utf8(),
            _ => words.push(at..at + letter.len_utf8()),
        }
    }
    words
}

struct Reader<'a> {
    numerals: &'a dyn Numerals,
    parts: &'a [(String, u64)],
    text: &'a str,
}

struct WordedNumber {
    value: u64,
    /// Where it ends in the text, before any suffix.
    end: usize,
    /// It starts with a word such as "thousand".
    is_scale: bool,
}

impl Reader<'_> {
    /// The number that the most words at the start of `words` spell.
    fn longest_number(&self, words: &[Range<usize>]) -> Option<WordedNumber> {
        if !self.may_start_number(&self.text[words.first()?.clone()]) {
            return None;
        }
        let mut parts: Vec<u64> = Vec::new();
        let mut longest = None;
        let mut before_and = None;
        for (place, word) in words.iter().enumerate().take(MOST_PARTS) {
            if place > 0 && !joins(&self.text[words[place - 1].end..word.start]) {
                break;
            }
            let mut folded = fold(&self.text[word.clone()]);
            folded.retain(|c| c != '\u{ad}');
            if matches!(self.numerals.and(), Some(And::AfterHundreds(and)) if and == folded)
                && parts.last().is_some_and(|last| *last >= 100)
            {
                before_and = Some((parts.clone(), words[place - 1].end));
                continue;
            }
            let known = parts.len();
            let suffix = self.cut(&folded, &mut parts);
            if parts.len() == known {
                break;
            }
            let Some(value) = self.value(&parts) else {
                // "Between one hundred and two hundred" has no 102.
                if let Some((first, end)) = before_and.filter(|_| suffix.is_empty() && parts[known] >= 100) {
                    return self.value(&first).map(|value| WordedNumber { value, end, is_scale: first[0] >= 100 });
                }
                break;
            };
            // German's "ein" and "eine" alone are articles, but may start a larger number.
            let is_article = value == 1 && suffix.is_empty() && folded != fold(&self.numerals.spell(1));
            if !is_article && (suffix.is_empty() || self.numerals.takes_suffix(value, suffix)) {
                longest = Some(WordedNumber { value, end: self.end_before(word, suffix), is_scale: parts[0] >= 100 });
            }
            if !suffix.is_empty() {
                break;
            }
        }
        longest
    }

    /// Spares most words the folding, which is slow. An ASCII letter with no accent after it folds to its small form.
    fn may_start_number(&self, word: &str) -> bool {
        match *word.as_bytes() {
            [first, second, ref rest @ ..] if first.is_ascii() && second.is_ascii() => {
                let may_have_accent = rest.first().is_some_and(|third| !third.is_ascii());
                let parts = self.parts_from(first.to_ascii_lowercase());
                let fits = |name: &str| name.as_bytes().get(1).is_none_or(|own| *own == second.to_ascii_lowercase());
                parts.iter().any(|(name, _)| may_have_accent || fits(name))
            }
            _ => true,
        }
    }

    /// The parts that start with this byte.
    fn parts_from(&self, first: u8) -> &[(String, u64)] {
        let start = self.parts.partition_point(|(name, _)| name.as_bytes()[0] < first);
        let count = self.parts[start..].iter().take_while(|(name, _)| name.as_bytes()[0] == first).count();
        &self.parts[start..start + count]
    }

    /// Adds the parts that `word` starts with, and gives the rest of it.
    fn cut<'a>(&self, mut word: &'a str, parts: &mut Vec<u64>) -> &'a str {
        let first = parts.len();
        while parts.len() < first + MOST_PARTS {
            let rest = match self.numerals.and() {
                Some(And::WithinWord(and)) if parts.len() > first => word.strip_prefix(and).unwrap_or(word),
                _ => word,
            };
            let Some(first_byte) = rest.bytes().next() else { break };
            let Some((name, value)) = self.parts_from(first_byte).iter().find(|(name, _)| rest.starts_with(name))
            else {
                break;
            };
            parts.push(*value);
            word = &rest[name.len()..];
        }
        word
    }

    /// The number that is spelled with these parts.
    fn value(&self, parts: &[u64]) -> Option<u64> {
        let (mut total, mut group): (u64, u64) = (0, 0);
        for &part in parts {
            match part {
                0..100 => group = group.checked_add(part)?,
                100 => group = group.max(1).checked_mul(100)?,
                _ => (total, group) = (total.checked_add(group.max(1).checked_mul(part)?)?, 0),
            }
        }
        let value = total.checked_add(group).filter(|value| *value < FIRST_UNSPELLED)?;
        let mut spelled = Vec::new();
        for word in fold(&self.numerals.spell(value)).split([' ', '-']) {
            self.cut(word, &mut spelled);
        }
        // "A hundred" and "hundert" leave out the first "one".
        (spelled == parts || (parts[0] >= 100 && spelled.strip_prefix(&[1]) == Some(parts))).then_some(value)
    }

    /// Where `suffix` starts in the word. Folding may have changed its length.
    fn end_before(&self, word: &Range<usize>, suffix: &str) -> usize {
        let starts = self.text[word.clone()].char_indices().map(|(at, _)| word.start + at);
        starts.rev().find(|start| fold(&self.text[*start..word.end]) == suffix).unwrap_or(word.end)
    }
}

/// Whether `gap` may stand between two words of one number.
fn joins(gap: &str) -> bool {
    matches!(gap, "-" | "\u{2010}" | "\u{2011}") || (gap.trim().is_empty() && gap.matches('\n').count() < 2)
}
