//! Translation, the site and each export read every construct of the manual alike.
//!
//! In `constructs.md`, each `söz` is to be translated, each `kod` is not, and no reader may see `gizli`. The rest of
//! a word says what it must stand in: `sözFoldedBoxBold` is the title of a folded callout.

use std::process::Command;

use html5gum::{StartTag, Token, Tokenizer};
use pulldown_cmark::{Options, Parser};

use super::translate;
use crate::support::{EXPERIMENT, Outcome, Project, assert_contains, files_under, repository};

const LESSON: &str = include_str!("constructs.md");
const SURROUNDINGS: [&str; 8] = ["Folded", "Box", "Heading", "Term", "Cell", "Bold", "Link", "Code"];

fn translated_project() -> Project {
    let project = Project::with(EXPERIMENT, LESSON);
    for picture in ["a", "gizli"] {
        project.write(&format!("templates/{picture}.svg"), r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#);
    }
    translate(&project, |source| source.replace("söz", "word"));
    project
}

fn marked_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| ["word", "söz", "kod"].iter().any(|own| word.starts_with(own)))
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into_owned())
}

/// Which of [`SURROUNDINGS`] an element is.
fn surroundings(name: &str, tag: &StartTag<()>) -> Vec<&'static str> {
    let classes = attribute(tag, "class").unwrap_or_default();
    let has_class = |wanted: [&str; 2]| classes.split(' ').any(|class| wanted.contains(&class));
    let holds = |surrounding: &&str| match *surrounding {
        "Folded" => name == "details" && attribute(tag, "open").is_none(),
        "Box" => has_class(["callout", "admonition"]),
        "Heading" => name == "h2",
        "Term" => name == "dt",
        "Cell" => name == "td" || name == "th",
        "Bold" => name == "strong" || name == "summary" || has_class(["callout-title", "admonition-title"]),
        // mdBook makes each heading and term a link to itself.
        "Link" => name == "a" && !has_class(["header", "anchor"]),
        _ => name == "code",
    };
    SURROUNDINGS.into_iter().filter(holds).collect()
}

/// Checks the English page, of which `main` is the element that holds the lesson.
fn assert_agrees(html: &str, main: &str) {
    let (mut words, mut text, mut formulas, mut styles) = (Vec::new(), String::new(), 0, Vec::new());
    let mut open: Vec<(String, Vec<&str>)> = Vec::new();
    for token in Tokenizer::new(&html[html.find(main).unwrap()..]).flatten() {
        match token {
            Token::StartTag(tag) if **tag.name == *b"img" => {
                words.extend(marked_words(&attribute(&tag, "alt").unwrap()).map(str::to_owned));
                styles.extend(attribute(&tag, "style"));
            }
            Token::StartTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name).into_owned();
                formulas += usize::from(name == "math");
                let own = surroundings(&name, &tag);
                open.push((name, own));
            }
            Token::EndTag(tag) => match open.iter().rposition(|(name, _)| *name.as_bytes() == **tag.name) {
                Some(0) => break,
                depth => open.truncate(depth.unwrap_or(open.len())),
            },
            Token::String(own) => {
                let own = String::from_utf8_lossy(&own);
                let around = SURROUNDINGS.into_iter().filter(|own| open.iter().any(|(_, all)| all.contains(own)));
                let around: String = around.collect();
                words.extend(
                    marked_words(&own).map(|word| word.split(char::is_uppercase).next().unwrap().to_owned() + &around),
                );
                text += &own;
            }
            _ => {}
        }
    }
    let expected: Vec<String> = marked_words(LESSON).map(|word| word.replace("söz", "word")).collect();
    assert_eq!(words, expected);
    assert_eq!((formulas, styles), (6, vec!["width:50%".to_owned()]));
    assert_contains(&text, &["[1] (word word) $5-$10", "*a* <b>", "Solution", "Tip", "{% include kod.html", "☑"]);
    assert_contains(html, &["href=\"https://example.org/__a__/kodLink\"", "id=\"own\""]);
    for markup in ["!!!", "???", "===", ":::", "///", "[!", "$$", "\\", "{:", "{#", "{.", "highlight", "TOC", "[^", "`"]
    {
        assert!(!text.contains(markup), "{markup} in {text}");
    }
}

/// Not in a page, the search's texts or a copied file. The comment's number is 2,000.
fn assert_nothing_hidden_is_in(project: &Project, folder: &str) {
    for (file, bytes) in files_under(&project.root.join(folder)) {
        let text = format!("{file} {}", String::from_utf8_lossy(&bytes));
        assert!(!text.contains("gizli") && !text.contains("2,000"), "{text}");
    }
}

#[test]
fn translators_get_the_words_and_the_site_shows_each_construct() {
    let project = translated_project();
    project.deney(&["build"]).succeeds();
    assert!(!project.read("output/en/size.md").contains("söz"));
    let catalog = project.read(super::CATALOG);
    assert!(
        !["kodCode *a*", "kodFolded", "# gizli", "= b", "!!!", ":::", "///"].iter().any(|own| catalog.contains(own))
    );
    project.deney(&["site"]).succeeds();
    assert_agrees(&project.read("site/en/size.html"), "<article");
    assert_nothing_hidden_is_in(&project, "site");
}

#[test]
fn a_commonmark_reader_finds_each_construct_in_the_exports() {
    let project = translated_project();
    for (tool, page) in [("mdbook", "src/en/size.md"), ("hugo", "content/en/size.md")] {
        project.deney(&["export", "--to", tool, tool]).succeeds();
        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_HEADING_ATTRIBUTES;
        let (markdown, mut html) = (project.read(&format!("{tool}/{page}")), "<main>".to_owned());
        pulldown_cmark::html::push_html(
            &mut html,
            Parser::new_ext(&markdown, options | Options::ENABLE_DEFINITION_LIST),
        );
        assert_agrees(&html, "<main");
        assert_nothing_hidden_is_in(&project, tool);
    }
}

#[test]
#[ignore = "needs mdBook, MkDocs and Hugo"]
fn each_tool_shows_each_construct() {
    let project = translated_project();
    for (tool, program, arguments, built, main) in [
        ("mdbook", "generators/bin/mdbook", &["build"][..], "book", "<main"),
        ("mkdocs", "mkdocs/bin/mkdocs", &["build", "--strict"], "site", "<div class=\"col-md-9\""),
        ("hugo", "generators/bin/hugo", &["--panicOnWarning"], "public", "<main"),
    ] {
        project.deney(&["export", "--to", tool, tool]).succeeds();
        assert_nothing_hidden_is_in(&project, tool);
        let mut command = Command::new(repository().join("target/tools").join(program));
        Outcome::of(command.args(arguments).current_dir(project.root.join(tool))).succeeds();
        assert_agrees(&project.read(&format!("{tool}/{built}/en/size.html")), main);
    }
}
