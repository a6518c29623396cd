//! For a number that stayed typed, a ratio or difference of measured ones that gives it. It is only proposed, since
//! with so many pairs to try, one often fits by chance.

use std::rc::Rc;

use super::binding::{Binder, Supply, Verdict};
use super::values::{Form, Values};
use super::wording::Wording;
use crate::expr::Number;
use crate::maps::HashMap;
use crate::statements::{Candidate, Context, Mention, Place, Prose, toml_key};

// These bound the pairs that are tried for one number.
const MOST_OPERANDS: usize = 600;
const MOST_PAIRED: usize = 40;
const SAME_PARAGRAPH: f64 = 1.5;
/// The words after a multiple, without their accents.
const TIMES: &str = "x times fold kat kata kati katina katini katidir kattan misli fach fache fachen mal so";
/// A unit, and how many of a smaller one it may be.
const UNITS: [(&str, &[u64]); 9] = [
    ("kb", &[1000, 1024]),
    ("kib", &[1024]),
    ("mb", &[1_000_000, 1 << 20]),
    ("mib", &[1 << 20]),
    ("gb", &[1_000_000_000, 1 << 30]),
    ("gib", &[1 << 30]),
    ("s", &[1000]),
    ("seconds", &[1000]),
    ("saniye", &[1000]),
];

#[derive(Clone)]
pub struct Proposal {
    /// The line for `[values]`.
    pub value: String,
    /// What to write in place of the number.
    pub tag: String,
}

#[derive(Clone, Copy)]
enum Operation {
    Share,
    Saving,
    Growth,
    Ratio,
    Difference,
    Sum,
}

impl Operation {
    fn for_mention(mention: &Mention, is_multiple: bool) -> &'static [Self] {
        let typed = &mention.number;
        if typed.percent {
            &[Self::Share, Self::Saving, Self::Growth]
        } else if is_multiple {
            &[Self::Ratio]
        } else if typed.decimals > 0 {
            &[Self::Difference, Self::Ratio, Self::Sum]
        } else if typed.significant_digits() >= 2 || typed.quantity() >= 100.0 {
            &[Self::Difference, Self::Sum]
        } else {
            &[]
        }
    }

    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Share | Self::Ratio => a / b,
            Self::Saving => 1.0 - a / b,
            Self::Growth => a / b - 1.0,
            Self::Difference => a - b,
            Self::Sum => a + b,
        }
    }

    /// Its expression, and the last word of its name.
    fn written(self, a: &str, b: &str) -> (String, &'static str) {
        match self {
            Self::Share => (format!("{a} / {b}"), "share"),
            Self::Ratio => (format!("{a} / {b}"), "ratio"),
            Self::Saving => (format!("1 - {a} / {b}"), "saving"),
            Self::Growth => (format!("{a} / {b} - 1"), "growth"),
            Self::Difference => (format!("{a} - {b}"), "difference"),
            Self::Sum => (format!("{a} + {b}"), "sum"),
        }
    }
}

/// A measured number, and how much speaks for it as a part of one typed number.
#[derive(Clone, Copy)]
struct Operand<'a> {
    supply: &'a Supply<'a>,
    candidate: &'a Candidate<'a>,
    /// From 0, for one that the lesson never quotes, to [`SAME_PARAGRAPH`].
    quoted: f64,
    score: f64,
}

struct Formula {
    expression: String,
    wish: String,
    result: f64,
}

/// One for each mention. `printed` is all that the programs printed, quoted or not.
pub fn propose<'a>(
    binder: &Binder<'a>,
    verdicts: &[Verdict<'a>],
    printed: &'a [Candidate<'a>],
    values: &mut Values,
) -> Vec<Option<Proposal>> {
    let mut pool: Vec<(&Supply<'_>, &Candidate<'_>)> = Vec::new();
    let mut quotes: HashMap<u64, Vec<usize>> = HashMap::default();
    for (index, binding) in verdicts.iter().enumerate().filter_map(|(index, own)| Some((index, own.binding.as_ref()?)))
    {
        quotes.entry(binding.candidate.number.to_f64().to_bits()).or_default().push(index);
        pool.push((binding.supply, binding.candidate));
    }
    pool.extend(binder.supplies.first().into_iter().flat_map(|supply| printed.iter().map(move |own| (supply, own))));
    let mut seen = crate::maps::HashSet::default();
    pool.retain(|(supply, own)| own.number.to_f64() != 0.0 && seen.insert((&supply.prefix, own.column.id, own.row_id)));
    pool.truncate(MOST_OPERANDS);

    let mut formulas: HashMap<&str, Rc<(Formula, String)>> = HashMap::default();
    let mut proposals = Vec::new();
    for (index, (mention, verdict)) in binder.prose.mentions.iter().zip(verdicts).enumerate() {
        if verdict.binding.is_some() || matches!(mention.place, Place::SourceCode | Place::InlineCode) {
            proposals.push(None);
            continue;
        }
        let unit = binder.prose.unit_of(mention).unwrap_or_default();
        let after = binder.lesson.get(mention.range.end..).unwrap_or_default();
        let is_multiple = after.starts_with('×') || TIMES.split(' ').any(|times| times == unit);
        let operations = Operation::for_mention(mention, is_multiple);
        // A summary repeats a number of the text, far from what it was made of.
        let mut found = formulas.get(mention.text.as_str()).filter(|_| !operations.is_empty()).cloned();
        if found.is_none() && !operations.is_empty() {
            let operands = operands(binder.prose, verdicts, index, &pool, &quotes);
            let formula = conversion(mention, unit, &operands, values);
            let formula = formula.or_else(|| of_pair(mention, operations, &operands, values));
            found = formula.map(|formula| {
                let name = values.reserve(formula.wish.clone());
                Rc::new((formula, name))
            });
            formulas.extend(found.clone().map(|found| (mention.text.as_str(), found)));
        }
        proposals.push(found.and_then(|found| written(binder, mention, &found.0, &found.1)));
    }
    proposals
}

/// The likeliest first.
fn operands<'a>(
    prose: &Prose,
    verdicts: &[Verdict<'_>],
    index: usize,
    pool: &[(&'a Supply<'a>, &'a Candidate<'a>)],
    quotes: &HashMap<u64, Vec<usize>>,
) -> Vec<Operand<'a>> {
    let mention = &prose.mentions[index];
    let nearness = |other: &usize| {
        let other = &prose.mentions[*other];
        if prose.tokens[other.token].block == prose.tokens[mention.token].block {
            SAME_PARAGRAPH
        } else if Rc::ptr_eq(&other.section, &mention.section) {
            0.8
        } else {
            0.4
        }
    };
    let context = Context::of(prose, mention);
    let mut operands = Vec::new();
    for &(supply, candidate) in pool {
        let quoting = quotes.get(&candidate.number.to_f64().to_bits()).map_or(&[][..], Vec::as_slice);
        let next = quoting.partition_point(|other| *other < index);
        let quoted = quoting[next.saturating_sub(1)..].iter().take(2).map(nearness).fold(0.0, f64::max);
        let row_names = candidate.row_id.iter().flat_map(|row_id| &supply.matches.rows.names[*row_id]);
        let of_row = row_names.map(|name| context.fit(name).score).fold(0.0, f64::max);
        // Of equal numbers, the one that the lesson has bound is the likeliest.
        let is_bound = quoting.iter().take(MOST_PAIRED).any(|other| {
            let bound = verdicts[*other].binding.as_ref().map(|binding| binding.candidate);
            bound.is_some_and(|bound| bound.column.id == candidate.column.id && bound.row_id == candidate.row_id)
        });
        let score =
            quoted + if is_bound { 0.3 } else { 0.0 } + context.best_fit(&candidate.column.names, &[]).score + of_row;
        operands.push(Operand { supply, candidate, quoted, score });
    }
    operands.sort_by(|a, b| b.score.total_cmp(&a.score));
    operands.truncate(MOST_PAIRED);
    operands
}

impl Operand<'_> {
    fn value(&self) -> f64 {
        self.candidate.number.to_f64()
    }

    fn written(&self, values: &Values) -> Option<String> {
        Some(values.shortest(&self.supply.expression(self.candidate)?))
    }

    fn column_words(&self) -> String {
        self.candidate.column.names.last().map(|name| name.words.join(" ")).unwrap_or_default()
    }
}

/// `1,2 MB` for 1,247,842 bytes.
fn conversion(mention: &Mention, unit: &str, operands: &[Operand<'_>], values: &Values) -> Option<Formula> {
    let (_, sizes) = UNITS.iter().find(|(known, _)| *known == unit)?;
    for operand in operands {
        for size in *sizes {
            let result = operand.value() / *size as f64;
            if mention.number.shows(Number::Float(result)) {
                let expression = format!("{} / {size}", operand.written(values)?);
                return Some(Formula { expression, wish: format!("{} {unit}", operand.column_words()), result });
            }
        }
    }
    None
}

fn of_pair(mention: &Mention, operations: &[Operation], operands: &[Operand<'_>], values: &Values) -> Option<Formula> {
    // The fewer its digits, the more pairs give it by chance.
    let mut best_score = match mention.number.significant_digits() {
        0 | 1 => 4.0,
        2 => 2.8,
        _ => 1.5,
    };
    let is_round = mention.number.significant_digits() == 1 && mention.number.quantity() >= 100.0;
    let mut best = None;
    for (a, b) in operands.iter().flat_map(|a| operands.iter().map(move |b| (a, b))) {
        let is_one_supply = std::ptr::eq(a.supply, b.supply);
        let kinship = if is_one_supply && a.candidate.column.id == b.candidate.column.id {
            1.0
        } else if is_one_supply && a.candidate.row_id == b.candidate.row_id {
            0.5
        } else if a.quoted + b.quoted > 2.0 {
            0.0
        } else {
            continue;
        };
        // Round numbers are sums and differences of each other in many ways.
        if is_round && a.quoted.min(b.quoted) < SAME_PARAGRAPH || a.value() == b.value() {
            continue;
        }
        let score = a.score + b.score + kinship;
        for operation in operations {
            let result = operation.apply(a.value(), b.value());
            if score > best_score && result.is_finite() && mention.number.shows(Number::Float(result)) {
                (best_score, best) = (score, Some((a, b, *operation, result)));
            }
        }
    }
    let (a, b, operation, result) = best?;
    let (expression, noun) = operation.written(&a.written(values)?, &b.written(values)?);
    Some(Formula { expression, wish: format!("{} {noun}", a.column_words()), result })
}

fn written(binder: &Binder<'_>, mention: &Mention, formula: &Formula, name: &str) -> Option<Proposal> {
    let result = Number::Float(formula.result);
    let number = result.whole().filter(|_| !formula.expression.contains('/')).map_or(result, Number::Int);
    let expression =
        if mention.number.scale > 0 { format!("({})", formula.expression) } else { formula.expression.clone() };
    Form::like(mention, number, false).into_iter().find_map(|form| {
        let wording = Wording::find(binder.lesson, mention, form.number(number), form.format, binder.locale)?;
        let before = binder.lesson.get(mention.range.start..wording.range.start).unwrap_or_default();
        let after = binder.lesson.get(wording.range.end..mention.range.end).unwrap_or_default();
        let value = format!("{} = {}", toml_key(name), form.definition(&expression));
        Some(Proposal { value, tag: format!("{before}{}{after}", wording.text(name)) })
    })
}
