//! Results outside a lesson: for a terminal, and for a spreadsheet.

use std::fmt::Write;

use super::words::{Edition, Words};
use crate::diagnostic::Problem;
use crate::experiment::CI_SUFFIX;
use crate::expr::{Grid, Value};
use crate::locale::Locale;
use crate::maps::IndexSet;
use crate::results::{Results, Table};

fn with_words<T>(results: &Results, work: impl FnOnce(Words<'_>) -> T) -> Result<T, Problem> {
    let locale = Locale::new("en")?;
    Ok(work(Words {
        results,
        edition: Edition { locale: &locale, translator: None },
        source: &locale,
        groups_digits: false,
    }))
}

/// The one table, or else every table, the grids that none shows, the values and the claims.
pub fn plain_report(results: &Results, only: Option<&Table>) -> Result<String, Problem> {
    let printable = |text: &str| text.replace(char::is_control, " ");
    with_words(results, |words| {
        if let Some(table) = only {
            return words.table(table, printable) + "\n";
        }
        let mut parts: Vec<String> =
            results.tables.iter().map(|(name, table)| format!("{name}\n{}\n", words.table(table, printable))).collect();
        let is_shown = |grid: &str| {
            results.tables.keys().any(|table| results.experiment.tables[table].selection.grid.text == grid)
        };
        for (name, grid) in results.grids.iter().filter(|(name, _)| !is_shown(name)) {
            parts.push(format!("{name}\n{}\n", words.table(&results.overview(grid), printable)));
        }
        let mut lines = String::new();
        for (name, value) in results.values().filter(|(_, value)| !matches!(value, Value::Row(_) | Value::Grid(_))) {
            writeln!(lines, "{name} = {}", printable(&words.value(value, &results.origin_of(name))))
                .unwrap_or_default();
        }
        for (name, claim) in &results.claims {
            writeln!(lines, "claim {name}: {}", if claim.holds { "true" } else { "FALSE" }).unwrap_or_default();
        }
        parts.extend((!lines.is_empty()).then_some(lines));
        parts.join("\n")
    })
}

/// One table under its labels, or else every grid's whole rows under their names. Numbers are unrounded.
pub fn plain_csv(results: &Results, only: Option<&Table>) -> Result<String, Problem> {
    let records = match only {
        Some(table) => with_words(results, |words| table_records(table, words))?,
        None => grid_records(results),
    };
    csv_text(&records)
}

pub fn csv_text(records: &[Vec<String>]) -> Result<String, Problem> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    records
        .iter()
        .try_for_each(|record| writer.write_record(record))
        .map_err(|error| Problem::new(error.to_string()))?;
    Ok(String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned())
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn inert(text: &str) -> String {
    if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

pub fn field(value: Option<&Value>) -> String {
    match value {
        Some(Value::Text(text)) => inert(text),
        _ => value.map(Value::to_string).unwrap_or_default(),
    }
}

fn table_records(table: &Table, words: Words<'_>) -> Vec<Vec<String>> {
    let mut records = vec![Vec::new(); table.rows.len() + 1];
    for (column, (heading, title)) in table.headings.iter().zip(words.headings(table)).enumerate() {
        let has_interval = table.rows.iter().any(|cells| cells[column].ci.is_some());
        records[0].extend([inert(&title)].into_iter().chain(has_interval.then(|| inert(&title) + CI_SUFFIX)));
        for (record, cell) in records[1..].iter_mut().zip(table.rows.iter().map(|cells| &cells[column])) {
            let label = cell.value.as_ref().and_then(|value| words.value_label(value, &heading.origin));
            record.push(label.map_or_else(|| field(cell.value.as_ref()), |label| inert(&label)));
            record.extend(has_interval.then(|| field(cell.ci.map(Value::Number).as_ref())));
        }
    }
    records
}

fn grid_records(results: &Results) -> Vec<Vec<String>> {
    let filled = |grid: &'_ Grid| {
        grid.columns()
            .names
            .iter()
            .filter(|name| grid.rows().iter().any(|row| row.get(name).is_some()))
            .cloned()
            .collect::<Vec<_>>()
    };
    let names: IndexSet<String> = results.grids.values().flat_map(filled).collect();
    let mut records = vec![["grid".to_owned()].into_iter().chain(names.iter().map(|name| inert(name))).collect()];
    for (grid, rows) in &results.grids {
        records.extend(
            rows.rows()
                .iter()
                .map(|row| [inert(grid)].into_iter().chain(names.iter().map(|name| field(row.get(name)))).collect()),
        );
    }
    records
}
