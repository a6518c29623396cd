//! A translation beside its source.

use serde_json::{Value, json};

use super::frames::FRAMES;
use crate::lesson::Document;
use crate::lesson::document::{ProseBlock, Wording};
use crate::locale::Locale;
use crate::publish::frames;
use crate::publish::site::Site;
use crate::publish::site::html::attribute;
use crate::publish::site::links::Links;
use crate::publish::site::outline::Outline;

/// A translation has the blocks of its source, one for one.
pub fn side_by_side(sides: [(&Locale, &[String]); 2]) -> Vec<String> {
    let rows = sides.iter().map(|(_, blocks)| blocks.len()).max().unwrap_or(0);
    let languages = sides.map(|(locale, _)| frames::language(locale));
    let pair = |row: usize| {
        let sides = [0, 1].map(|side| json!({ "language": languages[side], "block": sides[side].1.get(row) }));
        FRAMES.render("pair", json!({ "sides": sides }))
    };
    (0..rows).map(pair).collect()
}

/// The attribute that says where the catalog has a block.
pub fn catalog_line(block: &ProseBlock) -> String {
    if block.wording == Wording::Original {
        return String::new();
    }
    let line = block.entry.as_ref().map(|entry| format!("{}:{}", entry.source().name(), entry.line()));
    attribute("data-entry", line.as_deref().unwrap_or("not in the catalog yet"))
}

fn gaps(document: &Document) -> usize {
    document.blocks.iter().filter(|block| block.wording == Wording::Fallback).count()
}

/// How much of the lesson at `place` is untranslated, and the way to the next gap, here or in another lesson.
pub fn progress(site: &Site<'_>, outline: &Outline<'_>, place: usize, links: &Links<'_>) -> Value {
    let tag = outline.locale.tag();
    let gaps_of = |name: &str| site.course.built[name].documents.get(tag).map_or(0, gaps);
    let here = gaps_of(outline.lessons[place].name);
    let mut onward = outline.lessons[place + 1..].iter().chain(&outline.lessons[..place]);
    let next_page = onward.find(|entry| gaps_of(entry.name) > 0).map(|entry| links.page(tag, Some(entry.name)));
    let has_gap = here > 0 || next_page.is_some();
    json!({
        "untranslated": (here > 0).then(|| format!("{here} texts are untranslated")),
        "next_gap": has_gap.then(|| format!("{}#deney-gap", next_page.unwrap_or_default())),
    })
}
