//! What a language does with a printed value: how it spells a number, and how the text after one follows it.
//!
//! To add a language, write one file here that implements [`Grammar`], and name it in [`Locale::grammar`].

mod azerbaijani;
mod comparing;
mod english;
mod german;
mod harmony;
mod korean;
#[cfg(test)]
mod tests;
mod turkish;

use self::harmony::Harmony;
pub use comparing::{Beside, Comparing, Phrases};

use super::{Format, Locale, Unit};
use crate::diagnostic::{Problem, Severity};
use crate::expr::Number;

/// CLDR writes digits from here on.
pub(super) const FIRST_UNSPELLED: u64 = 1_000_000_000_000_000_000;

pub(super) trait Grammar: Sync {
    /// How whole numbers are written in words, if we know.
    fn numerals(&self) -> Option<&dyn Numerals> {
        None
    }

    /// The words by which a sentence is known to compare numbers, if we know them.
    fn comparing(&self) -> Option<&'static Comparing> {
        None
    }

    /// The change to the start of `after`, the text that follows a value. None if it needs none.
    fn adjust(&self, _value: &Ending<'_>, _after: &str) -> Option<Adjustment> {
        None
    }
}

pub(super) trait Numerals {
    fn spell(&self, number: u64) -> String;

    /// The word before a negative number.
    fn minus(&self) -> &'static str;

    /// Every part that a number is made of, with its value.
    fn parts(&self) -> Vec<(&'static str, u64)>;

    /// The word that may join two parts.
    fn and(&self) -> Option<And> {
        None
    }

    /// Whether `suffix`, which is [folded](super::fold), may be joined to `number` without making another word of it.
    fn takes_suffix(&self, _number: u64, _suffix: &str) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub(super) enum And {
    /// As in "dreiundzwanzig".
    WithinWord(&'static str),
    /// As in "one hundred and one".
    AfterHundreds(&'static str),
}

/// What a placeholder printed.
#[derive(Debug, Clone, Copy)]
pub enum Printed<'a> {
    Digits(Number, Format),
    /// What [`Locale::words`] gave.
    Words(&'a str),
    Text(&'a str),
}

/// The end of a printed value, which decides how it sounds.
pub(super) enum Ending<'a> {
    Digits(Digits),
    Percent(Digits),
    Unit(Unit),
    Words(&'a str),
    Text(&'a str),
}

/// ASCII digits, with no sign or separators.
pub(super) struct Digits {
    whole: String,
    fraction: String,
}

/// The last digit of a whole number that isn't zero, and how many zeros follow it. None for zero itself.
fn last_digit(digits: &str) -> Option<(usize, usize)> {
    let significant = digits.trim_end_matches('0');
    let digit = significant.bytes().next_back()? - b'0';
    Some((digit.into(), digits.len() - significant.len()))
}

/// A change to the text after a value.
#[derive(Debug, Clone)]
pub struct Adjustment {
    /// How many bytes at its start are replaced.
    pub length: usize,
    pub text: String,
    /// The value itself, where the suffix changes it too: `dört` and `'e` give `dörd` and `e`.
    pub value: Option<String>,
    pub fault: Option<(Severity, Problem)>,
}

impl Adjustment {
    fn new(replaced: &str, text: impl Into<String>) -> Self {
        Self { length: replaced.len(), text: text.into(), value: None, fault: None }
    }

    /// Also respells the clitics that come next in `after`, the text whose start this changes. `word` is the value's
    /// last spoken word. None if nothing at all is to be replaced.
    fn with_clitics(mut self, harmony: &Harmony, word: &str, after: &str) -> Option<Self> {
        let (length, clitics) = harmony.respell_clitics(&format!("{word}{}", self.text), &after[self.length..]);
        self.length += length;
        self.text += &clitics;
        (self.length > 0).then_some(self)
    }

    /// Leaves `typed` as it is, and says why.
    fn refused(typed: &str, severity: Severity, problem: Problem) -> Self {
        Self { fault: Some((severity, problem)), ..Self::new(typed, typed) }
    }
}

impl Locale {
    pub(super) fn grammar(&self) -> Option<&'static dyn Grammar> {
        let id = &self.0.icu.id;
        let is_latin = id.script.is_none_or(|script| script.as_str() == "Latn");
        let is_swiss = id.region.is_some_and(|region| ["CH", "LI"].contains(&region.as_str()));
        Some(match id.language.as_str() {
            "az" if is_latin => &azerbaijani::Azerbaijani,
            "de" if is_swiss => &german::SWISS,
            "de" => &german::STANDARD,
            "en" if is_latin => &english::English,
            "ko" => &korean::Korean,
            "tr" => &turkish::Turkish,
            _ => return None,
        })
    }

    pub fn comparing(&self) -> Option<&'static Comparing> {
        self.grammar()?.comparing()
    }

    pub fn spells_numbers(&self) -> bool {
        self.grammar().is_some_and(|grammar| grammar.numerals().is_some())
    }

    /// The number as it is shown, in words, with no percent sign or unit. None unless it is whole and we can spell it.
    pub fn words(&self, number: Number, format: Format) -> Option<String> {
        let numerals = self.grammar()?.numerals()?;
        let whole = format.shown(number).whole()?;
        if whole.unsigned_abs() >= FIRST_UNSPELLED {
            return None;
        }
        let words = numerals.spell(whole.unsigned_abs());
        Some(if whole < 0 { format!("{} {words}", numerals.minus()) } else { words })
    }

    /// What the language's grammar makes of `after`, the text that follows a printed value.
    pub fn adjust(&self, printed: Printed<'_>, after: &str) -> Option<Adjustment> {
        let grammar = self.grammar()?;
        let ending = match printed {
            Printed::Digits(number, format) => ending(number, format),
            Printed::Words(words) => Ending::Words(words),
            Printed::Text(text) => Ending::Text(text),
        };
        grammar.adjust(&ending, after)
    }
}

fn ending(number: Number, format: Format) -> Ending<'static> {
    let shown = format.shown(number).digits.absolute.to_string();
    let (whole, fraction) = shown.split_once('.').unwrap_or((&shown, ""));
    let digits = Digits { whole: whole.to_owned(), fraction: fraction.to_owned() };
    match format.unit {
        _ if format.bare => Ending::Digits(digits),
        _ if format.percent => Ending::Percent(digits),
        Some(unit) => Ending::Unit(unit),
        None => Ending::Digits(digits),
    }
}

/// The number's groups of three digits that aren't zero, from the largest, each with its power of a thousand.
fn thousands(number: u64) -> impl Iterator<Item = (usize, usize)> {
    let group = move |power: u32| ((number / 1000_u64.pow(power) % 1000) as usize, power as usize);
    (0..6).rev().map(group).filter(|(group, _)| *group > 0)
}

/// Pairs each name in a table with its value, and leaves out the gaps.
fn valued(names: &[&'static str], value: impl Fn(u32) -> u64) -> Vec<(&'static str, u64)> {
    (0..).zip(names).filter(|(_, name)| !name.is_empty()).map(|(place, name)| (*name, value(place))).collect()
}
