//! Rows and grids as expressions see them.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::ser::{Serialize, Serializer};

use super::{Key, Value};
use crate::diagnostic::Problem;

/// The names that the rows of one grid share.
#[derive(Debug, Default)]
pub struct Columns {
    /// The experiment whose labels and formats these columns take.
    pub experiment: String,
    /// The grid, or none for the row of an experiment's params and values.
    pub grid: Option<String>,
    pub names: IndexSet<String>,
    /// The names that tell one row from another.
    pub axes: Vec<String>,
}

impl Columns {
    pub fn index(&self, name: &str) -> Result<usize, Problem> {
        self.names.get_index_of(name).ok_or_else(|| Problem::unknown("column", name, &self.names))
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
        Self::new(Arc::new(Columns { experiment: experiment.to_owned(), names, ..Columns::default() }), cells)
    }

    pub fn columns(&self) -> &Arc<Columns> {
        &self.0.0
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.1.get(self.columns().names.get_index_of(name)?)?.as_ref()
    }

    pub fn require(&self, name: &str) -> Result<&Value, Problem> {
        self.columns().index(name)?;
        self.get(name)
            .ok_or_else(|| Problem::absence(format!("`{name}` has no value in the row with {}", self.identity())))
    }

    /// Changes a cell, if the row has that column; in place unless the row is shared.
    pub fn put(&mut self, name: &str, value: Option<Value>) {
        if let Some(column) = self.columns().names.get_index_of(name) {
            Arc::make_mut(&mut self.0).1[column] = value;
        }
    }

    /// These cells, in hashable form.
    pub fn key<S: AsRef<str>>(&self, names: &[S]) -> Vec<Option<Key>> {
        names.iter().map(|name| self.get(name.as_ref()).map(Value::key)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.columns().names.iter().zip(&self.0.1).filter_map(|(name, cell)| Some((name.as_str(), cell.as_ref()?)))
    }

    /// Whether each named cell has the value, or one of a list of values.
    pub fn matches(&self, filter: &[(String, Value)]) -> bool {
        filter
            .iter()
            .all(|(name, wanted)| self.get(name).is_some_and(|cell| cell == wanted || wanted.choices().contains(cell)))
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

#[derive(Debug, Clone)]
pub struct Grid(Arc<(Arc<Columns>, Vec<Row>)>);

impl Grid {
    pub fn new(columns: Arc<Columns>, rows: Vec<Row>) -> Self {
        Self(Arc::new((columns, rows)))
    }

    pub fn columns(&self) -> &Arc<Columns> {
        &self.0.0
    }

    pub fn rows(&self) -> &[Row] {
        &self.0.1
    }

    pub fn column(&self, name: &str) -> Result<Value, Problem> {
        self.columns().index(name)?;
        Value::list(self.rows().iter().map(|row| row.require(name).cloned()).collect::<Result<_, _>>()?)
    }

    /// The rows that match. None matching is an error, or a claim about all of them would hold of nothing.
    pub fn filter(&self, filter: &[(String, Value)]) -> Result<Self, Problem> {
        for (name, _) in filter {
            self.columns().index(name)?;
        }
        let rows: Vec<Row> = self.rows().iter().filter(|row| row.matches(filter)).cloned().collect();
        let is_found = |(name, wanted): &(String, Value)| {
            let found: HashSet<Key> = rows.iter().filter_map(|row| row.get(name)).map(Value::key).collect();
            found.contains(&wanted.key()) || wanted.choices().iter().all(|choice| found.contains(&choice.key()))
        };
        if !rows.is_empty() && filter.iter().all(is_found) {
            return Ok(Self::new(Arc::clone(self.columns()), rows));
        }
        let wanted = Row::describe(filter.iter().map(|(name, value)| (name.as_str(), value)));
        let present = filter.iter().map(|(name, _)| {
            let values: IndexSet<String> =
                self.rows().iter().filter_map(|row| row.get(name)).map(Value::to_string).collect();
            format!("`{name}` is one of: {}", values.into_iter().take(20).collect::<Vec<_>>().join(", "))
        });
        let lack = if rows.is_empty() { "no row has" } else { "no row has one of the values in" };
        Err(Problem::new(format!("{lack} {wanted}")).hint(present.collect::<Vec<_>>().join("; ")))
    }

    pub fn at(&self, filter: &[(String, Value)]) -> Result<Row, Problem> {
        match self.filter(filter)?.rows() {
            [row] => Ok(row.clone()),
            rows => {
                let varies = |axis: &&String| rows.iter().any(|row| row.get(axis) != rows[0].get(axis));
                let open: Vec<&str> = self.columns().axes.iter().filter(varies).map(String::as_str).collect();
                Err(Problem::new(format!("{} rows match where one is needed", rows.len()))
                    .hint(format!("also give: {}", open.join(", "))))
            }
        }
    }
}
