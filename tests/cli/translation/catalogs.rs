//! What a catalog tells its translator, and what it survives.

use std::process::Command;

use super::{CATALOG, fill, translated};
use crate::support::{EXPERIMENT, Outcome, Project, assert_contains, repository};

#[test]
fn an_entry_explains_its_tags_in_the_catalog_s_language() {
    let body = "{{! translators: Iska is a cache miss. }}\n\n{{#claim \"room_helps\"}}Iska {{small.misses}}, isabet {{large.hit_ratio}}.{{else}}Yok {{large.misses}}.{{/claim}}\n";
    let project = Project::with(EXPERIMENT, body);
    project.deney(&["translate", "en"]).succeeds();
    fill(&project, "en", "ıska", "misses");
    project.deney(&["translate"]).succeeds();
    assert_contains(
        &project.read("templates/locales/en.po"),
        &[
            "#. From the author: Iska is a cache miss.\n",
            "#. {{#claim \"room_helps\"}} checks that decreasing(size.misses), which is true today.\n",
            "#. {{small.misses}} = 2,000 (misses; kapasite 5)\n",
            "#. {{large.hit_ratio}} = 99.5% (isabet; kapasite 20)\n",
            "#. {{large.misses}} = 10 (misses; kapasite 20)\n",
            "#, placeholders:r\"",
        ],
    );
}

#[test]
fn a_new_paragraph_changes_only_its_own_entry() {
    let project = translated();
    // As another editor has saved it.
    let before = project.read(CATALOG).replace("msgstr \"Platz\"", "msgstr \"\"\n\"Platz\"").replace('\n', "\r\n");
    project.write(CATALOG, &before);
    project.edit("templates/size.md.hbs", "# Yer\n", "Yeni.\n\n# Yer\n");
    project.deney(&["translate"]).succeeds();
    let entry = "#: templates/size.md.hbs\r\nmsgctxt \"size\"\r\nmsgid \"Yeni.\"\r\nmsgstr \"\"\r\n\r\n";
    assert_eq!(crate::support::replaced(&project.read(CATALOG), entry, ""), before);
}

#[test]
fn fuzzy_in_any_spelling_is_not_published() {
    let project = translated();
    let approved = project.read(CATALOG);
    for flags in ["#= fuzzy", "#, fuzzy no-wrap", "#! fuzzy"] {
        let marked = approved.replace("msgctxt \"size:title\"", &format!("{flags}\nmsgctxt \"size:title\""));
        project.write(CATALOG, &marked);
        project.deney(&["translate"]).succeeds();
        assert_eq!(project.read(CATALOG), marked);
        project.deney(&["build"]).succeeds().says(&["1 fuzzy"]);
        assert_contains(&project.read("output/de/size.md"), &["Yer [tr]"]);
    }
}

#[test]
fn a_renamed_lesson_keeps_its_approvals_before_and_after_translate() {
    for choice in [&["--all-lessons"][..], &["--lesson", "size"]] {
        let project = translated();
        project.deney(&[&["translate", "de"], choice].concat()).succeeds();
        for file in ["templates/size.md.hbs", "experiments/size.toml"] {
            std::fs::rename(project.root.join(file), project.root.join(file.replace("size", "room"))).unwrap();
        }
        for _ in 0..2 {
            project.deney(&["build"]).succeeds();
            assert_contains(&project.read("output/de/room.md"), &["# Platz", "Fehler"]);
            project.deney(&["check", "--strict"]).succeeds();
            project.deney(&["translate"]).succeeds();
        }
        assert!(!project.read(CATALOG).contains("#~"));
    }
}

#[test]
fn a_rewording_that_an_earlier_release_recorded_can_be_undone() {
    let project = Project::with("", "Bir not.\n");
    let reworded = "#. last approved as HASH\n#, fuzzy\n#| msgctxt \"size\"\n#| msgid \"Bir not.\"\n\
                    msgctxt \"size\"\nmsgid \"Bir not daha.\"\nmsgstr \"Eine Notiz.\"\n";
    project.write(CATALOG, reworded.replace("HASH", &blake3::hash(b"size\0Bir not.\0Eine Notiz.").to_hex()[..12]));
    project.deney(&["translate"]).succeeds();
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/de/size.md"), &["Eine Notiz."]);
}

#[test]
fn an_entry_that_lacks_the_end_of_a_collapsed_link_keeps_its_translation() {
    let project = Project::with("", "Bak: [söz][]\n\n[söz]: https://example.com\n");
    project.write(CATALOG, "msgctxt \"size\"\nmsgid \"Bak: [söz]\"\nmsgstr \"Siehe [Wort][söz]\"\n");
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/de/size.md"), &["Siehe [Wort][söz]\n"]);
}

#[test]
fn a_course_has_one_name_even_in_a_catalog_that_has_it_for_each_lesson() {
    let project = Project::small();
    for name in ["a", "b"] {
        project.write(&format!("templates/{name}.md.hbs"), "---\ncourse: Bellek\nlanguage: tr\n---\n");
    }
    let entry = |name, text| format!("msgctxt \"{name}:course\"\nmsgid \"Bellek\"\nmsgstr \"{text}\"\n\n");
    project.write(CATALOG, entry("a", "") + &entry("b", "Speicher"));
    for _ in 0..2 {
        project.deney(&["build"]).succeeds();
        assert_contains(&project.read("output/de/README.md"), &["## Speicher\n\n1. [a](a.md)\n2. [b](b.md)"]);
        project.deney(&["translate"]).succeeds();
        assert_eq!(project.read(CATALOG).matches("msgid \"Bellek\"").count(), 1);
    }
}

#[test]
fn a_passage_that_older_catalogs_have_with_its_markup_keeps_its_translation() {
    let project = Project::with(EXPERIMENT, "Bir not.\n{: .note }\n");
    project.write(CATALOG, "msgctxt \"size\"\nmsgid \"Bir not. {: .note }\"\nmsgstr \"Eine Notiz. {: .note }\"\n");
    for _ in 0..2 {
        project.deney(&["build"]).succeeds();
        assert_contains(&project.read("output/de/size.md"), &["Eine Notiz.\n{: .note }"]);
        project.deney(&["translate"]).succeeds();
    }
}

#[test]
fn the_tool_s_own_words_are_offered_and_never_required() {
    let project = Project::with("", "Söz.\n");
    project.deney(&["translate", "de", "fr"]).succeeds();
    assert_contains(&project.read(CATALOG), &["msgid \"Contents\"\nmsgstr \"Inhalt\""]);
    assert_contains(&project.read("templates/locales/fr.po"), &["msgid \"Contents\"\nmsgstr \"\""]);
    assert_contains(&project.read("templates/locales/fr.po"), &["msgctxt \"deney:site.", "msgctxt \"deney:step.hit\""]);
    for language in ["de", "fr"] {
        ["Yer", "Söz"].into_iter().for_each(|source| fill(&project, language, source, "Mot"));
    }
    project.deney(&["build"]).succeeds();
    project.deney(&["check", "--strict"]).succeeds();
}

#[test]
fn a_save_while_translate_runs_is_kept() {
    let body: String = (0..3000).map(|n| format!("Paragraf n{n}, {{{{keys}}}}.\n\n")).collect();
    let project = Project::with(EXPERIMENT, &body);
    project.deney(&["translate", "de"]).succeeds();
    project.edit("templates/size.md.hbs", "Paragraf n0", "Yeni.\n\nParagraf n0");
    let (catalog, path) = (project.read(CATALOG), project.root.join(CATALOG));
    let mut running = project.command(&["translate"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    // The save has to come after the catalog was read, and that is certain once its replacement is being written.
    let is_being_replaced = || std::fs::read_dir(path.parent().unwrap()).unwrap().count() > 1;
    project.write("saved.po", format!("# Saved meanwhile.\n{catalog}"));
    while !is_being_replaced() && running.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    std::fs::rename(project.root.join("saved.po"), &path).unwrap();
    assert!(running.wait().unwrap().success());
    assert!(project.read(CATALOG).starts_with("# Saved meanwhile.\n"));
}

#[test]
#[ignore = "needs translate-toolkit in target/tools"]
fn the_manual_s_routes_through_xliff_and_a_spreadsheet_lose_nothing() {
    let manual = std::fs::read_to_string(repository().join("docs/translating/guide.md")).unwrap();
    for (format, from, to) in [("xliff", ">Fehler<", ">Fehlgriff<"), ("csv", "\"Fehler\"", "\"Fehlgriff\"")] {
        let project = translated();
        // The same source as the title's, with a translation and a state of its own.
        project.edit(
            CATALOG,
            "msgctxt \"size\"\nmsgid \"Yer\"\nmsgstr \"Platz\"",
            "#, fuzzy\nmsgctxt \"size\"\nmsgid \"Yer\"\nmsgstr \"Ort\"",
        );
        project.deney(&["translate", "de", "--lesson", "size"]).succeeds();
        let expected = project.read(CATALOG).replace("Fehler", "Fehlgriff");
        let run = |program: String| {
            let line = manual.lines().find(|line| line.starts_with(&program)).unwrap();
            let mut words = line.split('#').next().unwrap().split_whitespace();
            let program = repository().join("target/tools/translate/bin").join(words.next().unwrap());
            Outcome::of(Command::new(program).args(words).current_dir(&project.root)).succeeds();
        };
        run(format!("po2{format}"));
        project.edit(if format == "csv" { "de.csv" } else { "de.xlf" }, from, to);
        run(format!("{format}2po"));
        project.deney(&["translate", "de"]).succeeds();
        let entries = |catalog: &str| catalog.split_once("\n\n").unwrap().1.replace("\"\n\"", "");
        assert_eq!(entries(&project.read(CATALOG)), entries(&expected));
        assert_contains(&project.read(CATALOG), &["X-Deney-Lessons: size"]);
    }
}

#[test]
fn a_note_in_a_block_gives_it_an_entry_of_its_own() {
    let project = Project::with("", "| Yaz{{! translators: the verb }} | Yaz |\n|---|---|\n");
    project.deney(&["translate", "de"]).succeeds();
    fill(&project, "de", "Yaz", "Sommer");
    fill(&project, "de", "Yaz{{!", "Schreiben");
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/de/size.md"), &["| Schreiben | Sommer |"]);
}

#[test]
fn mdbook_s_catalog_is_used_though_it_spells_markdown_in_its_own_way() {
    let body = "# 1. *Giriş*\n\n__Bir__ [kitap][k], [LRU] ve\n[Arc][].\n\n- a < b, c[0] ve ``d``\n\n\
                [Eski](https://example.com/yeni) bir bağlantı.\n\n\
                [k]: https://example.com/k \"Başlık\"\n[lru]: https://example.com/l\n[arc]: https://example.com/a\n";
    let project = Project::with("", body);
    let entries = [
        (r"1\\. _Giriş_", "1. _Einführung_"),
        (
            r#"**Bir** [kitap](https://example.com/k \"Başlık\"), [LRU](https://example.com/l) ve [Arc](https://example.com/a)."#,
            r#"[Arc](https://example.com/a), [LRU](https://example.com/l) und **das** [Buch](https://example.com/k \"Titel\")."#,
        ),
        (r"a \\< b, c\\[0\\] ve `d`", r"a \\< b, c\\[0\\] und `d`"),
        ("[Eski](https://example.com/eski) bir bağlantı.", "Ein [alter](https://example.com/eski) Link."),
    ];
    let entry = |(source, text)| format!("#: src/a.md:1\nmsgid \"{source}\"\nmsgstr \"{text}\"\n\n");
    project.write(CATALOG, entries.map(entry).concat());
    project.deney(&["translate"]).succeeds();
    let said = project.deney(&["build"]).succeeds().says(&["2 texts are untranslated (1 fuzzy, 1 missing)"]).stderr;
    assert!(!said.contains("de.po:"), "{said}");
    assert_contains(
        &project.read("output/de/size.md"),
        &["# 1. _Einführung_", "[Arc][Arc], [LRU][LRU] und **das** [Buch][k].", "und `d`"],
    );
    assert_eq!(project.read(CATALOG).matches("#~ msgid").count(), 1);
}
