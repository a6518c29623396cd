//! mdBook knows one language for a book, so each language is a chapter with its lessons folded under it.

use serde_json::{Value, json};

use super::pages::{Book, Page, sections};
use super::{Texts, style_sheet, toml_string};
use crate::markdown::escape;
use crate::publish::frames::{self, Frames};

pub(super) fn files(book: &Book) -> Texts {
    let settings = Frames::new(&[("book", include_str!("book.toml.hbs"))], toml_string);
    let pages = [("summary", include_str!("SUMMARY.md.hbs")), ("translated", include_str!("translated.md.hbs"))];
    let pages = Frames::new(&pages, escape::portable);

    let main = &book.languages[0];
    let data = json!({
        "title": main.title,
        "language": frames::language(&main.locale),
        "has_languages": book.languages.len() > 1,
        "chapters": chapters(book),
    });
    let mut files = Texts::from([
        ("book.toml".to_owned(), settings.render("book", data.clone())),
        ("deney.css".to_owned(), style_sheet()),
        ("src/SUMMARY.md".to_owned(), pages.render("summary", data)),
        ("src/index.md".to_owned(), book.front_page()),
    ]);
    for (index, language) in book.languages.iter().enumerate() {
        for page in language.pages() {
            let mut body = book.with_switch(page);
            if index > 0 {
                let data = json!({ "language": frames::language(&language.locale), "body": body });
                body = pages.render("translated", data);
            }
            files.insert(format!("src/{}.md", page.path), body);
        }
    }
    files
}

fn chapters(book: &Book) -> Vec<Value> {
    let chapter = |depth: usize, title: &str, page: Option<&Page>| {
        let path = page.map(|page| &page.path);
        json!({ "indent": "  ".repeat(depth), "title": title, "path": path })
    };
    let has_languages = book.languages.len() > 1;
    let mut chapters = Vec::new();
    for language in &book.languages {
        let name = if has_languages { language.locale.native_name() } else { language.contents.title.clone() };
        chapters.push(chapter(0, &name, Some(&language.contents)));
        for (course, pages) in language.courses() {
            let depth = usize::from(has_languages);
            chapters.extend(course.map(|course| chapter(depth, course, None)));
            let depth = depth + usize::from(course.is_some());
            for (section, pages) in sections(pages) {
                chapters.extend(section.map(|section| chapter(depth, section, None)));
                let depth = depth + usize::from(section.is_some());
                chapters.extend(pages.iter().map(|page| chapter(depth, &page.title, Some(page))));
            }
        }
    }
    chapters
}
