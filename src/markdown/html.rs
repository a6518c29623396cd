//! Reads HTML as a browser does, and tells where each part of it stands.

use std::ops::Range;

use html5gum::{DefaultEmitter, Tokenizer};

/// The attributes that a reader sees or hears.
pub(super) const WORDED_ATTRIBUTES: [&str; 6] = ["alt", "title", "aria-label", "label", "caption", "placeholder"];

/// Names are in lower case, and character references are decoded.
pub enum Token {
    Start(StartTag),
    /// With the element's name.
    End(String),
    /// Also a declaration or a processing instruction.
    Comment,
    Text(String),
}

pub struct StartTag {
    pub name: String,
    /// In the order in which they were typed.
    pub attributes: Vec<Attribute>,
    pub is_self_closing: bool,
}

pub struct Attribute {
    pub name: String,
    pub value: String,
    /// Of the value as it was typed, without its quotes.
    pub range: Range<usize>,
}

impl StartTag {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.value.as_str())
    }
}

/// What is inside `<script>`, `<style>` and the like is text.
pub fn scan(html: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    tokens(html, true)
}

/// For SVG and MathML, in which any element may hold tags.
pub fn scan_xml(xml: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    tokens(xml, false)
}

fn tokens(html: &str, has_text_elements: bool) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(has_text_elements);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let within = |start: usize, end: usize| html.floor_char_boundary(start)..html.floor_char_boundary(end.max(start));
    Tokenizer::new_with_emitter(html, emitter).flatten().filter_map(move |token| {
        let (token, span) = match token {
            html5gum::Token::StartTag(tag) => {
                let mut attributes = Vec::new();
                for (name, value) in &tag.attributes {
                    let range = value_within(html, within(value.span.start, value.span.end));
                    attributes.push(Attribute { name: text(name), value: text(value), range });
                }
                attributes.sort_by_key(|attribute| attribute.range.start);
                let start = StartTag { name: text(&tag.name), attributes, is_self_closing: tag.self_closing };
                (Token::Start(start), tag.span)
            }
            html5gum::Token::EndTag(tag) => (Token::End(text(&tag.name)), tag.span),
            html5gum::Token::String(words) => (Token::Text(text(&words)), words.span),
            html5gum::Token::Comment(comment) => (Token::Comment, comment.span),
            html5gum::Token::Doctype(doctype) => (Token::Comment, doctype.span),
            html5gum::Token::ProcessingInstruction(instruction) => (Token::Comment, instruction.span),
            html5gum::Token::Error(_) => return None,
        };
        Some((token, within(span.start, span.end)))
    })
}

/// The tokenizer's range for an attribute runs from its name through whatever closed its value.
fn value_within(html: &str, attribute: Range<usize>) -> Range<usize> {
    let typed = html[attribute.clone()].split_once('=').map_or("", |(_, typed)| typed.trim_start());
    let start = attribute.end - typed.len();
    match typed.chars().next() {
        Some(quote @ ('"' | '\'')) => start + 1..start + 1 + typed[1..].find(quote).unwrap_or(typed.len() - 1),
        _ => start..start + typed.trim_end().trim_end_matches('>').len(),
    }
}

pub(super) fn start_tags(html: &str) -> impl Iterator<Item = StartTag> {
    scan(html).filter_map(|(token, _)| if let Token::Start(tag) = token { Some(tag) } else { None })
}

/// With the character that each reference, such as `&amp;`, stands for.
pub(super) fn decode(text: &str) -> String {
    if !text.contains('&') {
        return text.to_owned();
    }
    let text = text.replace('<', "&lt;");
    scan(&text).filter_map(|(token, _)| if let Token::Text(text) = token { Some(text) } else { None }).collect()
}

/// The values, between their quotes, of the attributes that hold words. The last tag may be unfinished.
pub(super) fn worded_attributes(html: &str) -> Vec<Range<usize>> {
    let is_worded = |Attribute { name, range, .. }: &Attribute| {
        WORDED_ATTRIBUTES.contains(&name.as_str())
            && html.get(range.clone()).is_some_and(|typed| typed.contains(char::is_alphabetic))
            && html[..range.start].ends_with(['"', '\''])
    };
    let finished = format!("{html}>");
    start_tags(&finished).flat_map(|tag| tag.attributes).filter(is_worded).map(|attribute| attribute.range).collect()
}
