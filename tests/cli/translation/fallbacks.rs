//! `--via`, regional catalogs and `--lesson`.

use super::{CATALOG, fill, translated};
use crate::support::{EXPERIMENT, Project, assert_contains};

const FRENCH: &str = "templates/locales/fr.po";

#[test]
fn a_second_source_is_shown_kept_current_and_fallen_back_on() {
    let project = translated();
    project.deney(&["translate", "fr", "--via", "de"]).succeeds();
    assert_contains(
        &project.read(FRENCH),
        &["X-Deney-Via: de", "#. de: Platz\n", "#. de: {{#claim \"room_helps\"}}Von"],
    );
    fill(&project, "de", "Yer", "Raum");
    fill(&project, "fr", "kapasite", "capacité");
    project.deney(&["translate"]).succeeds();
    assert!(project.read(FRENCH).contains("#. de: Raum\n") && !project.read(FRENCH).contains("Platz"));

    for build in [&["build", "--lang", "fr"][..], &["build"]] {
        project.deney(build).succeeds().says(&["fr: 5 texts are untranslated", "shown in `de`"]);
        assert_contains(
            &project.read("output/fr/size.md"),
            &["Raum [de]", "capacité", "Von 2.000 auf 10. Quote: 99,5\u{a0}%. *\\[not translated\\]*"],
        );
    }
    project.deney(&["check", "--strict"]).exits(1);

    fill(&project, "de", "{{#claim", "{{broken}}");
    project.deney(&["build"]).exits(1);
    assert_contains(&project.read("output/fr/size.md"), &["İsabet %99,5 olur. *\\[not translated\\]*"]);
}

#[test]
fn a_choice_that_leads_nowhere_is_refused_or_reported() {
    let project = translated();
    project.deney(&["translate", "fr", "--via", "en"]).exits(2).says(&["no catalog for `en`", "catalogs for: de"]);
    project.deney(&["translate", "de", "--via", "de"]).exits(2).says(&["on itself"]);
    project.deney(&["translate", "fr", "--lesson", "sise"]).exits(2).says(&["did you mean `size`"]);
    assert!(!project.has(FRENCH));

    project.deney(&["translate", "fr", "--via", "de"]).succeeds();
    project.deney(&["translate", "de", "--via", "fr"]).succeeds();
    project.deney(&["build"]).succeeds();
    std::fs::remove_file(project.root.join(CATALOG)).unwrap();
    project.deney(&["build"]).succeeds().says(&["fr falls back on `de`, which has no catalog", "fr.po:"]);
}

#[test]
fn a_regional_catalog_holds_only_its_differences() {
    let project = translated();
    project.deney(&["translate", "de-CH"]).succeeds().prints(&["|          6 |     0 |       0 |"]);
    let catalog = project.read("templates/locales/de-CH.po");
    assert!(catalog.lines().filter(|line| line.starts_with("msgstr")).all(|line| line == "msgstr \"\""));
    assert_contains(&catalog, &["#. de: Größe\n"]);
    fill(&project, "de-CH", "kapasite", "Grösse");
    project.deney(&["build", "--lang", "de-CH"]).succeeds();
    let lesson = project.read("output/de-CH/size.md").replace('’', "'");
    assert_contains(&lesson, &["title: Platz\n", "| Grösse |", "Von 2'000 auf 10. Quote: 99.5%.\n"]);
    assert_contains(&project.read("output/de-CH/README.md"), &["# Inhalt"]);

    project.deney(&["translate", "de-LI", "--via", "de-CH"]).succeeds();
    project.deney(&["build"]).succeeds();
    project.deney(&["check", "--strict"]).succeeds();
    assert_contains(&project.read("output/de-LI/size.md"), &["title: Platz\n", "| Grösse |"]);

    project.edit(CATALOG, "\"Platz\"", "\"Platz");
    let before = project.output();
    project.deney(&["build"]).exits(2);
    assert!(project.output() == before);
}

#[test]
fn a_lesson_s_own_language_is_a_parent_too_but_another_script_is_not() {
    let project = Project::small();
    project.write("templates/size.md.hbs", "---\nlanguage: sr\n---\nПромашаја: {{small.misses}}.\n");
    project.write("templates/big.md.hbs", "---\nlanguage: en\n---\nA color.\n\nIt is big.\n");
    project.deney(&["translate", "en-GB", "--lesson", "big"]).succeeds();
    project.write("templates/locales/sr@latin.po", "");
    project.deney(&["translate"]).succeeds();
    fill(&project, "en-GB", "A color", "A colour.");
    let said = project.deney(&["build"]).succeeds().says(&["sr-Latn: "]).stderr;
    assert!(!said.contains("en-GB: "), "{said}");
    assert_contains(&project.read("output/en-GB/big.md"), &["A colour.\n\nIt is big.\n"]);
    assert_contains(&project.read("output/sr-Latn/size.md"), &["2.000. *\\[not translated\\]*"]);
}

fn course() -> Project {
    let project = Project::with(EXPERIMENT, "İlk paragraf burada.\n");
    project.write("experiments/next.toml", "use = { size = \"size\" }\n");
    project.write(
        "templates/next.md.hbs",
        "---\ntitle: Sonra\nlanguage: tr\n---\nİkinci ders, {{size.keys}}'dan [önce](size.md).\n",
    );
    project
}

#[test]
fn a_language_has_only_the_lessons_that_it_took_on() {
    let project = course();
    let table = project.deney(&["translate", "fr", "--lesson", "templates/next.md.hbs"]).succeeds().stdout;
    assert!(table.contains("next") && !table.contains("size"), "{table}");
    project.deney(&["translate"]).succeeds();
    let catalog = project.read(FRENCH);
    assert!(!catalog.contains("İlk paragraf") && catalog.contains("msgid \"kapasite\""), "{catalog}");
    fill(&project, "fr", "", "Mot");
    fill(&project, "fr", "İkinci", "Après {{size.keys}}, [avant](size.md).");
    project.deney(&["build"]).succeeds();
    project.deney(&["check", "--strict"]).succeeds();
    assert!(!project.has("output/fr/size.md"));
    assert_contains(&project.read("output/fr/next.md"), &["[avant](../tr/size.md)"]);
    assert_contains(&project.read("output/fr/README.md"), &["(../tr/size.md)", "[Mot](next.md)"]);

    for folder in ["templates/next.md.hbs", "experiments/next.toml"] {
        std::fs::rename(project.root.join(folder), project.root.join(folder.replace("next", "later, on"))).unwrap();
    }
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/fr/later, on.md"), &["Après"]);
    project.deney(&["translate"]).succeeds();
    project.deney(&["build"]).succeeds();
    project.deney(&["check", "--strict"]).succeeds();
    assert!(project.has("output/fr/later, on.md"));

    project.deney(&["translate", "fr", "--lesson", "size"]).succeeds().prints(&["later, on", "size"]);
    std::fs::remove_file(project.root.join("templates/later, on.md.hbs")).unwrap();
    project.deney(&["build"]).succeeds().says(&["the lesson `later, on`, which is gone"]);
}

#[test]
fn narrowing_a_catalog_loses_nothing_and_progress_counts_words() {
    let project = course();
    project.deney(&["translate", "fr"]).succeeds().prints(&["words | words left |"]);
    fill(&project, "fr", "İlk", "Premier.");
    let whole = project.read(FRENCH);
    project
        .deney(&["translate", "fr", "--lesson", "next"])
        .succeeds()
        .says(&["no longer has these translated lessons: size"]);
    assert_contains(&project.read(FRENCH), &["\nmsgstr \"Premier.\""]);
    let table = project.deney(&["translate", "fr", "--all-lessons"]).succeeds().stdout.replace(' ', "");
    assert_contains(&table, &["|fr|next|0|0|2|4|4|", "|fr|size|1|0|4|7|4|"]);
    assert_eq!(project.read(FRENCH), whole);
}

#[test]
fn a_correction_of_the_second_source_makes_its_translation_fuzzy_and_shows_the_old_text() {
    let project = translated();
    project.deney(&["translate", "fr", "--via", "de"]).succeeds();
    fill(&project, "fr", "ıska", "erreurs");
    fill(&project, "fr", "{{#claim", &super::SENTENCE.replace("Quote", "Taux"));
    project.edit(FRENCH, " auf {{large.misses}}", "\n#. auf {{large.misses}}");
    fill(&project, "de", "ıska", "Fehlgriffe");
    for _before_and_after_translate in 0..3 {
        project.deney(&["build"]).succeeds().says(&["fr: 5 texts are untranslated (1 fuzzy"]);
        assert_contains(&project.read("output/fr/size.md"), &["Fehlgriffe [de]", "Taux"]);
        project.deney(&["translate"]).succeeds();
        assert_contains(&project.read(FRENCH), &["#. de: Fehlgriffe\n", "#. de, before: Fehler\n"]);
    }
    project.edit(FRENCH, "#, fuzzy\n", "");
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/fr/size.md"), &["erreurs"]);
    project.deney(&["translate"]).succeeds();
    assert!(!project.read(FRENCH).contains("before:") && !project.read(FRENCH).contains("#, fuzzy"));
}
