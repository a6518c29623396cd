//! Blocks that hold whole paragraphs, rows or lines of code, though their tags share lines with them:
//!
//! ```text
//! {{#each sizes}}| {{capacity}} | {{misses}} |
//! {{/each}}
//! ```

use super::blocks::Layout;
use super::spacing::{BLANKS, SpacedTag};
use super::tag::{BlockKind, Kind};

/// Sets apart the blocks with a tag that would hide a code fence from the Markdown parser.
pub fn uncover_fences(text: &str, tags: &mut [SpacedTag]) {
    let hides_fence = |tag: &SpacedTag| {
        let (before, after) = (&text[..tag.tag.range.start], &text[tag.tag.range.end..]);
        let is_fence = |fence: &str| {
            let rest = after.strip_prefix(fence).map(|rest| rest.trim_start_matches(&fence[..1]));
            rest.is_some_and(|rest| !rest.lines().next().unwrap_or_default().contains(&fence[..1]))
        };
        before.trim_end_matches(BLANKS).ends_with('\n') && (is_fence("```") || is_fence("~~~"))
    };
    set_apart(text, tags, |block| block.iter().any(|tag| hides_fence(tag)));
}

/// Sets apart the blocks whose tags lie in different passages, and says whether there were any.
pub fn free_from_passages(text: &str, tags: &mut [SpacedTag], layout: &Layout) -> bool {
    let passage_of = |tag: &SpacedTag| {
        let start = tag.tag.range.start;
        let index = layout.prose.partition_point(|passage| passage.range.end <= start);
        layout.prose.get(index).is_some_and(|passage| passage.range.start <= start).then_some(index)
    };
    set_apart(text, tags, |block| block.iter().any(|tag| passage_of(tag) != passage_of(block[0])))
}

/// A block that starts or ends inside a sentence is left as it is, since translators would get that sentence in pieces.
fn set_apart(text: &str, tags: &mut [SpacedTag], is_wanted: impl Fn(&[&SpacedTag]) -> bool) -> bool {
    let edges = edges(text, tags);
    let mut found = false;
    for closing in 0..tags.len() {
        let block = tags[closing].block.clone();
        let Some(&opening) = block.first() else { continue };
        let members: Vec<&SpacedTag> = block.iter().map(|index| &tags[*index]).collect();
        let is_helper = matches!(tags[opening].tag.kind, Kind::Open(_, BlockKind::Helper));
        if is_helper && edges[opening] && edges[closing] && is_wanted(&members) {
            block.iter().for_each(|index| tags[*index].set_apart(text));
            found = true;
        }
    }
    found
}

/// For each tag, whether only other block tags stand between it and the start or end of a line or a cell.
fn edges(text: &str, tags: &[SpacedTag]) -> Vec<bool> {
    const EDGES: [char; 2] = ['\n', '|'];
    let is_block_tag = |tag: &SpacedTag| matches!(tag.tag.kind, Kind::Open(..) | Kind::Else(_) | Kind::Close);
    let touch = |left: &SpacedTag, right: &SpacedTag| {
        let gap = &text[left.tag.range.end..right.tag.range.start];
        is_block_tag(left) && is_block_tag(right) && gap.trim_matches(BLANKS).is_empty()
    };
    let mut edges = Vec::new();
    for run in tags.chunk_by(touch) {
        let before = text[..run[0].tag.range.start].trim_end_matches(BLANKS);
        let after = text[run[run.len() - 1].tag.range.end..].trim_start_matches(BLANKS);
        let is_edge = before.is_empty() || after.is_empty() || before.ends_with(EDGES) || after.starts_with(EDGES);
        edges.extend(std::iter::repeat_n(is_edge, run.len()));
    }
    edges
}
