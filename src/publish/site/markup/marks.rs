//! What a page adds to a lesson's Markdown, by byte range.

use std::ops::Range;

/// Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Marks {
    /// They may nest, and the outer one comes first.
    pub spans: Vec<Mark<Span>>,
    /// Attributes for the paragraph, heading, item or cell that holds the range's start.
    pub blocks: Vec<Mark<String>>,
    /// Headings' ids.
    pub headings: Vec<Mark<String>>,
    pub tables: Vec<Mark<Table>>,
    pub charts: Vec<Mark<Chart>>,
}

#[derive(Debug)]
pub struct Mark<T> {
    pub range: Range<usize>,
    pub with: T,
}

/// An element around a stretch of text. Where the Markdown's own elements cut the stretch, each piece gets one.
#[derive(Debug, Default)]
pub struct Span {
    pub element: &'static str,
    pub attributes: String,
    /// HTML that follows the last piece.
    pub after: String,
    /// For a number: its place in the page's list of origins.
    pub origin: Option<usize>,
    pub is_changed: bool,
}

#[derive(Debug)]
pub struct Table {
    /// How many of the first columns say what a row is.
    pub label_columns: usize,
    /// HTML for the line under it.
    pub footer: String,
}

/// HTML in place of a picture.
#[derive(Debug)]
pub struct Chart {
    pub drawing: String,
    /// Follows the block that the picture is in.
    pub footer: String,
}

/// The marks that start in `range`.
pub fn starting_in<'a, T>(marks: &'a [Mark<T>], range: &Range<usize>) -> &'a [Mark<T>] {
    let first = marks.partition_point(|mark| mark.range.start < range.start);
    let end = marks.partition_point(|mark| mark.range.start < range.end);
    &marks[first..end.max(first)]
}

/// New text for a range of the old.
pub type Edit = (Range<usize>, String);

impl Marks {
    pub fn sort_spans(&mut self) {
        self.spans.sort_by_key(|span| (span.range.start, std::cmp::Reverse(span.range.end)));
    }

    /// Makes edits that don't overlap, and moves the marks with their text.
    pub fn edit(&mut self, text: &str, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut edited = String::with_capacity(text.len());
        let mut moves = Vec::with_capacity(edits.len());
        let mut copied = 0;
        for (old, new_text) in edits {
            if old.start < copied {
                continue;
            }
            edited += &text[copied..old.start];
            let start = edited.len();
            edited += &new_text;
            copied = old.end;
            moves.push(Move { old, new: start..edited.len() });
        }
        edited += &text[copied..];
        shift(&mut self.spans, &moves);
        shift(&mut self.blocks, &moves);
        shift(&mut self.headings, &moves);
        shift(&mut self.tables, &moves);
        shift(&mut self.charts, &moves);
        edited
    }
}

struct Move {
    old: Range<usize>,
    new: Range<usize>,
}

/// New text at either end of a mark stays outside it.
fn shift<T>(marks: &mut [Mark<T>], moves: &[Move]) {
    for Mark { range, .. } in marks {
        let start = match moves[..moves.partition_point(|edit| edit.old.start <= range.start)].last() {
            Some(edit) => edit.new.end + range.start.saturating_sub(edit.old.end),
            None => range.start,
        };
        let end = match moves[..moves.partition_point(|edit| edit.old.start < range.end)].last() {
            Some(edit) if range.end <= edit.old.end => edit.new.start,
            Some(edit) => edit.new.end + (range.end - edit.old.end),
            None => range.end,
        };
        *range = start..end.max(start);
    }
}
