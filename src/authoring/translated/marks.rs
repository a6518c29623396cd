//! Characters of private use, which show in a rendered text where its labels are, and where each side of a claim or a
//! condition starts and ends.

use std::ops::Range;

use crate::template::{BlockKind, Node, walk};

const LABEL_MARKS: Range<u32> = 0x10_0000..0x10_fffe;
/// Each block of a text has four, in the order of its edges.
const EDGE_MARKS: Range<u32> = 0xf_0000..0xf_fffe;
const EDGES: [Edge; 4] = [Edge::BodyStart, Edge::BodyEnd, Edge::ElseStart, Edge::ElseEnd];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    BodyStart,
    BodyEnd,
    ElseStart,
    ElseEnd,
}

/// One for each of a lesson's units.
pub fn for_labels() -> impl Iterator<Item = char> {
    LABEL_MARKS.filter_map(char::from_u32)
}

/// The unit of the label that a character stands for.
pub fn label_of(mark: char) -> Option<usize> {
    LABEL_MARKS.contains(&u32::from(mark)).then(|| (u32::from(mark) - LABEL_MARKS.start) as usize)
}

/// The edge that a character stands for, after its block's place among those of its text.
pub fn edge_of(mark: char) -> Option<(usize, Edge)> {
    let number = is_edge(mark).then(|| (u32::from(mark) - EDGE_MARKS.start) as usize)?;
    Some((number / EDGES.len(), EDGES[number % EDGES.len()]))
}

pub fn is_edge(mark: char) -> bool {
    EDGE_MARKS.contains(&u32::from(mark))
}

pub fn with_edges(nodes: &[Node]) -> Vec<Node> {
    let mut nodes = nodes.to_vec();
    if !has_loop_or_partial(&nodes) {
        mark(&mut nodes, &mut EDGE_MARKS.filter_map(char::from_u32));
    }
    nodes
}

fn mark(nodes: &mut [Node], marks: &mut impl Iterator<Item = char>) {
    for node in nodes {
        let Node::Block(block) = node else { continue };
        let [body_start, body_end, else_start, else_end] =
            EDGES.map(|_| Node::Text { text: marks.next().into_iter().collect(), in_code: block.in_code });
        mark(&mut block.body, marks);
        block.body.insert(0, body_start);
        block.body.push(body_end);
        if let Some(otherwise) = &mut block.otherwise {
            mark(otherwise, marks);
            otherwise.insert(0, else_start);
            otherwise.push(else_end);
        }
    }
}

pub fn has_loop_or_partial(nodes: &[Node]) -> bool {
    let mut found = false;
    walk(nodes, &mut |node| match node {
        Node::Block(block) => {
            found |=
                block.kind != BlockKind::Helper || !matches!(block.call.name(), "claim" | "if" | "unless" | "with");
        }
        Node::Partial { .. } => found = true,
        _ => {}
    });
    found
}
