//! mdBook knows one language for a book, so each language is a chapter with its lessons folded under it.

use super::markdown::escape;
use super::pages::{Book, Page};
use super::{STYLE, Texts};
use crate::lesson::front_matter::quoted;

pub(super) fn files(book: &Book) -> Texts {
    let mut files = Texts::from([
        ("book.toml".to_owned(), configuration(book)),
        ("deney.css".to_owned(), STYLE.to_owned()),
        ("src/SUMMARY.md".to_owned(), summary(book)),
        ("src/index.md".to_owned(), book.front_page()),
    ]);
    for (index, language) in book.languages.iter().enumerate() {
        for page in language.pages() {
            let mut text = book.with_switch(page);
            if index > 0 {
                let (tag, direction) = (language.locale.tag(), language.direction());
                text = format!("<div lang=\"{tag}\" dir=\"{direction}\">\n\n{text}\n</div>\n");
            }
            files.insert(format!("src/{}.md", page.path), text);
        }
    }
    files
}

fn configuration(book: &Book) -> String {
    let main = &book.languages[0];
    format!(
        r#"[book]
title = {title}
language = "{tag}"
text-direction = "{direction}"

[build]
create-missing = false
# They would read `{{{{#include}}}}` in a lesson's code as an order.
use-default-preprocessors = false

[output.html]
additional-css = ["deney.css"]
smart-punctuation = false
no-section-label = true
fold = {{ enable = {has_languages}, level = 0 }}
playground = {{ runnable = false }}
"#,
        title = quoted(&main.title),
        tag = main.locale.tag(),
        direction = main.direction(),
        has_languages = book.languages.len() > 1,
    )
}

fn summary(book: &Book) -> String {
    let item = |depth: usize, title: &str, page: Option<&Page>| {
        let file = page.map(|page| format!("{}.md", page.path)).unwrap_or_default();
        format!("{}- [{}]({file})\n", "  ".repeat(depth), escape(title))
    };
    let mut text = format!("# Summary\n\n[{}](index.md)\n\n", escape(&book.languages[0].title));
    let has_languages = book.languages.len() > 1;
    for language in &book.languages {
        let name = if has_languages { language.locale.native_name() } else { language.contents.title.clone() };
        text += &item(0, &name, Some(&language.contents));
        for (course, pages) in language.courses() {
            let depth = usize::from(has_languages);
            text.extend(course.map(|course| item(depth, course, None)));
            text.extend(pages.iter().map(|page| item(depth + usize::from(course.is_some()), &page.title, Some(page))));
        }
    }
    text
}
