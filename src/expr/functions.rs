//! The built-in functions.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::operators::{Operator, append, whole_if_possible};
use super::value::MAX_LENGTH;
use super::{Number, Value, statistics};
use crate::diagnostic::Problem;

pub(super) const ROW_WITH: &str = "row_with";
pub(super) const APART: &str = "apart";
pub(super) const ABOUT: &str = "about";
/// The share that `about` allows, unless it is given another.
pub(super) const ABOUT_WITHIN: f64 = 0.1;
const ANY: RangeInclusive<usize> = 1..=usize::MAX;

type Outcome = Result<Value, Problem>;

struct Function {
    usage: &'static str,
    meaning: &'static str,
    /// How many it takes. Only the last can be given by name.
    arguments: RangeInclusive<usize>,
    body: fn(&[Value]) -> Outcome,
}

const fn built_in(
    usage: &'static str,
    meaning: &'static str,
    arguments: RangeInclusive<usize>,
    body: fn(&[Value]) -> Outcome,
) -> Function {
    Function { usage, meaning, arguments, body }
}

const FUNCTIONS: &[Function] = &[
    built_in(
        "round(x, decimals=0)",
        "Halves go away from zero. Like the next eight, it also maps over a list.",
        1..=2,
        round,
    ),
    built_in("floor(x)", "The whole number at or below.", 1..=1, |args| each(&args[0], &|x| to_whole(x, f64::floor))),
    built_in("ceil(x)", "The whole number at or above.", 1..=1, |args| each(&args[0], &|x| to_whole(x, f64::ceil))),
    built_in("abs(x)", "Without its sign.", 1..=1, |args| each(&args[0], &abs)),
    built_in("sqrt(x)", "The square root.", 1..=1, |args| each(&args[0], &sqrt)),
    built_in("exp(x)", "e to this power.", 1..=1, |args| each(&args[0], &|x| Value::float(libm::exp(x.to_f64())))),
    built_in("ln(x)", "The natural logarithm.", 1..=1, |args| each(&args[0], &|x| logarithm(x, libm::log))),
    built_in("log2(x)", "The logarithm to base 2.", 1..=1, |args| each(&args[0], &|x| logarithm(x, libm::log2))),
    built_in("log10(x)", "The logarithm to base 10.", 1..=1, |args| each(&args[0], &|x| logarithm(x, libm::log10))),
    built_in(
        "min(list)",
        "The least. Like the next five, it also takes several arguments in place of a list.",
        ANY,
        |args| extreme(items(args), Ordering::Less),
    ),
    built_in("max(list)", "The greatest.", ANY, |args| extreme(items(args), Ordering::Greater)),
    built_in("sum(list)", "The total.", ANY, |args| sum(items(args))),
    built_in("mean(list)", "The arithmetic mean.", ANY, mean),
    built_in("median(list)", "The middle one, or the mean of the middle two.", ANY, |args| {
        statistics::median(items(args))
    }),
    built_in("stdev(list)", "The standard deviation of a sample, which divides by n − 1.", ANY, |args| {
        statistics::stdev(items(args))
    }),
    built_in(
        "percentile(list, percent)",
        "By nearest rank, so always one of the items. The percent is from 0 to 100.",
        2..=2,
        |args| statistics::percentile(&args[0], &args[1]),
    ),
    built_in("len(list)", "How many items a list has, or rows a grid.", 1..=1, len),
    built_in("range(first, end, step=1)", "Leaves out the end, and takes exact decimal steps.", 1..=3, range),
    built_in(
        "logspace(first, last, n)",
        "n values with a constant ratio: logspace(10, 1000, 3) is [10, 100, 1000].",
        3..=3,
        logspace,
    ),
    built_in("pad(x, width)", "As text, with zeros in front.", 2..=2, pad),
    built_in("increasing(list)", "Whether each of two values or more is above the one before.", ANY, |args| {
        ordered(items(args), Ordering::Less)
    }),
    built_in("decreasing(list)", "Whether each of two values or more is below the one before.", ANY, |args| {
        ordered(items(args), Ordering::Greater)
    }),
    built_in("about(x, target, within=0.1)", "Whether x is within that share of the target.", 2..=3, about),
];

pub(super) fn usages() -> impl Iterator<Item = (&'static str, &'static str)> {
    FUNCTIONS.iter().map(|function| (function.usage, function.meaning))
}

impl Function {
    fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    fn last_argument(&self) -> &'static str {
        self.usage.rsplit([' ', '(']).next().and_then(|last| last.split(['=', ')']).next()).unwrap_or_default()
    }

    fn find(name: &str) -> Result<&'static Self, Problem> {
        let found = FUNCTIONS
            .iter()
            .find(|function| function.usage.strip_prefix(name).is_some_and(|rest| rest.starts_with('(')));
        found.ok_or_else(|| {
            Problem::unknown("function", name, FUNCTIONS.iter().map(Self::name).chain([ROW_WITH, APART]))
        })
    }
}

/// Whether the function takes this many arguments by place and these by name, and how it is written.
pub(super) fn takes(name: &str, positional: usize, named: &[&str]) -> Result<(bool, &'static str), Problem> {
    let function = Function::find(name)?;
    let is_last = |given: &&str| *given == function.last_argument() && positional + 1 == *function.arguments.end();
    Ok((function.arguments.contains(&(positional + named.len())) && named.iter().all(is_last), function.usage))
}

pub(super) fn call(name: &str, mut arguments: Vec<Value>, named: &[(String, Value)]) -> Outcome {
    arguments.extend(named.iter().map(|(_, value)| value.clone()));
    (Function::find(name)?.body)(&arguments)
}

pub(super) fn no_interval(column: &str) -> Problem {
    Problem::new(format!("`{column}` has no interval here, so `apart` cannot judge it"))
        .hint("`apart` takes means of replicates: give the grid `replicates = 10`, and use it in a value or a claim")
}

/// One list, or the arguments themselves.
fn items(arguments: &[Value]) -> &[Value] {
    if let [Value::List(items)] = arguments { items } else { arguments }
}

fn each(value: &Value, change: &dyn Fn(Number) -> Outcome) -> Outcome {
    match value {
        Value::List(items) => Value::list(items.iter().map(|item| change(item.number()?)).collect::<Result<_, _>>()?),
        _ => change(value.number()?),
    }
}

fn to_whole(number: Number, rounding: fn(f64) -> f64) -> Outcome {
    match number {
        Number::Int(int) => Ok(Value::int(int)),
        Number::Float(float) => whole_if_possible(rounding(float)),
    }
}

fn round(arguments: &[Value]) -> Outcome {
    match arguments.get(1).map_or(Ok(0), Value::whole)? {
        0 => each(&arguments[0], &|x| to_whole(x, f64::round)),
        decimals @ -15..=15 => {
            let scale = 10_i64.pow(decimals.unsigned_abs() as u32) as f64;
            each(&arguments[0], &|x| {
                if decimals > 0 {
                    Value::float((x.to_f64() * scale).round() / scale)
                } else {
                    whole_if_possible((x.to_f64() / scale).round() * scale)
                }
            })
        }
        _ => Err(Problem::new("`round` keeps at most 15 decimals")),
    }
}

fn abs(number: Number) -> Outcome {
    let value = Value::Number(number);
    if number.to_f64() < 0.0 { Operator::Subtract.apply(&Value::int(0), &value) } else { Ok(value) }
}

fn sqrt(number: Number) -> Outcome {
    if number.to_f64() < 0.0 {
        return Err(Value::Number(number).is_not("a number of at least 0 for `sqrt`"));
    }
    Value::float(number.to_f64().sqrt())
}

fn logarithm(number: Number, function: fn(f64) -> f64) -> Outcome {
    if number.to_f64() <= 0.0 {
        return Err(Value::Number(number).is_not("a number above 0 for a logarithm"));
    }
    Value::float(function(number.to_f64()))
}

pub(super) fn extreme(items: &[Value], better: Ordering) -> Outcome {
    let first = items.first().ok_or_else(|| Problem::new("the list is empty"))?;
    items
        .iter()
        .try_fold(first, |best, item| Ok(if item.number()?.compare(best.number()?) == better { item } else { best }))
        .cloned()
}

fn sum(items: &[Value]) -> Outcome {
    items.iter().try_fold(Value::int(0), |total, item| Operator::Add.apply(&total, item))
}

fn mean(arguments: &[Value]) -> Outcome {
    match items(arguments) {
        [] => Err(Problem::new("the list is empty")),
        items => Value::float(sum(items)?.number()?.to_f64() / items.len() as f64),
    }
}

fn len(arguments: &[Value]) -> Outcome {
    match &arguments[0] {
        Value::List(items) => Ok(Value::int(items.len() as i64)),
        Value::Grid(grid) => Ok(Value::int(grid.rows().len() as i64)),
        other => Err(other.is_not("a list or a grid")),
    }
}

fn too_many(function: &str) -> Problem {
    Problem::new(format!("this `{function}` is past the limit of 1,000,000 items"))
}

/// Counts in units of the last decimal typed, so that `range(0, 1, 0.1)` holds 0.3 and not 0.30000000000000004.
fn range(arguments: &[Value]) -> Outcome {
    let (zero, one) = (Value::int(0), Value::int(1));
    let bounds = match arguments {
        [end] => [&zero, end, &one],
        _ => [&arguments[0], &arguments[1], arguments.get(2).unwrap_or(&one)],
    };
    let mut texts = Vec::new();
    for bound in bounds {
        texts.push(Value::Number(bound.number()?).to_string());
    }
    let parts: Vec<(&str, &str)> = texts.iter().map(|text| text.split_once('.').unwrap_or((text, ""))).collect();
    let decimals = parts.iter().map(|(_, fraction)| fraction.len()).max().unwrap_or(0);
    let units = |(whole, fraction): (&str, &str)| {
        let units =
            format!("{whole}{fraction:0<decimals$}").parse::<i128>().ok().filter(|units| units.abs() < 1 << 120);
        units.ok_or_else(|| Problem::new("the numbers in this `range` have too many digits"))
    };
    let (first, end, step) = (units(parts[0])?, units(parts[1])?, units(parts[2])?);
    if step == 0 {
        return Err(Problem::new("the step of a `range` cannot be 0"));
    }
    let count = ((end - first + step - step.signum()) / step).max(0);
    if count > MAX_LENGTH as i128 {
        return Err(too_many("range"));
    }
    let item = |index: i128| match i64::try_from(first + index * step) {
        Ok(int) if decimals == 0 => Ok(Value::int(int)),
        _ => Value::float(format!("{}e-{decimals}", first + index * step).parse().unwrap_or(f64::NAN)),
    };
    Value::list((0..count).map(item).collect::<Result<_, _>>()?)
}

fn logspace(arguments: &[Value]) -> Outcome {
    let (first, last, count) =
        (arguments[0].number()?.to_f64(), arguments[1].number()?.to_f64(), arguments[2].whole()?);
    if first <= 0.0 || last <= 0.0 || count < 2 {
        return Err(Problem::new("`logspace` needs two values above 0 and a count of at least 2")
            .hint("`logspace(10, 1000, 3)` is [10, 100, 1000]"));
    }
    if count > MAX_LENGTH as i64 {
        return Err(too_many("logspace"));
    }
    let item = |index: i64| {
        let value = first * libm::pow(last / first, index as f64 / (count - 1) as f64);
        // Thirteen digits hide the power's error, so that 100 is not 99.99999999999997.
        whole_if_possible(format!("{value:.12e}").parse().unwrap_or(value))
    };
    Value::list((0..count).map(item).collect::<Result<_, _>>()?)
}

fn pad(arguments: &[Value]) -> Outcome {
    let width = usize::try_from(arguments[1].whole()?).ok().filter(|width| *width <= MAX_LENGTH);
    let width = width.ok_or_else(|| Problem::new("the width of `pad` must be from 0 to 1,000,000"))?;
    let mut text = String::new();
    append(&mut text, &arguments[0])?;
    text.insert_str(usize::from(text.starts_with('-')), &"0".repeat(width.saturating_sub(text.chars().count())));
    Ok(Value::text(&text))
}

fn ordered(items: &[Value], direction: Ordering) -> Outcome {
    if items.len() < 2 {
        return Err(Problem::new("a direction needs at least two values")
            .hint("give a column of a grid that has two rows or more"));
    }
    let numbers: Vec<Number> = items.iter().map(Value::number).collect::<Result<_, _>>()?;
    Ok(Value::Bool(numbers.windows(2).all(|pair| pair[0].compare(pair[1]) == direction)))
}

fn about(arguments: &[Value]) -> Outcome {
    let (x, target) = (arguments[0].number()?.to_f64(), arguments[1].number()?.to_f64());
    let within = arguments.get(2).map_or(Ok(ABOUT_WITHIN), |within| within.number().map(Number::to_f64))?;
    // The slack keeps the edge inside: 1.1 - 1 is a hair over 0.1 in binary.
    Ok(Value::Bool((x - target).abs() <= within * target.abs() * (1.0 + 1e-12)))
}

/// A built-in function of one argument, as an expression would give it.
pub fn function(name: &str, argument: Value) -> Outcome {
    call(name, vec![argument], &[])
}
