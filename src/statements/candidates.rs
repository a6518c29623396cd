//! A number that a lesson could print, with what it is called and how a template or an expression reaches it.

use std::ops::Range;
use std::rc::Rc;

use super::phrase::{Phrase, fold};
use super::picking::Address;
use super::printout::Printout;
use crate::expr::{Number, Row, Value};
use crate::locale::Format;
use crate::maps::HashMap;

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

/// A param that a program will be given, before there is an experiment to declare it.
#[derive(Clone)]
pub struct Given {
    pub name: String,
    /// What the program's comment says of it.
    pub comment: String,
    pub number: Number,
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
    pub(super) access: Access,
}

pub(super) enum Access {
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
    pub(super) place: FoundIn<'a>,
}

#[derive(Clone)]
pub(super) enum FoundIn<'a> {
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
        if let FoundIn::Row(row) = self.place {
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

    /// Like [`Self::expression`], but a cell whose row has no name is picked by its settings.
    pub fn any_expression(&self, rows: &Rows) -> Option<String> {
        self.expression("", rows).or_else(|| match (&self.column.access, &self.place) {
            (Access::Cell { column, .. }, FoundIn::Row(row)) => cell_expression(row, column),
            _ => None,
        })
    }

    /// The output that it stands in, and its bytes there.
    pub fn printed(&self) -> Option<(&'a Printout<'a>, &Range<usize>)> {
        let FoundIn::Printed(printout, range) = &self.place else { return None };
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
    pub(super) paths: HashMap<usize, String>,
    phrases: HashMap<String, Rc<Phrase>>,
}

impl Rows {
    pub fn has_value(&self, row_id: usize) -> bool {
        self.paths.contains_key(&row_id)
    }

    pub(super) fn add(&mut self) -> usize {
        self.names.push(Vec::new());
        self.names.len() - 1
    }

    pub(super) fn name(&mut self, row_id: usize, name: &str) {
        let phrase = self.phrases.entry(name.to_owned()).or_insert_with(|| Rc::new(Phrase::new(name)));
        self.names[row_id].push(Rc::clone(phrase));
        self.by_name.entry(fold(name)).or_default().push(row_id);
    }
}

/// A name as a part of a Handlebars path.
pub(super) fn segment(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_') && !name.starts_with(char::is_numeric);
    if is_plain { name.to_owned() } else { format!("[{name}]") }
}

/// Such as `size.at(capacity=5).misses`, if the row is a grid's.
pub(super) fn cell_expression(row: &Row, column: &str) -> Option<String> {
    let columns = row.columns();
    let pins: Vec<String> =
        columns.axes.iter().filter_map(|axis| Some(format!("{axis}={}", row.get(axis)?.to_json()))).collect();
    let field =
        if segment(column) == column { format!(".{column}") } else { format!("[{}]", Value::text(column).to_json()) };
    Some(format!("{}.at({}){field}", columns.grid.as_ref()?, pins.join(", ")))
}
