//! Explains a typed number as one of those near it, or as a ratio, a share or a difference of two.
//!
//! Among many numbers some pair always fits, so each explanation gets a chance of being the one that was meant. It is
//! higher if the sentence speaks of the two numbers, if authors often pair such numbers, and if the typed one has
//! digits enough to fit few others. Against them all stands the chance that it is none of these.

use std::ops::Range;

use super::amounts::{Amount, Form, Hedge};
use super::nearby::{Nearby, Pairing, nearby};
use super::reading::Statement;
use super::subject::Subject;

/// An explanation with a smaller chance isn't worth its expression.
const LEAST_CHANCE: f64 = 0.02;
const MOST_KEPT: usize = 5;
const BEFORE_TRYING: f64 = 0.15;
const FOR_EACH_TRIED: f64 = 0.08;

/// One way in which a typed number may have been worked out.
pub struct Explanation {
    /// That it is the one that was meant.
    pub chance: f64,
    /// What it gives, unrounded.
    pub number: f64,
    /// `a` and `b` stand for the terms, which are the same if it needs only one.
    pub formula: String,
    pub terms: [Term; 2],
    pub pairing: Pairing,
}

pub struct Term {
    pub expression: String,
    /// The words of its row and column, if it is a cell.
    pub label: String,
    pub number: f64,
    pub is_setting: bool,
    /// Whether its number stands in the sentence's paragraph.
    pub is_quoted: bool,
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
    /// The likeliest first, each with expressions that an experiment file can have.
    pub explanations: Vec<Explanation>,
}

pub fn explain_all(subject: &Subject<'_>) -> Vec<Explained> {
    let mut explained = Vec::new();
    // In "if your budget is 5%", the number is made up.
    let is_supposed = |own: &Statement<'_>| own.comparisons.is_general && own.comparisons.addresses_the_reader;
    for statement in subject.statements.iter().filter(|own| !own.amounts.is_empty() && !is_supposed(own)) {
        let mut nearby = nearby(subject, statement);
        nearby.retain(Nearby::has_public_name);
        for amount in statement.amounts.iter().filter(|amount| !amount.is_in_code) {
            let Some(mention) = amount.mention.filter(|_| !names_or_counts_rows(subject, amount, &nearby)) else {
                continue;
            };
            let (explanations, _) = explain(subject, amount, &nearby, 0.0);
            explained.push(Explained { range: subject.mention(mention).range.clone(), explanations });
        }
    }
    explained
}

/// Such a number isn't worked out, whatever else equals it.
pub fn names_or_counts_rows(subject: &Subject<'_>, amount: &Amount, nearby: &[Nearby<'_>]) -> bool {
    let Some(cell) = nearby.iter().find_map(|own| own.cell) else { return false };
    let rows = &subject.tables[cell.table].rows;
    let counts_them = amount.is_small_count() && amount.in_words && amount.value == rows.len() as f64;
    amount.form == Form::Plain && (counts_them || rows.iter().any(|row| row.keys.contains(&amount.value)))
}

/// A way to work a number out. `a` and `b` stand for the operands.
struct Formula {
    text: &'static str,
    gives: fn(f64, f64) -> f64,
    forms: &'static [Form],
    /// What both operands must be out of, if they must be shares.
    whole: Option<f64>,
    /// How often authors use it, beside the others.
    weight: f64,
}

const fn formula(text: &'static str, gives: fn(f64, f64) -> f64, forms: &'static [Form], weight: f64) -> Formula {
    Formula { text, gives, forms, whole: None, weight }
}

impl Formula {
    fn suits(&self, amount: &Amount, operand: &Nearby<'_>) -> bool {
        self.forms.contains(&amount.form) && self.whole.is_none_or(|whole| operand.whole == Some(whole))
    }
}

const SHARES: &[Form] = &[Form::Percent, Form::Fraction];
const OF_TWO: [Formula; 10] = [
    formula("a / b", |a, b| a / b, &[Form::Percent, Form::Fraction, Form::Multiple], 1.0),
    formula("1 - a / b", |a, b| 1.0 - a / b, SHARES, 0.6),
    formula("a / b - 1", |a, b| a / b - 1.0, SHARES, 0.4),
    formula("a - b", |a, b| a - b, &[Form::Plain], 1.0),
    formula("a / b", |a, b| a / b, &[Form::Plain], 0.4),
    formula("a + b", |a, b| a + b, &[Form::Plain], 0.1),
    formula("a * b", |a, b| a * b, &[Form::Plain], 0.15),
    // Differences in percentage points.
    Formula { whole: Some(1.0), ..formula("100 * (a - b)", |a, b| 100.0 * (a - b), &[Form::Plain], 1.0) },
    Formula { whole: Some(1.0), ..formula("a - b", |a, b| a - b, &[Form::Percent], 0.3) },
    Formula { whole: Some(100.0), ..formula("(a - b) / 100", |a, b| (a - b) / 100.0, &[Form::Percent], 0.3) },
];

/// A formula that gives the amount.
struct Fit<'n> {
    weight: f64,
    formula: String,
    number: f64,
    operands: [&'n Nearby<'n>; 2],
}

/// The likeliest explanations, and the weight of all that there are. `rivals` is the weight of those that the caller
/// has found, and a weight over that of all is a chance.
pub fn explain(subject: &Subject<'_>, amount: &Amount, nearby: &[Nearby<'_>], rivals: f64) -> (Vec<Explanation>, f64) {
    let (mut fits, tried) = fits(amount, nearby);
    // The more that were tried, the likelier one fits by chance.
    let of_none = weight_of_none(amount, subject.has_claims()) * (BEFORE_TRYING + tried * FOR_EACH_TRIED);
    let all = fits.iter().map(|fit| fit.weight).sum::<f64>() + rivals + of_none;
    fits.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let term = |operand: &Nearby<'_>| {
        Some(Term {
            expression: operand.expression(subject)?,
            label: operand.label(subject),
            number: operand.number,
            is_setting: operand.setting.is_some(),
            is_quoted: operand.is_quoted,
        })
    };
    let mut explanations = Vec::new();
    for Fit { weight, formula, number, operands: [a, b] } in fits.into_iter().take(MOST_KEPT) {
        let chance = weight / all;
        if chance >= LEAST_CHANCE
            && let Some(terms) = term(a).zip(term(b))
        {
            explanations.push(Explanation { chance, number, formula, terms: terms.into(), pairing: a.pairing(b) });
        }
    }
    (explanations, all)
}

/// With the weight of all that were tried.
fn fits<'n>(amount: &Amount, nearby: &'n [Nearby<'n>]) -> (Vec<Fit<'n>>, f64) {
    let (mut fits, mut tried) = (Vec::new(), 0.0);
    let fit = |weight: f64, formula: &str, number: f64, operands| {
        let weight = weight * weight_of_rounding(amount, number);
        amount.describes(number).then(|| Fit { weight, formula: formula.to_owned(), number, operands })
    };
    for a in nearby {
        for (formula, number, weight) in of_one(a, amount) {
            tried += a.weight * weight;
            fits.extend(fit(a.weight * weight, &formula, number, [a, a]));
        }
        // Nearly any two numbers give a one, and "two" is nearly always said of things in the text.
        let is_few_in_words = amount.form == Form::Plain && amount.in_words && amount.value <= 2.0;
        if is_few_in_words || (amount.is_small_count() && amount.value <= 1.0) {
            continue;
        }
        let is_of_a_kind = |b: &&Nearby<'_>| b.whole == a.whole && b.number != a.number && a.number * b.number != 0.0;
        // One in twenty is any two round numbers, and a confidence level comes of none.
        let may_be_meant = |b: &&Nearby<'_>| !amount.is_level() || (a.is_quoted && b.is_quoted);
        for b in nearby.iter().filter(is_of_a_kind).filter(may_be_meant).filter(|b| is_round_enough(amount, [a, b])) {
            let (of_pair, mut first) = (a.weight * b.weight * weight_of_pairing(a, b), None);
            for formula in OF_TWO.iter().filter(|formula| formula.suits(amount, a)) {
                // The ratio of two like numbers is said as "so many times", and their product means nothing.
                let is_odd =
                    amount.form == Form::Plain && a.pairing(b) == Pairing::Column && !formula.text.contains('-');
                let weight = of_pair * formula.weight * if is_odd { 0.1 } else { 1.0 };
                tried += weight;
                // Near a half, both `a / b` and `1 - a / b` fit, and the author meant only one.
                first = first.or_else(|| fit(weight, formula.text, (formula.gives)(a.number, b.number), [a, b]));
            }
            fits.extend(first);
        }
    }
    (fits, tried)
}

/// Few numbers give an amount with no rounding, and a count of a few things has none. But who writes "about 71" has
/// 71.23 in mind, and not 71.
fn weight_of_rounding(amount: &Amount, number: f64) -> f64 {
    match (amount.misfit(number) < 1e-9, amount.hedge) {
        (true, Hedge::None) if amount.step.is_some() => 2.0,
        (true, Hedge::About) if amount.form == Form::Plain && amount.value % 10.0 != 0.0 => 0.1,
        (false, _) if amount.is_small_count() => 0.1,
        _ => 1.0,
    }
}

/// Results seldom work out to a round number, and authors type many for other reasons: "200" is hardly 544 − 344.
fn is_round_enough(amount: &Amount, operands: [&Nearby<'_>; 2]) -> bool {
    let is_round = |number: f64, unit: f64| number % unit == 0.0;
    let are_round = operands.iter().all(|own| own.setting.is_some() || is_round(own.number, 10.0));
    let is_exact = amount.form == Form::Plain && amount.hedge == Hedge::None;
    are_round || !is_exact || !is_round(amount.value, 100.0)
}

/// The ways in which one number alone may be the amount, each with its weight.
fn of_one(operand: &Nearby<'_>, amount: &Amount) -> Vec<(String, f64, f64)> {
    const IN_ANOTHER_UNIT: f64 = 0.4;
    const IN_A_SIMPLE_FORMULA: f64 = 0.1;
    let (number, is_setting) = (operand.number, operand.setting.is_some());
    let whole = operand.whole.or((number > 0.0 && number < 1.0).then_some(1.0));
    let mut ways = Vec::new();
    match (amount.form, whole) {
        (Form::Plain, _) => {
            // "One minute" is no setting of 1.
            let is_one_unit = amount.in_words && amount.value == 1.0 && !amount.units.is_empty();
            ways.extend(
                (!is_one_unit).then(|| ("a".to_owned(), number, if operand.whole.is_some() { 0.2 } else { 1.0 })),
            );
            ways.extend(amount.units.iter().map(|size| (format!("a / {size}"), number / size, IN_ANOTHER_UNIT)));
            // As in "it loses 8".
            ways.extend((number < 0.0).then(|| ("-a".to_owned(), -number, 1.0)));
            if is_setting {
                // The last is the rate that a time in milliseconds allows.
                let simple = [
                    ("a + 1", number + 1.0),
                    ("a - 1", number - 1.0),
                    ("2 * a", 2.0 * number),
                    ("1000 / a", 1000.0 / number),
                ];
                ways.extend(simple.map(|way| (way.0.to_owned(), way.1, IN_A_SIMPLE_FORMULA)));
            }
        }
        (Form::Multiple, _) => ways.push(("a".to_owned(), number, 0.3)),
        (Form::Percent | Form::Fraction, Some(whole)) => {
            let share = if whole == 1.0 { "a".to_owned() } else { format!("a / {whole}") };
            ways.extend([(format!("1 - {share}"), 1.0 - number / whole, 0.5), (share, number / whole, 1.0)]);
        }
        (Form::Percent | Form::Fraction, None) => {}
    }
    ways
}

/// Authors compare the numbers of one sentence, or along a column, or else along a row, and take shares of what they have set.
fn weight_of_pairing(a: &Nearby<'_>, b: &Nearby<'_>) -> f64 {
    let is_own = |number: &Nearby<'_>| number.printed.is_some() && number.weight == 1.0;
    match (a.pairing(b), a.setting.or(b.setting)) {
        _ if is_own(a) && is_own(b) => 4.0,
        (Pairing::Column, ..) => 4.0,
        (Pairing::Row, ..) if a.is_quoted && b.is_quoted => 2.0,
        (Pairing::Row, ..) => 0.6,
        _ if a.setting.and(b.setting).is_some() => 1.0,
        (_, Some(_)) => 0.3,
        _ if a.is_quoted && b.is_quoted => 0.5,
        _ if a.is_in_column() && b.is_in_column() => 0.03,
        _ => 0.2,
    }
}

/// The weight of a number's being none of the explanations. It grows with how many numbers the amount would fit, since
/// a fit then says less.
fn weight_of_none(amount: &Amount, has_claims: bool) -> f64 {
    let of_kind = match amount.form {
        // As in "the two policies". An author who writes claims would have printed a result with a tag.
        Form::Plain if amount.counts_things() && has_claims => 30.0,
        Form::Plain if amount.counts_things() => 6.0,
        Form::Plain => 0.3,
        Form::Percent if amount.is_level() => 5.0,
        _ if amount.in_words || amount.step.is_none() => 0.7,
        _ => 0.1,
    };
    let width = match (amount.hedge, amount.step) {
        (Hedge::Above | Hedge::Below, _) => 0.4,
        (_, None) => 0.28,
        (Hedge::None, Some(step)) if amount.form != Form::Multiple => (step / amount.value.abs()).clamp(0.002, 1.0),
        (_, Some(step)) => (6.0 * step / amount.value.abs()).clamp(0.002, 0.28),
    };
    of_kind * width
}
