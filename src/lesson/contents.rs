//! A language's table of contents.

use indexmap::IndexMap;

use super::front_matter::Summary;
use super::markdown::{escape, escape_link_text, link_destination};
use super::{Edition, Phrase};

/// Lists lessons, given by name, under their courses: by `order`, then those with none, by name.
pub fn contents(mut lessons: Vec<(&str, Summary)>, edition: Edition<'_>) -> String {
    let place = |summary: &Summary| summary.order.unwrap_or(f64::INFINITY);
    lessons.sort_by(|(a_name, a), (b_name, b)| place(a).total_cmp(&place(b)).then(a_name.cmp(b_name)));
    let mut courses: IndexMap<Option<&str>, Vec<String>> = IndexMap::from([(None, Vec::new())]);
    for (name, summary) in &lessons {
        let link =
            format!("[{}]({}.md)", escape_link_text(summary.title.as_deref().unwrap_or(name)), link_destination(name));
        let description = summary.description.as_deref().map(|description| format!(" — {}", escape(description)));
        courses.entry(summary.course.as_deref()).or_default().push(link + &description.unwrap_or_default());
    }
    let mut text = format!("# {}\n", escape(&edition.phrase(Phrase::Contents)));
    for (course, items) in courses.iter().filter(|(_, items)| !items.is_empty()) {
        text += &course.map_or_else(|| "\n".to_owned(), |course| format!("\n## {}\n\n", escape(course)));
        text.extend(items.iter().zip(1..).map(|(item, number)| format!("{number}. {item}\n")));
    }
    text
}
