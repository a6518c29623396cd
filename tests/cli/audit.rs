//! `audit`, and the same matching in `check`.

use serde_json::Value;

use crate::support::{BODY, EXPERIMENT, FRONT_MATTER, Project, replaced};

/// Has every kind of number that a template can print.
const RICH: &str = r#"use = { base = "base" }

[params]
keys = 3456
sizes = [123, 789]

[workloads.shop]
kind = "zipf"
reads = 20_000
keys = "= keys"
skew = 0.9

[model]
kind = "cache"
workload = "shop"

[columns]
misses = { label = "ıska", decimals = 0 }
eviction = { labels = { lru = "en eski", fifo = "ilk giren" } }
byte_hit_ratio = { percent = true, decimals = 2 }

[grids.size]
capacity = "= sizes"
eviction = ["lru", "fifo"]
replicates = 2

[tables.size]
columns = ["capacity", "eviction", { column = "misses", ci = true }, "hit_ratio", "reads"]

[tables.wide]
grid = "size"
columns = ["capacity", { column = "reads", across = "eviction" }]

[tables.folded]
grid = "size"
over = "eviction"
columns = ["capacity", "byte_hit_ratio"]

[values]
small = "= size.at(capacity=123, eviction='lru')"
"ölçü" = { value = "= -small.hits / 7", decimals = 3 }
share = { value = "= small.hits / small.misses", percent = true }
"#;

fn rich(body: &str) -> Project {
    let project = Project::with(RICH, body);
    project.write("experiments/base.toml", replaced(EXPERIMENT, "reads = 2000", "reads = 8524"));
    project
}

fn audit(project: &Project, file: &str, experiment: &str, status: i32) -> Vec<Value> {
    let outcome = project.deney(&["audit", file, "--experiment", experiment, "--format", "json"]).exits(status);
    serde_json::from_str::<Value>(&outcome.stdout).unwrap()["numbers"].as_array().unwrap().clone()
}

fn best(numbers: &[Value]) -> Vec<&str> {
    numbers.iter().map(|number| number["matches"][0]["placeholder"].as_str().unwrap_or("none")).collect()
}

#[test]
fn it_reads_the_languages_spellings_and_gives_each_place() {
    let project = Project::with(&replaced(EXPERIMENT, "reads = 2000", "reads = 57_815"), BODY);
    project.write(
        "old.md",
        "\u{feff}# Ölçüm\r\n\r\nIska **57.815**'ten iner: 0,9998, yüzde 100.\r\n- Eskiden 8524 idi.\r\n",
    );
    project.deney(&["audit", "old.md", "--experiment", "size"]).exits(2).says(&["which language", "--lang"]);
    project.deney(&["audit", "old.md", "--experiment", "size", "--lang", "tr"]).exits(1).says(&["1 of 4"]).prints(&[
        "old.md:3:8: 57.815 is {{small.",
        "old.md:3:27: 0,9998 is {{large.byte_hit_ratio}}\n    or {{cell \"size\" \"byte_hit_ratio\" capacity=20}}",
        "old.md:3:35: yüzde 100 is {{large.hit_ratio}} (prints %100,0)",
        "old.md:4:11: 8524 matches nothing",
    ]);
    project.deney(&["audit", "gone.md", "--experiment", "size"]).exits(2).says(&["cannot read gone.md"]);
    project.deney(&["audit", "old.md", "--experiment", "sise", "--lang", "tr"]).exits(2).says(&["did you mean `size`"]);
}

#[test]
fn only_what_a_reader_takes_for_a_quantity_is_audited() {
    let project = Project::small();
    let lesson = "---\nlanguage: en\norder: 71\n---\n## 72. Of 101\n\n73. `74` [102](75.md) ![76](77.svg) <!-- 78 -->\n\n\
        ```\n79\n```\n\n<!--\n80 > 81\n-->\n\nOn 2026-07-31, see https://example.invalid/82 <code>83</code> {{pad 84}}.[^85]\n\n\
        [^85]: Of 103.\n\n<p title=\"86\">104</p>\n\n| 105 |\n|---|\n| 106 |\n";
    project.write("old.md", lesson);
    let texts: Vec<Value> = audit(&project, "old.md", "size", 1).iter().map(|number| number["text"].clone()).collect();
    assert_eq!(texts, ["101", "102", "103", "104", "105", "106"]);
}

#[test]
fn a_generated_lesson_matches_and_every_placeholder_prints_what_is_promised() {
    let named =
        "{{keys}}; {{sizes.[1]}}; {{ölçü}}; {{share}}; {{small.hit_ratio}}; {{base.large.hit_ratio}}; {{base.keys}}";
    let project = rich(&format!("{named}\n\n{{{{table \"size\"}}}}\n\n{{{{table \"folded\"}}}}\n"));
    project.deney(&["build"]).succeeds();
    let numbers = audit(&project, "output/tr/size.md", "size", 0);
    assert_eq!(best(&numbers)[..7].join("; "), named);
    assert_eq!(best(&numbers).last(), Some(&"{{table \"folded\"}}"));
    assert!(numbers.iter().all(|number| number["matches"][0]["prints"] == number["text"]), "{numbers:#?}");

    let offered = numbers.iter().flat_map(|number| number["matches"].as_array().unwrap());
    let offered: Vec<&Value> = offered.filter(|choice| choice["kind"] != "table").collect();
    let joined = |key: &str| offered.iter().map(|choice| choice[key].as_str().unwrap()).collect::<Vec<_>>().join("; ");
    project.write("templates/size.md.hbs", format!("{FRONT_MATTER}{}\n", joined("placeholder")));
    project.deney(&["build"]).succeeds();
    assert_eq!(project.read("output/tr/size.md").lines().nth(4).unwrap(), joined("prints"));
}

#[test]
fn a_table_cell_takes_the_row_of_its_neighbours_even_beside_a_stale_number() {
    let project =
        rich("{{table \"wide\"}}\n\n| a | b | c | reads |\n|-|-|-|-|\n| 789 | ilk giren | 4.321,5 | 20.000 |\n");
    project.deney(&["build"]).succeeds();
    let numbers = audit(&project, "output/tr/size.md", "size", 1);
    let reads = |capacity: u32, eviction: &str| {
        format!("{{{{cell \"size\" \"reads\" capacity={capacity} eviction=\"{eviction}\"}}}}")
    };
    let best = best(&numbers);
    assert_eq!(best[1..3], ["{{small.reads}}", &reads(123, "fifo")]);
    assert_eq!(best[4..6], [reads(789, "lru"), reads(789, "fifo")]);
    assert_eq!(best[7..], ["none", &reads(789, "fifo")]);
}

#[test]
fn a_large_table_of_like_numbers_finds_each_row() {
    let experiment = replaced(EXPERIMENT, "capacity = [5, 20]", "capacity = \"= range(1, 2001)\"");
    let project = Project::with(&replaced(&experiment, "decreasing(size.misses)", "true"), "{{table \"size\"}}\n");
    project.deney(&["build"]).succeeds();
    let numbers = audit(&project, "output/tr/size.md", "size", 0);
    for (row, capacity) in best(&numbers).chunks(3).zip(1..).skip(20) {
        let cell = |column| format!("{{{{cell \"size\" \"{column}\" capacity={capacity}}}}}");
        assert_eq!(row, ["capacity", "misses", "hit_ratio"].map(cell));
    }
}

#[test]
fn the_shipped_lessons_own_tables_match() {
    let project = Project::shipped();
    project.deney(&["build", "persistence-choice", "--lang", "tr"]).succeeds();
    let lesson = project.read("output/tr/persistence-choice.md");
    let tables: Vec<&str> = lesson.split("\n\n").filter(|block| block.starts_with('|')).collect();
    project.write("tables.md", format!("{FRONT_MATTER}{}", tables.join("\n\n")));
    assert!(audit(&project, "tables.md", "persistence-choice", 0).len() > 40);
}

#[test]
fn check_warns_of_typed_measurements_and_not_of_coincidences() {
    let experiment = replaced(EXPERIMENT, "reads = 2000", "reads = 2345");
    let values =
        "[values]\ngain = { value = \"= 0.21\", percent = true }\nlevel = { value = \"= 0.95\", percent = true }\n";
    let quiet = "2 yol, 10 anahtar, %95 aralık, `2.345`, {{large.hit_ratio}}. {{! 2.345 }}\n\n{{> note}}\n";
    let project = Project::with(&replaced(&experiment, "[values]\n", values), quiet);
    project.write("templates/partials/note.hbs", "Not.\n");
    project.deney(&["build"]).succeeds();
    assert_eq!(project.deney(&["check", "--quiet"]).succeeds().stderr, "");

    project.edit("templates/size.md.hbs", "{{large.hit_ratio}}", "%99,6 ve %21");
    project.write("templates/partials/note.hbs", "Not.\n\nTam 2.335 isabet.\n");
    project.deney(&["build"]).succeeds();
    project.deney(&["check"]).succeeds().says(&[
        "`%99,6` looks like a measured number",
        "templates/size.md.hbs:5:",
        "write {{large.hit_ratio}}",
        "write {{gain}}",
        "templates/partials/note.hbs:3:5",
        "write {{large.hits}}",
    ]);
}

#[test]
fn a_number_in_thousands_matches_at_that_precision() {
    let project = rich("");
    project.write("old.md", "---\nlanguage: tr\n---\nYaklaşık 8,5 bin okuma, 9,5 bin değil.\n");
    let numbers = audit(&project, "old.md", "base", 1);
    assert_eq!((&numbers[0]["text"], &numbers[0]["matches"][0]["prints"]), (&"8,5 bin".into(), &"8.524".into()));
    assert_eq!(numbers[1]["matches"], serde_json::json!([]));
}

#[test]
fn check_warns_of_a_measurement_in_a_code_block_or_in_words() {
    let experiment = replaced(&replaced(EXPERIMENT, "reads = 2000", "reads = 2345"), "keys = 10", "keys = 23");
    let experiment = replaced(&experiment, "capacity = [5, 20]", "capacity = [5, 20, 30]");
    let experiment = replaced(&experiment, "decreasing(size.misses)", "true");
    let experiment = replaced(&replaced(&experiment, "keys = 23", "half = 11"), "= keys", "= 2 * half + 1");
    let quiet = "Bir önbellek, iki boyut, üç ölçü ve yirmi dört saat.\n\n```js\nconst size = 30, wait = 23;\n```\n";
    let project = Project::with(&experiment, quiet);
    project.deney(&["build"]).succeeds();
    assert_eq!(project.deney(&["check", "--quiet"]).succeeds().stderr, "");

    let typed =
        "Yalnız yirmi üç kez.\n\n```\nkapasite  ıska\n      30    23\n```\n\n```js\nassert(hits === 2322);\n```\n";
    project.write("templates/size.md.hbs", format!("{FRONT_MATTER}{typed}"));
    project.deney(&["build"]).succeeds();
    project.deney(&["check"]).succeeds().says(&[
        "`yirmi üç` looks like a measured number",
        "write {{words (cell \"size\" \"misses\" capacity=30)}}",
        "`23` looks like a measured number",
        "write {{plain (cell \"size\" \"hits\" capacity=30)}}",
    ]);
}

#[test]
fn the_words_around_a_number_choose_among_equal_ones() {
    let project = Project::small();
    project.write(
        "old.md",
        format!("{FRONT_MATTER}Kapasite 5 iken 2.000 ıska olur.\n\nOn ıska kalır; bir de iki şey var.\n"),
    );
    let numbers = audit(&project, "old.md", "size", 0);
    assert_eq!(best(&numbers)[..2], ["{{small.capacity}}", "{{small.misses}}"]);
    assert!(numbers.iter().all(|number| !["bir", "iki"].contains(&number["text"].as_str().unwrap())));
}

#[test]
fn the_results_of_arithmetic_count_as_measured() {
    let experiment =
        "[params]\nrate = 1927\n[grids.g]\nusers = [10, 30]\n[columns]\nload = { value = '= users * rate' }\n";
    let project = Project::with(experiment, "Yük 57.810 olur, hız 1.927.\n");
    project.deney(&["build"]).succeeds();
    let said = project.deney(&["check"]).succeeds().says(&["`57.810` looks like a measured number"]).stderr;
    assert!(!said.contains("`1.927`"), "{said}");

    project.edit("experiments/size.toml", "1927", "2000");
    project.deney(&["build"]).exits(1).says(&["g.at(users=30).load: 57.810 → 60.000", "rate: 1.927 → 2.000"]);
}
