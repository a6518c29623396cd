//! What tables and charts share: picking rows, grouping them, and making one cell of a group.

use super::{Cell, Results};
use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::experiment::{CI_SUFFIX, Reduce, Selection, Setting, Settings, Text};
use crate::expr::{Grid, Key, Row, Value, function, statistics};
use crate::maps::IndexMap;

impl Results {
    pub(super) fn select(&self, selection: &Selection) -> Result<Grid, Diagnostic> {
        let grid = &self.grids[&selection.grid.text];
        selection.over.iter().try_for_each(|over| require_axis(grid, over))?;
        self.narrow(grid, &selection.filter, &selection.span).map(|(grid, _)| grid)
    }

    /// An error if `exclude` has left some rows fewer values to fold than others, which makes them unfair to compare.
    pub(super) fn uneven_fold(&self, selection: &Selection) -> Option<Diagnostic> {
        let (over, grid) = (selection.over.as_ref()?, self.select(selection).ok()?);
        let others: Vec<&String> = grid.columns().axes.iter().filter(|axis| **axis != over.text).collect();
        let all = group(grid.rows(), &[&over.text]).len();
        let short = group(grid.rows(), &others).into_values().find(|rows| rows.len() < all)?;
        let place = Row::describe(others.iter().filter_map(|axis| Some((axis.as_str(), short[0].get(axis)?))));
        let problem = Problem::new(format!(
            "with {place}, only {} of the {all} values of `{}` are folded",
            short.len(),
            over.text
        ));
        Some(problem.hint("use `where` to keep the values that every row has").at(&over.span))
    }

    /// The rows that match a `where`, and its values.
    pub(super) fn narrow(
        &self,
        grid: &Grid,
        filter: &Settings,
        owner: &Span,
    ) -> Result<(Grid, Vec<(String, Value)>), Diagnostic> {
        let value = |(name, setting): (&String, &Setting)| {
            Ok((name.clone(), setting.eval(self).map_err(|problem| problem.at(&setting.span))?))
        };
        let values = filter.iter().map(value).collect::<Result<Vec<_>, Diagnostic>>()?;
        let place = filter.values().next().map_or(owner, |setting| &setting.span);
        Ok((grid.filter(&values).map_err(|problem| problem.at(place))?, values))
    }
}

pub(super) fn require_axis(grid: &Grid, name: &Text) -> Result<(), Diagnostic> {
    let axes = &grid.columns().axes;
    if axes.contains(&name.text) { Ok(()) } else { Err(Problem::unknown("axis", &name.text, axes).at(&name.span)) }
}

/// Rows that agree on these columns, in order of first appearance.
pub(super) fn group<'a, S: AsRef<str>>(
    rows: impl IntoIterator<Item = &'a Row>,
    by: &[S],
) -> IndexMap<Vec<Option<Key>>, Vec<&'a Row>> {
    let mut groups: IndexMap<_, Vec<&Row>> = IndexMap::default();
    rows.into_iter().for_each(|row| groups.entry(row.key(by)).or_default().push(row));
    groups
}

/// The axes in which these rows differ, as a phrase.
pub(super) fn varying_axes(rows: &[&Row]) -> String {
    let axes = rows[0].columns().axes.iter().filter(|axis| rows.iter().any(|row| row.get(axis) != rows[0].get(axis)));
    axes.map(|axis| format!("`{axis}`")).collect::<Vec<_>>().join(" and ")
}

/// The one value that `rows` have for `column`, after folding the axis `over`.
pub(super) fn cell(rows: &[&Row], column: &Text, over: Option<&Text>, reduce: Reduce) -> Result<Cell, Diagnostic> {
    let name = &column.text;
    if let Some(row) = rows.first() {
        row.columns().require_unambiguous(name).map_err(|problem| problem.at(&column.span))?;
    }
    let mut values = Vec::new();
    for same in group(rows.iter().copied(), over.map(|over| &over.text).as_slice()).values() {
        if same.iter().any(|row| row.get(name) != same[0].get(name)) {
            let problem = Problem::new(format!(
                "`{name}` is ambiguous here: it has several values, in rows that differ in {}",
                varying_axes(same)
            ));
            return Err(problem.hint("pin that axis with `where`, fold it with `over`, or show it (`across` in a table, `series` in a chart)").at(&column.span));
        }
        values.push(same[0].get(name).cloned());
    }
    // Folding what is left after some cells are absent would look like a figure for all of them.
    let Some(values) = values.into_iter().collect::<Option<Vec<Value>>>().filter(|values| !values.is_empty()) else {
        return Ok(Cell::default());
    };
    if over.is_none() {
        return Ok(Cell {
            value: values.into_iter().next(),
            ci: rows[0].get(&format!("{name}{CI_SUFFIX}")).and_then(|ci| ci.number().ok()),
            row: Some(rows[0].clone()),
        });
    }
    Ok(Cell { value: Some(fold(values, reduce).map_err(|problem| problem.at(&column.span))?), ci: None, row: None })
}

fn fold(mut values: Vec<Value>, reduce: Reduce) -> Result<Value, Problem> {
    if reduce != Reduce::Sum && values.iter().all(|value| *value == values[0]) {
        return Ok(values.swap_remove(0));
    }
    match reduce.function() {
        None => Value::float(statistics::mean(
            &values.iter().map(|value| Ok(value.number()?.to_f64())).collect::<Result<Vec<_>, Problem>>()?,
        )),
        Some(name) => function(name, Value::list(values)?),
    }
}
