//! `[tables]` and `[charts]`: which rows and columns of a grid to show.

use super::setting::read_settings;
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

impl TableSpec {
    /// The columns that it shows, spreads or folds.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = &Text> {
        let shown = self.columns.iter().flat_map(|column| std::iter::once(&column.column).chain(&column.across));
        shown.chain(&self.selection.over)
    }
}

impl TableColumn {
    pub(super) fn plain(column: Text) -> Self {
        Self { column, label: None, filter: Settings::default(), across: None, reduce: Reduce::Mean, ci: false }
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

impl ChartSpec {
    /// The columns that it draws or folds.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = &Text> {
        std::iter::once(&self.x).chain(&self.y).chain(&self.series).chain(&self.selection.over)
    }
}

fn read_filter(table: &Table, diagnostics: &mut Diagnostics) -> Settings {
    table.get("where").map(|item| read_settings(item, diagnostics)).unwrap_or_default()
}

fn read_selection(name: &str, item: &Item, table: &Table, diagnostics: &mut Diagnostics) -> Selection {
    Selection {
        span: item.key.clone(),
        grid: optional(table, "grid", diagnostics, Item::text)
            .unwrap_or_else(|| Text { text: name.to_owned(), span: item.key.clone() }),
        filter: read_filter(table, diagnostics),
        over: optional(table, "over", diagnostics, Item::text),
    }
}

fn read_reduce(table: &Table, selection: &Selection, diagnostics: &mut Diagnostics) -> Reduce {
    let read = |item: &Item| {
        if selection.over.is_none() {
            return Err(Problem::new("`reduce` has no axis to fold").hint("add `over = \"AXIS\"`").at(&item.key));
        }
        item.word(&[("mean", Reduce::Mean), ("min", Reduce::Min), ("max", Reduce::Max), ("sum", Reduce::Sum)])
    };
    optional(table, "reduce", diagnostics, read).unwrap_or_default()
}

/// The items of a key that must list at least one.
fn required_list<'a>(
    item: &Item,
    table: &'a Table,
    key: &str,
    example: &str,
    diagnostics: &mut Diagnostics,
) -> Option<&'a [Item]> {
    diagnostics
        .keep(table.get(key).map(Item::items).filter(|items| !items.is_empty()).ok_or_else(|| item.lacks(key, example)))
}

pub(super) fn read_table(name: &str, item: &Item, diagnostics: &mut Diagnostics) -> Option<TableSpec> {
    let table = item.table_of(keys::TABLE, diagnostics)?;
    let selection = read_selection(name, item, table, diagnostics);
    let items = required_list(item, table, "columns", "[\"capacity\", \"misses\"]", diagnostics)?;
    let columns = items.iter().filter_map(|item| read_table_column(name, item, &selection, diagnostics)).collect();
    Some(TableSpec { selection, columns })
}

fn read_table_column(
    name: &str,
    item: &Item,
    selection: &Selection,
    diagnostics: &mut Diagnostics,
) -> Option<TableColumn> {
    let plain = Table::default();
    let (column, table) = match &item.content {
        Content::Table(_) => {
            let table = item.table_of(keys::TABLE_COLUMN, diagnostics)?;
            (diagnostics.keep(table.get("column").ok_or_else(|| item.lacks("column", "\"misses\"")))?, table)
        }
        _ => (item, &plain),
    };
    let column = diagnostics.keep(column.text())?;
    Some(TableColumn {
        label: optional(table, "label", diagnostics, |label| {
            label.label(format!("tables.{name}.columns.{}.label", column.text))
        }),
        filter: read_filter(table, diagnostics),
        across: optional(table, "across", diagnostics, Item::text),
        reduce: read_reduce(table, selection, diagnostics),
        ci: optional(table, "ci", diagnostics, Item::flag).unwrap_or(false),
        column,
    })
}

pub(super) fn read_chart(name: &str, item: &Item, diagnostics: &mut Diagnostics) -> Option<ChartSpec> {
    let table = item.table_of(keys::CHART, diagnostics)?;
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        diagnostics.push(
            Problem::new("a chart's name becomes part of a file name")
                .hint("use only letters, digits, `_` and `-`")
                .at(&item.key),
        );
    }
    let selection = read_selection(name, item, table, diagnostics);
    let x = diagnostics.keep(table.get("x").ok_or_else(|| item.lacks("x", "\"capacity\"")).and_then(Item::text));
    let y = required_list(item, table, "y", "\"hit_ratio\"", diagnostics)?;
    let mut label = |key: &str| optional(table, key, diagnostics, |label| label.label(format!("charts.{name}.{key}")));
    Some(ChartSpec {
        title: label("title"),
        alt: label("alt"),
        x_label: label("x_label"),
        y_label: label("y_label"),
        reduce: read_reduce(table, &selection, diagnostics),
        kind: optional(table, "kind", diagnostics, |kind| {
            kind.word(&[("line", ChartKind::Line), ("bar", ChartKind::Bar)])
        }),
        y: y.iter().filter_map(|item| diagnostics.keep(item.text())).collect(),
        series: optional(table, "series", diagnostics, Item::text),
        log_x: optional(table, "log_x", diagnostics, Item::flag).unwrap_or(false),
        log_y: optional(table, "log_y", diagnostics, Item::flag).unwrap_or(false),
        x: x?,
        selection,
    })
}
