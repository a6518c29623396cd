//! Experiments with no simulation: arithmetic, and data files.

use serde_json::json;

use crate::support::{Project, assert_contains};

const BENCH: &str = r#"[data.bench]
path = "bench.csv"
keys = ["threads", "engine"]

[columns]
ms = { unit = "ms", decimals = 1 }
speedup = { value = "= row_with(threads=1).ms / ms", digits = 2 }

[tables.bench]
where = { engine = "b" }
columns = ["threads", { column = "ms", ci = true }, "speedup"]

[charts.bench]
x = "threads"
y = "ms"
series = "engine"

[values]
one = "= bench.at(threads=1, engine='b')"
four = "= bench.at(threads=4, engine='b').ms"

[claims]
faster = "= apart(one.ms, four) and four < one.ms"
"#;

const ROWS: &str = "threads,engine,ms,host\n1,a,50,x\n1,b,100,x\n4,b,20,x\n1,b,102,y\n4,b,25,x\n4,b,30,x\n";

fn bench() -> Project {
    let project =
        Project::with(BENCH, "{{table \"bench\"}}\n\n{{#claim \"faster\"}}{{one.ms}} ve {{four}}{{/claim}}\n");
    project.write("experiments/bench.csv", ROWS);
    project
}

#[test]
fn arithmetic_needs_no_model() {
    let toml = "[params]\nbytes_a_day = 4100\n[grids.storage]\nusers = [1_000_000, 10_000_000]\ndays = [30, 365]\n\
                [columns]\ntotal = { value = \"= users * days * bytes_a_day\", unit = \"bytes\" }\n\
                [tables.storage]\ncolumns = [\"users\", { column = \"total\", across = \"days\" }]\n\
                [values]\nyear = { value = \"= storage.at(users=1e6, days=365).total\", unit = \"binary-bytes\", digits = 3 }\n";
    let project = Project::with(toml, "{{table \"storage\"}}\n\n{{year}}\n");
    project.deney(&["build"]).succeeds().says(&["0 points run"]);
    assert_contains(
        &project.read("output/tr/size.md").replace('\u{a0}', " "),
        &["123 GB", "1,5 TB", "15 TB", "1,36 TiB"],
    );
    assert_eq!(project.json(&["size", "--set", "days=1"])["grids"]["storage"][1]["total"], 41_000_000_000_u64);
}

#[test]
fn rows_with_equal_keys_are_replicates() {
    let measured = bench().json(&["size"]);
    let [single, one, four] = [0, 1, 2].map(|index| &measured["grids"]["bench"][index]);
    assert_eq!(single, &json!({"threads": 1, "engine": "a", "ms": 50, "host": "x", "speedup": 1.0}));
    assert_eq!(json!([one["ms"], one["host"], four["ms"], four["host"]]), json!([101.0, null, 25.0, "x"]));
    // Student's t is 12.7062 for two samples and 4.3027 for three.
    for (cell, expected) in
        [(&one["ms_ci"], 12.7062), (&four["ms_ci"], 4.3027 * 5.0 / 3_f64.sqrt()), (&four["speedup"], 101.0 / 25.0)]
    {
        assert!((cell.as_f64().unwrap() - expected).abs() < 1e-3, "{cell} is not {expected}");
    }
    assert_eq!(measured["claims"]["faster"], true);
}

#[test]
fn a_row_added_to_the_file_shows_at_the_next_build() {
    let project = bench();
    project.deney(&["build"]).succeeds();
    project.write("experiments/bench.csv", format!("{ROWS}64,b,7,x\n"));
    project.deney(&["check"]).exits(1);
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/tr/size.md"), &[" 64 |", " 7,0"]);

    project.write("experiments/bench.csv", format!("{ROWS}4,b,90,x\n"));
    project.deney(&["build"]).exits(1).says(&["the claim `faster` is false", "one.ms_ci = 12.7062", "four = 41.25"]);
}

#[test]
fn a_files_names_and_words_are_checked() {
    for (from, to, message) in [
        ("one.ms, four", "one.mss, four", "did you mean `ms`?"),
        ("four < one.ms", "one.engine != 'c'", "unknown engine `c`"),
        ("bench.csv", "bnch.csv", "cannot read experiments/bnch.csv"),
        ("keys = [\"threads\", \"engine\"]", "", "`keys` is missing"),
        ("threads=4, engine='b'", "threads=1, engine='a'", "has no interval"),
    ] {
        let project = bench();
        project.edit("experiments/size.toml", from, to);
        project.deney(&["run", "size"]).exits(2).says(&[message, "size.toml:"]);
    }
}
