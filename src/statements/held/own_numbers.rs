//! The rules on a sentence's own numbers, which need none of its words and so work in any language: their order,
//! their signs, zero, and the units that `bare` hides.

use std::cmp::Ordering;
use std::ops::Range;

use super::amounts::{Form, Hedge};
use super::lock::SentenceRecord;
use super::reading::{Placeholder, Statement, is_setting};
use super::reasons::{Cause, Reason, Shift};
use super::subject::Subject;
use crate::expr::Number;
use crate::lesson::document::PrintedValue;
use crate::locale::{Format, Locale};
use crate::statements::phrase::{are_alike, fold, is_telling};

/// A number of a sentence, typed or printed, then and now.
struct Said<'a> {
    tokens: Range<usize>,
    then: f64,
    now: f64,
    /// None if it is typed.
    printed: Option<&'a PrintedValue>,
    format: Format,
}

impl<'a> Said<'a> {
    fn of(placeholder: &Placeholder<'a>, then: f64) -> Self {
        let (printed, now) = (placeholder.printed, placeholder.number.0);
        Self { tokens: placeholder.tokens.clone(), then, now, printed: Some(printed), format: printed.format }
    }

    fn show(&self, number: f64, locale: &Locale) -> String {
        locale.number(Number::Float(number), Format { bare: false, ..self.format })
    }

    fn shift(&self, locale: &Locale) -> Shift {
        let label = self.printed.map(PrintedValue::description).unwrap_or_default();
        Shift { label, then: self.show(self.then, locale), now: self.show(self.now, locale) }
    }

    fn is_setting(&self) -> bool {
        self.printed.is_some_and(is_setting)
    }

    fn is_zero(&self, number: f64) -> bool {
        number == 0.0 || self.format.shows_zero(Number::Float(number))
    }
}

pub fn check(subject: &Subject<'_>, statement: &Statement<'_>, record: &SentenceRecord) -> Vec<Reason> {
    let (mut reasons, locale) = (Vec::new(), subject.locale);
    for placeholder in &statement.placeholders {
        if let (Some(then), Some(now)) = (record.units.get(&placeholder.tag), hidden_unit(placeholder))
            && then != now
        {
            let shift = Shift { label: placeholder.printed.description(), then: then.clone(), now: now.to_owned() };
            reasons.push(Reason::new(Cause::Unit, "", [shift]));
        }
    }
    let said = said(statement, record);
    for number in said.iter().filter(|number| number.then != number.now) {
        if number.is_zero(number.then) != number.is_zero(number.now) {
            reasons.push(Reason::new(Cause::Zero, "", [number.shift(locale)]));
        } else if !number.is_zero(number.now) && (number.then < 0.0) != (number.now < 0.0) {
            reasons.push(Reason::new(Cause::Sign, "", [number.shift(locale)]));
        }
    }
    // Numbers that a reader sees as equal are equal.
    let order = |a: (&Said<'_>, f64), b: (&Said<'_>, f64)| {
        let looks_equal =
            [a.0, b.0].iter().any(|own| own.printed.is_some() && own.show(a.1, locale) == own.show(b.1, locale));
        if looks_equal { Ordering::Equal } else { a.1.total_cmp(&b.1) }
    };
    let flipped = pairs(&said).find(|(a, b)| {
        (a.then != a.now || b.then != b.now)
            && order((a, a.then), (b, b.then)) != order((a, a.now), (b, b.now))
            && are_comparable(subject, statement, a, b)
    });
    reasons.extend(flipped.map(|(a, b)| Reason::new(Cause::Order, "", [a.shift(locale), b.shift(locale)])));
    reasons
}

/// Whether two of its numbers could change order.
pub fn has_comparable(subject: &Subject<'_>, statement: &Statement<'_>, record: &SentenceRecord) -> bool {
    let said = said(statement, record);
    let is_measured = |number: &Said<'_>| number.printed.is_some() && !number.is_setting();
    pairs(&said).any(|(a, b)| (is_measured(a) || is_measured(b)) && are_comparable(subject, statement, a, b))
}

/// The percent sign or the unit that a `bare` leaves out; empty where there is none.
pub fn hidden_unit(placeholder: &Placeholder<'_>) -> Option<&'static str> {
    let format = placeholder.printed.format;
    format.bare.then(|| format.symbol(Number::Float(placeholder.number.0)).unwrap_or_default())
}

pub fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(move |(place, a)| items[place + 1..].iter().map(move |b| (a, b)))
}

/// In the order of the sentence.
fn said<'a>(statement: &Statement<'a>, record: &SentenceRecord) -> Vec<Said<'a>> {
    let mut said = Vec::new();
    for placeholder in &statement.placeholders {
        said.extend(record.numbers.get(&placeholder.tag).map(|then| Said::of(placeholder, then.0)));
    }
    for amount in statement.amounts.iter().filter(|amount| !amount.is_printed) {
        // A small number in words mostly counts things of the text itself, as in "the two policies".
        let is_count = amount.in_words && amount.value < 10.0 && amount.hedge == Hedge::None;
        if matches!(amount.form, Form::Plain | Form::Percent) && !is_count {
            let format = Format { percent: amount.form == Form::Percent, digits: Some(9), ..Format::default() };
            let (then, now) = (amount.value, amount.value);
            said.push(Said { tokens: amount.tokens.clone(), then, now, printed: None, format });
        }
    }
    said.sort_by_key(|number| number.tokens.start);
    said
}

/// Whether they are of one kind, so that a reader may take the sentence to say which is greater. `a` comes first.
fn are_comparable(subject: &Subject<'_>, statement: &Statement<'_>, a: &Said<'_>, b: &Said<'_>) -> bool {
    let has_other_unit = a.format.unit.zip(b.format.unit).is_some_and(|(a, b)| a != b);
    if a.format.percent != b.format.percent || has_other_unit {
        return false;
    }
    let same_column = subject.have_same_column(a.printed, b.printed);
    let same_noun = noun_after(statement, a).zip(noun_after(statement, b)).map(|(a, b)| are_alike(&a, &b));
    if same_column == Some(true) || same_noun == Some(true) {
        return true;
    }
    let between = &statement.tokens[a.tokens.end.min(b.tokens.start)..b.tokens.start];
    let words_between = between.iter().filter(|token| token.starts_with(char::is_alphabetic)).count();
    let is_parted = between.iter().any(|token| ["", ",", ";", ":", "|"].contains(&token.as_str()));
    // As in "from 151 to 140".
    let are_joined = words_between <= 2 && !is_parted && same_noun.is_none();
    let compares = statement.comparisons.order.is_some();
    let are_both_results = [a, b].iter().all(|number| number.printed.is_some() && !number.is_setting());
    let are_alone = statement.placeholders.len() + statement.amounts.len() == 2;
    match (same_column, same_noun) {
        _ if are_joined => true,
        // The words after them may be no nouns at all, and in this language nothing tells us whether it compares.
        _ if subject.locale.comparing().is_none() && are_alone => a.is_setting() == b.is_setting(),
        (None, _) if are_both_results => same_noun.is_none() || are_alone,
        (_, None) => compares && (are_alone || are_both_results),
        _ => compares && are_alone && a.is_setting() == b.is_setting(),
    }
}

/// The word after a number and its suffix, which often says what it counts.
fn noun_after(statement: &Statement<'_>, number: &Said<'_>) -> Option<String> {
    let next = fold(statement.tokens.get(number.tokens.end)?);
    (next.chars().count() > 1 && is_telling(&next)).then_some(next)
}
