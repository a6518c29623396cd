//! MkDocs, with the theme and the extensions that it comes with.

use super::pages::{Book, Page};
use super::{STYLE, Texts};
use crate::lesson::front_matter::quoted;

const SETTINGS: &str = "theme:
  name: mkdocs
  custom_dir: overrides
  color_mode: auto
  user_color_mode_toggle: true
# MkDocs doesn't adjust the links in a lesson's own HTML, so each page must stay beside its pictures.
use_directory_urls: false
extra_css: [deney.css]
markdown_extensions: [admonition, attr_list, def_list, footnotes, md_in_html, sane_lists]
";

/// Gives each page its own language and direction, in any theme. The built-in one needs a `row` around its columns.
const LAYOUT: &str = r#"{% extends "base.html" %}
{% block content %}
<div class="lesson row"{% if page.meta.language %} lang="{{ page.meta.language }}" dir="{{ page.meta.direction }}"{% endif %}>
{{ super() }}
</div>
{% endblock %}
"#;

pub(super) fn files(book: &Book) -> Texts {
    let configuration =
        format!("site_name: {}\n{SETTINGS}nav:\n{}", html_text(&book.languages[0].title), navigation(book));
    let mut files = Texts::from([
        ("mkdocs.yml".to_owned(), configuration),
        ("overrides/main.html".to_owned(), LAYOUT.to_owned()),
        ("docs/deney.css".to_owned(), STYLE.to_owned()),
        ("docs/index.md".to_owned(), book.front_page()),
    ]);
    for language in &book.languages {
        for page in language.pages() {
            let mut yaml = format!("title: {}\n", html_text(&page.title));
            yaml.extend(page.description.as_ref().map(|text| format!("description: {}\n", html_text(text))));
            yaml += &format!("language: \"{}\"\ndirection: {}\n", language.locale.tag(), language.direction());
            files.insert(format!("docs/{}.md", page.path), format!("---\n{yaml}---\n\n{}", book.with_switch(page)));
        }
    }
    files
}

/// A menu for each language. The front page is reached by the site's name.
fn navigation(book: &Book) -> String {
    let heading = |depth: usize, title: &str| format!("{}- {}:", "    ".repeat(depth), html_text(title));
    let item = |depth: usize, page: &Page| {
        format!("{} {}\n", heading(depth, &page.title), quoted(&format!("{}.md", page.path)))
    };
    let mut text = String::new();
    for language in &book.languages {
        text += &format!("{}\n{}", heading(0, &language.locale.native_name()), item(1, &language.contents));
        for (course, pages) in language.courses() {
            text.extend(course.map(|course| heading(1, course) + "\n"));
            text.extend(pages.iter().map(|page| item(1 + usize::from(course.is_some()), page)));
        }
    }
    text + "not_in_nav: /index.md\n"
}

/// As a YAML string. The themes put it in their pages unescaped.
fn html_text(text: &str) -> String {
    quoted(&text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"))
}
