//! The rule on a number that a program printed in several cells. Its tag names one of them, but the sentence may have
//! meant another, or all, so it is in doubt once they part.

use super::lock::SentenceRecord;
use super::reading::{Placeholder, Statement};
use super::reasons::{Cause, Reason, Shift};
use super::settings::readable;
use super::subject::Subject;
use super::tables::{self, CellSource, is_distinctive};
use crate::expr::Number;
use crate::locale::Format;

/// A number that fills more cells than this is a constant of the table.
const MOST_TWINS: usize = 4;

pub fn record(subject: &Subject<'_>, statement: &Statement<'_>, record: &mut SentenceRecord) {
    let has_digits_enough =
        |own: &Placeholder<'_>| is_distinctive(own.number.0) || own.printed.format.decimals > Some(0);
    for own in statement.placeholders.iter().filter(|own| own.is_from_output() && has_digits_enough(own)) {
        let mut cells = Vec::new();
        for index in tables::near(&subject.tables, statement.range.start) {
            let table = &subject.tables[index];
            for (row, column) in subject.focus(statement, index).places_of(table, own.number.0) {
                if let Some(CellSource::Printed(printout, range)) =
                    table.columns[column].cells[row].as_ref().map(|cell| &cell.source)
                {
                    cells.extend(printout.address_of(range).map(|address| address.expression(printout.program)));
                }
            }
        }
        // A column of percents may have both 0.5 and 0.005, and only one of them is "0.5%".
        let are_equal =
            cells.windows(2).all(|two| subject.settings.evaluate(&two[0]) == subject.settings.evaluate(&two[1]));
        if (2..=MOST_TWINS).contains(&cells.len()) && are_equal {
            record.twins.insert(own.printed.text.clone(), cells);
        }
    }
}

pub fn check(subject: &Subject<'_>, record: &SentenceRecord) -> Option<Reason> {
    record.twins.iter().find_map(|(then, cells)| {
        let now: Vec<(&String, f64)> =
            cells.iter().filter_map(|cell| Some((cell, *subject.settings.evaluate(cell).first()?))).collect();
        let first = now.first()?;
        let other = now.iter().find(|(_, number)| *number != first.1)?;
        let shift = |(cell, number): &(&String, f64)| {
            let now = subject.locale.number(Number::Float(*number), Format { digits: Some(9), ..Format::default() });
            Shift { label: readable(cell), then: then.clone(), now }
        };
        Some(Reason::new(Cause::Parted, then, [shift(first), shift(other)]))
    })
}
