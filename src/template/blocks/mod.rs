//! Finds the Markdown blocks that translators get, and the code and math that they don't.
//!
//! The template is surveyed with its tags masked.

mod container;
mod joining;
mod mask;
mod shortcuts;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use container::Container;

use crate::markdown::{Run, Survey, lines};
use mask::Mask;

/// A Handlebars tag, as far as Markdown is concerned.
#[derive(Debug, Clone)]
pub struct TagPlace {
    pub range: Range<usize>,
    pub role: Role,
}

#[derive(Debug, Clone)]
pub enum Role {
    /// It is part of its line.
    Inline,
    /// It prints nothing, and takes these bytes, its whole line, with it.
    Line(Range<usize>),
    /// It stands alone and prints whole blocks, as a table or a partial does.
    Block,
}

/// Byte ranges of a template. Each list is in order, with no overlaps.
#[derive(Debug, Default)]
pub struct Layout {
    pub prose: Vec<Passage>,
    /// Code blocks, code spans and display math.
    pub code: Vec<Range<usize>>,
    /// The code blocks that start with a fence.
    pub fenced: Vec<Range<usize>>,
    /// HTML comments, and elements such as `<pre>` and `<script>`.
    pub raw_html: Vec<Range<usize>>,
}

/// One unit of translation.
#[derive(Debug, Clone)]
pub struct Passage {
    pub range: Range<usize>,
    /// Its text on one line, which identifies it in a catalog.
    pub id: String,
    pub container: Container,
}

pub fn layout(template: &str, tags: &[TagPlace]) -> Layout {
    let mask = Mask::new(template, tags);
    let survey = Survey::of(&mask.text);
    let passages = survey.runs.iter().flat_map(|run| passages(template, tags, &mask, run)).collect();
    let in_template = |ranges: Vec<Range<usize>>| ranges.into_iter().flat_map(|at| mask.pieces(at)).collect();
    Layout {
        prose: joining::join_across_markup(template, tags, &mask, passages),
        code: in_template(survey.code),
        fenced: survey.fenced.into_iter().map(|range| mask.whole(range)).collect(),
        raw_html: in_template(survey.raw_html),
    }
}

/// A run is several passages if tags on lines of their own divide it.
fn passages(template: &str, tags: &[TagPlace], mask: &Mask, run: &Run) -> Vec<Passage> {
    let mut passages = Vec::new();
    for piece in mask.pieces(run.range.clone()) {
        let range = lines::trimmed(template, piece);
        if !range.is_empty() {
            let id = lines::unwrap_quoted(&template[range.clone()], run.quote_depth);
            let container = Container::new(template, range.clone(), tags_within(tags, &range), run);
            passages.push(Passage { range, id, container });
        }
    }
    passages
}

fn tags_within<'a>(tags: &'a [TagPlace], range: &Range<usize>) -> &'a [TagPlace] {
    let before = |position: usize| tags.partition_point(|tag| tag.range.start < position);
    &tags[before(range.start)..before(range.end)]
}
