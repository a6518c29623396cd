//! The rule on typed numbers that look worked out, though nothing surely explains them: they may take three numbers or
//! a formula, and what seems to give them may do so by chance. Such a number is in doubt once those near it have moved.

use super::amounts::{Amount, Form, Hedge};
use super::lock::SentenceRecord;
use super::own_numbers::Said;
use super::reading::Statement;
use super::reasons::{Cause, Reason};
use super::subject::Subject;

/// By this share a number of its paragraph has moved, and by this one a cell of its table.
const MOVED: f64 = 0.1;
const CELL_MOVED: f64 = 0.2;

pub fn looks_worked_out(statement: &Statement<'_>, amount: &Amount) -> bool {
    // A year, a port or the number of a standard has no separator, and a size is mostly round.
    let has_separator = amount.text.trim_end_matches(|c: char| !c.is_numeric()).contains(['.', ',']);
    let whole = amount.value as u64;
    let is_odd_count = (6..1000).contains(&whole) && !whole.is_multiple_of(10) && !whole.is_power_of_two();
    let is_reported = !statement.comparisons.is_general && (amount.form != Form::Plain || is_odd_count);
    !amount.is_in_code && !amount.is_printed && (has_separator || amount.hedge == Hedge::About || is_reported)
}

pub fn guessed<'s>(statement: &'s Statement<'_>, record: &SentenceRecord) -> Option<&'s Amount> {
    statement.amounts.iter().find(|amount| record.guessed.contains(&amount.text))
}

/// An exact count, as in "159 keys apart", is wrong as soon as a cell that it comes from moves at all.
pub fn is_doubted_by_cell(amount: &Amount, then: f64, now: f64) -> bool {
    let is_count = amount.form == Form::Plain && amount.hedge == Hedge::None && !amount.in_words;
    has_moved(then, now, if is_count && amount.step == Some(1.0) { 0.0 } else { CELL_MOVED })
}

fn has_moved(then: f64, now: f64, share: f64) -> bool {
    (now - then).abs() > share * then.abs()
}

pub fn in_paragraph(subject: &Subject<'_>, statement: &Statement<'_>, record: &SentenceRecord) -> Option<Reason> {
    let amount = guessed(statement, record)?;
    let own = statement.placeholders.iter().filter_map(|own| Some(Said::of(own, record.numbers.get(&own.tag)?.0)));
    let others = subject.others_in_paragraph(statement);
    let others = others.iter().filter_map(|other| Some(Said::of(other, record.paragraph.get(&other.tag)?.0)));
    let moved = own.chain(others).find(|number| has_moved(number.then, number.now, MOVED))?;
    Some(Reason::new(Cause::Unexplained, &amount.text, [moved.shift(subject.locale)]))
}
