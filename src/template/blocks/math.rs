//! Math, which CommonMark takes for prose.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser};

use super::MARKDOWN;
use super::lines::Line;

/// As on GitHub, the dollars of `5$'dan 6$'a` and `$5–$6` open no math, although the parser takes them for that.
pub fn is_money(text: &str, math: &Range<usize>) -> bool {
    text[..math.start].ends_with(|c: char| c.is_ascii_digit())
        || text[math.end..].starts_with(|c: char| c.is_ascii_digit())
}

/// Where those dollars are, in order.
pub fn money_signs(text: &str) -> Vec<usize> {
    let mut signs = Vec::new();
    for (event, range) in Parser::new_ext(text, MARKDOWN | Options::ENABLE_MATH).into_offset_iter() {
        if matches!(event, Event::InlineMath(_)) && is_money(text, &range) {
            signs.extend([range.start, range.end - 1]);
        }
    }
    signs
}

/// Each formula that starts and ends a line, between `$$` and `$$` or `\[` and `\]`.
pub(super) fn display_math(lines: &[Line<'_>]) -> Vec<Range<usize>> {
    let (mut formulas, mut index) = (Vec::new(), 0);
    // A formula that starts within a sentence is part of it, and its closing `$$` opens nothing.
    let mut is_open_in_sentence = false;
    while let Some(line) = lines.get(index) {
        let length = if is_open_in_sentence { None } else { formula_length(&lines[index..]) };
        if let Some(length) = length {
            formulas.push(line.text_range().start..lines[index + length - 1].text_range().end);
        } else if line.text.is_empty() || line.is_fence() {
            is_open_in_sentence = false;
        } else {
            let outside_code = line.text.split('`').step_by(2);
            is_open_in_sentence ^= outside_code.map(|text| text.matches("$$").count()).sum::<usize>() % 2 == 1;
        }
        index += length.unwrap_or(1);
    }
    formulas
}

/// How many lines the formula that starts on the first one has.
fn formula_length(lines: &[Line<'_>]) -> Option<usize> {
    let (opening, closing) = match lines[0].text.strip_prefix("$$") {
        Some(rest) if rest.ends_with("$$") => return Some(1),
        Some(rest) if !rest.contains("$$") => ("$$", "$$"),
        None if lines[0].text == "\\[" => ("\\[", "\\]"),
        _ => return None,
    };
    let mut has_blank_line = false;
    for (index, line) in lines.iter().enumerate().skip(1) {
        if let Some((_, after)) = line.text.split_once(closing) {
            // Past a blank line, only a label such as `{#eq-hits}` may follow. Otherwise this is another formula.
            let is_end = after.is_empty() || after.starts_with(" {#") || after.starts_with(" (");
            let is_price = after.starts_with(|c: char| c.is_ascii_digit());
            return (is_end || !(has_blank_line || is_price)).then_some(index + 1);
        }
        if line.is_fence() || line.text == opening || (has_blank_line && line.text.starts_with('#')) {
            return None;
        }
        has_blank_line |= line.text.is_empty();
    }
    None
}
