//! Slips of the hand that leave a valid template and a spoilt lesson.

use std::ops::Range;

use super::Locate;
use super::blocks::{Layout, TagPlace};
use super::braces::Braces;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::markdown::{around, covers};

struct Template<'a> {
    text: &'a str,
    tags: Vec<Range<usize>>,
    layout: &'a Layout,
}

/// A warning on a template's text.
#[derive(Debug, Clone)]
pub struct Slip {
    pub warning: Diagnostic,
    /// It is a slip only in a lesson whose experiment has this name: `{id}` may well be meant as text.
    pub if_name_exists: Option<String>,
}

/// A conflict marker is an error. The others may be meant, and are warnings.
pub fn find(text: &str, tags: &[TagPlace], layout: &Layout, locate: Locate<'_>) -> Result<Vec<Slip>, Diagnostics> {
    let template = Template { text, tags: tags.iter().map(|tag| tag.range.clone()).collect(), layout };
    let mut conflicts = Diagnostics::default();
    for marker in conflict_markers(text).into_iter().filter(|marker| !template.is_code_or_tag(marker.start)) {
        conflicts.push(conflict().at(&locate(marker)));
    }
    let braces = Braces::new(text, &template.tags, layout);
    let warning = |range, message: &str, hint: &str| {
        Problem::new(message).hint(hint).at(&locate(range)).with_severity(Severity::Warning)
    };
    let mut slips = Vec::new();
    for (range, name) in braces.single() {
        let typed = &text[range.clone()];
        let hint = format!("a tag has two on each side: {{{typed}}}; write \\{{ for a brace that is only text");
        let warning = warning(range, "this has single braces, so it is published as it is", &hint);
        slips.push(Slip { warning, if_name_exists: Some(name.to_owned()) });
    }
    let mut warn = |ranges: Vec<Range<usize>>, message: &str, hint: &str| {
        slips.extend(ranges.into_iter().map(|at| Slip { warning: warning(at, message, hint), if_name_exists: None }));
    };
    warn(
        braces.strays(),
        "this `}` closes nothing, and is published as it is",
        "a tag has two braces on each side, as in {{name}}; write \\} for a brace that is only text",
    );
    warn(
        braces.unmatched_formulas(),
        "this formula's braces don't match, so it is shown as its source",
        "give each `{` its `}`; write \\{ and \\} for braces that are shown",
    );
    warn(template.unclosed_comments("<!--", "-->"), "this comment is not closed", "end it with `-->`");
    for opening in ["{% comment", "{%- comment", "{%comment"] {
        let unclosed = template.unclosed_comments(opening, "endcomment");
        warn(unclosed, "this comment is not closed, so it hides the rest", "end it with {% endcomment %}");
    }
    warn(
        layout.fenced.iter().filter_map(|block| template.unclosed_fence(block.clone())).collect(),
        "this code block is not closed, so the text after it is shown as code",
        "end it with a line of the same fence; to show a fence inside it, make its own fences longer",
    );
    conflicts.or(slips)
}

pub fn conflict() -> Problem {
    Problem::new("a merge left its conflict markers here")
        .hint("keep one side, and remove the lines that start with <<<<<<<, ======= and >>>>>>>")
}

/// The first line of each conflict, or its last if only that is left.
pub fn conflict_markers(text: &str) -> Vec<Range<usize>> {
    let (mut markers, mut is_open, mut start) = (Vec::new(), false, 0);
    for line in text.split('\n') {
        let opens = line.starts_with("<<<<<<< ") || line == "<<<<<<<";
        let closes = line.starts_with(">>>>>>> ");
        if opens || (closes && !is_open) {
            markers.push(start..start + line.len());
        }
        is_open = opens || (is_open && !closes);
        start += line.len() + 1;
    }
    markers
}

impl Template<'_> {
    fn is_code_or_tag(&self, at: usize) -> bool {
        covers(&self.layout.code, at) || covers(&self.tags, at)
    }

    /// Those that have no end before the next one starts.
    fn unclosed_comments(&self, opening: &str, closing: &str) -> Vec<Range<usize>> {
        let in_script = |at: usize| {
            around(&self.layout.raw_html, at).is_some_and(|raw| !self.text[raw.start..].starts_with("<!--"))
        };
        let opens = |at: &usize| !self.is_code_or_tag(*at) && !self.text[..*at].ends_with('\\') && !in_script(*at);
        let starts: Vec<usize> = self.text.match_indices(opening).map(|(at, _)| at).filter(opens).collect();
        let limits = starts.iter().skip(1).copied().chain([self.text.len()]);
        let unclosed = starts.iter().zip(limits).filter(|(start, limit)| !self.text[**start..*limit].contains(closing));
        unclosed.map(|(start, _)| *start..start + opening.len()).collect()
    }

    /// Its first line, if it has no last one, or if it runs through the start of the next block.
    fn unclosed_fence(&self, block: Range<usize>) -> Option<Range<usize>> {
        let mut lines = self.text[block.clone()].lines().map(|line| line.trim_start_matches([' ', '\t', '>']));
        let opening = lines.next()?;
        let mark = opening.chars().next()?;
        let fence = &opening[..opening.len() - opening.trim_start_matches(mark).len()];
        let (mut is_closed, mut previous) = (false, opening);
        for line in lines {
            let after_tags = line.rsplit_once("}}").filter(|_| line.starts_with("{{")).map_or(line, |(_, rest)| rest);
            let language = after_tags.strip_prefix(fence).map(|rest| rest.trim_start_matches(mark).trim());
            is_closed = language == Some("");
            // After `{{else}}`, only one of the two openings is published.
            let follows_tag = previous.starts_with("{{") || line.starts_with("{{");
            if language.is_some_and(|language| !language.is_empty()) && !follows_tag {
                break;
            }
            previous = line;
        }
        (!is_closed).then(|| block.start..block.start + opening.len())
    }
}
