//! Turns a sheet's cells into a grid's rows: names the columns, finds the keys, and refuses rows that would mislead.

use super::options::{Options, RowSource};
use super::sheet::{Cell, Sheet};
use super::values::ColumnReader;
use super::{DataSpec, hidden_keys};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::experiment::Text;
use crate::expr::{Key, Value};
use crate::maps::{IndexMap, IndexSet};
use crate::sim::rows::Cells;

pub(super) fn from_sheet(
    sheet: &Sheet<'_>,
    options: &Options,
    warnings: &mut Diagnostics,
) -> Result<DataSpec, Diagnostics> {
    let columns = column_names(sheet, options)?;
    let keys: IndexSet<String> = match &options.keys {
        Some(keys) => keys.iter().map(|key| key.text.clone()).collect(),
        None => {
            // pytest-benchmark starts each row with a `group` that is usually null.
            let is_filled = |(_, cells): &(_, &Vec<Cell<'_>>)| cells.iter().any(|cell| !cell.text().is_empty());
            let first = columns.iter().zip(sheet.columns.values()).find(is_filled);
            [first.map_or(&columns[0], |(name, _)| name).clone()].into_iter().collect()
        }
    };
    let row_count = sheet.row_count - usize::from(options.totals == Some(true) && sheet.row_count > 1);
    let mut rows: Vec<Cells> = vec![vec![None; columns.len()].into(); row_count];
    let mut faults = Diagnostics::default();
    for (index, (name, cells)) in columns.iter().zip(sheet.columns.values()).enumerate() {
        let reader = ColumnReader { name, is_key: keys.contains(name), options, source: sheet.source };
        for (row, value) in
            rows.iter_mut().zip(faults.keep(reader.values(&cells[..row_count], warnings)).unwrap_or_default())
        {
            row[index] = value;
        }
    }
    let rows = faults.or(rows)?;

    let key_places: Vec<usize> = keys.iter().filter_map(|key| columns.get_index_of(key)).collect();
    if options.totals.is_none() && ends_in_totals(&rows, &key_places) {
        let problem = Problem::new("this row holds the totals of those above it, and would be counted with them")
            .hint("add `totals = true` to leave it out, or `totals = false` to keep it as a row");
        let last_row = sheet.source.span(sheet.columns[0][sheet.row_count - 1].place.clone());
        return Err(options.at(problem, &last_row).into());
    }
    let mut groups: IndexMap<Vec<Key>, Vec<&Cells>> = IndexMap::default();
    for row in &rows {
        groups.entry(key_places.iter().flat_map(|place| &row[*place]).map(Value::key).collect()).or_default().push(row);
    }
    let groups: Vec<Vec<&Cells>> = groups.into_values().collect();
    let has_replicates = groups.len() < rows.len();
    if has_replicates && options.keys.is_none() {
        let problem = Problem::new("`keys` is missing here, and the file's first column doesn't tell its rows apart");
        let hint = format!(
            "name the columns that are settings, as in `keys = [\"{}\"]`; rows with equal keys are averaged",
            keys[0]
        );
        return Err(problem.hint(hint).at(&options.span).into());
    }
    if has_replicates {
        refuse_hidden_keys(&columns, &keys, &groups, options)?;
    }
    let path = if let RowSource::File(path) = &options.rows_from { Some(path.text.clone()) } else { None };
    Ok(DataSpec {
        span: options.span.clone(),
        path,
        was_awaited: false,
        keys: keys.into_iter().collect(),
        columns,
        rows,
        has_replicates,
    })
}

fn refuse_hidden_keys(
    columns: &IndexSet<String>,
    keys: &IndexSet<String>,
    groups: &[Vec<&Cells>],
    options: &Options,
) -> Result<(), Diagnostic> {
    // The only column beside the keys is what was measured.
    if columns.len() <= keys.len() + 1 {
        return Ok(());
    }
    for (place, name) in columns.iter().enumerate() {
        if keys.contains(name) || options.over.iter().any(|over| over.text == *name) {
            continue;
        }
        if let Some([one, other]) = hidden_keys::mixed_values(name, place, groups) {
            let problem =
                Problem::new(format!("rows whose `{name}` is {one:.60} and {other:.60} would be averaged together"))
                    .hint(format!(
                        "add {name:?} to `keys`; if they are repeats of one measurement, add `over = [{name:?}]`"
                    ));
            return Err(problem.at(options.keys.iter().flatten().next().map_or(&options.span, |key| &key.span)));
        }
    }
    Ok(())
}

/// Whether the last row is named by a word, and each of its numbers is the sum of those above it. Two
/// numbers may add up to a third by chance, so then the word must say so.
fn ends_in_totals(rows: &[Cells], key_places: &[usize]) -> bool {
    const WORDS: [&str; 6] = ["total", "sum", "toplam", "summe", "gesamt", "all"];
    let Some((last, above @ [_, _, ..])) = rows.split_last() else { return false };
    let number = |row: &Cells, place: usize| Some(row[place].as_ref()?.number().ok()?.to_f64());
    let measured = (0..last.len()).filter(|place| !key_places.contains(place));
    let totals: Vec<(usize, f64)> = measured.filter_map(|place| Some((place, number(last, place)?))).collect();
    let is_sum = |&(place, total): &(usize, f64)| {
        (above.iter().filter_map(|row| number(row, place)).sum::<f64>() - total).abs() < total.abs() * 1e-9
    };
    let says_so = |name: &str| above.len() > 2 || WORDS.iter().any(|word| name.to_lowercase().starts_with(word));
    let is_named = key_places.iter().any(|place| matches!(&last[*place], Some(Value::Text(name)) if says_so(name)));
    is_named && !totals.is_empty() && totals.iter().all(is_sum)
}

/// After `rename`. Every column that the options name must be there.
fn column_names(sheet: &Sheet<'_>, options: &Options) -> Result<IndexSet<String>, Diagnostics> {
    let (mut names, mut faults) = (IndexSet::default(), Diagnostics::default());
    if sheet.row_count == 0 || sheet.columns.is_empty() {
        let (RowSource::File(place) | RowSource::Program(place)) = &options.rows_from;
        let problem = Problem::new(format!("{} has no rows", sheet.source.name()));
        return Err(problem.hint("it needs the columns' names, and a row of values or more").at(&place.span).into());
    }
    for (heading, name) in options.rename.iter().filter(|(heading, _)| !sheet.columns.contains_key(*heading)) {
        faults.push(Problem::unknown("heading", heading, sheet.columns.keys()).at(&name.span));
    }
    for name in sheet.columns.keys().map(|heading| options.name_of(heading)) {
        if !names.insert(name.to_owned()) {
            faults.push(
                Problem::new(format!("`rename` gives two columns the name `{name}`"))
                    .hint("pick another")
                    .at(&options.span),
            );
        }
    }
    for Text { text, span } in options
        .keys
        .iter()
        .flatten()
        .chain(&options.over)
        .chain(&options.text)
        .filter(|name| !names.contains(&name.text))
    {
        faults.push(Problem::unknown("column", text, &names).at(span).note(format!("in {}", sheet.source.name())));
    }
    faults.or(names)
}
