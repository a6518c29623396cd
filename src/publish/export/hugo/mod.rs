//! Hugo has no theme of its own, so the export brings two small layouts. The `.html` files here are Hugo's own
//! templates, and are copied as they are.

use serde_json::{Value, json};

use super::pages::{Book, Language};
use super::{Texts, style_sheet, toml_string};
use crate::lesson::front_matter::with_front_matter;
use crate::publish::frames::{self, Frames};

pub(super) fn files(book: &Book) -> Texts {
    let frames = [("settings", include_str!("hugo.toml.hbs")), ("alias", include_str!("alias.html.hbs"))];
    let frames = Frames::new(&frames, toml_string);
    let mut files = Texts::from([
        ("hugo.toml".to_owned(), frames.render("settings", settings(book))),
        ("layouts/_default/baseof.html".to_owned(), include_str!("baseof.html").to_owned()),
        ("layouts/_default/single.html".to_owned(), include_str!("page.html").to_owned()),
        ("layouts/index.html".to_owned(), include_str!("page.html").to_owned()),
        ("layouts/alias.html".to_owned(), frames.render("alias", settings(book))),
        ("layouts/shortcodes/braces.html".to_owned(), r#"{{- "{{" -}}"#.to_owned()),
        ("static/deney.css".to_owned(), [include_str!("frame.css"), &style_sheet()].concat()),
    ]);
    for language in &book.languages {
        let contents = with_front_matter(json!({ "title": language.contents.title }), &inert(&language.contents.body));
        files.insert(format!("content/{}/_index.md", folder(language)), contents);
        for (page, weight) in language.lessons.iter().zip(1..) {
            let front_matter = json!({
                "title": page.title,
                "description": page.description,
                "url": format!("/{}.html", page.path),
                "course": page.course,
                "course_section": page.section,
                "weight": weight,
            });
            files.insert(format!("content/{}.md", page.path), with_front_matter(front_matter, &inert(&page.body)));
        }
    }
    files
}

fn settings(book: &Book) -> Value {
    let mut languages = Vec::new();
    for (language, weight) in book.languages.iter().zip(1..) {
        languages.push(json!({
            "folder": folder(language),
            "weight": weight,
            "title": language.title,
            "language": frames::language(&language.locale),
        }));
    }
    json!({ "main_folder": folder(&book.languages[0]), "languages": languages })
}

fn folder(language: &Language) -> String {
    language.locale.tag().to_lowercase()
}

/// Hugo runs whatever looks like a shortcode, even in a code block.
fn inert(markdown: &str) -> String {
    markdown.replace("{{%", "{{% braces %}}%").replace("{{<", "{{% braces %}}<")
}
