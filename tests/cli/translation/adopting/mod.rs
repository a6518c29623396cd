//! `adopt --translation-of`: a page that is already translated fills its catalog.

mod shipped;

use std::collections::BTreeMap;

use crate::support::{EXPERIMENT, Outcome, Project, assert_contains, replaced, with_slashes};

#[derive(Debug, PartialEq)]
struct Entry {
    translation: String,
    is_fuzzy: bool,
    notes: String,
}

/// The filled entries of a catalog, by context and source.
fn entries(catalog: &str) -> BTreeMap<(String, String), Entry> {
    let mut entries = BTreeMap::new();
    for entry in catalog.replace("\r\n", "\n").replace("\"\n\"", "").split("\n\n") {
        let field =
            |name: &str| serde_json::from_str::<String>(entry.lines().find_map(|line| line.strip_prefix(name))?).ok();
        let Some(((context, source), translation)) = field("msgctxt ").zip(field("msgid ")).zip(field("msgstr "))
        else {
            continue;
        };
        if !translation.is_empty() && !context.starts_with("deney:") {
            let notes = entry.lines().filter_map(|line| line.strip_prefix("# Doubt of deney adopt: ")).collect();
            let is_fuzzy = entry.lines().any(|line| line.starts_with("#,") && line.contains("fuzzy"));
            entries.insert((context, source), Entry { translation, is_fuzzy, notes });
        }
    }
    entries
}

struct Adopted {
    project: Project,
    language: &'static str,
    outcome: Outcome,
}

#[track_caller]
fn adopt(project: Project, language: &'static str, page: &str) -> Adopted {
    project.write("page.md", page);
    let outcome = project.deney(&["adopt", "page.md", "--translation-of", "size", "--lang", language]).succeeds();
    Adopted { project, language, outcome }
}

#[track_caller]
fn adopt_body(body: &str, language: &'static str, page: &str) -> Adopted {
    adopt(Project::with(EXPERIMENT, body), language, page)
}

impl Adopted {
    fn catalog(&self) -> String {
        self.project.read(&format!("templates/locales/{}.po", self.language))
    }

    fn find(&self, source: &str) -> Option<Entry> {
        entries(&self.catalog()).into_iter().find(|((_, own), _)| own.starts_with(source)).map(|(_, entry)| entry)
    }

    /// The entry whose source starts so has this translation, and is approved.
    #[track_caller]
    fn approves(&self, source: &str, translation: &str) -> &Self {
        let expected = Entry { translation: translation.to_owned(), is_fuzzy: false, notes: String::new() };
        assert_eq!(self.find(source), Some(expected), "{}", self.outcome.stdout);
        self
    }

    #[track_caller]
    fn doubts(&self, source: &str, translation: &str, why: &str) -> &Self {
        let entry = self.find(source).unwrap_or_else(|| panic!("{source} is missing: {}", self.outcome.stdout));
        assert_eq!((entry.translation.as_str(), entry.is_fuzzy), (translation, true), "{}", self.outcome.stdout);
        assert_contains(&entry.notes, &[why]);
        self
    }
}

const LESSON: &str = r#"# Yer

Döngü {{keys}} anahtarı sırayla okur. Önbellek küçükse her anahtar, sırası yeniden gelmeden atılır.

{{table "size"}}

{{chart "size"}}

## Sonuç

- Küçük önbellekte {{small.misses}} ıska olur.
- {{#claim "room_helps"}}Büyüğünde isabet {{large.hit_ratio}} olur.{{/claim}}

Bu, LRU'nun en kötü durumudur ve gerçek trafikte seyrek görülür. Yine de gece çalışan bir yedekleme işi, bütün
tabloyu tam böyle tarar. Ölçmeden karar vermeyin.

| Durum | Öneri |
|---|---|
| Tarama | En az {{large.capacity}} girdi |

{{> note}}
"#;

const PAGE: &str = r#"---
title: "Platz: wie viel?"
---
# Platz

Die Schleife liest zehn Schlüssel der Reihe nach. Ist der Cache klein, wird
jeder Schlüssel „verdrängt“, bevor er wieder an der Reihe ist.

|Kapazität|Fehlgriffe|Treffer|
|-|-|-|
|5|2000|0,0%|
|20|10|99,5%|

![Fehlgriffe – Kapazität](size.size.svg)

Ergebnis
--------

* Der kleine Cache hat 2000 Fehlgriffe.
* Beim großen sind 99,5% Treffer.

Das ist der schlimmste Fall für LRU und in echtem Verkehr selten. Doch eine
nächtliche Sicherung liest die ganze Tabelle genau so. Messen Sie, bevor Sie
entscheiden.

| Fall | Rat |
|---|---|
| Durchlauf | Mindestens 20 Einträge |

*Alle Zahlen sind gemessen.*
"#;

fn lesson() -> Project {
    let project = Project::with(EXPERIMENT, LESSON);
    project.write("templates/partials/note.hbs", "*Bütün sayılar ölçülmüştür.*\n");
    project
}

#[test]
fn a_page_as_a_translator_saves_it_becomes_a_lesson_that_follows_the_experiment() {
    let adopted = adopt(lesson(), "de", &format!("\u{feff}{}", PAGE.replace('\n', "\r\n")));
    assert_eq!(
        with_slashes(&adopted.outcome.stdout),
        "size in templates/locales/de.po: 15 approved, 0 fuzzy, 0 missing, 0 kept\n"
    );
    adopted
        .approves("Küçük", "Der kleine Cache hat {{small.misses}} Fehlgriffe.")
        .approves("{{#claim", "{{#claim \"room_helps\"}}Beim großen sind {{large.hit_ratio}} Treffer.{{/claim}}")
        .approves("kapasite", "Kapazität");
    adopted.project.edit("experiments/size.toml", "keys = 10", "keys = 12");
    adopted.project.deney(&["build"]).succeeds();
    let built = adopted.project.read("output/de/size.md");
    assert_contains(&built, &["Platz: wie viel?", "liest zwölf Schlüssel", "sind 99,4\u{a0}% Treffer", "*Alle Zahlen"]);
    assert!(!built.contains("nicht übersetzt") && !built.contains("[tr]"), "{built}");
}

#[test]
fn a_stale_number_is_told_first_and_its_entry_says_why_until_it_is_approved() {
    let adopted = adopt(lesson(), "de", &replaced(PAGE, "hat 2000", "hat 1.800"));
    let why = "the page has 1.800 where {{small.misses}} prints 2.000";
    assert!(adopted.outcome.stdout.starts_with("Fuzzy"), "{}", adopted.outcome.stdout);
    assert_contains(&adopted.outcome.stdout, &["page.md:19  Der kleine Cache", why, "14 approved, 1 fuzzy"]);
    adopted.project.deney(&["translate"]).succeeds();
    adopted.doubts("Küçük", "Der kleine Cache hat {{small.misses}} Fehlgriffe.", why);

    adopted.project.edit("templates/locales/de.po", "#, fuzzy\n", "");
    adopted.project.deney(&["translate"]).succeeds();
    adopted.approves("Küçük", "Der kleine Cache hat {{small.misses}} Fehlgriffe.");
}

#[test]
fn added_dropped_split_and_joined_blocks_shift_no_other_pair() {
    let note = "> Anmerkung der Übersetzerin: Wer mehr wissen will, findet in jedem Lehrbuch über Betriebssysteme ein \
                Kapitel dazu. Dort heißt das Verfahren meist anders. Die Zahlen sind dieselben. Nur die Namen nicht.";
    let added = adopt(lesson(), "de", &replaced(PAGE, "# Platz\n", &format!("# Platz\n\n{note}\n")));
    assert_contains(&added.outcome.stdout, &["nothing like it there:\n  page.md:6  Anmerkung"]);
    assert!(!added.catalog().contains("Anmerkung"));

    let dropped = adopt(lesson(), "de", &replaced(PAGE, "* Der kleine Cache hat 2000 Fehlgriffe.\n", ""));
    assert_contains(&dropped.outcome.stdout, &["Still to translate", "Küçük önbellekte"]);
    assert_eq!(dropped.find("Küçük"), None);

    let split = adopt(lesson(), "de", &replaced(PAGE, "selten. Doch", "selten.\n\nDoch"));
    let whole = "Das ist der schlimmste Fall für LRU und in echtem Verkehr selten. Doch eine nächtliche Sicherung \
                 liest die ganze Tabelle genau so. Messen Sie, bevor Sie entscheiden.";
    split.doubts("Bu, LRU", whole, "split");

    let joined = adopt(lesson(), "de", &replaced(PAGE, "Fehlgriffe.\n* Beim", "Fehlgriffe. Beim"));
    joined.doubts("Küçük", "Der kleine Cache hat {{small.misses}} Fehlgriffe.", "join");

    let right = entries(&adopt(lesson(), "de", PAGE).catalog());
    for adopted in [added, dropped, split, joined] {
        let approved: Vec<_> = entries(&adopted.catalog()).into_iter().filter(|(_, own)| !own.is_fuzzy).collect();
        assert!(approved.len() >= 12, "{}", adopted.outcome.stdout);
        approved.iter().for_each(|(key, entry)| assert_eq!(entry, &right[key]));
    }
}

#[test]
fn numbers_become_tags_in_each_of_their_forms() {
    let paragraphs = [
        (
            "Oran {{large.hit_ratio}} olur.",
            "The ratio is 99.5 percent.",
            "The ratio is {{bare large.hit_ratio}} percent.",
        ),
        ("{{keys}} anahtar var.", "Ten keys exist.", "{{words keys capital=true}} keys exist."),
        ("Tam {{words large.capacity}} girdi.", "Exactly 20 entries.", "Exactly {{large.capacity}} entries."),
        ("Yaz: `n = {{plain small.misses}}`", "Type: `n = 2000`", "Type: `n = {{plain small.misses}}`"),
        ("Kalıp `\\{{x}}` ile 3 kez.", "Use `{{x}}` 3 times.", "Use `\\{{x}}` 3 times."),
    ];
    let [body, page] = [0, 1].map(|side| paragraphs.map(|texts| [texts.0, texts.1][side]).join("\n\n"));
    let adopted = adopt_body(&body, "en", &page);
    paragraphs.iter().for_each(|(source, _, translation)| _ = adopted.approves(source, translation));

    adopt_body("Iska {{small.misses}}, oran {{large.hit_ratio}}.", "fr", "Défauts : 2 000, taux : 99,5 %.")
        .approves("Iska", "Défauts : {{small.misses}}, taux : {{large.hit_ratio}}.");
    adopt_body(
        "Oran {{large.hit_ratio}}, yani $h = {{large.hit_ratio}}$.",
        "de",
        "Quote 99,5 %, also $h = 99{,}5\\,\\%$.",
    )
    .approves("Oran", "Quote {{large.hit_ratio}}, also $h = {{large.hit_ratio}}$.");
    adopt_body("Tam {{small.misses}} ıska olur.", "ja", "ミスは2,000回です。")
        .approves("Tam", "ミスは{{small.misses}}回です。");
}

#[test]
fn a_number_that_could_be_something_else_is_never_approved() {
    adopt_body("{{keys}} anahtar, {{large.misses}} ıska.", "en", "10 misses for 10 keys.").doubts(
        "{{keys}}",
        "{{keys}} misses for {{large.misses}} keys.",
        "{{keys}} and {{large.misses}} both print 10",
    );
    let typed_too = adopt_body("10 kez {{keys}} anahtar.", "en", "10 times 10 keys.");
    assert_contains(&typed_too.find("10 kez").unwrap().notes, &["also stands here for something else"]);
    adopt_body("Tam {{keys}} anahtar.", "en", "Just 10 keys, or 75.").doubts(
        "Tam",
        "Just {{keys}} keys, or 75.",
        "the number 75",
    );
    adopt_body("Tam {{keys}} anahtar.", "en", "A few keys.").doubts("Tam", "A few keys.", "doesn't have 10");
    adopt_body("{{keys}}. anahtar.", "en", "The 10th key.").doubts("{{keys}}", "The {{keys}}th key.", "ending");
}

#[test]
fn grammar_follows_the_number_or_the_entry_is_fuzzy() {
    adopt_body("Tam {{small.capacity}} girdi.", "pl", "Tylko 5 wpisów.").doubts(
        "Tam",
        r#"Tylko {{small.capacity}} {{plural small.capacity one="wpisów" few="wpisów" many="wpisów" other="wpisów"}}."#,
        "only one of its forms",
    );
    let english = || {
        let project = Project::with(EXPERIMENT, "Up to {{count keys one=\"a key\" other=\"# keys\"}} fit.\n");
        project.edit("templates/size.md.hbs", "language: tr", "language: en");
        project
    };
    let forms = r#"Bis zu {{keys}} {{plural keys one="Werte" other="Werte"}} passen."#;
    adopt(english(), "de", "Bis zu 10 Werte passen.").doubts("Up to", forms, "only one of its forms");
    let turkish = adopt(english(), "tr", "Anahtar sayısı 10'a çıkar.");
    turkish.approves("Up to", "Anahtar sayısı {{keys}}'a çıkar.");
    turkish.project.edit("experiments/size.toml", "keys = 10", "keys = 12");
    turkish.project.deney(&["build"]).succeeds();
    assert_contains(&turkish.project.read("output/tr/size.md"), &["12'ye çıkar"]);
}

#[test]
fn a_claim_on_part_of_a_paragraph_or_with_two_sides_is_offered_for_checking() {
    let body = "Deneyelim. {{#claim \"room_helps\"}}Iska azalır.{{else}}Iska {{keys}} kalır.{{/claim}} Şaşırdınız mı?";
    let adopted = adopt_body(body, "en", "Let us try. Misses fall. Are you surprised?");
    let offer =
        "Let us try. {{#claim \"room_helps\"}}Misses fall.{{else}}Iska {{keys}} kalır.{{/claim}} Are you surprised?";
    adopted.doubts("Deneyelim", offer, "starts and ends is a guess").doubts("Deneyelim", offer, "still to translate");
}

#[test]
fn one_entry_serves_every_turn_of_a_loop() {
    let body = "{{#each size}}\n- {{capacity}} girdiyle {{misses}} ıska.\n{{/each}}\n";
    adopt_body(body, "en", "- 2,000 misses with 5 entries.\n- 10 misses with 20 entries.\n")
        .approves("{{capacity}}", "{{misses}} misses with {{capacity}} entries.");
    adopt_body(body, "en", "- 2,000 misses with 5 entries.\n- Only 10 with 20 entries.\n").doubts(
        "{{capacity}}",
        "{{misses}} misses with {{capacity}} entries.",
        "line 2 of the page has it in other words",
    );
}

#[test]
fn links_that_a_build_rewrote_are_the_sources_again_and_other_changes_are_doubts() {
    let body = "# Başlık\n\nBakın: [ayarlar](../experiments/size.toml), [başa](#başlık).\n\n[Kaynak](https://example.org/tr) budur.\n";
    let page = "# Heading\n\nSee [the settings](project-files/experiments/size.toml), [the top](#heading).\n\n\
                [Source](https://example.org/en) is this.\n";
    adopt_body(body, "en", page)
        .approves("Bakın", "See [the settings](../experiments/size.toml), [the top](#başlık).")
        .doubts("[Kaynak]", "[Source](https://example.org/en) is this.", "example.org");
    let script = "Just a text <script>go()</script> here.";
    adopt_body("Burada yalnızca düz bir metin duruyor.", "en", script).doubts("Burada", script, "script");
}

#[test]
fn labels_over_other_columns_are_not_approved() {
    let swapped = "|Kapazität|Treffer|Fehlgriffe|\n|-|-|-|\n|5|0,0%|2000|\n|20|99,5%|10|\n";
    adopt_body("{{table \"size\"}}\n", "de", swapped).approves("kapasite", "Kapazität").doubts(
        "ıska",
        "Treffer",
        "other numbers",
    );
}

#[test]
fn no_translation_is_overwritten_and_untranslated_texts_are_not_taken() {
    let project = lesson();
    project.deney(&["translate", "de"]).succeeds();
    super::fill(&project, "de", "Sonuç", "Fazit");
    project.deney(&["build"]).succeeds();
    let (before, built) = (project.read("templates/locales/de.po"), project.read("output/de/size.md"));
    let untranslated = adopt(project, "de", &built);
    assert_eq!(untranslated.catalog(), before);

    let adopted = adopt(untranslated.project, "de", PAGE);
    adopted.approves("Sonuç", "Fazit");
    assert_contains(&adopted.outcome.stdout, &["another translation:\n  page.md:16  Ergebnis", "1 kept"]);
    let before = adopted.catalog();
    let again = adopt(adopted.project, "de", PAGE);
    assert_eq!(entries(&again.catalog()), entries(&before));
    assert_contains(&again.outcome.stdout, &["0 approved, 0 fuzzy, 0 missing, 15 kept"]);
}

#[test]
fn what_translate_only_offers_from_another_lesson_gives_way_to_the_page() {
    let project = Project::with(EXPERIMENT, "## Giriş\n");
    project.write("templates/other.md.hbs", "---\nlanguage: tr\n---\n## Sonuç\n");
    project.write("other.md", "## Fazit\n");
    project.deney(&["adopt", "other.md", "--translation-of", "other", "--lang", "de"]).succeeds();
    project.edit("templates/size.md.hbs", "Giriş", "Sonuç");
    project.deney(&["translate"]).succeeds();
    let in_lesson = |catalog: &str, name: &str| entries(catalog).remove(&(name.into(), "Sonuç".into())).unwrap();
    assert!(in_lesson(&project.read("templates/locales/de.po"), "size").is_fuzzy);

    let catalog = adopt(project, "de", "## Ergebnis\n").catalog();
    let [own, other] = ["size", "other"].map(|name| in_lesson(&catalog, name));
    assert_eq!((&*own.translation, own.is_fuzzy, &*other.translation), ("Ergebnis", false, "Fazit"));
}

#[test]
fn a_wrong_request_writes_nothing() {
    let project = lesson();
    let adopt = |page: &str, lesson: &str, language: &str| {
        project.write("page.md", page);
        project.deney(&["adopt", "page.md", "--translation-of", lesson, "--lang", language]).exits(2)
    };
    adopt(PAGE, "sise", "de").says(&["`sise`", "size"]);
    adopt(PAGE, "size", "tr").says(&["itself written in `tr`"]);
    adopt(" \n", "size", "de").says(&["page.md is empty"]);
    adopt("---\ntitle: Platz: viel\n---\nText\n", "size", "de").says(&["page.md:2", "front matter"]);
    adopt(&"Etwas ganz anderes.\n\n".repeat(30), "size", "de").says(&["doesn't look like a translation of `size`"]);
    assert!(!project.has("templates/locales/de.po"));
}
