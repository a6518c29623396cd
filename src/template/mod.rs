//! A template as a tree: Handlebars tags, text, and the Markdown blocks that translators get.
//!
//! The `handlebars` crate parses each tag. It is not given whole files, because it takes time quadratic in their
//! length, forgets where arguments stand, and turns numbers into JSON before their formats can be applied.

pub mod blocks;
mod call;
mod scan;
pub mod slips;
mod tree;

use std::ops::Range;

pub use blocks::{Container, MARKDOWN, Place, outline, unwrap_lines};
pub use call::{Argument, Call, Path};
pub use scan::tag_ranges;

use crate::diagnostic::{Diagnostics, Span};

/// Gives the place in a user's file of some bytes of the text being parsed.
pub type Locate<'a> = &'a dyn Fn(Range<usize>) -> Span;

#[derive(Debug)]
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
    },
    Prose(Box<Prose>),
}

#[derive(Debug)]
pub struct Block {
    /// From the opening tag through the closing one.
    pub span: Span,
    pub call: Call,
    pub body: Vec<Node>,
    pub otherwise: Option<Vec<Node>>,
    pub stands_alone: bool,
}

/// One unit of translation: a paragraph, heading, list item, table cell or front-matter text.
#[derive(Debug)]
pub struct Prose {
    /// Its text on one line, which identifies it in a catalog.
    pub id: String,
    pub span: Span,
    pub place: Place,
    pub container: Container,
    /// A block of placeholders, code and punctuation alone has nothing to translate.
    pub has_words: bool,
    pub nodes: Vec<Node>,
}

/// Parses a lesson's body or a partial.
pub fn parse(text: &str, locate: Locate<'_>) -> Result<Vec<Node>, Diagnostics> {
    let tags = scan::scan(text, locate, true)?;
    let layout = blocks::layout(text, &scan::places(&tags));
    tree::build(text, tags, &layout, locate)
}

/// Parses the text of one block: a front-matter text, or a translation.
pub fn parse_fragment(text: &str, place: Place, locate: Locate<'_>) -> Result<Vec<Node>, Diagnostics> {
    let tags = scan::scan(text, locate, false)?;
    let code = if place == Place::FrontMatter { Vec::new() } else { blocks::layout(text, &scan::places(&tags)).code };
    tree::build(text, tags, &blocks::Layout { code, ..Default::default() }, locate)
}

/// Places tags by searching for them, for text that was unquoted or unwrapped on its way from the file.
pub fn locate_within<'a>(text: &'a str, span: &'a Span) -> impl Fn(Range<usize>) -> Span + 'a {
    const LONGEST_SEARCHED: usize = 20_000;
    move |range| {
        if span.range().len() > LONGEST_SEARCHED {
            return span.clone();
        }
        let typed = &text[range];
        if span.text().contains(typed) { span.narrow(typed) } else { span.narrow(&typed.replace('"', "\\\"")) }
    }
}

/// Calls `visit` on every node, outer ones first.
pub fn walk<'a>(nodes: &'a [Node], visit: &mut impl FnMut(&'a Node)) {
    for node in nodes {
        visit(node);
        match node {
            Node::Block(block) => {
                [&block.body].into_iter().chain(&block.otherwise).for_each(|nodes| walk(nodes, visit))
            }
            Node::Prose(prose) => walk(&prose.nodes, visit),
            _ => {}
        }
    }
}
