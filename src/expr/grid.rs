//! A grid as expressions see it: rows to pick from.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Columns, Key, Row, Value};
use crate::diagnostic::Problem;
use crate::maps::{HashMap, HashSet, IndexSet};

#[derive(Debug, Clone)]
pub struct Grid(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    columns: Arc<Columns>,
    rows: Vec<Row>,
    /// By column, made when rows are first picked by it, so that picking each row in turn isn't quadratic.
    indexes: Mutex<HashMap<usize, Arc<Index>>>,
}

/// The places of the rows that have each value.
type Index = HashMap<Key, Vec<usize>>;

impl Grid {
    pub fn new(columns: Arc<Columns>, rows: Vec<Row>) -> Self {
        Self(Arc::new(Contents { columns, rows, indexes: Mutex::default() }))
    }

    pub fn columns(&self) -> &Arc<Columns> {
        &self.0.columns
    }

    pub fn rows(&self) -> &[Row] {
        &self.0.rows
    }

    pub fn column(&self, name: &str) -> Result<Value, Problem> {
        self.columns().index(name)?;
        Value::list(self.rows().iter().map(|row| row.require(name).cloned()).collect::<Result<_, _>>()?)
    }

    fn index(&self, name: &str) -> Result<Arc<Index>, Problem> {
        let build = || {
            let mut index = Index::default();
            for (place, cell) in self.rows().iter().enumerate().filter_map(|(place, row)| Some((place, row.get(name)?)))
            {
                index.entry(cell.key()).or_default().push(place);
            }
            Arc::new(index)
        };
        let mut indexes = self.0.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Arc::clone(indexes.entry(self.columns().index(name)?).or_insert_with(build)))
    }

    /// The rows for which [`Row::has`] holds of every pair, found through the column that leaves the fewest to look at.
    fn matching(&self, filter: &[(String, Value)]) -> Result<Vec<Row>, Problem> {
        let mut tests = Vec::new();
        for (name, wanted) in filter {
            let keys: HashSet<Key> = wanted.choices().iter().chain([wanted]).map(Value::key).collect();
            tests.push((name, keys, self.index(name)?));
        }
        let candidates =
            tests.iter().map(|(_, keys, index)| keys.iter().filter_map(|key| index.get(key)).collect::<Vec<_>>());
        let fewest = candidates.min_by_key(|lists| lists.iter().map(|places| places.len()).sum::<usize>());
        let mut places: Vec<usize> = fewest.into_iter().flatten().flatten().copied().collect();
        places.sort_unstable();
        let passes = |row: &&Row| {
            tests.iter().all(|(name, keys, _)| row.get(name).is_some_and(|cell| keys.contains(&cell.key())))
        };
        Ok(places.into_iter().map(|place| &self.rows()[place]).filter(passes).cloned().collect())
    }

    /// The rows that match. None matching is an error, or a claim about all of them would hold of nothing.
    pub fn filter(&self, filter: &[(String, Value)]) -> Result<Self, Problem> {
        if filter.is_empty() {
            return Ok(self.clone());
        }
        let rows = self.matching(filter)?;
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
        Err(Problem::new(format!("{lack} {wanted:.400}")).hint(present.collect::<Vec<_>>().join("; ")))
    }

    /// Numbers come before words, so that a period of `never` is the longest. Equal rows keep their order.
    pub fn sorted_by(&self, column: &str) -> Result<Self, Problem> {
        let cells = self.column(column)?;
        let mut rows: Vec<(&Value, &Row)> = cells.choices().iter().zip(self.rows()).collect();
        rows.sort_by(|(one, _), (other, _)| match (one, other) {
            (Value::Number(one), Value::Number(other)) => one.compare(*other),
            (Value::Number(_), _) => Ordering::Less,
            (_, Value::Number(_)) => Ordering::Greater,
            _ => one.to_string().cmp(&other.to_string()),
        });
        Ok(Self::new(Arc::clone(self.columns()), rows.into_iter().map(|(_, row)| row.clone()).collect()))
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
