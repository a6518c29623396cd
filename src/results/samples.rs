//! A grid's rows before they are averaged: derived columns are worked out for each replicate, then each gets its mean.

use std::cell::OnceCell;
use std::sync::Arc;

use super::interval::Summarizer;
use super::rows::CellCount;
use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::experiment::{CI_SUFFIX, Experiment, GridNames, Setting, locate};
use crate::expr::{Columns, Grid, Key, Row, Scope, Value};
use crate::maps::{HashMap, IndexMap, IndexSet};

pub(super) struct Samples {
    columns: Arc<Columns>,
    /// For each row of the grid, its replicates.
    groups: Vec<Vec<Row>>,
    unmatched: Unmatched,
    /// Each group's place by its axes' values, once `row_with` needs it.
    places: OnceCell<HashMap<Vec<Option<Key>>, usize>>,
}

/// What becomes of cells that have no mean, being absent in some replicates or texts that differ.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unmatched {
    /// For a model's seeds: numbers have a mean only if all are there, and texts must agree.
    Refused,
    /// For a file's rows: the numbers that are there are averaged, and texts that differ leave the cell absent.
    Skipped,
}

impl Samples {
    pub fn new(columns: Arc<Columns>, groups: Vec<Vec<Row>>, unmatched: Unmatched) -> Self {
        Self { columns, groups, unmatched, places: OnceCell::new() }
    }

    /// `absences` gets the first reason for which each derived column lacked a value.
    pub fn derive(
        &mut self,
        experiment: &Experiment,
        names: &GridNames,
        outside: &IndexMap<String, Value>,
        count: &mut CellCount,
        absences: &mut IndexMap<String, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        for name in &names.derived {
            let Some(setting) = &experiment.columns[name].value else { continue };
            let mut cells = Vec::new();
            for (replicate, row) in self.groups.iter().flat_map(|group| group.iter().enumerate()) {
                match (InRow { samples: self, outside, row, replicate }).eval(setting) {
                    Ok(value) => {
                        // The absent cell that it fills has been counted.
                        count.add(value.cells().saturating_sub(1), &setting.span)?;
                        cells.push(Some(value));
                    }
                    Err(problem) if problem.is_absence => {
                        absences.entry(name.clone()).or_insert_with(|| problem.at(&setting.span));
                        cells.push(None);
                    }
                    Err(problem) => {
                        return Err(locate(problem, setting, experiment.settings_read_by(setting)).note(place(row)));
                    }
                }
            }
            for (row, cell) in self.groups.iter_mut().flatten().zip(cells) {
                row.put(name, cell);
            }
        }
        Ok(())
    }

    pub fn average(self, experiment: &Experiment, names: &GridNames) -> Result<Grid, Diagnostic> {
        let averaged: IndexSet<&String> = names.metrics.iter().chain(&names.derived).collect();
        let interval_name = |name: &&String| {
            let interval = format!("{name}{CI_SUFFIX}");
            let is_taken = experiment.params.contains_key(&interval)
                || averaged.contains(&interval)
                || self.columns.axes.contains(&interval);
            (!is_taken).then_some(interval)
        };
        let intervals: Vec<Option<String>> = averaged.iter().map(interval_name).collect();
        let mut summarizer = Summarizer::default();
        let mut rows = Vec::with_capacity(self.groups.len());
        for group in &self.groups {
            let mut row = group[0].clone();
            for (name, interval) in averaged.iter().zip(&intervals).filter(|_| group.len() > 1) {
                let cell = self.mean(group, name, &mut summarizer);
                let (mean, half_width) =
                    cell.map_err(|problem| problem.at(&self.span_of(experiment, name)).note(place(&row)))?;
                row.put(name, mean);
                if let Some(interval) = interval {
                    row.put(interval, half_width);
                }
            }
            rows.push(row);
        }
        Ok(Grid::new(self.columns, rows))
    }

    /// The cell of the replicates together, and the half-width of its interval.
    fn mean(
        &self,
        group: &[Row],
        name: &str,
        summarizer: &mut Summarizer,
    ) -> Result<(Option<Value>, Option<Value>), Problem> {
        let cells: Vec<&Value> = group.iter().filter_map(|row| row.get(name)).collect();
        let numbers: Option<Vec<f64>> = cells.iter().map(|cell| Some(cell.number().ok()?.to_f64())).collect();
        let is_whole = cells.len() == group.len() || self.unmatched == Unmatched::Skipped;
        match numbers {
            Some(_) if !is_whole => Ok((None, None)),
            Some(numbers) if numbers.len() > 1 => {
                let summary = summarizer.summary(&numbers);
                Ok((Some(Value::float(summary.mean)?), Some(Value::float(summary.half_width)?)))
            }
            _ if is_whole && cells.iter().all(|cell| *cell == cells[0]) => Ok((cells.first().copied().cloned(), None)),
            _ if self.unmatched == Unmatched::Skipped => Ok((None, None)),
            _ => {
                Err(Problem::new(format!("`{name}` differs between replicates and is not a number, so it has no mean"))
                    .hint("make it a number, as in `1 if … else 0`, or remove `replicates`"))
            }
        }
    }

    /// Where a column is declared, or else its grid.
    fn span_of(&self, experiment: &Experiment, column: &str) -> Span {
        let grid = self.columns.grid.as_deref().unwrap_or_default();
        match (experiment.columns.get(column), experiment.grids.get(grid)) {
            (Some(column), _) => column.key.clone(),
            (None, Some(grid)) => grid.span.clone(),
            (None, None) => experiment.data[grid].span.clone(),
        }
    }

    fn group_at(&self, key: &[Option<Key>]) -> Option<&[Row]> {
        let keys = || self.groups.iter().map(|group| group[0].key(&self.columns.axes));
        Some(&self.groups[*self.places.get_or_init(|| keys().zip(0..).collect()).get(key)?])
    }
}

fn place(row: &Row) -> String {
    format!("in the grid `{}`, in the row with {}", row.columns().grid.as_deref().unwrap_or_default(), row.identity())
}

/// What a derived column's expression sees.
struct InRow<'a> {
    samples: &'a Samples,
    outside: &'a IndexMap<String, Value>,
    row: &'a Row,
    replicate: usize,
}

impl InRow<'_> {
    fn eval(&self, setting: &Setting) -> Result<Value, Problem> {
        match setting.eval(self)? {
            whole @ (Value::Row(_) | Value::Grid(_)) => {
                Err(whole.is_not("one value").hint("pick a column, as in `row_with(…).misses`"))
            }
            value => Ok(value),
        }
    }
}

impl Scope for InRow<'_> {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        let value = self.outside.get(name).or_else(|| self.row.get(name));
        value.cloned().ok_or_else(|| Problem::absence(format!("`{name}` has no value in this row")))
    }

    fn row_with(&self, changes: &[(String, Value)]) -> Result<Row, Problem> {
        let value_on = |axis: &String| match changes.iter().find(|(name, _)| name == axis) {
            Some((_, value)) => Some(value.key()),
            None => self.row.get(axis).map(Value::key),
        };
        let key: Vec<Option<Key>> = self.row.columns().axes.iter().map(value_on).collect();
        // Replicates pair up in order. A file can have fewer of one row than of another, and those are used again.
        let other = self.samples.group_at(&key).map(|group| &group[self.replicate % group.len()]);
        other.filter(|other| changes.iter().all(|(name, value)| other.has(name, value))).cloned().ok_or_else(|| {
            let wanted = Row::describe(changes.iter().map(|(name, value)| (name.as_str(), value)));
            Problem::absence(format!("no row differs from this one in {wanted} alone"))
                .hint("`row_with` takes axes of the grid, with values that they have")
        })
    }
}
