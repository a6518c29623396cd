//! The tables that a lesson can discuss, whether declared, drawn or printed.

use std::cell::OnceCell;
use std::ops::Range;

use super::grids::{Grid, grids};
use super::lock::{Rounded, TableRecord};
use crate::chart::X;
use crate::expr::Value;
use crate::lesson::Document;
use crate::lesson::document::{PrintedValue, ShownChart, ShownTable};
use crate::locale::Format;
use crate::maps::{HashMap, IndexMap};
use crate::statements::phrase::Phrase;
use crate::statements::printout::{self, Printout};

/// Of a longer or wider table, this many rows and columns are looked at.
const MOST_ROWS: usize = 24;
const MOST_COLUMNS: usize = 16;
/// How many tables on each side of a sentence may be the one that it discusses.
const REACH: usize = 8;

pub struct Table<'a> {
    /// What it is recorded under.
    pub name: String,
    /// Where the lesson shows it. One that isn't shown counts as standing at the start.
    pub offset: usize,
    pub is_shown: bool,
    pub title: Vec<String>,
    pub rows: Vec<Row>,
    pub columns: Vec<Column<'a>>,
    record: OnceCell<TableRecord>,
}

pub struct Row {
    pub text: String,
    /// The words that tell it from other rows.
    pub words: Vec<String>,
    /// The settings that do.
    pub keys: Vec<f64>,
}

pub struct Column<'a> {
    /// What it is recorded under.
    pub name: String,
    pub heading: String,
    /// The words that tell it from other columns.
    pub words: Vec<String>,
    pub format: Format,
    /// Whether its numbers are percents, as 92 for 92%.
    pub is_in_percent: bool,
    /// One for each row.
    pub cells: Vec<Option<Cell<'a>>>,
}

#[derive(Clone)]
pub struct Cell<'a> {
    pub number: f64,
    pub source: CellSource<'a>,
}

#[derive(Clone)]
pub enum CellSource<'a> {
    Shown(&'a PrintedValue),
    Printed(&'a Printout<'a>, Range<usize>),
    Drawn,
}

/// In the order in which the lesson shows them.
pub fn tables<'a>(document: &'a Document, printouts: &'a [Printout<'a>]) -> Vec<Table<'a>> {
    let mut tables: Vec<Table<'a>> =
        document.tables.iter().map(shown).chain(document.charts.iter().map(drawn)).collect();
    let offsets: HashMap<&str, usize> =
        document.outputs.iter().rev().map(|output| (output.name.as_str(), output.range.start)).collect();
    for printout in printouts {
        let numbers = printout::read(printout.text, printout.notation);
        for (index, grid) in grids(printout.text, &numbers).iter().enumerate() {
            let offset = offsets.get(printout.program).copied();
            tables.push(printed(format!("{} {}", printout.program, index + 1), offset, printout, grid));
        }
    }
    tables.retain(|table| !table.columns.is_empty());
    tables.sort_by_key(|table| table.offset);
    tables
}

/// Those that a sentence at this place may be about.
pub fn near(tables: &[Table<'_>], offset: usize) -> Range<usize> {
    let next = tables.partition_point(|table| table.offset < offset);
    next.saturating_sub(REACH)..tables.len().min(next + REACH)
}

/// The first and the last, and others evenly between them.
fn sampled<T>(items: &[T]) -> Vec<&T> {
    let count = items.len().min(MOST_ROWS);
    (0..count).map(|place| &items[place * (items.len() - 1) / (count - 1).max(1)]).collect()
}

fn row(text: String, keys: Vec<f64>) -> Row {
    Row { words: Phrase::new(&text).words, text, keys }
}

fn column<'a>(name: &str, heading: &str, format: Format, cells: Vec<Option<Cell<'a>>>) -> Column<'a> {
    let (name, words) = (name.to_owned(), Phrase::new(heading).words);
    Column { name, heading: heading.trim().to_owned(), words, format, is_in_percent: false, cells }
}

fn number_of(value: &PrintedValue) -> Option<f64> {
    Some(value.value.number().ok()?.to_f64())
}

fn shown(table: &ShownTable) -> Table<'_> {
    let lines = sampled(&table.rows);
    let mut rows = Vec::new();
    for line in &lines {
        let is_naming = |(place, cell): &(usize, &Option<PrintedValue>)| {
            *place < table.setting_columns || cell.as_ref().is_some_and(|cell| matches!(cell.value, Value::Text(_)))
        };
        let naming: Vec<&PrintedValue> = line.iter().enumerate().filter(is_naming).flat_map(|(_, cell)| cell).collect();
        let texts: Vec<&str> = naming.iter().map(|cell| cell.text.as_str()).collect();
        rows.push(row(texts.join(", "), naming.into_iter().filter_map(number_of).collect()));
    }
    let mut columns = Vec::new();
    for (place, heading) in table.headings.iter().enumerate().skip(table.setting_columns).take(MOST_COLUMNS) {
        let values: Vec<Option<&PrintedValue>> = lines.iter().map(|line| line[place].as_ref()).collect();
        let Some(first) = values.iter().flatten().find(|value| number_of(value).is_some()) else { continue };
        let cell = |value| Some(Cell { number: number_of(value)?, source: CellSource::Shown(value) });
        let name = first.quantity.as_ref().map_or(heading, |quantity| &quantity.name);
        columns.push(column(name, heading, first.format, values.iter().map(|value| value.and_then(cell)).collect()));
    }
    Table::new(table.name.clone(), Some(table.range.start), "", rows, columns)
}

fn drawn(chart: &ShownChart) -> Table<'_> {
    let figure = &chart.drawing.figure;
    let places = figure.series.iter().map(|series| &series.points).max_by_key(|points| points.len());
    let places = sampled(places.map_or(&[], Vec::as_slice));
    let rows = places.iter().map(|point| match &point.x {
        X::Number(x) => row(x.to_string(), vec![*x]),
        X::Category(text) => row(text.clone(), Vec::new()),
    });
    let mut columns = Vec::new();
    for series in figure.series.iter().take(MOST_COLUMNS) {
        let points = places.iter().map(|place| series.points.iter().find(|point| point.x == place.x));
        let cells = points.map(|point| Some(Cell { number: point?.y, source: CellSource::Drawn })).collect();
        columns.push(column("series", &series.label, figure.y.format, cells));
    }
    Table::new(format!("chart {}", chart.name), Some(chart.range.start), &figure.y.label, rows.collect(), columns)
}

fn printed<'a>(name: String, offset: Option<usize>, printout: &'a Printout<'a>, grid: &Grid<'_>) -> Table<'a> {
    let lines = sampled(&grid.rows);
    let (mut rows, mut columns) = (Vec::new(), IndexMap::<&str, Column<'a>>::default());
    for (place, line) in lines.iter().enumerate() {
        rows.push(row(line.name.clone(), line.keys.clone()));
        for (heading, number) in &line.cells {
            let own = columns.entry(heading).or_insert_with(|| {
                let empty = column(heading, heading, Format::default(), vec![None; lines.len()]);
                Column { is_in_percent: number.has_percent_sign || heading.contains('%'), ..empty }
            });
            let source = CellSource::Printed(printout, number.range.clone());
            own.cells[place] = Some(Cell { number: number.number.to_f64(), source });
        }
    }
    Table::new(name, offset, &grid.title, rows, columns.into_values().take(MOST_COLUMNS).collect())
}

/// Whether a number has enough digits to say which cell it was copied from.
pub fn is_distinctive(number: f64) -> bool {
    number.fract() != 0.0 || number.abs() > 12.0
}

impl<'a> Table<'a> {
    fn new(name: String, offset: Option<usize>, title: &str, rows: Vec<Row>, columns: Vec<Column<'a>>) -> Self {
        let (is_shown, title, record) = (offset.is_some(), Phrase::new(title).words, OnceCell::new());
        let mut table = Self { name, offset: offset.unwrap_or(0), is_shown, title, rows, columns, record };
        table.keep_telling_words();
        table
    }

    /// A word that every row or every column has names the table, and none of them. Columns of one name are
    /// recorded under their headings too.
    fn keep_telling_words(&mut self) {
        for lists in [
            self.rows.iter_mut().map(|row| &mut row.words).collect::<Vec<_>>(),
            self.columns.iter_mut().map(|column| &mut column.words).collect(),
        ] {
            let mut shared: Vec<String> = lists.get(1).map(|words| words.to_vec()).unwrap_or_default();
            shared.retain(|word| lists.iter().all(|words| words.contains(word)));
            lists.into_iter().for_each(|words| words.retain(|word| !shared.contains(word)));
            self.title.extend(shared);
        }
        let mut repeats: HashMap<String, usize> = HashMap::default();
        self.columns.iter().for_each(|column| *repeats.entry(column.name.clone()).or_default() += 1);
        for column in self.columns.iter_mut().filter(|column| repeats[&column.name] > 1) {
            column.name += &format!(" #{}", column.heading);
        }
    }

    pub fn label(&self, row: usize, column: usize) -> String {
        let (row, heading) = (&self.rows[row].text, &self.columns[column].heading);
        if row.is_empty() { heading.clone() } else { format!("{heading} ({row})") }
    }

    /// The row and the column of each cell that holds this number.
    pub fn places_of(&self, number: f64) -> Vec<(usize, usize)> {
        let mut places = Vec::new();
        for (place, column) in self.columns.iter().enumerate() {
            let wanted = [number, if column.is_in_percent { number * 100.0 } else { number }];
            let is_it =
                |cell: &Cell<'_>| wanted.iter().any(|wanted| (cell.number - wanted).abs() <= wanted.abs() * 1e-5);
            let rows = column.cells.iter().enumerate().filter(|(_, cell)| cell.as_ref().is_some_and(is_it));
            places.extend(rows.map(|(row, _)| (row, place)));
        }
        places
    }

    pub fn record(&self) -> &TableRecord {
        let numbers = |column: &Column<'_>| {
            column.cells.iter().map(|cell| Rounded::new(cell.as_ref().map_or(f64::NAN, |cell| cell.number))).collect()
        };
        self.record.get_or_init(|| {
            let columns = self.columns.iter().map(|column| (column.name.clone(), numbers(column))).collect();
            TableRecord::new(&self.name, self.rows.iter().map(|row| row.text.clone()).collect(), columns)
        })
    }

    /// For each row, its place in an earlier record: by its name, or else by its own place if no row came or went.
    pub fn rows_in(&self, record: &TableRecord) -> Vec<Option<usize>> {
        let is_renamed = |place: usize| {
            record.rows.len() == self.rows.len() && !self.rows.iter().any(|row| row.text == record.rows[place])
        };
        let find = |(place, row): (usize, &Row)| match record.rows.get(place) {
            Some(text) if *text == row.text => Some(place),
            _ => record.rows.iter().position(|text| *text == row.text).or_else(|| is_renamed(place).then_some(place)),
        };
        self.rows.iter().enumerate().map(find).collect()
    }
}

impl Column<'_> {
    /// What its numbers are out of, if they are shares.
    pub fn whole(&self) -> Option<f64> {
        if self.is_in_percent { Some(100.0) } else { self.format.percent.then_some(1.0) }
    }

    /// The same for the columns that show one quantity at several settings.
    pub fn measure(&self) -> &str {
        self.name.split(" #").next().unwrap_or_default()
    }
}
