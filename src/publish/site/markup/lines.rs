//! The text of a code or HTML block. In a list or a quote, its lines are not next to each other in the Markdown.

use std::ops::Range;

use crate::markdown::{Kind, Node, Tree, without};

#[derive(Default)]
pub(super) struct Lines {
    pub text: String,
    pieces: Vec<Piece>,
}

struct Piece {
    in_text: Range<usize>,
    /// None for text that the parser changed, such as spaces made from a tab.
    in_markdown: Option<usize>,
}

impl Lines {
    pub fn of(tree: &Tree, block: &Node, omitted: &[Range<usize>]) -> Self {
        let mut lines = Self::default();
        for line in &block.children {
            if let Kind::Decoded(text) = &line.kind {
                lines.push(text, None);
                continue;
            }
            for part in without(&line.range, omitted) {
                lines.push(&tree.source()[part.clone()], Some(part.start));
            }
        }
        lines
    }

    fn push(&mut self, text: &str, in_markdown: Option<usize>) {
        let start = self.text.len();
        self.text += text;
        self.pieces.push(Piece { in_text: start..self.text.len(), in_markdown });
    }

    /// A range of the text, piece by piece, each part with its place in the Markdown.
    pub fn parts(&self, range: Range<usize>) -> Vec<(&str, Option<Range<usize>>)> {
        let first = self.pieces.partition_point(|piece| piece.in_text.end <= range.start);
        let mut parts = Vec::new();
        for piece in self.pieces[first..].iter().take_while(|piece| piece.in_text.start < range.end) {
            let (start, end) = (range.start.max(piece.in_text.start), range.end.min(piece.in_text.end));
            let source = piece.in_markdown.map(|at| at + start - piece.in_text.start..at + end - piece.in_text.start);
            parts.push((&self.text[start..end], source));
        }
        parts
    }
}
