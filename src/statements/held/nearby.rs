//! The numbers that a sentence may be about. Each has a weight, from 1 for one that it prints or names, down to nearly
//! 0 for a cell of a table that it only stands under.

use super::amounts::{Amount, Hedge};
use super::focus::Focus;
use super::reading::{Placeholder, Statement, numbers_in};
use super::settings::{Setting, numbers_of, readable};
use super::subject::Subject;
use super::tables::{self, CellSource, Table, is_distinctive};
use crate::expr::Value;
use crate::lesson::document::PrintedValue;
use crate::statements::candidates::cell_expression;

/// The weight of a row that nothing points to, in the table that a sentence discusses, and that of such a column.
const ANY_ROW: f64 = 0.12;
const ANY_COLUMN: f64 = 0.35;
/// The paragraph right under a table is about it, whatever it names.
const ANY_ROW_RIGHT_UNDER: f64 = 0.35;
/// A table with more rows is a series, and a sentence is seldom about points of it that it doesn't name.
const FEW_ROWS: f64 = 9.0;
/// The weight of a setting that nothing points to, and of one that a sentence has a word of.
const ANY_SETTING: f64 = 0.08;
const NAMED_SETTING: f64 = 0.6;
/// Bounds the work for one sentence, which looks at each pair.
const MOST_NEARBY: usize = 72;

#[derive(Clone)]
pub struct Nearby<'s> {
    pub number: f64,
    pub weight: f64,
    /// What it is out of, if it is a share: 1 or 100.
    pub whole: Option<f64>,
    pub cell: Option<CellPlace>,
    pub setting: Option<&'s Setting>,
    /// The nearest tag that prints it.
    pub printed: Option<&'s PrintedValue>,
    /// Whether its number stands in the sentence's paragraph.
    pub is_quoted: bool,
}

/// Indexes of [`Subject::tables`], and of that table's rows and columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CellPlace {
    pub table: usize,
    pub row: usize,
    pub column: usize,
    /// Whether its table has one row, and so is a list of numbers that may have nothing to do with each other.
    pub is_total: bool,
}

/// How two numbers stand to each other in a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    Column,
    Row,
    Neither,
}

/// A sentence near the one in question, or that one itself.
struct Neighbour<'s> {
    statement: &'s Statement<'s>,
    weight: f64,
    is_in_paragraph: bool,
    /// Within claims too.
    printed: Vec<Placeholder<'s>>,
}

/// The heaviest first.
pub fn nearby<'s>(subject: &'s Subject<'s>, statement: &Statement<'_>) -> Vec<Nearby<'s>> {
    if subject.is_shared_text(statement) {
        return Vec::new();
    }
    let neighbours = neighbours(subject, statement);
    let mut found = Vec::new();
    for table in tables::near(&subject.tables, statement.range.start) {
        found.extend(cells(subject, statement, table, &neighbours));
    }
    found.extend(settings(subject, &neighbours));
    for neighbour in &neighbours {
        for own in &neighbour.printed {
            if !found.iter().any(|known| known.printed.is_some_and(|known| known.value == own.printed.value)) {
                let whole = own.printed.format.percent.then_some(1.0);
                let mut alone = Nearby::new(own.number.0, 0.0, whole);
                alone.quoted_in(neighbour, Some(own.printed), 1.0);
                found.push(alone);
            }
        }
    }
    found.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    found.truncate(MOST_NEARBY);
    found
}

/// The heaviest first. A sentence goes on from those before it far more often than it looks ahead.
fn neighbours<'s>(subject: &'s Subject<'s>, statement: &Statement<'_>) -> Vec<Neighbour<'s>> {
    let mut neighbours = Vec::new();
    for other in subject.around(statement, 2) {
        let sentences_back = statement.place as isize - other.place as isize;
        let weight = match (statement.paragraph as isize - other.paragraph as isize, sentences_back) {
            (0, 0) => 1.0,
            (0, 1) => 0.6,
            (0, 2) => 0.45,
            (0, 3..) => 0.3,
            (0, _) | (1, 1) => 0.2,
            (1, _) => 0.1,
            _ => 0.05,
        };
        let (is_in_paragraph, printed) =
            (other.paragraph == statement.paragraph, numbers_in(subject.document, &other.range));
        neighbours.push(Neighbour { statement: other, weight, is_in_paragraph, printed });
    }
    neighbours.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    neighbours
}

fn cells<'s>(
    subject: &'s Subject<'s>,
    statement: &Statement<'_>,
    index: usize,
    neighbours: &[Neighbour<'s>],
) -> Vec<Nearby<'s>> {
    let table = &subject.tables[index];
    let focuses: Vec<_> = neighbours.iter().map(|own| subject.focus(own.statement, index)).collect();
    let any_row = if subject.is_right_under(statement, table) { ANY_ROW_RIGHT_UNDER } else { ANY_ROW };
    let of_length = (FEW_ROWS / table.rows.len() as f64).min(1.0);
    let (mut rows, mut columns) =
        (vec![any_row * of_length * of_length; table.rows.len()], vec![ANY_COLUMN; table.columns.len()]);

    let mut of_table = subject.weight_of_place(statement, index);
    for (neighbour, focus) in neighbours.iter().zip(&focuses) {
        raise(&mut rows, &focus.rows, neighbour.weight);
        raise(&mut columns, &focus.columns, neighbour.weight);
        if neighbour.is_in_paragraph {
            of_table = of_table.max(if focus.quotes_a_cell { 1.0 } else { focus.title * neighbour.weight });
        }
    }
    let mut cells = Vec::new();
    for (column, own) in table.columns.iter().enumerate() {
        for (row, cell) in own.cells.iter().enumerate() {
            let Some(cell) = cell else { continue };
            let weight = match (rows.len(), columns.len()) {
                // A total that is named has no row to be named as well.
                (1, _) if columns[column] > ANY_COLUMN => columns[column] * columns[column],
                (_, 1) => rows[row],
                _ => rows[row] * columns[column],
            };
            let place = Some(CellPlace { table: index, row, column, is_total: rows.len() == 1 });
            cells.push(Nearby { cell: place, ..Nearby::new(cell.number, of_table * weight, own.whole()) });
        }
    }
    for (neighbour, focus) in neighbours.iter().zip(&focuses) {
        mark_quoted(&mut cells, table, neighbour, focus);
    }
    cells
}

fn raise(weights: &mut [f64], pointed: &[f64], factor: f64) {
    for (weight, pointed) in weights.iter_mut().zip(pointed) {
        *weight = weight.max(pointed * factor);
    }
}

fn mark_quoted<'s>(cells: &mut [Nearby<'s>], table: &Table<'_>, neighbour: &Neighbour<'s>, focus: &Focus) {
    let printed = neighbour.printed.iter().filter(|own| !own.is_setting()).map(|own| (own.number.0, Some(own.printed)));
    let typed = neighbour.statement.amounts.iter().filter(|own| !own.in_words && is_distinctive(own.value));
    // "About 71" quotes the cell that it rounds.
    let quoted = |amount: &Amount| {
        let is_rounded = |cell: &f64| *cell != amount.value && Some((cell - amount.value).abs() * 2.0) <= amount.step;
        let is_meant = |cell: &&Nearby<'_>| {
            cell.whole.is_none() && cell.cell.is_some_and(|own| focus.rows[own.row] + focus.columns[own.column] > 0.0)
        };
        let rounded = cells.iter().filter(is_meant).map(|cell| cell.number).find(is_rounded);
        (rounded.filter(|_| amount.hedge == Hedge::About).unwrap_or(amount.value), None)
    };
    for (number, printed) in printed.chain(typed.map(quoted)).collect::<Vec<_>>() {
        let places = focus.places_of(table, number);
        let is_place = |cell: &&mut Nearby<'_>| cell.cell.is_some_and(|own| places.contains(&(own.row, own.column)));
        for cell in cells.iter_mut().filter(is_place) {
            cell.quoted_in(neighbour, printed, 1.0 / places.len() as f64);
        }
    }
}

fn settings<'s>(subject: &'s Subject<'s>, neighbours: &[Neighbour<'s>]) -> Vec<Nearby<'s>> {
    let mut found = Vec::new();
    for (setting, number) in subject.settings.single_numbers().filter(|(setting, _)| !setting.is_seed()) {
        let mut own = Nearby { setting: Some(setting), ..Nearby::new(number, ANY_SETTING, None) };
        for neighbour in neighbours {
            let named = setting.share_named_in(&neighbour.statement.names);
            own.weight = own.weight.max(NAMED_SETTING * named * neighbour.weight);
            for printed in neighbour.printed.iter().filter(|printed| printed.is_setting()) {
                if printed.printed.value == setting.value {
                    own.quoted_in(neighbour, Some(printed.printed), 1.0);
                    own.whole = own.whole.or(printed.printed.format.percent.then_some(1.0));
                }
            }
            let is_typed = |amount: &Amount| amount.value == number && !amount.in_words;
            if is_distinctive(number) && neighbour.statement.amounts.iter().any(is_typed) {
                own.quoted_in(neighbour, None, 1.0);
            }
        }
        found.push(own);
    }
    found
}

impl<'s> Nearby<'s> {
    pub fn new(number: f64, weight: f64, whole: Option<f64>) -> Self {
        Self { number, weight, whole, cell: None, setting: None, printed: None, is_quoted: false }
    }

    /// `share` is how likely the neighbour's number is this one, and not another that equals it.
    fn quoted_in(&mut self, neighbour: &Neighbour<'_>, printed: Option<&'s PrintedValue>, share: f64) {
        self.weight = self.weight.max(neighbour.weight * share);
        self.printed = self.printed.or(printed);
        self.is_quoted |= neighbour.is_in_paragraph;
    }

    /// Whether a table says what kind of number it is.
    pub fn is_in_column(&self) -> bool {
        self.cell.is_some_and(|cell| !cell.is_total)
    }

    pub fn pairing(&self, other: &Self) -> Pairing {
        let column_of = |own: &Self| own.printed?.quantity.as_ref()?.column.as_ref();
        match (self.cell, other.cell) {
            (Some(a), Some(b)) if (a.table, a.column) == (b.table, b.column) => Pairing::Column,
            (Some(a), Some(b)) if (a.table, a.row) == (b.table, b.row) && !a.is_total => Pairing::Row,
            _ if column_of(self).is_some() && column_of(self) == column_of(other) => Pairing::Column,
            _ => Pairing::Neither,
        }
    }

    /// The words of its row and its column, if it is a cell. A name reads better with a row's number at its end.
    pub fn label(&self, subject: &Subject<'_>) -> String {
        let Some(CellPlace { table, row, column, .. }) = self.cell else { return String::new() };
        let (row, heading) = (&subject.tables[table].rows[row].text, &subject.tables[table].columns[column].heading);
        if row.starts_with(char::is_alphabetic) { format!("{row} {heading}") } else { format!("{heading} {row}") }
    }

    /// A constant that is still in its program, or a field of a model, has no name in an experiment file.
    pub fn has_public_name(&self) -> bool {
        self.setting.is_none_or(|setting| readable(&setting.expression) == setting.expression)
    }

    /// What gives its number from outside the template.
    pub fn expression(&self, subject: &Subject<'_>) -> Option<String> {
        if let Some(setting) = self.setting {
            return Some(setting.expression.clone());
        }
        let is_same = |printed: &&PrintedValue| numbers_of(&printed.value) == [self.number];
        let of_cell = || {
            let CellPlace { table, row, column, .. } = self.cell?;
            match &subject.tables[table].columns[column].cells[row].as_ref()?.source {
                CellSource::Shown(printed) => expression_of(subject, printed),
                CellSource::Printed(printout, range) => Some(printout.address_of(range)?.expression(printout.program)),
                CellSource::Drawn => None,
            }
        };
        let printed = self.printed.filter(|printed| self.cell.is_none() || is_same(printed));
        printed.and_then(|printed| expression_of(subject, printed)).or_else(of_cell)
    }
}

/// The name in its tag, or else its cell.
fn expression_of(subject: &Subject<'_>, printed: &PrintedValue) -> Option<String> {
    let Value::Number(number) = printed.value else { return None };
    let name =
        printed.span.text().trim_end_matches(['}', '~', ')', ' ']).rsplit(['{', '~', ' ']).next().map(str::to_owned);
    let cell = printed.read_from.as_ref().zip(printed.quantity.as_ref());
    let cell = cell.and_then(|(row, quantity)| cell_expression(row, &quantity.name));
    name.into_iter().chain(cell).find(|expression| subject.settings.evaluate(expression) == [number.to_f64()])
}
