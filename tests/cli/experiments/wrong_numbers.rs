//! Settings and files from which a wrong number could come in silence.

use serde_json::{Value as Json, json};

use crate::support::{Project, replaced};

const CACHE: &str = r#"[params]
unrelated = 1

[workloads.w]
kind = "zipf"
reads = 2000
keys = 100
skew = 0.9

[model]
kind = "cache"
workload = "w"
capacity = 10
"#;

fn with_params(params: &str) -> String {
    replaced(CACHE, "unrelated = 1", params)
}

#[track_caller]
fn refused(toml: &str, parts: &[&str]) {
    Project::with(toml, "").deney(&["run", "size"]).exits(2).says(parts).says(&["experiments/size.toml:"]);
}

fn rows(toml: &str) -> Json {
    Project::with(toml, "").json(&["size"])["grids"].as_object().unwrap().values().next().unwrap().clone()
}

#[track_caller]
fn assert_near(cell: &Json, expected: f64) {
    assert!((cell.as_f64().unwrap() - expected).abs() < expected.abs() * 1e-3 + 1e-6, "{cell} is not {expected}");
}

fn gaps(old: &str, new: &str) -> Project {
    let toml = "[data.d]\npath = 'd.csv'\nkeys = ['engine']\nmissing = ['NA']\n[columns]\n\
                gap.value = \"= ms - row_with(engine='old').ms\"\ntwice.value = '= 2 * gap'\n\
                ratio.value = \"= ms / row_with(engine='old').ms\"\n";
    let project = Project::with(toml, "");
    let lines = |engine, times: &str| times.split(' ').map(|ms| format!("{engine},{ms}\n")).collect::<String>();
    project.write("experiments/d.csv", format!("engine,ms\n{}{}", lines("old", old), lines("new", new)));
    project
}

#[test]
fn unequal_groups_are_compared_by_their_means_with_welchs_interval() {
    for new in ["50 52", "50 52 NA NA"] {
        let measured = gaps("30 40 110 120", new).json(&["size"]);
        let [old, new] = [0, 1].map(|index| &measured["grids"]["d"][index]);
        assert_eq!(json!([old["gap"], new["gap"], new["twice"]]), json!([0.0, -24.0, -48.0]));
        // The squared standard errors are 541.67 and 1, which gives 3.011 degrees of freedom and a t of 3.1758.
        assert_near(&new["gap_ci"], 73.98);
        assert_near(&new["twice_ci"], 2.0 * 73.98);
        assert_near(&new["ratio"], 51.0 / 75.0);
        assert_near(&old["gap_ci"], 0.0);
    }
    let single = gaps("30", "50 52 54").json(&["size"])["grids"]["d"][1].take();
    assert_eq!(json!([single["gap"], single["gap_ci"]]), json!([22.0, null]));
    assert_near(&gaps("30 110", "32 114").json(&["size"])["grids"]["d"][1]["gap_ci"], 12.7062);
}

#[test]
fn a_param_that_hides_a_metric_with_another_value_cannot_be_read() {
    let agreeing = replaced(&with_params("reads = 2000"), "reads = 2000\nkeys", "reads = '= reads'\nkeys");
    let toml = format!("{agreeing}warm_up = 1000\n");
    let both = ["`reads` has two values", "the param is 2000", "metric is 1000"];
    for reader in [
        "[columns]\nshare.value = '= misses / reads'",
        "[grids.g]\nreads = [2000, 4000]\n[columns]\nshare.value = '= misses / reads'",
        "[values]\nshare = '= default[0].misses / default[0].reads'",
        "[values]\nrow = '= default[0]'\nshare = '= row.misses / reads'",
        "[claims]\nc = '= len(default.where(misses < reads)) == 1'",
        "[tables.default]\ncolumns = ['reads', 'misses']",
    ] {
        refused(&format!("{toml}{reader}\n"), &both);
        Project::with(&format!("{agreeing}{reader}\n"), "").deney(&["run", "size"]).succeeds();
    }
    let toml = format!("{toml}[values]\nrow = '= default.at()'\nbytes = '= reads * 8'\n");
    Project::with(&toml, "{{row.reads}}").deney(&["build"]).exits(2).says(&both);
    Project::with(&toml, "{{reads}} {{bytes}} {{row.misses}}").deney(&["build"]).succeeds();
}

#[test]
fn a_row_shows_no_setting_that_did_not_run() {
    refused(&with_params("skew = 1.2"), &["the param `skew`", "the workload `w` runs with `skew` = 0.9"]);
    refused(&with_params("seed = 7"), &["the param `seed`", "`seed` = 0"]);
    refused(&with_params("capacity = 50"), &["the model runs with `capacity` = 10"]);
    refused(&with_params("ttl = 50"), &["the model runs with `ttl` = never"]);
    assert_eq!(rows(&with_params("skew = 0.9"))[0]["skew"], 0.9);
    refused(&(with_params("skew = 0.9") + "[explore]\nskew = [0.5, 0.9]\n"), &["the param `skew`"]);

    let second =
        "[workloads.v]\nkind = 'zipf'\nreads = 99\nkeys = 9\nskew = '= skew'\n[grids.g]\nworkload = ['v', 'w']\n";
    let table = "[tables.g]\ncolumns = ['workload', 'skew', 'misses']\n";
    refused(&(with_params("skew = 1.2") + second + table), &["`skew` has two values", "`skew` = 0.9"]);

    let own_ttl = replaced(CACHE, "skew = 0.9", "skew = 0.9\nttl = 5");
    assert_eq!(rows(&own_ttl)[0]["ttl"], 5);
    assert_eq!(rows(&replaced(&own_ttl, "ttl = 5", "ttl = '= 5 + k'"))[0]["ttl"], Json::Null);
    refused(&format!("{own_ttl}ttl = 100\n"), &["the workload's own `ttl` wins"]);
    refused(&format!("{own_ttl}[grids.g]\nttl = [1, 2]\n"), &["this grid varies the model's `ttl`"]);
    let both = rows(&format!("{own_ttl}ttl = 100\n{}", second.replace("'= skew'", "1")));
    assert_eq!(json!([both[0]["ttl"], both[1]["ttl"]]), json!([100, 5]));
}

#[test]
fn replicates_that_no_seed_reaches_have_no_interval() {
    let scan = replaced(&replaced(CACHE, "zipf", "scan"), "skew = 0.9\n", "").replace("keys = 100", "keys = 12");
    let toml = format!("{scan}[grids.g]\neviction = ['lru', 'belady', 'random']\nreplicates = 10\n");
    let measured = rows(&toml);
    assert_eq!([0, 1, 2].map(|row| measured[row]["hits_ci"].is_null()), [true, true, false]);
    refused(&format!("{toml}[claims]\nc = '= apart(g[0].hits, g[1].hits)'\n"), &["no seed changes either number"]);
    let against_chance = Project::with(&format!("{toml}[claims]\nc = '= apart(g[0].hits, g[2].hits)'\n"), "");
    assert_eq!(against_chance.json(&["size"])["claims"]["c"], true);
}

fn trace(text: &str, settings: &str) -> Project {
    let toml = format!(
        "[workloads.t]\nkind = 'trace'\npath = 't.csv'\nformat = 'csv'\nkey_column = 'key'\nsize_column = 'size'\n{settings}\n\
         [model]\nkind = 'cache'\nworkload = 't'\ncapacity_bytes = 2000\n"
    );
    let project = Project::with(&toml, "");
    project.write("experiments/t.csv", text);
    project
}

#[test]
fn stray_quotes_in_a_trace_join_no_rows() {
    let between: String = (0..1000).map(|key| format!("{key},10,x\n")).collect();
    for (first, last) in [("\"a,10,x", "b\"c,10,x"), ("\"a,10,x", "b\",10,x"), ("a,10,\"x", "b,10,5\" disk")] {
        let project = trace(&format!("key,size,note\n{first}\n{between}{last}\nz,10,x\n"), "");
        project.deney(&["run", "size"]).exits(2).says(&["t.csv:2:", "line 1003"]);
    }
    let with_line_end = trace("key,size,note\na,10,\"two, short\nlines\"\nb,10,5\" disk\n", "");
    assert_eq!(with_line_end.json(&["size"])["grids"]["default"][0]["reads"], 2);
}

#[test]
fn a_read_of_size_0_takes_its_keys_real_size() {
    let pass = |size: u32| (0..1000).map(|key| format!("{key},{size}\n")).collect::<String>();
    let never_sized = format!("{}{}big,1000\n", pass(0), pass(0));
    for text in [pass(0) + &pass(1000), pass(1000) + &pass(0) + &pass(0), never_sized] {
        let row = trace(&format!("key,size\n{text}"), "").json(&["size"])["grids"]["default"][0].take();
        assert_eq!(json!([row["hits"], row["peak_entries"]]), json!([0, 2]));
    }
}
