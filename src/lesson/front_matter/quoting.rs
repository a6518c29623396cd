//! Writes a text as a YAML scalar, in the style that the author used if that can hold it.

use saphyr_parser::ScalarStyle;

use super::yaml::{LANGUAGE, Scalar};

/// `typed` is how the template has it.
pub(super) fn rewrite(scalar: &Scalar, typed: &str, text: &str) -> String {
    // A reader of YAML 1.1 takes Norwegian's code for `false`.
    let is_misread = scalar.key == LANGUAGE && scalar.style == ScalarStyle::Plain && is_keyword(text);
    if text == scalar.value && !scalar.has_tags && !is_misread {
        return typed.to_owned();
    }
    let text = text.trim_end();
    let styled = match scalar.style {
        ScalarStyle::Plain if is_safe_unquoted(text, scalar.is_in_brackets) => Some(text.to_owned()),
        ScalarStyle::SingleQuoted if !text.contains(is_unprintable) => Some(format!("'{}'", text.replace('\'', "''"))),
        ScalarStyle::Literal => as_block(typed, text),
        ScalarStyle::Folded if !text.contains('\n') => as_block(typed, text),
        _ => None,
    };
    styled.unwrap_or_else(|| quoted(text))
}

/// Under the same `|` or `>` line, and as far indented.
fn as_block(typed: &str, text: &str) -> Option<String> {
    let (header, body) = typed.split_once('\n')?;
    let first_line = body.lines().find(|line| !line.trim().is_empty())?;
    let indent = &first_line[..first_line.len() - first_line.trim_start_matches(' ').len()];
    let fits = text.starts_with(|c: char| !c.is_whitespace()) && !text.contains(|c| c != '\n' && is_unprintable(c));
    let indented = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("\n{indent}{line}") };
    fits.then(|| header.to_owned() + &text.split('\n').map(indented).collect::<String>())
}

fn is_keyword(text: &str) -> bool {
    ["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&text.to_lowercase().as_str())
}

/// Whether no reader, of YAML 1.1 either, could take it for anything but this text.
fn is_safe_unquoted(text: &str, is_in_brackets: bool) -> bool {
    let has_syntax = text.contains(": ") || text.contains(" #") || text.ends_with(':') || text.contains(is_unprintable);
    let ends_item = is_in_brackets && text.contains([',', '[', ']', '{', '}', ':', '?']);
    text.starts_with(char::is_alphabetic) && !is_keyword(text) && !has_syntax && !ends_item
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Between double quotes, which can hold any text, in YAML and in TOML alike.
pub fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.chars().map(|c| if is_unprintable(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() }).collect()
}
