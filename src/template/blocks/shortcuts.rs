//! A link written `[label]` finds its address by its own words, so a translation of them needs the label added.

use crate::markdown::{Reference, Replacement, references};

/// What a source has between brackets, in order.
#[derive(Debug, Clone, Default)]
pub(super) struct Shortcuts(Vec<Bracketed>);

#[derive(Debug, Clone)]
struct Bracketed {
    label: String,
    /// It has a definition. Otherwise the brackets are only text.
    is_link: bool,
}

impl Shortcuts {
    /// `text` has letters for its tags, and `defined` are the labels of its shortcut links.
    pub fn of(text: &str, defined: &[String]) -> Self {
        if defined.is_empty() {
            return Self::default();
        }
        let short = references(text).into_iter().filter(|reference| !reference.has_own_words);
        let is_link = |label: &str| defined.iter().any(|known| is_same(known, label));
        Self(short.map(|Reference { label, .. }| Bracketed { is_link: is_link(&label), label }).collect())
    }

    /// Where labels go in a translation. Brackets whose words changed are paired with the source's in order.
    pub fn labels(&self, translation: &str) -> Vec<Replacement> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (mut missing, mut changed): (Vec<&Bracketed>, _) = (self.0.iter().collect(), Vec::new());
        for reference in references(translation) {
            match missing.iter().position(|source| is_same(&source.label, &reference.label)) {
                Some(kept) => _ = missing.remove(kept),
                None if reference.has_own_words => {}
                None => changed.push(reference),
            }
        }
        if missing.len() != changed.len() {
            return Vec::new();
        }
        let label = |(source, reference): (&Bracketed, Reference)| {
            let end = reference.range.end - if translation[..reference.range.end].ends_with("][]") { 2 } else { 0 };
            let empty_label = if translation[end..].starts_with("[]") { 2 } else { 0 };
            Replacement::new(end..end + empty_label, format!("[{}]", source.label))
        };
        missing.into_iter().zip(changed).filter(|(source, _)| source.is_link).map(label).collect()
    }
}

fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}
