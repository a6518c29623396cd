//! Links and emphasis that a translation has broken.

use std::collections::BTreeSet;

use super::Slip;
use crate::diagnostic::Problem;
use crate::locale::fold;
use crate::maps::HashMap;
use crate::markdown::{self, Kind, LinkForm, Replacement, Tree};
use crate::translation::tags::TAG;

/// The flag that Weblate has for the same check.
const LINK_WAIVER: &str = "ignore-md-link";

pub(super) fn changed_links(source: &str, translation: &str) -> Vec<Slip> {
    if ![source, translation].iter().any(|text| text.contains(['[', '<'])) {
        return Vec::new();
    }
    let (wanted, given) = (targets(source), targets(translation));
    let mut added: Vec<&String> = given.difference(&wanted).collect();
    let mut slips = Vec::new();
    for lost in wanted.difference(&given) {
        let shown = lost.replace(TAG, "…");
        let likeliest = (0..added.len()).min_by_key(|index| strsim::levenshtein(added[*index], lost));
        let slip = match likeliest.map(|index| added.remove(index)) {
            Some(other) => {
                let problem = Problem::new(format!("the translation links to `{other}`, and its source to `{shown}`"));
                Slip::new(problem.hint("keep the target as it is, even a heading's: it follows the translation"))
                    .at(other)
            }
            None if translation.contains(lost) => {
                let problem = Problem::new(format!("the link to `{shown}` is broken in the translation"));
                Slip::new(problem.hint("write it as in the source, as in [text](target), with no space added")).at(lost)
            }
            None => Slip::new(
                Problem::new(format!("the translation has lost the link or footnote `{shown}`"))
                    .hint("keep each `[text](target)` and `[^note]`, with no space in the target"),
            ),
        };
        slips.push(slip.unless(LINK_WAIVER));
    }
    if slips.is_empty() && translation.matches("![").count() < source.matches("![").count() {
        let problem = Problem::new("a picture has become a link in the translation");
        slips.push(Slip::new(problem.hint("write it as ![description](file), with a plain `!`")).unless(LINK_WAIVER));
    }
    // A source's `[label]` is a link too, and `[your words][label]` is its translation.
    let folded_source = fold(source);
    for other in added.into_iter().filter(|other| !(other.starts_with('[') && folded_source.contains(other.as_str()))) {
        let problem = Problem::new(format!("the translation links to `{other}`, which its source doesn't"));
        slips.push(Slip::new(problem.hint("keep the source's links only")).at(other).unless(LINK_WAIVER));
    }
    slips
}

/// Where its links, pictures and footnotes lead. The definitions of labels are elsewhere, so a label stands for its own.
fn targets(text: &str) -> BTreeSet<String> {
    let tree = Tree::parse(text);
    let mut targets: BTreeSet<String> = tree.links().into_iter().map(|link| link.destination).collect();
    for node in tree.nodes() {
        if let Kind::Link(target) = &node.kind
            && target.form == LinkForm::AngleBrackets
        {
            targets.insert(target.destination.clone());
        }
    }
    let labelled = markdown::references(text).into_iter().filter(|reference| reference.has_own_words);
    targets.extend(labelled.map(|reference| format!("[{}]", fold(&reference.label))));
    targets.extend(tree.undefined_footnotes.iter().map(|range| fold(&text[range.clone()])));
    targets
}

/// The marks that don't come in pairs in a translation, where they do in its source.
pub(super) fn unclosed_marks(source: &str, translation: &str) -> Vec<Slip> {
    let mut marks = unpaired(translation);
    if !marks.is_empty() {
        let in_source = unpaired(source);
        marks.retain(|mark| !in_source.contains(mark));
    }
    let dollars = |text: &str| text.matches('$').count() - text.matches("\\$").count();
    if !dollars(translation).is_multiple_of(2) && dollars(translation) + 1 == dollars(source) {
        marks.insert("$");
    }
    let slip = |mark: &str| {
        let problem = Problem::new(format!("the translation has a {mark} with no partner, which readers would see"))
            .hint(format!("put one on each side of the words, with no space inside: {mark}words{mark}"));
        Slip::new(problem).at(mark)
    };
    marks.into_iter().map(slip).collect()
}

/// The entry is the heading's words alone, so its `#` would be printed.
pub(super) fn heading_marks(source: &str, translation: &str) -> Option<Slip> {
    let has_marks = |text: &str| {
        let text = text.trim_start_matches('\\');
        text.starts_with('#') && text.trim_start_matches('#').starts_with(' ')
    };
    let problem = Problem::new("the translation of a heading starts with #, which readers would see");
    (has_marks(translation) && !has_marks(source)).then(|| Slip::new(problem.hint("write the words alone")).at("#"))
}

/// CommonMark also refuses some pairs beside punctuation, but those are mended when the lesson is written.
fn unpaired(markdown: &str) -> BTreeSet<&'static str> {
    let mut unpaired = BTreeSet::new();
    if !markdown.contains(['`', '*', '~', '_']) {
        return unpaired;
    }
    let text = without_literals(markdown);
    if text.contains('`') {
        unpaired.insert("`");
    }
    let mut open: HashMap<&'static str, usize> = HashMap::default();
    let mut rest = text.as_str();
    while let Some(start) = rest.find(['*', '~', '_']) {
        let sign = char::from(rest.as_bytes()[start]);
        let after = rest[start..].trim_start_matches(sign);
        let before = &text[..text.len() - rest.len() + start];
        let may_open = after.starts_with(|c: char| !c.is_whitespace());
        let may_close = before.ends_with(|c: char| !c.is_whitespace());
        let is_in_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let marks: &[&str] = match (sign, rest.len() - start - after.len()) {
            ('*', 1) if may_open || may_close => &["*"],
            ('*', 2) => &["**"],
            ('*', 3) => &["**", "*"],
            ('_', 2) if !is_in_word => &["__"],
            ('~', 2) => &["~~"],
            _ => &[],
        };
        for mark in marks {
            let depth = open.entry(mark).or_default();
            if may_close && *depth > 0 {
                *depth -= 1;
            } else if may_open {
                *depth += 1;
            } else {
                unpaired.insert(*mark);
            }
        }
        rest = after;
    }
    unpaired.extend(open.into_iter().filter(|(_, depth)| *depth > 0).map(|(mark, _)| mark));
    unpaired
}

/// With a letter in place of each code span, formula, HTML tag, bare address and escaped character.
fn without_literals(text: &str) -> String {
    let is_literal = |kind: &Kind| match kind {
        Kind::Link(target) => target.form != LinkForm::Words,
        _ => matches!(kind, Kind::Code(_) | Kind::Math { .. } | Kind::Formula(_) | Kind::InlineHtml),
    };
    let tree = Tree::parse(text);
    let letters =
        tree.nodes().filter(|node| is_literal(&node.kind)).map(|node| Replacement::new(node.range.clone(), "x"));
    let text = markdown::edit(text, letters.collect()).text;
    ["\\\\", "\\*", "\\_", "\\~", "\\`"].into_iter().fold(text, |text, escaped| text.replace(escaped, "x"))
}
