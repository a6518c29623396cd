//! Picking and ordering a grid's rows.

use serde_json::json;

use crate::support::Project;

const GRID: &str = r#"[params]
limit = 100

[grids.g]
ttl_s = [60, "never", 5, 8]

[columns]
misses = { value = "= 0 if ttl_s == 'never' else 600 // ttl_s" }

[values]
"#;

fn with(values: &str) -> Project {
    Project::with(&format!("{GRID}{values}\n"), "")
}

#[test]
fn rows_are_kept_by_a_condition_and_sorted_by_a_column() {
    for (expression, expected) in [
        ("g.where(misses < 100).misses", json!([10, 0, 75])),
        ("g.where(0 < misses < limit and ttl_s != 8).ttl_s", json!([60])),
        ("g.where(misses > mean(g.misses), ttl_s=[5, 60]).ttl_s", json!([5])),
        ("g.where(misses > g.at(misses == 75).misses).ttl_s", json!([5])),
        ("g.sort_by('ttl_s').ttl_s", json!([5, 8, 60, "never"])),
        ("decreasing(g.sort_by('ttl_s').misses)", json!(true)),
    ] {
        let measured = with(&format!("x = \"= {expression}\"")).json(&["size"]);
        assert_eq!(measured["values"]["x"], expected, "{expression}");
    }
}

#[test]
fn a_condition_reads_later_values_and_its_columns_hide_values() {
    let values = "best = '= g.where(misses > floor_)[0]'\nmisses = '= best.misses'\nfloor_ = '= limit / 2'";
    assert_eq!(with(values).json(&["size"])["values"]["misses"], 120);
}

#[test]
fn a_condition_that_picks_nothing_or_means_nothing_is_an_error() {
    for (expression, message) in [
        ("g.where(misses > 1000)", "no row meets the condition (misses > 1000)"),
        ("g.where(mises > 1)", "did you mean `misses`?"),
        ("g.where(misses)", "expected true or false"),
        ("g.where(ttl_s > 5)", "in the row with ttl_s = never"),
        ("g.sort_by('tll_s')", "did you mean `ttl_s`?"),
    ] {
        with(&format!("x = \"= {expression}\"")).deney(&["run", "size"]).exits(2).says(&[message, "size.toml:11:"]);
    }
}

#[test]
fn a_false_claim_shows_the_rows_that_its_condition_kept() {
    let project = with("[claims]\nfalls = '= decreasing(g.where(misses > 0).misses)'");
    project.deney(&["build"]).exits(1).says(&["g.where(misses > 0).misses = [10, 120, 75]"]);
}
