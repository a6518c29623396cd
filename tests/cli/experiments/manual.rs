//! The manual's examples, run as they stand.

use serde_json::json;

use crate::support::{Project, repository};

/// The code block of this language with this place among them.
fn example(page: &str, language: &str, index: usize) -> String {
    let text = std::fs::read_to_string(repository().join("docs").join(page)).unwrap().replace("\r\n", "\n");
    let block = text.split(&format!("```{language}\n")).nth(index + 1).unwrap();
    block.split("```").next().unwrap().to_owned()
}

#[track_caller]
fn measure(project: &Project) -> serde_json::Value {
    let outcome = project.deney(&["run", "size", "--format", "json", "--quiet", "--allow-commands"]).succeeds();
    assert_eq!(outcome.stderr, "");
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn arithmetic_rows_and_explore() {
    let toml = |index| example("writing/experiments.md", "toml", index);
    assert_eq!(measure(&Project::with(&toml(1), ""))["grids"]["storage"][0]["total"], 123_000_000_000_u64);
    let grids =
        &measure(&Project::with(&[toml(0), toml(2), example("publishing/site.md", "toml", 0)].concat(), ""))["grids"];
    assert_eq!(json!([grids["warming"][49]["at"], grids["warming"][50]["eviction"]]), json!([50_000, "sieve"]));
}

#[test]
fn data() {
    let project = Project::with(&example("writing/data.md", "toml", 0), "");
    project.write("experiments/bench.csv", example("writing/data.md", "csv", 0));
    assert_eq!(measure(&project)["claims"]["threads_help"], true);
}

#[test]
#[ignore = "needs python3"]
fn a_programs_output() {
    let project = Project::with(&example("writing/programs.md", "toml", 0), "");
    project.write("experiments/demo/demo.py", format!("print('''{}''')\n", example("writing/programs.md", "text", 0)));
    let measured = measure(&project);
    assert_eq!(measured["values"], json!({"misses": 80, "keys": 18763}));
    assert_eq!(measured["grids"]["policies"][1], json!({"policy": "fifo", "hits": 110, "cold misses": 90}));
}
