//! The numbers that differ between the last data file and the new results of an experiment that has no lesson.

use serde_json::Value as Json;

use crate::expr::{Key, Row, Value};
use crate::maps::{HashMap, IndexSet};
use crate::results::Results;

/// A `name: old → new` for each: the settings, then the values, then the grids' cells.
pub fn list(old_data: &str, results: &Results) -> Vec<String> {
    let old: Json = serde_json::from_str(old_data).unwrap_or_default();
    let (mut settings, mut single, mut named_rows, mut cells) =
        (IndexSet::default(), Vec::new(), Vec::new(), Vec::new());
    let is_result =
        |row: &Row, name: &str| results.is_measured(name) || results.is_arithmetic(row.columns().grid.as_deref(), name);
    let measured = |row: &Row, old: &Json, prefix: &str| -> Vec<String> {
        row.iter()
            .filter(|(name, _)| is_result(row, name))
            .filter_map(|(name, new)| line(&format!("{prefix}.{name}"), &old[name], new))
            .collect()
    };
    for (name, value) in results.values() {
        match value {
            Value::Row(row) => named_rows.extend(measured(row, &old["values"][name], name)),
            Value::Grid(_) => {}
            _ => single.extend(line(name, &old["values"][name], value)),
        }
    }
    single.extend(
        results.claims.iter().filter_map(|(name, claim)| {
            line(&format!("claim {name}"), &old["claims"][name], &Value::Bool(claim.holds))
        }),
    );
    for (name, grid) in &results.grids {
        let axes = &grid.columns().axes;
        let key = |row: &Json| -> Vec<Option<Key>> {
            axes.iter().map(|axis| Value::from_json(&row[axis]).map(|value| value.key())).collect()
        };
        let old_rows: HashMap<_, _> =
            old["grids"][name].as_array().into_iter().flatten().map(|row| (key(row), row)).collect();
        for (row, old) in grid.rows().iter().filter_map(|row| Some((row, *old_rows.get(&row.key(axes))?))) {
            settings.extend(
                row.iter()
                    .filter(|(name, _)| !is_result(row, name))
                    .filter_map(|(name, new)| line(name, &old[name], new)),
            );
            cells.extend(measured(
                row,
                old,
                &if axes.is_empty() { name.clone() } else { format!("{name}[{}]", row.identity()) },
            ));
        }
    }
    settings.into_iter().chain(single).chain(named_rows).chain(cells).collect()
}

fn line(name: &str, old: &Json, new: &Value) -> Option<String> {
    let old = Value::from_json(old).filter(|old| old != new)?;
    let (before, after) =
        if old.brief() == new.brief() { (old.to_string(), new.to_string()) } else { (old.brief(), new.brief()) };
    Some(format!("{name}: {before} → {after}"))
}
