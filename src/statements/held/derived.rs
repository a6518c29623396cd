//! Explains a typed number as a ratio, a share or a difference of numbers near it, or as one of them, rounded.
//!
//! Among many numbers some pair always fits, so each explanation has a cost, and only the cheapest are kept. A pair is
//! cheap if the sentence or its paragraph has both numbers, or names their rows and column.

use super::amounts::{Amount, Form, Hedge};
use super::operands::{Operand, operands};
use super::reading::Statement;
use super::subject::Subject;

/// No explanation may cost more than this.
const MOST_COST: f64 = 4.6;
/// One that costs this little more than the cheapest may as well be the right one, and is kept too.
const AS_CHEAP: f64 = 0.3;
const MOST_KEPT: usize = 3;

/// A way to work a number out. `a` and `b` stand for the operands.
struct Formula {
    text: &'static str,
    gives: fn(f64, f64) -> f64,
    forms: &'static [Form],
    /// What both operands must be out of, if they must be shares.
    whole: Option<f64>,
    cost: f64,
}

const fn formula(text: &'static str, gives: fn(f64, f64) -> f64, forms: &'static [Form], cost: f64) -> Formula {
    Formula { text, gives, forms, whole: None, cost }
}

const SHARES: &[Form] = &[Form::Percent, Form::Fraction];
const OF_TWO: [Formula; 10] = [
    formula("a / b", |a, b| a / b, &[Form::Percent, Form::Fraction, Form::Multiple], 0.0),
    formula("1 - a / b", |a, b| 1.0 - a / b, SHARES, 0.1),
    formula("a / b - 1", |a, b| a / b - 1.0, SHARES, 0.1),
    formula("a - b", |a, b| a - b, &[Form::Plain], 0.2),
    formula("a / b", |a, b| a / b, &[Form::Plain], 0.5),
    formula("a + b", |a, b| a + b, &[Form::Plain], 0.7),
    formula("a * b", |a, b| a * b, &[Form::Plain], 0.7),
    // Differences in percentage points.
    Formula { whole: Some(1.0), ..formula("100 * (a - b)", |a, b| 100.0 * (a - b), &[Form::Plain], 0.2) },
    Formula { whole: Some(1.0), ..formula("a - b", |a, b| a - b, &[Form::Percent], 0.6) },
    Formula { whole: Some(100.0), ..formula("(a - b) / 100", |a, b| (a - b) / 100.0, &[Form::Percent], 0.6) },
];

pub fn explain(subject: &Subject<'_>, statement: &Statement<'_>, amount: &Amount) -> Vec<String> {
    let operands = operands(subject, statement, amount);
    let mut found: Vec<(f64, String, [&Operand<'_>; 2])> = Vec::new();
    let mut consider = |cost: f64, text: &str, number: f64, operands| {
        if amount.describes(number) {
            found.push((cost + cost_of_vagueness(amount) + amount.misfit(number), text.to_owned(), operands));
        }
    };
    for a in &operands {
        for (text, number, cost) in of_one(a, amount) {
            consider(a.cost + cost, &text, number, [a, a]);
        }
        let is_of_a_kind = |b: &&Operand<'_>| b.whole == a.whole && b.number != a.number && a.number * b.number != 0.0;
        for b in operands.iter().filter(is_of_a_kind) {
            let fits = |formula: &&Formula| {
                formula.forms.contains(&amount.form) && formula.whole.is_none_or(|whole| a.whole == Some(whole))
            };
            for formula in OF_TWO.iter().filter(fits) {
                let cost = a.cost + b.cost + cost_of_pairing(a, b) + formula.cost;
                consider(cost, formula.text, (formula.gives)(a.number, b.number), [a, b]);
            }
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let most = found.first().map_or(0.0, |(least, ..)| (least + AS_CHEAP).min(MOST_COST));
    found.retain(|(cost, ..)| *cost <= most);
    // One number may be both printed in the text and a cell.
    found.dedup_by_key(|(_, text, [a, b])| (text.clone(), a.number, b.number));
    let spelled = found.iter().take(4 * MOST_KEPT).filter_map(|(_, text, [a, b])| {
        let (a, b) = (a.expression(subject)?, b.expression(subject)?);
        Some(text.split('a').map(|part| part.replace('b', &b)).collect::<Vec<_>>().join(&a))
    });
    spelled.take(MOST_KEPT).collect()
}

/// The ways in which one number alone may be the amount, each with its cost.
fn of_one(operand: &Operand<'_>, amount: &Amount) -> Vec<(String, f64, f64)> {
    let number = operand.number;
    let whole = operand.whole.or((number > 0.0 && number < 1.0).then_some(1.0));
    match (amount.form, whole) {
        _ if operand.is_setting() && amount.hedge == Hedge::None => Vec::new(),
        (Form::Plain, _) => vec![("a".to_owned(), number, -0.5)],
        (Form::Multiple, None) => vec![("a".to_owned(), number, 1.5)],
        (Form::Percent | Form::Fraction, Some(whole)) => {
            let share = if whole == 1.0 { "a".to_owned() } else { format!("a / {whole}") };
            let cost = if amount.form == Form::Percent { 0.0 } else { 0.8 };
            vec![(format!("1 - {share}"), 1.0 - number / whole, cost + 1.0), (share, number / whole, cost)]
        }
        _ => Vec::new(),
    }
}

/// A small whole number, above all in words, is mostly a count of something else, and nearly anything gives it.
fn cost_of_vagueness(amount: &Amount) -> f64 {
    let is_small = amount.form == Form::Plain && amount.value.abs() <= 12.0 && amount.step >= Some(1.0);
    match (is_small, amount.in_words && amount.hedge == Hedge::None) {
        (true, true) => 3.5,
        (true, false) => 2.0,
        // "Half" fits many more pairs than "47%" does.
        (false, _) if amount.step.is_none() => 0.4,
        (false, _) => 0.0,
    }
}

/// Authors compare along a column, or else along a row.
fn cost_of_pairing(a: &Operand<'_>, b: &Operand<'_>) -> f64 {
    let pairs = || a.places.iter().flat_map(|a| b.places.iter().map(move |b| (a, b))).filter(|(a, b)| a.0 == b.0);
    if pairs().any(|(a, b)| a.2 == b.2) {
        -1.0
    } else if pairs().any(|(a, b)| a.1 == b.1) {
        -0.5
    } else if a.places.is_empty() || b.places.is_empty() {
        0.2
    } else {
        1.5
    }
}
