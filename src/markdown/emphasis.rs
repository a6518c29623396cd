//! Bold and italics in scripts that put no spaces between words.
//!
//! CommonMark doesn't end emphasis between punctuation and a letter, so `只有**71%**的` shows its asterisks. Such
//! emphasis is written as HTML instead, which every renderer takes.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};
use unicode_width::UnicodeWidthChar;

use super::edit::Replacement;
use super::masked::Masked;
use super::{math, parser};
use crate::maps::HashSet;

#[derive(PartialEq, Eq, Hash)]
struct Emphasis {
    range: Range<usize>,
    element: &'static str,
}

/// An HTML tag for each mark that the parser would show as it is.
pub fn mend(markdown: &str) -> Vec<Replacement> {
    let gaps = gaps(markdown);
    if gaps.is_empty() {
        return Vec::new();
    }
    // With a letter between each mark and its punctuation, the parser pairs the marks as they were meant.
    let masked = math::without_prices(&Masked::new(markdown).text).into_owned();
    let (mut padded, mut letters, mut from) = (String::new(), Vec::new(), 0);
    for gap in gaps.into_iter().filter(|gap| masked.is_char_boundary(*gap)) {
        padded += &masked[from..gap];
        letters.push(padded.len());
        padded.push('x');
        from = gap;
    }
    padded += &masked[from..];
    let unpadded = |at: usize| at - letters.partition_point(|letter| *letter < at);

    let working: HashSet<Emphasis> = emphases(&masked).collect();
    let mut replacements = Vec::new();
    for Emphasis { range, element } in emphases(&padded) {
        let (start, end) = (unpadded(range.start), unpadded(range.end));
        if !working.contains(&Emphasis { range: start..end, element }) {
            let marks = if element == "em" { 1 } else { 2 };
            replacements.push(Replacement::new(start..start + marks, format!("<{element}>")));
            replacements.push(Replacement::new(end - marks..end, format!("</{element}>")));
        }
    }
    replacements
}

/// Those that are marked with `*`, `**` or `~~`.
fn emphases(markdown: &str) -> impl Iterator<Item = Emphasis> {
    parser::events(markdown).filter_map(|(event, range)| {
        let (element, marks) = match event {
            Event::Start(Tag::Emphasis) => ("em", "*"),
            Event::Start(Tag::Strong) => ("strong", "**"),
            Event::Start(Tag::Strikethrough) => ("del", "~~"),
            _ => return None,
        };
        markdown[range.clone()].starts_with(marks).then_some(Emphasis { range, element })
    })
}

/// Each place between a run of marks and punctuation, where a letter is on the run's other side.
fn gaps(markdown: &str) -> Vec<usize> {
    let (mut gaps, mut end) = (Vec::new(), 0);
    while let Some(start) = memchr::memchr2(b'*', b'~', &markdown.as_bytes()[end..]).map(|at| end + at) {
        end = markdown.len() - markdown[start..].trim_start_matches(['*', '~']).len();
        let before = markdown[..start].chars().next_back().unwrap_or(' ');
        let after = markdown[end..].chars().next().unwrap_or(' ');
        // One asterisk beside a bracket is more likely a product, as in `价格*(1+税率)*数量`.
        let is_stuck = |punctuation: char, letter: char| {
            let is_punctuation = !punctuation.is_alphanumeric() && !punctuation.is_whitespace();
            let is_meant = end - start > 1 || "%％。、，！？：「」『』“”".contains(punctuation);
            is_punctuation && letter.is_alphanumeric() && is_meant && (is_unspaced(letter) || is_unspaced(punctuation))
        };
        if before != '\\' && is_stuck(before, after) {
            gaps.push(start);
        } else if is_stuck(after, before) {
            gaps.push(end);
        }
    }
    gaps
}

/// Chinese, Japanese, Korean, whose particles follow with no space, and Thai, Lao, Burmese and Khmer.
fn is_unspaced(c: char) -> bool {
    let is_emoji = ('\u{2190}'..'\u{2e80}').contains(&c) || ('\u{1f000}'..'\u{20000}').contains(&c);
    (c.width() == Some(2) && !is_emoji)
        || matches!(c, '\u{e00}'..'\u{f00}' | '\u{1000}'..'\u{10a0}' | '\u{1780}'..'\u{1800}')
}
