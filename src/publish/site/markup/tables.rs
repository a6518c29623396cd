//! Tables that can be read on a phone and on paper.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::Writer;
use crate::markdown::{Alignment, Node, Tree};
use crate::publish::site::frames::FRAMES;
use crate::publish::site::html::attribute;
use crate::publish::site::words::{self, Words};

/// In ems: a generous digit, and a printed cell's padding.
const CHARACTER: f64 = 0.66;
const PADDING: f64 = 0.9;
/// A wider table is taken to be cut on a phone, where no script can measure it.
const PHONE: f64 = 26.0;

impl Writer<'_> {
    pub(super) fn table(&mut self, alignments: &[Alignment], table: &Node) {
        let marks = &self.marks.tables;
        let mark = marks.get(marks.partition_point(|mark| mark.range.end <= table.range.start));
        let mark = mark.filter(|mark| mark.range.start < table.range.end).map(|mark| &mark.with);
        let label_columns = mark.map_or(1, |mark| mark.label_columns.max(1));
        let ems = least_width(self.tree, alignments, &table.children);
        self.output.open_block("div", if ems > PHONE { " class=\"table wide\"" } else { " class=\"table\"" });
        let label = attribute("aria-label", self.words.get(words::TABLE));
        self.output.open_block("div", &format!(" class=\"scroller\" role=\"group\" tabindex=\"0\"{label}"));
        // On paper the type is made as small as it must be for this width to fit.
        self.output.open_block("table", &format!(" style=\"--ems:{ems:.0}\""));
        let (head, body) = table.children.split_at(1);
        for (part, cell_element, rows) in [("thead", "th", head), ("tbody", "td", body)] {
            self.output.open_block(part, "");
            for row in rows {
                self.output.open_block("tr", "");
                for (column, (cell, alignment)) in row.children.iter().zip(alignments).enumerate() {
                    self.text_block(cell_element, &cell_class(*alignment, column < label_columns), cell);
                }
                self.output.close();
            }
            self.output.close();
        }
        for _element in ["table", "scroller"] {
            self.output.close();
        }
        self.output.push(&under_table(mark.map_or("", |mark| &mark.footer), self.words));
        self.output.close();
    }
}

fn cell_class(alignment: Alignment, is_label: bool) -> String {
    let side = match alignment {
        Alignment::Right => Some("end"),
        Alignment::Center => Some("middle"),
        Alignment::Left | Alignment::None => None,
    };
    let classes: Vec<&str> = side.into_iter().chain(is_label.then_some("label")).collect();
    if classes.is_empty() { String::new() } else { attribute("class", &classes.join(" ")) }
}

/// The line under a table, with the HTML `footer` in it. Its cue shows when columns are out of sight.
pub fn under_table(footer: &str, words: &Words) -> String {
    FRAMES.render_inline("under-table", json!({ "footer": footer, "cue": words.get(words::MORE_COLUMNS) }))
}

/// In ems, with the text broken at every space. Right-aligned cells hold numbers, which aren't broken.
fn least_width(tree: &Tree, alignments: &[Alignment], rows: &[Node]) -> f64 {
    let mut widest = vec![0; alignments.len()];
    for (index, row) in rows.iter().enumerate() {
        for ((cell, alignment), widest) in row.children.iter().zip(alignments).zip(&mut widest) {
            let text = tree.text(&cell.children);
            let is_unbroken = *alignment == Alignment::Right && index > 0;
            let longest_word = text.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0);
            *widest = if is_unbroken { text.width() } else { longest_word }.max(*widest);
        }
    }
    widest.into_iter().map(|characters| characters as f64 * CHARACTER + PADDING).sum::<f64>().ceil()
}
