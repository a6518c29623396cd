//! Finds what the Markdown around each marker makes of it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::template::{self, MARKDOWN};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Syntax {
    Prose,
    LinkText,
    /// A picture's description.
    Description,
    Destination,
    Title,
    /// With the whole span, backticks included.
    CodeSpan(Range<usize>),
    /// With the whole block, if it has fences.
    CodeBlock(Option<Range<usize>>),
    /// After a code block's opening fence.
    InfoString,
    Math,
    /// Between the tags of an HTML block.
    Html,
    /// Inside an HTML tag or comment.
    HtmlTag,
    /// Inside `<script>` or `<style>`.
    Script,
}

#[derive(Debug, Clone)]
pub struct Place {
    pub syntax: Syntax,
    pub in_table: bool,
}

pub struct Places {
    /// One for each marker.
    pub of_markers: Vec<Place>,
    /// Whether any word in brackets could be a link.
    pub has_link_definitions: bool,
}

/// `markers` are where the markers start, in order.
pub fn find(body: &str, markers: &[usize]) -> Places {
    let outline = template::outline(body);
    let mut finder =
        Finder { body, markers, places: vec![Place { syntax: Syntax::Prose, in_table: false }; markers.len()] };
    finder.backslash_math();
    let mut events = Parser::new_ext(&outline, MARKDOWN | Options::ENABLE_MATH).into_offset_iter();
    let mut has_link_definitions = false;
    for (_, definition) in events.reference_definitions().iter() {
        let colon = body[definition.span.clone()].find("]:").unwrap_or_default();
        finder.target(definition.span.start + colon..definition.span.end);
        has_link_definitions = true;
    }
    // What text is, for each link and picture that is open.
    let mut links: Vec<Syntax> = Vec::new();
    let mut last_end = 0;
    for (event, range) in &mut events {
        match &event {
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                links.push(Syntax::Destination);
            }
            Event::Start(Tag::Link { .. }) => links.push(Syntax::LinkText),
            Event::Start(Tag::Image { .. }) => links.push(Syntax::Description),
            Event::End(TagEnd::Link | TagEnd::Image) => {
                links.pop();
                finder.target(last_end.max(range.start)..range.end);
            }
            Event::Text(_) => links.last().into_iter().for_each(|syntax| finder.set(range.clone(), syntax)),
            Event::Code(_) => finder.set(range.clone(), &Syntax::CodeSpan(range.clone())),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                finder.set(range.clone(), &Syntax::CodeBlock(None))
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => finder.fenced(range.clone(), info),
            Event::InlineMath(_) if template::blocks::is_money(body, &range) => {}
            Event::InlineMath(_) | Event::DisplayMath(_) => finder.set(range.clone(), &Syntax::Math),
            Event::InlineHtml(_) => finder.set(range.clone(), &Syntax::HtmlTag),
            Event::Start(Tag::HtmlBlock) => finder.html(range.clone()),
            Event::Start(Tag::Table(_)) => {
                finder.within(range.clone()).iter_mut().for_each(|place| place.in_table = true)
            }
            _ => {}
        }
        if !matches!(event, Event::Start(_)) {
            last_end = range.end;
        }
    }
    if body.contains("$$") {
        template::blocks::layout(body, &[]).math.into_iter().for_each(|math| finder.set(math, &Syntax::Math));
    }
    Places { of_markers: finder.places, has_link_definitions }
}

struct Finder<'a> {
    body: &'a str,
    markers: &'a [usize],
    places: Vec<Place>,
}

impl Finder<'_> {
    fn within(&mut self, range: Range<usize>) -> &mut [Place] {
        let first = self.markers.partition_point(|marker| *marker < range.start);
        let count = self.markers[first..].partition_point(|marker| *marker < range.end);
        &mut self.places[first..first + count]
    }

    fn set(&mut self, range: Range<usize>, syntax: &Syntax) {
        self.within(range).iter_mut().for_each(|place| place.syntax = syntax.clone());
    }

    /// The part of a link after its text: `](destination "title")`.
    fn target(&mut self, range: Range<usize>) {
        self.set(range.clone(), &Syntax::Destination);
        let target = &self.body[range.clone()];
        if let Some(title) = [" \"", " '", " (", "\n\""].iter().filter_map(|opening| target.find(opening)).min() {
            self.set(range.start + title..range.end, &Syntax::Title);
        }
    }

    fn fenced(&mut self, block: Range<usize>, info: &str) {
        let is_tex = matches!(info.split_whitespace().next(), Some("math" | "tex" | "latex"));
        self.set(block.clone(), &if is_tex { Syntax::Math } else { Syntax::CodeBlock(Some(block.clone())) });
        let first_line = self.body[block.clone()].find('\n').unwrap_or(block.len());
        self.set(block.start..block.start + first_line, &Syntax::InfoString);
    }

    /// `\(…\)` and `\[…\]`, as MathJax reads them. Markdown also escapes brackets that way, so they must hold TeX.
    fn backslash_math(&mut self) {
        let body = self.body;
        for (opening, closing) in [("\\(", "\\)"), ("\\[", "\\]")] {
            let mut from = 0;
            for (end, _) in body.match_indices(closing) {
                if let Some(start) = body[from..end].rfind(opening).map(|at| from + at + opening.len()) {
                    let inside = &body[start..end];
                    if inside.contains(['\\', '^', '=']) && !inside.contains("\n\n") {
                        self.set(start..end, &Syntax::Math);
                    }
                }
                from = end;
            }
        }
    }

    fn html(&mut self, block: Range<usize>) {
        self.set(block.clone(), &Syntax::Html);
        let html = self.body[block.clone()].to_ascii_lowercase();
        let mut from = 0;
        while let Some(start) = html[from..].find('<').map(|at| from + at) {
            let tag = &html[start..];
            if !tag[1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!') {
                from = start + 1;
                continue;
            }
            from = start + if tag.starts_with("<!--") { tag.find("-->").unwrap_or(tag.len()) } else { tag_length(tag) };
            self.set(block.start + start..block.start + from, &Syntax::HtmlTag);
            if let Some(name) = ["script", "style"].into_iter().find(|name| tag[1..].starts_with(name)) {
                let end = html[from..].find(&format!("</{name}")).map_or(html.len(), |at| from + at);
                self.set(block.start + from..block.start + end, &Syntax::Script);
                from = end;
            }
        }
    }
}

/// Up to the first `>` outside quotes.
fn tag_length(tag: &str) -> usize {
    let mut quote = None;
    for (at, c) in tag.char_indices() {
        match (quote, c) {
            (None, '>') => return at,
            (None, '"' | '\'') => quote = Some(c),
            (Some(opening), _) if opening == c => quote = None,
            _ => {}
        }
    }
    tag.len()
}
