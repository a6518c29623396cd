//! A sentence of the source that stands untranslated in its translation.

use super::Slip;
use crate::diagnostic::Problem;
use crate::maps::HashSet;
use crate::markdown::{Kind, LinkForm, Node, Tree};
use crate::text::single_spaced;
use crate::translation::progress::is_written_without_spaces;
use crate::translation::tags::TAG;

const SENTENCE_ENDS: [char; 8] = ['.', '!', '?', ':', '。', '！', '？', '؟'];
/// The flag that Weblate has for the same check.
const WAIVER: &str = "ignore-same";

/// Names and terms are often the same in two languages, so a copy counts only if it has ordinary words: one if it is
/// the whole text and ends like a sentence, and else three. `name` is what the message calls `source`.
pub(in crate::translation) fn copied_sentence(source: &str, translation: &str, name: &str) -> Option<Slip> {
    let (source, translation) = (plain(source), plain(translation));
    let least_in_whole = if source.ends_with(SENTENCE_ENDS) { 1 } else { 3 };
    let message = if source == translation && source.contains([' ', '。']) && ordinary_words(&source) >= least_in_whole
    {
        format!("the translation is a copy of {name}")
    } else {
        let translated: HashSet<&str> = sentences(&translation).collect();
        let copy =
            sentences(&source).find(|sentence| translated.contains(sentence) && ordinary_words(sentence) >= 3)?;
        format!("the translation has a sentence of {name}: \"{:.60}\"", copy.replace(TAG, "…"))
    };
    Some(Slip::new(Problem::new(message).hint("translate it, or leave the entry empty until you do")).unless(WAIVER))
}

/// Without code, math, addresses and HTML, which are the same in any language.
fn plain(markdown: &str) -> String {
    let (tree, mut text) = (Tree::parse(markdown), String::with_capacity(markdown.len()));
    push_words(&tree, &tree.blocks, &mut text);
    single_spaced(&text)
}

fn push_words(tree: &Tree, nodes: &[Node], text: &mut String) {
    for node in nodes {
        match &node.kind {
            Kind::Text => *text += &tree.source()[node.range.clone()],
            Kind::Decoded(words) => *text += words,
            Kind::Code(_) | Kind::Math { .. } | Kind::Formula(_) => text.push(TAG),
            Kind::Link(target) if target.form != LinkForm::Words => text.push(TAG),
            Kind::SoftBreak | Kind::HardBreak => text.push(' '),
            Kind::HtmlBlock | Kind::InlineHtml => {}
            _ => push_words(tree, &node.children, text),
        }
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(SENTENCE_ENDS).map(str::trim)
}

/// Those with no capital, digit or sign in them.
fn ordinary_words(text: &str) -> usize {
    let words = text.split(' ').map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != TAG));
    let is_ordinary = |word: &&str| {
        word.chars().count() > 1
            && word.chars().all(|c| !c.is_uppercase() && !c.is_numeric() && !c.is_ascii_punctuation() && c != TAG)
    };
    words.filter(is_ordinary).count() + text.chars().filter(|c| is_written_without_spaces(*c)).count() / 4
}
