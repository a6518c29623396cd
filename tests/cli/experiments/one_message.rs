//! Slips that are easy to make get one message each, which says what to write.

use crate::support::{Outcome, Project};

#[track_caller]
fn assert_one_error(outcome: Outcome, parts: &[&str]) {
    let stderr = outcome.exits(2).says(parts).stderr;
    assert_eq!(stderr.matches("error:").count(), 1, "{stderr}");
}

#[test]
fn a_use_of_a_use() {
    for (values, body) in [("v = \"= b.a.x\"", ""), ("v = \"= a.x\"", ""), ("", "{{b.a.x}}"), ("", "{{a.x}}")] {
        let project = Project::with(&format!("use = {{ b = \"second\" }}\n[values]\n{values}"), body);
        project.write("experiments/first.toml", "[params]\nx = 1\n");
        project.write("experiments/second.toml", "use = { a = \"first\" }\n[params]\ny = 2\n");
        assert_one_error(project.deney(&["build"]), &["add `a = \"first\"` to `use`, and write `a.NAME`"]);
    }
}

#[test]
fn a_grids_key_that_is_no_param() {
    let experiment = "[model]\nkind = \"command\"\nrun = [\"true\"]\nmetrics = [\"m\"]\n[columns]\nn = { label = \"N\" }\n\
                      [grids.g]\nn = [10, 20]\n[tables.g]\ncolumns = [\"n\", \"m\"]\n[values]\nv = \"= g.at(n=10).m\"\n";
    let outcome = Project::with(experiment, "{{v}}").deney(&["build", "--allow-commands"]);
    assert_one_error(outcome, &["size.toml:8:", "add `n = 10` to [params]"]);
}
