//! A table's rows and columns, still as numbers.

use std::sync::Arc;

use super::fold::{cell, group, require_axis, varying_axes};
use super::{Origin, Results};
use crate::diagnostic::{Diagnostic, Problem};
use crate::experiment::{Label, TableColumn, TableSpec};
use crate::expr::{Columns, Grid, Number, Row, Value};
use crate::maps::HashMap;

/// A wider table is no use to a reader, and `across` a long axis would take the square of the grid's memory.
const MAX_COLUMNS: usize = 200;

#[derive(Debug, Clone)]
pub struct Table {
    pub headings: Vec<Heading>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Debug, Clone)]
pub struct Heading {
    pub origin: Origin,
    /// The table's own label for this column.
    pub label: Option<Label>,
    /// How the `over` axis is folded, unless that is the mean.
    pub reduce: Option<&'static str>,
    /// The axes that its `where` pins.
    pub pins: Vec<(Origin, Value)>,
    /// The value of its `across` axis.
    pub spread: Option<(Origin, Value)>,
}

#[derive(Debug, Clone, Default)]
pub struct Cell {
    /// Absent where `exclude` left no row.
    pub value: Option<Value>,
    /// The half-width of its 95% interval.
    pub ci: Option<Number>,
    /// The row that it is from; none where an axis is folded.
    pub row: Option<Row>,
}

impl Heading {
    fn plain(columns: &Arc<Columns>, name: &str) -> Self {
        Self { origin: Origin::new(columns, name), label: None, reduce: None, pins: Vec::new(), spread: None }
    }

    /// Its name in JSON, such as `misses[eviction=lru]`.
    pub fn key(&self) -> String {
        let pins: Vec<String> =
            self.pins.iter().chain(&self.spread).map(|(axis, value)| format!("{}={value}", axis.name)).collect();
        let name = self.reduced(&self.origin.name);
        if pins.is_empty() { name } else { format!("{name}[{}]", pins.join(",")) }
    }

    /// Such as `max(misses)`.
    pub fn reduced(&self, name: &str) -> String {
        self.reduce.map_or_else(|| name.to_owned(), |function| format!("{function}({name})"))
    }
}

impl Table {
    pub(super) fn new(spec: &TableSpec, results: &Results) -> Result<Self, Diagnostic> {
        let grid = results.select(&spec.selection)?;
        let over = spec.selection.over.as_ref();
        let is_pinned = |axis: &String| {
            let spread_or_folded =
                spec.columns.iter().flat_map(|column| &column.across).chain(over).any(|named| named.text == *axis);
            spread_or_folded || spec.columns.iter().any(|column| column.filter.contains_key(axis))
        };
        let open_axes: Vec<&String> = grid.columns().axes.iter().filter(|axis| !is_pinned(axis)).collect();
        let lines = group(grid.rows(), &open_axes);

        let mut table = Self { headings: Vec::new(), rows: vec![Vec::new(); lines.len()] };
        for column in &spec.columns {
            for (heading, rows) in headings(column, &grid, results)? {
                if table.headings.len() == MAX_COLUMNS {
                    let problem = Problem::new(format!("this table is past the limit of {MAX_COLUMNS} columns"));
                    return Err(problem
                        .hint("keep fewer values with `where`, or draw a chart")
                        .at(&column.column.span));
                }
                let own = group(&rows, &open_axes);
                for (key, cells) in lines.keys().zip(&mut table.rows) {
                    let whole = cell(own.get(key).map_or(&[], Vec::as_slice), &column.column, over, column.reduce)?;
                    cells.push(Cell { ci: whole.ci.filter(|_| column.ci), ..whole });
                }
                table.headings.push(heading);
            }
            let of_column = |index: &usize| table.headings[*index].origin.name == column.column.text;
            if (0..table.headings.len())
                .filter(of_column)
                .all(|index| table.rows.iter().all(|cells| cells[index].value.is_none()))
            {
                let problem = Problem::new(format!("`{}` has no value in any row of this table", column.column.text));
                return Err(problem
                    .hint("it is a field that isn't set, or a derived column that this grid lacks the rows for")
                    .at(&column.column.span));
            }
        }
        let first_rows: Vec<&Row> = lines.values().map(|rows| rows[0]).collect();
        table.require_distinct_rows(&first_rows, &grid, results).map_err(|problem| problem.at(&spec.selection.span))?;
        Ok(table)
    }

    /// A reader must be able to tell from the settings shown which row is which.
    fn require_distinct_rows(&self, first_rows: &[&Row], grid: &Grid, results: &Results) -> Result<(), Problem> {
        let mut seen = HashMap::default();
        for (cells, row) in self.rows.iter().zip(first_rows) {
            let settings = cells
                .iter()
                .zip(&self.headings)
                .filter(|(_, heading)| !results.is_measured_in(grid, &heading.origin.name));
            if let Some(twin) =
                seen.insert(settings.map(|(cell, _)| cell.value.as_ref().map(Value::key)).collect::<Vec<_>>(), *row)
            {
                let problem = Problem::new(format!(
                    "this table's rows are ambiguous: some differ only in {}, which it doesn't show",
                    varying_axes(&[twin, row])
                ));
                return Err(problem.hint("add that to `columns`, pin it with `where`, or fold it with `over`"));
            }
        }
        Ok(())
    }
}

impl Results {
    /// A grid's axes and everything that it measured, row for row.
    pub fn overview(&self, grid: &Grid) -> Table {
        let is_computed = |name: &&String| {
            self.is_measured_in(grid, name)
                || self.experiment.columns.get(*name).is_some_and(|column| column.value.is_some())
        };
        let names = grid.columns().axes.iter().chain(grid.columns().names.iter().filter(is_computed));
        let names: Vec<&String> = names.filter(|name| grid.rows().iter().any(|row| row.get(name).is_some())).collect();
        Table {
            headings: names.iter().map(|name| Heading::plain(grid.columns(), name)).collect(),
            rows: grid
                .rows()
                .iter()
                .map(|row| {
                    names
                        .iter()
                        .map(|name| Cell { value: row.get(name).cloned(), ci: None, row: Some(row.clone()) })
                        .collect()
                })
                .collect(),
        }
    }
}

/// The one column that a spec gives, or one for each value of its `across`, each with its rows.
fn headings(column: &TableColumn, grid: &Grid, results: &Results) -> Result<Vec<(Heading, Vec<Row>)>, Diagnostic> {
    let (narrowed, pins) = results.narrow(grid, &column.filter, &column.column.span)?;
    column.across.iter().try_for_each(|across| require_axis(grid, across))?;
    let across = column.across.as_ref().map(|across| &across.text);
    let origin = |name: &str| Origin::new(grid.columns(), name);
    let heading = |rows: Vec<&Row>| {
        let heading = Heading {
            origin: origin(&column.column.text),
            label: column.label.clone(),
            reduce: column.reduce.function(),
            pins: pins.iter().map(|(name, value)| (origin(name), value.clone())).collect(),
            spread: across.and_then(|axis| Some((origin(axis), rows[0].get(axis)?.clone()))),
        };
        (heading, rows.into_iter().cloned().collect())
    };
    // In the axis's own order, which the first rows don't show if `exclude` took some of them.
    let others: Vec<&String> = grid.columns().axes.iter().filter(|axis| Some(*axis) != across).collect();
    let fullest = group(narrowed.rows(), &others).into_values().rev().max_by_key(Vec::len).unwrap_or_default();
    let order = group(fullest, across.as_slice());
    let mut spread = group(narrowed.rows(), across.as_slice());
    spread.sort_by_cached_key(|key, _| order.get_index_of(key).unwrap_or(usize::MAX));
    Ok(spread.into_values().map(heading).collect())
}
