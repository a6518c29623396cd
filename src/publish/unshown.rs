//! Keeps off the site what its pages don't show.
//!
//! A number's origin names its row and its operands, and a claim lists what it read. For the author's own settings, that
//! is the point. But a data file or a program's output may be private, so of those an origin repeats only what the page
//! shows.

use std::cell::OnceCell;

use crate::chart::X;
use crate::experiment::CI_SUFFIX;
use crate::expr::{Key, Value};
use crate::lesson::document::{Document, ValuePlace};
use crate::maps::HashSet;
use crate::results::{Origin, Results};

/// Says what the origins and claims of one document may repeat.
pub struct Discretion<'a> {
    results: &'a Results,
    /// Each value's text, and each word of the prose.
    texts: HashSet<&'a str>,
    numbers: HashSet<Key>,
    /// The columns of which the page prints a cell.
    columns: HashSet<&'a Origin>,
    words_in_files: OnceCell<HashSet<&'a str>>,
}

/// What reads an operand.
#[derive(Clone, Copy, PartialEq)]
pub enum ReadBy {
    /// A number on the page, or one of its operands.
    Number,
    /// A claim, which shows no more of its operands than their order.
    Claim,
}

impl<'a> Discretion<'a> {
    pub fn new(results: &'a Results, document: &'a Document) -> Self {
        let (mut texts, mut numbers, mut columns) = (HashSet::default(), HashSet::default(), HashSet::default());
        for value in document.values_and_cells().filter(|value| value.place != ValuePlace::Attribute) {
            texts.insert(value.text.as_str());
            numbers.extend(value.value.choices().iter().filter(|item| item.number().is_ok()).map(Value::key));
            let origin = value.quantity.as_ref().map(|quantity| &quantity.origin);
            match origin.and_then(|origin| results.provenance(origin).column) {
                Some(column) => columns.extend([column]),
                None => columns.extend(origin.filter(|_| value.read_from.is_some())),
            }
        }
        for block in &document.blocks {
            texts.extend(document.body[block.range.clone()].split(|mark: char| !mark.is_alphanumeric()));
        }
        for series in document.charts.iter().flat_map(|chart| &chart.drawing.figure.series) {
            texts.insert(&series.label);
            for point in &series.points {
                numbers.extend(Value::float(point.y).map(|y| y.key()));
                match &point.x {
                    X::Number(x) => numbers.extend(Value::float(*x).map(|x| x.key())),
                    X::Category(name) => texts.extend([name.as_str()]),
                }
            }
        }
        Self { results, texts, numbers, columns, words_in_files: OnceCell::new() }
    }

    /// `text` is the value as a reader would see it, and `formula` the one that reads it, as the page shows it.
    pub fn allows(&self, value: &Value, text: &str, origin: &Origin, read_by: ReadBy, formula: &str) -> bool {
        let column = self.results.provenance(origin).column.unwrap_or(origin);
        let is_list = matches!(value, Value::List(_));
        let has_open_numbers = match column.grid {
            Some(_) if self.is_file(column) => {
                let is_of_shown_column = read_by == ReadBy::Number && self.columns.contains(column);
                !is_list && (is_of_shown_column || self.is_interval(column))
            }
            Some(_) => true,
            // A named list may be a file's column.
            None => !is_list || self.results.experiments().all(|experiment| experiment.data.is_empty()),
        };
        value.choices().iter().all(|item| match item {
            Value::Text(word) => self.texts.contains(text) || formula.contains(&format!("'{word}'")),
            Value::Number(_) => has_open_numbers || self.numbers.contains(&item.key()),
            Value::Bool(_) => has_open_numbers,
            _ => false,
        })
    }

    /// Whether a row may be named by this value of its axis.
    pub fn allows_setting(&self, axis: &Origin, text: &str) -> bool {
        !(self.is_file(axis) || self.is_printed_axis(axis)) || self.texts.contains(text)
    }

    /// `…` for a text in a formula that is a cell of a data file and isn't shown.
    pub fn quoted<'t>(&self, text: &'t str) -> &'t str {
        if !self.texts.contains(text) && self.is_word_in_file(text) { "…" } else { text }
    }

    /// With each text in quotes as [`Self::quoted`] gives it.
    pub fn formula(&self, formula: &str) -> String {
        let (mut public, mut rest) = (String::new(), formula);
        while let Some(start) = rest.find(['\'', '"']) {
            let (through_quote, after) = rest.split_at(start + 1);
            let quote = &through_quote[start..];
            let is_closing = |end: &usize| !after[..*end].ends_with('\\');
            let Some(end) = after.match_indices(quote).map(|(end, _)| end).find(is_closing) else { break };
            let text = after[..end].replace('\\', "");
            public.extend([through_quote, if self.quoted(&text) == text { &after[..end] } else { "…" }, quote]);
            rest = &after[end + 1..];
        }
        public + rest
    }

    fn is_word_in_file(&self, text: &str) -> bool {
        let gather = || {
            let mut words = HashSet::default();
            for results in self.results.with_used() {
                let files = results.experiment.data.keys().filter_map(|name| results.grids.get(name));
                for (_, cell) in files.flat_map(|grid| grid.rows()).flat_map(|row| row.iter()) {
                    if let Value::Text(word) = cell {
                        words.insert(&**word);
                    }
                }
            }
            words
        };
        self.words_in_files.get_or_init(gather).contains(text)
    }

    pub fn is_file(&self, column: &Origin) -> bool {
        let files = &self.results.owner(&column.experiment).experiment.data;
        column.grid.as_ref().is_some_and(|grid| files.contains_key(grid))
    }

    /// Whether we worked it out from a file's repeated rows, and the file has no such column of its own.
    fn is_interval(&self, column: &Origin) -> bool {
        let experiment = &self.results.owner(&column.experiment).experiment;
        let is_own = experiment.data.values().any(|data| data.columns.contains(&column.name))
            || experiment.columns.get(&column.name).is_some_and(|declared| declared.value.is_some());
        column.name.ends_with(CI_SUFFIX) && !is_own
    }

    /// Whether it is the first column of a table of rows that a command printed.
    fn is_printed_axis(&self, axis: &Origin) -> bool {
        let grids = &self.results.owner(&axis.experiment).experiment.grids;
        axis.grid.as_ref().and_then(|grid| grids.get(grid)).is_some_and(|spec| {
            spec.rows.as_ref().is_some_and(|rows| rows.table.axis() == axis.name)
                && spec.model.as_ref().is_some_and(|model| model.kind.needs_permission)
        })
    }
}
