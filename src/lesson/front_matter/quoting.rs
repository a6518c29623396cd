//! Writes texts as YAML that every reader, of YAML 1.1 too, takes for those texts.

use serde::Serialize;
use serde_yaml::Value;

/// `serde_yaml` puts a text with this character in double quotes, and spells it as [`FORCED_QUOTE`] does.
const NEEDS_QUOTES: char = '\u{fffe}';
const FORCED_QUOTE: &str = "\"\\uFFFE";

/// A whole YAML file, or a page's front matter.
///
/// `serde_yaml` writes YAML 1.2, where `no` and `12:30` are texts. MkDocs would read them as `false` and 750, so they
/// are made to get quotes.
pub fn to_yaml(data: &impl Serialize) -> String {
    let value = serde_yaml::to_value(data).expect("our own data is made of texts, numbers, lists and mappings");
    let yaml = serde_yaml::to_string(&with_quotes_forced(value)).expect("a YAML value can be written");
    yaml.replace(FORCED_QUOTE, "\"")
}

/// A page for another tool. The keys of `front_matter` that are `null` are left out.
pub fn with_front_matter(mut front_matter: serde_json::Value, body: &str) -> String {
    if let Some(entries) = front_matter.as_object_mut() {
        entries.retain(|_, value| !value.is_null());
    }
    format!("---\n{}---\n\n{body}", to_yaml(&front_matter))
}

fn with_quotes_forced(value: Value) -> Value {
    match value {
        Value::String(text) if is_keyword(&text) || !text.starts_with(char::is_alphabetic) => {
            format!("{NEEDS_QUOTES}{text}").into()
        }
        Value::Sequence(items) => items.into_iter().map(with_quotes_forced).collect(),
        Value::Mapping(entries) => Value::Mapping(
            entries.into_iter().map(|(key, value)| (with_quotes_forced(key), with_quotes_forced(value))).collect(),
        ),
        other => other,
    }
}

/// `text` as a value, in the style of the one that was `typed` in its place if that style can hold it.
pub(super) fn in_style_of(typed: &str, text: &str, may_be_in_brackets: bool) -> String {
    let text = text.trim_end();
    let styled = match typed.chars().next() {
        Some('"') => None,
        Some('\'') => (!text.contains(is_unprintable)).then(|| format!("'{}'", text.replace('\'', "''"))),
        Some('>') if text.contains('\n') => None,
        Some('|' | '>') => as_block(typed, text),
        _ => is_safe_unquoted(text, may_be_in_brackets).then(|| text.to_owned()),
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

pub(super) fn is_keyword(text: &str) -> bool {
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

/// Between double quotes, which can hold any text.
fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.chars().map(|c| if is_unprintable(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() }).collect()
}
