//! `[tables]` and `[charts]`: which rows and columns of a grid to show.

use super::read::read_settings;
use super::tree::optional;
use super::{Content, Item, Label, Settings, Table, Text, keys};
use crate::diagnostic::{Diagnostics, Problem, Span};

/// The rows that a table or a chart is made from.
#[derive(Debug, Clone)]
pub struct Selection {
    /// The table's or chart's name in the file.
    pub span: Span,
    pub grid: Text,
    pub filter: Settings,
    pub over: Option<Text>,
}

#[derive(Debug, Clone)]
pub struct TableSpec {
    pub selection: Selection,
    pub columns: Vec<TableColumn>,
}

#[derive(Debug, Clone)]
pub struct TableColumn {
    pub column: Text,
    pub label: Option<Label>,
    pub filter: Settings,
    pub across: Option<Text>,
    pub reduce: Reduce,
    pub ci: bool,
}

impl Reduce {
    /// The expression function that does it; the mean has one of its own.
    pub fn function(self) -> Option<&'static str> {
        match self {
            Self::Mean => None,
            Self::Min => Some("min"),
            Self::Max => Some("max"),
            Self::Sum => Some("sum"),
        }
    }
}

impl TableColumn {
    pub(super) fn plain(column: Text) -> Self {
        Self { column, label: None, filter: Settings::new(), across: None, reduce: Reduce::Mean, ci: false }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Reduce {
    #[default]
    Mean,
    Min,
    Max,
    Sum,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChartKind {
    Line,
    Bar,
}

#[derive(Debug, Clone)]
pub struct ChartSpec {
    pub selection: Selection,
    pub reduce: Reduce,
    pub kind: Option<ChartKind>,
    pub x: Text,
    pub y: Vec<Text>,
    pub series: Option<Text>,
    pub title: Option<Label>,
    pub alt: Option<Label>,
    pub x_label: Option<Label>,
    pub y_label: Option<Label>,
    pub log_x: bool,
    pub log_y: bool,
}

fn read_filter(table: &Table, found: &mut Diagnostics) -> Settings {
    table.get("where").map(|item| read_settings(item, found)).unwrap_or_default()
}

fn read_selection(name: &str, item: &Item, table: &Table, found: &mut Diagnostics) -> Selection {
    Selection {
        span: item.key.clone(),
        grid: optional(table, "grid", found, Item::text)
            .unwrap_or_else(|| Text { text: name.to_owned(), span: item.key.clone() }),
        filter: read_filter(table, found),
        over: optional(table, "over", found, Item::text),
    }
}

fn read_reduce(table: &Table, selection: &Selection, found: &mut Diagnostics) -> Reduce {
    let read = |item: &Item| {
        if selection.over.is_none() {
            return Err(Problem::new("`reduce` has no axis to fold").hint("add `over = \"AXIS\"`").at(&item.key));
        }
        item.word(&[("mean", Reduce::Mean), ("min", Reduce::Min), ("max", Reduce::Max), ("sum", Reduce::Sum)])
    };
    optional(table, "reduce", found, read).unwrap_or_default()
}

/// The items of a key that must list at least one.
fn required_list<'a>(
    item: &Item,
    table: &'a Table,
    key: &str,
    example: &str,
    found: &mut Diagnostics,
) -> Option<&'a [Item]> {
    found
        .keep(table.get(key).map(Item::items).filter(|items| !items.is_empty()).ok_or_else(|| item.lacks(key, example)))
}

pub(super) fn read_table(name: &str, item: &Item, found: &mut Diagnostics) -> Option<TableSpec> {
    let table = item.table_of(keys::TABLE, found)?;
    let selection = read_selection(name, item, table, found);
    let items = required_list(item, table, "columns", "[\"capacity\", \"misses\"]", found)?;
    let columns = items.iter().filter_map(|item| read_table_column(name, item, &selection, found)).collect();
    Some(TableSpec { selection, columns })
}

fn read_table_column(name: &str, item: &Item, selection: &Selection, found: &mut Diagnostics) -> Option<TableColumn> {
    let plain = Table::new();
    let (column, table) = match &item.content {
        Content::Table(_) => {
            let table = item.table_of(keys::TABLE_COLUMN, found)?;
            (found.keep(table.get("column").ok_or_else(|| item.lacks("column", "\"misses\"")))?, table)
        }
        _ => (item, &plain),
    };
    let column = found.keep(column.text())?;
    Some(TableColumn {
        label: optional(table, "label", found, |label| {
            label.label(format!("tables.{name}.columns.{}.label", column.text))
        }),
        filter: read_filter(table, found),
        across: optional(table, "across", found, Item::text),
        reduce: read_reduce(table, selection, found),
        ci: optional(table, "ci", found, Item::flag).unwrap_or(false),
        column,
    })
}

pub(super) fn read_chart(name: &str, item: &Item, found: &mut Diagnostics) -> Option<ChartSpec> {
    let table = item.table_of(keys::CHART, found)?;
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        found.push(
            Problem::new("a chart's name becomes part of a file name")
                .hint("use only letters, digits, `_` and `-`")
                .at(&item.key),
        );
    }
    let selection = read_selection(name, item, table, found);
    let x = found.keep(table.get("x").ok_or_else(|| item.lacks("x", "\"capacity\"")).and_then(Item::text));
    let y = required_list(item, table, "y", "\"hit_ratio\"", found)?;
    let mut label = |key: &str| optional(table, key, found, |label| label.label(format!("charts.{name}.{key}")));
    Some(ChartSpec {
        title: label("title"),
        alt: label("alt"),
        x_label: label("x_label"),
        y_label: label("y_label"),
        reduce: read_reduce(table, &selection, found),
        kind: optional(table, "kind", found, |kind| kind.word(&[("line", ChartKind::Line), ("bar", ChartKind::Bar)])),
        y: y.iter().filter_map(|item| found.keep(item.text())).collect(),
        series: optional(table, "series", found, Item::text),
        log_x: optional(table, "log_x", found, Item::flag).unwrap_or(false),
        log_y: optional(table, "log_y", found, Item::flag).unwrap_or(false),
        x: x?,
        selection,
    })
}
