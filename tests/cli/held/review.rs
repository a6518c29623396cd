use serde_json::json;

use super::lock::git;
use super::{LOCK, TEMPLATE, TOML, built, review, texts};
use crate::support::{Project, assert_contains};

const EXPERIMENT: &str = "[params]\nx = 100\n[values]\na = { label = \"yük\", value = \"= x * 1\" }\n\
    b = { label = \"sınır\", value = \"= 120 + 0\" }\n[claims]\nsmall = \"= a < 200\"\n";
const BODY: &str =
    "Yük {{a}}'den\n{{b}}'ye çıkar. Saniyede {{a}} istek gelir.\n\n{{#claim \"small\"}}{{a}} küçüktür.{{/claim}}";

#[test]
fn it_lists_the_false_the_held_and_the_changed_and_writes_nothing() {
    let project = built("tr", EXPERIMENT, BODY);
    let (output, lock) = (project.output(), project.read(LOCK));
    assert_eq!(review(&project, &[]), json!({ "false": [], "held": [], "changed": [] }));
    project.edit(TOML, "x = 100", "x = 240");
    let entry = |line: u32, text: &str, before: &str, why: &str| json!([{ "lesson": "a", "file": TEMPLATE, "line": line, "text": text, "before": before, "why": why }]);
    let expected = json!({
        "false": entry(8, "240 küçüktür.", "100 küçüktür.", "`small` iddiası yanlış (`a < 200`; yük: 240)"),
        "held": entry(5, "Yük 240'tan 120'ye çıkar.", "Yük 100'den 120'ye çıkar.", "iki sayısının sırası değişti (yük: 100 → 240; sınır: 120)"),
        "changed": entry(6, "Saniyede 240 istek gelir.", "Saniyede 100 istek gelir.", "yük: 100 → 240"),
    });
    assert_eq!(review(&project, &[]), expected);
    let markdown = [
        "## A (`a`)\n\n### Yanlış (1)\n",
        "- `templates/a.md.hbs:6`: yük: 100 → 240\n  - Önce: Saniyede 100 istek gelir.\n",
    ];
    project.deney(&["review"]).exits(1).prints(&markdown).says(&["1 false, 1 held"]);
    assert!(project.output() == output && project.read(LOCK) == lock);
}

#[test]
fn the_summary_has_only_numbers_though_a_sentence_was_reworded_in_the_same_edit() {
    let body = "On this machine the load is then always {{a}} requests a second.\n\nIt goes from {{a}} far up to {{c}} in all.";
    let project = built("en", &EXPERIMENT.replace("[claims]", "c = \"= x * 3\"\n[claims]"), body);
    project.edit(TOML, "x = 100", "x = 110");
    project.edit(TEMPLATE, "always {{a}} requests", "{{a}} new requests");
    project.edit(TEMPLATE, "far up to", "to");
    assert_eq!(project.deney(&["build"]).succeeds().stdout, "a:\n  yük: 100 → 110\n  c: 300 → 330\n");
}

#[test]
fn accepting_records_todays_numbers_but_no_false_claim() {
    let project = built("tr", EXPERIMENT, BODY);
    project.edit(TOML, "x = 100", "x = 150");
    project.deney(&["review", "--accept"]).succeeds().says(&["accepted 1 held sentence"]).prints(&["yük: 100 → 150"]);
    assert_contains(&project.read("output/tr/a.md"), &["Yük 150'den"]);
    project.edit(TOML, "x = 150", "x = 100");
    project.deney(&["build"]).exits(1).says(&["then: Yük 150'den"]);
    project.edit(TOML, "x = 100", "x = 240");
    project.deney(&["review", "--accept"]).exits(1).says(&["the claim `small` is false"]);
    assert_contains(&project.read("output/tr/a.md"), &["Yük 150'den"]);
}

#[test]
fn accepting_one_lesson_leaves_another_held() {
    let project = built("tr", EXPERIMENT, BODY);
    project.write("experiments/b.toml", "use = { base = \"a\" }\n");
    project.write("templates/b.md.hbs", "---\nlanguage: en\n---\nFrom {{base.a}} to {{base.b}}.\n");
    project.deney(&["build"]).succeeds();
    project.edit(TOML, "x = 100", "x = 150");
    project.deney(&["review", "--accept", "a"]).succeeds();
    assert_eq!(texts(&review(&project, &[])["held"]), ["From 150 to 120."]);
}

#[test]
fn unguarded_statements_are_listed_until_each_has_a_claim() {
    let project = built("tr", EXPERIMENT, BODY);
    assert_eq!(texts(&review(&project, &["--unguarded"])["unguarded"]), ["Yük 100'den 120'ye çıkar."]);
    project.edit(
        TEMPLATE,
        "Yük {{a}}'den\n{{b}}'ye çıkar.",
        "{{#claim \"small\"}}Yük {{a}}'den {{b}}'ye çıkar.{{/claim}}",
    );
    project.deney(&["review", "--unguarded"]).succeeds().prints(&["Her yargı bir iddiayla korunuyor."]);
}

#[test]
fn a_tables_rows_are_compared_by_their_labels() {
    let project = Project::small();
    project.deney(&["build"]).succeeds();
    project.edit("experiments/size.toml", "keys = 10", "keys = 16");
    let review = review(&project, &[]);
    assert_eq!(review["changed"][0]["text"], "20 | 16 | %99,2");
    assert_eq!(review["changed"][0]["why"], "ıska (kapasite 20): 10 → 16; isabet (kapasite 20): %99,5 → %99,2");
}

#[test]
#[ignore = "needs git"]
fn it_compares_with_a_commit() {
    let project = built("tr", EXPERIMENT, BODY);
    project.deney(&["review", "--since", "HEAD"]).exits(2).says(&["git finds no commit `HEAD`"]);
    git(&project, &["init"]);
    git(&project, &["add", "."]);
    git(&project, &["commit", "--message", "Start"]);
    project.edit(TOML, "x = 100", "x = 110");
    project.deney(&["build"]).succeeds();
    assert!(texts(&review(&project, &[])["changed"]).is_empty());
    assert_eq!(review(&project, &["--since", "HEAD"])["changed"][1]["before"], "Saniyede 100 istek gelir.");
}

#[test]
fn a_number_in_words_is_compared_too() {
    let project = built("tr", EXPERIMENT, "Kayıt başına {{words a}} bit ayırıyoruz.");
    project.edit(TOML, "x = 100", "x = 16");
    assert_eq!(review(&project, &[])["changed"][0]["why"], "yük: yüz → on altı");
}
