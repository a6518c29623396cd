//! A model in another language, through the whole pipeline.
#![cfg(unix)]

use crate::support::{Outcome, Project, assert_contains};

const EXPERIMENT: &str = r#"[params]
n = 1

[model]
kind = "command"
run = ["sh", "model.sh"]
inputs = ["model.sh"]
metrics = ["double", "drawn"]

[grids.g]
n = [2, 3]
replicates = 2

[values]
last = "= g.at(n=3)"
"#;

const SCRIPT: &str = r#"read -r point
field() { echo "$point" | sed "s/.*\"$1\": *\([0-9]*\).*/\1/"; }
touch ran
echo "{\"double\": $((2 * $(field n))), \"drawn\": $(field seed)}"
"#;

fn project() -> Project {
    let project = Project::with(EXPERIMENT, "{{last.double}} {{last.drawn}}\n\n{{listing \"model.sh\"}}\n");
    project.write("experiments/model.sh", SCRIPT);
    project
}

#[test]
fn it_runs_only_with_permission() {
    let project = project();
    project.edit("experiments/model.sh", "touch ran", &format!("touch '{}'", project.root.join("ran").display()));
    for command in [&["build"][..], &["check"], &["run", "size"]] {
        project.deney(command).exits(2).says(&["--allow-commands"]);
    }
    project.deney(&["translate", "de"]).succeeds();
    Outcome::of(project.command(&["build"]).env("DENEY_ALLOW_COMMANDS", "0")).exits(2);
    assert!(!project.has("ran"));

    Outcome::of(project.command(&["build"]).env("DENEY_ALLOW_COMMANDS", "1")).succeeds();
    assert!(project.has("ran"));
    assert_contains(&project.read("output/tr/size.md"), &["6 0,5\n", "```sh\nread -r point"]);
    project.deney(&["build"]).exits(2);
}

#[test]
fn a_changed_program_runs_again_and_a_killed_sweep_resumes() {
    let project = project();
    let build = || project.deney(&["build", "--allow-commands", "--jobs", "1"]);
    build().succeeds().says(&["4 points run"]);
    let once = project.root.join("once");
    let kill = format!("if [ $(field n) = 3 ] && mkdir '{}'; then kill -9 $PPID; fi", once.display());
    project.edit("experiments/model.sh", "touch ran", &kill);
    assert_eq!(build().status, None);
    build().succeeds().says(&["2 points run, 2 from"]);
}

#[test]
fn its_faults_name_the_point_or_the_line() {
    let project = project();
    let run = || project.deney(&["run", "size", "--allow-commands"]).exits(2);
    project.edit("experiments/model.sh", "touch ran", "if [ $(field n) = 3 ]; then echo too many >&2; exit 7; fi");
    run().says(&["too many", "n = 3"]);
    project.edit("experiments/size.toml", "inputs = [\"model.sh\"]", "inputs = [\"modle.sh\"]");
    run().says(&["modle.sh", "size.toml:7:"]);
    project.edit("experiments/size.toml", "\"drawn\"]", "\"n\"]");
    run().says(&["`n` is declared twice"]);
}
