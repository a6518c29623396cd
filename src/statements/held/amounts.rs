//! The numbers that are typed into a sentence, in digits or words or as a fraction or a multiple, and how exactly
//! each is meant.

use std::ops::Range;

use crate::locale::{Beside, Comparing, Locale, Phrases, TypedNumber};
use crate::statements::markdown::passages;
use crate::statements::prose::Prose;
use crate::statements::sentences::{Shape, sentences};

#[derive(Debug, Clone)]
pub struct Amount {
    /// As it is typed.
    pub text: String,
    /// Its place among the sentence's tokens.
    pub tokens: Range<usize>,
    /// 0.92 for 92%.
    pub value: f64,
    pub form: Form,
    pub hedge: Hedge,
    /// The worth of its last digit. None for a word such as "half".
    pub step: Option<f64>,
    /// Its index among the lesson's typed numbers, if it is one of them.
    pub mention: Option<usize>,
    /// If a unit follows it: how many of each other unit of that kind make one of it, such as 60 for minutes.
    pub units: Vec<f64>,
    pub in_words: bool,
    /// Or it is a small constant of a formula in the text, as in "n / 2".
    pub is_in_code: bool,
    /// A program prints it, but from a text of its own, so that it follows no setting.
    pub is_printed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    Percent,
    /// "A third", "one in four".
    Fraction,
    /// "Twice", "1.7 times".
    Multiple,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hedge {
    None,
    About,
    Above,
    Below,
}

/// By this factor a number may miss a rough amount when the sentence is written, and by this one later.
const ROUGHLY: f64 = 1.13;
const STILL_ROUGHLY: f64 = 1.15;
/// Nobody writes "more than half" of nine tenths.
const NEAR_A_BOUND: f64 = 1.5;

impl Amount {
    pub fn plain(text: String, tokens: Range<usize>, value: f64) -> Self {
        let (form, hedge) = (Form::Plain, Hedge::None);
        Self {
            text,
            tokens,
            value,
            form,
            hedge,
            step: Some(1.0),
            mention: None,
            units: Vec::new(),
            in_words: false,
            is_in_code: false,
            is_printed: false,
        }
    }

    pub fn typed(text: String, tokens: Range<usize>, number: &TypedNumber, mention: usize) -> Self {
        let unit = if number.percent { 0.01 } else { 1.0 };
        Self {
            form: if number.percent { Form::Percent } else { Form::Plain },
            step: Some(unit * libm::exp10(f64::from(number.scale) - f64::from(number.decimals))),
            mention: Some(mention),
            in_words: number.in_words,
            ..Self::plain(text, tokens, number.quantity() * unit)
        }
    }

    /// Such a number mostly counts things of the text itself, as in "the two policies".
    pub fn is_small_count(&self) -> bool {
        self.form == Form::Plain && self.hedge == Hedge::None && self.value.abs() <= 12.0 && self.step >= Some(1.0)
    }

    /// All the more so in words, and with no unit.
    pub fn counts_things(&self) -> bool {
        self.is_small_count() && self.in_words && self.units.is_empty()
    }

    /// Such a percent is mostly named for its own sake, as a confidence level is.
    pub fn is_level(&self) -> bool {
        self.form == Form::Percent
            && self.hedge == Hedge::None
            && [0.95, 0.99].iter().any(|level| self.misfit(*level) < 1e-9)
    }

    /// Whether an author who had this number would have typed the amount.
    pub fn describes(&self, number: f64) -> bool {
        let ratio = number / self.value;
        match self.hedge {
            Hedge::Above => (1.0..NEAR_A_BOUND).contains(&ratio),
            Hedge::Below => (1.0 / NEAR_A_BOUND..=1.0).contains(&ratio),
            Hedge::None | Hedge::About => self.is_within(number, ROUGHLY),
        }
    }

    /// Whether the amount is still true of this number.
    pub fn is_true_of(&self, number: f64) -> bool {
        match self.hedge {
            Hedge::Above => number >= self.value,
            Hedge::Below => number <= self.value,
            Hedge::None | Hedge::About => self.is_within(number, STILL_ROUGHLY),
        }
    }

    fn is_within(&self, number: f64, factor: f64) -> bool {
        let is_near = (1.0 / factor..=factor).contains(&(number / self.value));
        let Some(step) = self.step else { return is_near };
        let rounds_to_it = (number - self.value).abs() <= step * 0.500_001;
        // "Three times" is as loose as "twice", and "about 41.3" is less loose than "about 40".
        let is_loose = self.hedge == Hedge::About || (self.form == Form::Multiple && step >= 1.0 && self.value < 5.0);
        rounds_to_it || (is_loose && is_near && (number - self.value).abs() <= self.slack(step) * factor)
    }

    /// How far "about" reaches: one and a half of its last digit, or one of the last that isn't a closing zero.
    fn slack(&self, step: f64) -> f64 {
        let mut place = step;
        while place < self.value.abs() && (self.value / (place * 10.0)).fract().abs() < 1e-9 {
            place *= 10.0;
        }
        // "About 98%" says how much is lacking, and is no longer true of 99.9%.
        let is_nearly_all = self.form == Form::Percent && (0.9..1.0).contains(&self.value);
        if is_nearly_all { ((1.0 - self.value) / 3.0).max(step / 2.0) } else { place.max(1.5 * step) }
    }

    /// How far a number is from it, from 0 for the very same.
    pub fn misfit(&self, number: f64) -> f64 {
        (number - self.value).abs() / self.value.abs().max(f64::MIN_POSITIVE)
    }
}

/// For each typed number of a text that has no tags. There is none for a part of a fraction, as in "one in four", nor
/// for a mere "one".
pub fn amounts_of(markdown: &str, prose: &Prose, locale: &Locale) -> Vec<Option<Amount>> {
    let mentions = &prose.mentions;
    let typed =
        |index: usize, tokens| Amount::typed(mentions[index].text.clone(), tokens, &mentions[index].number, index);
    let mut found: Vec<Option<Amount>> = (0..mentions.len()).map(|index| Some(typed(index, 0..0))).collect();
    for sentence in sentences(&passages(markdown)).iter().filter(|sentence| sentence.shape != Shape::OutputLine) {
        let range = sentence.range();
        let first = mentions.partition_point(|mention| mention.range.end <= range.start);
        let own = first..mentions.partition_point(|mention| mention.range.start < range.end).max(first);
        let numbers = own.clone().map(|index| typed(index, sentence.tokens_in(&mentions[index].range)));
        let numbers = numbers.filter(|number| !number.tokens.is_empty()).collect();
        let (words, texts): (Vec<&str>, Vec<&str>) =
            sentence.tokens.iter().map(|token| (token.folded.as_str(), token.text.as_str())).unzip();
        found[own].fill(None);
        for amount in amounts(numbers, &words, &texts, locale.comparing()) {
            if let Some(index) = amount.mention {
                found[index] = Some(amount);
            }
        }
    }
    found
}

/// `numbers` are those in digits and in number words, in order. `words` are the sentence's folded tokens, with an empty
/// one for each that is guarded or printed by a tag.
pub fn amounts(numbers: Vec<Amount>, words: &[&str], texts: &[&str], language: Option<&Comparing>) -> Vec<Amount> {
    let with_units = |amount: Amount| Amount { units: units_after(&words[amount.tokens.end..], language), ..amount };
    let Some(language) = language else { return numbers.into_iter().map(with_units).collect() };
    let mut amounts = Vec::new();
    let mut numbers = numbers.into_iter().peekable();
    let mut at = 0;
    while at < words.len() {
        while numbers.next_if(|number| number.tokens.start < at).is_some() {}
        if let Some(length) = language.no_amounts.at_start(&words[at..]) {
            at += length;
            continue;
        }
        let found = match proportion(&words[at..], language) {
            _ if let Some(length) = half_of_unit(&words[at..], language) => Some(Amount {
                step: Some(0.1),
                in_words: true,
                ..Amount::plain(texts[at..at + length].join(" "), at..at + length, 0.5)
            }),
            None if let Some(length) = language.single.at_start(&words[at..]) => {
                Some(Amount { in_words: true, ..Amount::plain(texts[at..at + length].join(" "), at..at + length, 1.0) })
            }
            Some((length, value)) => Some(Amount {
                form: if value < 1.0 { Form::Fraction } else { Form::Multiple },
                step: None,
                in_words: true,
                ..Amount::plain(texts[at..at + length].join(" "), at..at + length, value)
            }),
            None if let Some(fraction) = fraction_in_digits(at, numbers.peek(), words, texts, language) => {
                Some(fraction)
            }
            None if is_bounded_unit(at, words, language) => {
                Some(Amount { in_words: true, ..Amount::plain(texts[at..at + 2].join(" "), at..at + 1, 1.0) })
            }
            None => {
                let number = numbers.next_if(|number| number.tokens.start == at);
                number.map(|number| with_what_follows(number, numbers.peek(), words, texts, language))
            }
        };
        at = found.as_ref().map_or(0, |amount| amount.tokens.end).max(at + 1);
        if let Some(mut amount) = found.map(with_units) {
            amount.hedge = hedge(&amount.tokens, words, language);
            amount.is_in_code |= is_constant_of_formula(&amount, words);
            // "One" is an article or a pronoun far more often than a count, unless it is "one minute" or "just one".
            let is_one =
                amount.mention.is_some() && amount.in_words && amount.form == Form::Plain && amount.value == 1.0;
            let is_stressed = language.sole.before.at_end(&words[..amount.tokens.start])
                || language.sole.after.at_start(&words[amount.tokens.end..]).is_some();
            if !is_one || is_stressed || amount.units.iter().any(|size| [8.0, 60.0].contains(size)) {
                amounts.push(amount);
            }
        }
    }
    amounts
}

fn is_constant_of_formula(amount: &Amount, words: &[&str]) -> bool {
    const OPERATORS: [&str; 8] = ["/", "+", "−", "^", "·", "√", "ln", "log"];
    let beside = [amount.tokens.start.checked_sub(1), Some(amount.tokens.end)];
    let is_operand = beside.into_iter().filter_map(|at| words.get(at?)).any(|word| OPERATORS.contains(word));
    is_operand && !amount.in_words && amount.value.fract() == 0.0 && amount.value.abs() <= 4.0
}

/// See [`Amount::units`]. `words` are those after the number.
fn units_after(words: &[&str], language: Option<&Comparing>) -> Vec<f64> {
    const SECONDS: [f64; 5] = [0.001, 1.0, 60.0, 3600.0, 86400.0];
    let Some(unit) = words.iter().copied().find(|word| *word != "-") else { return Vec::new() };
    let mut durations = language.into_iter().flat_map(|language| &language.durations);
    let in_words = durations.find(|(names, _)| names.at_start(&[unit]).is_some()).map(|(_, seconds)| *seconds);
    let time = |seconds: f64| SECONDS.iter().map(|other| seconds / other).filter(|size| *size > 1.0).collect();
    let bytes = |power: i32| vec![libm::exp10(f64::from(3 * power)), libm::exp2(f64::from(10 * power))];
    match (unit, in_words) {
        ("ms", _) | (_, Some(..1.0)) => vec![0.001],
        (_, Some(seconds)) => time(seconds),
        ("s", _) => time(1.0),
        _ if unit.starts_with("byte") || unit.starts_with("bayt") => vec![8.0],
        ("kb" | "kib", _) => bytes(1),
        ("mb" | "mib", _) => bytes(2),
        ("gb" | "gib", _) => bytes(3),
        _ => Vec::new(),
    }
}

/// The length of the words before the unit in "half an hour", which is no share of anything.
fn half_of_unit(words: &[&str], language: &Comparing) -> Option<usize> {
    language.half.at_start(words).filter(|length| !units_after(&words[*length..], Some(language)).is_empty())
}

/// The length and the value of the fraction or the multiple that `words` start with.
fn proportion(words: &[&str], language: &Comparing) -> Option<(usize, f64)> {
    let find = |lists: &[(Phrases, f64)], words: &[&str]| {
        lists.iter().find_map(|(phrases, value)| Some((phrases.at_start(words)?, *value)))
    };
    let fraction = || {
        let (first, second) = match language.is_denominator_first {
            true => (&language.denominators, &language.numerators),
            false => (&language.numerators, &language.denominators),
        };
        let (length, one) = find(first, words)?;
        let length = length + usize::from(words.get(length) == Some(&"-"));
        let (more, other) = find(second, &words[length..])?;
        Some((length + more, one.min(other) / one.max(other)))
    };
    fraction().or_else(|| find(&language.proportions, words))
}

/// As in "binde 4".
fn fraction_in_digits(
    at: usize,
    next: Option<&Amount>,
    words: &[&str],
    texts: &[&str],
    language: &Comparing,
) -> Option<Amount> {
    let part =
        next.filter(|next| language.is_denominator_first && next.tokens.start == at + 1 && next.form == Form::Plain)?;
    let (_, whole) = language.denominators.iter().find(|(phrases, _)| phrases.at_start(&words[at..]).is_some())?;
    let fraction = Amount::plain(format!("{} {}", texts[at], part.text), at..part.tokens.end, part.value / whole);
    Some(Amount { form: Form::Fraction, step: None, ..fraction })
}

/// As in "over an hour", where the article is a number.
fn is_bounded_unit(at: usize, words: &[&str], language: &Comparing) -> bool {
    let is_duration = |(names, _): &(Phrases, f64)| names.at_start(&words[at + 1..]).is_some();
    language.articles.at_start(&words[at..]).is_some()
        && language.durations.iter().any(is_duration)
        && [&language.above, &language.below].iter().any(|bound| bound.before.at_end(&words[..at]))
}

/// Makes a multiple of "3 times", and a fraction of "one in four".
fn with_what_follows(
    number: Amount,
    next: Option<&Amount>,
    words: &[&str],
    texts: &[&str],
    language: &Comparing,
) -> Amount {
    let (start, end) = (number.tokens.start, number.tokens.end);
    if number.form != Form::Plain {
        return number;
    }
    if let Some(length) = language.times.at_start(&words[end..]) {
        let text = format!("{} {}", number.text, texts[end..end + length].concat());
        return Amount { text, tokens: start..end + length, form: Form::Multiple, ..number };
    }
    if let Some(length) = language.factor.length_at_end(&words[..start]) {
        return Amount { tokens: start - length..end, form: Form::Multiple, ..number };
    }
    // As in "dokuz sorgudan biri".
    let part = language.parts_of.iter().find_map(|(phrases, part)| Some((phrases.at_start(&words[end..])?, *part)));
    if let Some((length, part)) = part.filter(|(_, part)| number.value > *part) {
        let text = format!("{} {}", number.text, texts[end..end + length].join(" "));
        return Amount {
            form: Form::Fraction,
            step: None,
            ..Amount::plain(text, start..end + length, part / number.value)
        };
    }
    // A noun may come first, as in "one request in five".
    let out_of = |skipped: usize| Some(skipped + language.out_of.at_start(words.get(end + skipped..)?)?);
    match (out_of(0).or_else(|| out_of(1).filter(|_| number.in_words || next.is_some_and(|next| next.in_words))), next)
    {
        (Some(length), Some(whole))
            if whole.tokens.start == end + length && number.value < 10.0 && whole.value > number.value =>
        {
            let text = format!("{} {} {}", number.text, texts[end..end + length].join(" "), whole.text);
            let fraction = Amount::plain(text, start..whole.tokens.end, number.value / whole.value);
            Amount { form: Form::Fraction, step: None, ..fraction }
        }
        _ => number,
    }
}

fn hedge(tokens: &Range<usize>, words: &[&str], language: &Comparing) -> Hedge {
    // What follows may start in the amount's last word, as in "yarısından fazla", or after a suffix or a unit.
    const REACH: usize = 4;
    let ends_clause = |word: &&str| [",", ";", ":", ".", "(", ")"].contains(word) || word.starts_with(char::is_numeric);
    let reach = words[tokens.end..].iter().take(REACH - 1).take_while(|word| !ends_clause(word)).count();
    let before = words[..tokens.start].strip_suffix(&["a"]).unwrap_or(&words[..tokens.start]);
    // What a formula gives is exact, though a result may be said to lie near it.
    if before.last() == Some(&"=") {
        return Hedge::None;
    }
    let stands_beside = |beside: &Beside| {
        beside.before.at_end(before)
            || (tokens.end - 1..tokens.end + reach).any(|at| beside.after.at_start(&words[at..]).is_some())
    };
    let hedges = [(&language.about, Hedge::About), (&language.below, Hedge::Below), (&language.above, Hedge::Above)];
    hedges.into_iter().find(|(beside, _)| stands_beside(beside)).map_or(Hedge::None, |(_, hedge)| hedge)
}
