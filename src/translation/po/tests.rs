use std::process::Command;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Catalog, Entry, Flags};
use crate::diagnostic::Source;

const EVERY_PART: &str = r#"# About this file.
#
msgid ""
msgstr ""
"Language: de\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=n != 1;\n"

# A translator's note.
#. {{misses}} = 57.815
#: templates/a.md.hbs:3
#, fuzzy, no-c-format
#| msgctxt "old"
#| msgid "Eski"
msgctxt "a"
msgid "\"Yeni\"\t\\'"
msgstr ""
"Ein Satz, der so lang ist, dass er nicht in eine Zeile passt und darum an "
"einem Leerzeichen umbricht.\n"
"Zweite Zeile"

msgid "dosya"
msgid_plural "dosyalar"
msgstr[0] "Datei"
msgstr[1] "Dateien"

#, fuzzy
#~| msgid "Daha eski"
#~ msgctxt "a"
#~ msgid "Giden"
#~ msgstr "Weg"
"#;

pub fn parse(text: &str) -> Catalog {
    Catalog::parse(&Source::new("de.po", text)).unwrap_or_else(|errors| panic!("{errors}\n{text}"))
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, failure_persistence: None, ..ProptestConfig::default() }
}

/// Everything in the entries but their places.
fn contents(entries: &[Entry]) -> Vec<String> {
    entries
        .iter()
        .map(|entry| format!("{:?}", Entry { span: None, extent: None, layout: None, ..entry.clone() }))
        .collect()
}

#[test]
fn every_part_of_a_catalog_is_read_and_written_back() {
    let catalog = parse(EVERY_PART);
    assert_eq!(catalog.to_string(), EVERY_PART);
    assert_eq!(catalog.header_field("language"), Some("de"));
    let [first, _, last] = &catalog.entries[..] else { panic!("{catalog:?}") };
    assert_eq!((first.source.as_str(), first.is_fuzzy(), first.obsolete), ("\"Yeni\"\t\\'", true, false));
    let span = first.span.as_ref().unwrap().text();
    assert!(span.starts_with("msgstr \"\"") && span.ends_with("Zweite Zeile\""));
    assert_eq!((last.previous_source.as_deref(), last.obsolete), (Some("Daha eski"), true));
}

#[test]
fn a_catalog_as_people_save_it_reads_the_same() {
    for variant in [
        format!("\u{feff}{}", EVERY_PART.replace('\n', "\r\n")),
        EVERY_PART.replace("\n\n", "\n").trim_end().to_owned(),
        EVERY_PART.replace('\n', "  \n\t").replace("msgid \"", "msgid\""),
        EVERY_PART.replace("\"Datei\"", "\"D\" \"\\141\"\n\"\\x74ei\"").replace("\"a\"\nmsgid", "\"a\" msgid"),
    ] {
        assert_eq!(contents(&parse(&variant).entries), contents(&parse(EVERY_PART).entries));
    }
}

#[test]
fn lines_stay_wrapped_as_they_were_until_their_text_changes() {
    let text = "msgid \"\"\n\"a \"\n\"b\"\nmsgstr   \"c\"\n";
    let mut catalog = parse(text);
    assert_eq!(catalog.to_string(), text);
    catalog.entries[0].translation.push('d');
    assert_eq!(catalog.to_string(), "msgid \"a b\"\nmsgstr \"cd\"\n");
}

#[test]
fn fuzzy_counts_in_every_spelling_that_gettext_reads() {
    for (flags, without) in [
        ("#= fuzzy\n", ""),
        ("#! fuzzy\n", ""),
        ("#,fuzzy\n#= review\n", "#= review\n"),
        ("#, fuzzy no-wrap\n", "#, no-wrap\n"),
        ("#, max-length:9,\tfuzzy\n", "#, max-length:9\n"),
    ] {
        let entry = "msgid \"a\"\nmsgstr \"b\"\n";
        let mut catalog = parse(&format!("{flags}{entry}"));
        assert!(catalog.entries[0].is_fuzzy(), "{flags}");
        assert_eq!(catalog.to_string(), format!("{flags}{entry}"));
        catalog.entries[0].flags.clear_fuzzy();
        assert_eq!(catalog.to_string(), format!("{without}{entry}"));
    }
}

#[test]
fn comments_in_odd_places_are_kept() {
    let catalog = parse("msgid \"a\"\n# between\nmsgstr \"b\" # beside\n\nmsgid \"c\"\nmsgstr \"d\"\n\n#last\n");
    assert_eq!(catalog.entries[0].translator_comments, ["between", "beside"]);
    assert_eq!(catalog.entries[1].translator_comments, ["last"]);
    assert!(parse("# alone").to_string().starts_with("# alone\n"));
}

#[test]
fn a_fault_gives_one_error_at_its_line() {
    for (lines, line, message) in [
        ("msgstr \"open", 2, "never closed"),
        ("msgstr \"open\\\"", 2, "never closed"),
        ("msgstr \"say \"hi\" now\"", 2, "after the closing quote"),
        ("msgstr \"5\\'te\"", 2, "unknown escape"),
        ("msgstr \"\\377\"", 2, "not UTF-8"),
        ("msgstr „Hallo“", 2, "not in quotes"),
        ("msgstr \"b\"\nand more", 3, "not part of an entry"),
        ("msgstr", 2, "no text follows"),
        ("", 1, "no `msgstr`"),
        ("msgstr \"b\"\nmsgstr \"c\"", 3, "out of place"),
        ("msgstr \"b\"\n#~ \"c\"", 3, "does not belong"),
        ("msgstr \"b\"\nmsgid \"a\"\nmsgstr \"c\"", 4, "twice"),
        ("<<<<<<< HEAD\nmsgstr \"b\"", 2, "merge conflict"),
        ("msgstr \"b\"\nmsgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=ISO-8859-9\"", 5, "ISO-8859-9"),
    ] {
        let text = format!("msgid \"a\"\n{lines}\n\nmsgid \"z\"\nmsgstr \"\"\n");
        let errors = Catalog::parse(&Source::new("de.po", &text)).unwrap_err();
        let shown = errors.to_string();
        assert_eq!(errors.len(), 1, "{shown}");
        assert!([message, &format!("de.po:{line}:"), "help:"].iter().all(|part| shown.contains(part)), "{shown}");
    }
}

fn any_entry() -> impl Strategy<Value = Entry> {
    let text = || "[a-cğ命 \"\\\\\n\r\t#~|\u{1}\u{2028}0]{0,120}";
    let comments = || vec("([ ]?[a-c#~|.,:\"\\\\]){0,6}", 0..3);
    let texts = (option::of(text()), text(), text(), option::of(text()));
    let notes = (comments(), comments(), vec("[a-c]( ?[a-cÖ]){0,3}:[0-9]", 0..3), vec("[,=!] [a-z]{1,5}", 0..3));
    (texts, notes, any::<bool>()).prop_map(|(texts, notes, obsolete)| Entry {
        context: texts.0,
        source: texts.1 + "x",
        translation: texts.2,
        previous_source: texts.3,
        translator_comments: notes.0,
        extracted_comments: notes.1,
        references: notes.2,
        flags: Flags { lines: notes.3 },
        obsolete,
        ..Entry::default()
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_written_is_read_back(entries in vec(any_entry(), 0..4)) {
        let catalog = Catalog { entries, ..Catalog::new("de", "course") };
        prop_assert_eq!(contents(&parse(&catalog.to_string()).entries), contents(&catalog.entries));
    }

    #[test]
    fn a_damaged_catalog_is_refused_or_read_for_good(
        edits in vec((0..EVERY_PART.len(), 0..12usize, "[\"\\\\\n#~|ğx0\\[ ]{0,2}|msgid |msgstr\\[2\\] "), 1..4),
    ) {
        let mut text = EVERY_PART.to_owned();
        for (at, length, insert) in edits {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + length), &insert);
        }
        match Catalog::parse(&Source::new("de.po", &text)) {
            Ok(catalog) => prop_assert_eq!(contents(&parse(&catalog.to_string()).entries), contents(&catalog.entries)),
            Err(errors) => prop_assert!(errors.to_string().contains("de.po:")),
        }
    }
}

/// What a gettext program prints for the file, which it must take without a warning.
fn gettext(command: &str, text: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("de.po"), text).unwrap();
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(&folder).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs gettext"]
fn gettext_takes_our_catalogs_and_we_take_its() {
    let fresh = |source: &str| Entry {
        context: Some("a".to_owned()),
        source: source.to_owned(),
        extracted_comments: vec!["ends with \\".to_owned()],
        references: vec!["a.md.hbs:1".to_owned()],
        ..Entry::default()
    };
    let old = Catalog { entries: parse(EVERY_PART).entries, ..Catalog::new("pt-BR", "course") };
    let catalog = old.merge(["\"Yeni\"\t\\' bir", &"命中率 ve ".repeat(30)].map(|source| fresh(source).into()).into());
    let text = catalog.to_string();
    gettext("msgfmt --check de.po", &text);
    for command in
        ["msgcat de.po", "msgcat --no-wrap de.po", "msgcat --width=20 --indent de.po", "msgcat --escape de.po"]
    {
        let entries = parse(&gettext(command, &text)).entries;
        assert_eq!(contents(&entries), contents(&catalog.entries), "{command}");
    }
    let merged = parse(&gettext("msgmerge --quiet --previous de.po de.po", &text));
    assert_eq!(contents(&merged.entries[..2]), contents(&catalog.entries[..2]));
}
