//! A text's tags, in a spelling that lets a translation's be compared with its source's.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::maps::IndexMap;
use crate::markdown::{Replacement, edit};
use crate::template::{Block, Node, tag_ranges, walk};

/// Every tag that must be kept, with its first place. All the ways of printing `x` are `{{x}}`. A name inside `with` or
/// `each` means something else than outside, so there the block is part of the spelling.
pub(super) fn all(nodes: &[Node]) -> IndexMap<String, &Span> {
    let mut found = IndexMap::default();
    for node in nodes {
        let (tag, span) = match node {
            Node::Inline { call, span, .. } => (call.printed().map(|printed| format!("{{{{{printed}}}}}")), span),
            Node::Partial { call, span, .. } => (Some(format!("{{{{> {call}}}}}")), span),
            Node::Block(block) => (Some(opening(block)), &block.span),
            _ => continue,
        };
        let Some(tag) = tag else { continue };
        let Node::Block(block) = node else {
            found.entry(tag).or_insert(span);
            continue;
        };
        let is_scope = !matches!(block.call.name(), "claim" | "if" | "unless");
        let scope = if is_scope { format!(" inside {tag}") } else { String::new() };
        found.entry(tag).or_insert(span);
        for (inner, span) in branches(block).flat_map(all) {
            found.entry(inner + &scope).or_insert(span);
        }
    }
    found
}

pub(super) fn opening(block: &Block) -> String {
    format!("{{{{#{}}}}}{}", block.call, if block.otherwise.is_some() { "…{{else}}" } else { "" })
}

pub(super) fn branches(block: &Block) -> impl Iterator<Item = &[Node]> {
    [&block.body].into_iter().chain(&block.otherwise).map(Vec::as_slice)
}

/// What one side of a block's `{{else}}` holds.
#[derive(Default)]
pub(super) struct Side {
    pub has_content: bool,
    /// In their order.
    pub tags: Vec<String>,
    pub words: String,
}

/// The two sides of each kind of block, over all the blocks that open alike.
pub(super) type Sides = IndexMap<String, [Side; 2]>;

pub(super) fn sides(nodes: &[Node]) -> Sides {
    let mut blocks = Sides::default();
    walk(nodes, &mut |node| {
        let Node::Block(block) = node else { return };
        for (side, nodes) in blocks.entry(opening(block)).or_default().iter_mut().zip(branches(block)) {
            let is_blank = |node: &Node| matches!(node, Node::Text { text, .. } if text.trim().is_empty());
            side.has_content |= !nodes.iter().all(is_blank);
            side.tags.extend(all(nodes).into_keys());
            side.words += &markdown(nodes);
        }
    });
    blocks
}

/// Stands for a tag in [`markdown`].
pub(super) const TAG: char = '\u{fffc}';

/// The text, with one character for each tag that prints something, and both sides of each block.
pub(super) fn markdown(nodes: &[Node]) -> String {
    let mut markdown = String::new();
    walk(nodes, &mut |node| match node {
        Node::Text { text, .. } => markdown += text,
        Node::Inline { .. } | Node::Partial { .. } => markdown.push(TAG),
        _ => {}
    });
    markdown
}

/// A text that isn't parsed yet, with the character that `stand_in` gives for each of its tags.
pub(super) fn replaced(text: &str, stand_in: impl Fn(&str) -> char) -> String {
    let replacement = |tag: Range<usize>| Replacement::new(tag.clone(), stand_in(&text[tag]));
    edit(text, tag_ranges(text).into_iter().map(replacement).collect()).text
}
