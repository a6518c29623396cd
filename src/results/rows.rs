//! From planned points and their metrics to whole rows: derived columns, then the mean of the replicates.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::interval::{Summary, student_t_975};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::experiment::{CI_SUFFIX, Experiment, GridPlan, Names, Plan};
use crate::expr::{Grid, Key, Row, Scope, Value};
use crate::sim::Metrics;

pub(super) fn grids(
    experiment: &Experiment,
    names: &Names,
    plan: &Plan,
    mut metrics: &[Metrics],
    imports: &IndexMap<String, Value>,
    found: &mut Diagnostics,
) -> Result<IndexMap<String, Grid>, Diagnostics> {
    let (mut grids, mut faults) = (IndexMap::new(), Diagnostics::default());
    let mut absences = IndexMap::new();
    for (name, grid) in &plan.grids {
        let (own, rest) = metrics.split_at(grid.points.len() * grid.replicates);
        metrics = rest;
        let positions =
            grid.points.iter().enumerate().map(|(index, point)| (point.row.key(&grid.columns.axes), index)).collect();
        let maker = RowMaker { experiment, names, grid, imports, positions };
        let replicates = (0..grid.replicates)
            .map(|replicate| maker.replicate(own.iter().skip(replicate).step_by(grid.replicates), &mut absences));
        let rows = replicates.collect::<Result<_, _>>().and_then(|replicates| maker.average(replicates));
        grids.extend(faults.keep(rows).map(|rows| (name.clone(), Grid::new(Arc::clone(&grid.columns), rows))));
    }
    for (name, absence) in absences {
        if faults.is_empty() && grids.values().flat_map(Grid::rows).all(|row| row.get(name).is_none()) {
            found.push(absence.note(format!("so `{name}` is absent from every row of every grid")));
        }
    }
    faults.or(grids)
}

struct RowMaker<'a> {
    experiment: &'a Experiment,
    names: &'a Names,
    grid: &'a GridPlan,
    imports: &'a IndexMap<String, Value>,
    /// Each point's place, by its axes' values.
    positions: HashMap<Vec<Option<Key>>, usize>,
}

impl<'a> RowMaker<'a> {
    /// The rows of one seed. `absences` gets the first reason for which each derived column lacked a value.
    fn replicate<'m>(
        &self,
        metrics: impl Iterator<Item = &'m Metrics>,
        absences: &mut IndexMap<&'a str, Diagnostic>,
    ) -> Result<Vec<Row>, Diagnostic> {
        let visible: HashSet<&str> = self.names.metrics.iter().map(String::as_str).collect();
        let mut rows: Vec<Row> = self.grid.points.iter().map(|point| point.row.clone()).collect();
        for (row, metrics) in rows.iter_mut().zip(metrics) {
            metrics
                .iter()
                .filter(|(name, _)| visible.contains(&**name))
                .for_each(|(name, value)| row.put(name, Some(value.clone())));
        }
        for name in &self.names.derived {
            let Some(setting) = &self.experiment.columns[name].value else { continue };
            let mut cells = Vec::with_capacity(rows.len());
            for row in &rows {
                let cell = setting.eval(&InRow { maker: self, rows: &rows, row }).and_then(|value| match value {
                    Value::Row(_) | Value::Grid(_) => {
                        Err(value.is_not("one value").hint("pick a column, as in `row_with(…).misses`"))
                    }
                    _ => Ok(value),
                });
                match cell {
                    Ok(value) => cells.push(Some(value)),
                    Err(problem) if problem.is_absence => {
                        absences.entry(name).or_insert_with(|| problem.at(&setting.span));
                        cells.push(None);
                    }
                    Err(problem) => return Err(problem.at(&setting.span).note(self.place(row))),
                }
            }
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row.put(name, cell));
        }
        Ok(rows)
    }

    fn place(&self, row: &Row) -> String {
        format!(
            "in the grid `{}`, in the row with {}",
            self.grid.columns.grid.as_deref().unwrap_or_default(),
            row.identity()
        )
    }

    fn average(&self, mut replicates: Vec<Vec<Row>>) -> Result<Vec<Row>, Diagnostic> {
        if replicates.len() == 1 {
            return Ok(replicates.swap_remove(0));
        }
        let t = student_t_975(replicates.len() - 1);
        let mut rows = replicates[0].clone();
        for name in self.names.metrics.iter().chain(&self.names.derived) {
            let interval = format!("{name}{CI_SUFFIX}");
            let is_hidden = self.experiment.params.contains_key(&interval)
                || self.names.metrics.contains(&interval)
                || self.names.derived.contains(&interval);
            for (index, row) in rows.iter_mut().enumerate() {
                let cells: Vec<Option<&Value>> = replicates.iter().map(|rows| rows[index].get(name)).collect();
                let numbers: Option<Vec<f64>> =
                    cells.iter().map(|cell| Some((*cell)?.number().ok()?.to_f64())).collect();
                let at_column = |problem: Problem, row: &Row| {
                    let place = self
                        .experiment
                        .columns
                        .get(name)
                        .map_or_else(|| self.experiment.source.span(0..0), |column| column.key.clone());
                    problem.at(&place).note(self.place(row))
                };
                if let Some(numbers) = numbers {
                    let Summary { mean, half_width } = Summary::new(&numbers, t);
                    let finite = |number: f64| Value::float(number).map_err(|problem| at_column(problem, row));
                    let (mean, half_width) = (finite(mean)?, finite(half_width)?);
                    row.put(name, Some(mean));
                    if !is_hidden {
                        row.put(&interval, Some(half_width));
                    }
                } else if cells.iter().any(|cell| *cell != cells[0]) {
                    let problem = Problem::new(format!(
                        "`{name}` differs between replicates and is not a number, so it has no mean"
                    ));
                    return Err(at_column(problem.hint("make it a number, as in `1 if … else 0`"), row));
                }
            }
        }
        Ok(rows)
    }
}

/// What a derived column's expression sees.
struct InRow<'a> {
    maker: &'a RowMaker<'a>,
    rows: &'a [Row],
    row: &'a Row,
}

impl Scope for InRow<'_> {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        let value = self.maker.imports.get(name).or_else(|| self.row.get(name));
        value.cloned().ok_or_else(|| Problem::absence(format!("`{name}` has no value in this row")))
    }

    fn row_with(&self, changes: &[(String, Value)]) -> Result<Row, Problem> {
        let changed = |axis: &String| {
            changes
                .iter()
                .find(|(name, _)| name == axis)
                .map(|(_, value)| value)
                .or_else(|| self.row.get(axis))
                .map(Value::key)
        };
        let key: Vec<Option<Key>> = self.row.columns().axes.iter().map(changed).collect();
        let other = self
            .maker
            .positions
            .get(&key)
            .map(|index| &self.rows[*index])
            .filter(|other| changes.iter().all(|(name, value)| other.has(name, value)));
        other.cloned().ok_or_else(|| {
            let wanted = Row::describe(changes.iter().map(|(name, value)| (name.as_str(), value)));
            Problem::absence(format!("no row differs from this one in {wanted} alone"))
                .hint("`row_with` takes axes of the grid, with values that they have")
        })
    }
}
