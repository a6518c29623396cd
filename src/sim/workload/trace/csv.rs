//! Traces as tables with named columns.

use std::path::Path;

use csv_core::ReadRecordResult;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::input::{Input, MAX_LINE_BYTES, at_line, line_too_long};
use crate::diagnostic::Problem;
use crate::sim::workload::built::Action;
use crate::sim::workload::recorder::Recorder;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Columns {
    /// In a CSV trace, the name of the column that holds the key. Letter case does not matter.
    #[schemars(extend("x-literal" = true))]
    key_column: Option<String>,
    /// In a CSV trace, the name of the column that holds the size in bytes.
    #[schemars(extend("x-literal" = true))]
    pub size_column: Option<String>,
    /// In a CSV trace, the name of the column that tells reads from writes. Without it, every request is a read.
    #[schemars(extend("x-literal" = true))]
    pub op_column: Option<String>,
    /// The words in `op_column` that mean a write, as in ["set", "add"]. Any other word is a read.
    #[schemars(extend("x-literal" = true))]
    write_ops: Option<Vec<String>>,
    /// In a CSV trace, the character between columns, such as ";", or "\t" for a tab.
    #[serde(default = "comma")]
    #[schemars(extend("x-literal" = true))]
    delimiter: String,
}

fn comma() -> String {
    ",".to_owned()
}

impl Columns {
    pub fn check(&self, is_csv: bool) -> Result<(), Problem> {
        let refuse = |field: &str, message: &str, hint: &str| Err(Problem::new(message).hint(hint).field(field));
        if !is_csv {
            let given = [
                ("key_column", self.key_column.is_some()),
                ("size_column", self.size_column.is_some()),
                ("op_column", self.op_column.is_some()),
                ("write_ops", self.write_ops.is_some()),
                ("delimiter", self.delimiter != comma()),
            ];
            let Some((field, _)) = given.into_iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
            return refuse(field, &format!("`{field}` is only for CSV traces"), "remove it, or set `format = \"csv\"`");
        }
        if self.key_column.is_none() {
            refuse("key_column", "a CSV trace needs `key_column`", "name the column, as in `key_column = \"key\"`")
        } else if self.op_column.is_some() && self.write_ops.is_none() {
            refuse("op_column", "`op_column` needs `write_ops`", "list the writes, as in `write_ops = [\"set\"]`")
        } else if self.op_column.is_none() && self.write_ops.is_some() {
            refuse("write_ops", "`write_ops` needs `op_column`", "name the column, as in `op_column = \"op\"`")
        } else if matches!(self.delimiter.as_bytes(), [] | [b'"' | b'\n' | b'\r'] | [_, _, ..]) {
            let message = "`delimiter` must be one ASCII character, other than a quote or a line end";
            refuse("delimiter", message, "write a tab as \"\\t\", in double quotes")
        } else {
            Ok(())
        }
    }
}

/// One row of the file.
struct Row<'a> {
    path: &'a Path,
    last_line: u64,
    bytes: &'a [u8],
    ends: &'a [usize],
}

impl Row<'_> {
    fn cell(&self, column: usize) -> &[u8] {
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        let raw = &self.bytes[start..self.ends[column]];
        match raw.trim_ascii() {
            // After a space, the parser takes quotes for part of the text.
            [b'"', quoted @ .., b'"'] if raw[0] == b' ' => quoted,
            cell => cell,
        }
    }

    fn text(&self, column: usize) -> String {
        String::from_utf8_lossy(self.cell(column)).into_owned()
    }

    /// Its cells, without the empty ones at the end.
    fn width(&self) -> usize {
        (0..self.ends.len()).rfind(|column| !self.cell(*column).is_empty()).map_or(0, |last| last + 1)
    }

    fn first_line(&self) -> u64 {
        self.last_line.saturating_sub(memchr::memchr_iter(b'\n', self.bytes).count() as u64)
    }

    fn problem(&self, message: impl std::fmt::Display) -> Problem {
        at_line(self.path, self.first_line(), message)
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(60).collect()
}

/// Where the header puts the columns.
struct Layout {
    width: usize,
    key: usize,
    size: Option<usize>,
    op: Option<usize>,
}

impl Layout {
    fn new(header: &Row<'_>, columns: &Columns) -> Result<Self, Problem> {
        let names: Vec<String> = (0..header.width()).map(|column| header.text(column)).collect();
        let find = |field: &str, name: &Option<String>| {
            name.as_ref().map(|name| find_column(header, &names, name, columns).map_err(|p| p.field(field))).transpose()
        };
        Ok(Self {
            width: names.len(),
            key: find("key_column", &columns.key_column)?.unwrap_or(0),
            size: find("size_column", &columns.size_column)?,
            op: find("op_column", &columns.op_column)?,
        })
    }

    fn record(&self, row: &Row<'_>, write_ops: &[String], recorder: &mut Recorder) -> Result<(), Problem> {
        if row.ends.len() < self.width || row.width() > self.width {
            return Err(row
                .problem(format!("this row has {} cells, and the header has {}", row.ends.len(), self.width))
                .hint("put quotes around a cell that holds the delimiter, and check that the row is whole"));
        }
        let key = row.cell(self.key);
        if key.is_empty() {
            return Err(row.problem("the key is empty").hint("fill it in, or remove the row"));
        }
        if self.op.is_some_and(|column| row.cell(column).is_empty()) {
            return Err(row.problem("the operation is empty").hint("fill it in, or remove the row if it is a total"));
        }
        let size = |column| {
            let text = std::str::from_utf8(row.cell(column)).unwrap_or_default();
            text.parse().map_err(|_| {
                row.problem(format!("the size \"{}\" is not a number of bytes", shortened(&row.text(column))))
                    .hint(format!("write a whole number from 0 to {}, with no unit or separators", u32::MAX))
            })
        };
        let writes = |column| write_ops.iter().any(|op| op.trim().as_bytes().eq_ignore_ascii_case(row.cell(column)));
        let action = if self.op.is_some_and(writes) { Action::Write } else { Action::Read };
        recorder.text(key, action, self.size.map_or(Ok(0), size)?)
    }
}

fn find_column(header: &Row<'_>, names: &[String], wanted: &str, columns: &Columns) -> Result<usize, Problem> {
    // Turkish pairs i with İ and ı with I, so all four count as one letter.
    let folded = |name: &str| name.trim().replace(['İ', 'ı'], "i").to_lowercase();
    let matching = |same: &dyn Fn(&str) -> bool| (0..names.len()).filter(|at| same(&names[*at])).collect::<Vec<_>>();
    let (exact, loose) = (matching(&|name| name == wanted), matching(&|name| folded(name) == folded(wanted)));
    match if exact.is_empty() { &loose[..] } else { &exact[..] } {
        [column] => return Ok(*column),
        [] => {}
        _ => return Err(header.problem(format!("more than one column is named `{wanted}`")).hint("rename one")),
    }
    let other_delimiter = [";", "\t", ",", "|"]
        .into_iter()
        .find(|delimiter| *delimiter != columns.delimiter && names.len() == 1 && names[0].contains(delimiter));
    const HEADER_FIRST: &str = "the first line must name the columns: remove any title above them";
    let hint = match other_delimiter {
        _ if names[0].to_lowercase().starts_with("sep=") => {
            "remove the `sep=` line above the header, and give its character as `delimiter`".to_owned()
        }
        Some(delimiter) => {
            format!("if {delimiter:?} separates the columns, set `delimiter = {delimiter:?}`; {HEADER_FIRST}")
        }
        None => {
            let nearest = Problem::unknown("column", wanted, names.iter().map(|name| shortened(name)));
            format!("{}; {HEADER_FIRST}", nearest.hint.unwrap_or_default())
        }
    };
    Err(header.problem(format!("the header has no column `{wanted}`")).hint(hint))
}

pub(super) fn read(input: &mut Input<'_>, columns: &Columns, recorder: &mut Recorder) -> Result<(), Problem> {
    let write_ops = columns.write_ops.as_deref().unwrap_or_default();
    let mut layout: Option<Layout> = None;
    for_each_row(input, columns.delimiter.as_bytes()[0], |row| match &layout {
        _ if row.width() == 0 => Ok(()),
        Some(layout) => layout.record(row, write_ops, recorder),
        None => Layout::new(row, columns).map(|found| layout = Some(found)),
    })
}

/// Drives the parser by hand, since the `csv` crate's reader has no bound on a row and accepts an unclosed quote.
fn for_each_row(
    input: &mut Input<'_>,
    delimiter: u8,
    mut take: impl FnMut(&Row<'_>) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let path = input.path;
    let mut parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
    let (mut bytes, mut ends) = (vec![0; MAX_LINE_BYTES + 1], vec![0; MAX_LINE_BYTES + 1]);
    let (mut byte_count, mut cell_count) = (0, 0);
    loop {
        let next = input.next_text()?;
        // One more line end finishes the last row, unless a quote is open.
        let mut chunk = next.unwrap_or(b"\n");
        while !chunk.is_empty() {
            let (result, read, written, cells) =
                parser.read_record(chunk, &mut bytes[byte_count..], &mut ends[cell_count..]);
            (byte_count, cell_count) = (byte_count + written, cell_count + cells);
            let row = |last_line| Row { path, last_line, bytes: &bytes[..byte_count], ends: &ends[..cell_count] };
            match result {
                ReadRecordResult::Record => {
                    take(&row(parser.line() - u64::from(chunk[..read].ends_with(b"\n"))))?;
                    (byte_count, cell_count) = (0, 0);
                }
                ReadRecordResult::OutputFull | ReadRecordResult::OutputEndsFull => {
                    return Err(line_too_long(path, row(parser.line()).first_line()));
                }
                _ if next.is_none() && byte_count > 0 => {
                    return Err(row(parser.line()).problem("a quote is never closed").hint("add the closing `\"`"));
                }
                _ => {}
            }
            chunk = &chunk[read..];
        }
        if next.is_none() {
            return Ok(());
        }
    }
}
