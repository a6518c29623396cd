//! Data as a program printed it.

use std::ops::Range;
use std::sync::Arc;

use super::sheet::{Cell, Content, Sheet};
use super::{Options, delimited, json};
use crate::diagnostic::{Diagnostic, Problem, Source};
use crate::expr::printed::{Table, tables};

/// The name of a first column that has no heading.
const ROW_NAME: &str = "row";

/// Whether the output is taken for JSON, and not for a table.
pub(super) fn is_json(output: &str, options: &Options) -> bool {
    let mut marks = output.chars().filter(|mark| !mark.is_whitespace());
    let looks_like_it = matches!([marks.next(), marks.next()], [Some('['), Some('{')] | [Some('{'), Some('"')]);
    options.list.is_some() || (looks_like_it && options.under.is_none())
}

pub(super) fn read<'a>(source: &'a Arc<Source>, options: &Options) -> Result<Sheet<'a>, Diagnostic> {
    if is_json(source.text(), options) {
        return json::list(source, options);
    }
    let table = match (&options.under, options.delimiter) {
        (Some(under), _) => Table::under(source.text(), &under.text).map_err(|problem| problem.at(&under.span))?,
        (None, Some(delimiter)) => return delimited::read(source, delimiter, options),
        (None, None) => only_table(source.text()).map_err(|problem| problem.at(&options.span))?,
    };
    let mut sheet = Sheet { source, columns: Default::default(), row_count: table.rows.len() };
    let cell =
        |place: &Range<usize>| Cell { content: Content::Written(table.text(place).into()), place: place.clone() };
    for (column, heading) in table.headings().enumerate() {
        let name = if heading.is_empty() { ROW_NAME } else { heading };
        let cells = table.rows.iter().map(|row| cell(&row.cells[column])).collect();
        if sheet.columns.insert(name.to_owned(), cells).is_some() {
            let problem = Problem::new(format!("two columns have the heading `{name:.60}`"));
            return Err(problem.hint("change one of them").at(&source.span(table.header.cells[column].clone())));
        }
    }
    Ok(sheet)
}

fn only_table(output: &str) -> Result<Table<'_>, Problem> {
    let mut all = tables(output);
    if all.is_empty()
        && let Some(problem) = Table::misfit(output)
    {
        return Err(problem);
    }
    let message = match all.len() {
        1 => return Ok(all.remove(0)),
        0 => "no table was found in this program's output".to_owned(),
        count => format!("this program prints {count} tables"),
    };
    let example = all.first().and_then(|table| table.headings().find(|heading| !heading.is_empty())).unwrap_or("size");
    Err(Problem::new(message)
        .hint(format!("give its header's first words, as in `under = {example:?}`, or for CSV a `delimiter`")))
}
