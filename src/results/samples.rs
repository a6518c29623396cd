//! A grid's rows before they are averaged: derived columns are worked out for each replicate, then each gets its mean.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use super::cell_count::CellCount;
use super::interval::Summarizer;
use crate::diagnostic::{Diagnostic, Problem, Span};
use crate::experiment::{CI_SUFFIX, Experiment, GridNames, Setting, locate};
use crate::expr::{Columns, Key, Row, Scope, Value};
use crate::maps::{HashMap, IndexMap, IndexSet};

pub(super) struct Samples {
    pub columns: Arc<Columns>,
    /// One for each row of the grid.
    pub groups: Vec<Group>,
    repeats: Repeats,
    /// Each group's place by its axes' values, once `row_with` needs it.
    places: OnceCell<HashMap<Vec<Option<Key>>, usize>>,
}

pub(super) struct Group {
    pub replicates: Vec<Row>,
    /// Whether the seed reached nothing. The replicates are then one measurement, which gives no interval.
    pub is_seedless: bool,
}

/// What the replicates are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repeats {
    /// Numbers have a mean only if every seed has one, and texts must agree.
    Seeds,
    /// The numbers that are there are averaged, and texts that differ leave the cell absent.
    RowsOfFile,
}

/// The first reason for which each derived column lacked a value.
pub(super) type Absences = IndexMap<String, Diagnostic>;

impl Samples {
    pub fn new(columns: Arc<Columns>, groups: Vec<Group>, repeats: Repeats) -> Self {
        Self { columns, groups, repeats, places: OnceCell::new() }
    }

    /// Works out the derived columns for each replicate. Gives those that it had to leave absent, since they compare
    /// groups whose replicates don't pair up, or read a column that does.
    pub fn derive<'e>(
        &mut self,
        experiment: &'e Experiment,
        names: &'e GridNames,
        outside: &IndexMap<String, Value>,
        count: &mut CellCount,
        absences: &mut Absences,
    ) -> Result<IndexMap<&'e str, &'e Setting>, Diagnostic> {
        let mut unpaired = IndexMap::default();
        for name in &names.derived {
            let Some(setting) = &experiment.columns[name].value else { continue };
            let read: Vec<&str> = setting.names().chain(setting.fields()).collect();
            let is_unpaired = Cell::new(read.iter().any(|name| unpaired.contains_key(name)));
            let (layouts, mut cells) = (self.layouts(&read), Vec::new());
            for (place, group) in self.groups.iter().enumerate() {
                for replicate in 0..group.replicates.len() {
                    let scope = InRow {
                        samples: self,
                        outside,
                        place,
                        replicate,
                        layouts: &layouts,
                        is_unpaired: &is_unpaired,
                    };
                    let outcome = one_value(setting, &scope);
                    if !is_unpaired.get() {
                        let cell = cell_or_absence(outcome, experiment, name, setting, scope.row(), absences)?;
                        // The absent cell that it fills has been counted.
                        count.add(cell.as_ref().map_or(0, |value| value.cells().saturating_sub(1)), &setting.span)?;
                        cells.push(cell);
                    }
                }
            }
            if is_unpaired.get() {
                unpaired.insert(name.as_str(), setting);
                continue;
            }
            for (row, cell) in self.groups.iter_mut().flat_map(|group| &mut group.replicates).zip(cells) {
                row.put(name, cell);
            }
        }
        Ok(unpaired)
    }

    /// A number for each group, which is equal for those whose replicates pair up: there are as many, and in a file
    /// they lack the same cells of these columns.
    fn layouts(&self, columns: &[&str]) -> Vec<usize> {
        let mut seen = IndexSet::default();
        let layout = |Group { replicates, .. }: &Group| {
            let gaps_matter = self.repeats == Repeats::RowsOfFile && replicates.len() > 1;
            let rows = replicates.iter().filter(|_| gaps_matter);
            let gaps: Vec<bool> = rows.flat_map(|row| columns.iter().map(|name| row.get(name).is_none())).collect();
            seen.insert_full((replicates.len(), gaps)).0
        };
        self.groups.iter().map(layout).collect()
    }

    /// The name of the column for this one's interval, unless the author has given that name to something else.
    pub fn interval_name(&self, experiment: &Experiment, column: &str) -> Option<String> {
        let name = format!("{column}{CI_SUFFIX}");
        let data = self.columns.grid.as_ref().and_then(|grid| experiment.data.get(grid));
        let is_taken = experiment.params.contains_key(&name)
            || self.columns.axes.contains(&name)
            || data.is_some_and(|data| data.columns.contains(&name))
            || experiment.columns.get(&name).is_some_and(|column| column.value.is_some());
        (!is_taken).then_some(name)
    }

    /// A row for each group.
    pub fn average(&self, experiment: &Experiment, names: &GridNames) -> Result<Vec<Row>, Diagnostic> {
        let averaged: IndexSet<&String> = names.metrics.iter().chain(&names.derived).collect();
        let interval_name =
            |name: &&String| self.interval_name(experiment, name).filter(|interval| !averaged.contains(interval));
        let intervals: Vec<Option<String>> = averaged.iter().map(interval_name).collect();
        let mut summarizer = Summarizer::default();
        let mut rows = Vec::with_capacity(self.groups.len());
        for Group { replicates: group, is_seedless } in &self.groups {
            let mut row = group[0].clone();
            for (name, interval) in averaged.iter().zip(&intervals).filter(|_| group.len() > 1) {
                let cell = self.mean(group, name, &mut summarizer);
                let (mean, half_width) =
                    cell.map_err(|problem| problem.at(&self.span_of(experiment, name)).note(place(&row)))?;
                row.put(name, mean);
                if let Some(interval) = interval {
                    row.put(interval, half_width.filter(|width| !is_seedless || width.is_truthy()));
                }
            }
            rows.push(row);
        }
        Ok(rows)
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
        let is_whole = cells.len() == group.len() || self.repeats == Repeats::RowsOfFile;
        match numbers {
            Some(_) if !is_whole => Ok((None, None)),
            Some(numbers) if numbers.len() > 1 => {
                let summary = summarizer.summary(&numbers);
                Ok((Some(Value::float(summary.mean)?), Some(Value::float(summary.half_width)?)))
            }
            _ if is_whole && cells.iter().all(|cell| *cell == cells[0]) => Ok((cells.first().copied().cloned(), None)),
            _ if self.repeats == Repeats::RowsOfFile => Ok((None, None)),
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

    /// The place of the group that differs from `row` in these axes alone.
    pub fn place_with(&self, row: &Row, changes: &[(String, Value)]) -> Result<usize, Problem> {
        let value_on = |axis: &String| match changes.iter().find(|(name, _)| name == axis) {
            Some((_, value)) => Some(value.key()),
            None => row.get(axis).map(Value::key),
        };
        let key: Vec<Option<Key>> = self.columns.axes.iter().map(value_on).collect();
        let keys = || self.groups.iter().map(|group| group.replicates[0].key(&self.columns.axes));
        let place = self.places.get_or_init(|| keys().zip(0..).collect()).get(&key).copied();
        let has_all =
            |place: &usize| changes.iter().all(|(name, value)| self.groups[*place].replicates[0].has(name, value));
        place.filter(has_all).ok_or_else(|| {
            let wanted = Row::describe(changes.iter().map(|(name, value)| (name.as_str(), value)));
            Problem::absence(format!("no row differs from this one in {wanted} alone"))
                .hint("`row_with` takes axes of the grid, with values that they have")
        })
    }
}

fn place(row: &Row) -> String {
    format!("in the grid `{}`, in the row with {}", row.columns().grid.as_deref().unwrap_or_default(), row.identity())
}

/// What a derived column's expression gives.
pub(super) fn one_value(setting: &Setting, scope: &dyn Scope) -> Result<Value, Problem> {
    match setting.eval(scope)? {
        whole @ (Value::Row(_) | Value::Grid(_)) => {
            Err(whole.is_not("one value").hint("pick a column, as in `row_with(…).misses`"))
        }
        value => Ok(value),
    }
}

/// A missing row or cell leaves the derived cell absent. Any other problem is an error.
pub(super) fn cell_or_absence(
    outcome: Result<Value, Problem>,
    experiment: &Experiment,
    name: &str,
    setting: &Setting,
    row: &Row,
    absences: &mut Absences,
) -> Result<Option<Value>, Diagnostic> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(problem) if problem.is_absence => {
            absences.entry(name.to_owned()).or_insert_with(|| problem.at(&setting.span));
            Ok(None)
        }
        Err(problem) => Err(locate(problem, setting, experiment.settings_read_by(setting)).note(place(row))),
    }
}

/// What a name means in a derived column.
pub(super) fn look_up(name: &str, row: &Row, outside: &IndexMap<String, Value>) -> Result<Value, Problem> {
    if let Some(problem) = row.columns().ambiguous.get(name) {
        return Err(problem.clone());
    }
    let value = outside.get(name).or_else(|| row.get(name));
    value.cloned().ok_or_else(|| Problem::absence(format!("`{name}` has no value in this row")))
}

/// What a derived column's expression sees in one replicate.
struct InRow<'a> {
    samples: &'a Samples,
    outside: &'a IndexMap<String, Value>,
    /// Of its group.
    place: usize,
    replicate: usize,
    /// See [`Samples::layouts`].
    layouts: &'a [usize],
    /// Set when `row_with` finds that this replicate has no partner.
    is_unpaired: &'a Cell<bool>,
}

impl InRow<'_> {
    fn row(&self) -> &Row {
        &self.samples.groups[self.place].replicates[self.replicate]
    }
}

impl Scope for InRow<'_> {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        look_up(name, self.row(), self.outside)
    }

    /// Replicates pair up in order.
    fn row_with(&self, changes: &[(String, Value)]) -> Result<Row, Problem> {
        let other = self.samples.place_with(self.row(), changes)?;
        if self.layouts[other] != self.layouts[self.place] {
            self.is_unpaired.set(true);
            return Err(Problem::absence("the replicates don't pair up"));
        }
        Ok(self.samples.groups[other].replicates[self.replicate].clone())
    }
}
