//! Explains a typed number as a ratio, a share or a difference of numbers near it, or as one of them, rounded.
//!
//! Among many numbers some pair always fits, so each explanation has a cost, and only the cheapest are kept. A pair is
//! cheap if the sentence or its paragraph has both numbers, or names their rows and column.

use std::ops::Range;

use super::amounts::{Amount, Form, Hedge};
use super::operands::{Operand, operands};
use super::reading::Statement;
use super::subject::Subject;
use crate::maps::HashSet;

/// No explanation may cost more than this.
const MOST_COST: f64 = 4.6;
/// A dearer explanation takes a number that its paragraph doesn't speak of, and may be chance.
const SURE_COST: f64 = 2.0;
/// Many more pairs give "half".
const SURE_COST_IN_WORDS: f64 = 1.0;
/// One this cheap takes only numbers of its own sentence.
const PLAIN_COST: f64 = 0.0;
/// One that costs this little more than the cheapest may as well be the right one, and is kept too.
const AS_CHEAP: f64 = 0.3;
const MOST_KEPT: usize = 3;
/// `adopt` wants to know of rivals that cost this much more than the cheapest.
const AS_RIVAL: f64 = 3.0;

/// A unit, and how many of a smaller one it may be.
const UNITS: [(&str, &[u64]); 7] = [
    ("kb", &[1000, 1024]),
    ("kib", &[1024]),
    ("mb", &[1_000_000, 1 << 20]),
    ("mib", &[1 << 20]),
    ("gb", &[1_000_000_000, 1 << 30]),
    ("gib", &[1 << 30]),
    ("s seconds saniye sekunden", &[1000]),
];

/// One way in which a typed number may have been worked out.
pub struct Explanation {
    pub cost: f64,
    /// What it gives, unrounded.
    pub number: f64,
    /// `a` and `b` stand for the terms, which are the same if it needs only one.
    pub formula: String,
    pub terms: [Term; 2],
    pub pairing: Pairing,
}

/// How two numbers stand to each other in a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    Column,
    Row,
    Neither,
}

pub struct Term {
    pub number: f64,
    pub expression: String,
    /// The words of its row and column. They are empty if its expression is a name.
    pub label: String,
    pub is_setting: bool,
    /// Whether its number stands in the sentence's paragraph.
    pub is_quoted: bool,
    /// Whether the text around has its number, or names its row and its column.
    pub is_spoken_of: bool,
}

impl Explanation {
    /// The formula, with these in place of its terms.
    pub fn with_terms(&self, a: &str, b: &str) -> String {
        self.formula.split('a').map(|part| part.replace('b', b)).collect::<Vec<_>>().join(a)
    }
}

/// A number that is typed in a lesson's text.
pub struct Explained {
    /// Its bytes in the document's body.
    pub range: Range<usize>,
    /// The cheapest first, each with expressions that an experiment file can have.
    pub explanations: Vec<Explanation>,
}

pub fn explain_all(subject: &Subject<'_>) -> Vec<Explained> {
    let mut explained = Vec::new();
    for statement in &subject.statements {
        for amount in statement.amounts.iter().filter(|amount| !amount.is_in_code) {
            let Some(mention) = amount.mention else { continue };
            let mut operands = operands(subject, statement, amount);
            operands.retain(Operand::has_public_name);
            let explanations = explanations(subject, statement, amount, &operands, |least| least + AS_RIVAL);
            explained.push(Explained { range: subject.mention(mention).range.clone(), explanations });
        }
    }
    explained
}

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

/// The cheapest explanations of a number.
pub struct Derived {
    pub expressions: Vec<String>,
    /// Infinite if there is none.
    least_cost: f64,
}

impl Derived {
    pub fn is_sure_of(&self, amount: &Amount) -> bool {
        self.least_cost <= if amount.step.is_some() { SURE_COST } else { SURE_COST_IN_WORDS }
    }

    pub fn is_plain_to_see(&self) -> bool {
        self.least_cost <= PLAIN_COST
    }
}

pub fn explain(subject: &Subject<'_>, statement: &Statement<'_>, amount: &Amount) -> Derived {
    let operands = operands(subject, statement, amount);
    let mut cheapest = explanations(subject, statement, amount, &operands, |least| (least + AS_CHEAP).min(MOST_COST));
    // Near a half, both `a / b` and `1 - a / b` fit, and the author meant only one.
    let mut pairs = HashSet::default();
    cheapest.retain(|own| pairs.insert(own.terms.each_ref().map(|term| term.number.to_bits())));
    let spelled = |own: &Explanation| own.with_terms(&own.terms[0].expression, &own.terms[1].expression);
    let least_cost = cheapest.first().map_or(f64::INFINITY, |own| own.cost);
    Derived { expressions: cheapest.iter().take(MOST_KEPT).map(spelled).collect(), least_cost }
}

/// `most_cost` is given the least. There is none if that is above [`MOST_COST`].
fn explanations(
    subject: &Subject<'_>,
    statement: &Statement<'_>,
    amount: &Amount,
    operands: &[Operand<'_>],
    most_cost: fn(f64) -> f64,
) -> Vec<Explanation> {
    let unit = statement.tokens.get(amount.tokens.end).map_or("", String::as_str);
    let mut found: Vec<(f64, String, f64, [&Operand<'_>; 2])> = Vec::new();
    let mut consider = |cost: f64, text: &str, number: f64, operands| {
        if amount.describes(number) {
            found.push((cost + cost_of_vagueness(amount) + amount.misfit(number), text.to_owned(), number, operands));
        }
    };
    for a in operands {
        for (text, number, cost) in of_one(a, amount).into_iter().chain(in_larger_unit(a, unit)) {
            consider(a.cost + cost, &text, number, [a, a]);
        }
        let is_of_a_kind = |b: &&Operand<'_>| b.whole == a.whole && b.number != a.number && a.number * b.number != 0.0;
        for b in operands.iter().filter(is_of_a_kind) {
            let fits = |formula: &&Formula| {
                formula.forms.contains(&amount.form) && formula.whole.is_none_or(|whole| a.whole == Some(whole))
            };
            for formula in OF_TWO.iter().filter(fits) {
                let is_share_of_setting = formula.text == "a / b" && SHARES.contains(&amount.form) && b.is_setting();
                let pairing = if is_share_of_setting { cost_of_pairing(a, b).min(-0.3) } else { cost_of_pairing(a, b) };
                let cost = a.cost + b.cost + pairing + formula.cost;
                consider(cost, formula.text, (formula.gives)(a.number, b.number), [a, b]);
            }
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let most =
        found.first().filter(|(least, ..)| *least <= MOST_COST).map_or(f64::MIN, |(least, ..)| most_cost(*least));
    found.retain(|(cost, ..)| *cost <= most);
    let term = |operand: &Operand<'_>| {
        Some(Term {
            number: operand.number,
            expression: operand.expression(subject)?,
            label: operand.label.clone(),
            is_setting: operand.is_setting(),
            is_quoted: operand.is_quoted(),
            is_spoken_of: operand.is_spoken_of(),
        })
    };
    let mut kept: Vec<Explanation> = Vec::new();
    for (cost, formula, number, [a, b]) in found {
        // One number may be both printed in the text and a cell.
        let is_same = |own: &Explanation| {
            own.formula == formula && own.terms.each_ref().map(|term| term.number) == [a.number, b.number]
        };
        if kept.len() < 4 * MOST_KEPT && !kept.iter().any(is_same) {
            let pairing = pairing(a, b);
            kept.extend(term(a).zip(term(b)).map(|(a, b)| Explanation {
                cost,
                number,
                formula,
                terms: [a, b],
                pairing,
            }));
        }
    }
    kept
}

/// `1,2 MB` for 1,247,842 bytes.
fn in_larger_unit(operand: &Operand<'_>, unit: &str) -> Vec<(String, f64, f64)> {
    let sizes =
        UNITS.iter().filter(|(names, _)| names.split(' ').any(|name| name == unit)).flat_map(|(_, sizes)| *sizes);
    sizes.map(|size| (format!("a / {size}"), operand.number / *size as f64, 0.5)).collect()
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

fn pairing(a: &Operand<'_>, b: &Operand<'_>) -> Pairing {
    let pairs = || a.places.iter().flat_map(|a| b.places.iter().map(move |b| (a, b))).filter(|(a, b)| a.0 == b.0);
    if pairs().any(|(a, b)| a.2 == b.2) {
        Pairing::Column
    } else if pairs().any(|(a, b)| a.1 == b.1) {
        Pairing::Row
    } else {
        Pairing::Neither
    }
}

/// Authors compare along a column, or else along a row.
fn cost_of_pairing(a: &Operand<'_>, b: &Operand<'_>) -> f64 {
    match pairing(a, b) {
        Pairing::Column => -1.0,
        Pairing::Row => -0.5,
        Pairing::Neither if a.places.is_empty() || b.places.is_empty() => 0.2,
        Pairing::Neither => 1.5,
    }
}
