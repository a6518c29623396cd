//! The last step for a number or a label: into the words and digits of one language.

use super::edition::{Edition, keyed_context};
use super::phrase::Phrase;
use crate::diagnostic::Diagnostics;
use crate::experiment::{Experiment, Label};
use crate::expr::{Grid, Number, Value};
use crate::locale::{Format, Locale};
use crate::markdown::table;
use crate::results::{Cell, Heading, Origin, Results, Style, Table};

/// Gives plain text; escaping is up to where it is put.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub results: &'a Results,
    pub edition: Edition<'a>,
    pub source: &'a Locale,
    /// Off in a terminal, where numbers are written as in an experiment file.
    pub groups_digits: bool,
}

/// A param's label, and some values for it, as the reader of a lesson written in `source` sees them.
pub fn setting_texts(
    results: &Results,
    edition: Edition<'_>,
    source: &Locale,
    param: &str,
    values: &[Value],
) -> (String, Vec<String>) {
    let (words, origin) = (Words { results, edition, source, groups_digits: true }, results.origin_of(param));
    (words.column(&origin), values.iter().map(|value| words.value(value, &origin)).collect())
}

impl<'a> Words<'a> {
    /// With the labels as the experiment has them, and no thousands separators.
    pub fn outside_lesson(results: &'a Results, locale: &'a Locale) -> Self {
        Self { results, edition: Edition { locale, translator: None }, source: locale, groups_digits: false }
    }

    pub fn label(&self, experiment: &Experiment, label: &Label) -> String {
        let Some(translator) = self.edition.translating(self.source).filter(|_| !label.text.trim().is_empty()) else {
            return label.text.clone();
        };
        let context = keyed_context(&experiment.name, &label.key);
        let translated = translator.label(&context, &label.text, self.source);
        // A text in another language is marked with that language.
        match (translated, translator.entry(&context, &label.text, self.source).fallback) {
            (Some(translated), None) => translated,
            (Some(translated), Some(fallback)) => format!("{translated} [{}]", fallback.tag()),
            (None, _) => format!("{} [{}]", label.text, self.source.tag()),
        }
    }

    pub fn check_labels(&self, found: &mut Diagnostics) {
        let Some(translator) = self.edition.translating(self.source) else { return };
        for experiment in self.results.experiments() {
            for label in experiment.labels() {
                translator.check_label(&keyed_context(&experiment.name, &label.key), &label.text, self.source, found);
            }
        }
    }

    /// A column's label, or else its name.
    pub fn column(&self, origin: &Origin) -> String {
        self.own_label(origin).unwrap_or_else(|| origin.name.clone())
    }

    pub fn own_label(&self, origin: &Origin) -> Option<String> {
        let style = self.results.style(origin);
        match (style.label, &style.interval_of) {
            (Some(label), _) => Some(self.label(style.experiment, label)),
            (None, Some(mean)) => Some(format!("{} ±", self.column(mean))),
            (None, None) => None,
        }
    }

    pub fn format(&self, origin: Option<&Origin>) -> Format {
        self.as_shown(origin.map(|origin| self.results.style(origin).format).unwrap_or_default())
    }

    fn as_shown(&self, format: Format) -> Format {
        Format { group: format.group && self.groups_digits, ..format }
    }

    pub fn value_label(&self, value: &Value, origin: &Origin) -> Option<String> {
        self.label_in(value, &self.results.style(origin))
    }

    fn label_in(&self, value: &Value, style: &Style<'_>) -> Option<String> {
        match (style.label_of(value), value) {
            (Some(label), _) => Some(self.label(style.experiment, label)),
            (None, Value::Text(word)) if style.is_tool_word => Some(self.edition.phrase(Phrase::of_word(word)?)),
            (None, _) => None,
        }
    }

    /// Whether it is a column that a run or a data file filled in.
    pub fn is_measured(&self, origin: &Origin) -> bool {
        let owner = self.results.owner(&origin.experiment);
        self.grid_of(origin).is_some_and(|grid| owner.is_measured_in(grid, &origin.name))
    }

    pub fn is_axis(&self, origin: &Origin) -> bool {
        self.grid_of(origin).is_some_and(|grid| grid.columns().axes.contains(&origin.name))
    }

    fn grid_of(&self, origin: &Origin) -> Option<&Grid> {
        self.results.owner(&origin.experiment).grids.get(origin.grid.as_ref()?)
    }

    pub fn number_in(&self, number: Number, style: &Style<'_>) -> String {
        self.edition.locale.number(number, self.as_shown(style.format))
    }

    pub fn value(&self, value: &Value, origin: &Origin) -> String {
        self.value_in(value, &self.results.style(origin))
    }

    /// For many values of one origin, whose style is then looked up once.
    pub fn value_in(&self, value: &Value, style: &Style<'_>) -> String {
        self.label_in(value, style).unwrap_or_else(|| match value {
            Value::Number(number) => self.number_in(*number, style),
            // A comma would be taken for a decimal one.
            Value::List(items) => items.iter().map(|item| self.value_in(item, style)).collect::<Vec<_>>().join("; "),
            _ => value.to_string(),
        })
    }

    /// Like `value`, but a long list loses its middle.
    pub fn brief(&self, value: &Value, origin: &Origin) -> String {
        const EACH_END: usize = 8;
        match value {
            Value::List(items) if items.len() > 2 * EACH_END + 1 => {
                let shown = |items: &[Value]| self.value(&Value::List(items.into()), origin);
                format!("{}; …; {}", shown(&items[..EACH_END]), shown(&items[items.len() - EACH_END..]))
            }
            _ => self.value(value, origin),
        }
    }

    /// A value that names a column or a series. A bare number needs its axis's name beside it.
    pub fn setting(&self, (axis, value): &(Origin, Value)) -> String {
        let shown = self.value(value, axis);
        if matches!(value, Value::Text(_)) || self.value_label(value, axis).is_some() {
            shown
        } else {
            format!("{} {shown}", self.column(axis))
        }
    }

    pub fn headings(&self, table: &Table) -> Vec<String> {
        // Where one spread column is all that was measured, its values alone are heading enough.
        let measures =
            table.headings.iter().filter(|heading| heading.spread.is_some() || self.is_measured(&heading.origin));
        let spreads_one = measures
            .map(|heading| (&heading.origin.name, heading.reduce, heading.pins.len()))
            .collect::<crate::maps::HashSet<_>>()
            .len()
            == 1;
        let heading = |heading: &Heading| {
            let own = heading.label.as_ref().map(|label| self.label(&self.results.experiment, label));
            let pins = heading.pins.iter().filter(|_| own.is_none());
            let details =
                pins.chain(&heading.spread).map(|setting| self.setting(setting)).collect::<Vec<_>>().join(", ");
            match own {
                None if heading.spread.is_some() && spreads_one && heading.pins.is_empty() => details,
                _ if details.is_empty() => own.unwrap_or_else(|| heading.reduced(&self.column(&heading.origin))),
                _ => format!("{} ({details})", own.unwrap_or_else(|| heading.reduced(&self.column(&heading.origin)))),
            }
        };
        table.headings.iter().map(heading).collect()
    }

    pub fn table_text(&self, table: &Table) -> TableText {
        let styles: Vec<Style<'_>> = table.headings.iter().map(|heading| self.results.style(&heading.origin)).collect();
        let show = |(cell, style): (&Cell, &Style<'_>)| {
            let Some(value) = &cell.value else { return "–".to_owned() };
            let interval = cell.ci.map(|ci| format!(" ± {}", self.number_in(ci, style)));
            self.value_in(value, style) + &interval.unwrap_or_default()
        };
        let is_numeric =
            |column: usize| table.rows.iter().any(|cells| matches!(cells[column].value, Some(Value::Number(_))));
        TableText {
            headings: self.headings(table),
            rows: table.rows.iter().map(|cells| cells.iter().zip(&styles).map(show).collect()).collect(),
            is_numeric: (0..table.headings.len()).map(is_numeric).collect(),
        }
    }

    /// As Markdown, with `escape` applied to every text.
    pub fn table(&self, table: &Table, escape: fn(&str) -> String) -> String {
        let text = self.table_text(table).map(escape);
        table::write(&text.headings, &text.rows, &text.is_numeric)
    }
}

/// A table as a reader sees it.
pub struct TableText {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// For each column.
    pub is_numeric: Vec<bool>,
}

impl TableText {
    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        let row = |cells: &Vec<String>| cells.iter().map(|cell| change(cell)).collect();
        Self {
            headings: row(&self.headings),
            rows: self.rows.iter().map(row).collect(),
            is_numeric: self.is_numeric.clone(),
        }
    }
}
