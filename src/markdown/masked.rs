//! A text as the parser is to see it: each line of another tool's is overwritten with CommonMark that has the same
//! length, and that begins and ends the same blocks.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::dialects::{self, Marker, Meaning};
use super::lines::lines;
use super::{math, parser};

/// Ends the paragraph above it, and holds no text.
const RULE: &str = "___";
/// A list item holds the lines that are indented by four below it, as an admonition does. Few lists have this bullet,
/// so it seldom joins one.
const ITEM: &str = "+   ___";
/// For a formula, since `$$` is too short for a rule.
const EMPTY_HEADING: &str = "#";

pub(super) struct Masked {
    pub text: String,
    /// In order.
    pub markers: Vec<Marker>,
    /// Display math on lines of its own, in order.
    pub formulas: Vec<Range<usize>>,
}

impl Masked {
    /// Lines within code are overwritten too, which changes no block.
    pub fn new(source: &str) -> Self {
        let mut text = source.to_owned();
        let markers = dialects::markers(source);
        for Marker { range, meaning, .. } in &markers {
            overwrite(&mut text, range.clone(), if matches!(meaning, Meaning::Admonition(_)) { ITEM } else { RULE });
        }
        let formulas = math::display_math(&lines(&text));
        for formula in &formulas {
            overwrite(&mut text, formula.clone(), EMPTY_HEADING);
        }
        Self { text, markers, formulas }
    }

    /// Leaves as they were the lines that turn out to be within code, HTML or a paragraph.
    pub fn outside_code(source: &str) -> Self {
        let Self { mut text, mut markers, mut formulas } = Self::new(source);
        if markers.is_empty() && formulas.is_empty() {
            return Self { text, markers, formulas };
        }
        let is_stand_in = |event: &Event<'_>| matches!(event, Event::Rule | Event::Start(Tag::Heading { .. }));
        let starts: Vec<usize> =
            parser::events(&text).filter(|(event, _)| is_stand_in(event)).map(|(_, range)| range.start).collect();
        let mut keep_or_restore = |range: &Range<usize>| {
            let next = starts.get(starts.partition_point(|start| *start < range.start));
            let is_block = next.is_some_and(|start| *start < range.end);
            if !is_block {
                text.replace_range(range.clone(), &source[range.clone()]);
            }
            is_block
        };
        formulas.retain(&mut keep_or_restore);
        markers.retain(|marker| keep_or_restore(&marker.range));
        Self { text, markers, formulas }
    }

    pub fn marker_at(&self, position: usize) -> Option<&Marker> {
        let marker = self.markers.get(self.markers.partition_point(|marker| marker.range.end <= position))?;
        (marker.range.start <= position).then_some(marker)
    }
}

/// Overwrites a range with `opening` and then spaces. Its line ends stay, with the quote markers after them.
fn overwrite(text: &mut String, range: Range<usize>, opening: &str) {
    let (mut replacement, mut in_margin) = (String::with_capacity(range.len()), false);
    for (index, byte) in text[range.clone()].bytes().enumerate() {
        in_margin = byte == b'\n' || (in_margin && b" \t>".contains(&byte));
        replacement.push(char::from(if in_margin { byte } else { *opening.as_bytes().get(index).unwrap_or(&b' ') }));
    }
    text.replace_range(range, &replacement);
}
