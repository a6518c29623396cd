//! Replaces ranges of a text, and tells where its other ranges have moved to.

use std::ops::Range;

/// New text for some bytes of the old.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

impl Replacement {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insertion(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }
}

pub struct Edited {
    pub text: String,
    moves: Vec<Move>,
}

/// Where a replacement was in the old text, and where it is in the new one.
struct Move {
    old: Range<usize>,
    new: Range<usize>,
}

/// The replacements come in any order. One that overlaps an earlier one is left out.
pub fn edit(text: &str, mut replacements: Vec<Replacement>) -> Edited {
    replacements.sort_by_key(|replacement| (replacement.range.start, replacement.range.end));
    let mut edited = Edited { text: String::with_capacity(text.len()), moves: Vec::with_capacity(replacements.len()) };
    let mut copied = 0;
    for replacement in replacements {
        if replacement.range.start < copied {
            continue;
        }
        edited.text += &text[copied..replacement.range.start];
        copied = replacement.range.end;
        let start = edited.text.len();
        edited.text += &replacement.text;
        edited.moves.push(Move { old: replacement.range, new: start..edited.text.len() });
    }
    edited.text += &text[copied..];
    edited
}

impl Edited {
    /// Moves a range of the old text to the new one. Text that was inserted at its edge stays outside it, and text
    /// that replaced its edge is taken in.
    pub fn shift(&self, range: &mut Range<usize>) {
        let start = self.moved_start(range.start);
        *range = start..self.moved_end(range.end).max(start);
    }

    fn moved_start(&self, start: usize) -> usize {
        let passed = self.moves.partition_point(|step| step.old.end <= start);
        match self.moves.get(passed) {
            Some(around) if around.old.start <= start => around.new.start,
            _ => shifted(start, self.moves[..passed].last()),
        }
    }

    fn moved_end(&self, end: usize) -> usize {
        let begun = self.moves.partition_point(|step| step.old.start < end);
        match self.moves[..begun].last() {
            Some(around) if end <= around.old.end => around.new.end,
            before => shifted(end, before),
        }
    }
}

fn shifted(offset: usize, before: Option<&Move>) -> usize {
    before.map_or(offset, |step| step.new.end + (offset - step.old.end))
}
