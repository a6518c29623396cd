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

/// What makes the front matter say the lesson's language, if it doesn't.
pub fn language_edit(lesson: &str, locale: &Locale) -> Option<Edit> {
    let line = format!("language: {}\n", locale.tag());
    let edit = |range, text| Some(Edit { range, text, keeps_text: true });
    let Some((yaml, _)) = front_matter::split(lesson) else { return edit(0..0, format!("---\n{line}---\n")) };
    let stated = Summary::of(lesson).language.and_then(|tag| Locale::new(&tag).ok());
    if stated.is_some_and(|stated| stated.tag() == locale.tag()) {
        return None;
    }
    let mut start = yaml.start;
    for own in lesson[yaml.clone()].split_inclusive('\n') {
        if own.starts_with("language:") {
            return edit(start..start + own.len(), line);
        }
        start += own.len();
    }
    edit(yaml.end..yaml.end, line)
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
