//! Keeps off the site what its pages don't show.
//!
//! A number's origin names its row, and a claim lists what it read. For the author's own settings, that is the point.
//! But a data file or a program's output may be private, so of those an origin repeats only what the page shows.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::chart::X;
use crate::course::Built;
use crate::experiment::CI_SUFFIX;
use crate::expr::{Key, Value};
use crate::lesson::document::{Document, Evidence, GuardedText, PrintedValue, RowSetting, ValuePlace};
use crate::maps::HashSet;
use crate::results::{self, Results};

/// Takes what is private and not shown out of the origins and claims of each of a lesson's documents.
pub fn remove(built: &mut Built) {
    let Some(results) = built.results.as_deref() else { return };
    let words_in_files = OnceCell::new();
    for document in built.documents.values_mut() {
        let filter = Filter { results, words_in_files: &words_in_files, shown: Shown::of(document) };
        let cells = document.tables.iter_mut().flat_map(|table| table.rows.iter_mut().flatten().flatten());
        document.values.iter_mut().chain(cells).for_each(|value| filter.value(value));
        document.guards.iter_mut().for_each(|guard| filter.guard(guard));
    }
}

/// What a reader of one document sees.
#[derive(Default)]
struct Shown {
    /// Each value's text, and each word of the prose.
    texts: HashSet<String>,
    numbers: HashSet<Key>,
}

impl Shown {
    fn of(document: &Document) -> Self {
        let mut shown = Self::default();
        for value in document.values_and_cells().filter(|value| value.place != ValuePlace::Attribute) {
            shown.texts.insert(value.text.clone());
            shown.numbers.extend(value.value.choices().iter().filter(|item| item.number().is_ok()).map(Value::key));
        }
        for block in &document.blocks {
            let words = document.body[block.range.clone()].split(|mark: char| !mark.is_alphanumeric());
            shown.texts.extend(words.map(str::to_owned));
        }
        for series in document.charts.iter().flat_map(|chart| &chart.drawing.figure.series) {
            shown.texts.insert(series.label.clone());
            for point in &series.points {
                shown.numbers.extend(Value::float(point.y).map(|y| y.key()));
                match &point.x {
                    X::Number(x) => shown.numbers.extend(Value::float(*x).map(|x| x.key())),
                    X::Category(name) => shown.texts.extend([name.clone()]),
                }
            }
        }
        shown
    }
}

struct Filter<'a> {
    results: &'a Results,
    words_in_files: &'a OnceCell<HashSet<&'a str>>,
    shown: Shown,
}

impl Filter<'_> {
    fn value(&self, value: &mut PrintedValue) {
        let Some(quantity) = &mut value.quantity else { return };
        value.row = self.row(quantity.grid.as_deref(), &value.row);
        let formula = quantity.formula.as_deref().map(|formula| self.formula(formula));
        if formula != quantity.formula {
            Arc::make_mut(quantity).formula = formula;
        }
    }

    fn guard(&self, guard: &mut GuardedText) {
        guard.formula = self.formula(&guard.formula);
        let readings = self.results.evidence(&guard.claim);
        let kept = |evidence: &Evidence| {
            let reading = readings.iter().find(|reading| reading.spelling == evidence.spelling)?;
            self.evidence(evidence, reading, &guard.formula)
        };
        guard.evidence = guard.evidence.iter().filter_map(kept).collect();
    }

    /// Nothing, if its value may be private. `formula` is the claim's, which the page shows.
    fn evidence(&self, evidence: &Evidence, reading: &results::Evidence, formula: &str) -> Option<Evidence> {
        let of_row = reading.row.as_ref().and_then(|row| row.columns().grid.as_deref());
        let grid = of_row.or(reading.origin.as_ref().and_then(|origin| origin.grid.as_deref()));
        let is_from_file = grid.is_some_and(|grid| self.is_file(grid));
        // A named list may be a file's column.
        let is_named_list = grid.is_none() && matches!(reading.value, Value::List(_));
        let is_interval = reading.row.is_some() && reading.spelling.ends_with(CI_SUFFIX);
        let has_open_numbers = is_interval || !(is_from_file || is_named_list);
        let may_show = |item: &Value| match item {
            Value::Text(text) => self.shown.texts.contains(&evidence.text) || formula.contains(&format!("'{text}'")),
            Value::Number(_) => has_open_numbers || self.shown.numbers.contains(&item.key()),
            Value::Bool(_) => has_open_numbers,
            _ => false,
        };
        if !reading.value.choices().iter().all(may_show) {
            return None;
        }
        // A spelling has its arguments worked out, as in `people.at(name=Ali).score`.
        let spelling = match (evidence.spelling.split_once('('), evidence.spelling.rsplit_once(')')) {
            (Some((before, _)), Some((_, after))) if is_from_file => format!("{before}(…){after}"),
            _ => self.formula(&evidence.spelling),
        };
        let label = if evidence.label == evidence.spelling { spelling.clone() } else { evidence.label.clone() };
        Some(Evidence { spelling, label, row: self.row(grid, &evidence.row), text: evidence.text.clone() })
    }

    fn row(&self, grid: Option<&str>, row: &Arc<[RowSetting]>) -> Arc<[RowSetting]> {
        let Some(grid) = grid else { return Arc::clone(row) };
        let is_file = self.is_file(grid);
        let may_show = |setting: &&RowSetting| {
            !(is_file || self.is_printed_axis(grid, &setting.name)) || self.shown.texts.contains(&setting.text)
        };
        if row.iter().all(|setting| may_show(&setting)) {
            return Arc::clone(row);
        }
        row.iter().filter(may_show).cloned().collect()
    }

    /// With `…` for each text in quotes that is a cell of a data file and isn't shown.
    fn formula(&self, formula: &str) -> String {
        let (mut public, mut rest) = (String::new(), formula);
        while let Some(start) = rest.find(['\'', '"']) {
            let (through_quote, after) = rest.split_at(start + 1);
            let quote = &through_quote[start..];
            let is_closing = |end: &usize| !after[..*end].ends_with('\\');
            let Some(end) = after.match_indices(quote).map(|(end, _)| end).find(is_closing) else { break };
            let text = after[..end].replace('\\', "");
            let is_private = !self.shown.texts.contains(&text) && self.is_word_in_file(&text);
            public.extend([through_quote, if is_private { "…" } else { &after[..end] }, quote]);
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

    fn is_file(&self, grid: &str) -> bool {
        self.results.experiments().any(|experiment| experiment.data.contains_key(grid))
    }

    /// Whether it is the first column of a table of rows that a command printed.
    fn is_printed_axis(&self, grid: &str, axis: &str) -> bool {
        let mut specs = self.results.experiments().filter_map(|experiment| experiment.grids.get(grid));
        specs.any(|spec| {
            spec.rows.as_ref().is_some_and(|rows| rows.table.axis() == axis)
                && spec.model.as_ref().is_some_and(|model| model.kind.needs_permission)
        })
    }
}
