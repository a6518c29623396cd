//! One pass of the Markdown parser over a masked template.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::dialects::Outline;
use super::html::{self, RawFinder};
use super::{MARKDOWN, Place, covers, lines, merged};

const OPTIONS: Options = MARKDOWN.union(Options::ENABLE_HEADING_ATTRIBUTES).union(Options::ENABLE_DEFINITION_LIST);
/// Of the links and of the tags in one block, since each is searched for in its translation.
const MOST_NOTED: usize = 64;

/// The inline content of one block, or a block of HTML.
#[derive(Clone)]
pub(super) struct Run {
    pub range: Range<usize>,
    pub place: Place,
    pub is_html: bool,
    pub quote_depth: usize,
    /// The labels of its links that are written `[label]` or `[label][]`.
    pub shortcuts: Vec<String>,
    /// Its HTML tags that run over several lines.
    pub wrapped_tags: Vec<String>,
}

#[derive(Default)]
pub(super) struct Survey {
    pub runs: Vec<Run>,
    pub code: Vec<Range<usize>>,
    pub fenced: Vec<Range<usize>>,
    pub raw_html: Vec<Range<usize>>,
}

impl Run {
    fn new(range: Range<usize>, place: Place, quote_depth: usize) -> Self {
        Self { range, place, is_html: false, quote_depth, shortcuts: Vec::new(), wrapped_tags: Vec::new() }
    }

    fn add(&mut self, event: &Event<'_>, typed: &str, mut end: usize) {
        match event {
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                if matches!(link_type, LinkType::Shortcut | LinkType::Collapsed) && self.shortcuts.len() < MOST_NOTED {
                    self.shortcuts.push(id.to_string());
                }
                // The parser's range leaves out the `[]`.
                if *link_type == LinkType::Collapsed && !typed.ends_with("][]") {
                    end += 2;
                }
            }
            Event::InlineHtml(_) if typed.contains('\n') && self.wrapped_tags.len() < MOST_NOTED => {
                self.wrapped_tags.push(typed.to_owned());
            }
            _ => {}
        }
        self.range.end = self.range.end.max(end);
    }
}

impl Survey {
    pub fn of(text: &str) -> Self {
        let (mut survey, mut raw) = (Self::default(), RawFinder::new(text));
        let mut open: Option<Run> = None;
        let (mut place, mut quote_depth, mut in_code_block) = (Place::Paragraph, 0, false);
        for (event, range) in Parser::new_ext(text, OPTIONS).into_offset_iter() {
            match &event {
                Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => survey.code.push(range.clone()),
                Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => raw.search(range.clone()),
                _ => {}
            }
            if is_inline(&event) && !in_code_block {
                // The parser leaves an escape's backslash out of the text that follows it.
                let start = range.start - usize::from(text[..range.start].ends_with('\\'));
                let run = open.get_or_insert_with(|| Run::new(start..range.end, place, quote_depth));
                run.add(&event, &text[range.clone()], range.end);
                continue;
            }
            survey.runs.extend(open.take());
            place = Place::Paragraph;
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    in_code_block = true;
                    survey.fenced.extend(matches!(kind, CodeBlockKind::Fenced(_)).then_some(range));
                }
                Event::End(TagEnd::CodeBlock) => in_code_block = false,
                Event::Start(Tag::BlockQuote(_)) => quote_depth += 1,
                Event::End(TagEnd::BlockQuote(_)) => quote_depth -= 1,
                Event::Start(Tag::Heading { .. }) => place = Place::Heading,
                Event::Start(Tag::TableCell) => place = Place::Cell,
                Event::Start(Tag::HtmlBlock) if !html::is_hidden(&text[range.clone()]) => {
                    survey.runs.push(Run { is_html: true, ..Run::new(range, place, quote_depth) });
                }
                _ => {}
            }
        }
        Self { raw_html: raw.found, ..survey }
    }

    /// What translators get: the runs without what must keep its lines, and the titles on markers' lines.
    pub fn take_runs(&mut self, outline: &Outline) -> Vec<Run> {
        let text = &outline.text;
        let raw = self.raw_html.iter().filter(|range| text[(*range).clone()].contains('\n'));
        let fixed = merged(raw.chain(&outline.math).cloned().chain(outline.ranges(|_| true)).collect());
        let mut runs = Vec::new();
        for run in std::mem::take(&mut self.runs) {
            let parts = without(&run.range, &fixed);
            let is_divided = parts.len() != 1 || parts[0] != run.range;
            for range in parts.into_iter().map(|part| lines::trimmed(text, part)) {
                let part = &text[range.clone()];
                let is_markup = run.is_html || is_divided;
                if !is_markup || html::has_words(part) {
                    runs.push(Run { range, ..run.clone() });
                    continue;
                }
                for value in html::worded_attributes(part) {
                    let value = range.start + value.start..range.start + value.end;
                    runs.push(Run::new(value, Place::Attribute, run.quote_depth));
                }
            }
        }
        let not_prose = merged([&self.code[..], &self.raw_html, &outline.math].concat());
        let titles = outline.markers.iter().filter_map(|marker| marker.title.as_ref());
        let titles = titles.filter(|(title, _)| !covers(&not_prose, title.start));
        runs.extend(titles.map(|(title, place)| Run::new(title.clone(), *place, 0)));
        runs.sort_by_key(|run| run.range.start);
        runs
    }
}

/// The parts of `range` that lie outside `holes`, which are in order.
fn without(range: &Range<usize>, holes: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), range.start);
    let first = holes.partition_point(|hole| hole.end <= range.start);
    for hole in holes[first..].iter().take_while(|hole| hole.start < range.end) {
        parts.push(start..hole.start);
        start = hole.end;
    }
    parts.push(start..range.end);
    parts.retain(|part| !part.is_empty());
    parts
}

fn is_inline(event: &Event<'_>) -> bool {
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
