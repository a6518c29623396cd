//! The keys of a `[data.NAME]` section.

use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::experiment::tree::optional;
use crate::experiment::{Experiment, Item, Table, Text, keys};
use crate::expr::Notation;
use crate::maps::IndexMap;

/// The keys of one `[data.NAME]`.
#[derive(Debug)]
pub struct Options {
    /// Its name in the experiment.
    pub span: Span,
    pub rows_from: RowSource,
    /// The first words of a printed table's header.
    pub under: Option<Text>,
    /// The name of a list inside a JSON object.
    pub list: Option<Text>,
    pub keys: Option<Vec<Text>>,
    /// The columns whose values may be averaged together.
    pub over: Vec<Text>,
    /// Whether the last row holds totals.
    pub totals: Option<bool>,
    pub delimiter: Option<char>,
    pub notation: Notation,
    /// Whether the author has said which mark is the decimal one.
    pub states_decimal: bool,
    pub header_line: Option<usize>,
    pub missing: Vec<Text>,
    pub text: Vec<Text>,
    /// By the heading in the file.
    pub rename: IndexMap<String, Text>,
}

/// Where the rows come from.
#[derive(Debug)]
pub enum RowSource {
    File(Text),
    Program(Text),
}

impl Options {
    pub(super) fn read(experiment: &Experiment, item: &Item, diagnostics: &mut Diagnostics) -> Option<Self> {
        let table = item.table_of(keys::DATA, diagnostics)?;
        let rows_from = read_row_source(experiment, item, table);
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
            rows_from: diagnostics.keep(rows_from)?,
        })
    }

    /// What the experiment calls the column with this heading.
    pub(super) fn name_of<'a>(&'a self, heading: &'a str) -> &'a str {
        self.rename.get(heading).map_or(heading, |name| &name.text)
    }

    /// A problem in the file, which one of these keys can mend.
    pub(super) fn at(&self, problem: Problem, place: &Span) -> Diagnostic {
        problem.at(place).related(&self.span, "the settings for this file")
    }
}

fn read_row_source(experiment: &Experiment, item: &Item, table: &Table) -> Result<RowSource, Diagnostic> {
    let clash = |key: &str, other: &str| {
        Problem::new(format!("`{key}` cannot go with `{other}`")).hint("remove one of them").at(&table[key].key)
    };
    for [key, other] in [["program", "path"], ["under", "path"], ["under", "list"], ["under", "delimiter"]] {
        if table.contains_key(key) && table.contains_key(other) {
            return Err(clash(key, other));
        }
    }
    let Some(program) = table.get("program") else {
        return table.get("path").ok_or_else(|| item.lacks("path", "\"results.csv\""))?.text().map(RowSource::File);
    };
    let program = program.text()?;
    if !experiment.programs.contains_key(&program.text) {
        return Err(Problem::unknown("program", &program.text, experiment.programs.keys()).at(&program.span));
    }
    Ok(RowSource::Program(program))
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
