//! `[data.NAME]`: a grid whose rows are those of a file, as a spreadsheet or a benchmark saved it, or of a table
//! that a program printed.

mod awaited;
mod delimited;
mod hidden_keys;
mod json;
mod printed;
mod sheet;
#[cfg(test)]
mod tests;
mod values;

use std::path::Path;
use std::sync::Arc;

use self::sheet::{Cell, Sheet};
use self::values::ColumnReader;
use super::tree::optional;
use super::{Experiment, Item, Table, Text, keys};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, Span};
use crate::expr::{Key, Notation, Value};
use crate::maps::{IndexMap, IndexSet};
use crate::sim::rows::Cells;

const MAX_FILE_MIB: u64 = 32;

#[derive(Debug)]
pub struct DataSpec {
    /// Its name in the experiment.
    pub span: Span,
    /// From the experiment's folder. A printed table has none.
    pub path: Option<String>,
    /// Whether it was read after the programs ran.
    was_awaited: bool,
    pub keys: Vec<String>,
    pub columns: IndexSet<String>,
    pub rows: Vec<Cells>,
    /// Whether any two rows have equal keys.
    pub has_replicates: bool,
}

impl DataSpec {
    /// The texts in a column.
    pub(super) fn words_of(&self, column: &str) -> impl Iterator<Item = &str> {
        let cells = self
            .columns
            .get_index_of(column)
            .into_iter()
            .flat_map(|index| self.rows.iter().map(move |row| &row[index]));
        cells.filter_map(|cell| if let Some(Value::Text(text)) = cell { Some(&**text) } else { None })
    }
}

/// Where the rows come from.
#[derive(Debug)]
enum Origin {
    File(Text),
    Program(Text),
}

/// One `[data.NAME]`.
pub(super) enum Data {
    Read(Arc<DataSpec>),
    Awaited(Arc<Options>),
}

/// The keys of one `[data.NAME]`.
#[derive(Debug)]
pub(super) struct Options {
    /// Its name in the experiment.
    span: Span,
    origin: Origin,
    /// The first words of a printed table's header.
    under: Option<Text>,
    /// The name of a list inside a JSON object.
    list: Option<Text>,
    keys: Option<Vec<Text>>,
    /// The columns whose values may be averaged together.
    over: Vec<Text>,
    /// Whether the last row holds totals.
    totals: Option<bool>,
    delimiter: Option<char>,
    notation: Notation,
    /// Whether the author has said which mark is the decimal one.
    states_decimal: bool,
    header_line: Option<usize>,
    missing: Vec<Text>,
    text: Vec<Text>,
    /// By the heading in the file.
    rename: IndexMap<String, Text>,
}

impl Options {
    fn read(experiment: &Experiment, item: &Item, diagnostics: &mut Diagnostics) -> Option<Self> {
        let table = item.table_of(keys::DATA, diagnostics)?;
        let origin = read_origin(experiment, item, table);
        let texts = |list: &Item| list.items().iter().map(Item::text).collect();
        let new_names = |names: &Item| names.table()?.iter().map(|(old, new)| Ok((old.clone(), new.text()?))).collect();
        let line = |line: &Item| {
            let number = line.whole().and_then(|number| usize::try_from(number).ok()).filter(|number| *number > 0);
            number.ok_or_else(|| line.must_be("a line's number, from 1", "header_line = 3"))
        };
        Some(Self {
            span: item.key.clone(),
            keys: optional(table, "keys", diagnostics, texts),
            over: optional(table, "over", diagnostics, texts).unwrap_or_default(),
            totals: optional(table, "totals", diagnostics, Item::flag),
            delimiter: optional(table, "delimiter", diagnostics, read_delimiter),
            notation: diagnostics.keep(read_notation(table)).unwrap_or_default(),
            states_decimal: table.contains_key("decimal") || table.contains_key("thousands"),
            header_line: optional(table, "header_line", diagnostics, line),
            missing: optional(table, "missing", diagnostics, texts).unwrap_or_default(),
            text: optional(table, "text", diagnostics, texts).unwrap_or_default(),
            rename: optional(table, "rename", diagnostics, new_names).unwrap_or_default(),
            under: optional(table, "under", diagnostics, Item::text),
            list: optional(table, "list", diagnostics, Item::text),
            origin: diagnostics.keep(origin)?,
        })
    }

    /// What the experiment calls the column with this heading.
    fn name_of<'a>(&'a self, heading: &'a str) -> &'a str {
        self.rename.get(heading).map_or(heading, |name| &name.text)
    }

    /// A problem in the file, which one of these keys can mend.
    fn at(&self, problem: Problem, place: &Span) -> Diagnostic {
        problem.at(place).related(&self.span, "the settings for this file")
    }
}

fn read_origin(experiment: &Experiment, item: &Item, table: &Table) -> Result<Origin, Diagnostic> {
    let clash = |key: &str, other: &str| {
        Problem::new(format!("`{key}` cannot go with `{other}`")).hint("remove one of them").at(&table[key].key)
    };
    for [key, other] in [["program", "path"], ["under", "path"], ["under", "list"], ["under", "delimiter"]] {
        if table.contains_key(key) && table.contains_key(other) {
            return Err(clash(key, other));
        }
    }
    let Some(program) = table.get("program") else {
        return table.get("path").ok_or_else(|| item.lacks("path", "\"results.csv\""))?.text().map(Origin::File);
    };
    let program = program.text()?;
    if !experiment.programs.contains_key(&program.text) {
        return Err(Problem::unknown("program", &program.text, experiment.programs.keys()).at(&program.span));
    }
    Ok(Origin::Program(program))
}

fn read_delimiter(item: &Item) -> Result<char, Diagnostic> {
    let delimiter =
        item.text()?.text.parse::<char>().ok().filter(|mark| !mark.is_alphanumeric() && !"\"\n\r".contains(*mark));
    delimiter.ok_or_else(|| item.must_be("one character", "\";\" or \"\\t\""))
}

fn read_notation(table: &Table) -> Result<Notation, Diagnostic> {
    let mark = |key: &str| table.get(key).map(|item| item.text().map(|mark| mark.text)).transpose();
    Notation::new(mark("decimal")?.as_deref(), mark("thousands")?.as_deref())
        .map_err(|(key, allowed)| table[key].must_be(allowed, "decimal = \",\" with thousands = \".\""))
}

pub(super) fn read(
    experiment: &Experiment,
    item: &Item,
    diagnostics: &mut Diagnostics,
    warnings: &mut Diagnostics,
) -> Option<Data> {
    let mut faults = Diagnostics::default();
    let options = Options::read(experiment, item, &mut faults).filter(|_| faults.is_empty());
    diagnostics.extend(faults);
    let options = options?;
    match &options.origin {
        Origin::File(path) if !awaited::is_awaited(experiment, &options) => {
            diagnostics.keep(extension_of(path, &options))?;
            let bytes = diagnostics.keep(read_file(experiment, path))?;
            diagnostics
                .keep(from_file(experiment, path, &bytes, &options, warnings))
                .map(|data| Data::Read(data.into()))
        }
        _ => Some(Data::Awaited(options.into())),
    }
}

/// In lower case. It must be that of a format which can be read with these options.
fn extension_of(path: &Text, options: &Options) -> Result<String, Diagnostic> {
    let extension = Path::new(&path.text).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_delimited = ["csv", "tsv"].contains(&&*extension) || (extension == "txt" && options.delimiter.is_some());
    if !is_delimited && !["json", "jsonl", "ndjson"].contains(&&*extension) {
        let problem = Problem::new(format!("`{}` is not a .csv, .tsv, .json or .jsonl file", path.text));
        return Err(problem.hint("save the sheet as CSV, in UTF-8").at(&path.span));
    }
    match options.list.as_ref().filter(|_| extension != "json") {
        Some(list) => Err(Problem::new("`list` picks rows only in a .json file").hint("remove it").at(&list.span)),
        None => Ok(extension),
    }
}

/// As messages call it.
fn file_name(experiment: &Experiment, path: &Text) -> String {
    Path::new(experiment.source.name()).with_file_name(&path.text).to_string_lossy().replace('\\', "/")
}

fn read_file(experiment: &Experiment, path: &Text) -> Result<Vec<u8>, Diagnostic> {
    let bytes = experiment.folder.read_bytes(&path.text, &file_name(experiment, path), MAX_FILE_MIB);
    bytes.map_err(|problem| match problem.hint {
        Some(_) => problem.at(&path.span),
        None => problem.hint("give the file's path from the experiment's folder").at(&path.span),
    })
}

fn from_file(
    experiment: &Experiment,
    path: &Text,
    bytes: &[u8],
    options: &Options,
    warnings: &mut Diagnostics,
) -> Result<DataSpec, Diagnostics> {
    let extension = extension_of(path, options)?;
    let mut source = Source::decode(&file_name(experiment, path), bytes)?;
    sheet::refuse_leftovers_of_git(&source)?;
    if extension.contains("json") {
        source = json::made_valid(source);
    }
    let sheet = match &*extension {
        "json" => json::list(&source, options)?,
        "jsonl" | "ndjson" => json::lines(&source)?,
        "tsv" => delimited::read(&source, options.delimiter.unwrap_or('\t'), options)?,
        _ => delimited::read(&source, options.delimiter.unwrap_or(','), options)?,
    };
    from_sheet(&sheet, options, warnings)
}

fn from_sheet(sheet: &Sheet<'_>, options: &Options, warnings: &mut Diagnostics) -> Result<DataSpec, Diagnostics> {
    let columns = column_names(sheet, options)?;
    let keys: IndexSet<String> = match &options.keys {
        Some(keys) => keys.iter().map(|key| key.text.clone()).collect(),
        None => {
            // pytest-benchmark starts each row with a `group` that is usually null.
            let is_filled = |(_, cells): &(_, &Vec<Cell<'_>>)| cells.iter().any(|cell| !cell.text().is_empty());
            let first = columns.iter().zip(sheet.columns.values()).find(is_filled);
            [first.map_or(&columns[0], |(name, _)| name).clone()].into_iter().collect()
        }
    };
    let row_count = sheet.row_count - usize::from(options.totals == Some(true) && sheet.row_count > 1);
    let mut rows: Vec<Cells> = vec![vec![None; columns.len()].into(); row_count];
    let mut faults = Diagnostics::default();
    for (index, (name, cells)) in columns.iter().zip(sheet.columns.values()).enumerate() {
        let reader = ColumnReader { name, is_key: keys.contains(name), options, source: sheet.source };
        for (row, value) in
            rows.iter_mut().zip(faults.keep(reader.values(&cells[..row_count], warnings)).unwrap_or_default())
        {
            row[index] = value;
        }
    }
    let rows = faults.or(rows)?;

    let key_places: Vec<usize> = keys.iter().filter_map(|key| columns.get_index_of(key)).collect();
    if options.totals.is_none() && ends_in_totals(&rows, &key_places) {
        let problem = Problem::new("this row holds the totals of those above it, and would be counted with them")
            .hint("add `totals = true` to leave it out, or `totals = false` to keep it as a row");
        let last_row = sheet.source.span(sheet.columns[0][sheet.row_count - 1].place.clone());
        return Err(options.at(problem, &last_row).into());
    }
    let mut groups: IndexMap<Vec<Key>, Vec<&Cells>> = IndexMap::default();
    for row in &rows {
        groups.entry(key_places.iter().flat_map(|place| &row[*place]).map(Value::key).collect()).or_default().push(row);
    }
    let groups: Vec<Vec<&Cells>> = groups.into_values().collect();
    let has_replicates = groups.len() < rows.len();
    if has_replicates && options.keys.is_none() {
        let problem = Problem::new("`keys` is missing here, and the file's first column doesn't tell its rows apart");
        let hint = format!(
            "name the columns that are settings, as in `keys = [\"{}\"]`; rows with equal keys are averaged",
            keys[0]
        );
        return Err(problem.hint(hint).at(&options.span).into());
    }
    if has_replicates {
        refuse_hidden_keys(&columns, &keys, &groups, options)?;
    }
    let path = if let Origin::File(path) = &options.origin { Some(path.text.clone()) } else { None };
    Ok(DataSpec {
        span: options.span.clone(),
        path,
        was_awaited: false,
        keys: keys.into_iter().collect(),
        columns,
        rows,
        has_replicates,
    })
}

fn refuse_hidden_keys(
    columns: &IndexSet<String>,
    keys: &IndexSet<String>,
    groups: &[Vec<&Cells>],
    options: &Options,
) -> Result<(), Diagnostic> {
    // The only column beside the keys is what was measured.
    if columns.len() <= keys.len() + 1 {
        return Ok(());
    }
    for (place, name) in columns.iter().enumerate() {
        if keys.contains(name) || options.over.iter().any(|over| over.text == *name) {
            continue;
        }
        if let Some([one, other]) = hidden_keys::mixed_values(name, place, groups) {
            let problem =
                Problem::new(format!("rows whose `{name}` is {one:.60} and {other:.60} would be averaged together"))
                    .hint(format!(
                        "add {name:?} to `keys`; if they are repeats of one measurement, add `over = [{name:?}]`"
                    ));
            return Err(problem.at(options.keys.iter().flatten().next().map_or(&options.span, |key| &key.span)));
        }
    }
    Ok(())
}

/// Whether the last row is named by a word, and each of its numbers is the sum of those above it. Two
/// numbers may add up to a third by chance, so then the word must say so.
fn ends_in_totals(rows: &[Cells], key_places: &[usize]) -> bool {
    const WORDS: [&str; 6] = ["total", "sum", "toplam", "summe", "gesamt", "all"];
    let Some((last, above @ [_, _, ..])) = rows.split_last() else { return false };
    let number = |row: &Cells, place: usize| Some(row[place].as_ref()?.number().ok()?.to_f64());
    let measured = (0..last.len()).filter(|place| !key_places.contains(place));
    let totals: Vec<(usize, f64)> = measured.filter_map(|place| Some((place, number(last, place)?))).collect();
    let is_sum = |&(place, total): &(usize, f64)| {
        (above.iter().filter_map(|row| number(row, place)).sum::<f64>() - total).abs() < total.abs() * 1e-9
    };
    let says_so = |name: &str| above.len() > 2 || WORDS.iter().any(|word| name.to_lowercase().starts_with(word));
    let is_named = key_places.iter().any(|place| matches!(&last[*place], Some(Value::Text(name)) if says_so(name)));
    is_named && !totals.is_empty() && totals.iter().all(is_sum)
}

/// After `rename`. Every column that the options name must be there.
fn column_names(sheet: &Sheet<'_>, options: &Options) -> Result<IndexSet<String>, Diagnostics> {
    let (mut names, mut faults) = (IndexSet::default(), Diagnostics::default());
    if sheet.row_count == 0 || sheet.columns.is_empty() {
        let (Origin::File(place) | Origin::Program(place)) = &options.origin;
        let problem = Problem::new(format!("{} has no rows", sheet.source.name()));
        return Err(problem.hint("it needs the columns' names, and a row of values or more").at(&place.span).into());
    }
    for (heading, name) in options.rename.iter().filter(|(heading, _)| !sheet.columns.contains_key(*heading)) {
        faults.push(Problem::unknown("heading", heading, sheet.columns.keys()).at(&name.span));
    }
    for name in sheet.columns.keys().map(|heading| options.name_of(heading)) {
        if !names.insert(name.to_owned()) {
            faults.push(
                Problem::new(format!("`rename` gives two columns the name `{name}`"))
                    .hint("pick another")
                    .at(&options.span),
            );
        }
    }
    for Text { text, span } in options
        .keys
        .iter()
        .flatten()
        .chain(&options.over)
        .chain(&options.text)
        .filter(|name| !names.contains(&name.text))
    {
        faults.push(Problem::unknown("column", text, &names).at(span).note(format!("in {}", sheet.source.name())));
    }
    faults.or(names)
}
