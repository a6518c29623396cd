//! Which dollars and backslashes open a formula.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::Event;

use super::lines::Line;
use super::parser;

/// The text with `%` for the dollars of `5$'dan 6$'a` and `$5–$6`. GitHub shows those as prices, and the parser
/// would take them for a formula.
pub(super) fn without_prices(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    if !text.contains('$') {
        return masked;
    }
    let is_digit = |c: char| c.is_ascii_digit();
    for (event, range) in parser::events(text) {
        let Event::InlineMath(between) = event else { continue };
        if text[..range.start].ends_with(is_digit) || text[range.end..].starts_with(is_digit) {
            masked.to_mut().replace_range(range.start..range.start + 1, "%");
            // After one of these, the second dollar may be a part of some code, a link or a tag.
            if !between.contains(['`', '<']) && !between.contains("](") {
                masked.to_mut().replace_range(range.end - 1..range.end, "%");
            }
        }
    }
    masked
}

/// Whether the text between `\(` and `\)` is TeX. Markdown also escapes parentheses that way, as in `\(see above\)`.
pub(super) fn is_tex_in_parentheses(inside: &str) -> bool {
    !inside.trim().is_empty() && (has_tex(inside) || longest_word(inside) < 3 || inside.contains(['(', '+', '<', '>']))
}

/// The same for `\[` and `\]`, which more often are only brackets, as in `\[1\]` and `\[sic\]`.
pub(super) fn is_tex_in_brackets(inside: &str) -> bool {
    let is_padded = inside.starts_with(char::is_whitespace) && inside.ends_with(char::is_whitespace);
    !inside.trim().is_empty() && (has_tex(inside) || is_padded || (longest_word(inside) == 1 && inside.is_ascii()))
}

fn has_tex(text: &str) -> bool {
    let has_command = text.split('\\').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_alphabetic()));
    has_command || text.contains(['^', '=']) || text.contains("_{")
}

fn longest_word(text: &str) -> usize {
    text.split(|c: char| !c.is_alphabetic()).map(|word| word.chars().count()).max().unwrap_or(0)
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
