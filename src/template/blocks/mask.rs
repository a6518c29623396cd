//! A template as the Markdown parser is to see it: with plain letters for its tags.

use std::ops::Range;

use super::{Role, TagPlace};

pub(super) struct Mask {
    pub text: String,
    /// For each line taken out: where it was in `text`, and its bytes in the template.
    removed: Vec<(usize, Range<usize>)>,
}

impl Mask {
    pub fn new(template: &str, tags: &[TagPlace]) -> Self {
        let mut mask = Self { text: String::with_capacity(template.len()), removed: Vec::new() };
        let mut from = 0;
        for tag in tags {
            let taken = if let Role::Line(line) = &tag.role { line } else { &tag.range };
            let taken = taken.start.max(from)..taken.end.max(from);
            mask.text += &template[from..taken.start];
            from = taken.end;
            match tag.role {
                Role::Inline => mask.text += &"x".repeat(taken.len()),
                Role::Block => mask.text += &" ".repeat(taken.len()),
                Role::Line(_) => mask.removed.push((mask.text.len(), taken)),
            }
        }
        mask.text += &template[from..];
        mask
    }

    /// The stretches of the template that a stretch of the mask stands for.
    pub fn pieces(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let passed = self.removed.partition_point(|(at, _)| *at <= range.start);
        let mut shift = passed.checked_sub(1).map_or(0, |last| self.removed[last].1.end - self.removed[last].0);
        let (mut pieces, mut start) = (Vec::new(), range.start + shift);
        for (at, line) in self.removed[passed..].iter().take_while(|(at, _)| *at < range.end) {
            pieces.push(start..line.start);
            (start, shift) = (line.end, line.end - at);
        }
        pieces.push(start..range.end + shift);
        pieces
    }

    /// From the first of those stretches through the last.
    pub fn whole(&self, range: Range<usize>) -> Range<usize> {
        let pieces = self.pieces(range);
        pieces[0].start..pieces[pieces.len() - 1].end
    }
}

/// The text with letters for its tags, byte for byte as long.
pub(super) fn lettered(text: &str, tags: &[Range<usize>]) -> String {
    let tags: Vec<_> = tags.iter().map(|range| TagPlace { range: range.clone(), role: Role::Inline }).collect();
    Mask::new(text, &tags).text
}

/// What a tag does to the Handlebars block that it is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nesting {
    Opens,
    Divides,
    Closes,
    Keeps,
}

impl Nesting {
    pub fn of(tag: &str) -> Self {
        let inside = tag.strip_prefix("{{").unwrap_or_default().trim_end_matches('}').trim_matches(['~', ' ']);
        match inside.split_whitespace().next().unwrap_or_default() {
            "else" | "^" => Self::Divides,
            word if word.starts_with(['#', '^']) => Self::Opens,
            word if word.starts_with('/') => Self::Closes,
            _ => Self::Keeps,
        }
    }
}
