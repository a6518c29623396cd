//! The numbers from which an author may have worked out a typed one, each with a cost: the nearer, the cheaper.

use super::amounts::Amount;
use super::reading::{Statement, numbers_in};
use super::settings::{numbers_of, readable};
use super::subject::Subject;
use super::tables::{self, CellSource};
use crate::expr::Value;
use crate::lesson::document::PrintedValue;
use crate::maps::IndexSet;
use crate::statements::candidates::cell_expression;

const IN_SENTENCE: f64 = 0.0;
const IN_PARAGRAPH: f64 = 1.0;
const IN_NEXT_PARAGRAPHS: f64 = 1.8;
const IN_SETTINGS: f64 = 2.0;
const IN_DISCUSSED_TABLE: f64 = 2.4;
const IN_OTHER_TABLE: f64 = 2.8;
/// Off a cell's cost, for its row and again for its column, if the sentence names it. The paragraph gives half.
const FOR_NAMING: f64 = 0.6;
const MOST_OPERANDS: usize = 96;

pub struct Operand<'a> {
    pub number: f64,
    pub cost: f64,
    /// The table, row and column of each cell that holds it.
    pub places: Vec<(usize, usize, usize)>,
    /// What it is out of, if it is a share: 1 or 100.
    pub whole: Option<f64>,
    /// The words of its row and its column, if it is a cell.
    pub label: String,
    source: Source<'a>,
}

enum Source<'a> {
    Setting(String),
    Result(CellSource<'a>),
}

/// The cheapest first.
pub fn operands<'a>(subject: &Subject<'a>, statement: &Statement<'_>, amount: &Amount) -> Vec<Operand<'a>> {
    let discussed = subject.discussed(statement);
    let near =
        if discussed.is_empty() { &[] } else { &subject.tables[tables::near(&subject.tables, statement.range.start)] };
    let (mut operands, mut typed) = (Vec::new(), Vec::new());
    for other in subject.around(statement, 2) {
        let cost = match other.paragraph == statement.paragraph {
            true if other.id == statement.id => IN_SENTENCE,
            true => IN_PARAGRAPH,
            false => IN_NEXT_PARAGRAPHS,
        };
        let others = other.amounts.iter().filter(|own| own.mention != amount.mention && !own.in_words);
        typed.extend(others.map(|own| (own, cost)));
        for own in numbers_in(subject.document, &other.range) {
            let mut places = Vec::new();
            for (index, table) in near.iter().enumerate() {
                places.extend(table.places_of(own.number.0).into_iter().map(|(row, column)| (index, row, column)));
            }
            let in_table = places.iter().find_map(|(table, _, column)| near[*table].columns[*column].whole());
            let whole = own.printed.format.percent.then_some(1.0).or(in_table);
            let source = Source::Result(CellSource::Shown(own.printed));
            operands.push(Operand { number: own.number.0, cost, places, whole, label: String::new(), source });
        }
    }
    // A setting or a cell is as near as the place where its number is typed.
    let or_typed = |number: f64, cost: f64| {
        typed.iter().filter(|(own, _)| own.is_typed_for(number)).fold(cost, |least, (_, own)| least.min(*own))
    };

    for setting in subject.settings.numeric.iter().filter(|own| matches!(own.value, Value::Number(_)) && !own.is_seed())
    {
        let (number, source) = (numbers_of(&setting.value)[0], Source::Setting(setting.expression.clone()));
        operands.push(Operand {
            number,
            cost: or_typed(number, IN_SETTINGS),
            places: Vec::new(),
            whole: None,
            label: String::new(),
            source,
        });
    }
    for (index, table) in near.iter().enumerate() {
        let (own, around) = subject.focus(statement, table);
        let base = if discussed.iter().any(|own| own.name == table.name) { IN_DISCUSSED_TABLE } else { IN_OTHER_TABLE };
        for (place, column) in table.columns.iter().enumerate() {
            for (row, cell) in column.cells.iter().enumerate() {
                let Some(cell) = cell.as_ref().filter(|cell| !matches!(cell.source, CellSource::Drawn)) else {
                    continue;
                };
                let cost =
                    base - discount(row, &own.rows, &around.rows) - discount(place, &own.columns, &around.columns);
                operands.push(Operand {
                    number: cell.number,
                    cost: or_typed(cell.number, cost),
                    places: vec![(index, row, place)],
                    whole: column.whole(),
                    label: label(&table.rows[row].text, &column.heading),
                    source: Source::Result(cell.source.clone()),
                });
            }
        }
    }
    operands.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    operands.truncate(MOST_OPERANDS);
    operands
}

/// A name reads better with a row's number at its end.
fn label(row: &str, heading: &str) -> String {
    if row.starts_with(char::is_alphabetic) { format!("{row} {heading}") } else { format!("{heading} {row}") }
}

fn discount(place: usize, named_in_sentence: &IndexSet<usize>, named_in_paragraph: &IndexSet<usize>) -> f64 {
    match (named_in_sentence.contains(&place), named_in_paragraph.contains(&place)) {
        (true, _) => FOR_NAMING,
        (false, true) => FOR_NAMING / 2.0,
        (false, false) => 0.0,
    }
}

impl Operand<'_> {
    /// Whether its number stands in the sentence's paragraph.
    pub fn is_quoted(&self) -> bool {
        self.cost <= IN_PARAGRAPH
    }

    /// Whether the text around has its number, or names its row and its column.
    pub fn is_spoken_of(&self) -> bool {
        self.cost <= IN_NEXT_PARAGRAPHS + 1e-9
    }

    pub fn is_setting(&self) -> bool {
        matches!(self.source, Source::Setting(_))
    }

    /// A constant that is still in its program, or a field of a model, has no name in an experiment file.
    pub fn has_public_name(&self) -> bool {
        !matches!(&self.source, Source::Setting(expression) if readable(expression) != *expression)
    }

    pub fn expression(&self, subject: &Subject<'_>) -> Option<String> {
        match &self.source {
            Source::Setting(expression) => Some(expression.clone()),
            Source::Result(CellSource::Shown(printed)) => expression_of(subject, printed),
            Source::Result(CellSource::Printed(printout, range)) => {
                Some(printout.address_of(range)?.expression(printout.program))
            }
            Source::Result(CellSource::Drawn) => None,
        }
    }
}

/// The name in its tag, or else its cell: whichever gives its number from outside the template.
fn expression_of(subject: &Subject<'_>, printed: &PrintedValue) -> Option<String> {
    let name =
        printed.span.text().trim_end_matches(['}', '~', ')', ' ']).rsplit(['{', '~', ' ']).next().map(str::to_owned);
    let cell = printed.read_from.as_ref().zip(printed.quantity.as_ref());
    let cell = cell.and_then(|(row, quantity)| cell_expression(row, &quantity.name));
    name.into_iter().chain(cell).find(|expression| subject.settings.evaluate(expression) == numbers_of(&printed.value))
}
