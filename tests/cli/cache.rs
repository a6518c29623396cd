//! The `cache` and `service` models, as an author meets them.

use serde_json::json;

use crate::support::{Project, assert_contains, repository};

const ZIPF: &str = "[workloads.w]\nkind = \"zipf\"\nkeys = 300\nskew = 0.9\nreads = 3000\n";
const CACHE: &str = "[model]\nkind = \"cache\"\nworkload = \"w\"\n";

#[test]
fn a_lesson_shows_steps_in_its_own_language() {
    let workload = "[workloads.w]\nkind = \"list\"\nrequests = \"A B A C\"\n";
    let views =
        "[grids.g]\nrows = \"steps\"\n[tables.g]\ncolumns = [\"step\", \"outcome\", \"evicted\", \"contents\"]\n";
    let project = Project::with(&format!("{workload}{CACHE}capacity = 2\n{views}"), "{{table \"g\"}}\n");
    project.deney(&["build"]).succeeds();
    let cells = project.read("output/tr/size.md").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_contains(&cells, &["| 3 | isabet | | A B |", "| 4 | ıska | B | A C |"]);
}

#[test]
fn a_curve_of_capacities_has_the_rows_of_its_points_alone() {
    let project = Project::with(&format!("{ZIPF}{CACHE}[grids.g]\ncapacity = [40, 0, 7, 1000, 8]\n"), "");
    let curve = project.json(&["size"])["grids"]["g"].clone();
    for row in curve.as_array().unwrap() {
        std::fs::remove_dir_all(project.root.join(".deney")).unwrap();
        let alone = project.json(&["size", "--set", &format!("capacity={}", row["capacity"])]);
        assert_eq!(alone["grids"]["g"], json!([row]));
    }
}

#[test]
fn the_manuals_service_example_shows_a_stampede_and_a_restart() {
    let page = std::fs::read_to_string(repository().join("docs/models/service.md")).unwrap();
    let example = page.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    let grids = Project::with(example, "").json(&["size"])["grids"].clone();
    let figure = |grid: &str, row: usize, metric: &str| grids[grid][row][metric].as_f64().unwrap();
    assert!(figure("stampede", 1, "store_reads") < figure("stampede", 0, "store_reads"));
    assert_eq!(figure("restart", 10, "at_s"), 11.0);
    assert!(figure("restart", 10, "hit_ratio") < figure("restart", 9, "hit_ratio"));
}

#[test]
fn a_setting_that_cannot_work_is_reported_at_its_line() {
    let service = "[model]\nkind = \"service\"\nworkload = \"w\"\nload_ms = 1\n";
    for (model, grid, expected) in [
        (CACHE, "rows = \"windows\"", ["needs `window`", "size.toml:11"]),
        (CACHE, "warm_up = 3000", ["leaves no read to count", "size.toml:11"]),
        (service, "", ["`rate`", "size.toml:8"]),
    ] {
        let project = Project::with(&format!("{ZIPF}{model}capacity = 5\n[grids.g]\n{grid}\n"), "");
        project.deney(&["run", "size"]).exits(2).says(&expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_cache_that_does_not_fit_in_memory_is_an_error() {
    use crate::support::Outcome;

    let workload = "[workloads.w]\nkind = \"scan\"\nkeys = 2_000_000\nreads = 2_000_000\nsize = 1\n";
    let project =
        Project::with(&format!("{workload}{CACHE}eviction = \"arc\"\nttl = 9\n[grids.g]\ncapacity = 1\n"), "");
    let capped = |megabytes: u32, capacity: &str| {
        let script = format!("ulimit -v {megabytes}000 && exec \"$@\"");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_deney")]);
        Outcome::of(shell.args(["run", "size", "--jobs", "1", "--set", capacity]).current_dir(&project.root))
    };
    // How much the program needs besides the cache depends on how it was built. The large cache needs 140 MB more.
    let enough = (200..1000).step_by(50).find(|megabytes| capped(*megabytes, "capacity=10").status == Some(0));
    capped(enough.unwrap(), "capacity=2000000").exits(2).says(&["not enough memory"]);
}
