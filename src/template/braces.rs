//! Braces that are probably slips: a tag with one brace on each side, and a formula whose braces don't match.

use std::ops::Range;

use super::blocks::Layout;
use crate::markdown::{around, covers};

/// How formulas start and end. The longer spelling comes first.
const DELIMITERS: [(&str, &str); 4] = [("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")];

pub struct Braces<'a> {
    text: &'a str,
    tags: &'a [Range<usize>],
    layout: &'a Layout,
    /// As the author meant them. A Markdown parser takes one whose braces don't match for plain text.
    formulas: Vec<Range<usize>>,
}

impl<'a> Braces<'a> {
    pub fn new(text: &'a str, tags: &'a [Range<usize>], layout: &'a Layout) -> Self {
        let mut braces = Self { text, tags, layout, formulas: Vec::new() };
        braces.formulas = braces.find_formulas();
        braces
    }

    /// The last brace of `{name}}` or `{{name}}}`, outside formulas.
    pub fn strays(&self) -> Vec<Range<usize>> {
        let (mut strays, mut depth) = (Vec::new(), 0_usize);
        for (at, mark) in self.text.match_indices(['{', '}', '\n']) {
            let before = &self.text[..at];
            match mark {
                "\n" if before.ends_with('\n') => depth = 0,
                // The braces of `\{{` are text, and so are those that close them.
                "{" if before.ends_with("\\{") && covers(self.tags, at) => depth += 2,
                "{" if self.is_prose(at) => depth += 1,
                "}" if self.is_prose(at) && depth > 0 => depth -= 1,
                "}" if self.is_prose(at) && before.ends_with('}') => strays.push(at..at + 1),
                _ => {}
            }
        }
        strays.dedup_by(|next, last| next.start == last.end);
        strays
    }

    /// Each `{name}` or `{row.column}` in prose, with the name that it starts with.
    pub fn single(&self) -> Vec<(Range<usize>, &'a str)> {
        let mut found = Vec::new();
        for (at, _) in self.text.match_indices('{') {
            let rest = &self.text[at + 1..];
            let length = rest.find(|c: char| !c.is_alphanumeric() && !"_. ".contains(c)).unwrap_or(rest.len());
            let (path, after) = (rest[..length].trim(), &rest[length..]);
            // `{name}}` is a stray brace, and {ref}`…` is a role in MyST.
            let is_closed = after.strip_prefix('}').is_some_and(|after| !after.starts_with(['}', '`']));
            if is_closed && !path.contains(' ') && !self.text[..at].ends_with('\\') && self.is_prose(at) {
                found.push((at..at + length + 2, path.split('.').next().unwrap_or_default()));
            }
        }
        found
    }

    /// The formulas whose braces don't match. Text between two prices has none of TeX's marks.
    pub fn unmatched_formulas(&self) -> Vec<Range<usize>> {
        let is_tex = |formula: &Range<usize>| self.text[formula.clone()].contains(['\\', '^', '_']);
        self.formulas.iter().filter(|formula| is_tex(formula) && !self.braces_match(formula)).cloned().collect()
    }

    fn braces_match(&self, formula: &Range<usize>) -> bool {
        let (mut depth, mut is_escaped) = (0, false);
        for (offset, c) in self.text[formula.clone()].char_indices() {
            let in_tag = covers(self.tags, formula.start + offset);
            match c {
                // The tag `\{{` prints two braces.
                '{' if is_escaped && in_tag => depth += 2,
                _ if is_escaped || in_tag => {}
                '{' => depth += 1,
                '}' if depth == 0 => return false,
                '}' => depth -= 1,
                _ => {}
            }
            is_escaped = c == '\\' && !is_escaped;
        }
        depth == 0
    }

    fn find_formulas(&self) -> Vec<Range<usize>> {
        let mut formulas = Vec::new();
        let mut open: Option<(usize, &str)> = None;
        let mut taken = 0;
        for (at, _) in self.text.match_indices(['$', '\\', '\n']) {
            let (before, rest) = self.text.split_at(at);
            let is_display_math = self.is_display_math(at) && !covers(self.tags, at);
            if at < taken || !(is_display_math || self.is_text(at)) {
                continue;
            }
            // As in Pandoc, a single `$` touches its formula.
            let closes = |end: &str| rest.starts_with(end) && (end != "$" || !before.ends_with(char::is_whitespace));
            let opens = |start: &str| {
                rest.strip_prefix(start).is_some_and(|tex| start != "$" || !tex.starts_with(char::is_whitespace))
            };
            if let Some((start, end)) = open.filter(|(_, end)| closes(end)) {
                (open, taken) = (None, at + end.len());
                formulas.push(start..taken);
            } else if let Some((start, end)) = DELIMITERS.into_iter().find(|(start, _)| opens(start)) {
                // What was open was no formula, unless this is the `$` of a text inside it.
                open = open.filter(|(_, open_end)| start == "$" && *open_end != "$").or(Some((at, end)));
                taken = at + start.len();
            } else if rest.starts_with('\\') {
                taken = at + 2;
            } else if rest.starts_with("\n\n") && !is_display_math {
                open = None;
            }
        }
        formulas
    }

    /// The layout counts it as code.
    fn is_display_math(&self, at: usize) -> bool {
        let typed = around(&self.layout.code, at).map_or("", |code| self.text[code.clone()].trim_start());
        typed.starts_with("$$") || typed.starts_with("\\[")
    }

    fn is_text(&self, at: usize) -> bool {
        !covers(&self.layout.code, at) && !covers(self.tags, at) && !covers(&self.layout.raw_html, at)
    }

    fn is_prose(&self, at: usize) -> bool {
        self.is_text(at) && !covers(&self.formulas, at)
    }
}
