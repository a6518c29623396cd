//! MkDocs, with the theme and the extensions that it comes with. Its themes put titles and descriptions in their pages
//! as they are, so those are escaped here.

use serde_json::{Value, json};

use super::pages::{Book, Language, Page, sections};
use super::{Texts, style_sheet};
use crate::lesson::front_matter::{to_yaml, with_front_matter};
use crate::markdown::escape;

pub(super) fn files(book: &Book) -> Texts {
    let mut files = Texts::from([
        ("mkdocs.yml".to_owned(), to_yaml(&configuration(book))),
        ("overrides/main.html".to_owned(), include_str!("main.html").to_owned()),
        ("docs/deney.css".to_owned(), style_sheet()),
        ("docs/index.md".to_owned(), book.front_page()),
    ]);
    for language in &book.languages {
        for page in language.pages() {
            let front_matter = json!({
                "title": escape::html(&page.title),
                "description": page.description.as_deref().map(escape::html),
                "language": language.locale.tag(),
                "direction": language.locale.direction(),
            });
            files.insert(format!("docs/{}.md", page.path), with_front_matter(front_matter, &book.with_switch(page)));
        }
    }
    files
}

fn configuration(book: &Book) -> Value {
    json!({
        "site_name": escape::html(&book.languages[0].title),
        "theme": { "name": "mkdocs", "custom_dir": "overrides", "color_mode": "auto", "user_color_mode_toggle": true },
        // MkDocs doesn't adjust the links in a lesson's own HTML, so each page must stay beside its pictures.
        "use_directory_urls": false,
        "extra_css": ["deney.css"],
        "markdown_extensions": ["admonition", "attr_list", "def_list", "footnotes", "md_in_html", "sane_lists"],
        "nav": book.languages.iter().map(menu).collect::<Value>(),
        // The front page is reached by the site's name.
        "not_in_nav": "/index.md",
    })
}

fn menu(language: &Language) -> Value {
    let item = |page: &Page| json!({ escape::html(&page.title): format!("{}.md", page.path) });
    let mut items = vec![item(&language.contents)];
    let under = |heading: Option<&str>, items: Vec<Value>| match heading {
        Some(heading) => vec![json!({ escape::html(heading): items })],
        None => items,
    };
    for (course, pages) in language.courses() {
        let of_course = sections(pages).flat_map(|(section, pages)| under(section, pages.iter().map(item).collect()));
        items.extend(under(course, of_course.collect()));
    }
    json!({ escape::html(&language.locale.native_name()): items })
}
