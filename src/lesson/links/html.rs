//! The anchors, links and pictures in a lesson's own HTML.

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// An attribute that names a file.
pub(super) struct Reference<'a> {
    pub offset: usize,
    pub typed: &'a str,
    pub destination: String,
    pub is_picture: bool,
}

/// The ids and names that some HTML gives, and the files that it names.
pub(super) fn read(html: &str) -> (Vec<String>, Vec<Reference<'_>>) {
    let (mut anchors, mut references) = (Vec::new(), Vec::new());
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let Token::StartTag(tag) = token else { continue };
        for (name, attribute) in &tag.attributes {
            let value = String::from_utf8_lossy(&attribute.value);
            let (start, end) = (attribute.span.start, attribute.span.end.min(html.len()));
            let Some((_, typed)) = html.get(start..end).and_then(|typed| typed.split_once('=')) else { continue };
            let (offset, typed) = unquoted(typed, end);
            match name.as_slice() {
                b"id" | b"name" => anchors.push(value.into_owned()),
                b"href" | b"src" | b"poster" | b"data" => {
                    let is_picture = name.as_slice() != b"href";
                    references.push(Reference { offset, typed, destination: value.into_owned(), is_picture });
                }
                b"srcset" if !typed.contains("data:") => references.extend(candidates(typed, offset)),
                _ => {}
            }
        }
    }
    (anchors, references)
}

/// The files in a list such as `small.png 1x, large.png 2x`.
fn candidates(list: &str, mut offset: usize) -> Vec<Reference<'_>> {
    let mut references = Vec::new();
    for candidate in list.split(',') {
        if let Some(typed) = candidate.split_whitespace().next() {
            let offset = offset + candidate.len() - candidate.trim_start().len();
            references.push(Reference { offset, typed, destination: typed.to_owned(), is_picture: true });
        }
        offset += candidate.len() + 1;
    }
    references
}

/// An attribute's value alone, and where it starts. `typed` ends at `end`, with whatever closed the value.
fn unquoted(typed: &str, end: usize) -> (usize, &str) {
    let typed = typed.trim_start();
    match typed.chars().next() {
        Some(quote @ ('"' | '\'')) => (end - typed.len() + 1, typed[1..].split(quote).next().unwrap_or_default()),
        _ => (end - typed.len(), typed.trim_end().trim_end_matches('>')),
    }
}
