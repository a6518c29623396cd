//! Tidies a block whose end has come, so that the tree's readers meet one shape of it.

use super::{Kind, Node};

/// What takes the node's place: itself, nothing, or several nodes.
pub(super) fn tidy(mut node: Node, source: &str) -> Vec<Node> {
    match node.kind {
        Kind::List { start, .. } => return list(node.children, start, source),
        Kind::Callout(_) | Kind::Definition => node.children = with_paragraphs(node.children, source),
        // Nothing is left of a paragraph that was a comment.
        Kind::Paragraph if node.children.iter().all(|child| is_blank(child, source)) => return Vec::new(),
        _ => {}
    }
    vec![node]
}

fn is_blank(node: &Node, source: &str) -> bool {
    node.kind == Kind::SoftBreak
        || (node.kind == Kind::Text && source.as_bytes()[node.range.clone()].trim_ascii().is_empty())
}

/// An admonition is masked as a list item, so the parser may have put it in a list. That list is cut in two around it.
fn list(children: Vec<Node>, start: Option<u64>, source: &str) -> Vec<Node> {
    let has_paragraph = |item: &Node| item.children.iter().any(|child| child.kind == Kind::Paragraph);
    let is_tight = !children.iter().any(|child| child.kind == Kind::Item && has_paragraph(child));
    let kind = Kind::List { start, is_tight };
    let mut blocks: Vec<Node> = Vec::new();
    for mut child in children {
        if child.kind != Kind::Item {
            blocks.push(child);
            continue;
        }
        child.children = with_paragraphs(child.children, source);
        match blocks.last_mut() {
            Some(list) if list.kind == kind => {
                list.range.end = child.range.end;
                list.children.push(child);
            }
            _ => blocks.push(Node { kind: kind.clone(), range: child.range.clone(), children: vec![child] }),
        }
    }
    blocks
}

/// The parser gives the text of a tight item with no paragraph around it.
fn with_paragraphs(children: Vec<Node>, source: &str) -> Vec<Node> {
    let mut blocks = Vec::new();
    let mut children = children.into_iter().peekable();
    while let Some(first) = children.next() {
        if !is_inline(&first.kind) {
            blocks.push(first);
            continue;
        }
        let mut paragraph = Node { kind: Kind::Paragraph, range: first.range.clone(), children: vec![first] };
        while let Some(next) = children.next_if(|next| is_inline(&next.kind)) {
            paragraph.range.end = next.range.end;
            paragraph.children.push(next);
        }
        blocks.extend(tidy(paragraph, source));
    }
    blocks
}

fn is_inline(kind: &Kind) -> bool {
    use Kind::*;
    matches!(kind, Text | Decoded(_) | Code(_) | Math { .. } | InlineHtml | FootnoteReference(_) | Checkbox(_))
        || matches!(kind, Emphasis | Strong | Strikethrough | Link(_) | Picture(_) | SoftBreak | HardBreak)
}
