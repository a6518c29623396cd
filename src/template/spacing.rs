//! The white space that each tag takes with it.
//!
//! The rules are Handlebars': `~` takes all on its side, and a block tag, a comment or a partial alone on its line
//! takes that line. The crate applies them too, but it doesn't say what it took, and the Markdown must be read without it.

use std::ops::Range;

use super::blocks::{Role, TagPlace};
use super::tag::{BlockKind, Kind, Tag};

pub const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Debug)]
pub struct SpacedTag {
    pub tag: Tag,
    /// With the white space that goes.
    pub extent: Range<usize>,
    /// It is no part of a paragraph.
    pub stands_alone: bool,
    /// For an opening tag: the white space that its block's tags took, and that a loop needs between its items.
    pub between: String,
    /// It is no part of the Markdown on its line: its block holds whole paragraphs or rows, or defines a partial.
    is_apart: bool,
    /// For a closing tag: the indices of its block's tags, its own too.
    pub block: Vec<usize>,
}

/// Whether a text is a whole file, or one block of prose whose lines are all part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lines {
    OfFile,
    OfOneBlock,
}

impl SpacedTag {
    pub fn place(&self) -> TagPlace {
        let role = match &self.tag.kind {
            _ if self.is_apart => Role::Line(self.extent.clone()),
            _ if !self.stands_alone => Role::Inline,
            Kind::Open(..) | Kind::Else(_) | Kind::Close | Kind::Comment => Role::Line(self.extent.clone()),
            Kind::Partial(_) => Role::Block,
            Kind::Inline(call) if call.makes_block() => Role::Block,
            _ => Role::Inline,
        };
        TagPlace { range: self.tag.range.clone(), role }
    }

    /// Takes a block's tag out of its paragraph, and gives it Handlebars' own white space.
    pub fn set_apart(&mut self, text: &str) {
        self.extent = handlebars_spacing(text, &self.tag, true).0;
        (self.stands_alone, self.is_apart) = (true, true);
        self.between.clear();
    }
}

pub fn space(text: &str, tags: Vec<Tag>, lines: Lines) -> Vec<SpacedTag> {
    let mut spaced: Vec<SpacedTag> = Vec::with_capacity(tags.len());
    // The tags of each block that is open.
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut last_definition = None;
    for (index, tag) in tags.into_iter().enumerate() {
        let is_block_tag = matches!(tag.kind, Kind::Open(..) | Kind::Else(_) | Kind::Close);
        if matches!(tag.kind, Kind::Open(..)) {
            open.push(Vec::new());
        }
        if let Some(block) = open.last_mut().filter(|_| is_block_tag) {
            block.push(index);
        }
        let closed = open.pop_if(|_| matches!(tag.kind, Kind::Close));
        let (extent, stands_alone) = handlebars_spacing(text, &tag, is_block_tag || lines == Lines::OfFile);
        let (between, block) = (String::new(), Vec::new());
        spaced.push(SpacedTag { tag, extent, stands_alone, between, is_apart: false, block });
        let Some(block) = closed else { continue };
        let is_definition = match spaced[block[0]].tag.kind {
            Kind::Open(_, BlockKind::Definition) => true,
            Kind::Open(_, BlockKind::Partial) => last_definition > Some(block[0]),
            _ => false,
        };
        if is_definition {
            last_definition = Some(index);
            block.iter().for_each(|member| spaced[*member].is_apart = true);
        } else if lines == Lines::OfOneBlock || block.iter().any(|member| !spaced[*member].stands_alone) {
            keep_in_paragraph(text, &mut spaced, &block);
        }
        spaced[index].block = block;
    }
    spaced
}

/// A tag's extent and whether it stands alone, whatever the other tags of its block do.
fn handlebars_spacing(text: &str, tag: &Tag, may_stand_alone: bool) -> (Range<usize>, bool) {
    let range = tag.range.clone();
    let (before, after) = (text[..range.start].trim_end_matches(BLANKS), text[range.end..].trim_start_matches(BLANKS));
    let stands_alone = may_stand_alone
        && (before.is_empty() || before.ends_with('\n'))
        && (after.is_empty() || after.starts_with('\n'));
    let line_end = text.len() - after.len() + usize::from(!after.is_empty());
    let extent = match tag.kind {
        Kind::Inline(_) | Kind::Verbatim(_) => range.clone(),
        _ if !stands_alone => range.clone(),
        // A partial's indentation stays, and its other lines follow it.
        Kind::Partial(_) => range.start..line_end,
        _ => before.len()..line_end,
    };
    (with_tildes(text, &range, extent), stands_alone)
}

fn with_tildes(text: &str, tag: &Range<usize>, mut extent: Range<usize>) -> Range<usize> {
    let typed = &text[tag.clone()];
    if typed.trim_start_matches('{').starts_with('~') {
        extent.start = text[..tag.start].trim_end().len();
    }
    if typed.trim_end_matches('}').ends_with('~') {
        extent.end = text.len() - text[tag.end..].trim_start().len();
    }
    extent
}

/// A tag that line wrapping left alone is still part of its paragraph when the other tags of its block are. It takes
/// the line end inside its block and leaves the one outside, so the paragraph keeps its shape whichever branch is taken.
fn keep_in_paragraph(text: &str, tags: &mut [SpacedTag], block: &[usize]) {
    // What goes between a loop's items: the line end that closes one, and the indentation that opens the next.
    let (mut line_end, mut indentation) = ("", "");
    for (position, &index) in block.iter().enumerate() {
        if !std::mem::take(&mut tags[index].stands_alone) {
            continue;
        }
        let range = tags[index].tag.range.clone();
        let line_start = text[..range.start].trim_end_matches(BLANKS).len();
        let next_line = text[range.end..].find('\n').map_or(text.len(), |at| range.end + at + 1);
        let next_indentation = text.len() - next_line - text[next_line..].trim_start_matches(BLANKS).len();
        let shared = next_indentation.min(range.start - line_start);
        let has_line_end_before = position > 0 && tags[index - 1].extent.end < line_start;
        // A `~` on the next tag would take the line end that is left outside.
        let is_before_tilde = text[range.end..].trim_start().starts_with("{{~");
        let extent = match tags[index].tag.kind {
            Kind::Open(..) => line_start + shared..next_line + shared,
            Kind::Else(_) => line_start - usize::from(has_line_end_before)..next_line + shared,
            _ if has_line_end_before && !is_before_tilde => line_start - 1..range.end,
            _ => line_start..next_line,
        };
        let takes_line_end = extent.start < line_start;
        tags[index].extent = with_tildes(text, &range, extent);
        let typed = &text[range];
        match position {
            0 if !typed.ends_with("~}}") => indentation = &text[next_line..next_line + shared],
            1 if takes_line_end && !typed.starts_with("{{~") => line_end = "\n",
            _ => {}
        }
    }
    tags[block[0]].between = format!("{line_end}{indentation}");
}
