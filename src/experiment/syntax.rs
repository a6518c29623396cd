//! What to say of a file that isn't TOML.

use std::sync::Arc;

use toml::de::{DeTable, Error};

use crate::diagnostic::{Diagnostics, Problem, Source, Span};

/// How many lines with text can lie between an open bracket's last item and where the parser gives up.
const LINES_TRIED: usize = 4;

fn offset(error: &Error) -> usize {
    error.span().unwrap_or_default().start
}

/// One message for each faulty line, up to the first after which the parser can't have found its way again.
pub(super) fn report(source: &Arc<Source>, mut errors: Vec<Error>) -> Diagnostics {
    errors.sort_by_key(offset);
    errors.dedup_by_key(|error| source.line_of(offset(error)));
    if let Some((span, bracket)) = errors.first().and_then(|first| missing_bracket(source, first)) {
        let problem = Problem::new(format!("this is not valid TOML: a `{bracket}` is missing"));
        return problem.hint(format!("close every bracket; add `{bracket}` here")).at(&span).into();
    }
    let mut diagnostics = Diagnostics::default();
    for error in &errors {
        let span = source.span(error.span().unwrap_or_default());
        let line = &source.text()[source.line_range(span.line())];
        let problem = mistyped_number(value_around(&span)).unwrap_or_else(|| {
            Problem::new(format!("this is not valid TOML: {}", error.message().trim())).hint(advice(error, line))
        });
        diagnostics.push(problem.at(&span));
        if !is_balanced(line) {
            break;
        }
    }
    diagnostics
}

/// The whole value or item of a list that the parser stopped in. Empty if it stopped in a key.
fn value_around(span: &Span) -> &str {
    let (text, line) = (span.source().text(), span.source().line_range(span.line()));
    let at = span.range().start.min(line.end);
    let start = text[line.start..at].rfind(['=', '[', ',']).map_or(line.start, |before| line.start + before + 1);
    let end = text[at..line.end].find([',', ']', '}', '#', '=']).map_or(line.end, |after| at + after);
    let is_key = text[end..].starts_with('=') || text[line.start..start].trim() == "[";
    if is_key { "" } else { text[start..end].trim() }
}

/// For `5s` and `60 * 60`, the parser's own advice is to quote them, which would make them texts.
fn mistyped_number(value: &str) -> Option<Problem> {
    let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || "._-".contains(c));
    let (number, rest) = (&value[..value.len() - rest.len()], rest.trim());
    if !number.ends_with(|c: char| c.is_ascii_digit()) {
        None
    } else if rest.starts_with(char::is_alphabetic) && rest.chars().all(|c| c.is_alphabetic() || c == '/') {
        let problem = Problem::new(format!("this is not valid TOML: a number can't have a unit, as `{rest}` here"));
        Some(problem.hint("write the number alone and in full, in the unit that its name stands for: `ttl_s = 5`, `size_bytes = 64_000`"))
    } else if rest.starts_with(['*', '/', '+', '-']) {
        let problem = Problem::new("this is not valid TOML: arithmetic goes in an expression");
        Some(problem.hint(format!("write \"= {value}\"")))
    } else {
        None
    }
}

fn is_balanced(line: &str) -> bool {
    let count = |mark: char| line.matches(mark).count();
    count('[') == count(']') && count('{') == count('}') && count('"') % 2 == 0
}

/// A list that is never closed runs on into the next lines, and the parser complains only there. The faulty line is
/// the one after which a closing bracket cures the first error.
fn missing_bracket(source: &Arc<Source>, first: &Error) -> Option<(Span, char)> {
    let text = source.text();
    let error_line = source.line_range(source.line_of(offset(first)));
    let lines = (1..=source.line_of(offset(first))).rev().map(|line| source.line_range(line));
    let has_content = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    for line in lines.filter(|line| has_content(&text[line.clone()])).take(LINES_TRIED) {
        for bracket in [']', '}'] {
            // On a line of its own, in case this one ends in a comment.
            let mended = format!("{}\n{bracket}{}", &text[..line.end], &text[line.end..]);
            let errors = DeTable::parse_recoverable(&mended).1;
            let next_line_end = source.line_range(source.line_of(error_line.end + 1)).end;
            if errors.iter().all(|error| offset(error) > next_line_end + 2) {
                return Some((source.span(line.end.saturating_sub(1)..line.end), bracket));
            }
        }
    }
    None
}

fn advice(error: &Error, line: &str) -> String {
    let (key, value) = line.split_once('=').map_or((line.trim(), ""), |(key, value)| (key.trim(), value.trim()));
    let number = value.split(['#', '}']).next().unwrap_or_default().trim();
    let is_number_with =
        |mark: char| number.contains(mark) && number.chars().all(|c| c.is_ascii_digit() || "-.,% ".contains(c));
    let has_decimal_comma =
        value.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit());
    if error.message().contains("duplicate") {
        "each name can be declared once; remove or rename one".to_owned()
    } else if line.contains('\u{a0}') {
        "this line holds a no-break space; type a plain space".to_owned()
    } else if line.contains(['“', '”', '‘', '’']) && !line.contains('"') {
        "use straight quotes: \"text\"".to_owned()
    } else if !key.is_ascii() && !key.contains(['"', '\'']) {
        format!(
            "put a key with such letters in quotes: \"{}\"",
            key.trim_matches(['[', ']']).rsplit('.').next().unwrap_or(key)
        )
    } else if is_number_with('%') {
        "write a share as a fraction: 0.25".to_owned()
    } else if is_number_with(',') || (has_decimal_comma && !value.contains('"')) {
        "use a decimal point, as in 0.25; thousands are written 200_000".to_owned()
    } else if is_number_with('.') || is_number_with(' ') {
        "write thousands with underscores, as in 1_000_000, and a fraction as 0.5".to_owned()
    } else if value.starts_with('"') && value.contains('\\') {
        "write paths with `/`, or put text with backslashes in 'single quotes'".to_owned()
    } else if value.starts_with(|c: char| c.is_alphabetic() || c == '=') {
        "put text and expressions in quotes, as in \"lru\" or \"= a * 2\"; `true` and `false` are lower case".to_owned()
    } else {
        "each line is `key = value` or `[section]`; close every quote and bracket".to_owned()
    }
}
