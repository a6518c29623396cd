//! `env`, `stderr`, `exit_status`, and params in a program's source.

use super::{build, printed, shell};
use crate::support::{Outcome, Project, assert_contains};

#[test]
fn a_program_gets_only_the_variables_that_it_names_and_runs_again_when_they_change() {
    let project = shell("echo \"[$THREADS] [$SECRET]\"", "env = [\"THREADS\"]");
    for (threads, secret, tally) in [("2", "a", "1 point run"), ("2", "b", "0 points run"), ("4", "b", "1 point run")] {
        let mut command = project.command(&["build", "--allow-commands"]);
        Outcome::of(command.env("THREADS", threads).env("SECRET", secret)).succeeds().says(&[tally]);
        assert_contains(&project.read("output/tr/size.md"), &[&format!("[{threads}] []")]);
    }
}

#[test]
fn stderr_is_a_warning_also_from_the_store_or_else_part_of_the_output() {
    let line = "echo one; echo careful >&2; echo two";
    let project = shell(line, "");
    for tally in ["1 point run", "0 points run"] {
        build(&project).succeeds().says(&["warning: `sh` wrote to stderr", "careful", "size.toml:3:", tally]);
    }
    assert_eq!(printed(&project), "one\ntwo\n");
    let project = shell(line, "stderr = true");
    assert!(!build(&project).succeeds().stderr.contains("warning"));
    assert_eq!(printed(&project), "one\ncareful\ntwo\n");
}

#[test]
fn a_commands_stderr_is_shown_once_for_a_grid() {
    let model = "[model]\nkind = \"command\"\nrun = [\"sh\", \"m.sh\"]\nmetrics = [\"m\"]\n";
    let project = Project::with(&format!("[params]\nn = 1\n{model}[grids.g]\nn = [1, 2, 3]\n"), "");
    project.write("experiments/m.sh", "cat >&2; echo '{\"m\": 1}'");
    assert_eq!(build(&project).succeeds().says(&["{\"n\":1,"]).stderr.matches("wrote to stderr").count(), 1);
}

#[test]
fn a_lesson_can_show_a_failure_which_names_no_folder_of_this_machine() {
    let project = shell("echo \"in $(pwd)/demo.py, from $(pwd)\" >&2; exit 1", "stderr = true\nexit_status = 1");
    assert_eq!(printed(&project), "in demo.py, from .\n");
    project.edit("experiments/size.toml", "exit 1", "exit 0");
    build(&project).exits(2).says(&["`exit_status = 1`", "exit status: 0", "size.toml:5:"]);
}

const WITH_PARAMS: &str = r#"[params]
crash = 55_000
share = 0.0000001
whole = 2.0
name = "a<b & 'c'"

[programs.demo]
folder = "demo"
run = ["sh", "demo.sh"]

[values]
half = "= demo.number('half')"

[explore]
crash = [45_000, 55_000]
"#;

fn with_params() -> Project {
    let project =
        Project::with(WITH_PARAMS, "{{listing \"demo\"}}\n\n{{listing \"demo/lib.sh\"}}\n\nYarısı {{half}}.\n");
    project.write("experiments/demo/demo.sh.hbs", ". ./lib.sh\r\nCRASH={{crash}}\r\necho half $((CRASH / 2))\r\n");
    project.write("experiments/demo/lib.sh.hbs", "# {{share}} {{whole}} {{name}} \\{{kept}}\n");
    project
}

#[test]
fn the_source_and_its_listing_follow_the_params_and_the_readers_control() {
    let project = with_params();
    build(&project).succeeds();
    let shown = ["```sh\n. ./lib.sh\nCRASH=55000\n", "# 0.0000001 2 a<b & 'c' {{kept}}\n", "Yarısı 27.500."];
    assert_contains(&project.read("output/tr/size.md"), &shown);
    assert!(!project.has("experiments/demo/demo.sh"));
    assert_eq!(project.json(&["size", "--allow-commands", "--set", "crash=10"])["values"]["half"], 5);
    project.deney(&["site", "--allow-commands"]).succeeds();
    assert_contains(&project.read("site/deney/settings/tr/size/0.js"), &["45000", "22.500"]);
}

#[test]
fn a_fault_in_a_source_is_told_at_its_line() {
    let project = with_params();
    project.edit("experiments/demo/demo.sh.hbs", "{{crash}}", "{{crsh}}");
    build(&project).exits(2).says(&["unknown param `crsh`", "experiments/demo/demo.sh.hbs:2:", "did you mean `crash`"]);
    project.edit("experiments/demo/demo.sh.hbs", "{{crsh}}", "{{1, 2}, {3, 4}}");
    build(&project).exits(2).says(&["demo.sh.hbs:2:", "write `\\{{`"]);

    let project = with_params();
    project.edit("experiments/demo/lib.sh.hbs", "whole", "hole");
    build(&project).exits(2).says(&["experiments/demo/lib.sh.hbs:1: unknown param `hole`"]);

    let project = with_params();
    project.write("experiments/demo/demo.sh", "echo half 1");
    build(&project).exits(2).says(&["demo.sh.hbs gives a file that is already beside it"]);
}

#[test]
fn a_template_that_the_program_fills_in_itself_is_left_alone() {
    let project = shell("cat views/*", "");
    project.write("experiments/demo/views/page.html.hbs", "{{title}}");
    assert_eq!(printed(&project), "{{title}}");
}
