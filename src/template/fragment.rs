//! The text of one block, such as a front-matter text or a translation, as a template.

use std::ops::Range;

use super::blocks::{self, Layout};
use super::call::Call;
use super::node::{Node, Prose};
use super::spacing::{self, Lines};
use super::tag::{Kind, Tag};
use super::{places, syntax, tree, without_faults};
use crate::diagnostic::{Diagnostics, Span};
use crate::markdown::ProseKind;

pub struct Fragment {
    text: String,
    tags: Vec<Tag>,
}

impl Fragment {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), tags: syntax::tags(text).collect() }
    }

    /// A translation, in the shape that its source's place needs.
    pub fn fitted(translation: &str, source: &Prose) -> Self {
        let unwrapped = Self::new(&source.container.unwrapped(translation));
        let tags: Vec<Range<usize>> = unwrapped.tags.iter().map(|tag| tag.range.clone()).collect();
        let fitted = source.container.fit(&unwrapped.text, &tags);
        // Most translations fit as they are, and finding tags is the slowest step of a build.
        if fitted == unwrapped.text { unwrapped } else { Self::new(&fitted) }
    }

    pub fn typed_tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(|tag| &self.text[tag.range.clone()])
    }

    pub fn inline_calls(&self) -> impl Iterator<Item = &Call> {
        self.tags.iter().filter_map(|tag| if let Kind::Inline(call) = &tag.kind { Some(call) } else { None })
    }

    /// `span` is where it stands in its file.
    pub fn parse(self, place: ProseKind, span: &Span) -> Result<Vec<Node>, Diagnostics> {
        let Self { text, tags } = self;
        let locate = |range: Range<usize>| locate_within(&text[range], span);
        let tags = spacing::space(&text, without_faults(tags, &locate)?, Lines::OfOneBlock);
        let mut layout = Layout::default();
        if place != ProseKind::FrontMatter && may_hold_code(&text) {
            layout.code = blocks::layout(&text, &places(&tags)).code;
        }
        tree::build(&text, tags, &layout, &locate)
    }
}

/// Every way to open code or math has one of these.
fn may_hold_code(text: &str) -> bool {
    text.contains(['`', '$', '\\', '\t']) || ["~~~", "{%", "    "].iter().any(|opening| text.contains(opening))
}

/// Places a tag by searching for it, since the text was unquoted or unwrapped on its way from the file.
fn locate_within(typed: &str, span: &Span) -> Span {
    const LONGEST_SEARCHED: usize = 20_000;
    if span.range().len() > LONGEST_SEARCHED {
        return span.clone();
    }
    let found = find_within(typed, span).or_else(|| find_within(&typed.replace('"', "\\\""), span));
    found.unwrap_or_else(|| span.clone())
}

fn find_within(typed: &str, span: &Span) -> Option<Span> {
    let start = span.range().start + span.text().find(typed)?;
    Some(span.source().span(start..start + typed.len()))
}
