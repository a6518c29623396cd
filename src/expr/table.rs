//! Rows and grids as expressions see them.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::ser::{Serialize, Serializer};

use super::Value;
use crate::diagnostic::Problem;

/// The names that the rows of one grid share.
#[derive(Debug, Default)]
pub struct Columns {
    /// The experiment whose labels and formats these columns take.
    pub experiment: String,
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
        Self::new(Arc::new(Columns { experiment: experiment.to_owned(), names, axes: Vec::new() }), cells)
    }

    pub fn columns(&self) -> &Arc<Columns> {
        &self.0.0
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.1.get(self.columns().names.get_index_of(name)?)?.as_ref()
    }

    pub fn require(&self, name: &str) -> Result<&Value, Problem> {
        self.columns().index(name)?;
        self.get(name).ok_or_else(|| Problem::new(format!("`{name}` has no value in the row with {}", self.identity())))
    }

    /// Changes one cell; in place unless the row is shared.
    pub fn set(&mut self, column: usize, value: Option<Value>) {
        Arc::make_mut(&mut self.0).1[column] = value;
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.columns().names.iter().zip(&self.0.1).filter_map(|(name, cell)| Some((name.as_str(), cell.as_ref()?)))
    }

    pub fn matches(&self, filter: &[(String, Value)]) -> bool {
        filter.iter().all(|(name, value)| self.get(name) == Some(value))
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
        if !rows.is_empty() {
            return Ok(Self::new(Arc::clone(self.columns()), rows));
        }
        let wanted = Row::describe(filter.iter().map(|(name, value)| (name.as_str(), value)));
        let present = filter.iter().map(|(name, _)| {
            let values: IndexSet<String> =
                self.rows().iter().filter_map(|row| row.get(name)).map(Value::to_string).collect();
            format!("`{name}` is one of: {}", values.into_iter().take(20).collect::<Vec<_>>().join(", "))
        });
        Err(Problem::new(format!("no row has {wanted}")).hint(present.collect::<Vec<_>>().join("; ")))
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
