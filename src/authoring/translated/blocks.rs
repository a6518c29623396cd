//! Cuts finished Markdown into the blocks that are paired.

use std::ops::Range;

use crate::markdown::{ProseKind, lines};
use crate::template::blocks::layout;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Paragraph,
    Item,
    /// With its number of `#`, which is none if it is underlined.
    Heading(usize),
    /// With its number of cells.
    Row(usize),
    Picture,
    /// The title of a callout, or an attribute's value.
    Caption,
    /// It has nothing to translate, but shows where the page is in the lesson.
    Code,
}

impl Shape {
    /// Whether a translator may split it, or join it with its like.
    pub fn is_running_text(self) -> bool {
        matches!(self, Self::Paragraph | Self::Item)
    }
}

pub struct Block {
    pub shape: Shape,
    /// A row has one for each cell, and any other block has one.
    pub parts: Vec<Part>,
}

pub struct Part {
    pub range: Range<usize>,
    /// On one line.
    pub text: String,
}

impl Block {
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join(" | ")
    }

    pub fn start(&self) -> usize {
        self.parts[0].range.start
    }
}

/// In order, and cut where a template is cut for translators.
pub fn blocks(body: &str) -> Vec<Block> {
    let layout = layout(body, &[]);
    let mut blocks: Vec<Block> = Vec::new();
    for passage in layout.prose {
        let part = Part { range: passage.range, text: passage.id };
        let place = passage.container.place;
        if let Some(Block { shape: Shape::Row(cells), parts }) = blocks.last_mut()
            && place == ProseKind::Cell
            && body.get(parts[*cells - 1].range.end..part.range.start).is_some_and(|gap| !gap.contains('\n'))
        {
            parts.push(part);
            *cells += 1;
            continue;
        }
        let opening = body[..part.range.start].rsplit('\n').next().unwrap_or_default();
        let shape = match place {
            ProseKind::Heading => Shape::Heading(opening.matches('#').count()),
            ProseKind::Cell => Shape::Row(1),
            ProseKind::Title | ProseKind::Attribute | ProseKind::FrontMatter => Shape::Caption,
            ProseKind::Paragraph if part.text.starts_with("![") && part.text.ends_with(')') => Shape::Picture,
            ProseKind::Paragraph if lines::prefix(opening).contains(['-', '+', '*', '.', ')']) => Shape::Item,
            ProseKind::Paragraph => Shape::Paragraph,
        };
        blocks.push(Block { shape, parts: vec![part] });
    }
    for range in layout.fenced {
        blocks.push(Block { shape: Shape::Code, parts: vec![Part { text: body[range.clone()].to_owned(), range }] });
    }
    blocks.sort_by_key(Block::start);
    blocks
}
