//! `deney export`, judged by the tools that it writes for.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use html5gum::{Token, Tokenizer};

use crate::markdown::translate_into;
use crate::support::{BODY, EXPERIMENT, Outcome, Project, assert_contains, files_under, repository};

const PICTURE: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle cx="20" cy="20" r="18"/></svg>"#;

const FIRST: &str = r#"---
title: "Söz <b> & [1]"
course: Ders
order: 1
language: tr
date: 2999-01-01
---
Söz: [karar](../size.md#ne-zamanışık), [veri](../../data/size.json), [içindekiler](../README.md), [başa][self].[^Not]

![çizim](<bir resim.svg>) <img src="bir%20resim.svg" alt="söz"> <a href="../size.md">ham</a>

## Söz {#own}

Oran $h_1 = a*b*c_2$ olur; 5 $ ve 7 $ değil. \* \<b> ~~eski~~ `a|b` -- 'düz'
- bir
  - iç
    ```js
    let a = "\{{< x >}} \{{#include y}} \{{% z";
    ```
- iki

3. üç

$$
\begin{aligned} a &= \frac{1}{2} \\

b &= \sqrt{x} \end{aligned}
$$

!!! tip "Söz ipucu"
    İçeride [bağ](#own).

> [!WARNING]
> Dikkat **kalın**.

::: note Söz notu
| a | b |
|---|--:|
| `x\|y` | 1 |
:::

<details><summary>Çözüm</summary>

Gizli *eğik*.

</details>

[self]: #own
[^not]: Dipnot.
[^unused]: Kimse anmaz.
"#;

/// Two lessons whose order is not their names', in four languages.
fn course() -> Project {
    let project = Project::empty();
    project.write("experiments/size.toml", EXPERIMENT);
    let front_matter = "---\ntitle: Yer\ncourse: Ders\norder: 2\nlanguage: tr\n---\n";
    project.write(
        "templates/size.md.hbs",
        format!("{front_matter}{BODY}\n## Ne zaman—ışık?\n\n[Geri](<z/İlk v1.2.md#own>)\n"),
    );
    project.write("templates/z/İlk v1.2.md.hbs", FIRST);
    project.write("templates/z/bir resim.svg", PICTURE);
    for language in ["en", "ar", "pt-BR"] {
        translate_into(&project, language, |source| source.replace("Söz", "Word").replace("Ne zaman", "When"));
    }
    project
}

#[test]
fn an_export_has_its_tool_s_settings_order_and_files() {
    let project = course();
    for tool in ["mdbook", "mkdocs", "hugo"] {
        project.deney(&["export", "--to", tool, tool]).succeeds();
    }
    let summary = "- [Türkçe](tr/index.md)\n  - [Söz &lt;b> &amp; \\[1\\]](tr/z/İlk-v1-2.md)\n  - [Yer](tr/size.md)\n";
    assert_contains(&project.read("mdbook/src/SUMMARY.md"), &[summary]);
    assert_contains(
        &project.read("mkdocs/docs/en/z/İlk-v1-2.md"),
        &[
            "(../size.md#when",
            "<a href=\"../size.html\">",
            "!!! warning \"Warning\"",
            "-   bir\n\n    -   iç",
            "<mfrac>",
        ],
    );
    assert_contains(&project.read("hugo/content/pt-br/size.md"), &["weight: 2", "(z/İlk-v1-2.html#own)"]);
    for file in ["mdbook/src/en/size.size.svg", "mkdocs/docs/ar/z/bir resim.svg", "hugo/static/data/size.json"] {
        assert!(project.has(file), "{file}");
    }
    assert!(!project.has("output"));
}

#[test]
fn an_export_replaces_only_its_own_files_and_stops_at_a_false_claim() {
    let project = Project::small();
    let export = || project.deney(&["export", "--to", "mdbook", "book"]);
    project.write("templates/index.md.hbs", "---\nlanguage: tr\n---\n$\\frac{1$ $\\nope$\n");
    export().succeeds().says(&["index.md.hbs:4:", "shown as code"]);
    assert!(project.has("book/src/tr/index-lesson.md"));

    project.write("book/src/mine.md", "mine");
    std::fs::remove_file(project.root.join("templates/index.md.hbs")).unwrap();
    export().succeeds();
    assert!(project.has("book/src/mine.md") && !project.has("book/src/tr/index-lesson.md"));

    project.edit("book/src/tr/size.md", "Iska", "Elle");
    export().exits(1).says(&["book/src/tr/size.md"]);
    let before = files_under(&project.root.join("book"));
    project.edit("experiments/size.toml", "keys = 10", "keys = 30");
    project.deney(&["export", "--to", "mdbook", "book", "--force"]).exits(1).says(&["room_helps"]);
    assert!(before == files_under(&project.root.join("book")));
    project.deney(&["export", "--to", "hugo", "templates"]).exits(2).says(&["overlaps"]);
}

#[test]
fn prices_are_not_formulas() {
    let body = "$5-$10, **${{small.misses}}**-${{keys}}, \\$a\\$ ve $x$\n\n::: note $5-$10\n:::\n";
    let project = Project::with(EXPERIMENT, body);
    project.deney(&["export", "--to", "mkdocs", "out"]).succeeds();
    let page = project.read("out/docs/tr/size.md");
    assert_contains(&page, &["$5-$10, **$2.000**-$10, $a$ ve <span><math", "!!! note \"$5-$10\""]);
    assert_eq!(page.matches("<math").count(), 1);
}

/// A built page.
#[derive(Default)]
struct Page {
    /// Each run of text, after the name of the last element that opened before it, as in `em:word`.
    texts: String,
    attributes: Vec<(String, String)>,
}

impl Page {
    fn read(html: &[u8]) -> Self {
        let mut page = Self::default();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        for token in Tokenizer::new(html).flatten() {
            match token {
                Token::StartTag(tag) => {
                    page.texts += &format!("\n{}:", text(&tag.name));
                    page.attributes.extend(tag.attributes.iter().map(|(name, value)| (text(name), text(&value.value))));
                }
                Token::String(words) => page.texts += &text(&words),
                _ => {}
            }
        }
        page
    }

    fn has(&self, name: &str, value: &str) -> bool {
        self.attributes.iter().any(|own| own.0 == name && own.1 == value)
    }
}

/// Exports the course, builds it with the real tool, and checks what a reader gets.
fn build_and_read(tool: &str, arguments: &[&str], built: &str, navigation: &str) {
    let project = course();
    project.deney(&["export", "--to", tool, "out"]).succeeds();
    let folder = if tool == "mkdocs" { "mkdocs" } else { "generators" };
    let mut command = Command::new(repository().join(format!("target/tools/{folder}/bin/{tool}")));
    let outcome = Outcome::of(command.args(arguments).current_dir(project.root.join("out"))).succeeds();
    let said = format!("{}{}", outcome.stdout, outcome.stderr);
    assert!(!["WARN", "ERROR", "contains a"].iter().any(|word| said.contains(word)), "{said}");

    let root = project.root.join("out").join(built).canonicalize().unwrap();
    let files = files_under(&root);
    let is_page = |file: &str| file.ends_with(".html") && (file.contains('/') || file == "index.html");
    let pages: BTreeMap<&str, Page> =
        files.iter().filter(|(file, _)| is_page(file)).map(|(file, html)| (&**file, Page::read(html))).collect();
    pages.iter().for_each(|(file, page)| assert_links_work(&root, file, page));

    let first = &pages["en/z/İlk-v1-2.html"];
    let shown =
        ["Word <b> & [1]", "mfrac:", "msqrt:", "mo:∗", "5 $ ve 7 $ değil. * <b> ", "del:eski", "code:a|b -- 'düz'"];
    assert_contains(&first.texts, &shown);
    assert_contains(&first.texts, &[":Word ipucu", ":Warning", "strong:kalın", "code:x|y", "em:eğik", "Dipnot."]);
    assert_contains(&first.texts, &["{{< x >}} {{#include y}} {{% z"]);
    assert!(
        !["!!!", ":::", "[!", "$$", "order:", "{#own", "```"].iter().any(|markup| first.texts.contains(markup)),
        "{}",
        first.texts
    );
    assert!(first.has("lang", "en") && first.has("start", "3") && pages["ar/size.html"].has("dir", "rtl"));
    assert_contains(&pages["tr/size.html"].texts, &["td:%99,5", "Iska 2.000'den 10'a iner.", "English"]);
    assert!(pages["tr/size.html"].has("src", "size.size.svg"));
    let menu = Page::read(&files[navigation]).texts;
    assert!(menu.find(":Söz <b>").unwrap() < menu.rfind("a:Yer").unwrap(), "{menu}");
}

fn assert_links_work(root: &Path, file: &str, page: &Page) {
    let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let links = page.attributes.iter().filter(|(name, link)| ["href", "src"].contains(&&**name) && !link.contains(':'));
    for (_, link) in links {
        let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
        let own = root.join(file);
        let target = if path.is_empty() { own } else { own.parent().unwrap().join(decoded(path)) };
        assert!(target.exists() && !link.starts_with('/'), "{file} links to {link}");
        if !anchor.is_empty() {
            assert!(Page::read(&std::fs::read(target).unwrap()).has("id", &decoded(anchor)), "{file} links to {link}");
        }
    }
}

#[test]
#[ignore = "needs mdBook"]
fn mdbook_builds_it() {
    build_and_read("mdbook", &["build"], "book", "toc.html");
}

#[test]
#[ignore = "needs MkDocs"]
fn mkdocs_builds_it() {
    build_and_read("mkdocs", &["build", "--strict"], "site", "tr/index.html");
}

#[test]
#[ignore = "needs Hugo"]
fn hugo_builds_it() {
    build_and_read("hugo", &["--panicOnWarning", "--printPathWarnings"], "public", "tr/size.html");
}
