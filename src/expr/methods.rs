//! The methods of a grid and of a program's output, and the arguments that any call takes.

use std::cmp::Ordering;

use super::functions::{self, APART, ROW_WITH};
use super::{Value, printed};
use crate::diagnostic::Problem;

pub(super) const WHERE: &str = "where";
pub(super) const AT: &str = "at";
pub(super) const SORT_BY: &str = "sort_by";
const METHODS: [&str; 6] = [WHERE, AT, SORT_BY, "min_by", "max_by", printed::METHOD];

type Outcome = Result<Value, Problem>;

/// The methods, and the functions that need more than their arguments' values, with the meaning of each.
const SPECIAL_FORMS: [(&str, &str); 10] = [
    ("apart(a.column, b.column)", "Whether the 95% intervals of two means of replicates don't overlap."),
    ("row_with(axis=value)", "In a derived column, the row that differs from this one in those axes alone."),
    ("GRID.where(axis=value)", "The matching rows. A list means any of its values, and no match is an error."),
    ("GRID.where(misses < 100)", "The rows of which the condition holds. In it, a column's name is the row's cell."),
    ("GRID.at(axis=value)", "The one matching row. It takes a condition too."),
    ("GRID.sort_by('column')", "The rows from the least to the greatest. Words, such as never, follow the numbers."),
    ("GRID.min_by('column')", "The row with the least; the first, in a tie."),
    ("GRID.max_by('column')", "The row with the greatest; the first, in a tie."),
    ("PROGRAM.number('first words', place)", "A number that the program printed, by its line and its place there."),
    ("PROGRAM.number('first words', column='heading')", "The same in a printed table, by its row and its column."),
];

/// How each function and method is written, and what it gives.
pub fn function_usages() -> impl Iterator<Item = (&'static str, &'static str)> {
    functions::usages().chain(SPECIAL_FORMS)
}

/// Checks the name and the arguments of a call, before anything is evaluated.
pub(super) fn check_call(is_method: bool, name: &str, positional: usize, named: &[&str]) -> Result<(), Problem> {
    let (fits, usage) = match (is_method, name) {
        (true, WHERE | AT) => (positional <= 1, format!("GRID.{name}(axis=value)` or `GRID.{name}(a < 1 and b > 2)")),
        (true, SORT_BY | "min_by" | "max_by") => {
            (positional == 1 && named.is_empty(), format!("GRID.{name}('column')"))
        }
        (true, printed::METHOD) => {
            let can_be_named = printed::ARGUMENTS.get(positional..).unwrap_or_default();
            let fits = (1..=2).contains(&positional) && named.iter().all(|name| can_be_named.contains(name));
            (fits, format!("PROGRAM.{name}('first words', place, under='heading')"))
        }
        (true, _) => return Err(Problem::unknown("method", name, METHODS)),
        (false, ROW_WITH) => (positional == 0 && !named.is_empty(), format!("{name}(axis=value)")),
        (false, APART) => (positional == 2 && named.is_empty(), format!("{name}(a.column, b.column)")),
        (false, _) => functions::takes(name, positional, named).map(|(fits, usage)| (fits, usage.to_owned()))?,
    };
    if fits {
        Ok(())
    } else {
        Err(Problem::new(format!("`{name}` does not take these arguments")).hint(format!("write `{usage}`")))
    }
}

pub(super) fn call(receiver: &Value, name: &str, positional: &[Value], named: &[(String, Value)]) -> Outcome {
    if name == printed::METHOD {
        return printed_number(receiver, positional, named);
    }
    let Value::Grid(grid) = receiver else { return Err(receiver.is_not(&format!("a grid before `.{name}`"))) };
    match (name, positional) {
        (WHERE, _) => grid.filter(named).map(Value::Grid),
        (AT, _) => grid.at(named).map(Value::Row),
        (SORT_BY, [Value::Text(column)]) => grid.sorted_by(column).map(Value::Grid),
        (_, [Value::Text(column)]) => {
            let better = if name == "min_by" { Ordering::Less } else { Ordering::Greater };
            let best = functions::extreme(grid.column(column)?.choices(), better)?;
            grid.filter(&[(column.to_string(), best)]).map(|tied| Value::Row(tied.rows()[0].clone()))
        }
        _ => {
            Err(Problem::new(format!("`{name}` takes a column's name in quotes"))
                .hint(format!("write `{name}('misses')`")))
        }
    }
}

fn printed_number(output: &Value, positional: &[Value], named: &[(String, Value)]) -> Outcome {
    let Value::Text(output) = output else { return Err(output.is_not("a program's output before `.number`")) };
    let argument = |wanted: &str| {
        let by_place = printed::ARGUMENTS.into_iter().zip(positional);
        let mut arguments = by_place.chain(named.iter().map(|(name, value)| (name.as_str(), value)));
        arguments.find(|(name, _)| *name == wanted).map(|(_, value)| value)
    };
    let (_, number) = printed::Pick::new(argument)?.find(output)?;
    Ok(Value::Number(number))
}
