//! A finished lesson as a tree, in which every tool's spelling of a construct gives the same node.

mod blocks;
mod build;
mod links;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use links::Link;
pub use pulldown_cmark::Alignment;

use super::attributes::Attributes;
use super::callouts::Callout;
use super::edit::{Edited, Replacement, edit};
use super::slug::Slugs;

/// Every range in it is in bytes of its source, and each list is in order.
#[derive(Debug, Clone, Default)]
pub struct Tree {
    source: String,
    pub blocks: Vec<Node>,
    /// Each `{% comment %}`, through its end tag. No node holds any of its text.
    pub comments: Vec<Range<usize>>,
    /// Each `[label]: address`.
    pub link_definitions: Vec<Range<usize>>,
    /// Each `[^label]` whose note is missing. It is shown as text.
    pub undefined_footnotes: Vec<Range<usize>>,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub range: Range<usize>,
    pub children: Vec<Node>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    // These hold blocks.
    Quote,
    /// Its first child is a `Title`, if the author gave one.
    Callout(Callout),
    /// With its first number, if it has numbers. No blank lines part the paragraphs of a tight one.
    List {
        start: Option<u64>,
        is_tight: bool,
    },
    Item,
    /// It holds each `Term` and its `Definition`s.
    Definitions,
    Definition,
    /// With its label, in lower case.
    Footnote(String),
    /// Its first `Row` has the headings.
    Table(Vec<Alignment>),
    Row,

    // These hold the parts of a sentence.
    Paragraph,
    /// Its id is the one in `{#…}` after it, or else the one that GitHub gives it.
    Heading {
        level: u8,
        id: String,
    },
    Title,
    Term,
    Cell,

    // These hold their lines as `Text`, without the margin of a list or a quote around them.
    /// With whatever follows its opening fence.
    CodeBlock {
        info: String,
        has_fences: bool,
    },
    HtmlBlock,
    InlineHtml,

    /// Display math that is a block of its own, as TeX.
    Formula(String),
    Rule,

    // The parts of a sentence.
    /// It stands in the source letter for letter.
    Text,
    /// Text that the source spells another way, as with `&amp;`.
    Decoded(String),
    Code(String),
    Math {
        tex: String,
        is_display: bool,
    },
    Emphasis,
    Strong,
    Strikethrough,
    Link(Box<Target>),
    /// Its children are its description, or its caption.
    Picture(Box<Target>),
    /// With its label, in lower case.
    FootnoteReference(String),
    SoftBreak,
    HardBreak,
    /// A task's, and whether it is ticked.
    Checkbox(bool),
}

/// Where a link or a picture leads.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Target {
    /// Without Markdown's escapes, but still percent-encoded.
    pub destination: String,
    pub title: String,
    pub form: LinkForm,
    /// Where the destination is typed: after the words, or in its label's definition.
    pub typed_at: Option<Range<usize>>,
    pub attributes: Attributes,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LinkForm {
    /// `[words](address)` or `[words][label]`.
    #[default]
    Words,
    /// `<https://example.org>`.
    AngleBrackets,
    /// `https://example.org`.
    Bare,
}

#[derive(Debug, Clone)]
pub struct Heading<'a> {
    pub level: u8,
    pub id: &'a str,
    /// Without markup.
    pub text: String,
}

impl Node {
    fn new(kind: Kind, range: Range<usize>) -> Self {
        Self { kind, range, children: Vec::new() }
    }

    fn alt_attribute(&self) -> Option<&str> {
        let Kind::Picture(target) = &self.kind else { return None };
        target.attributes.get("alt").or_else(|| target.attributes.get("fig-alt"))
    }

    /// As in Pandoc, a picture's words are its caption when an attribute gives its description.
    pub fn caption(&self) -> &[Node] {
        if self.alt_attribute().is_some() { &self.children } else { &[] }
    }
}

impl Tree {
    pub fn parse(source: &str) -> Self {
        let mut tree = build::tree(source);
        let mut slugs = Slugs::default();
        let mut blocks = std::mem::take(&mut tree.blocks);
        each_mut(&mut blocks, &mut |node| {
            if let Kind::Heading { id, .. } = &mut node.kind
                && id.is_empty()
            {
                *id = slugs.next(&tree.heading_text(&node.children));
            }
        });
        Self { blocks, ..tree }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Every node, outer ones first.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut unvisited: Vec<&Node> = self.blocks.iter().rev().collect();
        std::iter::from_fn(move || {
            let node = unvisited.pop()?;
            unvisited.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// A translation has the same ones as its source, in the same order.
    pub fn headings(&self) -> impl Iterator<Item = Heading<'_>> {
        self.nodes().filter_map(|node| match &node.kind {
            Kind::Heading { level, id } => Some(Heading { level: *level, id, text: self.heading_text(&node.children) }),
            _ => None,
        })
    }

    /// What a reader sees of some parts of a sentence, or the lines of some code or HTML.
    pub fn text(&self, nodes: &[Node]) -> String {
        let mut text = String::new();
        self.push_text(nodes, true, &mut text);
        text
    }

    /// What stands for a picture where it can't be seen.
    pub fn description(&self, picture: &Node) -> String {
        let own = picture.alt_attribute();
        own.map_or_else(|| self.text(&picture.children).replace('\n', " "), str::to_owned)
    }

    fn heading_text(&self, nodes: &[Node]) -> String {
        let mut text = String::new();
        self.push_text(nodes, false, &mut text);
        text
    }

    fn push_text(&self, nodes: &[Node], with_pictures: bool, text: &mut String) {
        for node in nodes {
            match &node.kind {
                Kind::Text => *text += &self.source[node.range.clone()],
                Kind::Decoded(own) | Kind::Code(own) | Kind::Math { tex: own, .. } => *text += own,
                Kind::SoftBreak | Kind::HardBreak => text.push('\n'),
                Kind::InlineHtml => {}
                Kind::Picture(_) if !with_pictures => {}
                _ => self.push_text(&node.children, with_pictures, text),
            }
        }
    }

    /// Gives links other destinations, in the source too, which changes no node's meaning. Each replacement has the
    /// range of one of [`Self::links`].
    pub fn relink(&mut self, mut replacements: Vec<Replacement>) -> Edited {
        replacements.sort_by_key(|replacement| replacement.range.start);
        let edited = edit(&self.source, replacements.clone());
        each_mut(&mut self.blocks, &mut |node| {
            edited.shift(&mut node.range);
            let (Kind::Link(target) | Kind::Picture(target)) = &mut node.kind else { return };
            let Some(typed_at) = &mut target.typed_at else { return };
            if let Ok(index) = replacements.binary_search_by_key(&typed_at.start, |own| own.range.start) {
                target.destination.clone_from(&replacements[index].text);
            }
            edited.shift(typed_at);
        });
        let lists = [&mut self.comments, &mut self.link_definitions, &mut self.undefined_footnotes];
        lists.into_iter().flatten().for_each(|range| edited.shift(range));
        self.source.clone_from(&edited.text);
        edited
    }
}

fn each_mut(nodes: &mut [Node], visit: &mut impl FnMut(&mut Node)) {
    for node in nodes {
        visit(node);
        each_mut(&mut node.children, visit);
    }
}
