//! The last step: each marker becomes its value, written as its place needs, and the grammar after it follows.

mod code;
mod places;
mod slot;
mod suffix;
mod tex;

pub use slot::{Content, Kind, Slot};
pub use suffix::past_closing_marks;

use super::document::{Document, ValuePlace};
use crate::diagnostic::Diagnostics;
use crate::markdown::escape::{self, Around};
use crate::markdown::{Replacement, Tree};
use places::{Surroundings, Syntax};

/// How much of the text before a value can bear on it.
const NEARBY: usize = 200;

/// Fills a document's body, and notes in each of its `values` where it stands.
pub fn markdown(document: &mut Document, slots: &[Slot], diagnostics: &mut Diagnostics) {
    if slots.is_empty() {
        return;
    }
    let body = &document.body;
    let markers: Vec<usize> = slots.iter().map(|slot| slot.range.start).collect();
    let with_markers = Tree::parse(body);
    let has_link_definitions = !with_markers.link_definitions.is_empty();
    let mut places = places::find(&with_markers, &markers);
    let mut replacements = code::delimiters(body, slots, &places);
    // Where the last value ends that got braces of its own, as the first argument of `\frac` does.
    let mut braced_end = None;
    for (index, (slot, place)) in slots.iter().zip(&mut places).enumerate() {
        let (start, end) = (slot.range.start, slot.range.end);
        let before = &body[body.ceil_char_boundary(start.saturating_sub(NEARBY))..start];
        let around = Around { before, after: &body[end..], opens_line: slot.opens_line };
        let content = &slot.content;
        let is_code = matches!(value_place(place), ValuePlace::Code | ValuePlace::Math);
        let mut text = suffix::adjust(body, &slots[index..], is_code, &mut replacements, diagnostics);

        let follows_argument = braced_end == Some(start);
        if content.is_triple && place.syntax == Syntax::Prose && (follows_argument || tex::ends_with_command(before)) {
            place.syntax = Syntax::Math;
        }
        let is_argument = (follows_argument || tex::takes_argument(before)) && text.chars().count() > 1;
        text = match content.kind {
            Kind::Markup => text,
            _ if place.syntax == Syntax::Math && (content.is_triple || is_argument) => {
                braced_end = Some(end);
                format!("{{{}}}", in_math(&text, content, "{"))
            }
            _ => written(&text, slot, &place.syntax, around, has_link_definitions),
        };
        if place.in_table {
            text = text.replace('|', "\\|");
        }
        replacements.push(Replacement { range: slot.range.clone(), text });
        if opens_list(slot, place, around) {
            replacements.push(Replacement { range: end..end, text: "\\".to_owned() });
        }
    }
    let cells = document.tables.iter_mut().flat_map(|table| table.rows.iter_mut().flatten().flatten());
    for value in document.values.iter_mut().chain(cells) {
        if let Ok(index) = markers.binary_search(&value.range.start) {
            value.place = value_place(&places[index]);
        }
    }
    document.edit(replacements);
}

/// Fills a text that isn't Markdown.
pub fn plain(document: &mut Document, slots: &[Slot], diagnostics: &mut Diagnostics) {
    let mut replacements = Vec::new();
    for (index, slot) in slots.iter().enumerate() {
        let text = suffix::adjust(&document.body, &slots[index..], false, &mut replacements, diagnostics);
        replacements.push(Replacement { range: slot.range.clone(), text });
    }
    document.edit(replacements);
}

fn written(text: &str, slot: &Slot, syntax: &Syntax, around: Around<'_>, has_link_definitions: bool) -> String {
    let is_number = matches!(slot.content.kind, Kind::Digits(..));
    match syntax {
        Syntax::Math => in_math(text, &slot.content, around.before),
        Syntax::Destination => escape::destination(text),
        Syntax::HtmlTag => escape::html_in_markdown(text, around.before.ends_with('=')),
        Syntax::Script => escape::script(text),
        _ if is_number => text.to_owned(),
        Syntax::Prose => escape::prose(text, around, has_link_definitions),
        Syntax::LinkText | Syntax::Description => escape::prose(text, around, true),
        Syntax::Title => escape::title(text),
        Syntax::CodeSpan(_) => escape::one_line(text),
        Syntax::CodeBlock(_) => escape::code_lines(text, &slot.margin),
        Syntax::InfoString => escape::one_line(text).replace('`', "'"),
        Syntax::Html => escape::html_in_markdown(text, false),
    }
}

fn in_math(text: &str, content: &Content, before: &str) -> String {
    match content.kind {
        Kind::Digits(..) => tex::number(text, before),
        // Three braces ask for the text as it is, so it can be TeX.
        _ if content.is_triple => escape::one_line(text),
        _ => tex::text(text, before),
    }
}

/// "20. yazma" means "the 20th write", and would open a numbered list. Three braces ask for that list.
fn opens_list(slot: &Slot, place: &Surroundings, around: Around<'_>) -> bool {
    let text = &slot.content.text;
    let is_whole_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let has_delimiter = around.after.strip_prefix(['.', ')']).is_some_and(|rest| rest.starts_with([' ', '\t', '\n']));
    slot.opens_line && place.syntax == Syntax::Prose && is_whole_number && has_delimiter && !slot.content.is_triple
}

fn value_place(place: &Surroundings) -> ValuePlace {
    match place.syntax {
        Syntax::Prose | Syntax::LinkText if place.in_table => ValuePlace::Cell,
        Syntax::Prose | Syntax::LinkText => ValuePlace::Prose,
        Syntax::Description | Syntax::Destination | Syntax::Title => ValuePlace::Link,
        Syntax::CodeSpan(_) | Syntax::CodeBlock(_) | Syntax::InfoString => ValuePlace::Code,
        Syntax::Math => ValuePlace::Math,
        Syntax::Html => ValuePlace::Html,
        Syntax::HtmlTag | Syntax::Script => ValuePlace::Attribute,
    }
}
