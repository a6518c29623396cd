//! Finds a template's Markdown blocks and its code, by parsing it with the tags masked.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag as Element, TagEnd};

use super::Place;
use super::scan::{Kind, Tag};

/// GitHub's dialect.
pub const MARKDOWN: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

/// Both in order, as byte ranges of the template.
pub(super) struct Layout {
    pub prose: Vec<(Range<usize>, Place)>,
    pub code: Vec<Range<usize>>,
}

/// The template as the Markdown parser is to see it.
struct Mask {
    text: String,
    /// For each line taken out: where it was in `text`, and its bytes in the template.
    removed: Vec<(usize, Range<usize>)>,
}

impl Mask {
    fn new(template: &str, tags: &[Tag]) -> Self {
        let mut mask = Self { text: String::with_capacity(template.len()), removed: Vec::new() };
        let mut from = 0;
        for tag in tags {
            let filler = match &tag.kind {
                Kind::Open(_) | Kind::Else(_) | Kind::Close(_) | Kind::Comment if tag.stands_alone => {
                    let line = tag.extent.start.max(from)..tag.extent.end.max(from);
                    mask.text += &template[from..line.start];
                    from = line.end;
                    mask.removed.push((mask.text.len(), line));
                    continue;
                }
                Kind::Partial(_) if tag.stands_alone => " ",
                Kind::Inline(call) if tag.stands_alone && call.makes_block() => " ",
                _ => "x",
            };
            mask.text += &template[from..tag.range.start];
            mask.text += &filler.repeat(tag.range.len());
            from = tag.range.end;
        }
        mask.text += &template[from..];
        mask
    }

    /// Blanks out what isn't prose although CommonMark takes it for that: display math, and the `:::` lines around
    /// a callout. Gives the places of the math.
    fn hide_extensions(&mut self) -> Vec<Range<usize>> {
        let (mut math, mut fences, mut opened, mut start) = (Vec::new(), Vec::new(), None, 0);
        for line in self.text.split_inclusive('\n') {
            let (range, text) = (start..start + line.len(), line.trim_start_matches([' ', '\t', '>']).trim_end());
            start = range.end;
            match opened {
                _ if text.is_empty() => opened = None,
                Some(opening) if text.contains("$$") => math.extend(opened.take().map(|_| opening..range.end)),
                None if text.starts_with("$$") && text[2..].ends_with("$$") => math.push(range),
                None if text.starts_with("$$") && !text[2..].contains("$$") => opened = Some(range.start),
                None if text.starts_with(":::") => fences.push(range),
                _ => {}
            }
        }
        for range in math.iter().chain(&fences) {
            let blank: String =
                self.text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
            self.text.replace_range(range.clone(), &blank);
        }
        math
    }

    /// The stretches of the template that a stretch of the mask stands for.
    fn pieces(&self, range: Range<usize>) -> Vec<Range<usize>> {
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
}

pub(super) fn layout(template: &str, tags: &[Tag]) -> Layout {
    let mut mask = Mask::new(template, tags);
    let math = mask.hide_extensions();
    let (mut runs, mut code) = (Vec::new(), math.into_iter().flat_map(|range| mask.pieces(range)).collect::<Vec<_>>());
    let mut run: Option<Range<usize>> = None;
    let (mut place, mut in_code_block) = (Place::Paragraph, false);
    let options = MARKDOWN | Options::ENABLE_HEADING_ATTRIBUTES | Options::ENABLE_DEFINITION_LIST;
    for (event, range) in Parser::new_ext(&mask.text, options).into_offset_iter() {
        if matches!(event, Event::Code(_) | Event::Start(Element::CodeBlock(_))) {
            code.extend(mask.pieces(range.clone()));
        }
        if is_inline(&event) && !in_code_block {
            // The parser leaves an escape's backslash out of the text that follows it.
            let start = range.start - usize::from(mask.text[..range.start].ends_with('\\'));
            run = Some(run.map_or(start..range.end, |run| run.start..run.end.max(range.end)));
            continue;
        }
        runs.extend(run.take().map(|run| (run, place)));
        match event {
            Event::Start(Element::CodeBlock(_)) => in_code_block = true,
            Event::End(TagEnd::CodeBlock) => in_code_block = false,
            Event::Start(Element::Heading { .. }) => place = Place::Heading,
            Event::Start(Element::TableCell) => place = Place::Cell,
            Event::Start(Element::HtmlBlock) if html_has_words(&mask.text[range.clone()]) => {
                runs.push((range, Place::Paragraph))
            }
            _ => place = Place::Paragraph,
        }
    }
    // Math inside a code block is part of that block.
    code.sort_by_key(|range| range.start);
    code.dedup_by(|inner, outer| inner.end <= outer.end);
    let trimmed = |piece: Range<usize>| {
        let text = template[piece.clone()].trim_start_matches([' ', '\t', '\n', '>']);
        piece.end - text.len()..piece.end - text.len() + text.trim_end().len()
    };
    let prose = runs.into_iter().flat_map(|(run, place)| mask.pieces(run).into_iter().map(move |piece| (piece, place)));
    Layout {
        prose: prose.map(|(piece, place)| (trimmed(piece), place)).filter(|(piece, _)| !piece.is_empty()).collect(),
        code,
    }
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

/// Whether a reader sees words in it, as in `<summary>Çözüm</summary>`.
fn html_has_words(html: &str) -> bool {
    let is_hidden = ["<!--", "<script", "<style", "<pre"].iter().any(|opening| html.trim_start().starts_with(opening));
    !is_hidden
        && html.split('<').filter_map(|part| part.split_once('>')).any(|(_, text)| text.contains(char::is_alphabetic))
}
