//! What the parser doesn't know within a sentence: comments, `\(x\)`, attributes and bare addresses. Each is found
//! here and overwritten with `%`, so that the parser gives it as plain text, which the tree then takes apart.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::addresses::bare_address;
use super::attributes::Attributes;
use super::dialects::{Meaning, foreign_tag};
use super::masked::Masked;
use super::ranges::{around, covers, merged};
use super::{math, parser};

pub(super) struct StandIn {
    pub range: Range<usize>,
    pub construct: Construct,
}

pub(super) enum Construct {
    /// From `{% comment %}` through `{% endcomment %}`.
    Comment,
    /// Between `\(` and `\)`, or `\[` and `\]`.
    Formula,
    /// Those of the picture, link, code or bracketed words before them.
    Attributes(Attributes),
    /// One of the two in Pandoc's `[words]{.class}`.
    Bracket,
    /// With what it lacks to be a destination, such as `mailto:`.
    Address(&'static str),
    /// A `[^label]` that the parser found no definition for.
    FootnoteReference,
}

/// What the parser makes of a text as it is. Each list is in order.
#[derive(Default)]
struct Parsed {
    /// The text of each paragraph, heading, item and cell.
    runs: Vec<Range<usize>>,
    code: Vec<Range<usize>>,
    /// Code, math, HTML tags, and the parts of links and footnotes that aren't words.
    not_words: Vec<Range<usize>>,
    links: Vec<Range<usize>>,
    /// Where a picture, a link or a code span ends.
    attribute_starts: Vec<usize>,
}

/// In order. `text` is `source` with its blocks masked, and gets the stand-ins.
pub(super) fn find(source: &str, masked: &Masked, text: &mut String) -> Vec<StandIn> {
    const SIGNS: [&str; 7] = ["{", "\\(", "\\[", "://", "www.", "@", "[^"];
    if !SIGNS.iter().any(|sign| source.contains(sign)) {
        return Vec::new();
    }
    let mut parsed = Parsed::of(text);
    let comments = comments(source, masked, &parsed.code);
    if !comments.is_empty() {
        for comment in &comments {
            // The lines of a formula are blank already, and must stay so.
            let line_end = |formula: &Range<usize>| {
                source[formula.end..].find('\n').map_or(source.len(), |at| formula.end + at + 1)
            };
            let start = around(&masked.formulas, comment.start).map_or(comment.start, line_end);
            overwrite(text, &(start.min(comment.end)..comment.end));
        }
        // A comment may have hidden where a paragraph or a link ends.
        parsed = Parsed::of(text);
        parsed.not_words = merged([parsed.not_words, comments.clone()].concat());
    }
    let mut found = Vec::new();
    for run in &parsed.runs {
        parsed.search(&source[..run.end], run.start, &mut found);
    }
    found.iter().for_each(|stand_in| overwrite(text, &stand_in.range));
    found.extend(comments.into_iter().map(|range| StandIn { range, construct: Construct::Comment }));
    found.sort_by_key(|stand_in| stand_in.range.start);
    found
}

fn overwrite(text: &mut String, range: &Range<usize>) {
    text.replace_range(range.clone(), &"%".repeat(range.len()));
}

/// Those that aren't a marker already, as one is whose tags have lines to themselves. A comment that is never
/// closed hides the rest, as HTML's does.
fn comments(source: &str, masked: &Masked, code: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut comments, mut opening) = (Vec::new(), None);
    for (start, _) in source.match_indices("{%") {
        const LONGEST_TAG: usize = 100;
        let rest = &source[start..source.floor_char_boundary(start + LONGEST_TAG)];
        let Some(tag) = rest.find("%}").map(|length| &rest[..length + 2]) else { continue };
        // A tag that is alone on its line was taken for any other foreign tag.
        let is_in_marker = masked.marker_at(start).is_some_and(|marker| !matches!(marker.meaning, Meaning::Foreign));
        match (foreign_tag(tag), opening) {
            (Some("comment"), None) if !is_in_marker && !covers(code, start) => opening = Some(start),
            (Some("endcomment"), Some(first)) => {
                comments.push(first..start + tag.len());
                opening = None;
            }
            _ => {}
        }
    }
    comments.extend(opening.map(|start| start..source.len()));
    comments
}

impl Parsed {
    fn of(text: &str) -> Self {
        let mut parsed = Self::default();
        let (mut run, mut in_code_block, mut words_end) = (None::<Range<usize>>, false, 0);
        let mut anchor_start = None;
        for (event, range) in parser::events(text) {
            match &event {
                Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => parsed.code.push(range.clone()),
                Event::Start(Tag::Link { .. } | Tag::Image { .. }) => parsed.links.push(range.clone()),
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    parsed.not_words.push(words_end.max(range.start)..range.end)
                }
                Event::InlineHtml(tag) if tag.starts_with("<a ") => anchor_start = Some(range.start),
                Event::InlineHtml(tag) if tag.starts_with("</a>") => {
                    parsed.links.extend(anchor_start.take().map(|start| start..range.end));
                }
                _ => {}
            }
            if matches!(event, Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_))
                || matches!(event, Event::InlineHtml(_) | Event::FootnoteReference(_))
            {
                parsed.not_words.push(range.clone());
            }
            if matches!(event, Event::Code(_) | Event::End(TagEnd::Link | TagEnd::Image)) {
                parsed.attribute_starts.push(range.end);
            }
            if !matches!(event, Event::Start(_)) {
                words_end = range.end;
            }
            if parser::is_inline(&event) && !in_code_block {
                // The parser leaves an escape's backslash out of the text that follows it.
                let start = range.start - usize::from(text[..range.start].ends_with('\\'));
                let run = run.get_or_insert(start..range.end);
                run.end = run.end.max(range.end);
            } else if !matches!(event, Event::Text(_)) {
                in_code_block = matches!(event, Event::Start(Tag::CodeBlock(_)));
                parsed.runs.extend(run.take());
            }
        }
        Self { not_words: merged(parsed.not_words), links: merged(parsed.links), ..parsed }
    }

    /// Searches one run, which starts at `at` and ends where `text` does.
    fn search(&self, text: &str, mut at: usize, found: &mut Vec<StandIn>) {
        let mut open_bracket = None;
        while let Some(c) = text[at..].chars().next() {
            if let Some(skipped) = around(&self.not_words, at) {
                at = skipped.end.min(text.len());
                continue;
            }
            let (before, rest) = text.split_at(at);
            let is_in_link = || covers(&self.links, at);
            let here = match c {
                '\\' => self.formula(before, rest),
                '{' if rest.starts_with("{:") || self.attribute_starts.binary_search(&at).is_ok() => attributes(rest),
                '[' if !is_in_link() => {
                    open_bracket = Some(at);
                    footnote_reference(rest)
                }
                ']' => match (open_bracket.take(), attributes(&rest[1..])) {
                    (Some(bracket), Some((length, _))) if !is_in_link() => {
                        found.push(StandIn { range: bracket..bracket + 1, construct: Construct::Bracket });
                        Some((1 + length, Construct::Bracket))
                    }
                    _ => None,
                },
                _ if c.is_ascii_alphanumeric() => bare_address(before, rest)
                    .filter(|_| !is_in_link())
                    .map(|(length, scheme)| (length, Construct::Address(scheme))),
                _ => None,
            };
            let is_escape = c == '\\' && rest[1..].starts_with(|next: char| next.is_ascii_punctuation());
            let length = here.as_ref().map_or(c.len_utf8() + usize::from(is_escape), |(length, _)| *length);
            if let Some((_, construct)) = here {
                open_bracket = open_bracket.filter(|bracket| *bracket < at);
                found.push(StandIn { range: at..at + length, construct });
            }
            at += length;
        }
    }

    fn formula(&self, before: &str, text: &str) -> Option<(usize, Construct)> {
        let (opening, closing) = [("\\(", "\\)"), ("\\[", "\\]")].into_iter().find(|pair| text.starts_with(pair.0))?;
        let mut escapes = text.match_indices('\\').skip(1).map(|(at, _)| at);
        let end = loop {
            let at = escapes.next()?;
            match &text[at..] {
                // TeX's line break, as in `\\[2pt]`.
                rest if rest.starts_with("\\\\") => _ = escapes.next(),
                rest if rest.starts_with(opening) => return None,
                rest if rest.starts_with(closing) => break at,
                _ => {}
            }
        };
        let (inside, after) = (&text[2..end], &text[end + 2..]);
        let is_tex = if opening == "\\(" {
            math::is_tex_in_parentheses(inside)
        } else {
            // As in `a\[i\]`, or `\[a\](b)`, which shows how a link is written.
            let is_attached = before.ends_with(|c: char| c.is_ascii_alphanumeric()) || after.starts_with(['(', '[']);
            !is_attached && math::is_tex_in_brackets(inside)
        };
        (is_tex && !covers(&self.not_words, before.len() + end)).then_some((end + 2, Construct::Formula))
    }
}

fn attributes(text: &str) -> Option<(usize, Construct)> {
    Attributes::read(text).map(|(attributes, length)| (length, Construct::Attributes(attributes)))
}

fn footnote_reference(text: &str) -> Option<(usize, Construct)> {
    let rest = text.strip_prefix("[^")?;
    let length = rest.find(|c: char| !c.is_alphanumeric() && !"-_:.".contains(c))?;
    (length > 0 && rest[length..].starts_with(']')).then_some((length + "[^]".len(), Construct::FootnoteReference))
}
