//! Another tool's markup, such as a `{: .note }` line, divides a paragraph into several passages. A Handlebars block
//! that runs across that line can only be translated whole, so those passages are joined again.

use std::ops::Range;

use super::mask::{Mask, Nesting};
use super::{Passage, TagPlace, passages, tags_within};
use crate::markdown::Survey;

pub(super) fn join_across_markup(
    template: &str,
    tags: &[TagPlace],
    mask: &Mask,
    passages: Vec<Passage>,
) -> Vec<Passage> {
    let is_balanced = |passage: &Passage| is_balanced(template, tags_within(tags, &passage.range));
    if passages.iter().all(is_balanced) {
        return passages;
    }
    let (mut joined, mut rest) = (Vec::new(), passages.into_iter().peekable());
    for whole in plain_passages(template, tags, mask) {
        joined.extend(std::iter::from_fn(|| rest.next_if(|next| next.range.start < whole.range.start)));
        let is_part = |next: &Passage| next.range.end <= whole.range.end;
        let parts: Vec<Passage> = std::iter::from_fn(|| rest.next_if(is_part)).collect();
        if !parts.iter().all(is_balanced) && is_balanced(&whole) {
            joined.push(whole);
        } else {
            joined.extend(parts);
        }
    }
    joined.extend(rest);
    joined
}

/// Whether these tags close every block that they open, and no other.
fn is_balanced(template: &str, tags: &[TagPlace]) -> bool {
    let mut depth = 0;
    for tag in tags {
        match Nesting::of(&template[tag.range.clone()]) {
            Nesting::Opens => depth += 1,
            Nesting::Divides | Nesting::Closes if depth == 0 => return false,
            Nesting::Closes => depth -= 1,
            Nesting::Divides | Nesting::Keeps => {}
        }
    }
    depth == 0
}

/// The blocks of CommonMark, outside `:::` lines and `$$` math that has no blank line.
fn plain_passages(template: &str, tags: &[TagPlace], mask: &Mask) -> Vec<Passage> {
    let (mut plain, mut math_start, mut start) = (mask.text.clone(), None, 0);
    let mut blank = |range: Range<usize>| {
        let spaces: String = plain[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        plain.replace_range(range, &spaces);
    };
    for line in mask.text.split_inclusive('\n') {
        let (end, text) = (start + line.len(), line.trim_start_matches([' ', '\t', '>']).trim_end());
        match (math_start, text.strip_prefix("$$")) {
            _ if text.is_empty() => math_start = None,
            (Some(opening), _) if text.contains("$$") => {
                blank(opening..end);
                math_start = None;
            }
            (None, Some(rest)) if rest.ends_with("$$") => blank(start..end),
            (None, Some(rest)) if !rest.contains("$$") => math_start = Some(start),
            (None, None) if text.starts_with(":::") => blank(start..end),
            _ => {}
        }
        start = end;
    }
    Survey::runs_without_dialects(&plain).iter().flat_map(|run| passages(template, tags, mask, run)).collect()
}
