//! Links by label in one paragraph, whose definitions are elsewhere in the lesson.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Tag};

use super::{math, parser};

/// Something in brackets that would be a link if its label were defined.
pub struct Reference {
    pub label: String,
    /// It is written `[words][label]`, and not `[label]` or `[label][]`.
    pub has_own_words: bool,
    pub range: Range<usize>,
}

pub fn references(paragraph: &str) -> Vec<Reference> {
    const MOST: usize = 256;
    let define = |_: BrokenLink<'_>| Some((CowStr::Borrowed(""), CowStr::Borrowed("")));
    let mut references = Vec::new();
    for (event, range) in parser::events_with_labels(&math::without_prices(paragraph), define) {
        if let Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) = event
            && matches!(link_type, LinkType::ShortcutUnknown | LinkType::CollapsedUnknown | LinkType::ReferenceUnknown)
            && references.len() < MOST
        {
            let has_own_words = link_type == LinkType::ReferenceUnknown;
            references.push(Reference { label: id.into_string(), has_own_words, range });
        }
    }
    references
}
