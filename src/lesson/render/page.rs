//! The Markdown being written, with a marker in the place of each value.

use std::ops::Range;

use crate::lesson::document::Document;
use crate::lesson::fill::{Content, Slot};
use crate::markdown::Replacement;

#[derive(Default)]
pub struct Page {
    pub document: Document,
    /// Where each Markdown table ends, with its lines' margin.
    pub table_ends: Vec<(usize, String)>,
    /// In all its tables.
    pub cells: usize,
    slots: Vec<Slot>,
    /// The bytes that the slots' texts will take.
    slot_bytes: usize,
    line_start: usize,
    /// Line ends are written only when more text follows, so that a partial's last one can be taken back.
    held_line_ends: usize,
    /// What each new line starts with, to stay in the list item or quote that includes a partial.
    margin: String,
}

impl Page {
    pub fn into_text(mut self) -> (Document, Vec<Slot>) {
        self.start();
        (self.document, self.slots)
    }

    /// A line right below a table would be read as one more row, so a blank one is put between them.
    pub fn into_markdown(mut self) -> (Document, Vec<Slot>) {
        let table_ends = std::mem::take(&mut self.table_ends);
        let (mut document, mut slots) = self.into_text();
        let mut gaps = Vec::new();
        for (end, margin) in table_ends {
            let next_line = document.body[end..].split('\n').nth(1).unwrap_or_default();
            if !next_line.trim_matches([' ', '\t', '>']).is_empty() {
                gaps.push(Replacement { range: end..end, text: format!("\n{}", margin.trim_end()) });
            }
        }
        let (mut ahead, mut shift) = (gaps.iter().peekable(), 0);
        for slot in &mut slots {
            while let Some(gap) = ahead.next_if(|gap| gap.range.start <= slot.range.start) {
                shift += gap.text.len();
            }
            slot.range = slot.range.start + shift..slot.range.end + shift;
        }
        document.edit(gaps);
        // Claims and blocks were recorded at their ends, so an inner one came before the one around it.
        document.guards.sort_by_key(|guard| (guard.range.start, std::cmp::Reverse(guard.range.end)));
        document.blocks.sort_by_key(|block| (block.range.start, std::cmp::Reverse(block.range.end)));
        (document, slots)
    }

    /// Roughly how many bytes the finished document will take: its text, and its records of values, cells and blocks.
    pub fn size(&self) -> usize {
        const RECORD_BYTES: usize = 64;
        let records = self.slots.len() + self.cells + self.document.blocks.len() + self.document.guards.len();
        self.len() + self.slot_bytes + records * RECORD_BYTES
    }

    pub fn len(&self) -> usize {
        self.document.body.len() + self.held_line_ends
    }

    /// Where the text so far ends, less its last line ends.
    pub fn end(&self) -> usize {
        self.document.body.len()
    }

    /// Where the next text will start.
    pub fn start(&mut self) -> usize {
        if self.held_line_ends > 0 {
            self.write_blank_lines();
            self.held_line_ends = 0;
            self.document.body.push('\n');
            self.line_start = self.end();
            self.document.body += &self.margin;
        }
        self.end()
    }

    /// Writes all the held line ends but the last.
    fn write_blank_lines(&mut self) {
        while self.held_line_ends > 1 {
            self.document.body.push('\n');
            self.document.body += self.margin.trim_end();
            self.held_line_ends -= 1;
        }
    }

    pub fn write(&mut self, text: &str) {
        for (index, line) in text.split('\n').enumerate() {
            self.held_line_ends += usize::from(index > 0);
            if !line.is_empty() {
                self.start();
                self.document.body += line;
            }
        }
    }

    /// Adds to the last line that has text, and gives the place.
    pub fn append(&mut self, text: &str) -> Range<usize> {
        let start = self.end();
        self.document.body += text;
        start..self.end()
    }

    /// Several lines, each indented like the first.
    pub fn lines(&mut self, text: &str) {
        let outer = self.indent();
        self.write(text);
        self.unindent(outer);
    }

    /// Keeps the lines that follow in the list item or quote that this line opens. Gives the margin to go back to.
    pub fn indent(&mut self) -> String {
        let margin = self.line_opening().map_or_else(|| self.margin.clone(), blanked);
        std::mem::replace(&mut self.margin, margin)
    }

    pub fn unindent(&mut self, outer: String) {
        if outer.trim_end() != self.margin.trim_end() {
            self.write_blank_lines();
        }
        self.margin = outer;
    }

    /// Whether nothing has been written on this line, not even indentation.
    pub fn is_line_empty(&self) -> bool {
        self.ends_line() || self.end() == self.line_start
    }

    pub fn ends_line(&self) -> bool {
        self.held_line_ends > 0
    }

    /// Takes back the last line end, unless it ends a blank line.
    pub fn rejoin_line(&mut self) {
        if self.held_line_ends == 1 {
            self.held_line_ends = 0;
        }
    }

    fn line(&self) -> &str {
        if self.ends_line() { &self.margin } else { &self.document.body[self.line_start..] }
    }

    /// What the current line holds so far, if that is only indentation and quote or list markers.
    pub fn line_opening(&self) -> Option<&str> {
        let line = self.line();
        let is_markers = line.len() <= 80 && line.chars().all(|c| " \t>-*+.)".contains(c) || c.is_ascii_digit());
        (is_markers && (line.is_empty() || line.ends_with([' ', '\t', '>']))).then_some(line)
    }

    /// Leaves a marker for `content`, and gives its place.
    pub fn slot(&mut self, content: Content) -> Range<usize> {
        let start = self.start();
        let opens_line = self.line_opening().is_some();
        let margin = if content.text.contains('\n') {
            let line = self.line();
            let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t', '>']).len()];
            blanked(self.line_opening().unwrap_or(indentation))
        } else {
            String::new()
        };
        let range = start..self.append(&content.marker()).end;
        self.slot_bytes += content.text.len();
        self.slots.push(Slot { range: range.clone(), content, opens_line, margin });
        range
    }
}

/// A line's opening, with spaces for its list markers.
pub fn blanked(opening: &str) -> String {
    opening.replace(|c| c != '>' && c != '\t', " ")
}
