//! Writes a lesson's Markdown again, in the part of it that one tool reads as we do.
//!
//! MkDocs is no CommonMark reader: it wants four spaces under a list item and blank lines between blocks. Each tool
//! has callouts of its own or none, and all three would need a script from another host for math.

mod containers;
mod inline;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub(super) use inline::escape;

use super::ExportTool;
use crate::diagnostic::Problem;
use crate::lesson::Edition;
use crate::lesson::document::Document;
use crate::lesson::markdown::code_block;
use crate::template::MARKDOWN;
use crate::template::blocks::{Marker, Meaning, Outline};
use containers::{Block, Callout, Container, Kind};
use inline::Inline;

const OPTIONS: Options = MARKDOWN
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_MATH);

struct Writer<'a> {
    document: &'a Document,
    outline: &'a Outline,
    tool: ExportTool,
    edition: Edition<'a>,
    /// The page, and then what is open in it.
    open: Vec<Container>,
    /// The text of the block that is being read.
    inline: Inline,
    /// That of a code block or a block of HTML.
    verbatim: Option<String>,
    /// With their labels.
    footnotes: Vec<(String, String)>,
}

/// Also gives what is wrong with its formulas. The `field` of each fault is a line of its formula.
pub(super) fn rewrite(document: &Document, tool: ExportTool, edition: Edition<'_>) -> (String, Vec<Problem>) {
    let outline = Outline::exact(&document.body);
    let (open, inline) = (vec![Container::new(Kind::Page)], Inline::new(tool));
    let mut writer =
        Writer { document, outline: &outline, tool, edition, open, inline, verbatim: None, footnotes: Vec::new() };
    let mut languages = Vec::new();
    for (event, range) in Parser::new_ext(&outline.text, OPTIONS).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                writer.start_verbatim();
                languages.push(if let CodeBlockKind::Fenced(info) = kind { info.into_string() } else { String::new() });
            }
            Event::End(TagEnd::CodeBlock) => {
                let code = writer.verbatim.take().unwrap_or_default();
                writer.add_code(&languages.pop().unwrap_or_default(), &code);
            }
            event => writer.take(event, range),
        }
    }
    writer.finish()
}

impl<'a> Writer<'a> {
    fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        if let (Some(verbatim), Event::Text(text) | Event::Html(text)) = (&mut self.verbatim, &event) {
            return verbatim.push_str(text);
        }
        if self.inline.add(&event) {
            return;
        }
        match event {
            Event::End(TagEnd::Heading(level)) => self.add_heading(level as usize, range.start),
            Event::End(TagEnd::TableCell) => {
                let cell = self.inline.take_cell();
                self.add(Block::Text(cell));
            }
            Event::Start(Tag::HtmlBlock) => self.start_verbatim(),
            Event::End(TagEnd::HtmlBlock) => {
                let html = self.verbatim.take().unwrap_or_default();
                self.add(Block::Text(containers::html_block(html.trim(), self.tool)));
            }
            Event::Rule => {
                self.end_paragraph();
                match self.marker_at(range.start) {
                    Some(marker) => self.add_marker(marker),
                    None => self.add(Block::Text("***".to_owned())),
                }
            }
            Event::Start(tag) => {
                self.end_paragraph();
                if let Some(kind) = Kind::of(&tag) {
                    self.open.push(Container::new(kind));
                }
                self.inline.is_in_table |= matches!(tag, Tag::Table(_));
            }
            Event::End(TagEnd::Paragraph | TagEnd::DefinitionListTitle) => {
                self.end_paragraph();
                self.innermost().is_loose = true;
            }
            Event::End(end) => {
                self.end_paragraph();
                self.close_callouts();
                self.close();
                self.inline.is_in_table &= end != TagEnd::Table;
            }
            _ => {}
        }
    }

    fn innermost(&mut self) -> &mut Container {
        let last = self.open.len() - 1;
        &mut self.open[last]
    }

    fn add(&mut self, block: Block) {
        self.innermost().blocks.push(block);
    }

    fn end_paragraph(&mut self) {
        let text = self.inline.take();
        if !text.is_empty() {
            self.add(Block::Text(text));
        }
    }

    fn start_verbatim(&mut self) {
        self.end_paragraph();
        self.verbatim = Some(String::new());
    }

    fn add_code(&mut self, info: &str, code: &str) {
        // MkDocs knows fences only at the margin.
        if self.tool == ExportTool::MkDocs && self.open.len() > 1 {
            return self.add(Block::Indented(containers::indented("    ", code.trim_end_matches('\n'))));
        }
        let mut words = info.split(|c: char| !c.is_ascii_alphanumeric() && !"+#-_".contains(c));
        self.add(Block::Text(code_block(words.find(|word| !word.is_empty()).unwrap_or_default(), code)));
    }

    /// Each tool makes ids in its own way, so a heading gets the one that our links use.
    fn add_heading(&mut self, level: usize, start: usize) {
        let (math, headings) = (&self.outline.math, &self.document.outline.headings);
        if let Ok(index) = math.binary_search_by_key(&start, |formula| formula.start) {
            let formula = self.inline.display_math(&self.lines_of(math[index].clone()).join("\n"));
            return self.add(Block::Text(formula));
        }
        let mut text = format!("{} {}", "#".repeat(level), self.inline.take_cell());
        let heading = headings.get(headings.partition_point(|heading| heading.range.end <= start));
        if let Some(heading) = heading.filter(|heading| heading.range.start <= start && !heading.id.is_empty()) {
            text += &format!(" {{#{}}}", heading.id);
        }
        self.add(Block::Text(text));
    }

    /// Without the margin that the first of them has.
    fn lines_of(&self, range: Range<usize>) -> Vec<&'a str> {
        let body = &self.document.body;
        let margin = body[..range.start].rsplit('\n').next().unwrap_or_default().len();
        let without_margin = |(index, line): (usize, &'a str)| {
            let own = line.len() - line.trim_start_matches([' ', '\t', '>']).len();
            if index == 0 { line } else { &line[own.min(margin)..] }
        };
        body[range].split('\n').enumerate().map(without_margin).collect()
    }

    fn marker_at(&self, position: usize) -> Option<&'a Marker> {
        let markers = &self.outline.markers;
        let marker = markers.get(markers.partition_point(|marker| marker.range.end <= position))?;
        (marker.range.start <= position).then_some(marker)
    }

    fn add_marker(&mut self, marker: &Marker) {
        let body = &self.document.body;
        let title = marker.title.as_ref().map(|(title, _)| self.inline.rewrite(&body[title.clone()]));
        let callout = Callout::new(&marker.kind, title, self.edition);
        match (marker.meaning, &self.innermost().kind) {
            (Meaning::Admonition, Kind::Item) | (Meaning::Alert, Kind::Quote) => {
                self.innermost().kind = Kind::Callout(callout);
            }
            (Meaning::Opening, _) => self.open.push(Container::new(Kind::Fenced(callout))),
            (Meaning::Closing, Kind::Fenced(_)) => self.close(),
            (Meaning::Closing | Meaning::Setting, _) => {}
            (Meaning::Code, _) => {
                let lines = self.lines_of(marker.range.clone());
                if marker.kind != "comment" {
                    self.add_code(&marker.kind, &lines[1..lines.len() - 1].join("\n"));
                }
            }
            _ => self.add(Block::Text(escape(&body[marker.range.clone()]))),
        }
    }

    /// Those whose `:::` was never closed.
    fn close_callouts(&mut self) {
        while matches!(self.innermost().kind, Kind::Fenced(_)) {
            self.close();
        }
    }

    fn close(&mut self) {
        let is_nested = self.open.len() > 1;
        let Some(container) = self.open.pop_if(|_| is_nested) else { return };
        let label = if let Kind::Footnote(label) = &container.kind { Some(label.clone()) } else { None };
        let blocks = container.finish(self.tool, self.open.len());
        match label {
            Some(label) => self.footnotes.push((label, containers::join(&blocks, true))),
            None => self.innermost().blocks.extend(blocks),
        }
    }

    fn finish(mut self) -> (String, Vec<Problem>) {
        self.close_callouts();
        // mdBook warns of a note that nothing refers to.
        let notes = self.footnotes.iter().filter(|(label, _)| self.inline.footnotes.contains(label));
        self.open[0].blocks.extend(notes.map(|(_, note)| Block::Text(note.clone())));
        (containers::join(&self.open[0].blocks, true) + "\n", self.inline.faults)
    }
}
