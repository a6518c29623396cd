//! The new template: the old lesson's text, with tags in place of some of it.

use std::ops::Range;

use crate::lesson::front_matter::{self, Summary};
use crate::locale::Locale;

#[derive(Clone)]
pub struct Edit {
    /// In the old lesson.
    pub range: Range<usize>,
    pub text: String,
    /// Whether a build gives the old text back. It doesn't where a program now prints something else.
    pub keeps_text: bool,
}

/// What makes the front matter say the lesson's language and its place in the course, where it doesn't.
pub fn front_matter_edits(lesson: &str, locale: &Locale, order: Option<usize>) -> Vec<Edit> {
    let summary = Summary::of(lesson);
    let stated = summary.language.and_then(|tag| Locale::new(&tag).ok());
    let mut lines = Vec::new();
    if stated.is_none_or(|stated| stated.tag() != locale.tag()) {
        lines.push(("language:", format!("language: {}\n", locale.tag())));
    }
    lines.extend(order.map(|order| ("order:", format!("order: {order}\n"))));

    let edit = |range, text| Edit { range, text, keeps_text: true };
    let Some((yaml, _)) = front_matter::split(lesson) else {
        return vec![edit(0..0, format!("---\n{}---\n", lines.into_iter().map(|(_, line)| line).collect::<String>()))];
    };
    let place_of = |key: &str| {
        let mut start = yaml.start;
        for own in lesson[yaml.clone()].split_inclusive('\n') {
            if own.starts_with(key) {
                return start..start + own.len();
            }
            start += own.len();
        }
        yaml.end..yaml.end
    };
    lines.into_iter().map(|(key, line)| edit(place_of(key), line)).collect()
}

pub struct Template {
    pub text: String,
    /// For each edit that adds or takes lines: where it ends in the old lesson, and the lines gained up to there.
    shifts: Vec<(usize, isize)>,
}

impl Template {
    pub fn new<'a>(lesson: &str, edits: impl Iterator<Item = &'a Edit>) -> Self {
        let mut edits: Vec<&Edit> = edits.collect();
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let line_ends = |text: &str| text.matches('\n').count() as isize;
        let (mut text, mut shifts, mut gained, mut from) = (String::new(), Vec::new(), 0, 0);
        for edit in edits {
            let Some(kept) = lesson.get(from..edit.range.start) else { continue };
            text += &with_braces_as_text(kept);
            text += &edit.text;
            from = edit.range.end;
            gained += line_ends(&edit.text) - line_ends(&lesson[edit.range.clone()]);
            shifts.push((from, gained));
        }
        Self { text: text + &with_braces_as_text(&lesson[from..]), shifts }
    }

    /// The template's line for the byte `offset`, which is on `line` of the old lesson.
    pub fn line(&self, offset: usize, line: usize) -> usize {
        let before = &self.shifts[..self.shifts.partition_point(|(end, _)| *end <= offset)];
        line.saturating_add_signed(before.last().map_or(0, |(_, gained)| *gained))
    }
}

/// Escapes each `{{`, so that the old lesson's own braces open no tag.
fn with_braces_as_text(text: &str) -> String {
    let mut parts = text.split("{{");
    let mut escaped = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        // A backslash of the text would undo ours. An empty comment parts them, and takes its space with it.
        if escaped.ends_with('\\') {
            escaped += " {{~!}}";
        }
        escaped += "\\{{";
        escaped += part;
    }
    escaped
}
