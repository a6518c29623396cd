//! `site.yaml`, sections, credits, and the whole course on one page.

use crate::support::{Project, assert_contains};

const SITE: &str = "title: Sistem Notları\nintroduction: |\n  Önce [yeri](size.md#yer) okuyun.\n\n  ![Ağ](ağ.png)\n\
    author: Bölüm\nlicense: CC BY-SA 4.0\nlogo: logo.png\nurl: https://example.org/a&b\nsource: https://example.org/repo\n\
    courses: [Sonra, Önce]\n";

fn course() -> Project {
    let project = Project::small();
    project.write("templates/site.yaml", SITE);
    project.write("templates/logo.png", "logo");
    project.write("templates/ağ.png", "ağ");
    let keys =
        "language: tr\ncourse: Önce\nsection: Temel\norder: 1\ncredit: \"[Kaynak](https://example.org/k) uyarlandı.\"";
    project.edit("templates/size.md.hbs", "language: tr", keys);
    for (name, keys) in [("b", "course: Önce\nsection: İleri\norder: 2"), ("c", "course: Sonra\norder: 3")] {
        let text = format!("---\nlanguage: tr\n{keys}\n---\n# Ders {name}\n\n## Yer\n\n[İlk ders](size.md#yer)\n");
        project.write(&format!("templates/{name}.md.hbs"), text);
    }
    project
}

#[track_caller]
fn assert_in_order(mut text: &str, parts: &[&str]) {
    for part in parts {
        assert_contains(text, &[part]);
        text = text.split_once(part).unwrap().1;
    }
}

#[test]
fn the_site_says_what_it_is_and_who_wrote_it() {
    let project = course();
    project.deney(&["site"]).succeeds();
    let front = ["<h1>Sistem Notları", "href=\"tr/size.html#yer\"", "src=\"tr/a%C4%9F.png\"", "Altında noktalı", "✓"];
    let contents = ["<h2>Sonra", "Ders c", "<h2>Önce", "<h3>Temel", "Yer", "<h3>İleri", "Ders b", "tr/print.html"];
    assert_in_order(&project.read("site/index.html").replace("ağ", "a%C4%9F"), &[&front[..], &contents].concat());
    let lesson = [
        "rel=\"canonical\" href=\"https://example.org/a&amp;b/tr/size.html\"",
        "hreflang=\"tr\"",
        "rel=\"icon\" href=\"../tr/logo.png\"",
        "class=\"section\">Temel",
        "<a href=\"https://example.org/k\">Kaynak</a> uyarlandı.",
        "Bölüm",
        "CC BY-SA 4.0",
        "href=\"https://example.org/repo\"",
    ];
    assert_in_order(&project.read("site/tr/size.html"), &lesson);
    assert_eq!([project.read("site/tr/logo.png"), project.read("site/tr/ağ.png")], ["logo", "ağ"]);
    assert_contains(&project.read("site/sitemap.xml"), &["<loc>https://example.org/a&amp;b/tr/b.html</loc>"]);
    let whole =
        ["href=\"#lesson2-\"", "id=\"lesson1-yer\"", "href=\"#lesson2-yer\"", "id=\"lesson2-\"", "id=\"lesson2-yer\""];
    assert_in_order(&project.read("site/tr/print.html"), &whole);
}

#[test]
fn sections_and_credits_are_in_the_markdown_and_the_exports() {
    let project = course();
    project.deney(&["build"]).succeeds();
    assert_in_order(
        &project.read("output/tr/README.md"),
        &["## Sonra\n\n1. ", "## Önce\n\n### Temel\n\n1. ", "### İleri\n\n2. "],
    );
    assert_contains(&project.read("output/tr/size.md"), &["\n\n---\n\n[Kaynak](https://example.org/k) uyarlandı.\n"]);
    for (tool, file, part) in [
        ("mdbook", "src/SUMMARY.md", "  - [Temel]()\n    - [Yer](tr/size.md)"),
        ("mkdocs", "mkdocs.yml", "- Temel:"),
        ("hugo", "content/tr/size.md", "course_section: Temel"),
    ] {
        project.deney(&["export", "--to", tool, tool]).succeeds();
        assert_contains(&project.read(&format!("{tool}/{file}")), &[part]);
    }
    assert_contains(&project.read("mdbook/book.toml"), &["Sistem Notları"]);
}

#[test]
fn its_texts_go_through_the_catalogs() {
    let project = course();
    project.deney(&["translate", "en"]).succeeds();
    project.deney(&["site"]).succeeds().says(&["templates/site.yaml"]);
    let credit = "[Kaynak](https://example.org/k) uyarlandı.";
    for (context, source, translation) in [
        ("site.yaml:title", "Sistem Notları", "Systems Notes"),
        ("section", "Temel", "Basics"),
        ("size:credit", credit, "After [the source](https://example.org/k)."),
    ] {
        let entry = format!("msgctxt \"{context}\"\nmsgid \"{source}\"\nmsgstr \"");
        project.edit("templates/locales/en.po", &entry, &format!("{entry}{translation}"));
    }
    project.deney(&["site"]).succeeds();
    assert_contains(&project.read("site/en/size.html"), &["Systems Notes", ">Basics<", ">the source</a>."]);
    assert_contains(&project.read("site/en/index.html"), &["href=\"../en/size.html#"]);
}

#[test]
fn it_is_read_as_people_save_it_and_its_faults_are_told_at_their_lines() {
    let project = course();
    project.deney(&["site"]).succeeds();
    for saved in [
        format!("\u{feff}{}", SITE.replace('\n', "\r\n")),
        format!("---\n# Not\n{}", SITE.trim_end()),
        format!("---\n{SITE}---\n"),
        SITE.replace("logo.png", ".\\logo.png").replace("a&b", "a&b/index.html"),
    ] {
        project.write("templates/site.yaml", saved);
        project.deney(&["site"]).succeeds().says(&["0 files changed"]);
    }
    for (line, message) in [
        ("licence: MIT", "did you mean `license`?"),
        ("title: B", "this file has `title` twice"),
        ("author: a: b", "this file is not valid YAML"),
        ("author: [a, b]", "`author` is one text"),
        ("author:\u{a0}A", "a no-break or invisible space"),
        ("author: A\u{1a}", "control characters"),
        ("author: “A: B”", "curly quotes"),
        ("author: @a", "a mark that YAML reserves"),
        ("license: [CC BY](https://example.org)", "a mark that YAML reserves"),
        ("logo: \"img\\logo.png\"", "a backslash"),
        ("logo: ../experiments/size.toml", "`logo` is not a picture"),
        ("```", "the fence of a Markdown code block"),
        ("url: example.org", "not a whole web address"),
        ("source: javascript:alert(1)", "not a whole web address"),
    ] {
        project.write("templates/site.yaml", format!("title: A\n{line}\n"));
        project.deney(&["site"]).exits(2).says(&[message, "templates/site.yaml:2:"]);
    }
    for (line, message) in [("logo: none.png", "no picture `none.png`"), ("courses: [Önse]", "`Önce`")] {
        project.write("templates/site.yaml", format!("title:\n{line}\n"));
        project.deney(&["site"]).succeeds().says(&[message, "templates/site.yaml:2:"]);
    }
    project.write("templates/site.yaml", "");
    project.deney(&["site"]).succeeds();
    assert!(!project.has("site/sitemap.xml"));
}

#[test]
fn what_is_past_a_limit_is_named() {
    let project = course();
    let aliases = |first: String| format!("courses: [&a {first}, &b [{}], {}]", "*a,".repeat(200), "*b,".repeat(200));
    for (yaml, limit) in [
        (format!("courses: [{}]", "x,".repeat(501)), "500 values"),
        (aliases("x".to_owned()), "500 values"),
        (aliases("x".repeat(8000)), "1 MiB"),
    ] {
        project.write("templates/site.yaml", yaml);
        project.deney(&["site"]).exits(2).says(&["past the limit", limit, "templates/site.yaml:1:"]);
    }
    for (logo, mib) in [("large.png", 100), ("large.svg", 64)] {
        std::fs::File::create(project.root.join("templates").join(logo)).unwrap().set_len((mib << 20) + 1).unwrap();
        project.write("templates/site.yaml", format!("logo: {logo}"));
        project.deney(&["site"]).succeeds().says(&["templates/site.yaml:", &format!("the limit of {mib} MiB")]);
    }
}

#[test]
fn a_lesson_named_print_keeps_its_page() {
    let project = Project::small();
    project.write("templates/print.md.hbs", "---\nlanguage: tr\n---\n# Yazıcı\n");
    project.deney(&["site"]).succeeds();
    assert!(!project.read("site/tr/print.html").contains("Iska"));
    assert_contains(&project.read("site/tr/print-all.html"), &["Yazıcı", "Iska"]);
}
