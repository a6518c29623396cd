//! The settings of a trace that is a table.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::numbers::TimeUnit;
use super::row::Separator;
use crate::diagnostic::Problem;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum ColumnId {
    Name(String),
    Number(#[schemars(extend("format" = "uint", "maximum" = 1_000_000))] NonZeroU32),
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Columns {
    /// In a CSV trace, the column that holds the key: its name, in any letter case, or its number from 1.
    #[schemars(extend("x-literal" = true))]
    pub key_column: Option<ColumnId>,
    /// In a CSV trace, the column that holds the size in bytes.
    #[schemars(extend("x-literal" = true))]
    pub size_column: Option<ColumnId>,
    /// In a CSV trace, the column that tells reads from writes. Without it, every request is a read.
    #[schemars(extend("x-literal" = true))]
    pub op_column: Option<ColumnId>,
    /// The words in `op_column` that mean a write, as in ["set", "add"].
    #[schemars(extend("x-literal" = true))]
    pub write_ops: Option<Vec<String>>,
    /// The words in `op_column` that mean a delete.
    #[schemars(extend("x-literal" = true))]
    pub delete_ops: Option<Vec<String>>,
    /// The words in `op_column` that mean a read. With it, a word in no list is an error; without it, a read.
    #[schemars(extend("x-literal" = true))]
    pub read_ops: Option<Vec<String>>,
    /// In a CSV trace, the column that says how many equal requests a row stands for.
    #[schemars(extend("x-literal" = true))]
    pub count_column: Option<ColumnId>,
    /// In a CSV trace, the column that says how many consecutive keys a row covers. Keys are then whole numbers.
    #[schemars(extend("x-literal" = true))]
    pub blocks_column: Option<ColumnId>,
    /// In a CSV trace, the column that says when a request arrives.
    #[schemars(extend("x-literal" = true))]
    pub time_column: Option<ColumnId>,
    /// What the numbers in `time_column` count.
    pub time_unit: Option<TimeUnit>,
    /// In a CSV trace, the character between columns, such as ";", "\t" for a tab, or " " for any run of blanks.
    #[serde(default = "comma")]
    #[schemars(extend("x-literal" = true))]
    pub delimiter: String,
    /// In a CSV trace, whether the first line names the columns.
    #[serde(default = "yes")]
    pub header: bool,
    /// How many columns a CSV trace has, if its keys can hold the delimiter without quotes. A row's extra cells are
    /// then part of its key, and `key_column` must be a number.
    #[schemars(range(min = 1))]
    pub column_count: Option<usize>,
}

fn comma() -> String {
    ",".to_owned()
}

fn yes() -> bool {
    true
}

fn refuse(field: &str, message: impl Into<String>, hint: &str) -> Result<(), Problem> {
    Err(Problem::new(message).hint(hint).field(field))
}

impl Columns {
    /// The columns that are set, each with its field's name.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, &ColumnId)> {
        let all = [
            ("key_column", &self.key_column),
            ("size_column", &self.size_column),
            ("op_column", &self.op_column),
            ("count_column", &self.count_column),
            ("blocks_column", &self.blocks_column),
            ("time_column", &self.time_column),
        ];
        all.into_iter().filter_map(|(field, column)| Some((field, column.as_ref()?)))
    }

    fn first_list_of_words(&self) -> Option<&'static str> {
        let lists = [("write_ops", &self.write_ops), ("delete_ops", &self.delete_ops), ("read_ops", &self.read_ops)];
        lists.into_iter().find(|(_, words)| words.is_some()).map(|(field, _)| field)
    }

    /// With `column_count`: the key's column from 0, and that count.
    pub fn key_among_columns(&self) -> Option<(usize, usize)> {
        let (Some(ColumnId::Number(key)), Some(count)) = (&self.key_column, self.column_count) else { return None };
        Some((key.get() as usize - 1, count)).filter(|(key, _)| *key < count)
    }

    pub fn separator(&self) -> Separator {
        match self.delimiter.as_bytes()[0] {
            b' ' => Separator::Blanks,
            byte => Separator::Byte(byte),
        }
    }

    /// For the formats that have no columns.
    pub fn check_none_is_set(&self) -> Result<(), Problem> {
        let others = [
            ("time_unit", self.time_unit.is_some()),
            ("delimiter", self.delimiter != comma()),
            ("header", !self.header),
            ("column_count", self.column_count.is_some()),
        ];
        let others = others.into_iter().filter(|(_, is_set)| *is_set).map(|(field, _)| field);
        match self.given().map(|(field, _)| field).chain(self.first_list_of_words()).chain(others).next() {
            Some(field) => {
                refuse(field, format!("`{field}` is only for CSV traces"), "remove it, or set `format = \"csv\"`")
            }
            None => Ok(()),
        }
    }

    pub fn check(&self) -> Result<(), Problem> {
        if self.key_column.is_none() {
            let hint = "name or number the column, as in `key_column = \"key\"` or `key_column = 2`";
            return refuse("key_column", "a CSV trace needs `key_column`", hint);
        }
        if !self.header
            && let Some((field, _)) = self.given().find(|(_, column)| matches!(column, ColumnId::Name(_)))
        {
            let message = format!("with `header = false`, `{field}` must be a number");
            return refuse(field, message, "count the columns from 1, and write the number without quotes");
        }
        if self.column_count.is_some() && self.key_among_columns().is_none() {
            let message = "with `column_count`, `key_column` must be the number of one of those columns";
            return refuse("key_column", message, "count the columns from 1, and write the number without quotes");
        }
        match (&self.op_column, self.first_list_of_words()) {
            (Some(_), None) => {
                let message = "`op_column` needs `write_ops` or `delete_ops`";
                return refuse("op_column", message, "list the writes, as in `write_ops = [\"set\"]`");
            }
            (None, Some(list)) => {
                return refuse(
                    list,
                    format!("`{list}` needs `op_column`"),
                    "name the column, as in `op_column = \"op\"`",
                );
            }
            _ => {}
        }
        match (&self.time_column, self.time_unit) {
            (Some(_), None) => {
                let hint = "say what it counts, as in `time_unit = \"s\"`, \"ms\", \"us\" or \"ns\"";
                return refuse("time_column", "`time_column` needs `time_unit`", hint);
            }
            (None, Some(_)) => {
                let hint = "name the column, as in `time_column = \"time\"`";
                return refuse("time_unit", "`time_unit` needs `time_column`", hint);
            }
            _ => {}
        }
        if matches!(self.delimiter.as_bytes(), [] | [b'"' | b'\n' | b'\r'] | [_, _, ..]) {
            let message = "`delimiter` must be one ASCII character, other than a quote or a line end";
            return refuse("delimiter", message, "write a tab as \"\\t\", in double quotes");
        }
        Ok(())
    }
}
