//! CSV and TSV, as RFC 4180 has them. The `csv` crate isn't used, since it takes a quote after a space for text and
//! lets a quote that is never closed swallow the rest of the file.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::Options;
use super::sheet::{Cell, Content, Sheet};
use crate::diagnostic::{Diagnostic, Problem, Source};
use crate::expr::Notation;

const COMMON_DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// How far down the header is looked for, to tell the author where it is.
const MAX_TITLE_LINES: usize = 50;
/// So many rows below a line must fit it, for it to be taken for the header.
const ROWS_TRIED: usize = 20;

struct Record<'a> {
    cells: Vec<Cell<'a>>,
    place: Range<usize>,
}

struct Records<'a> {
    source: &'a Arc<Source>,
    delimiter: char,
    offset: usize,
}

impl<'a> Records<'a> {
    fn from_line(source: &'a Arc<Source>, delimiter: char, line: usize) -> Self {
        Self { source, delimiter, offset: source.line_range(line).start }
    }

    fn rest(&self) -> &'a str {
        &self.source.text()[self.offset..]
    }

    /// The next that has something in it.
    fn next_filled(&mut self) -> Result<Option<Record<'a>>, Diagnostic> {
        while !self.rest().is_empty() {
            let record = self.record()?;
            if record.cells.iter().any(|cell| !cell.text().is_empty()) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    /// The next record, if it has no number and those below it are rows of numbers that fit it.
    fn sure_header(mut self, options: &Options) -> Option<Record<'a>> {
        let header = self.record().ok().filter(|header| header.is_header(options) && !header.has_number(options))?;
        let rows: Vec<Record<'_>> = std::iter::from_fn(|| self.next_filled().ok()?).take(ROWS_TRIED).collect();
        let fits = |row: &Record<'_>| row.cells.len() >= header.width() && row.width() <= header.width();
        (rows.first()?.has_number(options) && rows.iter().all(fits)).then_some(header)
    }

    fn record(&mut self) -> Result<Record<'a>, Diagnostic> {
        let (start, mut cells) = (self.offset, Vec::new());
        loop {
            self.skip_blanks();
            cells.push(if self.rest().starts_with('"') { self.quoted_cell()? } else { self.plain_cell() });
            let (end, mark) = (self.offset, self.rest().chars().next());
            self.offset += mark.map_or(0, char::len_utf8);
            if mark != Some(self.delimiter) {
                return Ok(Record { cells, place: start..end });
            }
        }
    }

    /// Where the delimiter is a space, a run of them is one.
    fn skip_blanks(&mut self) {
        let is_blank = |mark: char| mark.is_whitespace() && mark != '\n' && (mark != self.delimiter || mark == ' ');
        self.offset += self.rest().len() - self.rest().trim_start_matches(is_blank).len();
    }

    fn plain_cell(&mut self) -> Cell<'a> {
        let (start, rest) = (self.offset, self.rest());
        let written = &rest[..rest.find([self.delimiter, '\n']).unwrap_or(rest.len())];
        self.offset += written.len();
        Cell { content: Content::Written(written.trim_end().into()), place: start..start + written.trim_end().len() }
    }

    fn quoted_cell(&mut self) -> Result<Cell<'a>, Diagnostic> {
        let start = self.offset;
        let opening = self.source.span(start..start + 1);
        let hint = "close the quote, and write a quote inside a cell as \"\"";
        // A doubled quote closes and opens again.
        while let Some(inside) = self.rest().strip_prefix('"') {
            let length =
                inside.find('"').ok_or_else(|| Problem::new("this quote is never closed").hint(hint).at(&opening))?;
            self.offset += length + 2;
        }
        let place = start..self.offset;
        if !self.plain_cell().text().is_empty() {
            let hint =
                match COMMON_DELIMITERS.into_iter().find(|mark| self.source.text()[place.end..].starts_with(*mark)) {
                    Some(mark) => format!("add `delimiter = {:?}`", mark.to_string()),
                    None => hint.to_owned(),
                };
            return Err(Problem::new("this cell goes on after its closing quote").hint(hint).at(&opening));
        }
        let inside = self.source.text()[place.start + 1..place.end - 1].trim();
        let text = if inside.contains('"') { Cow::Owned(inside.replace("\"\"", "\"")) } else { Cow::Borrowed(inside) };
        Ok(Cell { content: Content::Written(text), place })
    }
}

impl Record<'_> {
    fn texts(&self) -> Vec<Cow<'_, str>> {
        self.cells.iter().map(Cell::text).collect()
    }

    /// How many cells it has, up to the last one that is filled.
    fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text().is_empty()).map_or(0, |last| last + 1)
    }

    /// A word for a missing number counts as one.
    fn has_number(&self, options: &Options) -> bool {
        let is_missing = |text: &str| !text.is_empty() && options.missing.iter().any(|word| word.text == text);
        self.texts().iter().any(|text| is_missing(text) || !Notation::that_read(text).is_empty())
    }

    /// Whether it names every key, and looks like more than a title.
    fn is_header(&self, options: &Options) -> bool {
        let texts = self.texts();
        let has = |key: &str| texts.iter().any(|heading| options.name_of(heading) == key);
        self.width() > 1 && options.keys.iter().flatten().all(|key| has(&key.text))
    }
}

pub(super) fn read<'a>(source: &'a Arc<Source>, delimiter: char, options: &Options) -> Result<Sheet<'a>, Diagnostic> {
    let mut records = Records::from_line(source, delimiter, options.header_line.unwrap_or(1));
    let header = records.next_filled();
    if !header.as_ref().is_ok_and(|header| header.as_ref().is_none_or(|header| header.is_header(options)))
        && let Some(advice) =
            find_header(source, delimiter, options).and_then(|found| found.advice(source, delimiter, options))
    {
        return Err(advice);
    }
    let Some(header) = header? else { return Ok(Sheet { source, columns: Default::default(), row_count: 0 }) };
    // A note that has commas passes for a header until the rows don't fit it, or it has just as many as they do.
    let may_be_note = source.text()[header.place.clone()].contains(", ") && options.header_line.is_none();
    let sheet = rows(records, &header, options);
    let is_below = |found: &Header<'_>| found.record.place.start > header.place.start;
    let sure = (sheet.is_err() || may_be_note).then(|| sure_header(source, delimiter, options)).flatten();
    match sure.filter(is_below).and_then(|found| found.advice(source, delimiter, options)) {
        Some(advice) => Err(advice),
        None => sheet,
    }
}

fn rows<'a>(mut records: Records<'a>, header: &Record<'a>, options: &Options) -> Result<Sheet<'a>, Diagnostic> {
    let Records { source, delimiter, .. } = records;
    let mut sheet = Sheet { source, columns: Default::default(), row_count: 0 };
    let headings = header.texts();
    for (heading, cell) in headings.iter().zip(&header.cells).filter(|(heading, _)| !heading.is_empty()) {
        if sheet.columns.insert(heading.to_string(), Vec::new()).is_some() {
            let problem = Problem::new(format!("two columns have the heading `{heading:.60}`"));
            return Err(problem.hint("change one of them").at(&source.span(cell.place.clone())));
        }
    }
    while let Some(record) = records.next_filled()? {
        check_row(&record, &headings, header.width(), delimiter)
            .map_err(|problem| options.at(problem, &source.span(record.place.clone())))?;
        let named = record.cells.into_iter().zip(&headings).filter(|(_, heading)| !heading.is_empty());
        for (column, (cell, _)) in sheet.columns.values_mut().zip(named) {
            column.push(cell);
        }
        sheet.row_count += 1;
        sheet.check_size(record.place)?;
    }
    Ok(sheet)
}

fn check_row(row: &Record<'_>, headings: &[Cow<'_, str>], width: usize, delimiter: char) -> Result<(), Problem> {
    if row.cells.len() < width || row.width() > width {
        let count = if row.width() > width { row.width() } else { row.cells.len() };
        let noun = if count == 1 { "cell" } else { "cells" };
        let hint = match (count > width, delimiter) {
            (true, ',') => {
                "a comma in a number or a text needs quotes around its cell, and a decimal comma also `decimal = \",\"`; below a title, add `header_line`"
            }
            (true, _) => "put quotes around a cell that holds the delimiter; below a title, add `header_line`",
            (false, _) => "give every row all of its cells, and remove notes from the file; check `delimiter`",
        };
        return Err(Problem::new(format!("this row has {count} {noun}, and the header has {width}")).hint(hint));
    }
    let mut pairs = row.cells.iter().zip(headings);
    if pairs.clone().all(|(cell, heading)| cell.text().trim_start_matches('\u{feff}') == *heading) {
        return Err(Problem::new("the header is repeated here").hint("remove it; joining files leaves one for each"));
    }
    // The first column is left out if it has no heading, since that is how R and pandas number their rows.
    pairs.next();
    match pairs.find(|(cell, heading)| heading.is_empty() && !cell.text().is_empty()) {
        Some((cell, _)) => Err(Problem::new(format!("`{:.60}` stands in a column with no heading", cell.text()))
            .hint("name the column; below a title, add `header_line`")),
        None => Ok(()),
    }
}

/// Where the header seems to be.
struct Header<'a> {
    line: usize,
    delimiter: char,
    record: Record<'a>,
}

/// Each of the first lines with each delimiter, the present one first.
fn places_to_try(source: &Arc<Source>, delimiter: char) -> impl Iterator<Item = (usize, char)> {
    let lines = (1..=MAX_TITLE_LINES).filter(|line| !source.line_range(*line).is_empty());
    lines.flat_map(move |line| [delimiter].into_iter().chain(COMMON_DELIMITERS).map(move |mark| (line, mark)))
}

fn sure_header<'a>(source: &'a Arc<Source>, delimiter: char, options: &Options) -> Option<Header<'a>> {
    places_to_try(source, delimiter).find_map(|(line, delimiter)| {
        Some(Header { line, delimiter, record: Records::from_line(source, delimiter, line).sure_header(options)? })
    })
}

/// Where none is sure, as in a table of words alone, the first line that could be one.
fn find_header<'a>(source: &'a Arc<Source>, delimiter: char, options: &Options) -> Option<Header<'a>> {
    sure_header(source, delimiter, options).or_else(|| {
        places_to_try(source, delimiter).find_map(|(line, delimiter)| {
            let record = Records::from_line(source, delimiter, line).record().ok()?;
            record.is_header(options).then_some(Header { line, delimiter, record })
        })
    })
}

impl Header<'_> {
    /// Says which `header_line` and `delimiter` would find it, unless the present ones do.
    fn advice(self, source: &Arc<Source>, delimiter: char, options: &Options) -> Option<Diagnostic> {
        let Self { line, delimiter: mark, record } = self;
        let above = source.text().get(source.line_range(options.header_line.unwrap_or(1)).start..record.place.start);
        let is_elsewhere = above.is_none_or(|above| above.contains(char::is_alphanumeric));
        let mut settings = Vec::new();
        settings.extend(is_elsewhere.then(|| format!("`header_line = {line}`")));
        settings.extend((mark != delimiter).then(|| format!("`delimiter = {:?}`", mark.to_string())));
        let message = match is_elsewhere {
            true => format!("the columns' names seem to be in line {line}, with something else above them"),
            false => format!("the cells of this file seem to have {:?} between them", mark.to_string()),
        };
        let problem = Problem::new(message).hint(format!("add {}", settings.join(" and ")));
        (!settings.is_empty()).then(|| options.at(problem, &source.span(record.place)))
    }
}
