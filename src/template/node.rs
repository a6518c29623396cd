//! The nodes of a parsed template.

use super::blocks::Container;
use super::call::Call;
use super::slips::Slip;
use super::tag::BlockKind;
use crate::diagnostic::Span;
use crate::markdown::ProseKind;

#[derive(Debug, Clone)]
pub enum Node {
    Text {
        text: String,
        in_code: bool,
    },
    /// A placeholder, or a helper with no body.
    Inline {
        span: Span,
        call: Call,
        in_code: bool,
    },
    Block(Box<Block>),
    Partial {
        span: Span,
        call: Call,
        in_code: bool,
        /// It stands alone, and its line's end is the partial's own.
        takes_line: bool,
    },
    Prose(Box<Prose>),
    /// A warning on the text, which every lesson that renders it gets.
    Slip(Box<Slip>),
}

#[derive(Debug, Clone)]
pub struct Block {
    /// From the opening tag through the closing one.
    pub span: Span,
    pub kind: BlockKind,
    pub call: Call,
    /// For `{{^name}}` this is empty, and the text is in `otherwise`.
    pub body: Vec<Node>,
    pub otherwise: Option<Vec<Node>>,
    /// Its tags are no part of a paragraph.
    pub stands_alone: bool,
    pub in_code: bool,
    /// The white space between a loop's items.
    pub between: String,
}

/// One unit of translation: a paragraph, heading, list item, table cell or front-matter text.
#[derive(Debug, Clone)]
pub struct Prose {
    /// Its text on one line, which identifies it in a catalog.
    pub id: String,
    pub span: Span,
    pub place: ProseKind,
    pub container: Container,
    /// A block of placeholders, code and punctuation alone has nothing to translate.
    pub has_words: bool,
    /// From the `{{! translators: … }}` comments before it and in it.
    pub notes: Vec<String>,
    pub nodes: Vec<Node>,
}

impl Node {
    /// The partial whose words it brings into the lesson. In code they aren't words.
    pub fn included_partial(&self) -> Option<&str> {
        match self {
            Self::Partial { call, in_code: false, .. } => Some(call.name()),
            Self::Block(block) if block.kind == BlockKind::Partial && !block.in_code => Some(block.call.name()),
            _ => None,
        }
    }
}

/// Calls `visit` on every node, outer ones first.
pub fn walk<'a>(nodes: &'a [Node], visit: &mut impl FnMut(&'a Node)) {
    for node in nodes {
        visit(node);
        match node {
            Node::Block(block) => {
                walk(&block.body, visit);
                walk(block.otherwise.as_deref().unwrap_or_default(), visit);
            }
            Node::Prose(prose) => walk(&prose.nodes, visit),
            _ => {}
        }
    }
}
