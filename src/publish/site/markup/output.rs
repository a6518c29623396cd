//! The HTML being written. Every element that it opens is closed, whatever a lesson's own tags do, and the marked
//! stretches of text get their spans.

use std::ops::Range;

use super::marks::{Mark, Span};
use crate::publish::site::html::escape;

/// Raw tags nested deeper than this are left out.
const DEEPEST: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Opener {
    Markdown,
    RawTag,
    Span(usize),
}

struct Element {
    name: &'static str,
    opener: Opener,
}

/// From `start` to the next stretch, the text is inside the same spans.
struct Stretch {
    start: usize,
    spans: Vec<usize>,
}

pub(super) struct Output<'a> {
    html: String,
    open: Vec<Element>,
    spans: &'a [Mark<Span>],
    stretches: Vec<Stretch>,
    /// The spans whose `after` is still to be written, innermost last.
    unfinished: Vec<usize>,
    is_started: Vec<bool>,
}

impl<'a> Output<'a> {
    pub fn new(spans: &'a [Mark<Span>]) -> Self {
        let mut borders: Vec<usize> = spans.iter().flat_map(|span| [span.range.start, span.range.end]).collect();
        borders.push(0);
        borders.sort_unstable();
        borders.dedup();
        let (mut stretches, mut inside, mut next) = (Vec::new(), Vec::new(), 0);
        for start in borders {
            while spans.get(next).is_some_and(|span| span.range.start <= start) {
                inside.push(next);
                next += 1;
            }
            inside.retain(|span| spans[*span].range.end > start);
            stretches.push(Stretch { start, spans: inside.clone() });
        }
        let is_started = vec![false; spans.len()];
        Self { html: String::new(), open: Vec::new(), spans, stretches, unfinished: Vec::new(), is_started }
    }

    /// HTML of our own, which closes what it opens.
    pub fn push(&mut self, html: &str) {
        self.html += html;
    }

    /// What has been written, if it is a whole top-level block.
    pub fn take_block(&mut self) -> Option<String> {
        self.close_spans();
        self.open.is_empty().then(|| std::mem::take(&mut self.html))
    }

    pub fn close_all(&mut self) {
        self.finish_spans(usize::MAX);
        self.close_from(0);
    }

    pub fn open_block(&mut self, name: &'static str, attributes: &str) {
        self.close_spans();
        self.open(name, attributes, Opener::Markdown);
    }

    pub fn open_inline(&mut self, name: &'static str, attributes: &str, source: &Range<usize>) {
        self.enter(source);
        self.open(name, attributes, Opener::Markdown);
    }

    /// Closes the Markdown's innermost element, and whatever was left open in it.
    pub fn close(&mut self) {
        if let Some(depth) = self.open.iter().rposition(|element| element.opener == Opener::Markdown) {
            self.close_from(depth);
        }
    }

    pub fn open_raw(&mut self, name: &'static str, attributes: &str) {
        if self.open.len() < DEEPEST {
            self.close_spans();
            self.open(name, attributes, Opener::RawTag);
        }
    }

    /// A raw tag can't close what the Markdown opened.
    pub fn close_raw(&mut self, name: &str) {
        for (depth, element) in self.open.iter().enumerate().rev() {
            match element.opener {
                Opener::Markdown => return,
                Opener::RawTag if element.name == name => return self.close_from(depth),
                _ => {}
            }
        }
    }

    /// `source` cut wherever a span starts or ends.
    pub fn cut(&self, source: &Range<usize>) -> Vec<Range<usize>> {
        let later = &self.stretches[self.stretch_at(source.start) + 1..];
        let (mut pieces, mut start) = (Vec::new(), source.start);
        for border in later.iter().map(|stretch| stretch.start).take_while(|border| *border < source.end) {
            pieces.push(start..border);
            start = border;
        }
        pieces.push(start..source.end);
        pieces
    }

    /// Text that stands at `source` in the Markdown, letter for letter.
    pub fn text(&mut self, markdown: &str, source: &Range<usize>, class: Option<&str>) {
        for piece in self.cut(source) {
            self.enter(&piece);
            let text = escape(&markdown[piece]);
            match class {
                Some(class) => self.html += &format!("<span class=\"{class}\">{text}</span>"),
                None => self.html += &text,
            }
        }
    }

    /// Opens and closes spans, so that those around all of `source` are the open ones.
    pub fn enter(&mut self, source: &Range<usize>) {
        // A span would end a drawing.
        if self.open.iter().any(|element| element.name == "svg") {
            return;
        }
        let mut wanted = self.stretches[self.stretch_at(source.start)].spans.clone();
        wanted.retain(|span| self.spans[*span].range.end >= source.end);
        self.finish_spans(source.start);
        while let Some(Opener::Span(span)) = self.open.last().map(|element| element.opener)
            && !wanted.contains(&span)
        {
            self.close_from(self.open.len() - 1);
        }
        for index in wanted {
            if self.depth_of(index).is_some() {
                continue;
            }
            let span = &self.spans[index].with;
            self.open(span.element, &span.attributes, Opener::Span(index));
            if !std::mem::replace(&mut self.is_started[index], true) && !span.after.is_empty() {
                self.unfinished.push(index);
            }
        }
    }

    /// Writes what follows the spans that end by `position`.
    pub fn finish_spans(&mut self, position: usize) {
        while let Some(index) = self.unfinished.pop_if(|span| self.spans[*span].range.end <= position) {
            while self.depth_of(index).is_some() && self.is_in_span() {
                self.close_from(self.open.len() - 1);
            }
            self.html += &self.spans[index].with.after;
        }
    }

    fn stretch_at(&self, position: usize) -> usize {
        self.stretches.partition_point(|stretch| stretch.start <= position) - 1
    }

    fn depth_of(&self, span: usize) -> Option<usize> {
        self.open.iter().rposition(|element| element.opener == Opener::Span(span))
    }

    fn is_in_span(&self) -> bool {
        self.open.last().is_some_and(|element| matches!(element.opener, Opener::Span(_)))
    }

    pub fn close_spans(&mut self) {
        while self.is_in_span() {
            self.close_from(self.open.len() - 1);
        }
    }

    fn open(&mut self, name: &'static str, attributes: &str, opener: Opener) {
        self.html += &format!("<{name}{attributes}>");
        self.open.push(Element { name, opener });
    }

    fn close_from(&mut self, depth: usize) {
        for element in self.open.drain(depth..).rev() {
            self.html += &format!("</{}>", element.name);
        }
    }
}
