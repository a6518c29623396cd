//! What a page adds to a lesson's Markdown, by byte range.

use std::ops::Range;

/// Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Marks {
    /// They may nest, and the outer one comes first.
    pub spans: Vec<Mark<Span>>,
    /// Attributes for the paragraph, heading, item or cell that holds the range's start.
    pub blocks: Vec<Mark<String>>,
    pub tables: Vec<Mark<Table>>,
    pub charts: Vec<Mark<Chart>>,
    /// What the page leaves out. These don't overlap.
    pub omitted: Vec<Range<usize>>,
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

impl Marks {
    pub fn sort_spans(&mut self) {
        self.spans.sort_by_key(|span| (span.range.start, std::cmp::Reverse(span.range.end)));
    }
}
