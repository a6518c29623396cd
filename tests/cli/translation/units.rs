//! Units and percent signs in a translation.

use super::{CATALOG, fill, translate_paragraph};
use crate::support::{Project, assert_contains};

const EXPERIMENT: &str =
    "[params]\nsize = 15_000_000\nshare = 0.5\n\n[columns]\nsize = { unit = \"bytes\" }\nshare = { percent = true }\n";

fn translated(source: &str, translation: &str) -> Project {
    let project = Project::with(EXPERIMENT, source);
    project.deney(&["translate", "de"]).succeeds();
    translate_paragraph(&project, "de", translation);
    project.deney(&["build"]).succeeds();
    project
}

/// Changes the experiment, as an author who has no sentence held for it or has accepted those.
fn change(project: &Project, from: &str, to: &str) {
    project.edit("experiments/size.toml", from, to);
    _ = std::fs::remove_file(project.root.join("templates/size.lock"));
}

#[test]
fn a_translation_that_spells_a_unit_is_not_published_with_another() {
    let grown = ("15_000_000", "2_000_000_000");
    for (source, translation, (from, to), message) in [
        ("Boyut {{size}}.", "{{bare size}} Einheiten", grown, "`size` had `MB`, and it now has `GB`"),
        ("Boyut {{bare size}}.", "{{words (bare size)}} Einheiten", grown, "`size` had `MB`, and it now has `GB`"),
        (
            "Pay {{share}}.",
            "{{bare share}} Einheiten",
            ("percent = true", "decimals = 1"),
            "`%`, and it now has no unit",
        ),
    ] {
        let project = translated(source, translation);
        let published = project.read("output/de/size.md");
        change(&project, from, to);
        project.deney(&["build"]).exits(1).says(&[message, "de.po:"]);
        assert_eq!(project.read("output/de/size.md"), published);

        for _ in 0..2 {
            project.deney(&["translate"]).succeeds();
            assert_contains(&project.read(CATALOG), &["#. earlier unit of "]);
            project.deney(&["build"]).succeeds().says(&["1 fuzzy"]);
            assert!(!project.read("output/de/size.md").contains("Einheiten"));
        }
        project.edit(CATALOG, "#, fuzzy\n", "");
        project.deney(&["build"]).succeeds();
        assert_contains(&project.read("output/de/size.md"), &["Einheiten"]);
    }
}

#[test]
fn a_number_may_move_within_its_unit() {
    let project = translated("Boyut {{size}}.", "{{bare size}} Megabyte");
    change(&project, "15_000_000", "70_000_000");
    project.deney(&["translate"]).succeeds();
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/de/size.md"), &["70 Megabyte"]);
}

#[test]
fn the_unit_is_remembered_while_its_paragraph_is_gone() {
    let project = translated("Boyut {{size}}.", "{{bare size}} Megabyte");
    project.edit("templates/size.md.hbs", "Boyut {{size}}.", "Başka.");
    project.deney(&["translate"]).succeeds();
    change(&project, "15_000_000", "2_000_000_000");
    project.edit("templates/size.md.hbs", "Başka.", "Boyut {{size}}.");
    project.deney(&["translate"]).succeeds();
    project.deney(&["build"]).succeeds();
    assert!(!project.read("output/de/size.md").contains("Megabyte"));
}

#[test]
fn a_catalog_gives_its_language_s_symbols() {
    let project = Project::with(EXPERIMENT, "Boyut {{size}}.");
    project.deney(&["translate", "fr", "fr-CA"]).succeeds();
    assert!(!project.read("templates/locales/fr.po").contains("unit.MiB"));
    fill(&project, "fr", "MB", "Mo");
    translate_paragraph(&project, "fr", "{{size}}, ou {{bare size}} mégaoctets.");
    for _ in 0..2 {
        project.deney(&["build"]).succeeds();
        for language in ["fr", "fr-CA"] {
            assert_contains(&project.read(&format!("output/{language}/size.md")), &["15 Mo, ou 15 mégaoctets."]);
        }
        project.deney(&["translate"]).succeeds();
    }
    assert_contains(&project.read("output/tr/size.md"), &["15 MB"]);
}
