//! A row as expressions see it.

use std::sync::Arc;

use serde::ser::{Serialize, Serializer};

use super::{Key, Value};
use crate::diagnostic::Problem;
use crate::maps::{IndexMap, IndexSet};

/// Added to a measured column's name for the half-width of its 95% interval.
pub const CI_SUFFIX: &str = "_ci";

/// The names that the rows of one grid share.
#[derive(Debug, Clone, Default)]
pub struct Columns {
    /// The experiment whose labels and formats these columns take.
    pub experiment: String,
    /// The grid, or none for the row of an experiment's params and values.
    pub grid: Option<String>,
    pub names: Arc<IndexSet<String>>,
    /// The names that tell one row from another.
    pub axes: Vec<String>,
    /// How many seeds each row was run with. With several, a number with no interval is one that no seed changed.
    pub replicates: usize,
    /// The params that hide a metric or a field with another value, each with the error for reading it.
    pub ambiguous: IndexMap<String, Problem>,
}

impl Columns {
    pub fn index(&self, name: &str) -> Result<usize, Problem> {
        self.names.get_index_of(name).ok_or_else(|| Problem::unknown("column", name, &*self.names))
    }

    /// Refuses a name that has two values. An axis is plainly the setting.
    pub fn require_unambiguous(&self, name: &str) -> Result<(), Problem> {
        match self.ambiguous.get(name) {
            Some(problem) if !self.axes.iter().any(|axis| axis == name) => Err(problem.clone()),
            _ => Ok(()),
        }
    }
}

/// Named cells. A cell can be absent, such as a field that was left unset.
#[derive(Debug, Clone)]
pub struct Row(Arc<(Arc<Columns>, Vec<Option<Value>>)>);

impl Row {
    pub fn new(columns: Arc<Columns>, cells: Vec<Option<Value>>) -> Self {
        Self(Arc::new((columns, cells)))
    }

    pub fn from_pairs(experiment: &str, pairs: impl IntoIterator<Item = (String, Value)>) -> Self {
        let (names, cells) = pairs.into_iter().map(|(name, value)| (name, Some(value))).unzip();
        Self::new(
            Arc::new(Columns { experiment: experiment.to_owned(), names: Arc::new(names), ..Columns::default() }),
            cells,
        )
    }

    pub fn columns(&self) -> &Arc<Columns> {
        &self.0.0
    }

    /// The same cells, under columns that have the same names.
    pub fn with_columns(&self, columns: &Arc<Columns>) -> Self {
        Self::new(Arc::clone(columns), self.0.1.clone())
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.1.get(self.columns().names.get_index_of(name)?)?.as_ref()
    }

    pub fn require(&self, name: &str) -> Result<&Value, Problem> {
        self.columns().require_unambiguous(name)?;
        self.0
            .1
            .get(self.columns().index(name)?)
            .and_then(Option::as_ref)
            .ok_or_else(|| Problem::absence(format!("`{name}` has no value in the row with {}", self.identity())))
    }

    /// Changes a cell, if the row has that column; in place unless the row is shared.
    pub fn put(&mut self, name: &str, value: Option<Value>) {
        if let Some(column) = self.columns().names.get_index_of(name) {
            Arc::make_mut(&mut self.0).1[column] = value;
        }
    }

    /// See [`Value::cells`]. An absent cell counts too.
    pub fn cells(&self) -> usize {
        self.0.1.iter().map(|cell| cell.as_ref().map_or(1, Value::cells)).sum()
    }

    /// These cells, in hashable form.
    pub fn key<S: AsRef<str>>(&self, names: &[S]) -> Vec<Option<Key>> {
        names.iter().map(|name| self.get(name.as_ref()).map(Value::key)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.columns().names.iter().zip(&self.0.1).filter_map(|(name, cell)| Some((name.as_str(), cell.as_ref()?)))
    }

    /// Whether the cell has this value, or one of this list of values.
    pub fn has(&self, name: &str, wanted: &Value) -> bool {
        self.get(name).is_some_and(|cell| cell == wanted || wanted.choices().contains(cell))
    }

    /// Its axes and their values, for messages.
    pub fn identity(&self) -> String {
        let axes = self.columns().axes.iter();
        Self::describe(axes.filter_map(|axis| Some((axis.as_str(), self.get(axis)?))))
    }

    pub fn describe<'a>(settings: impl Iterator<Item = (&'a str, &'a Value)>) -> String {
        let pairs: Vec<String> = settings.map(|(name, value)| format!("{name} = {value}")).collect();
        if pairs.is_empty() { "the base settings".to_owned() } else { pairs.join(", ") }
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
