//! A lesson's tree as HTML that can run no script, block by block, with the page's marks in it.

mod code;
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
use crate::markdown::{Callout, Fold, Kind, Look, Node, Target, Tree, covers, without};
use crate::publish::callouts::usual_title;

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
    tree: &'a Tree,
    marks: &'a Marks,
    links: &'a Links<'a>,
    words: &'a Words,
    id_prefix: &'a str,
    output: Output<'a>,
    markup: Markup,
    footnotes: Footnotes<'a>,
    is_in_heading: bool,
    /// HTML that waits for the end of the paragraph.
    after_block: String,
}

/// `id_prefix` keeps ids apart where two lessons share a page.
pub fn render(tree: &Tree, marks: &Marks, links: &Links<'_>, words: &Words, id_prefix: &str) -> Markup {
    let mut writer = Writer {
        tree,
        marks,
        links,
        words,
        id_prefix,
        output: Output::new(&marks.spans),
        markup: Markup { sections: vec![Section::default()], ..Markup::default() },
        footnotes: Footnotes::of(tree),
        is_in_heading: false,
        after_block: String::new(),
    };
    for block in &tree.blocks {
        writer.node(block);
        writer.end_block();
    }
    writer.output.close_all();
    writer.end_block();
    writer.write_footnotes();
    writer.end_block();
    writer.markup
}

impl<'a> Writer<'a> {
    fn end_block(&mut self) {
        self.markup.blocks.extend(self.output.take_block().filter(|html| !html.trim().is_empty()));
    }

    fn nodes(&mut self, nodes: &[Node]) {
        nodes.iter().for_each(|node| self.node(node));
    }

    fn node(&mut self, node: &Node) {
        if self.is_omitted(&node.range) {
            return;
        }
        match &node.kind {
            Kind::Paragraph => {
                self.output.open_block("p", self.block_attributes(node));
                let after = self.sentences(node);
                self.output.close();
                self.output.push(&after);
            }
            Kind::Heading { level, id } => self.heading(usize::from(*level), id, node),
            Kind::Quote => self.container("blockquote", &node.children),
            Kind::Callout(callout) => self.callout(*callout, &node.children),
            Kind::List { start, is_tight } => self.list(*start, *is_tight, &node.children),
            Kind::Definitions => self.container("dl", &node.children),
            Kind::Term => self.text_block("dt", "", node),
            Kind::Definition => self.container("dd", &node.children),
            Kind::Table(alignments) => self.table(alignments, node),
            Kind::CodeBlock { info, .. } => self.code_block(info, &self.lines(node)),
            Kind::HtmlBlock | Kind::InlineHtml => self.raw_html(&self.lines(node)),
            Kind::Formula(tex) => self.formula_block(tex, &node.range),
            Kind::Rule => self.output.push("<hr>"),
            // The notes follow the text.
            Kind::Footnote(_) => {}
            // The list, the callout or the table around them writes these.
            Kind::Item | Kind::Title | Kind::Row | Kind::Cell => self.nodes(&node.children),
            Kind::Text => {
                for part in without(&node.range, &self.marks.omitted) {
                    self.add_plain_text(&self.tree.source()[part.clone()]);
                    self.output.text(self.tree.source(), &part, None);
                }
            }
            Kind::Decoded(text) => self.inline_html(&escape(text), text, node),
            Kind::SoftBreak => self.inline_html("\n", " ", node),
            Kind::HardBreak => self.inline_html("<br>", " ", node),
            Kind::Code(code) => self.code_span(code, &node.range),
            Kind::Math { tex, is_display } => self.formula(tex, *is_display, &node.range),
            Kind::Emphasis => self.span("em", "", node),
            Kind::Strong => self.span("strong", "", node),
            Kind::Strikethrough => self.span("del", "", node),
            Kind::Link(target) => {
                let attributes = self.link_attributes(&target.destination) + &title_attribute(&target.title);
                self.span("a", &attributes, node);
            }
            Kind::Picture(target) => self.picture(target, node),
            Kind::FootnoteReference(label) => self.footnote_reference(label),
            Kind::Checkbox(is_ticked) => self.output.push(if *is_ticked { "☑ " } else { "☐ " }),
        }
    }

    fn is_omitted(&self, range: &Range<usize>) -> bool {
        let is_blank = |part: &Range<usize>| self.tree.source()[part.clone()] == *"\n";
        covers(&self.marks.omitted, range.start) && without(range, &self.marks.omitted).iter().all(is_blank)
    }

    fn lines(&self, node: &Node) -> Lines {
        Lines::of(self.tree, node, &self.marks.omitted)
    }

    fn block_attributes(&self, node: &Node) -> &'a str {
        starting_in(&self.marks.blocks, &node.range).first().map_or("", |mark| &mark.with)
    }

    fn container(&mut self, element: &'static str, blocks: &[Node]) {
        self.output.open_block(element, "");
        self.nodes(blocks);
        self.output.close();
    }

    /// Writes a block's text, and gives the HTML that is to follow it.
    fn sentences(&mut self, block: &Node) -> String {
        self.nodes(&block.children);
        self.add_plain_text(" ");
        self.output.finish_spans(block.range.end);
        std::mem::take(&mut self.after_block)
    }

    /// An element that may also hold what follows its text, as a paragraph may not.
    fn text_block(&mut self, element: &'static str, attributes: &str, block: &Node) {
        self.output.open_block(element, &format!("{attributes}{}", self.block_attributes(block)));
        let after = self.sentences(block);
        self.output.push(&after);
        self.output.close();
    }

    fn span(&mut self, element: &'static str, attributes: &str, node: &Node) {
        self.output.open_inline(element, attributes, &node.range);
        self.nodes(&node.children);
        self.output.close();
    }

    fn inline_html(&mut self, html: &str, plain: &str, node: &Node) {
        self.add_plain_text(plain);
        self.output.enter(&node.range);
        self.output.push(html);
    }

    fn list(&mut self, start: Option<u64>, is_tight: bool, items: &[Node]) {
        match start {
            None => self.output.open_block("ul", ""),
            Some(1) => self.output.open_block("ol", ""),
            Some(first) => self.output.open_block("ol", &format!(" start=\"{first}\"")),
        }
        let is_bare = |block: &&Node| is_tight && block.kind == Kind::Paragraph;
        for item in items {
            let own_text = item.children.first().filter(is_bare);
            self.output.open_block("li", own_text.map_or("", |text| self.block_attributes(text)));
            for block in &item.children {
                if is_bare(&block) {
                    let after = self.sentences(block);
                    self.output.push(&after);
                } else {
                    self.node(block);
                }
            }
            self.output.close();
        }
        self.output.close();
    }

    fn callout(&mut self, callout: Callout, children: &[Node]) {
        let class = match callout.look {
            Look::Note => "note",
            Look::Tip | Look::Solution => "tip",
            Look::Important => "important",
            Look::Warning => "warning",
            Look::Caution => "caution",
            Look::Plain => "plain",
        };
        let (element, title_element, title_class) = match callout.fold {
            Fold::Never => ("div", "div", " class=\"callout-title\""),
            Fold::Open | Fold::Closed => ("details", "summary", ""),
        };
        let state = if callout.fold == Fold::Open { " open" } else { "" };
        self.output.open_block(element, &format!(" class=\"callout {class}\"{state}"));
        match children.split_first() {
            Some((title, body)) if title.kind == Kind::Title => {
                self.text_block(title_element, title_class, title);
                self.nodes(body);
            }
            _ => {
                if let Some(title) = usual_title(callout, |phrase| self.words.get(phrase).to_owned()) {
                    self.output.push(&format!("<{title_element}{title_class}>{}</{title_element}>", escape(&title)));
                }
                self.nodes(children);
            }
        }
        self.output.close();
    }

    fn heading(&mut self, level: usize, id: &str, node: &Node) {
        let mut attributes = self.block_attributes(node).to_owned();
        let id = if id.is_empty() { String::new() } else { format!("{}{id}", self.id_prefix) };
        if !id.is_empty() {
            attributes += &attribute("id", &id);
        }
        self.output.open_block(["h1", "h2", "h3", "h4", "h5", "h6"][level - 1], &attributes);
        self.markup.sections.push(Section { level, id: id.clone(), ..Section::default() });
        self.is_in_heading = true;
        self.nodes(&node.children);
        self.is_in_heading = false;
        self.output.finish_spans(node.range.end);
        self.output.close_spans();
        if !id.is_empty() {
            // The list of sections gives the keyboard and screen readers the same links.
            let link = format!("href=\"#{}\" aria-hidden=\"true\" tabindex=\"-1\"", encode_path(&id));
            self.output.push(&format!("<a class=\"anchor\" {link}></a>"));
        }
        self.output.close();
    }

    fn picture(&mut self, target: &Target, node: &Node) {
        let description = self.tree.description(node);
        self.add_plain_text(&description);
        self.output.enter(&node.range);
        if let Some(chart) = starting_in(&self.marks.charts, &node.range).first() {
            self.output.push(&chart.with.drawing);
            self.after_block += &chart.with.footer;
        } else if let Some(address) = self.links.picture(&target.destination) {
            let mut attributes = attribute("src", &address) + &attribute("alt", &description);
            attributes += &title_attribute(&target.title);
            attributes
                .extend(target.attributes.get("id").map(|id| attribute("id", &format!("{}{id}", self.id_prefix))));
            attributes.extend(target.attributes.size().map(|size| attribute("style", &size)));
            self.output.push(&format!("<img{attributes}>"));
        } else {
            self.link_in_place_of_picture(&target.destination, &description);
        }
        if !node.caption().is_empty() {
            self.span("span", " class=\"caption\"", node);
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

fn title_attribute(title: &str) -> String {
    if title.is_empty() { String::new() } else { attribute("title", title) }
}
