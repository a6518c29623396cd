//! Front matter is carried over as typed.

use super::translate;
use crate::support::{Project, assert_contains};

fn lesson(yaml: &str) -> Project {
    let project = Project::small();
    project.write("templates/size.md.hbs", format!("---\n{yaml}---\nMetin.\n"));
    project
}

fn yaml(project: &Project, language: &str) -> String {
    project.read(&format!("output/{language}/size.md")).split("---\n").nth(1).unwrap().to_owned()
}

#[test]
fn every_byte_stays_but_the_translated_and_filled_texts() {
    let kept = "# çok önce {{x}}\nnote: \"a: &b\"  # şu\npublished: no\ndate: 2024-01-02\nbase: &base {version: 1.10}\n\n\
                copy: *base\nlist: [\n  a,\nb\n]\nlong: \"a\nb\"\nmap: {\nb: 1,\n\tc: 2\n}\nrun: \"a\nb: c\"\ntab:\tx\nempty:\n";
    let cases = [
        ("title: söz # ç\nlanguage: tr\n", "title: word # ç\nlanguage: en\n"),
        ("title:  'söz''ü' # 'a'\n\"language\": \"tr\"\n", "title:  'word''ü' # 'a'\n\"language\": \"en\"\n"),
        (
            "title: \"söz \\\"{{label \"misses\"}}\\\"\" # \"\nlanguage: tr\n",
            "title: \"word \\\"ıska\\\"\" # \"\nlanguage: en\n",
        ),
        ("description: >-\n  söz\n  iki\n\nlanguage: tr\n", "description: >-\n  word iki\n\nlanguage: en\n"),
        ("x: | # a\n    {{keys}}\n\n     b\n# c\nlanguage: tr\n", "x: | # a\n    10\n\n     b\n# c\nlanguage: en\n"),
        ("a: &t söz\ntitle: *t\nlanguage: tr\n", "a: &t söz\ntitle: word\nlanguage: en\n"),
        ("title: &t söz\nlinkTitle: *t\nlanguage: tr\n", "title: &t word\nlinkTitle: *t\nlanguage: en\n"),
        ("title: &t söz {{keys}}\nx: [*t]\nlanguage: tr\n", "title: &t word 10\nx: [*t]\nlanguage: en\n"),
        ("language: &l tr\nlang: *l\norder: 01\n", "language: &l en\nlang: *l\norder: 01\n"),
        ("course: söz\n  iki\nlanguage: tr\n", "course: word iki\nlanguage: en\n"),
        (
            "language: tr\nx: {on: no, v: 1.10, n: a {{small.misses}} }\n",
            "language: en\nx: {on: no, v: 1.10, n: \"a 2,000\" }\n",
        ),
    ];
    for (typed, expected) in cases {
        let project = lesson(&format!("{kept}{typed}"));
        translate(&project, |source| source.replace("söz", "word"));
        project.deney(&["build"]).succeeds();
        assert_eq!(yaml(&project, "en"), format!("{kept}{expected}"));
        if !typed.contains("{{") {
            assert_eq!(yaml(&project, "tr"), format!("{kept}{typed}"));
        }
    }
}

#[test]
fn a_translation_stays_one_text() {
    for (translation, expected) in [("No", "\"No\""), ("a: b # c", "\"a: b # c\""), ("1.10", "\"1.10\"")] {
        let project = lesson("title: söz\nlanguage: tr\n");
        translate(&project, |source| source.replace("söz", translation));
        project.deney(&["build"]).succeeds();
        assert_contains(&yaml(&project, "en"), &[&format!("title: {expected}\n")]);
    }
}

#[test]
fn a_fault_is_reported_at_its_line_once() {
    let cases = [
        ("title: a\nlanguage tr\norder: 1\n", 3, "not `key: value`"),
        ("title: a\nlanguage tr\n", 3, "not `key: value`"),
        ("language tr\ntitle: a\n", 2, "not `key: value`"),
        ("title: a\nlanguage:tr\norder: 1\n", 3, "a colon and a space"),
        ("title: \"a\nlanguage: tr\norder: 1\n", 2, "quote is not closed"),
        ("order: 1\ntitle: 'a\nlanguage: tr\ncourse: 'b'\n", 3, "quote is not closed"),
        ("title: a\ntags: [a, b\nlanguage: tr\n", 3, "list is not closed"),
        ("title: a\nlanguage: tr\n\ntitle: b\n", 5, "`title` twice"),
        ("language: tr\nx:\n  a: 1\n  a: 2\n", 5, "`a` twice"),
        ("language: tr\nx:\n\ta: 1\n", 4, "tab"),
        ("language: tr\ntitle: Ölçüm: bir\norder: 1\n", 3, "in \"quotes\""),
        ("language: tr\n<<<<<<< HEAD\ntitle: a\n=======\ntitle: b\n>>>>>>> b\n", 3, "conflict"),
        ("title: a\nlangauge: tr\n", 3, "did you mean `language`?"),
        ("title: a\nLanguage: tr\n", 3, "did you mean `language`?"),
        ("language: tr\na: *none\n", 3, "unknown anchor"),
        ("language: tr\na: b\u{7}\nc: d\n", 3, "control characters"),
        ("language: tr\norder: bir\n", 3, "must be a number"),
    ];
    for (typed, line, message) in cases {
        let outcome = lesson(typed).deney(&["build"]).exits(2).says(&[&format!("size.md.hbs:{line}:"), message]);
        assert_eq!(outcome.stderr.matches("size.md.hbs:").count(), 1, "{}", outcome.stderr);
    }
}

#[test]
fn a_misspelt_key_gets_a_warning_and_another_tools_key_none() {
    for (key, meant) in [("titel", "title"), ("Title", "title"), ("discripton", "description"), ("oder", "order")] {
        let project = lesson(&format!("language: tr\n{key}: 1\n"));
        project.deney(&["build"]).succeeds().says(&["size.md.hbs:3:1", &format!("did you mean `{meant}`?")]);
    }
    let others = "language: tr\nlanguages: x\nsource: a\nborder: 1\ncourses: [a]\ntime: 5\nsubtitle: a\ncover: a\n";
    let outcome = lesson(others).deney(&["build"]).succeeds();
    assert!(!outcome.stderr.contains("front matter"), "{}", outcome.stderr);
}

#[test]
fn aliases_that_would_fill_the_memory_are_refused() {
    let level = |n: usize| format!("a{}: &a{} [{}]\n", n + 1, n + 1, format!("*a{n}, ").repeat(9));
    let yaml = format!("language: tr\na0: &a0 [{}]\n{}", "x, ".repeat(2000), (0..9).map(level).collect::<String>());
    lesson(&yaml).deney(&["build"]).exits(2).says(&["size.md.hbs:", "past the limit"]);
    let long = format!("language: tr\na: &a {}\nb: [{}]\n", "x".repeat(8000), "*a, ".repeat(200));
    lesson(&long).deney(&["build"]).exits(2).says(&["size.md.hbs:4:", "past the limit"]);
}

#[test]
fn a_lesson_with_no_title_is_listed_by_its_heading() {
    let project = Project::small();
    project.write("templates/size.md.hbs", "---\nlanguage: tr\n---\n## Önce\n\n# *{{keys}}* söz\n\nMetin.\n");
    translate(&project, |source| source.replace("söz", "words"));
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/tr/README.md"), &["[10 söz](size.md)"]);
    assert_contains(&project.read("output/en/README.md"), &["[10 words](size.md)"]);
    project.deney(&["site"]).succeeds();
    assert_contains(&project.read("site/en/size.html"), &["<title>10 words</title>"]);
}
