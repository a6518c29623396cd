//! Hugo has no theme of its own, so the export brings two small layouts.

use super::pages::Book;
use super::{STYLE, Texts};
use crate::lesson::front_matter::quoted;

const SETTINGS: &str = r#"defaultContentLanguageInSubdir = true
disableKinds = ["section", "taxonomy", "term", "rss"]
disablePathToLower = true
relativeURLs = true

[markup.goldmark]
renderer.unsafe = true
extensions.typographer.disable = true
# The links are final already, and these hooks stop the build at an address that they can't parse.
renderHooks.link.useEmbedded = "never"
renderHooks.image.useEmbedded = "never"

[markup.highlight]
style = "github-dark"
"#;

pub(super) fn files(book: &Book) -> Texts {
    let main = book.languages[0].locale.tag().to_lowercase();
    let mut configuration = format!("baseURL = \"/\"\ndefaultContentLanguage = \"{main}\"\n{SETTINGS}");
    let mut files = Texts::from([
        ("layouts/_default/baseof.html".to_owned(), include_str!("baseof.html").to_owned()),
        ("layouts/_default/single.html".to_owned(), include_str!("page.html").to_owned()),
        ("layouts/index.html".to_owned(), include_str!("page.html").to_owned()),
        (
            "layouts/alias.html".to_owned(),
            format!("<!doctype html>\n<meta http-equiv=\"refresh\" content=\"0; url={main}/index.html\">\n"),
        ),
        ("layouts/shortcodes/braces.html".to_owned(), r#"{{- "{{" -}}"#.to_owned()),
        ("static/deney.css".to_owned(), [include_str!("frame.css"), STYLE].concat()),
    ]);
    for (language, weight) in book.languages.iter().zip(1..) {
        let (tag, folder) = (language.locale.tag(), language.locale.tag().to_lowercase());
        configuration += &format!(
            "\n[languages.{folder}]\nweight = {weight}\ncontentDir = \"content/{folder}\"\ntitle = {}\n\
             params = {{ tag = \"{tag}\", name = {}, direction = \"{}\" }}\n",
            quoted(&language.title),
            quoted(&language.locale.native_name()),
            language.direction(),
        );
        let contents =
            format!("---\ntitle: {}\n---\n\n{}", quoted(&language.contents.title), inert(&language.contents.body));
        files.insert(format!("content/{folder}/_index.md"), contents);
        for (page, weight) in language.lessons.iter().zip(1..) {
            let url = format!("/{}.html", page.path);
            let texts = [("title", Some(&page.title)), ("description", page.description.as_ref()), ("url", Some(&url))];
            let line = |(key, text): (&str, Option<&String>)| Some(format!("{key}: {}\n", quoted(text?)));
            let yaml: String = texts.into_iter().chain([("course", page.course.as_ref())]).filter_map(line).collect();
            files.insert(
                format!("content/{}.md", page.path),
                format!("---\n{yaml}weight: {weight}\n---\n\n{}", inert(&page.body)),
            );
        }
    }
    files.insert("hugo.toml".to_owned(), configuration);
    files
}

/// Hugo runs whatever looks like a shortcode, even in a code block.
fn inert(markdown: &str) -> String {
    markdown.replace("{{%", "{{% braces %}}%").replace("{{<", "{{% braces %}}<")
}
