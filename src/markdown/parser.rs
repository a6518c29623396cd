//! The parser, with the one set of options that it is ever given.

use pulldown_cmark::{BrokenLinkCallback, Event, OffsetIter, Options, Parser, Tag, TagEnd};

/// GitHub's Markdown, with `{#id}` after a heading and with definition lists.
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_DEFINITION_LIST);

pub(super) fn events(text: &str) -> OffsetIter<'_> {
    Parser::new_ext(text, OPTIONS).into_offset_iter()
}

/// For a part of a lesson. `define` is asked for the address of each label that the part doesn't define.
pub(super) fn events_with_labels<'a, F: BrokenLinkCallback<'a>>(text: &'a str, define: F) -> OffsetIter<'a, F> {
    Parser::new_with_broken_link_callback(text, OPTIONS, Some(define)).into_offset_iter()
}

/// Whether an event is a part of a sentence. The parser gives a code block's lines as such events too.
pub(super) fn is_inline(event: &Event<'_>) -> bool {
    let is_span = |end: TagEnd| {
        matches!(end, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
    };
    match event {
        Event::Start(element) => is_span(element.to_end()),
        Event::End(end) => is_span(*end),
        Event::Html(_) | Event::Rule | Event::TaskListMarker(_) => false,
        _ => true,
    }
}

/// Whether a line would open a list, a heading or another block, or underline the line above it.
pub fn opens_block(line: &str) -> bool {
    if !line.starts_with(|c: char| c.is_ascii_punctuation() || c.is_ascii_digit()) {
        return false;
    }
    match events(line).next() {
        Some((Event::Start(Tag::Paragraph), _)) => line.chars().all(|c| c == '=') || line.chars().all(|c| c == '-'),
        Some((Event::Start(Tag::HtmlBlock), _)) => line.starts_with("<!--") && !line.contains("-->"),
        _ => true,
    }
}

pub fn opens_html_block(text: &str) -> bool {
    matches!(events(text).next(), Some((Event::Start(Tag::HtmlBlock), _)))
}

/// Where the HTML tag ends that a paragraph starts with.
pub fn first_tag_end(paragraph: &str) -> Option<usize> {
    match events(paragraph).nth(1)? {
        (Event::InlineHtml(_), range) => Some(range.end),
        _ => None,
    }
}
