//! The rule on typed numbers: what each stood for when its sentence was written, and whether it still does.

use super::amounts::{Amount, Form, Hedge};
use super::lock::SentenceRecord;
use super::reading::Statement;
use super::reasons::{Cause, Reason, Shift};
use super::settings::{Setting, numbers_of, readable};
use super::subject::Subject;
use super::{derived, guesses};
use crate::expr::{Number, Value};
use crate::locale::Format;
use crate::statements::phrase::are_alike;

/// A number that equals more settings than this is too common to mean any of them.
const MOST_SETTINGS: usize = 8;

/// The expressions that give a typed number.
#[derive(Default)]
struct Tie {
    expressions: Vec<String>,
    /// False if there are none, or if they may well give it by chance.
    is_sure: bool,
}

/// Adds to the record what each number that is typed in the statement stands for.
pub fn record(subject: &Subject<'_>, statement: &Statement<'_>, record: &mut SentenceRecord) {
    for amount in with_printed(statement) {
        let tie = match amount.is_printed {
            true if subject.settings.is_echoed(amount.value) => {
                Tie { expressions: settings(subject, statement, &amount), is_sure: true }
            }
            true => Tie::default(),
            false => explain(subject, statement, &amount),
        };
        if !tie.is_sure && guesses::looks_worked_out(statement, &amount) {
            record.guessed.push(amount.text.clone());
        }
        if !tie.expressions.is_empty() {
            record.typed.entry(amount.text).or_insert(tie.expressions);
        }
    }
}

pub fn check(subject: &Subject<'_>, statement: &Statement<'_>, record: &SentenceRecord) -> Vec<Reason> {
    let (mut reasons, amounts) = (Vec::new(), with_printed(statement));
    for (text, expressions) in &record.typed {
        let Some(amount) = amounts.iter().find(|amount| amount.text == *text) else { continue };
        for expression in expressions {
            let now = subject.settings.evaluate(expression);
            // A name that is gone may only have been renamed.
            let is_renamed =
                now.is_empty() && (!settings(subject, statement, amount).is_empty() || is_measured(subject, amount));
            if !is_renamed && !now.iter().any(|number| amount.is_true_of(*number)) {
                let shown: Vec<String> =
                    now.iter().take(MOST_SETTINGS).map(|number| show(subject, amount, *number)).collect();
                let now = if shown.is_empty() { "–".to_owned() } else { shown.join("; ") };
                let shift = Shift { label: readable(expression), then: show(subject, amount, amount.value), now };
                reasons.push(Reason::new(Cause::Typed, text, [shift]));
                break;
            }
        }
    }
    reasons
}

fn show(subject: &Subject<'_>, amount: &Amount, number: f64) -> String {
    let digits = if number.abs() < 1000.0 { Some(3) } else { None };
    let decimals = if digits.is_none() { Some(0) } else { None };
    let percent = matches!(amount.form, Form::Percent | Form::Fraction);
    subject.locale.number(Number::Float(number), Format { digits, decimals, percent, ..Format::default() })
}

/// Its typed numbers, and those that it has from a program's output, where they may be typed too.
fn with_printed(statement: &Statement<'_>) -> Vec<Amount> {
    let mut amounts = statement.amounts.clone();
    for own in statement.placeholders.iter().filter(|own| own.is_from_output()) {
        let plain = Amount::plain(own.printed.text.clone(), own.tokens.clone(), own.number.0);
        amounts.push(Amount { is_printed: true, ..plain });
    }
    amounts
}

fn explain(subject: &Subject<'_>, statement: &Statement<'_>, amount: &Amount) -> Tie {
    let is_bound = matches!(amount.hedge, Hedge::Above | Hedge::Below);
    let mut expressions =
        if is_bound && amount.step.is_none() { Vec::new() } else { settings(subject, statement, amount) };
    let mut is_sure = !expressions.is_empty();
    // Numbers in code are a formula's or a setting's, and no results.
    if amount.is_in_code {
        return Tie { expressions, is_sure };
    }
    // As in "the two policies". Nearly any pair of numbers gives it.
    let is_count_in_words = amount.in_words && amount.hedge == Hedge::None && amount.value <= 12.0;
    let measured = amount.mention.filter(|_| !is_bound).and_then(|mention| subject.matched(mention));
    let is_known = |expression: &String| amount.form == Form::Plain && expressions.contains(expression);
    match measured.and_then(|expression| scaled(amount, expression, &subject.settings.evaluate(expression))) {
        // The matcher goes by the words around, which may as well name a setting that equals the number.
        Some(expression) if expressions.is_empty() || !(amount.in_words || is_known(&expression)) => {
            expressions.push(expression);
            is_sure = true;
        }
        _ if amount.form == Form::Plain && is_count_in_words => {}
        _ => {
            let derived = derived::explain(subject, statement, amount);
            // A setting is likelier than a sum, unless the sum's terms stand right beside it.
            if amount.form != Form::Plain || expressions.is_empty() || derived.is_plain_to_see() {
                is_sure |= derived.is_sure_of(amount);
                expressions.extend(derived.expressions);
            }
        }
    }
    expressions.dedup();
    Tie { expressions, is_sure }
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

/// The settings that are this very number. A setting changes only when the author edits it, so a match by chance
/// costs little, and all are kept unless the sentence names some.
fn settings(subject: &Subject<'_>, statement: &Statement<'_>, amount: &Amount) -> Vec<String> {
    let is_it = |number: f64| amount.misfit(number) < 1e-9;
    let is_named = |setting: &Setting| {
        let mut words = setting.names.iter().flat_map(|name| &name.words);
        words.any(|own| statement.names.iter().any(|word| are_alike(word, own)))
    };
    let (mut found, factors) = (Vec::new(), unit_factors(subject, statement, amount));
    for setting in &subject.settings.numeric {
        let (numbers, expression) = (numbers_of(&setting.value), &setting.expression);
        let is_list = matches!(setting.value, Value::List(_));
        if (setting.is_seed() && amount.value < 13.0 && !is_named(setting))
            || (setting.is_formula && amount.value <= 1.0 && amount.form == Form::Plain)
        {
            continue;
        }
        if amount.form == Form::Multiple && is_list && !setting.is_formula {
            continue;
        }
        // "One minute" is no setting of 1.
        if numbers.iter().copied().any(is_it) && !(amount.in_words && amount.value == 1.0) {
            found.push((expression.clone(), setting));
        } else if amount.form == Form::Percent && !is_list && numbers.iter().any(|number| is_it(number / 100.0)) {
            found.push((format!("{expression} / 100"), setting));
        } else if let Some(factor) =
            factors.iter().find(|factor| !is_list && numbers.iter().any(|number| is_it(number / **factor)))
        {
            found.push((format!("{expression} / {factor}"), setting));
        } else if amount.form == Form::Plain
            && amount.value > 1.0
            && amount.in_words
            && is_list
            && !setting.is_formula
            && is_it(setting.value.choices().len() as f64)
        {
            found.push((format!("len({expression})"), setting));
        }
    }
    if found.iter().any(|(_, setting)| is_named(setting)) {
        found.retain(|(_, setting)| is_named(setting));
    }
    found.into_iter().map(|(expression, _)| expression).take(MOST_SETTINGS).collect()
}

/// Whether a value or a cell of a table is this very number.
fn is_measured(subject: &Subject<'_>, amount: &Amount) -> bool {
    let values = subject.results.values().flat_map(|(_, value)| numbers_of(value));
    let cells = subject.tables.iter().flat_map(|table| &table.columns).flat_map(|column| column.cells.iter().flatten());
    amount.step.is_some() && values.chain(cells.map(|cell| cell.number)).any(|number| amount.misfit(number) < 1e-9)
}

/// What the amount is multiplied by in a setting that has another unit: "one minute" is 60 seconds, or 60,000 ms.
fn unit_factors(subject: &Subject<'_>, statement: &Statement<'_>, amount: &Amount) -> Vec<f64> {
    let mut after = statement.tokens[amount.tokens.end..].iter().map(String::as_str);
    let Some(unit) = after.find(|token| *token != "-") else { return Vec::new() };
    let mut durations = subject.locale.comparing().into_iter().flat_map(|language| &language.durations);
    let seconds = durations.find(|(words, _)| words.at_start(&[unit]).is_some()).map(|(_, seconds)| *seconds);
    let bytes = |power: i32| vec![libm::exp10(f64::from(3 * power)), libm::exp2(f64::from(10 * power))];
    match (unit, seconds) {
        (_, Some(seconds)) => vec![seconds, 1000.0 * seconds],
        ("s", _) => vec![1000.0],
        ("ms", _) => vec![0.001],
        ("kb" | "kib", _) => bytes(1),
        ("mb" | "mib", _) => bytes(2),
        ("gb" | "gib", _) => bytes(3),
        _ => Vec::new(),
    }
}
