//! Rows within a point: the tables that a model offers, and the rows that one run gives.

use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value as Json;

use super::declaration::{Field, fields, schema_of};
use super::forms::description;
use crate::diagnostic::Problem;
use crate::expr::{Key, MAX_CELLS, Value};
use crate::maps::HashSet;

/// Of one point.
pub const MAX_ROWS: usize = 100_000;

/// A table of rows that a model can give for a point, such as one row for each window of time.
#[derive(Debug, Clone)]
pub struct RowTable {
    pub(crate) name: String,
    pub(crate) description: String,
    /// The first is the axis.
    pub(crate) columns: Vec<Field>,
}

impl RowTable {
    /// A table whose columns are the fields of `Row`, described by their doc comments. The first field is the axis,
    /// which tells one row from another.
    pub fn of<Row: Serialize + JsonSchema>(name: &str) -> Self {
        let schema = schema_of::<Row>();
        Self { name: name.to_owned(), description: description(&schema), columns: fields(&schema) }
    }

    /// A table with these columns, the first of which is the axis.
    pub fn with_columns(name: &str, columns: &[String]) -> Self {
        let column = |name: &String| Field::new(name, &Json::Null, true);
        Self { name: name.to_owned(), description: String::new(), columns: columns.iter().map(column).collect() }
    }

    pub(crate) fn axis(&self) -> &str {
        self.columns.first().map_or("", |column| &column.name)
    }
}

/// One row, in the order of its table's columns.
pub type Cells = Box<[Option<Value>]>;

/// Gathers the rows of one run, and holds them to their table and to the limits.
#[derive(Debug)]
pub struct RowCollector {
    table: RowTable,
    gathered: Mutex<Gathered>,
}

#[derive(Debug, Default)]
struct Gathered {
    rows: Vec<Cells>,
    axis_values: HashSet<Key>,
    cells: usize,
    /// Kept so that a model which ignores an error can't leave a table with rows missing.
    first_problem: Option<Problem>,
}

impl RowCollector {
    pub fn new(table: RowTable) -> Self {
        Self { table, gathered: Mutex::default() }
    }

    pub fn table(&self) -> &RowTable {
        &self.table
    }

    pub(super) fn add(&self, row: &impl Serialize) -> Result<(), Problem> {
        let cells = self.cells_of(row);
        let mut gathered = self.gathered.lock().unwrap_or_else(PoisonError::into_inner);
        let added = cells.and_then(|cells| gathered.push(cells, &self.table));
        if let Err(problem) = &added {
            gathered.first_problem.get_or_insert_with(|| problem.clone());
        }
        added
    }

    pub fn finish(self) -> Result<Vec<Cells>, Problem> {
        let gathered = self.gathered.into_inner().unwrap_or_else(PoisonError::into_inner);
        gathered.first_problem.map_or(Ok(gathered.rows), Err)
    }

    fn cells_of(&self, row: &impl Serialize) -> Result<Cells, Problem> {
        let table = &self.table.name;
        let Ok(Json::Object(row)) = serde_json::to_value(row) else {
            return Err(Problem::new(format!("a row of `{table}` is not an object with named cells")));
        };
        let mut cells = Vec::with_capacity(self.table.columns.len());
        for Field { name, required, .. } in &self.table.columns {
            match row.get(name) {
                None if *required => return Err(Problem::new(format!("a row of `{table}` has no `{name}`"))),
                None | Some(Json::Null) => cells.push(None),
                Some(json) if is_plain(json) || json.as_array().is_some_and(|items| items.iter().all(is_plain)) => {
                    cells.push(Value::from_json(json));
                }
                Some(_) => {
                    let allowed = "a number, a text, true or false, or a list of those";
                    return Err(Problem::new(format!("in a row of `{table}`, `{name}` is not {allowed}")));
                }
            }
        }
        Ok(cells.into())
    }
}

/// A number, a text or a boolean.
pub fn is_plain(json: &Json) -> bool {
    matches!(json, Json::Number(_) | Json::String(_) | Json::Bool(_))
}

/// See [`Value::cells`]. An absent cell counts too.
pub fn cell_count(row: &Cells) -> usize {
    row.iter().map(|cell| cell.as_ref().map_or(1, Value::cells)).sum()
}

impl Gathered {
    fn push(&mut self, row: Cells, table: &RowTable) -> Result<(), Problem> {
        let (name, axis) = (&table.name, table.axis());
        self.cells += cell_count(&row);
        if self.rows.len() == MAX_ROWS || self.cells > MAX_CELLS {
            let limit = if self.cells > MAX_CELLS { "10 million cells" } else { "100,000 rows" };
            let problem = Problem::new(format!("this point's `{name}` are past the limit of {limit}"));
            return Err(problem.hint("ask for fewer: use wider windows or a shorter run").field("rows"));
        }
        let Some(Some(place)) = row.first() else {
            return Err(Problem::new(format!("a row of `{name}` has no value for its axis `{axis}`")));
        };
        if !self.axis_values.insert(place.key()) {
            let problem = Problem::new(format!("two rows of `{name}` have {axis} = {place}"));
            return Err(problem.hint("the first column is the axis, so it must differ from row to row"));
        }
        self.rows.push(row);
        Ok(())
    }
}

/// Runs a built-in model, and gives its metrics and its rows. An absent cell is `null`.
#[cfg(test)]
pub fn measure_rows(
    kind: &str,
    fields: &Json,
    workload: &super::workload::Workload,
    table: &str,
) -> Result<(super::testing::Measured, Vec<super::testing::Measured>), Problem> {
    let model = super::testing::configure(kind, fields)?;
    let tables = super::models().into_iter().filter(|model| model.declaration.kind == kind);
    let table = tables.flat_map(|model| model.row_tables).find(|own| own.name == table).unwrap();
    let collector = RowCollector::new(table.clone());
    let (params, folder) = (&serde_json::Map::new(), std::path::Path::new("."));
    let metrics = model.run(&super::Run {
        workload,
        seed: 0,
        params,
        folder,
        remark: None,
        keeper: None,
        rows: Some(&collector),
    })?;
    let names = || table.columns.iter().map(|column| column.name.clone());
    let named = |row: &Cells| names().zip(row.iter().map(|cell| serde_json::json!(cell))).collect();
    Ok((metrics, collector.finish()?.iter().map(named).collect()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn collect(rows: impl IntoIterator<Item = Json>) -> Result<Vec<Cells>, Problem> {
        let collector = RowCollector::new(RowTable::with_columns("queue", &["t".to_owned(), "length".to_owned()]));
        for row in rows {
            _ = collector.add(&row);
        }
        collector.finish()
    }

    #[test]
    fn cells_follow_the_tables_columns() {
        let rows = collect([json!({"length": ["a"], "t": 0, "other": {}}), json!({"t": 1, "length": null})]).unwrap();
        assert_eq!(json!(rows), json!([[0, ["a"]], [1, null]]));
    }

    #[test]
    fn a_bad_row_fails_the_run_even_if_the_model_goes_on() {
        for (row, expected) in [
            (json!([1, 2]), "not an object"),
            (json!({"t": 1}), "has no `length`"),
            (json!({"t": null, "length": 1}), "no value for its axis"),
            (json!({"t": 0.0, "length": 1}), "two rows of `queue` have t = 0"),
            (json!({"t": 1, "length": [null]}), "`length` is not a number"),
        ] {
            let problem = collect([json!({"t": 0, "length": 0}), row, json!({"t": 9, "length": 0})]).unwrap_err();
            assert!(problem.message.contains(expected), "{problem}");
        }
        let too_many = collect((0..=MAX_ROWS).map(|t| json!({"t": t, "length": 0})));
        assert!(too_many.unwrap_err().message.contains("100,000 rows"));
    }
}
