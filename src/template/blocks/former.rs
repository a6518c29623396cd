//! Catalogs may hold entries for blocks as plain CommonMark divides them: a title with its `!!! tip`, a paragraph
//! with its `{: .note }`. Such a translation is cut to fit, so that it and its approval stay in use.

use std::ops::Range;

use super::lines::unwrap_lines;
use super::mask::{Mask, Nesting};
use super::survey::Survey;
use super::{Passage, TagPlace, html, passages, tags_within};

/// Each part keeps a copy of the whole.
const MOST_PARTS: usize = 32;

/// The larger block that a passage is a part of.
#[derive(Debug, Clone)]
pub struct Former {
    /// Its source text in a catalog.
    pub id: String,
    /// Each part, with the markup before it.
    parts: Vec<Part>,
    ending: String,
    index: usize,
}

#[derive(Debug, Clone)]
struct Part {
    before: String,
    id: String,
}

impl Former {
    /// This passage's share of a translation of the whole, if the markup in it shows where that is.
    pub fn part_of(&self, translation: &str) -> Option<String> {
        let translation = unwrap_lines(translation);
        let mut rest = translation.strip_prefix(&self.parts[0].before)?.strip_suffix(&self.ending)?;
        let mut shares = Vec::new();
        for pair in self.parts.windows(2) {
            let (part, next) = (&pair[0], &pair[1]);
            let (share, after) = match rest.trim_start().strip_prefix(&part.id) {
                _ if !next.before.is_empty() => rest.split_once(&next.before)?,
                Some(after) if after.starts_with(' ') => (part.id.as_str(), after),
                _ => rest.split_once('\n')?,
            };
            shares.push(share);
            rest = after;
        }
        shares.push(rest);
        Some(shares[self.index].trim().to_owned()).filter(|share| !share.is_empty())
    }
}

/// Tells each passage of the block that it is a part of.
pub(super) fn link(template: &str, tags: &[TagPlace], mask: &Mask, passages: Vec<Passage>) -> Vec<Passage> {
    let (mut linked, mut rest) = (Vec::new(), passages.into_iter().peekable());
    for whole in plain_passages(template, tags, mask) {
        linked.extend(std::iter::from_fn(|| rest.next_if(|next| next.range.start < whole.range.start)));
        let is_part = |next: &Passage| next.range.end <= whole.range.end;
        let mut parts: Vec<Passage> = std::iter::from_fn(|| rest.next_if(is_part)).collect();
        let mut id = unwrap_lines(&template[whole.range.clone()]);
        // The parser's range for a closing `[link][]` stops short.
        if id.ends_with("][]") {
            id.truncate(id.len() - 2);
        }
        let is_balanced = |part: &Passage| is_balanced(template, tags_within(tags, &part.range));
        if !parts.iter().all(is_balanced) && is_balanced(&whole) {
            // A Handlebars block that runs across the parts can only be translated whole.
            parts = vec![whole];
        } else if (1..=MOST_PARTS).contains(&parts.len()) && parts[0].id != id {
            let former = describe(template, id, whole.range, &parts);
            for (index, part) in parts.iter_mut().enumerate() {
                part.container.former = Some(Former { index, ..former.clone() });
            }
        }
        linked.extend(parts);
    }
    linked.extend(rest);
    linked
}

fn describe(template: &str, id: String, whole: Range<usize>, passages: &[Passage]) -> Former {
    // The dots keep the markup's first and last line ends from being trimmed before they are unwrapped.
    let markup = |range: Range<usize>| {
        let unwrapped = unwrap_lines(&format!(".{}.", &template[range]));
        unwrapped[1..unwrapped.len() - 1].trim().to_owned()
    };
    let (mut parts, mut from) = (Vec::new(), whole.start);
    for passage in passages {
        parts.push(Part { before: markup(from..passage.range.start), id: passage.id.clone() });
        from = passage.range.end;
    }
    Former { id, parts, ending: markup(from..whole.end), index: 0 }
}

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
    let runs = Survey::of(&plain).runs;
    let worded = runs.iter().filter(|run| !run.is_html || html::has_words(&plain[run.range.clone()]));
    worded.flat_map(|run| passages(template, tags, mask, run)).collect()
}
