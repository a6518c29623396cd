use super::testing::{self, Planned, assert_says};
use super::*;

const CACHE: &str = r#"[params]
ttl_s = 5
rate_of_reads = 10
[workloads.w]
kind = "scan"
reads = 100
keys = 10
[model]
kind = "cache"
workload = "w"
capacity = 5
ttl = "= ttl_s * rate_of_reads"
"#;

const COMMAND: &str =
    "[model]\nkind = \"command\"\nrun = [\"model\"]\nmetrics = [\"total\"]\ntables = { queue = [\"t\", \"length\"] }\n";

fn plan(toml: &str) -> Result<Planned, Diagnostics> {
    testing::plan(toml, &[], &crate::host::models())
}

#[track_caller]
fn refused(toml: &str, parts: &[&str]) {
    assert_says(&plan(toml).err().expect("it was accepted"), parts);
}

#[test]
fn a_missing_bracket_is_reported_once_at_its_line() {
    let rest = "\n# more\n[tables.g]\ncolumns = [\"capacity\", \"misses\"]\n[values]\na = 1\nb = 2\n";
    for (faulty, line) in [
        ("[grids.g]\ncapacity = [5, 20\n", 14),
        ("[grids.g]\ncapacity = [5, 20, # sizes\nttl = [1, 2]\n", 14),
        ("[grids.g]\ncases = [\n  { name = \"a\" },\n  { name = \"b\" },\n", 16),
        ("[grids.g]\ncases = [{ name = \"a\" }, { name = \"b\"]\n", 14),
        ("[columns]\nmisses = { label = \"a\"\nhits = { label = \"b\" }\n", 14),
        ("[grids.g\ncapacity = [5, 20]\n", 13),
        ("[grids.g]\neviction = [\"lru, \"fifo\"]\n", 14),
    ] {
        refused(&format!("{CACHE}{faulty}{rest}"), &["not valid TOML", &format!("e.toml:{line}:")]);
    }
    refused(&format!("{CACHE}[grids.g]\ncapacity = [5, 20"), &["e.toml:14:"]);
    assert_eq!(plan("[params]\na = 0,5\nb = 1\nc = lru\n").err().unwrap().len(), 2);
}

#[test]
fn a_quoted_number_is_reported_at_its_own_line() {
    let grids = "[grids.a]\ncapacity = [1, 2]\n[grids.b]\ncapacity = [3, 4]\n";
    let quoted = CACHE.replace("ttl_s = 5", "ttl_s = \"5\"") + grids;
    for ttl in ["ttl_s * rate_of_reads", "rate_of_reads * ttl_s", "ttl_s", "ttl_s + 1", "9 if ttl_s > 1 else 1"] {
        refused(&quoted.replace("ttl_s * rate_of_reads", ttl), &["--> e.toml:2:9", "without quotes"]);
    }
    refused(&format!("{CACHE}[grids.g]\nttl_s = [4, \"5\"]\n"), &["--> e.toml:14:13"]);
}

#[test]
fn a_command_gets_the_seed_that_was_written_or_none() {
    let with_seed = |seed: &str| format!("[params]\nseed = {seed}\n{COMMAND}[grids.g]\nreplicates = 2\n");
    for (seed, expected) in [("1e3", 1000), ("\"= 10 / 2\"", 5), ("7", 7)] {
        let seeds: Vec<u64> = plan(&with_seed(seed)).unwrap().plan.runs().map(|run| run.job.seed).collect();
        assert_eq!(seeds, [expected, expected + 1]);
    }
    for seed in ["-1", "1.5", "\"7\"", "true", "1e30", "1.000"] {
        refused(&with_seed(seed), &["`seed`", "e.toml:2:"]);
    }
}

#[test]
fn each_grid_has_the_columns_of_its_own_model_and_rows() {
    let more = "[columns]\ntwice.value = \"= 2 * length\"\nshare.value = \"= misses / 2\"\n\
                [grids.sizes]\ncapacity = [1, 2]\n[grids.whole]\nmodel = \"own\"\n[grids.steps]\nmodel = \"own\"\nrows = \"queue\"\n";
    let toml = format!("{CACHE}{}{more}", COMMAND.replace("[model]", "[models.own]"));
    let Planned { names, plan, .. } = self::plan(&toml).unwrap();
    let has = |column: &str| ["sizes", "whole", "steps"].map(|grid| names.grids[grid].all.contains(column));
    assert_eq!(
        [has("share"), has("total"), has("twice")],
        [[true, false, false], [false, true, false], [false, false, true]]
    );
    assert_eq!(plan.grids["steps"].columns.axes, ["t"]);

    refused(&format!("{toml}[values]\nx = \"= steps.total\"\n"), &["unknown column `total`"]);
    refused(&format!("{toml}[charts.whole]\nx = \"t\"\ny = \"total\"\n"), &["unknown column `t`"]);
    refused(&toml.replace("2 * length", "misses * length"), &["no grid has all the columns"]);
    refused(&toml.replace("rows = \"queue\"", "rows = \"queu\""), &["did you mean `queue`?"]);
    refused(&toml.replacen("model = \"own\"", "model = \"onw\"", 1), &["did you mean `own`?"]);
    refused(&format!("{toml}capacity = 3\n"), &["unknown param or model field `capacity`"]);
    refused(&toml.replace("[params]", "[params]\nlength = 1"), &["`length` is declared twice"]);
}

#[test]
fn a_param_hides_the_keys_model_and_rows() {
    let toml = CACHE.replace("[params]", "[params]\nrows = 1\nmodel = 1").replace("= ttl_s", "= rows * model * ttl_s");
    let planned = plan(&(toml + "[grids.g]\nrows = [1, 2]\nmodel = [3, 4]\n")).unwrap();
    assert_eq!(planned.plan.grids["g"].columns.axes, ["rows", "model"]);
    assert!(planned.warnings.is_empty(), "{}", planned.warnings);
}

#[test]
fn a_grid_with_no_model_runs_nothing_and_catches_a_misspelt_key() {
    let toml =
        "[params]\nusers = 1\n[columns]\ntotal.value = \"= users * days\"\n[grids.g]\nusers = [1, 2]\ndays = [3, 4]\n";
    let planned = plan(toml).unwrap();
    assert_eq!((planned.plan.grids["g"].points.len(), planned.plan.runs().count()), (4, 0));
    refused(&toml.replace("users = [", "usres = ["), &["did you mean `users`?"]);
    refused(&toml.replace("users * days", "days"), &["reaches no derived column"]);
    refused(&(CACHE.split("[model]").next().unwrap().to_owned() + "[grids.g]\ncapacity = 1\n"), &["no `[model]`"]);
    refused(&format!("{toml}replicates = 3\n"), &["no model"]);
    refused(&toml.replace("[1, 2]", "[1.000, 2]"), &["1_000"]);
}

#[test]
fn the_declared_value_is_always_a_choice() {
    let planned =
        plan(&format!("{CACHE}[explore]\nttl_s = [2, 8, 2.0]\nrate_of_reads = \"= [30, 20] + [rate_of_reads]\"\n"))
            .unwrap();
    let exploration = &planned.plan.exploration;
    let all: Vec<String> = exploration.combinations().iter().map(|chosen| exploration.describe(chosen)).collect();
    assert_eq!((all.len(), &*all[1]), (9, "ttl_s = 2, rate_of_reads = 20"));
    assert_eq!([exploration.controls[0].declared, exploration.controls[1].declared], [1, 2]);

    let moved = exploration.experiment_at(&planned.experiment, &[2, 0]);
    let plan = moved.plan(&planned.names, &Imports::default(), 1000).unwrap();
    assert_eq!(plan.grids["default"].points[0].row.get("ttl").unwrap().to_string(), "240");
}

#[test]
fn bad_choices_are_refused() {
    for (explore, message) in [
        ("ttl = [1, 2]", "only params"),
        ("tll_s = [1, 2]", "did you mean `ttl_s`?"),
        ("ttl_s = 3", "must be a list"),
        ("ttl_s = []", "must be a list"),
        ("ttl_s = [1, \"2\"]", "no choice"),
        ("ttl_s = \"= range(6, 506)\"", "501 combinations"),
    ] {
        refused(&format!("{CACHE}[explore]\n{explore}\n"), &[message, "e.toml:14:"]);
    }
    assert_eq!(
        plan(&format!("{CACHE}[explore]\nttl_s = \"= range(1, 501)\"\n"))
            .unwrap()
            .plan
            .exploration
            .combinations()
            .len(),
        500
    );
}

#[test]
fn a_format_cannot_contradict_itself() {
    for (format, message) in [
        ("digits = 0", "from 1 to 15"),
        ("digits = 3, decimals = 1", "both `decimals` and `digits`"),
        ("unit = \"byte\"", "did you mean `bytes`?"),
        ("unit = \"s\", percent = true", "both `percent` and `unit`"),
    ] {
        refused(&format!("[values]\nx = {{ value = 1, {format} }}\n"), &[message]);
    }
}

#[test]
fn apart_needs_replicates_before_anything_runs() {
    let toml = format!("{CACHE}[claims]\nc = \"= apart(g[0].hits, g[1].hits)\"\n[grids.g]\ncapacity = [1, 2]\n");
    refused(&toml, &["`hits` has no interval"]);
    assert!(plan(&(toml + "replicates = 2\n")).is_ok());
}
