//! A lesson's Markdown as HTML that can run no script, block by block, with the page's marks in it.

mod code;
mod dialects;
mod footnotes;
mod highlight;
mod lines;
pub mod marks;
mod output;
mod raw;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use self::footnotes::Footnotes;
use self::lines::Lines;
use self::marks::{Marks, starting_in};
use self::output::Output;
pub use self::raw::can_run_scripts;
pub use self::tables::under_table;
use super::html::{attribute, encode_path, escape};
use super::links::Links;
use super::words::Words;
use crate::maps::IndexSet;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

type Events<'a> = std::vec::IntoIter<(Event<'a>, Range<usize>)>;

#[derive(Debug, Default)]
pub struct Markup {
    /// The top-level blocks.
    pub blocks: Vec<String>,
    /// The first has no heading, and holds what comes before one.
    pub sections: Vec<Section>,
    pub remarks: IndexSet<Remark>,
}

/// Tells the author of something that the page doesn't show as it was written.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    pub message: String,
    /// The text that it is about, by which its line can be found.
    pub subject: String,
}

#[derive(Debug, Default)]
pub struct Section {
    pub level: usize,
    pub id: String,
    pub title: String,
    /// Plain, for searching.
    pub text: String,
}

struct Writer<'a> {
    markdown: &'a str,
    marks: &'a Marks,
    links: &'a Links<'a>,
    words: &'a Words,
    id_prefix: &'a str,
    output: Output<'a>,
    markup: Markup,
    footnotes: Footnotes,
    table: tables::Table,
    is_in_heading: bool,
    /// HTML that waits for the end of the paragraph.
    after_block: String,
}

/// `id_prefix` keeps ids apart where two lessons share a page.
pub fn render(markdown: &str, mut marks: Marks, links: &Links<'_>, words: &Words, id_prefix: &str) -> Markup {
    let markdown = dialects::rewrite(markdown, &mut marks, words);
    let (footnotes, text, notes) = Footnotes::take(Parser::new_ext(&markdown, OPTIONS).into_offset_iter());
    let mut writer = Writer {
        markdown: &markdown,
        marks: &marks,
        links,
        words,
        id_prefix,
        output: Output::new(&marks.spans),
        markup: Markup { sections: vec![Section::default()], ..Markup::default() },
        footnotes,
        table: tables::Table::default(),
        is_in_heading: false,
        after_block: String::new(),
    };
    writer.write(text.into_iter());
    if !notes.is_empty() {
        writer.output.open_block("ol", " class=\"footnotes\"");
        writer.write(notes.into_iter());
    }
    writer.markup
}

/// The lines of the code or HTML block that has just started.
fn take_lines(events: &mut Events<'_>, markdown: &str) -> Lines {
    let mut lines = Lines::default();
    while let Some((Event::Text(text) | Event::Html(text), source)) = events.next() {
        lines.push(&text, source, markdown);
    }
    lines
}

/// The plain text of the picture that has just started.
fn take_description(events: &mut Events<'_>) -> String {
    let (mut description, mut depth) = (String::new(), 0);
    for (event, _) in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => description += &text,
            Event::SoftBreak | Event::HardBreak => description.push(' '),
            _ => {}
        }
    }
    description
}

impl Writer<'_> {
    fn write(&mut self, mut events: Events<'_>) {
        while let Some((event, source)) = events.next() {
            let may_end_block = matches!(
                event,
                Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::BlockQuote(_))
                    | Event::End(TagEnd::List(_) | TagEnd::Table)
                    | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)
                    | Event::Rule
            );
            self.event(event, &source, &mut events);
            if may_end_block {
                self.end_block();
            }
        }
        self.output.close_all();
        self.end_block();
    }

    fn end_block(&mut self) {
        self.markup.blocks.extend(self.output.take_block().filter(|html| !html.trim().is_empty()));
    }

    fn event(&mut self, event: Event<'_>, source: &Range<usize>, events: &mut Events<'_>) {
        match event {
            Event::Start(tag) => self.start(tag, source, events),
            Event::End(tag) => self.end(tag, source),
            Event::Text(text) => {
                self.add_plain_text(&text);
                if self.markdown[source.clone()] == *text {
                    self.output.text(self.markdown, source, None);
                } else {
                    self.output.enter(source);
                    self.output.push(&escape(&text));
                }
            }
            Event::Code(code) => self.code_span(&code, source),
            Event::InlineMath(tex) => self.formula(&tex, false, source),
            Event::DisplayMath(tex) => self.formula(&tex, true, source),
            Event::Html(html) | Event::InlineHtml(html) => {
                let mut lines = Lines::default();
                lines.push(&html, source.clone(), self.markdown);
                self.raw_html(&lines);
            }
            Event::FootnoteReference(label) => self.footnote_reference(&label),
            Event::SoftBreak | Event::HardBreak => {
                self.add_plain_text(" ");
                self.output.enter(source);
                self.output.push(if event == Event::HardBreak { "<br>" } else { "\n" });
            }
            Event::Rule => self.output.push("<hr>"),
            Event::TaskListMarker(is_done) => self.output.push(if is_done { "☑ " } else { "☐ " }),
        }
    }

    fn start(&mut self, tag: Tag<'_>, source: &Range<usize>, events: &mut Events<'_>) {
        match tag {
            Tag::Paragraph => self.output.open_block("p", self.block_attributes(source)),
            Tag::Heading { level, id, .. } => self.start_heading(level, id.as_deref(), source),
            Tag::BlockQuote(_) => self.output.open_block("blockquote", ""),
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
                self.code_block(info, &take_lines(events, self.markdown), source);
            }
            Tag::HtmlBlock => self.raw_html(&take_lines(events, self.markdown)),
            Tag::List(None) => self.output.open_block("ul", ""),
            Tag::List(Some(1)) => self.output.open_block("ol", ""),
            Tag::List(Some(first)) => self.output.open_block("ol", &format!(" start=\"{first}\"")),
            Tag::Item => {
                let has_paragraphs = matches!(events.as_slice().first(), Some((Event::Start(Tag::Paragraph), _)));
                self.output.open_block("li", if has_paragraphs { "" } else { self.block_attributes(source) });
            }
            Tag::FootnoteDefinition(label) => self.start_footnote(&label),
            Tag::Table(alignments) => self.start_table(alignments, source, events),
            Tag::TableHead | Tag::TableRow => {
                (self.table.is_in_head, self.table.column) = (tag == Tag::TableHead, 0);
                if self.table.is_in_head {
                    self.output.open_block("thead", "");
                }
                self.output.open_block("tr", "");
            }
            Tag::TableCell => self.start_cell(source),
            Tag::Emphasis => self.output.open_inline("em", "", source),
            Tag::Strong => self.output.open_inline("strong", "", source),
            Tag::Strikethrough => self.output.open_inline("del", "", source),
            Tag::Link { link_type, dest_url, title, .. } => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let attributes = self.link_attributes(&format!("{scheme}{dest_url}")) + &title_attribute(&title);
                self.output.open_inline("a", &attributes, source);
            }
            Tag::Image { dest_url, title, .. } => self.picture(&dest_url, &title, &take_description(events), source),
            // The rest belong to extensions that are off.
            _ => self.output.open_inline("span", "", source),
        }
    }

    fn end(&mut self, tag: TagEnd, source: &Range<usize>) {
        match tag {
            TagEnd::Table => self.end_table(),
            TagEnd::TableHead => {
                self.output.close();
                self.output.close();
                self.output.open_block("tbody", "");
            }
            TagEnd::Heading(_) => self.end_heading(source),
            TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell => {
                self.add_plain_text(" ");
                self.output.finish_spans(source.end);
                let after = std::mem::take(&mut self.after_block);
                if tag == TagEnd::Paragraph {
                    self.output.close();
                    self.output.push(&after);
                } else {
                    self.output.push(&after);
                    self.output.close();
                }
            }
            _ => self.output.close(),
        }
    }

    fn start_heading(&mut self, level: HeadingLevel, own_id: Option<&str>, source: &Range<usize>) {
        let level = level as usize;
        let id = starting_in(&self.marks.headings, source).first().map(|mark| mark.with.as_str()).or(own_id);
        let id = id.filter(|id| !id.is_empty()).map(|id| format!("{}{id}", self.id_prefix)).unwrap_or_default();
        let mut attributes = self.block_attributes(source).to_owned();
        if !id.is_empty() {
            attributes += &attribute("id", &id);
        }
        self.output.open_block(["h1", "h2", "h3", "h4", "h5", "h6"][level - 1], &attributes);
        self.markup.sections.push(Section { level, id, ..Section::default() });
        self.is_in_heading = true;
    }

    fn end_heading(&mut self, source: &Range<usize>) {
        self.output.finish_spans(source.end);
        self.output.close_spans();
        if let Some(section) = self.markup.sections.last().filter(|section| !section.id.is_empty()) {
            // The list of sections gives the keyboard and screen readers the same links.
            let link = format!("href=\"#{}\" aria-hidden=\"true\" tabindex=\"-1\"", encode_path(&section.id));
            self.output.push(&format!("<a class=\"anchor\" {link}></a>"));
        }
        self.output.close();
        self.is_in_heading = false;
    }

    fn picture(&mut self, url: &str, title: &str, description: &str, source: &Range<usize>) {
        self.add_plain_text(description);
        self.output.enter(source);
        if let Some(chart) = starting_in(&self.marks.charts, source).first() {
            self.output.push(&chart.with.drawing);
            self.after_block += &chart.with.footer;
        } else if let Some(address) = self.links.picture(url) {
            let attributes = attribute("src", &address) + &attribute("alt", description) + &title_attribute(title);
            self.output.push(&format!("<img{attributes}>"));
        } else {
            self.link_in_place_of_picture(url, description);
        }
    }

    fn link_attributes(&mut self, url: &str) -> String {
        self.links.attributes(url, self.id_prefix).unwrap_or_else(|| {
            self.remark(url, format!("the link to `{url:.200}` is left out, since a page allows no such address"));
            String::new()
        })
    }

    fn add_plain_text(&mut self, text: &str) {
        if let Some(section) = self.markup.sections.last_mut() {
            *(if self.is_in_heading { &mut section.title } else { &mut section.text }) += text;
        }
    }

    fn remark(&mut self, subject: &str, message: String) {
        self.markup.remarks.insert(Remark { message, subject: subject.to_owned() });
    }
}

impl<'a> Writer<'a> {
    fn block_attributes(&self, source: &Range<usize>) -> &'a str {
        starting_in(&self.marks.blocks, source).first().map_or("", |mark| &mark.with)
    }
}

fn title_attribute(title: &str) -> String {
    if title.is_empty() { String::new() } else { attribute("title", title) }
}
