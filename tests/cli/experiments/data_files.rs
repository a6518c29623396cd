//! Rows inside the JSON that benchmarks write, and below notes in a CSV file.

use serde_json::json;

use crate::support::Project;

fn project(file: &str, text: &str, settings: &str) -> Project {
    let project = Project::with(&format!("[data.d]\npath = \"{file}\"\n{settings}"), "");
    project.write(&format!("experiments/{file}"), text);
    project
}

/// Each is the shape of that tool's file, with fewer members.
#[test]
fn the_rows_of_a_benchmarks_json_need_no_setting() {
    let hyperfine = r#"{"results": [
        {"command": "sort a", "mean": 0.5, "stddev": null, "times": [0.5], "parameters": {"n": "1"}},
        {"command": "sort b", "mean": 2.5, "stddev": null, "times": [2.5], "parameters": {"n": "2"}}]}"#;
    let google = r#"{"context": {"num_cpus": 2, "caches": [{"type": "Data", "level": 1}], "load_avg": [0.1]},
        "benchmarks": [{"name": "BM_NaN/8", "real_time": 5.0e-01, "zero": NaN}, {"name": "BM_Sum/64", "real_time": 2.5e+00}]}"#;
    let pytest = r#"{"machine_info": {"cpu": {"flags": ["avx"]}}, "benchmarks": [
        {"group": null, "name": "test_sum[10]", "params": {"n": 10}, "stats": {"mean": 0.5, "outliers": "1;0"}},
        {"group": null, "name": "test_sum[20]", "params": {"n": 20}, "stats": {"mean": 2.5, "outliers": "0;0"}}],
        "version": "5.1.0"}"#;
    for (text, key, first, column) in [
        (hyperfine, "command", "sort a", "mean"),
        (google, "name", "BM_NaN/8", "real_time"),
        (pytest, "name", "test_sum[10]", "stats_mean"),
    ] {
        let rows = &project("d.json", text, "").json(&["size"])["grids"]["d"];
        assert_eq!(json!([rows[0][key], rows[0][column], rows[1][column]]), json!([first, 0.5, 2.5]));
    }
}

#[test]
fn one_of_several_lists_is_picked_by_name() {
    let text = r#"{"n": 1, "cold": [{"k": 1}], "warm": [{"k": 2}], "run": {"last": [{"k": 3}]}}"#;
    project("d.json", text, "").deney(&["run", "size"]).exits(2).says(&["cold, warm", "`list = \"cold\"`"]);
    project("d.json", text, "list = \"worm\"")
        .deney(&["run", "size"])
        .exits(2)
        .says(&["did you mean `warm`", "size.toml:3:"]);
    for (list, k) in [("warm", 2), ("run.last", 3)] {
        assert_eq!(project("d.json", text, &format!("list = {list:?}")).json(&["size"])["grids"]["d"][0]["k"], k);
    }
}

#[test]
fn the_header_is_found_below_any_notes() {
    for notes in [
        "Timings\nmeasured on Monday, in the lab\n",
        "By Ada, in the lab, at night, twice\nTimings\n",
        "Timings\nfirst run, cold cache, no load\n",
        "first run, cold cache, no load\n\n",
        "machine,laptop\ncores,8\n",
    ] {
        let text = format!("{notes}threads,engine,ms\n1,btree,100\n4,btree,27\n");
        project("d.csv", &text, "").deney(&["run", "size"]).exits(2).says(&["add `header_line = 3`"]);
        assert_eq!(project("d.csv", &text, "header_line = 3").json(&["size"])["grids"]["d"][1]["ms"], 27);
    }
}
