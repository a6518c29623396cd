//! Every number that a lesson could print: from an experiment's results, and from what its programs printed.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::phrase::{Phrase, fold};
use super::picking::Address;
use super::printout::{self, Printout};
use crate::expr::{Key, Number, Row, Value};
use crate::locale::Format;
use crate::results::{Origin, Results};

/// From the best thing to paste to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Value,
    Param,
    /// Of a named row.
    Field,
    Cell,
    /// In a program's output. It needs a value before a lesson can print it.
    Printed,
    /// A cell of a table that folds an axis, which only the whole table shows.
    Table,
}

/// What the numbers of one column, or of one name, share.
pub struct Column {
    /// Unique among the columns.
    pub id: usize,
    pub kind: Kind,
    pub format: Format,
    /// Whether it comes from a run or a value, and not from the settings.
    pub is_measured: bool,
    /// Whether the author works it out, and so may have multiplied it by 100.
    pub is_computed: bool,
    /// Whether a program printed it with a percent sign.
    pub has_percent_sign: bool,
    pub is_axis: bool,
    /// Whether a program printed the same heading under another title too.
    pub is_repeated: bool,
    /// What it is called: its label, which may be empty, then its name.
    pub names: Vec<Phrase>,
    /// The name of its row or table.
    pub title: Phrase,
    /// How many numbers it has.
    pub length: usize,
    access: Access,
}

enum Access {
    Path(String),
    Cell {
        grid: String,
        column: String,
    },
    Table(String),
    /// Each number has its own place in the output.
    Output,
}

#[derive(Clone)]
pub struct Candidate<'a> {
    pub number: Number,
    pub column: Rc<Column>,
    /// The same for all the numbers of one row or line. An index of [`Rows::names`].
    pub row_id: Option<usize>,
    place: Place<'a>,
}

#[derive(Clone)]
enum Place<'a> {
    /// Its column says it all.
    Column,
    Row(&'a Row),
    Printed(&'a Printout<'a>, Range<usize>),
}

impl<'a> Candidate<'a> {
    /// Each way to print it, the best first: the inside of a tag, where the experiment's names start with `prefix`.
    pub fn calls(&self, prefix: &str, rows: &Rows) -> Vec<(Kind, String)> {
        let field = self.as_field(rows).map(|path| (Kind::Field, format!("{prefix}{path}")));
        field.into_iter().chain(self.own_call(prefix).map(|call| (self.column.kind, call))).collect()
    }

    /// Its path through a value that names its row.
    fn as_field(&self, rows: &Rows) -> Option<String> {
        let Access::Cell { column, .. } = &self.column.access else { return None };
        Some(format!("{}.{}", rows.paths.get(&self.row_id?)?, segment(column)))
    }

    fn own_call(&self, prefix: &str) -> Option<String> {
        let quoted = |name: &str| Value::text(name).to_json().to_string();
        let mut call = match &self.column.access {
            Access::Path(path) => format!("{prefix}{path}"),
            Access::Cell { grid, column } => format!("cell {} {}", quoted(&format!("{prefix}{grid}")), quoted(column)),
            Access::Table(name) => format!("table {}", quoted(&format!("{prefix}{name}"))),
            Access::Output => return None,
        };
        if let Place::Row(row) = self.place {
            for axis in &row.columns().axes {
                match row.get(axis) {
                    // JSON would give a small number an exponent.
                    Some(value @ Value::Number(_)) => call += &format!(" {axis}={value}"),
                    Some(value) => call += &format!(" {axis}={}", value.to_json()),
                    None => {}
                }
            }
        }
        Some(call)
    }

    /// The expression that gives it, if it has a name or was printed.
    pub fn expression(&self, prefix: &str, rows: &Rows) -> Option<String> {
        let path = match &self.column.access {
            Access::Path(path) => path.clone(),
            Access::Output => return self.address().map(|(printout, address)| address.expression(printout.program)),
            Access::Cell { .. } | Access::Table(_) => self.as_field(rows)?,
        };
        Some(format!("{prefix}{}", path.replace(".[", "[")))
    }

    /// The output that it stands in, and its bytes there.
    pub fn printed(&self) -> Option<(&'a Printout<'a>, &Range<usize>)> {
        let Place::Printed(printout, range) = &self.place else { return None };
        Some((printout, range))
    }

    pub fn address(&self) -> Option<(&'a Printout<'a>, Address)> {
        let (printout, range) = self.printed()?;
        Some((printout, printout.address_of(range)?))
    }
}

/// The rows that candidates belong to.
#[derive(Default)]
pub struct Rows {
    /// For each row, what a lesson would call it: its settings that are words, or its line's first words.
    pub names: Vec<Vec<Rc<Phrase>>>,
    /// The rows, ascending, that have each folded name.
    pub by_name: HashMap<String, Vec<usize>>,
    /// The path of the first value that names a row.
    paths: HashMap<usize, String>,
    phrases: HashMap<String, Rc<Phrase>>,
}

impl Rows {
    pub fn has_value(&self, row_id: usize) -> bool {
        self.paths.contains_key(&row_id)
    }

    fn add(&mut self) -> usize {
        self.names.push(Vec::new());
        self.names.len() - 1
    }

    fn name(&mut self, row_id: usize, name: &str) {
        let phrase = self.phrases.entry(name.to_owned()).or_insert_with(|| Rc::new(Phrase::new(name)));
        self.names[row_id].push(Rc::clone(phrase));
        self.by_name.entry(fold(name)).or_default().push(row_id);
    }
}

/// Visits each candidate, since there may be too many to keep, and gives their rows.
pub fn walk<'a>(results: Option<&'a Results>, printouts: &'a [Printout<'a>], visit: impl FnMut(Candidate<'a>)) -> Rows {
    let mut walk = Walk { visit, rows: Rows::default(), row_ids: HashMap::new(), column_count: 0 };
    if let Some(results) = results {
        walk.cells(results);
        walk.folded_tables(results);
        for (name, value) in results.named.iter().filter(|(_, value)| !matches!(value, Value::Grid(_))) {
            let owner = Owner { experiment: &results.experiment.name, row: None, row_id: None };
            walk.named(results, &segment(name), name, value, owner);
        }
    }
    printouts.iter().for_each(|printout| walk.printed(printout));
    walk.rows
}

#[derive(PartialEq, Eq, Hash)]
struct RowKey<'a> {
    experiment: &'a str,
    grid: &'a str,
    settings: Vec<Option<Key>>,
}

/// What a named number belongs to: a row, or else the experiment itself.
#[derive(Clone, Copy)]
struct Owner<'a> {
    experiment: &'a str,
    row: Option<&'a Row>,
    row_id: Option<usize>,
}

struct Walk<'a, F> {
    visit: F,
    rows: Rows,
    row_ids: HashMap<RowKey<'a>, usize>,
    column_count: usize,
}

impl<'a, F: FnMut(Candidate<'a>)> Walk<'a, F> {
    fn next_column_id(&mut self) -> usize {
        self.column_count += 1;
        self.column_count
    }

    fn column(&mut self, results: &Results, kind: Kind, origin: &Origin, access: Access, length: usize) -> Rc<Column> {
        let style = results.style(origin);
        let owner = results.owner(&style.experiment.name);
        let is_derived = owner.experiment.derived().any(|(name, _)| *name == origin.name);
        let title = match &access {
            Access::Path(path) => path.rsplit_once('.').map_or("", |(row, _)| row),
            Access::Cell { grid: name, .. } | Access::Table(name) => name,
            Access::Output => "",
        };
        let label = style.label.map_or_else(|| borrowed_label(owner, &origin.name), |label| label.text.clone());
        Rc::new(Column {
            id: self.next_column_id(),
            kind,
            format: style.format,
            is_measured: kind == Kind::Value || (kind != Kind::Param && owner.is_measured(&origin.name)),
            is_computed: kind == Kind::Value || is_derived,
            has_percent_sign: false,
            is_repeated: false,
            is_axis: owner.grids.values().any(|grid| grid.columns().axes.contains(&origin.name)),
            names: vec![Phrase::new(&label), Phrase::new(&origin.name)],
            title: Phrase::new(title),
            length,
            access,
        })
    }

    /// Files the row under the words that a table would show for one of its settings.
    fn name_row(&mut self, results: &Results, row_id: usize, setting: &Value, origin: &Origin) {
        let label = results.style(origin).label_of(setting).map(|label| label.text.clone());
        let spelling = setting.number().is_err().then(|| setting.to_string());
        if let Some(name) = label.or(spelling) {
            self.rows.name(row_id, &name);
        }
    }

    fn cells(&mut self, results: &'a Results) {
        for (grid_name, grid) in &results.grids {
            let (columns, first_id) = (grid.columns(), self.rows.names.len());
            for row in grid.rows() {
                let row_id = self.rows.add();
                let key = RowKey { experiment: &columns.experiment, grid: grid_name, settings: row.key(&columns.axes) };
                self.row_ids.insert(key, row_id);
                for (axis, setting) in columns.axes.iter().filter_map(|axis| Some((axis, row.get(axis)?))) {
                    self.name_row(results, row_id, setting, &Origin::new(columns, axis));
                }
            }
            for name in columns.names.iter() {
                let origin = Origin::new(columns, name);
                let access = Access::Cell { grid: grid_name.clone(), column: name.clone() };
                let column = self.column(results, Kind::Cell, &origin, access, grid.rows().len());
                let style = results.style(&origin);
                for (row, row_id) in grid.rows().iter().zip(first_id..) {
                    if let Some(value @ Value::Number(number)) = row.get(name)
                        && !repeats_param(results, row, name)
                        && style.label_of(value).is_none()
                    {
                        let (column, row_id) = (Rc::clone(&column), Some(row_id));
                        (self.visit)(Candidate { number: *number, column, row_id, place: Place::Row(row) });
                    }
                }
            }
        }
    }

    fn folded_tables(&mut self, results: &'a Results) {
        let is_folded = |name: &String| results.experiment.tables[name].selection.over.is_some();
        for (name, table) in results.tables.iter().filter(|(name, _)| is_folded(name)) {
            let mut columns = Vec::new();
            for heading in &table.headings {
                let access = Access::Table(name.clone());
                columns.push(self.column(results, Kind::Table, &heading.origin, access, table.rows.len()));
            }
            for cells in &table.rows {
                let row_id = self.rows.add();
                for ((cell, heading), column) in cells.iter().zip(&table.headings).zip(&columns) {
                    let Some(value) = &cell.value else { continue };
                    self.name_row(results, row_id, value, &heading.origin);
                    if let Value::Number(number) = *value {
                        let (column, row_id) = (Rc::clone(column), Some(row_id));
                        (self.visit)(Candidate { number, column, row_id, place: Place::Column });
                    }
                }
            }
        }
    }

    fn named(&mut self, results: &'a Results, path: &str, name: &str, value: &'a Value, owner: Owner<'a>) {
        match value {
            Value::Number(number) => {
                let origin = owner.row.map_or_else(|| results.origin_of(name), |row| Origin::new(row.columns(), name));
                let kind = if owner.row.is_some_and(|row| row.columns().grid.is_some()) {
                    Kind::Field
                } else if results.owner(owner.experiment).experiment.values.contains_key(name) {
                    Kind::Value
                } else {
                    Kind::Param
                };
                if results.style(&origin).label_of(value).is_none() {
                    let column = self.column(results, kind, &origin, Access::Path(path.to_owned()), 1);
                    (self.visit)(Candidate { number: *number, column, row_id: owner.row_id, place: Place::Column });
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.named(results, &format!("{path}.[{index}]"), name, item, Owner { row_id: None, ..owner });
                }
            }
            Value::Row(row) => self.fields(results, path, row),
            Value::Grid(grid) => {
                for (index, row) in grid.rows().iter().enumerate() {
                    self.fields(results, &format!("{path}.[{index}]"), row);
                }
            }
            Value::Bool(_) | Value::Text(_) => {}
        }
    }

    fn fields(&mut self, results: &'a Results, path: &str, row: &'a Row) {
        let columns = row.columns();
        let experiment = columns.experiment.as_str();
        let key = columns.grid.as_deref().map(|grid| RowKey { experiment, grid, settings: row.key(&columns.axes) });
        // The cells of our own grids have been visited, and only gain a shorter name.
        if let Some(&row_id) = key.and_then(|key| self.row_ids.get(&key)) {
            if !self.rows.has_value(row_id) {
                self.rows.paths.insert(row_id, path.to_owned());
                self.rows.name(row_id, path);
            }
            return;
        }
        let row_id = columns.grid.is_some().then(|| self.rows.add());
        if let Some(row_id) = row_id {
            self.rows.name(row_id, path);
        }
        let owner = Owner { experiment, row: Some(row), row_id };
        for (name, value) in row.iter().filter(|(name, _)| !repeats_param(results, row, name)) {
            self.named(results, &format!("{path}.{}", segment(name)), name, value, owner);
        }
    }

    fn printed(&mut self, printout: &'a Printout<'a>) {
        let printed = printout::read(printout.text, printout.notation);
        let key = |number: &printout::Printed<'a>| (number.title, number.column.clone(), number.has_percent_sign);
        let mut lengths = HashMap::new();
        for number in &printed {
            *lengths.entry(key(number)).or_insert(0) += 1;
        }
        let mut title_counts = HashMap::new();
        for (_, heading, _) in lengths.keys() {
            *title_counts.entry(heading.as_str()).or_insert(0) += 1;
        }
        let mut columns = HashMap::new();
        for line in printed.chunk_by(|a, b| a.line == b.line) {
            let row_id = self.rows.add();
            if let Some(name) = line.iter().map(|number| &number.row).find(|name| !name.is_empty()) {
                self.rows.name(row_id, name);
            }
            for number in line {
                let column = columns.entry(key(number)).or_insert_with(|| {
                    Rc::new(Column {
                        id: self.next_column_id(),
                        kind: Kind::Printed,
                        format: Format::default(),
                        is_measured: !number.is_key,
                        is_computed: true,
                        has_percent_sign: number.has_percent_sign,
                        is_axis: number.is_key,
                        is_repeated: title_counts[number.column.as_str()] > 1,
                        names: vec![Phrase::new(&number.column)],
                        title: Phrase::new(number.title),
                        length: lengths[&key(number)],
                        access: Access::Output,
                    })
                });
                let (column, place) = (Rc::clone(column), Place::Printed(printout, number.range.clone()));
                (self.visit)(Candidate { number: number.number, column, row_id: Some(row_id), place });
            }
        }
    }
}

/// A name with no label is often English in a lesson that isn't. If `crash` has a label, `crash_after` can use it.
fn borrowed_label(results: &Results, name: &str) -> String {
    let label_of = |word: &str| Some(results.experiment.columns.get(word)?.label.as_ref()?.text.as_str());
    name.split('_').filter_map(label_of).collect::<Vec<_>>().join(" ")
}

/// A param that a grid leaves alone is better printed by its own name than from a row.
fn repeats_param(results: &Results, row: &Row, name: &str) -> bool {
    let columns = row.columns();
    let owner = results.owner(&columns.experiment);
    columns.grid.is_some()
        && owner.experiment.params.contains_key(name)
        && !columns.axes.iter().any(|axis| axis == name)
        && row.get(name) == owner.named.get(name)
}

/// A name as a part of a Handlebars path.
fn segment(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_') && !name.starts_with(char::is_numeric);
    if is_plain { name.to_owned() } else { format!("[{name}]") }
}
