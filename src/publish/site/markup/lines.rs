//! The text of a code or HTML block. In a list or a quote, its lines are not next to each other in the Markdown.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Lines {
    pub text: String,
    lines: Vec<Line>,
}

struct Line {
    in_text: Range<usize>,
    /// None for text that the parser changed, such as spaces made from a tab.
    in_markdown: Option<usize>,
}

impl Lines {
    pub fn push(&mut self, text: &str, source: Range<usize>, markdown: &str) {
        let start = self.text.len();
        self.text += text;
        let in_markdown = (&markdown[source.clone()] == text).then_some(source.start);
        self.lines.push(Line { in_text: start..self.text.len(), in_markdown });
    }

    /// A range of the text, line by line, each part with its place in the Markdown.
    pub fn parts(&self, range: Range<usize>) -> Vec<(&str, Option<Range<usize>>)> {
        let first = self.lines.partition_point(|line| line.in_text.end <= range.start);
        let mut parts = Vec::new();
        for line in self.lines[first..].iter().take_while(|line| line.in_text.start < range.end) {
            let (start, end) = (range.start.max(line.in_text.start), range.end.min(line.in_text.end));
            let source = line.in_markdown.map(|at| at + start - line.in_text.start..at + end - line.in_text.start);
            parts.push((&self.text[start..end], source));
        }
        parts
    }
}
