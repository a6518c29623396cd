//! A translation beside its source.

use super::messages::counted;
use crate::lesson::Document;
use crate::lesson::document::Wording;
use crate::locale::Locale;
use crate::publish::site::Site;
use crate::publish::site::html::{attribute, language_attributes};
use crate::publish::site::links::Links;
use crate::publish::site::outline::Outline;

/// A translation has the blocks of its source, one for one.
pub fn side_by_side(sides: [(&Locale, &[String]); 2]) -> Vec<String> {
    let rows = sides.iter().map(|(_, blocks)| blocks.len()).max().unwrap_or(0);
    let mut html = Vec::new();
    for row in 0..rows {
        let [source, translation] = sides.map(|(locale, blocks)| {
            format!("<section{}>{}</section>", language_attributes(locale), blocks.get(row).map_or("", String::as_str))
        });
        html.push(format!("<section class=\"pair\" dir=\"ltr\">{source}{translation}</section>"));
    }
    html
}

fn gaps(document: &Document) -> usize {
    document.blocks.iter().filter(|block| block.wording == Wording::Fallback).count()
}

/// How much of the lesson at `place` is untranslated, and the way to the next gap, here or in another lesson.
pub fn progress(site: &Site<'_>, outline: &Outline<'_>, place: usize, links: &Links<'_>) -> String {
    let tag = outline.locale.tag();
    let gaps_of = |name: &str| site.course.built[name].documents.get(tag).map_or(0, gaps);
    let here = gaps_of(outline.lessons[place].name);
    let mut html = match here {
        0 => "<span class=\"pill\">This lesson is translated</span>".to_owned(),
        _ => format!(
            "<span class=\"pill warned\">{}</span>",
            counted(here, "text is untranslated", "texts are untranslated")
        ),
    };
    let mut onward = outline.lessons[place + 1..].iter().chain(&outline.lessons[..place]);
    let next_lesson = onward.find(|entry| gaps_of(entry.name) > 0);
    if here > 0 || next_lesson.is_some() {
        let page = next_lesson.map(|entry| links.page(tag, Some(entry.name))).unwrap_or_default();
        let href = attribute("href", &format!("{page}#deney-gap"));
        html += &format!("<a class=\"pill\" data-part=\"next-gap\"{href}>Next gap</a>");
    }
    html
}
