//! A translation can add no markup that runs.

use super::translate;
use crate::support::{EXPERIMENT, Project};

/// Each source, with its translation as the catalog spells it.
fn project_with(cases: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    for (index, (source, _)) in cases.iter().enumerate() {
        project.write(&format!("experiments/{index}.toml"), EXPERIMENT);
        let body = source.replace("söz", &format!("söz{index}x"));
        project.write(&format!("templates/{index}.md.hbs"), format!("---\nlanguage: tr\n---\n{body}\n"));
    }
    translate(&project, |source| {
        let index = source.split_once("söz").and_then(|(_, rest)| rest.split('x').next()?.parse::<usize>().ok());
        index.map_or(source, |index| cases[index].1).to_owned()
    });
    project
}

#[test]
fn a_lesson_whose_translation_adds_any_is_not_published_in_that_language() {
    let cases = [
        ("söz", "a <SCRIPT>f()</SCRIPT>"),
        ("söz", "a <img src=b onerror=f()>"),
        ("söz", "a <svg/onload = 'f()'>"),
        ("söz", "a <iframe src='https://example.org'></iframe>"),
        ("söz", "[a](javascript:f())"),
        ("söz", "<a href='java&#9;script&colon;f()'>a</a>"),
        ("söz", "[a](<data:text/html,b>)"),
        ("söz", "*a*{: onclick='f()'}"),
        ("söz", "a $<script>f()</script>$"),
        ("söz", "<div title='a"),
        ("söz", "a {% include secret.html %}"),
        ("söz", r"a `\\{{#include /secret}}`"),
        ("söz", r"a \\{{< readfile secret >}}"),
        ("söz", "a <scr{{! b }}ipt>f()</script>"),
        ("söz {{keys}}", "{{keys}} {{plural keys one='a' other='<script>f()</script>'}}"),
        ("söz `<script>`", "a <script>"),
        ("söz <script>f()</script>", "a <script>g()</script>"),
        ("<b onclick=\"f()\">söz</b>", "<b onclick='g()'>a</b>"),
        ("{% include a.html text=\"söz\" %}", "{% include secret.html text='a' %}"),
        ("<img alt=\"söz {{keys}}\">", r#"{{keys}} {{plural keys one='a' other='\" onerror=\"f()'}}"#),
        ("::: tip söz\n:::", "a <script>f()</script>"),
    ];
    let project = project_with(&cases);
    project.deney(&["build"]).exits(1).says(&["en.po:", "adds or changes `<SCRIPT`"]);
    for (index, case) in cases.iter().enumerate() {
        assert!(
            project.has(&format!("output/tr/{index}.md")) && !project.has(&format!("output/en/{index}.md")),
            "{case:?}"
        );
    }
    for tool in ["mdbook", "mkdocs", "hugo"] {
        project.deney(&["export", "--to", tool, tool]).exits(1);
        assert!(!project.has(tool));
    }
}

#[test]
fn nor_can_its_title() {
    let project = Project::with(EXPERIMENT, "söz\n");
    translate(&project, |source| source.replace("Yer", "<img src=a onerror=f()>"));
    project.deney(&["build"]).exits(1).says(&["front matter", "`onerror`"]);
    assert!(!project.has("output/en/size.md"));
}

#[test]
fn nor_can_a_label() {
    let project = Project::small();
    translate(&project, |source| source.replace("ıska", "{% include secret %}"));
    project.deney(&["build"]).exits(1).says(&["the translation of a label has a tag"]);
}

#[test]
fn what_the_author_wrote_may_stay_and_its_words_be_translated() {
    let project = project_with(&[
        ("söz <script>f({{small.misses}})</script>", "a <script>f({{small.misses}})</script>"),
        ("<b onclick=\"f()\" title=\"söz\">b</b>", r#"<b title=\"a\" onclick=\"f()\">c</b>"#),
        ("{% include a.html text=\"söz\" %}", r#"{% include a.html text=\"Some words.\" %}"#),
        ("söz `<script>` ve `</script>`", "from `<script>` to `</script>`"),
        ("söz <iframe src=\"a\" title=\"b\"></iframe>", r#"a <iframe src=\"a\" title=\"c\"></iframe>"#),
        ("söz", "JavaScript: a <key>, <b>data:</b> online = 5, a < b, {a}"),
    ]);
    project.deney(&["build"]).succeeds();
}
