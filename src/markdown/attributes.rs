//! Attributes in braces, as Pandoc, kramdown and Python-Markdown have them: `{#id .class width=50% alt='Words'}`.

use super::{escape, html, lines};

/// So that a text full of unclosed braces isn't searched to its end from each of them.
const LONGEST: usize = 4_000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Attributes {
    pub(super) classes: Vec<String>,
    /// `#name` is among them, as `id`.
    pairs: Vec<(String, String)>,
}

impl Attributes {
    /// Those that a text starts with, and how many bytes they take.
    pub(super) fn read(text: &str) -> Option<(Self, usize)> {
        let text = &text[..text.floor_char_boundary(LONGEST)];
        let mut rest = text.strip_prefix("{:").or_else(|| text.strip_prefix('{'))?;
        let mut attributes = Self::default();
        loop {
            // A `>` here is the margin of a quote.
            rest = rest.trim_start_matches([' ', '\t', '\n', '>', ',']);
            if let Some(after) = rest.strip_prefix('}') {
                return (attributes != Self::default()).then_some((attributes, text.len() - after.len()));
            }
            let (name, after) = split_name(rest.strip_prefix(['.', '#']).unwrap_or(rest))?;
            if rest.starts_with('.') {
                attributes.classes.push(name.to_owned());
                rest = after;
            } else if rest.starts_with('#') {
                attributes.pairs.push(("id".to_owned(), name.to_owned()));
                rest = after;
            } else {
                let (value, after) = split_value(after.strip_prefix('=')?)?;
                attributes.pairs.push((name.to_owned(), html::decode(&escape::undo(&lines::unwrap_lines(value)))));
                rest = after;
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.pairs.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// `width` and `height` as CSS. As in Pandoc, a number with no unit is in pixels.
    pub fn size(&self) -> Option<String> {
        let mut declarations = Vec::new();
        for side in ["width", "height"] {
            let Some(length) = self.get(side) else { continue };
            let unit = length.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            if unit.len() < length.len() && ["", "%", "px", "em", "rem", "cm", "mm", "in", "pt"].contains(&unit) {
                declarations.push(format!("{side}:{length}{}", if unit.is_empty() { "px" } else { "" }));
            }
        }
        (!declarations.is_empty()).then(|| declarations.join(";"))
    }
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let length = text.find(|c: char| !c.is_alphanumeric() && !"-_:".contains(c))?;
    text.starts_with(char::is_alphabetic).then(|| text.split_at(length))
}

/// A quote ends a value only before a space or the closing brace, so an apostrophe needs no escape.
fn split_value(text: &str) -> Option<(&str, &str)> {
    let is_end = |c: char| c.is_whitespace() || c == '}' || c == ',';
    let Some(quote) = text.chars().next().filter(|c| ['"', '\''].contains(c)) else {
        return Some(text.split_at(text.find(is_end)?));
    };
    let inside = &text[1..];
    let closes = |at: &usize| inside[at + 1..].starts_with(is_end) && !inside[..*at].ends_with('\\');
    let end = inside.match_indices(quote).map(|(at, _)| at).find(closes)?;
    Some((&inside[..end], &inside[end + 1..]))
}
