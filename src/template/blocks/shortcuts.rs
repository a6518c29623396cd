//! A link written `[label]` finds its address by its own words, so a translation of them needs the label added.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Parser, Tag};

use super::MARKDOWN;

/// What a source has between brackets, in order.
#[derive(Debug, Clone, Default)]
pub(super) struct Shortcuts(Vec<Source>);

#[derive(Debug, Clone)]
struct Source {
    label: String,
    /// It has a definition. Otherwise the brackets are only text.
    is_link: bool,
}

/// Something in brackets that would be a link if its label were defined.
struct Reference {
    label: String,
    kind: LinkType,
    range: Range<usize>,
}

impl Shortcuts {
    /// `text` has letters for its tags, and `defined` are the labels of its shortcut links.
    pub fn of(text: &str, defined: &[String]) -> Self {
        if defined.is_empty() {
            return Self::default();
        }
        let short = references(text).into_iter().filter(|reference| reference.kind != LinkType::ReferenceUnknown);
        let is_link = |label: &str| defined.iter().any(|known| is_same(known, label));
        Self(short.map(|Reference { label, .. }| Source { is_link: is_link(&label), label }).collect())
    }

    /// Where labels go in a translation. Brackets whose words changed are paired with the source's in order.
    pub fn labels(&self, translation: &str) -> Vec<(Range<usize>, String)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (mut missing, mut changed): (Vec<&Source>, _) = (self.0.iter().collect(), Vec::new());
        for reference in references(translation) {
            match missing.iter().position(|source| is_same(&source.label, &reference.label)) {
                Some(kept) => _ = missing.remove(kept),
                None if reference.kind == LinkType::ReferenceUnknown => {}
                None => changed.push(reference),
            }
        }
        if missing.len() != changed.len() {
            return Vec::new();
        }
        let label = |(source, reference): (&Source, Reference)| {
            let end = reference.range.end - if translation[..reference.range.end].ends_with("][]") { 2 } else { 0 };
            let empty_label = if translation[end..].starts_with("[]") { 2 } else { 0 };
            (end..end + empty_label, format!("[{}]", source.label))
        };
        missing.into_iter().zip(changed).filter(|(source, _)| source.is_link).map(label).collect()
    }
}

fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn references(text: &str) -> Vec<Reference> {
    const MOST: usize = 256;
    let define = |_: BrokenLink<'_>| Some((CowStr::Borrowed(""), CowStr::Borrowed("")));
    let mut references = Vec::new();
    for (event, range) in Parser::new_with_broken_link_callback(text, MARKDOWN, Some(define)).into_offset_iter() {
        if let Event::Start(Tag::Link { link_type: kind, id, .. } | Tag::Image { link_type: kind, id, .. }) = event
            && matches!(kind, LinkType::ShortcutUnknown | LinkType::CollapsedUnknown | LinkType::ReferenceUnknown)
            && references.len() < MOST
        {
            references.push(Reference { label: id.into_string(), kind, range });
        }
    }
    references
}
