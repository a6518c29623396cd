//! The helpers that write whole blocks: tables, charts, listings and programs' output.

use std::ops::Range;
use std::sync::Arc;

use super::evaluate::Evaluator;
use super::origins::{Fingerprint, Ids, Origins};
use super::page::{Page, blanked};
use super::print::rounding_doubt;
use crate::diagnostic::{Problem, Span};
use crate::expr::Value;
use crate::lesson::document::{Drawing, PrintedValue, ShownChart, ShownTable, ValuePlace};
use crate::lesson::figure;
use crate::lesson::fill::Content;
use crate::lesson::listing::{self, Listing};
use crate::lesson::parsed::Lesson;
use crate::lesson::words::{TableText, Words};
use crate::machine::names::{self, FileNames};
use crate::maps::HashMap;
use crate::markdown::{self, escape};
use crate::results::Table;
use crate::template::Call;
use crate::text::printable;

/// What a tag asks for, once its names are found.
pub enum Exhibit<'a> {
    Table { name: String, table: &'a Table, words: Words<'a>, is_text: bool },
    Chart { name: String, own_name: String, words: Words<'a> },
    Code(Listing),
}

impl<'a> Exhibit<'a> {
    pub fn find(call: &Call, evaluator: Evaluator<'_>, words: Words<'a>) -> Result<Self, Problem> {
        let names = call.arguments.iter().map(|name| evaluator.quoted(name)).collect::<Result<Vec<_>, _>>()?;
        let option = |name: &str| call.option(name).map(|value| evaluator.quoted(value)).transpose();
        let name = names[0].clone();
        let mut code = match call.name() {
            "table" => {
                let (results, own) = words.results.table_owner(&name);
                let tables = &results.tables;
                let table = tables.get(own).ok_or_else(|| Problem::unknown("table", own, tables.keys()).field(own))?;
                let is_text = match option("style")?.as_deref() {
                    None | Some("markdown") => false,
                    Some("text") => true,
                    Some(other) => return Err(Problem::unknown("style", other, ["markdown", "text"]).field(other)),
                };
                return Ok(Self::Table { name, table, words: Words { results, ..words }, is_text });
            }
            "chart" => {
                let (results, own) = words.results.owner_of(&name, |results, name| results.charts.contains_key(name));
                if !results.charts.contains_key(own) {
                    return Err(Problem::unknown("chart", own, results.charts.keys()).field(own));
                }
                return Ok(Self::Chart { own_name: own.to_owned(), name, words: Words { results, ..words } });
            }
            "output" => {
                let (results, own) = words.results.owner_of(&name, |results, name| results.output(name).is_some());
                let unknown = || Problem::unknown("program", own, results.experiment.programs.keys()).field(own);
                Listing { language: String::new(), text: results.output(own).ok_or_else(unknown)?.to_owned() }
            }
            _ => {
                let mut parts = Vec::new();
                for name in &names {
                    let (results, own) = words.results.owner_of(name, listing::has);
                    parts.push((own, Words { results, ..words }));
                }
                listing::listing(&parts)?
            }
        };
        if let Some(language) = option("lang")? {
            if language.contains(['`', '\n']) {
                return Err(Problem::new("a code block's language is one line, with no backtick")
                    .field("lang")
                    .hint("write its name, as in lang=\"python\""));
            }
            code.language = language;
        }
        Ok(Self::Code(code))
    }
}

/// Writes an exhibit on a page.
pub struct Exhibitor<'a, 'r> {
    pub lesson: &'a Lesson,
    pub page: &'a mut Page,
    pub origins: &'a mut Origins<'r>,
    pub ids: &'a mut Ids,
    /// The charts drawn so far, by name.
    pub drawings: &'a mut HashMap<String, Arc<Drawing>>,
    pub chart_files: &'a mut FileNames,
    pub span: &'a Span,
    /// The author has typed a code block around the tag.
    pub in_code: bool,
}

impl Exhibitor<'_, '_> {
    /// Gives the warnings on the numbers in it.
    pub fn write(&mut self, exhibit: Exhibit<'_>) -> Result<Vec<Problem>, Problem> {
        match exhibit {
            Exhibit::Table { name, table, words, is_text } => return Ok(self.table(name, table, words, is_text)),
            Exhibit::Chart { name, own_name, words } => self.chart(name, &own_name, words)?,
            Exhibit::Code(code) if self.in_code => {
                self.page.slot(Content::verbatim(code.text.trim_end_matches('\n')));
            }
            Exhibit::Code(code) => self.page.lines(&escape::code_block(&code.language, &code.text)),
        }
        Ok(Vec::new())
    }

    fn chart(&mut self, name: String, own_name: &str, words: Words<'_>) -> Result<(), Problem> {
        let drawing = match self.drawings.get(&name) {
            Some(drawing) => Arc::clone(drawing),
            None => Arc::new(figure::draw(own_name, words)?),
        };
        self.drawings.insert(name.clone(), Arc::clone(&drawing));
        let file = self.lesson.chart_file(&name);
        let file = file.rsplit('/').next().unwrap_or_default();
        // A fault in the lesson's own name is told once, elsewhere.
        if names::check(&self.lesson.name).is_ok() {
            self.chart_files.add(file).map_err(|reason| reason.problem("this chart's file"))?;
        }
        let beside = escape::path(file);
        self.page.start();
        let range = self.page.append(&format!("![{}]({beside})", escape::link_text(&drawing.figure.description)));
        self.page.document.charts.push(ShownChart { range, name, drawing });
        Ok(())
    }

    fn table(&mut self, name: String, table: &Table, words: Words<'_>, is_text: bool) -> Vec<Problem> {
        let text = words.table_text(table);
        let start = self.page.start();
        let margin = blanked(self.page.line_opening().unwrap_or_default());
        let outer = self.page.indent();
        let ranges = if is_text { self.text_table(&text) } else { self.markdown_table(&text) };
        self.page.unindent(outer);
        if !is_text {
            self.page.table_ends.push((self.page.end(), margin));
        }

        let id = self.ids.next(Fingerprint::default(), &format!("table {name}"), [].into_iter());
        let mut doubts = vec![None; table.headings.len()];
        let formats: Vec<_> = table.headings.iter().map(|heading| words.format(Some(&heading.origin))).collect();
        let quantities: Vec<_> = table.headings.iter().map(|heading| self.origins.quantity(&heading.origin)).collect();
        let mut rows = Vec::new();
        for (row, cells) in table.rows.iter().enumerate() {
            let mut printed = Vec::new();
            for (column, (cell, heading)) in cells.iter().zip(&table.headings).enumerate() {
                let (origin, shown) = (&heading.origin, &text.rows[row][column]);
                if let (Some(Value::Number(number)), None) = (&cell.value, &doubts[column]) {
                    doubts[column] = rounding_doubt(&origin.name, *number, formats[column], shown);
                }
                printed.push(cell.value.clone().map(|value| PrintedValue {
                    range: ranges[row][column].clone(),
                    id: format!("{id}r{row}c{column}"),
                    place: ValuePlace::Cell,
                    text: shown.clone(),
                    value,
                    span: self.span.clone(),
                    quantity: Some(Arc::clone(&quantities[column])),
                    row: self.origins.row(None, cell.row.as_ref()),
                    read_from: cell.row.clone(),
                    format: formats[column],
                }));
            }
            rows.push(printed);
        }
        self.page.cells += table.rows.len() * table.headings.len();
        let settings = table.headings.iter().take_while(|heading| words.is_axis(&heading.origin));
        self.page.document.tables.push(ShownTable {
            range: start..self.page.end(),
            name,
            headings: text.headings,
            setting_columns: settings.count(),
            rows,
        });
        doubts.into_iter().flatten().collect()
    }

    /// Gives the place of each cell below the headings.
    fn markdown_table(&mut self, text: &TableText) -> Vec<Vec<Range<usize>>> {
        let escaped = text.map(escape::text);
        let mut ranges = Vec::new();
        for (index, line) in
            markdown::table::lines(&escaped.headings, &escaped.rows, &text.is_numeric).iter().enumerate()
        {
            self.page.write(if index > 0 { "\n" } else { "" });
            let start = self.page.start();
            self.page.write(&line.text);
            ranges.push(line.cells.iter().map(|cell| start + cell.start..start + cell.end).collect());
        }
        ranges.split_off(2)
    }

    /// Each cell is a slot, since the code around it may be HTML's `<pre>`.
    fn text_table(&mut self, text: &TableText) -> Vec<Vec<Range<usize>>> {
        const GAP: usize = 2;
        let text = text.map(printable);
        let widths = markdown::table::column_widths(&text.headings, &text.rows);
        self.page.write(if self.in_code { "" } else { "```text\n" });
        let mut ranges = Vec::new();
        for (index, cells) in [&text.headings].into_iter().chain(&text.rows).enumerate() {
            self.page.write(if index > 0 { "\n" } else { "" });
            let (mut places, mut owed) = (Vec::new(), 0);
            for ((cell, width), is_numeric) in cells.iter().zip(&widths).zip(&text.is_numeric) {
                let padding = markdown::table::padding(cell, *width);
                let (before, after) = if *is_numeric { (padding, 0) } else { (0, padding) };
                self.page.write(&" ".repeat(owed + before));
                places.push(self.page.slot(Content::verbatim(cell)));
                owed = after + GAP;
            }
            ranges.push(places);
        }
        self.page.write(if self.in_code { "" } else { "\n```" });
        ranges.split_off(1)
    }
}
