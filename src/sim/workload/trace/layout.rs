//! Where a table's columns are, which its first row decides.

use std::ops::RangeInclusive;

use super::actions::folded;
use super::columns::{ColumnId, Columns};
use super::row::{Row, shortened};
use crate::diagnostic::Problem;

/// Columns count from 0 here.
pub(super) struct Layout {
    /// A row has at least so many cells, and at most so many that are filled in.
    widths: RangeInclusive<usize>,
    /// Empty if there is no header.
    names: Vec<String>,
    longest_name: usize,
    pub key: usize,
    pub size: Option<usize>,
    pub op: Option<usize>,
    pub count: Option<usize>,
    pub blocks: Option<usize>,
    pub time: Option<usize>,
}

impl Layout {
    pub fn new(first: &Row<'_>, columns: &Columns) -> Result<Self, Problem> {
        let mut least_width = first.width();
        let mut find = |field: &str, column: &Option<ColumnId>| -> Result<Option<usize>, Problem> {
            let Some(column) = column else { return Ok(None) };
            let place = find_column(first, column, columns).map_err(|problem| problem.field(field))?;
            least_width = least_width.max(place + 1);
            Ok(Some(place))
        };
        let key = find("key_column", &columns.key_column)?.unwrap_or(0);
        let size = find("size_column", &columns.size_column)?;
        let op = find("op_column", &columns.op_column)?;
        let count = find("count_column", &columns.count_column)?;
        let blocks = find("blocks_column", &columns.blocks_column)?;
        let time = find("time_column", &columns.time_column)?;
        let (names, most_width) =
            if columns.header { (cells(first), least_width) } else { (Vec::new(), first.cells.len()) };
        let longest_name = names.iter().map(String::len).max().unwrap_or(0);
        Ok(Self { widths: least_width..=most_width, names, longest_name, key, size, op, count, blocks, time })
    }

    #[inline(always)]
    pub fn check_width(&self, row: &Row<'_>) -> Result<(), Problem> {
        let (count, least, most) = (row.cells.len(), *self.widths.start(), *self.widths.end());
        if count >= least && (count <= most || row.width() <= most) {
            return Ok(());
        }
        let first = if self.names.is_empty() { "the first row" } else { "the header" };
        Err(row
            .problem(format!("this row has {count} cells, and {first} has {most}"))
            .hint("put quotes around a cell that holds the delimiter, and check that the row is whole"))
    }

    /// Whether the row names the columns again, in any order.
    #[inline(always)]
    pub fn is_header_again(&self, row: &Row<'_>) -> bool {
        let is_name = |cell: &[u8]| self.names.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(cell));
        let key = row.cell(self.key);
        key.len() <= self.longest_name && is_name(key) && (0..row.width()).all(|column| is_name(row.cell(column)))
    }
}

fn cells(row: &Row<'_>) -> Vec<String> {
    (0..row.width()).map(|column| row.text(column)).collect()
}

fn find_column(first: &Row<'_>, column: &ColumnId, columns: &Columns) -> Result<usize, Problem> {
    let number = match column {
        ColumnId::Name(name) => return find_name(first, name, columns),
        ColumnId::Number(number) => number.get() as usize,
    };
    if number <= first.cells.len() {
        return Ok(number - 1);
    }
    let hint = layout_hint(first, columns).unwrap_or_else(|| "columns count from 1".to_owned());
    let problem = first.problem(format!("there is no column {number}: this row has {}", first.cells.len()));
    Err(problem.hint(format!("{hint}; remove any title above the table")))
}

fn find_name(header: &Row<'_>, wanted: &str, columns: &Columns) -> Result<usize, Problem> {
    let names = cells(header);
    let matching = |same: &dyn Fn(&str) -> bool| (0..names.len()).filter(|at| same(&names[*at])).collect::<Vec<_>>();
    let (exact, loose) = (matching(&|name| name == wanted), matching(&|name| folded(name) == folded(wanted)));
    match if exact.is_empty() { &loose[..] } else { &exact[..] } {
        [column] => return Ok(*column),
        [] => {}
        _ => return Err(header.problem(format!("more than one column is named `{wanted}`")).hint("rename one")),
    }
    let hint = layout_hint(header, columns).unwrap_or_else(|| {
        Problem::unknown("column", wanted, names.iter().map(|name| shortened(name))).hint.unwrap_or_default()
    });
    Err(header.problem(format!("the header has no column `{wanted}`")).hint(format!(
        "{hint}; the first line must name the columns: remove any title above them, or set `header = false` and \
         give columns by number"
    )))
}

/// What to do about a first row that is not split as the author meant, if it seems to be one.
pub(super) fn layout_hint(first: &Row<'_>, columns: &Columns) -> Option<String> {
    let text = first.text(0);
    if text.to_lowercase().starts_with("sep=") {
        return Some("remove the `sep=` line above the header, and give its character as `delimiter`".to_owned());
    }
    let splits = |delimiter: &&str| *delimiter != columns.delimiter && first.width() == 1 && text.contains(delimiter);
    let delimiter = [";", "\t", ",", "|", " "].into_iter().find(splits)?;
    Some(format!("if {delimiter:?} separates the columns, set `delimiter = {delimiter:?}`"))
}
