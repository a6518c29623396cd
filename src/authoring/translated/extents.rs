//! Puts a source's claims and conditions around the same words of its translation.
//!
//! A page shows one side of each, and doesn't show where that starts or ends. The reference does.

use std::ops::Range;

use super::marks::{Edge, edge_of, has_loop_or_partial};
use super::numbers::tag_of;
use super::reference::Passage;
use super::sentences;
use crate::markdown::Replacement;
use crate::template::{Block, Node, walk};

/// The block tags to insert in `page`. None goes inside one of the `numbers`.
pub fn block_tags(
    passage: &Passage<'_>,
    page: &str,
    numbers: &[Range<usize>],
    doubts: &mut Vec<String>,
) -> Vec<Replacement> {
    if has_loop_or_partial(&passage.prose.nodes) {
        doubts.push("a loop or a partial writes part of this text; put the source's tags in that part's place".into());
        return Vec::new();
    }
    let mut blocks: Vec<&Block> = Vec::new();
    walk(&passage.prose.nodes, &mut |node| {
        blocks.extend(if let Node::Block(block) = node { Some(&**block) } else { None })
    });
    let (mut source, mut edges) = (String::new(), Vec::new());
    for c in passage.text.chars() {
        match edge_of(c) {
            Some(edge) => edges.push((source.len(), edge)),
            None => source.push(c),
        }
    }

    let (mut insertions, mut earliest) = (Vec::new(), 0);
    for (at, (number, edge)) in edges {
        let Some(block) = blocks.get(number) else { continue };
        let opens = matches!(edge, Edge::BodyStart | Edge::ElseStart);
        let outside = if opens { &source[..at] } else { &source[at..] };
        let mut place = if opens { 0 } else { page.len() };
        if outside.contains(char::is_alphanumeric) {
            place = sentences::counterpart(&source, at, page);
            place = if opens { place } else { page[..place].trim_end().len() };
            doubts.push(format!("where {} starts and ends is a guess", opening(block)));
        }
        if block.otherwise.is_some() {
            doubts.push(format!("the page has one side of {}; the other is still to translate", opening(block)));
        }
        if let Some(number) = numbers.iter().find(|number| number.start < place && place < number.end) {
            place = if opens { number.start } else { number.end };
        }
        earliest = place.max(earliest);
        insertions.push(Replacement::insertion(earliest, tags_at(block, edge)));
    }
    insertions
}

/// With the side that the page doesn't show, in the source's words.
fn tags_at(block: &Block, edge: Edge) -> String {
    let closing = format!("{{{{/{}}}}}", block.call.name());
    match (edge, &block.otherwise) {
        (Edge::BodyStart, _) => opening(block),
        (Edge::ElseStart, _) => format!("{}{}{{{{else}}}}", opening(block), typed(&block.body)),
        (Edge::BodyEnd, Some(otherwise)) => format!("{{{{else}}}}{}{closing}", typed(otherwise)),
        (Edge::BodyEnd | Edge::ElseEnd, _) => closing,
    }
}

fn opening(block: &Block) -> String {
    format!("{{{{#{}}}}}", block.call)
}

/// As a template, on one line.
fn typed(nodes: &[Node]) -> String {
    let mut text = String::new();
    for node in nodes {
        match node {
            Node::Text { text: words, .. } => {
                let mut lines = words.split('\n').map(|line| line.replace("{{", "\\{{"));
                text.extend(lines.next());
                text.extend(lines.map(|line| format!(" {}", line.trim_start_matches([' ', '\t', '>']))));
            }
            Node::Inline { call, .. } => text += &tag_of(call),
            Node::Block(block) => text += &(opening(block) + &typed(&block.body) + &tags_at(block, Edge::BodyEnd)),
            Node::Partial { .. } | Node::Prose(_) | Node::Slip(_) => {}
        }
    }
    text
}
