//! Tables that can be read on a phone and on paper.

use std::ops::Range;

use pulldown_cmark::{Alignment, Event, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::marks::starting_in;
use super::{Events, Writer};
use crate::publish::site::html::attribute;
use crate::publish::site::words::{self, Words};

/// In ems: a generous digit, and a printed cell's padding.
const CHARACTER: f64 = 0.66;
const PADDING: f64 = 0.9;
/// A wider table is taken to be cut on a phone, where no script can measure it.
const PHONE: f64 = 26.0;

/// The table being written.
#[derive(Default)]
pub(super) struct Table {
    alignments: Vec<Alignment>,
    label_columns: usize,
    footer: String,
    pub is_in_head: bool,
    pub column: usize,
}

impl Writer<'_> {
    pub(super) fn start_table(&mut self, alignments: Vec<Alignment>, source: &Range<usize>, ahead: &Events<'_>) {
        let mark = self.marks.tables.get(self.marks.tables.partition_point(|mark| mark.range.end <= source.start));
        let mark = mark.filter(|mark| mark.range.start < source.end).map(|mark| &mark.with);
        let ems = least_width(&alignments, ahead);
        self.output.open_block("div", if ems > PHONE { " class=\"table wide\"" } else { " class=\"table\"" });
        let label = attribute("aria-label", self.words.get(words::TABLE));
        self.output.open_block("div", &format!(" class=\"scroller\" role=\"group\" tabindex=\"0\"{label}"));
        // On paper the type is made as small as it must be for this width to fit.
        self.output.open_block("table", &format!(" style=\"--ems:{ems:.0}\""));
        self.table = Table {
            alignments,
            label_columns: mark.map_or(1, |mark| mark.label_columns.max(1)),
            footer: mark.map(|mark| mark.footer.clone()).unwrap_or_default(),
            ..Table::default()
        };
    }

    pub(super) fn end_table(&mut self) {
        for _element in ["tbody", "table", "scroller"] {
            self.output.close();
        }
        self.output.push(&under_table(&self.table.footer, self.words));
        self.output.close();
    }

    pub(super) fn start_cell(&mut self, source: &Range<usize>) {
        let Table { column, is_in_head, .. } = self.table;
        let mut classes = Vec::new();
        match self.table.alignments.get(column) {
            Some(Alignment::Right) => classes.push("end"),
            Some(Alignment::Center) => classes.push("middle"),
            _ => {}
        }
        if column < self.table.label_columns {
            classes.push("label");
        }
        let mut attributes = if classes.is_empty() { String::new() } else { attribute("class", &classes.join(" ")) };
        if let Some(mark) = starting_in(&self.marks.blocks, source).first() {
            attributes += &mark.with;
        }
        self.output.open_block(if is_in_head { "th" } else { "td" }, &attributes);
        self.table.column += 1;
    }
}

/// The line under a table. Its cue shows when columns are out of sight.
pub fn under_table(html: &str, words: &Words) -> String {
    format!("<div class=\"under\">{html}<span class=\"cue\">{}</span></div>", words.html(words::MORE_COLUMNS))
}

/// In ems, with the text broken at every space. Right-aligned cells hold numbers, which aren't broken.
fn least_width(alignments: &[Alignment], ahead: &Events<'_>) -> f64 {
    let mut widest = vec![0; alignments.len()];
    let (mut cell, mut cells) = (String::new(), 0);
    for (event, _) in ahead.as_slice() {
        match event {
            Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => cell += text,
            Event::End(TagEnd::TableCell) => {
                let column = cells % alignments.len();
                let is_unbroken = alignments[column] == Alignment::Right && cells >= alignments.len();
                let longest_word = cell.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0);
                widest[column] = widest[column].max(if is_unbroken { cell.width() } else { longest_word });
                cell.clear();
                cells += 1;
            }
            Event::End(TagEnd::Table) => break,
            _ => {}
        }
    }
    widest.into_iter().map(|characters| characters as f64 * CHARACTER + PADDING).sum::<f64>().ceil()
}
