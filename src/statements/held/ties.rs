//! The rule on typed numbers: what each may have stood for when its sentence was written, and whether it still does.

use super::amounts::{Amount, Form, Hedge};
use super::derived;
use super::lock::SentenceRecord;
use super::movement::Movement;
use super::nearby::Nearby;
use super::reading::Statement;
use super::reasons::{Cause, Doubt, Reason, Shift};
use super::settings::{Setting, numbers_of, readable};
use super::subject::Subject;
use crate::expr::{Number, Value};
use crate::locale::Format;
use crate::maps::IndexMap;

/// A number that equals more settings than this is too common to mean any of them.
const MOST_SETTINGS: usize = 8;
/// With this chance, an explanation is taken for the right one.
pub const LIKELY: f64 = 0.5;
/// The weights of explanations that aren't near: a result that the matcher finds by its words and digits, a setting
/// that the sentence names, and one that it doesn't. If a tag prints that one elsewhere, the author knows how to.
const MATCHED: f64 = 1.0;
const NAMED_SETTING: f64 = 0.6;
const UNPRINTED_SETTING: f64 = 0.2;
const PRINTED_SETTING: f64 = 0.03;
/// The weight of a number's being a row's key or the count of the rows. It then stands for itself.
const OF_ROWS: f64 = 0.5;

/// Adds to the record what each number that is typed in the statement may stand for.
pub fn record(subject: &Subject<'_>, statement: &Statement<'_>, nearby: &[Nearby<'_>], record: &mut SentenceRecord) {
    for amount in amounts_of(statement) {
        let mut chances = match amount.is_printed {
            true if subject.settings.is_echoed(amount.value) => {
                settings(subject, statement, &amount).into_iter().map(|(expression, _)| (expression, 1.0)).collect()
            }
            true => IndexMap::default(),
            false => explain(subject, statement, &amount, nearby),
        };
        chances.values_mut().for_each(|chance| *chance = (*chance * 100.0).round() / 100.0);
        chances.retain(|expression, chance| {
            *chance > 0.0 && holds(subject, &amount, expression, &subject.settings.evaluate(expression))
        });
        if !chances.is_empty() {
            record.typed.insert(amount.text, chances);
        }
    }
}

/// For each typed number, the chance that it stood for something that it no longer is.
pub fn broken(subject: &Subject<'_>, statement: &Statement<'_>, record: &SentenceRecord) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for amount in amounts_of(statement) {
        let mut doubt: Option<Doubt> = None;
        for (expression, chance) in record.typed.get(&amount.text).into_iter().flatten() {
            let now = subject.settings.evaluate(expression);
            // A name that is gone may only have been renamed.
            let is_renamed =
                now.is_empty() && (!settings(subject, statement, &amount).is_empty() || is_measured(subject, &amount));
            if !is_renamed && !holds(subject, &amount, expression, &now) {
                let reason = || Reason::new(Cause::Typed, &amount.text, [shift(subject, &amount, expression, &now)]);
                doubt.get_or_insert_with(|| Doubt { chance: 0.0, reason: reason() }).chance += chance;
            }
        }
        // An unlikely explanation isn't stated as a fact.
        if let Some(doubt) = doubt.as_mut().filter(|doubt| doubt.chance < LIKELY) {
            doubt.reason.cause = Cause::Unexplained;
        }
        doubts.extend(doubt);
    }
    doubts
}

/// A typed number that nothing explains may still come from the numbers near it, by three of them or by a formula.
pub fn unexplained(statement: &Statement<'_>, record: &SentenceRecord, movement: &Movement<'_>) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for amount in statement.amounts.iter().filter(|amount| may_be_worked_out(amount)) {
        let explained = explained(amount, record);
        // A ratio stays as it is where everything grows alike.
        let (finding, weight) = match amount.form {
            Form::Plain if amount.counts_things() => (movement.shifted(), 0.07),
            Form::Plain if amount.is_small_count() && amount.units.is_empty() => (movement.shifted(), 0.2),
            Form::Plain => (movement.moved(), 0.5),
            Form::Percent | Form::Fraction | Form::Multiple => (movement.shifted(), 0.65),
        };
        // Where we know which two numbers it is about, its explanation is the right one.
        let unexplained =
            if explained > LIKELY { (1.0 - explained).max(0.0) * (1.0 - movement.certainty) } else { 1.0 - explained };
        doubts.extend(movement.doubt(finding, weight * unexplained, Cause::Unexplained, &amount.text));
    }
    doubts
}

/// Or it was worked out from a setting that its paragraph gives, and then it may well be round.
pub fn of_edited_setting(statement: &Statement<'_>, record: &SentenceRecord, movement: &Movement<'_>) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for amount in &statement.amounts {
        let is_count = amount.is_small_count() && amount.units.is_empty();
        if !is_count && !amount.is_level() && !amount.is_in_code && !amount.is_printed {
            let weight = 0.3 * (1.0 - explained(amount, record));
            doubts.extend(movement.doubt(movement.edited(), weight, Cause::Unexplained, &amount.text));
        }
    }
    doubts
}

fn explained(amount: &Amount, record: &SentenceRecord) -> f64 {
    record.typed.get(&amount.text).into_iter().flat_map(IndexMap::values).sum()
}

/// A year, a port or the number of a standard has no separator, a size is mostly round, and 95% is a level.
fn may_be_worked_out(amount: &Amount) -> bool {
    let has_separator = amount.text.trim_end_matches(|c: char| !c.is_numeric()).contains(['.', ',']);
    let whole = amount.value as u64;
    let is_odd_count = whole < 1000 && !whole.is_multiple_of(10) && !whole.is_power_of_two();
    let is_result = match amount.form {
        Form::Plain => has_separator || is_odd_count || amount.is_small_count() || amount.hedge != Hedge::None,
        Form::Percent => !amount.is_level(),
        Form::Fraction | Form::Multiple => true,
    };
    is_result && amount.value != 0.0 && !amount.is_in_code && !amount.is_printed
}

/// `numbers` are what the expression gives.
fn holds(subject: &Subject<'_>, amount: &Amount, expression: &str, numbers: &[f64]) -> bool {
    // In "it never holds more than 30", the 30 is the limit itself, and not something that the limit exceeds.
    let is_limit = matches!(amount.hedge, Hedge::Above | Hedge::Below)
        && subject.settings.numeric.iter().any(|setting| setting.expression == expression);
    numbers.iter().any(|number| if is_limit { amount.misfit(*number) < 1e-9 } else { amount.is_true_of(*number) })
}

fn shift(subject: &Subject<'_>, amount: &Amount, expression: &str, now: &[f64]) -> Shift {
    let show = |number: &f64| {
        let digits = if number.abs() < 1000.0 { Some(3) } else { None };
        let decimals = if digits.is_none() { Some(0) } else { None };
        let percent = matches!(amount.form, Form::Percent | Form::Fraction);
        subject.locale.number(Number::Float(*number), Format { digits, decimals, percent, ..Format::default() })
    };
    let shown: Vec<String> = now.iter().take(MOST_SETTINGS).map(show).collect();
    let now = if shown.is_empty() { "–".to_owned() } else { shown.join("; ") };
    // The lock has the typed number, which may be only near what was measured.
    let sign = match amount.hedge {
        Hedge::Above => "> ",
        Hedge::Below => "< ",
        Hedge::None if amount.step.is_some() => "",
        Hedge::None | Hedge::About => "≈ ",
    };
    Shift { label: readable(expression), then: format!("{sign}{}", show(&amount.value)), now }
}

/// Its typed numbers, and those that it has from a program's output, where they may be typed too. Each text comes once.
fn amounts_of(statement: &Statement<'_>) -> Vec<Amount> {
    let from_output = statement.placeholders.iter().filter(|own| own.is_from_output()).map(|own| Amount {
        is_printed: true,
        ..Amount::plain(own.printed.text.clone(), own.tokens.clone(), own.number.0)
    });
    let mut amounts: Vec<Amount> = Vec::new();
    for amount in statement.amounts.iter().cloned().chain(from_output) {
        if !amounts.iter().any(|earlier| earlier.text == amount.text) {
            amounts.push(amount);
        }
    }
    amounts
}

/// Expressions that give the amount, each with its chance. The likeliest comes first.
fn explain(
    subject: &Subject<'_>,
    statement: &Statement<'_>,
    amount: &Amount,
    nearby: &[Nearby<'_>],
) -> IndexMap<String, f64> {
    let is_bound = matches!(amount.hedge, Hedge::Above | Hedge::Below);
    let mut weights = if is_bound && amount.step.is_none() { Vec::new() } else { settings(subject, statement, amount) };
    if derived::names_or_counts_rows(subject, amount, nearby) {
        weights.push((amount.value.to_string(), OF_ROWS));
    }
    // Numbers in code are a formula's or a setting's, and no results.
    let matched = amount.mention.filter(|_| !is_bound && !amount.is_in_code).and_then(|own| subject.matched(own));
    let matched = matched.and_then(|expression| scaled(amount, expression, &subject.settings.evaluate(expression)));
    weights.extend(matched.map(|expression| (expression, MATCHED)));

    let rivals = weights.iter().map(|(_, weight)| weight).sum();
    let (derived, all) = derived::explain(subject, amount, if amount.is_in_code { &[] } else { nearby }, rivals);
    let derived =
        derived.iter().map(|own| (own.with_terms(&own.terms[0].expression, &own.terms[1].expression), own.chance));
    let mut chances: IndexMap<String, f64> = IndexMap::default();
    for (expression, chance) in
        weights.into_iter().map(|(expression, weight)| (expression, weight / all)).chain(derived)
    {
        *chances.entry(expression).or_default() += chance;
    }
    chances.sort_by(|_, a, _, b| b.total_cmp(a));
    chances
}

/// The expression in the amount's own terms, if one of its numbers is the amount: `x / 100` where 92 is typed as 92%.
fn scaled(amount: &Amount, expression: &str, numbers: &[f64]) -> Option<String> {
    let gives = |factor: f64| numbers.iter().any(|number| amount.is_true_of(number * factor));
    match amount.form {
        _ if gives(1.0) => Some(expression.to_owned()),
        Form::Percent if numbers.len() == 1 && gives(0.01) => Some(format!("{expression} / 100")),
        Form::Plain if numbers.len() == 1 && gives(100.0) => Some(format!("100 * {expression}")),
        _ => None,
    }
}

/// The settings that are this very number, wherever the lesson speaks of them, each with its weight.
fn settings(subject: &Subject<'_>, statement: &Statement<'_>, amount: &Amount) -> Vec<(String, f64)> {
    let mut found = Vec::new();
    for setting in &subject.settings.numeric {
        let is_named = setting.is_named_in(&statement.names);
        let needs_its_name = amount.value < 13.0 && (setting.is_seed() || subject.is_shared_text(statement));
        if needs_its_name && !is_named {
            continue;
        }
        if let Some(expression) = as_amount(setting, amount) {
            let unnamed = if subject.prints(&setting.value) { PRINTED_SETTING } else { UNPRINTED_SETTING };
            found.push((expression, if is_named { NAMED_SETTING } else { unnamed }));
        }
    }
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found.truncate(MOST_SETTINGS);
    found
}

/// The expression that makes the amount of this setting, if there is one.
fn as_amount(setting: &Setting, amount: &Amount) -> Option<String> {
    let (numbers, expression) = (numbers_of(&setting.value), &setting.expression);
    let has_it = |size: f64| numbers.iter().any(|number| amount.misfit(number / size) < 1e-9);
    let is_list = matches!(setting.value, Value::List(_)) && !setting.is_formula;
    let is_one = amount.form == Form::Plain && amount.value <= 1.0;
    if (setting.is_formula && is_one) || (is_list && amount.form == Form::Multiple) {
        return None;
    }
    // "One minute" is no setting of 1.
    if has_it(1.0) && !(is_one && amount.in_words) {
        return Some(expression.clone());
    }
    if is_list {
        let counts_them = amount.is_small_count() && amount.in_words && amount.value == numbers.len() as f64;
        return (counts_them && !is_one).then(|| format!("len({expression})"));
    }
    let percent = (amount.form == Form::Percent).then_some(100.0);
    let size = percent.into_iter().chain(amount.units.iter().copied()).find(|size| has_it(*size));
    size.filter(|_| !setting.is_formula).map(|size| format!("{expression} / {size}"))
}

/// Whether a value or a cell of a table is this very number.
fn is_measured(subject: &Subject<'_>, amount: &Amount) -> bool {
    let values = subject.results.values().flat_map(|(_, value)| numbers_of(value));
    let cells = subject.tables.iter().flat_map(|table| &table.columns).flat_map(|column| column.cells.iter().flatten());
    amount.step.is_some() && values.chain(cells.map(|cell| cell.number)).any(|number| amount.misfit(number) < 1e-9)
}
