//! A translator's work, from `deney translate` to the built lesson.

mod adopting;
mod catalogs;
mod fallbacks;
mod grammar;
mod slips;
mod units;

use std::process::Command;

use crate::support::{EXPERIMENT, Outcome, Project, assert_contains};

const CATALOG: &str = "templates/locales/de.po";
const SENTENCE: &str =
    "{{#claim \\\"room_helps\\\"}}Von {{small.misses}} auf {{large.misses}}.{{/claim}} Quote: {{large.hit_ratio}}.";

/// Types `translation` into the entries whose source starts with `source`.
#[track_caller]
fn fill(project: &Project, language: &str, source: &str, translation: &str) {
    let file = format!("templates/locales/{language}.po");
    let is_wanted =
        |entry: &str| entry.replace("\"\n\"", "").contains(&format!("\nmsgid \"{source}")) && entry.contains("msgctxt");
    let catalog = project.read(&file);
    assert!(catalog.split("\n\n").any(is_wanted), "no entry for {source:?} in:\n{catalog}");
    let filled = |entry: &str| {
        if is_wanted(entry) {
            format!("{}\nmsgstr \"{translation}\"", entry.split("\nmsgstr").next().unwrap())
        } else {
            entry.to_owned()
        }
    };
    project.write(&file, catalog.trim_end().split("\n\n").map(filled).collect::<Vec<_>>().join("\n\n") + "\n");
}

/// A lesson with this body, whose one paragraph is translated so. `translation` is as a PO editor shows it.
fn with_paragraph(body: &str, language: &str, translation: &str) -> Project {
    let project = Project::with(EXPERIMENT, body);
    project.deney(&["translate", language]).succeeds();
    translate_paragraph(&project, language, translation);
    project
}

/// Types `translation` into the first entry of the lesson's body, and gives its line.
fn translate_paragraph(project: &Project, language: &str, translation: &str) -> usize {
    let file = format!("templates/locales/{language}.po");
    let catalog = project.read(&file);
    let entry = catalog.find("msgctxt \"size\"").unwrap();
    let start = entry + catalog[entry..].find("msgstr").unwrap();
    let end = start + catalog[start..].find("\n\n").unwrap();
    let escaped = translation.replace('\\', "\\\\").replace('"', "\\\"");
    project.write(&file, format!("{}msgstr \"{escaped}\"{}", &catalog[..start], &catalog[end..]));
    catalog[..start].lines().count() + 1
}

fn translated() -> Project {
    let project = Project::small();
    project.deney(&["translate", "de"]).succeeds();
    let words = [
        ("", "Wort"),
        ("Yer", "Platz"),
        ("kapasite", "Größe"),
        ("ıska", "Fehler"),
        ("Contents", "Inhalt"),
        ("{{#claim", SENTENCE),
    ];
    words.iter().for_each(|(source, translation)| fill(&project, "de", source, translation));
    project.deney(&["translate"]).succeeds();
    project.deney(&["build"]).succeeds();
    project
}

#[test]
fn an_entry_is_one_markdown_block_with_its_place_and_present_values() {
    let body = "# Başlık {#b}\n\n$$\na = b\n- c\n$$\n\n::: note\n:::\n\nBir {{keys}}\niki.\n\n- madde\n  devam\n  - iç\n\n> alıntı\n> sürer\n\n| sütun | {{keys}} |\n|---|---|\n| `kod` | hücre |\n\n\
                ```\nkod bloğu\n```\n\n{{table \"size\"}}\n\n{{#claim \"room_helps\"}}\nİçeride.\n{{/claim}}\n\n{{> end}}\n";
    let project = Project::with(EXPERIMENT, body);
    project.write("templates/partials/end.hbs", "Son.\n");
    project.deney(&["translate", "de"]).succeeds().prints(&["| de       | size    |          0 |     0 |      13 |"]);
    let catalog = project.read(CATALOG);
    let sources: Vec<&str> =
        catalog.lines().filter_map(|line| line.strip_prefix("msgid \"")?.strip_suffix('"')).skip(1).take(13).collect();
    assert_eq!(
        sources,
        [
            "Yer",
            "Başlık",
            "Bir {{keys}} iki.",
            "madde devam",
            "iç",
            "alıntı sürer",
            "sütun",
            "hücre",
            "İçeride.",
            "Son.",
            "kapasite",
            "ıska",
            "isabet"
        ]
    );
    assert_contains(
        &catalog,
        &["#. {{keys}} = 10\n#: templates/size.md.hbs\n#, placeholders:", "msgctxt \"end\"", "msgctxt \"size:title\""],
    );
}

#[test]
fn a_term_and_its_definition_are_translated_apart() {
    let project = Project::with(EXPERIMENT, "Iska\n: Bulunamayan okuma.\n");
    project.deney(&["translate", "de"]).succeeds();
    for (source, translation) in [("Iska", "Fehlzugriff"), ("Bulunamayan okuma.", "Nichts gefunden.")] {
        let entry = format!("msgid \"{source}\"\nmsgstr \"");
        project.edit(CATALOG, &entry, &format!("{entry}{translation}"));
    }
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/de/size.md"), &["Fehlzugriff\n: Nichts gefunden.\n"]);
}

#[test]
fn a_new_measurement_reaches_every_language_with_nothing_to_redo() {
    let project = translated();
    assert_contains(
        &project.read("output/de/size.md"),
        &["title: Platz\nlanguage: de\n", "| Größe |", "Von 2.000 auf 10. Quote: 99,5\u{a0}%."],
    );
    assert_contains(&project.read("output/de/size.size.svg"), &["Größe", "Fehler"]);
    assert_contains(&project.read("output/de/README.md"), &["# Inhalt", "[Platz](size.md)"]);
    let catalog = project.read(CATALOG);
    project.edit("experiments/size.toml", "keys = 10", "keys = 16");
    project.deney(&["build"]).succeeds();
    project.deney(&["check", "--strict"]).succeeds();
    assert_contains(&project.read("output/de/size.md"), &["Von 2.000 auf 16."]);
    assert_eq!(project.read(CATALOG), catalog);
    project.deney(&["translate"]).succeeds().prints(&["|          6 |     0 |       0 |"]);
}

#[test]
fn a_reworded_source_turns_fuzzy_and_shows_marked_in_its_own_language() {
    let project = translated();
    project.edit(CATALOG, "#. {{small.misses}}", "# asked the author\n#. {{small.misses}}");
    project.edit("templates/size.md.hbs", "olur", "oluyor");
    project.deney(&["translate"]).succeeds().prints(&["|          5 |     1 |       0 |"]);
    let catalog = project.read(CATALOG);
    assert_contains(&catalog, &["# asked the author", "#, fuzzy", "#| msgid", "olur.\"", "Quote:"]);
    project.deney(&["translate"]).succeeds();
    assert_eq!(project.read(CATALOG), catalog);

    project.deney(&["build"]).succeeds().says(&["warning: de: 1 text is untranslated (1 fuzzy"]);
    assert_contains(&project.read("output/de/size.md"), &["10'a iner.\nİsabet %99,5 oluyor. *\\[Wort\\]*"]);
    project.deney(&["check"]).succeeds();
    project.deney(&["check", "--strict"]).exits(1);
}

#[test]
fn a_broken_translation_is_an_error_in_the_catalog_and_stops_no_other_language() {
    let cases = [
        (SENTENCE.replace("small.misses", "klein.fehler"), "{{klein.fehler}}, which its source doesn't"),
        (SENTENCE.replace("{{small.misses}}", "viel"), "leaves out {{small.misses}}"),
        (format!("{SENTENCE} {{{{keys}}}}"), "{{keys}}, which its source doesn't"),
        (format!("{SENTENCE} {{{{> secret}}}}"), "{{> secret}}"),
        (format!("{SENTENCE} {{{{listing \\\"model\\\"}}}}"), "{{listing \"model\"}}"),
        (format!("{SENTENCE} {{{{plural nope other=\\\"x\\\"}}}}"), "unknown name `nope`"),
        ("{{small.misses}} {{large.misses}} {{large.hit_ratio}}".to_owned(), "leaves out {{#claim \"room_helps\"}}"),
        (SENTENCE.replace("{{/claim}}", "{{else}}anders{{/claim}}"), "{{else}}"),
        (SENTENCE.replace("{{/claim}}", ""), "never closed"),
        (SENTENCE.replace("{{/claim}}", "").replace("}}Von", "}}{{/claim}}Von"), "empty"),
    ];
    let project = translated();
    let german = project.read("output/de/size.md");
    project.edit("experiments/size.toml", "keys = 10", "keys = 16");
    for (translation, message) in cases {
        fill(&project, "de", "{{#claim", &translation);
        let line = project.read(CATALOG).lines().position(|line| line.contains(&translation)).unwrap() + 1;
        let outcome = project.deney(&["build"]).says(&[message, &format!("de.po:{line}:")]);
        assert_ne!(outcome.status, Some(0));
        assert_eq!(project.read("output/de/size.md"), german);
        assert_contains(&project.read("output/tr/size.md"), &["16'ya"]);
    }
}

#[test]
fn a_placeholder_cannot_move_to_where_it_means_another_number() {
    let project = Project::with(
        EXPERIMENT,
        "A {{#with small}}{{keys}}{{/with}}\n\nB {{#if keys}}{{small.hits}}{{else}}{{large.hits}}{{/if}}\n",
    );
    project.deney(&["translate", "de"]).succeeds();
    fill(&project, "de", "A", "{{keys}} {{#with small}}A{{/with}}");
    fill(&project, "de", "B", "B {{#if keys}}{{large.hits}}{{else}}{{small.hits}}{{/if}}");
    project.deney(&["build"]).exits(1).says(&["{{keys}} inside {{#with small}}", "{{large.hits}} on the other side"]);
}

#[test]
fn a_translation_may_reorder_tags_and_add_a_plural_but_a_typed_number_is_pointed_out() {
    let project = translated();
    let free = "1. {{large.hit_ratio}} {{#claim 'room_helps'}}{{ large.misses }} {{plural large.misses one=\\\"Tag\\\" other=\\\"Tage\\\"}},\\n\\n{{small.misses}}{{/claim}}";
    fill(&project, "de", "{{#claim", free);
    project.deney(&["build"]).succeeds().says(&["warning: the translation has the number 1,"]);
    assert_contains(&project.read("output/de/size.md"), &["\n1\\. 99,5\u{a0}% 10 Tage, 2.000\n"]);
}

#[test]
fn a_bad_catalog_or_language_is_refused_and_nothing_is_lost() {
    let project = translated();
    let german = project.output();
    project.deney(&["translate", "xx"]).exits(2).says(&["`xx`"]);
    project.edit(CATALOG, "\"Größe\"", "\"Größe");
    let broken = project.read(CATALOG);
    project.deney(&["build"]).exits(2).says(&["de.po:"]);
    project.deney(&["translate"]).exits(2);
    assert_eq!((project.read(CATALOG), project.output()), (broken, german));

    let project = translated();
    let catalog = project.read(CATALOG);
    project.edit("templates/size.md.hbs", "{{/claim}}", "");
    project.deney(&["translate"]).exits(2).says(&["no catalog was changed"]);
    std::fs::remove_file(project.root.join("templates/size.md.hbs")).unwrap();
    assert_eq!(project.read(CATALOG), catalog);
    project.deney(&["translate"]).succeeds();
    assert_contains(&project.read(CATALOG), &["#~ msgstr \"Platz\""]);
}

#[test]
fn any_language_can_be_the_source_or_the_target() {
    let project = Project::small();
    project.write(
        "templates/size.md.hbs",
        "---\nlanguage: en\n---\nFrom {{small.misses}} {{plural keys one=\"key\" other=\"keys\"}}.\n",
    );
    project.deney(&["translate", "tr", "ru", "ar_EG"]).succeeds();
    fill(&project, "tr", "From", "{{small.misses}}'dan.");
    fill(
        &project,
        "ru",
        "From",
        "{{small.misses}} {{plural keys one=\\\"ключ\\\" few=\\\"ключа\\\" many=\\\"ключей\\\" other=\\\"ключа\\\"}}",
    );
    fill(&project, "ar-EG", "From", "من {{small.misses}}");
    project.deney(&["build"]).succeeds();
    for (language, expected) in
        [("en", "From 2,000 keys."), ("tr", "2.000'den."), ("ru", "2\u{a0}000 ключей"), ("ar-EG", "من ٢٬٠٠٠")]
    {
        assert_contains(&project.read(&format!("output/{language}/size.md")), &[expected]);
    }
    std::fs::remove_file(project.root.join("templates/locales/ru.po")).unwrap();
    project.deney(&["build", "--lang", "tr"]).succeeds();
    assert!(project.has("output/ru"));
    project.deney(&["build"]).succeeds();
    assert!(!project.has("output/ru"));
}

#[test]
#[ignore = "needs GNU gettext"]
fn gettext_accepts_the_shipped_catalogs_and_what_it_writes_builds_the_same_lessons() {
    let project = Project::shipped();
    project.deney(&["build"]).succeeds();
    let expected = project.output();
    let gettext = |arguments: &[&str]| {
        Outcome::of(Command::new(arguments[0]).args(&arguments[1..]).current_dir(&project.root)).succeeds()
    };
    for catalog in ["templates/locales/de.po", "templates/locales/en.po"] {
        assert_eq!(gettext(&["msgfmt", "--check", "--output-file=/dev/null", catalog]).stderr, "");
    }
    project.write("original.po", project.read(CATALOG));
    let rewrites: [&[&str]; 4] = [
        &["msgcat", "--width=30", "--sort-output", "original.po"],
        &["msgcat", "--no-wrap", "--no-location", "original.po"],
        &["msgcat", "--indent", "--sort-by-file", "original.po"],
        &["msgmerge", "--quiet", "--previous", "original.po", "original.po"],
    ];
    for rewrite in rewrites {
        project.write(CATALOG, gettext(rewrite).stdout.replace('\n', "\r\n"));
        project.deney(&["build"]).succeeds();
        assert!(project.output() == expected, "{rewrite:?}");
    }
}
