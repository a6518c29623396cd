//! Finds the Markdown blocks that translators get, and the code and math that they don't.
//!
//! The template is parsed with its tags masked, and with other tools' syntax rewritten as CommonMark of the same length.

mod container;
mod dialects;
mod html;
mod joining;
mod lines;
mod mask;
mod math;
mod shortcuts;
mod survey;
#[cfg(test)]
mod tests;

use std::ops::Range;

use pulldown_cmark::Options;

pub use container::Container;
pub use dialects::{Marker, Meaning, Outline};
pub use lines::unwrap_lines;
pub use math::{is_money, money_signs};

use mask::Mask;
use survey::{Run, Survey};

/// GitHub's dialect.
pub const MARKDOWN: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Paragraph,
    Heading,
    Cell,
    /// On the line that opens a callout, an alert or a tab.
    Title,
    /// Plain text between quotes, such as a picture's `alt`.
    Attribute,
    /// Plain text, not Markdown.
    FrontMatter,
}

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
    pub math: Vec<Range<usize>>,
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
    let mut outline = Outline::of(&mask.text);
    outline.hide_math();
    let mut survey = Survey::of(&outline.text);
    let math: Vec<_> = outline.math.iter().filter(|math| !covers(&survey.code, math.start)).cloned().collect();
    let runs = survey.take_runs(&outline);
    let passages = runs.iter().flat_map(|run| passages(template, tags, &mask, run)).collect();
    let in_template = |ranges: Vec<Range<usize>>| merged(ranges).into_iter().flat_map(|at| mask.pieces(at)).collect();
    Layout {
        prose: joining::join_across_markup(template, tags, &mask, passages),
        code: in_template([survey.code, outline.ranges(|meaning| meaning == Meaning::Code), outline.math].concat()),
        math: in_template(math),
        fenced: survey.fenced.into_iter().map(|range| mask.whole(range)).collect(),
        raw_html: in_template(survey.raw_html),
    }
}

/// The same text, byte for byte as long, in which a CommonMark parser finds the blocks that other tools do. The body
/// of a MkDocs admonition or tab is a list item, a line such as `::: note` is a rule, and Liquid's code is blank.
pub fn outline(markdown: &str) -> String {
    Outline::of(markdown).text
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

/// Whether one of these ranges, which are in order, holds the position.
pub fn covers(ranges: &[Range<usize>], position: usize) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= position)).is_some_and(|range| range.start <= position)
}

/// In order, with those that overlap made one.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start < last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}
