//! Finds what the Markdown around each marker makes of it.

use std::ops::Range;

use crate::markdown::html::{self, Token};
use crate::markdown::{Kind, LinkForm, Node, Tree};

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
pub struct Surroundings {
    pub syntax: Syntax,
    pub in_table: bool,
}

/// One for each marker. `markers` are where they start in the tree's source, in order.
pub fn find(tree: &Tree, markers: &[usize]) -> Vec<Surroundings> {
    let found = vec![Surroundings { syntax: Syntax::Prose, in_table: false }; markers.len()];
    let mut finder = Finder { body: tree.source(), markers, found };
    for definition in &tree.link_definitions {
        let colon = finder.body[definition.clone()].find("]:").unwrap_or_default();
        finder.target(definition.start + colon..definition.end);
    }
    // An inner node comes later, and so has the last word.
    tree.nodes().for_each(|node| finder.node(node));
    finder.found
}

struct Finder<'a> {
    body: &'a str,
    markers: &'a [usize],
    found: Vec<Surroundings>,
}

impl Finder<'_> {
    fn node(&mut self, node: &Node) {
        let range = node.range.clone();
        match &node.kind {
            Kind::Link(target) if target.form == LinkForm::AngleBrackets => self.set(range, &Syntax::Destination),
            Kind::Link(target) if target.form == LinkForm::Words => self.link(node, &Syntax::LinkText),
            Kind::Picture(_) => self.link(node, &Syntax::Description),
            Kind::Code(_) => self.set(range.clone(), &Syntax::CodeSpan(range)),
            Kind::CodeBlock { info, has_fences: true } => self.fenced(range, info),
            Kind::CodeBlock { .. } => self.set(range, &Syntax::CodeBlock(None)),
            // `\[{{name}}\]` is a text in brackets. Only the `x` that stands in for the text makes it look like a formula.
            Kind::Math { .. } if &self.body[range.clone()] == "\\[x\\]" => {}
            Kind::Math { .. } | Kind::Formula(_) => self.set(range, &Syntax::Math),
            Kind::InlineHtml => self.set(range, &Syntax::HtmlTag),
            Kind::HtmlBlock => self.html(range),
            Kind::Table(_) => self.within(range).iter_mut().for_each(|marker| marker.in_table = true),
            _ => {}
        }
    }

    fn within(&mut self, range: Range<usize>) -> &mut [Surroundings] {
        let first = self.markers.partition_point(|marker| *marker < range.start);
        let count = self.markers[first..].partition_point(|marker| *marker < range.end);
        &mut self.found[first..first + count]
    }

    fn set(&mut self, range: Range<usize>, syntax: &Syntax) {
        self.within(range).iter_mut().for_each(|marker| marker.syntax = syntax.clone());
    }

    fn link(&mut self, link: &Node, words: &Syntax) {
        let words_end = link.children.last().map_or(link.range.start, |last| last.range.end);
        self.set(link.range.start..words_end, words);
        self.target(words_end..link.range.end);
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
        let is_tex = matches!(info.split_whitespace().next(), Some("tex" | "latex"));
        self.set(block.clone(), &if is_tex { Syntax::Math } else { Syntax::CodeBlock(Some(block.clone())) });
        let first_line = self.body[block.clone()].find('\n').unwrap_or(block.len());
        self.set(block.start..block.start + first_line, &Syntax::InfoString);
    }

    fn html(&mut self, block: Range<usize>) {
        self.set(block.clone(), &Syntax::HtmlTag);
        let mut text = Syntax::Html;
        for (token, range) in html::scan(&self.body[block.clone()]) {
            match token {
                Token::Text(_) => self.set(block.start + range.start..block.start + range.end, &text),
                Token::Start(tag) if tag.name == "script" || tag.name == "style" => text = Syntax::Script,
                _ => text = Syntax::Html,
            }
        }
    }
}
