//! What an experiment file means, and what is said of a bad one.

mod data;
mod data_files;
mod manual;
mod one_message;
#[cfg(unix)]
mod programs;
mod rows;
mod size;
mod wrong_numbers;

use serde_json::json;

use crate::support::{BODY, EXPERIMENT, Project, replaced};

fn edited(from: &str, to: &str) -> Project {
    Project::with(&replaced(EXPERIMENT, from, to), BODY)
}

/// Each case is an edit of the small experiment, and what the message must say.
#[track_caller]
fn refused(cases: &[(&str, &str, &[&str])]) {
    for (from, to, message) in cases {
        edited(from, to).deney(&["run", "size"]).exits(2).says(message).says(&["experiments/size.toml:", "help:"]);
    }
}

#[test]
fn a_misspelt_name_gets_the_nearest_one() {
    refused(&[
        ("capacity = 20", "capacty = 20", &["size.toml:12:1", "did you mean `capacity`?"]),
        ("capacity = 20", "capacity = 20\neviction = \"lur\"", &["did you mean `lru`?"]),
        ("\"hit_ratio\"]", "\"hit_rato\"]", &["did you mean `hit_ratio`?"]),
        ("hit_ratio = {", "hit_rato = {", &["did you mean `hit_ratio`?"]),
        ("size.misses", "size.mises", &["did you mean `misses`?"]),
        ("at(capacity=5)", "at(capcity=5)", &["did you mean `capacity`?"]),
        ("decreasing(size.misses)", "small.mises > 1", &["did you mean `misses`?"]),
        ("\"= keys\"", "\"= kys\"", &["did you mean `keys`?"]),
        ("[claims]", "[claim]", &["did you mean `claims`?"]),
        ("kind = \"scan\"", "kind = \"scna\"", &["did you mean `scan`?"]),
        ("workload = \"loop\"", "workload = \"lop\"", &["did you mean `loop`?"]),
        ("capacity = [5, 20]", "reads = [5, 20]", &["varies through a param"]),
    ]);
}

#[test]
fn numbers_typed_the_turkish_way_are_never_misread() {
    refused(&[
        ("capacity = 20", "capacity = 20\nrefresh_threshold = 0,25", &["decimal point"]),
        ("keys = 10", "keys = 10\nömür = 5", &["in quotes"]),
        ("[5, 20]", "[5, 20]\nrefresh_threshold = [0,25, 0,5]", &["4 whole numbers", "decimal comma"]),
        ("reads = 2000", "reads = 200.000", &["200_000"]),
        ("reads = 2000", "reads = \"= 2 * 200.000\"", &["200_000"]),
        ("keys = 10", "keys = \"= many\"\nmany = 1.500", &["1_500"]),
        ("[5, 20]", "[1.000, 2.000]", &["1_000"]),
        ("reads = 2000", "reads = 1.000.000", &["underscores"]),
    ]);
    for whole in ["2e3", "2000.0", "\"= 4000 / 2\"", "\"= 0.1 * 3 * 1000 + 1700\""] {
        assert_eq!(edited("2000", whole).json(&["size"])["values"]["small"]["reads"], 2000, "{whole}");
    }
}

#[test]
fn a_value_out_of_range_gets_the_allowed_ones() {
    refused(&[
        ("capacity = 20", "capacity = -1", &["a whole number", "not -1"]),
        ("keys = 10", "keys = 0", &["`keys` must be a whole number", "not 0"]),
        ("capacity = 20", "capacity = 20\nttl = nan", &["finite number", "never"]),
        ("capacity = 20", "capacity = 20\nttl = 0", &["\"never\""]),
        ("capacity = 20", "capacity = [20]", &["axis only in a grid"]),
    ]);
    let store = "[workloads.w]\nkind = \"uniform\"\nwrites = 10\nkeys = 3\n[model]\nkind = \"persistence\"\nworkload = \"w\"\ncrash_after = 11\n";
    Project::with(store, "").deney(&["run", "size"]).exits(2).says(&["size.toml:8:", "10"]);
}

#[test]
fn a_grid_or_table_with_no_meaning_is_refused() {
    refused(&[
        ("[5, 20]", "[5, 20]\nexclude = [{ capacity = 6 }]", &["matches no point"]),
        ("[5, 20]", "[]", &["is empty"]),
        ("[5, 20]", "[5, 20]\neviction = [\"lru\", \"fifo\"]", &["rows are ambiguous", "`eviction`"]),
        ("keys = \"= keys\"", "keys = 10\n[grids.idle]\nkeys = [1, 2]", &["reaches neither"]),
        ("keys = 10", "keys = \"= a\"\na = \"= b\"\nb = \"= keys\"", &["keys → a → b → keys"]),
        ("small =", "keys = 1\nsmall =", &["`keys` is declared twice"]),
        ("at(capacity=5)", "at(capacity=6)", &["no row has capacity = 6", "5, 20"]),
        ("decreasing(size.misses)", "small.misses / small.hits > 1", &["division by zero"]),
        ("[columns]", "[columns]\nx = { value = \"= 1 / hits\" }", &["division by zero", "capacity = 5"]),
        ("\"= decreasing(size.misses)\"", "\"= small.misses\"", &["true or false"]),
    ]);
}

#[test]
fn a_setting_that_would_be_shown_but_not_simulated_is_pointed_out() {
    refused(&[
        (
            "keys = 10",
            "keys = 10\nttl = 5\n[grids.g]\ncases = [{ name = \"a\", ttl = 3 }]",
            &["sets `ttl`", "ttl = \"= ttl\""],
        ),
        (
            "\"= decreasing(size.misses)\"",
            "\"= small.eviction != 'LRU'\"\n[columns.eviction]\nlabels = { lru = \"LRU\" }",
            &["write `lru`"],
        ),
        ("decreasing(size.misses)", "small.eviction != 'lur'", &["did you mean `lru`?"]),
        ("decreasing(size.misses)", "'lop' == size.min_by('misses').workload", &["did you mean `loop`?"]),
        ("[claims]", "best = \"= small.eviction\"\n[claims]\nc = \"= best not in ['arc', 'fif']\"", &["mean `fifo`?"]),
        ("[columns]", "[columns]\nfree.value = \"= 1 if ttl == 'nevr' else 0\"", &["did you mean `never`?"]),
        ("[5, 20]", "[5, 20, 30]\nexclude = [{ capacity = [30, 31] }]", &["one of the values"]),
        ("[columns]", "[columns]\neviction = { labels = { lur = \"LRU\" } }", &["did you mean `lru`?"]),
    ]);
    let uneven = "[grids.g]\ncapacity = [5, 20]\nttl = [1, 2]\nexclude = [{ capacity = 5, ttl = 1 }]\n[tables.g]\nover = \"capacity\"\ncolumns = [\"ttl\", \"hits\"]\n[claims]";
    for (from, to, message) in
        [("keys = 10", "keys = 10\nttl = 5", "which no run reads"), ("[claims]", uneven, "only 1 of the 2 values")]
    {
        edited(from, to).deney(&["run", "size"]).exits(2).says(&[message]);
    }
    let project = edited("[values]", "[values]\ndouble = \"= 2 * keys\"");
    assert_eq!(project.json(&["size", "--set", "keys=[7, 8]"])["values"].get("double"), None);
}

#[test]
fn several_faults_come_at_once_and_before_any_run() {
    let endless = replaced(&replaced(EXPERIMENT, "2000", "499_000_000"), "size.misses", "size.mises");
    let outcome = Project::with(&replaced(&endless, "\"hit_ratio\"]", "\"hit_rato\"]"), BODY).deney(&["build"]);
    let outcome = outcome.exits(2).says(&["`mises`", "`hit_rato`"]);
    assert!(!outcome.stderr.contains("points run"), "{}", outcome.stderr);
}

#[test]
fn the_one_failing_point_is_named() {
    let experiment = replaced(EXPERIMENT, "keys = \"= keys\"", "keys = 10\nsize = \"= 1 + 1 // (keys - 777) ** 2\"");
    let project = Project::with(&format!("{experiment}[grids.many]\nkeys = \"= range(1000)\"\n"), BODY);
    project.deney(&["run", "size"]).exits(2).says(&["division by zero", "keys = 777", "size = "]);
}

#[test]
fn a_grid_is_the_product_of_its_axes_with_the_first_slowest() {
    let grid = "[grids.g]\nkeys = [3, \"= keys\", 10]\ncases = [{ name = \"a\", capacity = \"= keys\" }, { name = \"b\", capacity = 1 }]\n\
                eviction = [\"lru\", \"fifo\"]\nexclude = [{ case = \"b\", eviction = \"fifo\" }]\n";
    let measured = Project::with(&format!("{EXPERIMENT}{grid}"), BODY).json(&["size"]);
    let rows: Vec<_> = measured["grids"]["g"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["keys"], row["case"], row["eviction"], row["misses"]]))
        .collect();
    let expected = json!([
        [3, "a", "lru", 3],
        [3, "a", "fifo", 3],
        [3, "b", "lru", 2000],
        [10, "a", "lru", 10],
        [10, "a", "fifo", 10],
        [10, "b", "lru", 2000]
    ]);
    assert_eq!(json!(rows), expected);
}

#[test]
fn a_users_name_hides_a_built_in_one() {
    let project = edited("keys = 10", "keys = 10\nhits = 7\nmax = 3\ntable = \"= max(max, 4)\"");
    project.edit("experiments/size.toml", "label = \"ıska\"", "value = \"= misses + max\"");
    project.edit("templates/size.md.hbs", "# Yer", "# {{table}} {{large.misses}} {{hits}}");
    project.deney(&["build"]).succeeds();
    assert!(project.read("output/tr/size.md").contains("# 4 13 7\n"));
}

#[test]
fn a_used_experiment_gives_its_values_with_their_formats() {
    let project = Project::small();
    let next = replaced(EXPERIMENT, "keys = 10", "keys = \"= base.large.misses + 1\"");
    project.write(
        "experiments/part/next.toml",
        format!("use = {{ base = \"size\" }}\n{}", replaced(&next, "decimals = 1", "decimals = 2")),
    );
    project.write(
        "templates/part/next.md.hbs",
        "---\nlanguage: en\n---\n{{keys}}, {{base.large.hit_ratio}}, {{large.hit_ratio}}\n",
    );
    project.deney(&["build"]).succeeds();
    assert!(project.read("output/en/part/next.md").contains("11, 99.5%, 99.45%"));

    project.edit("experiments/size.toml", "[params]", "use = { next = \"part/next\" }\n[params]");
    project.deney(&["build"]).exits(2).says(&["part/next → size → part/next"]);
}

#[test]
fn tables_spread_and_fold_axes_and_row_with_finds_gaps() {
    let more = "[grids.g]\ncapacity = [5, 20]\neviction = [\"lru\", \"belady\"]\n\
                [tables.spread]\ngrid = \"g\"\ncolumns = [\"capacity\", { column = \"hits\", across = \"eviction\" }]\n\
                [tables.fold]\ngrid = \"g\"\nover = \"capacity\"\nwhere = { eviction = \"lru\" }\n\
                columns = [\"misses\", { column = \"misses\", reduce = \"max\" }, { column = \"misses\", reduce = \"sum\" }]\n";
    let gap = "[columns]\ngap = { value = \"= row_with(eviction='belady').hits - hits\" }";
    let project = Project::with(&(replaced(EXPERIMENT, "[columns]", gap) + more), BODY);
    let grids = &project.json(&["size"])["grids"];
    let best = &grids["g"][1]["hits"];
    assert!(best.as_u64().unwrap() > 0);
    assert_eq!((&grids["g"][0]["gap"], &grids["g"][1]["gap"], grids["size"][0].get("gap")), (best, &json!(0), None));
    let csv = |table| project.deney(&["run", "size", "--format", "csv", "--table", table]).succeeds().stdout;
    assert_eq!(csv("spread"), format!("kapasite,lru,belady\n5,0,{best}\n20,1990,1990\n"));
    assert_eq!(csv("fold"), "ıska,max(ıska),sum(ıska)\n1005,2000,2010\n");
}

#[test]
fn replicates_are_the_mean_of_consecutive_seeds() {
    let random = replaced(
        &replaced(EXPERIMENT, "\"scan\"", "\"uniform\"\nseed = \"= seed\""),
        "keys = 10",
        "keys = 10\nseed = 40",
    );
    let single = Project::with(&random, BODY);
    let misses = ["seed=40", "seed=41", "seed=42"]
        .map(|seed| single.json(&["size", "--set", seed])["values"]["small"]["misses"].as_f64().unwrap());
    let mean = misses.iter().sum::<f64>() / 3.0;
    let deviation = (misses.iter().map(|count| (count - mean) * (count - mean)).sum::<f64>() / 2.0).sqrt();

    let replicated = replaced(
        &replaced(&random, "[5, 20]", "[5, 20]\nreplicates = 3"),
        "\"hit_ratio\"]",
        "{ column = \"hit_ratio\", ci = true }]",
    );
    let project = Project::with(&replicated, BODY);
    let row = &project.json(&["size"])["values"]["small"];
    assert_eq!(row["misses"], mean);
    assert!(
        deviation > 0.0 && (row["misses_ci"].as_f64().unwrap() - 4.302_652_7 * deviation / 3_f64.sqrt()).abs() < 1e-4,
        "{row}"
    );
    project.deney(&["build"]).succeeds();
    assert!(project.read("output/tr/size.md").contains("%99,5 ± %0,0"));
}

#[test]
fn each_limit_is_refused_by_name() {
    let long_sum = format!("keys = \"= 1{}\"", "+1".repeat(1000));
    let link = |level| format!("[workloads.w{level}]\nkind = \"phases\"\nof = [\"w{}\"]\n", level + 1);
    let chain = (0..100).map(link).collect::<String>().replacen("w0", "loop", 1) + "[workloads.w100]";
    refused(&[
        ("[workloads.loop]", &chain, &["nested past the limit"]),
        ("keys = 10", &long_sum, &["2,000 characters"]),
        ("keys = 10", "keys = 10\na = \"= range(600_000)\"\nb = \"= a\"", &["a million items"]),
        ("keys = 10", "keys = 10\na = \"= range(600_000)\"\n[grids.g]\nreplicates = 20", &["10 million cells"]),
        ("[5, 20]", "\"= range(1000)\"\nttl = \"= range(1, 1001)\"\nkeys = \"= range(1, 1001)\"", &["100,000"]),
        ("[5, 20]", "[5, 20]\nreplicates = 50_001", &["100,000"]),
        ("reads = 2000", "reads = 500_000_001", &["--max-operations"]),
    ]);
    Project::small().deney(&["run", "size", "--max-operations", "1_999"]).exits(2);
    edited("keys = 10", &format!("keys = 10\n#{}", "x".repeat(4 << 20))).deney(&["build"]).exits(2).says(&["4 MiB"]);
}

#[test]
fn the_deepest_input_within_the_limits_does_not_overflow_the_stack() {
    let chain: String = (0..20_000).map(|index| format!("p{index} = \"= p{}\"\n", index + 1)).collect();
    let params = format!("keys = \"= 10{}\"\n{chain}p20000 = \"= {}1\"", "+0".repeat(990), "- ".repeat(70));
    assert_eq!(edited("keys = 10", &params).json(&["size"])["values"]["large"]["misses"], 10);
    for deep in [
        format!("\"= {}1{}\"", "(".repeat(900), ")".repeat(900)),
        format!("{}{}", "[".repeat(50_000), "]".repeat(50_000)),
    ] {
        edited("keys = 10", &format!("keys = {deep}")).deney(&["run", "size"]).exits(2);
    }
}

#[test]
fn an_axis_that_the_workload_overrules_is_pointed_out() {
    let project = edited("[claims]", "[grids.life]\nttl = [5, 50]\n[claims]");
    let is_quiet = || project.deney(&["run", "size"]).status == Some(0);
    assert!(is_quiet());
    project.edit("experiments/size.toml", "reads = 2000", "reads = 2000\nttl = 7");
    project.deney(&["run", "size"]).exits(2).says(&["the workload's own `ttl` wins", "ttl = [5, 50]"]);

    let parts = "[workloads.other]\nkind = \"scan\"\nreads = 9\nkeys = 3\n\
                 [workloads.both]\nkind = \"phases\"\nof = [\"loop\", \"other\"]\n[model]";
    project.edit("experiments/size.toml", "[model]", parts);
    project.edit("experiments/size.toml", "workload = \"loop\"", "workload = \"both\"");
    assert!(is_quiet());
    project.edit("experiments/size.toml", "keys = 3", "keys = 3\nttl = 2");
    assert!(!is_quiet());
}

#[test]
fn parts_that_have_no_seed_make_different_draws() {
    let misses = |seed: &str| {
        let part = |name| format!("[workloads.{name}]\nkind = \"uniform\"\nreads = 100\nkeys = 100_000\n{seed}\n");
        let model = "[model]\nkind = \"cache\"\nworkload = \"both\"\ncapacity = 1000\n";
        let experiment =
            format!("[workloads.both]\nkind = \"phases\"\nof = [\"a\", \"b\"]\n{}{}{model}", part("a"), part("b"));
        Project::with(&experiment, "").json(&["size"])["grids"]["default"][0]["misses"].as_u64().unwrap()
    };
    assert!(misses("") > 190 && misses("seed = 0") <= 100);
}
