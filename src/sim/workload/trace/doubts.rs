//! Signs that the top of a table was misread. When columns are given by number, no name confirms that it was read rightly.

use super::actions::{folded, is_usual_operation};
use super::columns::{ColumnId, Columns};
use super::layout::{Layout, layout_hint};
use super::numbers::is_number;
use super::row::Row;
use crate::diagnostic::Problem;

pub(super) fn about_first_row(first: &Row<'_>, layout: &Layout, columns: &Columns) -> Option<Problem> {
    if columns.given().any(|(_, column)| matches!(column, ColumnId::Name(_))) {
        return None;
    }
    if !columns.header && first.width() == 1 && first.cells.len() > 2 {
        let problem = first.problem("this line looks like a title, but is taken for a request");
        return Some(problem.hint("remove it").field("header"));
    }
    // An author who has set the delimiter has looked at the file.
    if columns.delimiter == ","
        && let Some(hint) = layout_hint(first, columns)
    {
        let problem = first.problem(format!("this whole line is taken for one cell: \"{}\"", first.excerpt(0)));
        return Some(problem.hint(format!("{hint}; remove any title above the table")).field("key_column"));
    }
    let key_has_digit = first.cell(layout.key).iter().any(u8::is_ascii_digit);

    let has_operation = layout.op.is_some_and(|column| is_usual_operation(&first.text(column)));
    let looks_like_request = key_has_digit || has_number(first) || has_operation;
    if columns.header && looks_like_request {
        let problem = first.problem("this line looks like a request, but is skipped as the header");
        return Some(problem.hint("set `header = false`, or give a column by its name").field("key_column"));
    }
    let key = folded(&first.text(layout.key));
    let key_is_a_name = key.rsplit(['_', ' ']).next().is_some_and(|last| ["key", "id", "anahtar"].contains(&last));
    (!columns.header && !looks_like_request && key_is_a_name).then(|| header_taken_for_request(first))
}

/// The warning for a first row of words alone, which stands if the second has a number.
pub(super) fn if_numbers_follow(first: &Row<'_>, columns: &Columns) -> Option<Problem> {
    let has_digit = (0..first.width()).any(|column| first.cell(column).iter().any(u8::is_ascii_digit));
    (!columns.header && !has_digit).then(|| header_taken_for_request(first))
}

pub(super) fn has_number(row: &Row<'_>) -> bool {
    (0..row.width()).any(|column| is_number(row.cell(column)))
}

fn header_taken_for_request(first: &Row<'_>) -> Problem {
    first
        .problem("this line looks like a header, but is taken for a request")
        .hint("remove `header = false`")
        .field("header")
}
