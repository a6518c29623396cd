//! Pictures, downloads and links, in every language.

use crate::support::{FRONT_MATTER, Project, assert_contains};

fn course(lessons: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    std::fs::create_dir(project.root.join("experiments")).unwrap();
    for (name, body) in lessons {
        project.write(&format!("templates/{name}.md.hbs"), format!("{FRONT_MATTER}{body}"));
    }
    project
}

/// Writes the German catalog, from contexts, sources and translations.
fn translate(project: &Project, entries: &[[&str; 3]]) {
    let entry =
        |[context, source, text]: &[&str; 3]| format!("msgctxt {context:?}\nmsgid {source:?}\nmsgstr {text:?}\n\n");
    project.write("templates/locales/de.po", entries.iter().map(entry).collect::<String>());
}

#[test]
fn pictures_and_downloads_go_to_every_language_at_any_depth() {
    let body = "![a](şema%201.png) <img src=\"../img/b.png\" alt=\"\"> [veri][v] ![c](../../../art/c.png)\n\n\
                {{> logo}}\n\n!!! tip\n\n    ![d](d.png)\n\n[v]: data.csv\n";
    let project = course(&[("part/one/deep", body)]);
    project.write("templates/partials/logo.hbs", "![logo](logo.png)\n");
    let beside =
        ["part/one/şema 1.png", "part/one/şema 1.de.png", "part/img/b.png", "part/one/data.csv", "part/one/d.png"];
    for file in beside.iter().chain(&["partials/logo.png", "../art/c.png", "part/one/unused.png"]) {
        project.write(&format!("templates/{file}"), file);
    }
    translate(&project, &[]);
    let said = project.deney(&["build"]).succeeds().stderr;
    assert!(!said.contains("there is no"), "{said}");
    for language in ["tr", "de"] {
        let lesson = project.read(&format!("output/{language}/part/one/deep.md"));
        assert_contains(&lesson, &["(şema%201.png)", "(../../partials/logo.png)", "(../../project-files/art/c.png)"]);
        for file in ["part/img/b.png", "part/one/data.csv", "part/one/d.png", "partials/logo.png"] {
            assert_eq!(project.read(&format!("output/{language}/{file}")), file);
        }
        assert!(project.has(&format!("output/{language}/project-files/art/c.png")));
    }
    assert_eq!(project.read("output/tr/part/one/şema 1.png"), "part/one/şema 1.png");
    assert_eq!(project.read("output/de/part/one/şema 1.png"), "part/one/şema 1.de.png");
    assert!(!project.has("output/tr/part/one/unused.png"));
    project.deney(&["check"]).succeeds();
}

#[test]
fn a_copy_follows_its_source_and_is_not_overwritten_once_edited() {
    let project = course(&[("a", "![x](x.png)\n")]);
    project.write("templates/x.png", "first");
    project.deney(&["build"]).succeeds();
    project.write("templates/x.png", "second");
    project.deney(&["check"]).exits(1).says(&["output/tr/x.png is stale"]);
    project.deney(&["build"]).succeeds();
    assert_eq!(project.read("output/tr/x.png"), "second");

    project.write("output/tr/x.png", "mine");
    project.deney(&["build"]).exits(1).says(&["edited by hand", "templates/x.png"]);
    project.deney(&["build", "--force"]).succeeds();
    std::fs::remove_file(project.root.join("templates/x.png")).unwrap();
    project.deney(&["build"]).succeeds().says(&["there is no picture `x.png`", "removed output/tr/x.png"]);
    assert_eq!(Vec::from_iter(project.output().keys()), ["tr/README.md", "tr/a.md"]);
}

#[test]
fn a_picture_that_is_only_in_the_output_shows_in_translation_too() {
    let project = course(&[("a", "![x](x.png) [deney](../../experiments/a.toml) [satırlar](../data/a.json)\n")]);
    project.write("experiments/a.toml", "");
    project.write("output/tr/x.png", "mine");
    translate(&project, &[]);
    let said = project.deney(&["build"]).succeeds().stderr;
    assert!(!said.contains("there is no"), "{said}");
    assert_contains(&project.read("output/de/a.md"), &["(../tr/x.png)", "(../../experiments/a.toml)"]);

    project.write("templates/x.png", "newer");
    project.deney(&["build"]).succeeds().says(&["output/tr/x.png", "hides"]);
    assert_eq!(project.read("output/tr/x.png"), "mine");
}

#[cfg(unix)]
#[test]
fn nothing_hidden_or_outside_the_project_is_published() {
    let project = course(&[("a", "![a](../../secret.png)\n\n![b](link.png)\n\n[c](../.env)\n\n![d](up/secret.png)\n")]);
    project.write("../secret.png", "secret");
    project.write(".env", "secret");
    std::os::unix::fs::symlink("../../secret.png", project.root.join("templates/link.png")).unwrap();
    project.write("../elsewhere/secret.png", "secret");
    std::os::unix::fs::symlink("../../elsewhere", project.root.join("templates/up")).unwrap();
    let places = ["a.md.hbs:5:6", "a.md.hbs:7:6", "a.md.hbs:9:5", "a.md.hbs:11:6", "not published"];
    project.deney(&["build"]).succeeds().says(&places);
    assert_eq!(Vec::from_iter(project.output().keys()), ["tr/README.md", "tr/a.md"]);
}

#[test]
fn a_link_that_leads_nowhere_is_a_warning_at_its_line() {
    let body = "# Karar\n\n[a](iki.md)\n\n[b](#kara)\n\n[c](sub/two.md#yok)\n\n<img src=\"yok.png\">\n\n\
                [d](#karar) [e](README.md) [f](https://example.org/x.md) [g](sub/two.md#son) `[h](yok.md)`\n";
    let project = course(&[("one", body), ("sub/two", "<a id=\"son\"></a>\n")]);
    let said =
        project.deney(&["build"]).succeeds().says(&["one.md.hbs:7:5", "one.md.hbs:9:5", "did you mean `#karar`"]);
    assert_eq!(said.says(&["one.md.hbs:11:5", "one.md.hbs:13:11"]).stderr.matches("warning").count(), 4);
    project.deney(&["check"]).succeeds();
    project.deney(&["check", "one", "--deny-warnings"]).exits(1).says(&["4 warnings"]);
    project.deney(&["check", "sub/two", "--deny-warnings"]).succeeds();
}

#[test]
fn a_link_to_a_heading_follows_its_translation() {
    let links = "[a](#karar) [b](two.md#%C3%B6zet) [c](#choice)";
    let project = course(&[("one", &format!("## Karar\n\n## Seçim {{#choice}}\n\n{links}\n")), ("two", "## Özet\n")]);
    let entries = [
        ["one", "Karar", "Die Entscheidung"],
        ["one", "Seçim", "Wahl"],
        ["one", links, links],
        ["two", "Özet", "Fazit"],
    ];
    translate(&project, &entries);
    for arguments in [&["build", "one"][..], &["build"]] {
        project.deney(arguments).succeeds();
        let expected = ["[a](#die-entscheidung) [b](two.md#fazit) [c](#choice)", "## Wahl {#choice}"];
        assert_contains(&project.read("output/de/one.md"), &expected);
        assert_contains(&project.read("output/tr/one.md"), &[links]);
        project.deney(&["check", "one"]).succeeds();
    }
}
