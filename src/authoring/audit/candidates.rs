//! Every number that a template could print from an experiment's results, with the tag that prints it.

use std::collections::HashMap;
use std::rc::Rc;

use crate::expr::{Key, Number, Row, Value};
use crate::locale::Format;
use crate::results::{Origin, Results};

/// From the best thing to paste to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Value,
    Param,
    /// Of a named row.
    Field,
    Cell,
    /// A cell of a table that folds an axis, which only the whole table shows.
    Table,
}

/// What the numbers of one column, or of one name, share.
pub(super) struct Column {
    pub kind: Kind,
    pub format: Format,
    /// Whether it comes from the simulation or a value, and not from the settings.
    pub is_measured: bool,
    /// Whether the author works it out, and so may have multiplied it by 100.
    pub is_computed: bool,
    pub is_axis: bool,
    /// In lower case, as a table's heading may have it.
    pub label: String,
    /// How many numbers it has.
    pub length: usize,
    /// The inside of its tag, without the row's settings.
    call: String,
}

#[derive(Clone)]
pub(super) struct Candidate<'a> {
    pub number: Number,
    pub column: Rc<Column>,
    /// The same for all the numbers of one row, of a grid or of a folded table.
    pub row_id: Option<usize>,
    /// For a grid's cell.
    row: Option<&'a Row>,
}

impl Candidate<'_> {
    pub fn placeholder(&self) -> String {
        let setting = |(axis, value): (&String, &Value)| match value {
            // JSON would give a small number an exponent.
            Value::Number(_) => format!(" {axis}={value}"),
            _ => format!(" {axis}={}", value.to_json()),
        };
        let axes =
            self.row.iter().flat_map(|row| row.columns().axes.iter().filter_map(|axis| Some((axis, row.get(axis)?))));
        format!("{{{{{}{}}}}}", self.column.call, axes.map(setting).collect::<String>())
    }
}

/// A row's experiment, grid and settings.
type RowKey<'a> = (&'a str, &'a str, Vec<Option<Key>>);

/// Walks the results, which may be too many to keep a candidate for each.
pub(super) struct Walk<'a, F> {
    results: &'a Results,
    visit: F,
    row_ids: HashMap<RowKey<'a>, usize>,
    row_count: usize,
    /// The rows that have a setting with this spelling or label, in lower case.
    rows_by_word: HashMap<String, Vec<usize>>,
}

impl<'a, F: FnMut(Candidate<'a>)> Walk<'a, F> {
    /// Visits each candidate, and gives the rows that each word names.
    pub fn all(results: &'a Results, visit: F) -> HashMap<String, Vec<usize>> {
        let mut walk = Self { results, visit, row_ids: HashMap::new(), row_count: 0, rows_by_word: HashMap::new() };
        walk.cells();
        walk.folded_tables();
        for (name, value) in results.named.iter().filter(|(_, value)| !matches!(value, Value::Grid(_))) {
            walk.named(&segment(name), value, (&results.experiment.name, None), name, None);
        }
        walk.rows_by_word
    }

    fn column(&self, kind: Kind, origin: &Origin, call: String, length: usize, owner: &str) -> Rc<Column> {
        let owner = self.results.owner(owner);
        let style = self.results.style(origin);
        let is_derived = owner.experiment.derived().any(|(name, _)| *name == origin.name);
        Rc::new(Column {
            kind,
            format: style.format,
            is_measured: kind == Kind::Value || (kind != Kind::Param && owner.is_measured(&origin.name)),
            is_computed: kind == Kind::Value || is_derived,
            is_axis: owner.grids.values().any(|grid| grid.columns().axes.contains(&origin.name)),
            label: style.label.map_or(&origin.name, |label| &label.text).to_lowercase(),
            length,
            call,
        })
    }

    /// Files the row under the word that a table would show for one of its settings.
    fn note_word(&mut self, value: &Value, origin: &Origin, row_id: usize) {
        let label = self.results.style(origin).label_of(value).map(|label| label.text.clone());
        let spelling = value.number().is_err().then(|| value.to_string());
        for word in label.into_iter().chain(spelling) {
            self.rows_by_word.entry(word.to_lowercase()).or_default().push(row_id);
        }
    }

    fn cells(&mut self) {
        let results = self.results;
        for (grid_name, grid) in &results.grids {
            let (columns, first) = (grid.columns(), self.row_count);
            self.row_count += grid.rows().len();
            for (row, row_id) in grid.rows().iter().zip(first..) {
                self.row_ids.insert((&columns.experiment, grid_name, row.key(&columns.axes)), row_id);
                for (axis, value) in columns.axes.iter().filter_map(|axis| Some((axis, row.get(axis)?))) {
                    self.note_word(value, &Origin::new(columns, axis), row_id);
                }
            }
            for name in columns.names.iter() {
                let origin = Origin::new(columns, name);
                let call = format!("cell {} {}", quoted(grid_name), quoted(name));
                let column = self.column(Kind::Cell, &origin, call, grid.rows().len(), &columns.experiment);
                let style = results.style(&origin);
                // A param that the grid leaves alone is better printed by its name.
                let param = results
                    .named
                    .get(name)
                    .filter(|_| results.experiment.params.contains_key(name) && !columns.axes.contains(name));
                for (row, row_id) in grid.rows().iter().zip(first..) {
                    if let Some(value @ Value::Number(number)) = row.get(name)
                        && Some(value) != param
                        && style.label_of(value).is_none()
                    {
                        let column = Rc::clone(&column);
                        (self.visit)(Candidate { number: *number, column, row_id: Some(row_id), row: Some(row) });
                    }
                }
            }
        }
    }

    fn folded_tables(&mut self) {
        let results = self.results;
        let is_folded = |name: &String| results.experiment.tables[name].selection.over.is_some();
        for (name, table) in results.tables.iter().filter(|(name, _)| is_folded(name)) {
            let first = self.row_count;
            self.row_count += table.rows.len();
            let call = format!("table {}", quoted(name));
            let columns: Vec<Rc<Column>> = table
                .headings
                .iter()
                .map(|heading| self.column(Kind::Table, &heading.origin, call.clone(), table.rows.len(), ""))
                .collect();
            for (cells, row_id) in table.rows.iter().zip(first..) {
                for ((cell, heading), column) in cells.iter().zip(&table.headings).zip(&columns) {
                    let Some(value) = &cell.value else { continue };
                    self.note_word(value, &heading.origin, row_id);
                    if let Value::Number(number) = *value {
                        (self.visit)(Candidate { number, column: Rc::clone(column), row_id: Some(row_id), row: None });
                    }
                }
            }
        }
    }

    /// `value` is the field `name` of a row, or else a param or value of the experiment.
    fn named(&mut self, path: &str, value: &'a Value, place: (&str, Option<&Row>), name: &str, row_id: Option<usize>) {
        match value {
            Value::Number(number) => {
                let (experiment, row) = place;
                let origin = row.map_or_else(|| self.results.origin_of(name), |row| Origin::new(row.columns(), name));
                let kind = match row.is_some_and(|row| row.columns().grid.is_some()) {
                    true => Kind::Field,
                    false if self.results.owner(experiment).experiment.values.contains_key(name) => Kind::Value,
                    false => Kind::Param,
                };
                if self.results.style(&origin).label_of(value).is_none() {
                    let column = self.column(kind, &origin, path.to_owned(), 1, experiment);
                    (self.visit)(Candidate { number: *number, column, row_id, row: None });
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.named(&format!("{path}.[{index}]"), item, place, name, None);
                }
            }
            Value::Row(row) => self.fields(path, row),
            Value::Grid(grid) => {
                grid.rows().iter().enumerate().for_each(|(index, row)| self.fields(&format!("{path}.[{index}]"), row));
            }
            Value::Bool(_) | Value::Text(_) => {}
        }
    }

    fn fields(&mut self, path: &str, row: &'a Row) {
        let columns = row.columns();
        let key = columns.grid.as_deref().map(|grid| (columns.experiment.as_str(), grid, row.key(&columns.axes)));
        let row_id = key.and_then(|key| self.row_ids.get(&key).copied());
        for (name, value) in row.iter() {
            self.named(&format!("{path}.{}", segment(name)), value, (&columns.experiment, Some(row)), name, row_id);
        }
    }
}

fn quoted(name: &str) -> String {
    Value::text(name).to_json().to_string()
}

/// A name as a part of a Handlebars path.
fn segment(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_') && !name.starts_with(char::is_numeric);
    if is_plain { name.to_owned() } else { format!("[{name}]") }
}
