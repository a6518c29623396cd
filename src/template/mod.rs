//! A template as a tree: Handlebars tags, text, and the Markdown blocks that translators get.

pub mod blocks;
mod braces;
mod call;
mod fragment;
mod node;
pub mod slips;
mod spacing;
mod spanning;
mod syntax;
mod tag;
mod tree;

use std::ops::Range;

pub use blocks::Container;
pub use call::{Argument, Call, Path};
pub use fragment::Fragment;
pub use node::{Block, Node, Prose, walk};
pub use slips::conflict_markers;
pub use tag::BlockKind;
pub use tag::inside as inside_of_tag;

use crate::diagnostic::{Diagnostics, Span};
use blocks::TagPlace;
use spacing::{Lines, SpacedTag};
use tag::{Kind, Tag};

/// Gives the place in a user's file of some bytes of the text being parsed.
pub type Locate<'a> = &'a dyn Fn(Range<usize>) -> Span;

/// Parses a lesson's body or a partial.
pub fn parse(text: &str, locate: Locate<'_>) -> Result<Vec<Node>, Diagnostics> {
    let mut tags = spacing::space(text, without_faults(syntax::tags(text), locate)?, Lines::OfFile);
    spanning::uncover_fences(text, &mut tags);
    let mut layout = blocks::layout(text, &places(&tags));
    if spanning::free_from_passages(text, &mut tags, &layout) {
        layout = blocks::layout(text, &places(&tags));
    }
    let slips = slips::find(text, &places(&tags), &layout, locate)?;
    let mut nodes = tree::build(text, tags, &layout, locate)?;
    nodes.extend(slips.into_iter().map(|slip| Node::Slip(Box::new(slip))));
    Ok(nodes)
}

/// Where each tag is, in any text. One that is never closed runs to the end of its line.
pub fn tag_ranges(text: &str) -> Vec<Range<usize>> {
    syntax::tags(text).map(|tag| tag.range).collect()
}

fn places(tags: &[SpacedTag]) -> Vec<TagPlace> {
    tags.iter().map(SpacedTag::place).collect()
}

/// The tags, unless some are faulty.
fn without_faults(found: impl IntoIterator<Item = Tag>, locate: Locate<'_>) -> Result<Vec<Tag>, Diagnostics> {
    let (mut tags, mut faults) = (Vec::new(), Diagnostics::default());
    for tag in found {
        match tag.kind {
            Kind::Faulty(problem) => faults.push(problem.at(&locate(tag.range))),
            _ => tags.push(tag),
        }
        if faults.is_full() {
            break;
        }
    }
    faults.or(tags)
}
