//! Finds the tags in a text, and the white space that each takes with it.

use std::ops::Range;

use super::blocks::{Role, TagPlace};
use super::{Call, Locate};
use crate::diagnostic::{Diagnostics, Problem};

const MAX_TAG_BYTES: usize = 4000;

#[derive(Debug)]
pub(super) struct Tag {
    pub range: Range<usize>,
    /// With the white space that goes: its whole line if it stands alone, and whatever `~` takes.
    pub extent: Range<usize>,
    /// It is the only thing on its line.
    pub stands_alone: bool,
    pub kind: Kind,
}

#[derive(Debug)]
pub(super) enum Kind {
    Inline(Call),
    Open(Call),
    /// `{{else}}`, or `{{else if …}}`.
    Else(Option<Call>),
    Close(String),
    Partial(Call),
    Comment,
    /// Braces that are only text.
    Verbatim(String),
}

pub(super) fn places(tags: &[Tag]) -> Vec<TagPlace> {
    let role = |tag: &Tag| match &tag.kind {
        _ if !tag.stands_alone => Role::Inline,
        Kind::Open(_) | Kind::Else(_) | Kind::Close(_) | Kind::Comment => Role::Line(tag.extent.clone()),
        Kind::Partial(_) => Role::Block,
        Kind::Inline(call) if call.makes_block() => Role::Block,
        _ => Role::Inline,
    };
    tags.iter().map(|tag| TagPlace { range: tag.range.clone(), role: role(tag) }).collect()
}

/// Where each tag is. One that is never closed runs to the end of its line.
pub fn tag_ranges(text: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut from) = (Vec::new(), 0);
    // Once a closer is known not to come, it isn't searched for again.
    let mut missing: Vec<&str> = Vec::new();
    while let Some(start) = text[from..].find("{{").map(|at| from + at) {
        let (before, rest) = (&text[from..start], &text[start..]);
        let mut through = |closer: &'static str| {
            let end = if missing.contains(&closer) { None } else { rest.find(closer) };
            if end.is_none() && !missing.contains(&closer) {
                missing.push(closer);
            }
            end.map(|end| end + closer.len())
        };
        let is_escaped = before.ends_with('\\') && !before.ends_with("\\\\");
        let length = match rest[2..].trim_start_matches('~') {
            _ if is_escaped => Some(2),
            _ if rest.starts_with("{{{{raw}}}}") => through("{{{{/raw}}}}"),
            inside if inside.starts_with("!--") => through("--}}"),
            inside if inside.starts_with('!') => through("}}"),
            inside => tag_length(rest, inside.starts_with('{')),
        };
        from = start + length.unwrap_or_else(|| rest.find('\n').unwrap_or(rest.len()));
        ranges.push(start - usize::from(is_escaped)..from);
    }
    ranges
}

fn tag_length(rest: &str, is_triple: bool) -> Option<usize> {
    let (bytes, mut in_quotes) = (rest.as_bytes(), false);
    for at in 2 + usize::from(is_triple)..bytes.len().min(MAX_TAG_BYTES) {
        match &bytes[at..] {
            [b'"', ..] if bytes[at - 1] != b'\\' => in_quotes = !in_quotes,
            [b'}', b'}', b'}', ..] if is_triple && !in_quotes => return Some(at + 3),
            [b'}', b'}', ..] if !in_quotes => return Some(at + 2),
            [b'{', b'{', ..] if !in_quotes => return None,
            [b'\n', b'\n', ..] => return None,
            _ => {}
        }
    }
    None
}

/// With `has_lines`, a block tag, partial or comment on a line of its own takes that line with it.
pub(super) fn scan(text: &str, locate: Locate<'_>, has_lines: bool) -> Result<Vec<Tag>, Diagnostics> {
    let (mut tags, mut found) = (Vec::new(), Diagnostics::default());
    let is_blank = |c: char| c == ' ' || c == '\t';
    for range in tag_ranges(text) {
        let typed = &text[range.clone()];
        let Some(kind) = found.keep(classify(typed).map_err(|problem| problem.at(&locate(range.clone())))) else {
            continue;
        };
        let (before, after) =
            (text[..range.start].trim_end_matches(is_blank), text[range.end..].trim_start_matches(is_blank));
        let stands_alone =
            has_lines && (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n'));
        let mut extent = match kind {
            Kind::Inline(_) | Kind::Verbatim(_) => range.clone(),
            _ if !stands_alone => range.clone(),
            // A partial's indentation stays, and its other lines follow it.
            Kind::Partial(_) => range.start..text.len() - after.len(),
            _ => before.len()..text.len() - after.len() + usize::from(!after.is_empty()),
        };
        if typed.starts_with("{{~") {
            extent.start = before.trim_end().len();
        }
        if typed.ends_with("~}}") {
            extent.end = text.len() - after.trim_start().len();
        }
        tags.push(Tag { range, extent, stands_alone, kind });
    }
    join_mixed_blocks(text, &mut tags);
    found.or(tags)
}

/// A tag that line wrapping left alone is still part of its paragraph when the other tags of its block are.
fn join_mixed_blocks(text: &str, tags: &mut [Tag]) {
    let mut open: Vec<Vec<usize>> = Vec::new();
    for index in 0..tags.len() {
        match (&tags[index].kind, open.last_mut()) {
            (Kind::Open(_), _) => open.push(vec![index]),
            (Kind::Else(_) | Kind::Close(_), Some(block)) => block.push(index),
            _ => {}
        }
        let Some(block) = open.pop_if(|_| matches!(tags[index].kind, Kind::Close(_))) else { continue };
        if block.iter().all(|member| tags[*member].stands_alone) {
            continue;
        }
        for member in block {
            let tag = &mut tags[member];
            if std::mem::take(&mut tag.stands_alone) {
                // It takes the line break on the side of the text that it surrounds.
                let start = if matches!(tag.kind, Kind::Open(_)) {
                    tag.range.start
                } else {
                    text[..tag.range.start].trim_end().len()
                };
                let end = if matches!(tag.kind, Kind::Close(_)) {
                    tag.range.end
                } else {
                    text.len() - text[tag.range.end..].trim_start().len()
                };
                tag.extent = start..end;
            }
        }
    }
}

fn classify(tag: &str) -> Result<Kind, Problem> {
    if tag == "\\{{" {
        return Ok(Kind::Verbatim("{{".to_owned()));
    }
    if let Some(raw) = tag.strip_prefix("{{{{raw}}}}").and_then(|rest| rest.strip_suffix("{{{{/raw}}}}")) {
        return Ok(Kind::Verbatim(raw.to_owned()));
    }
    let unclosed = || {
        Problem::new("this tag is not closed")
            .hint("end it with `}}` and close its quotes; write \\{{ for braces that are only text")
    };
    let inside = tag[2..].strip_suffix("}}").ok_or_else(unclosed)?.trim_matches('~').trim();
    if inside.starts_with('!') {
        return Ok(Kind::Comment);
    }
    if tag.len() > MAX_TAG_BYTES {
        return Err(unclosed());
    }
    Ok(match inside.split_at_checked(1) {
        Some(("#", rest)) => Kind::Open(Call::parse_opening(rest.trim())?),
        Some(("/", name)) => Kind::Close(name.trim().to_owned()),
        Some((">", rest)) => Kind::Partial(Call::parse_partial(rest)?),
        _ if inside == "else" || inside == "^" => Kind::Else(None),
        _ => match inside.strip_prefix("else ") {
            Some(chained) => Kind::Else(Some(Call::parse_opening(chained.trim())?)),
            None => Kind::Inline(Call::parse(inside)?),
        },
    })
}
