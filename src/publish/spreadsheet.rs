//! Rows as CSV that is safe to open in a spreadsheet.

use crate::diagnostic::Problem;
use crate::experiment::CI_SUFFIX;
use crate::expr::{Grid, Value};
use crate::lesson::Words;
use crate::locale::Locale;
use crate::maps::IndexSet;
use crate::results::{Results, Table};

/// One table under its labels, or else every grid's whole rows under their names. Numbers are unrounded.
pub fn results_csv(results: &Results, only: Option<&Table>) -> Result<String, Problem> {
    let records = match only {
        Some(table) => table_records(table, Words::outside_lesson(results, &Locale::new("en")?), CI_SUFFIX),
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
pub fn escape_formula(text: &str) -> String {
    if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

pub fn field(value: Option<&Value>) -> String {
    match value {
        Some(Value::Text(text)) => escape_formula(text),
        _ => value.map(Value::to_string).unwrap_or_default(),
    }
}

/// `interval_suffix` follows a column's heading, for the column of its intervals.
pub fn table_records(table: &Table, words: Words<'_>, interval_suffix: &str) -> Vec<Vec<String>> {
    let mut records = vec![Vec::new(); table.rows.len() + 1];
    for (column, (heading, title)) in table.headings.iter().zip(words.headings(table)).enumerate() {
        let has_interval = table.rows.iter().any(|cells| cells[column].ci.is_some());
        records[0].extend(
            [escape_formula(&title)].into_iter().chain(has_interval.then(|| escape_formula(&title) + interval_suffix)),
        );
        for (record, cell) in records[1..].iter_mut().zip(table.rows.iter().map(|cells| &cells[column])) {
            let label = cell.value.as_ref().and_then(|value| words.value_label(value, &heading.origin));
            record.push(label.map_or_else(|| field(cell.value.as_ref()), |label| escape_formula(&label)));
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
    let mut records =
        vec![["grid".to_owned()].into_iter().chain(names.iter().map(|name| escape_formula(name))).collect()];
    for (grid, rows) in &results.grids {
        records.extend(rows.rows().iter().map(|row| {
            [escape_formula(grid)].into_iter().chain(names.iter().map(|name| field(row.get(name)))).collect()
        }));
    }
    records
}
