//! An experiment's results as `deney run` prints them.

use std::fmt::Write;

use crate::diagnostic::Problem;
use crate::expr::Value;
use crate::lesson::Words;
use crate::locale::Locale;
use crate::results::{Results, Table};

/// The one table, or else every table, the grids that none shows, the values and the claims.
pub fn report(results: &Results, only: Option<&Table>) -> Result<String, Problem> {
    let printable = |text: &str| text.replace(char::is_control, " ");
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
