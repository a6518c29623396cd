//! An experiment's results as `deney run` prints them.

use std::fmt::Write;

use crate::diagnostic::Problem;
use crate::expr::Value;
use crate::lesson::Words;
use crate::locale::Locale;
use crate::results::{Results, Table};
use crate::text::printable;

/// The one table, or else every table, the grids that none shows, the values and the claims.
pub fn report(results: &Results, only: Option<&Table>) -> Result<String, Problem> {
    let english = Locale::new("en")?;
    let words = Words::outside_lesson(results, &english);
    if let Some(table) = only {
        return Ok(words.table(table, printable) + "\n");
    }
    let mut parts: Vec<String> =
        results.tables.iter().map(|(name, table)| format!("{name}\n{}\n", words.table(table, printable))).collect();
    let is_shown =
        |grid: &str| results.tables.keys().any(|table| results.experiment.tables[table].selection.grid.text == grid);
    for (name, grid) in results.grids.iter().filter(|(name, _)| !is_shown(name)) {
        parts.push(format!("{name}\n{}\n", words.table(&results.overview(grid), printable)));
    }
    let mut lines = String::new();
    for (name, value) in results.values().filter(|(_, value)| !matches!(value, Value::Row(_) | Value::Grid(_))) {
        writeln!(lines, "{name} = {}", printable(&words.value(value, &results.origin_of(name)))).unwrap_or_default();
    }
    for (name, claim) in &results.claims {
        writeln!(lines, "claim {name}: {}", if claim.holds { "true" } else { "FALSE" }).unwrap_or_default();
    }
    parts.extend((!lines.is_empty()).then_some(lines));
    Ok(parts.join("\n"))
}

/// One value as a lesson rounds it, then unrounded, then its row. A claim is followed by the numbers in it.
pub fn one_value(results: &Results, expression: &str) -> Result<String, Problem> {
    let english = Locale::new("en")?;
    let words = Words::outside_lesson(results, &english);
    let mut text = String::new();
    let behind_claim = results.claims.contains_key(expression).then(|| results.evidence(expression));
    for read in [results.evaluate(expression)?].into_iter().chain(behind_claim.unwrap_or_default()) {
        let exact = read.value.to_string();
        let shown = read.origin.as_ref().map_or_else(|| exact.clone(), |origin| words.value(&read.value, origin));
        let mut line = format!("{} = {shown}", read.spelling);
        if shown != exact && matches!(read.value, Value::Number(_)) {
            line += &format!(" ({exact})");
        }
        if let Some(row) = read.row.filter(|row| !row.columns().axes.is_empty()) {
            line += &format!(", in the row with {}", row.identity());
        }
        text += &format!("{}\n", printable(&line));
    }
    Ok(text)
}
