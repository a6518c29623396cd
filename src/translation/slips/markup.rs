//! Links and emphasis that a translation has broken.

use std::collections::BTreeSet;

use pulldown_cmark::{BrokenLink, Event, LinkType, Parser, Tag};

use super::Slip;
use crate::diagnostic::Problem;
use crate::locale::fold;
use crate::maps::HashMap;
use crate::template::MARKDOWN;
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
fn targets<'a>(markdown: &'a str) -> BTreeSet<String> {
    let by_label = |link: BrokenLink<'a>| {
        let is_link = link.link_type == LinkType::Reference || link.reference.starts_with('^');
        is_link.then(|| (format!("[{}]", fold(&link.reference)).into(), "".into()))
    };
    let options = MARKDOWN.difference(pulldown_cmark::Options::ENABLE_FOOTNOTES);
    let mut targets = BTreeSet::new();
    for event in Parser::new_with_broken_link_callback(markdown, options, Some(by_label)) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                targets.insert(dest_url.into_string());
            }
            Event::Html(html) | Event::InlineHtml(html) => targets.extend(html_targets(&html)),
            _ => {}
        }
    }
    targets
}

fn html_targets(html: &str) -> Vec<String> {
    let mut targets = Vec::new();
    for token in html5gum::Tokenizer::new(html).flatten() {
        let html5gum::Token::StartTag(tag) = token else { continue };
        let links = tag.attributes.iter().filter(|(name, _)| matches!(name.as_slice(), b"href" | b"src"));
        targets.extend(links.map(|(_, target)| String::from_utf8_lossy(target).into_owned()));
    }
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

/// With a letter in place of each code span, formula, HTML tag and escaped character.
fn without_literals(markdown: &str) -> String {
    let mut text = String::new();
    let mut from = 0;
    for (event, range) in Parser::new_ext(markdown, MARKDOWN).into_offset_iter() {
        let is_literal =
            matches!(event, Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) | Event::InlineHtml(_));
        if is_literal && range.start >= from {
            text.extend([&markdown[from..range.start], "x"]);
            from = range.end;
        }
    }
    text += &markdown[from..];
    ["\\\\", "\\*", "\\_", "\\~", "\\`"].into_iter().fold(text, |text, escaped| text.replace(escaped, "x"))
}
