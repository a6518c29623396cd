//! `[programs]`, and the tables and texts of a command.

mod copies;
mod outputs;
mod random_edits;
mod settings;
mod tables;

use serde_json::json;

use crate::support::{EXPERIMENT, Outcome, Project};

fn build(project: &Project) -> Outcome {
    project.deney(&["build", "--allow-commands"])
}

/// A lesson that shows what this shell line prints, in the folder `demo`. `more` is added to the experiment.
fn shell(line: &str, more: &str) -> Project {
    let experiment = format!("[programs.demo]\nfolder = \"demo\"\nrun = {}\n{more}", json!(["sh", "-c", line]));
    let project = Project::with(&experiment, "{{output \"demo\"}}\n");
    project.write("experiments/demo/.keep", "");
    project
}

/// What the program `demo` prints.
#[track_caller]
fn printed(project: &Project) -> String {
    project.json(&["size", "--allow-commands"])["programs"]["demo"].as_str().unwrap().to_owned()
}

const DEMO: &str = r#"[programs.demo]
run = ["sh", "demo.sh"]
folder = "demo"

[columns]
steps = { value = "= demo.number(layout, 2, under='düzen')" }

[grids.layouts]
layout = ["günlük", "görüntü"]

[values]
entries = "= demo.number('# giriş', 1, thousands=',')"
"#;

const SCRIPT: &str = r#". ./lib.sh
echo "$ENTRIES" > scratch.txt
printf '\033[1mdüzen\033[0m  bayt  adım\r\ngünlük  10  55\r\ngörüntü  5  17\r\n\r\n'
echo "$(cat scratch.txt) giriş"
"#;

fn demo() -> Project {
    let project = Project::with(DEMO, "{{entries}}\n");
    project.write("experiments/demo/demo.sh", SCRIPT);
    project.write("experiments/demo/lib.sh", "ENTRIES=18,763\n");
    project
}

#[test]
fn expressions_read_what_a_program_printed() {
    let project = demo();
    project.deney(&["build"]).exits(2).says(&["--allow-commands", "size.toml:1:"]);
    assert!(!project.has("experiments/demo/scratch.txt"));
    let measured = project.json(&["size", "--allow-commands"]);
    assert_eq!(measured["programs"]["demo"], "düzen  bayt  adım\ngünlük  10  55\ngörüntü  5  17\n\n18,763 giriş\n");
    assert_eq!(json!([measured["values"]["entries"], measured["grids"]["layouts"][1]["steps"]]), json!([18763, 17]));
}

#[test]
fn a_program_runs_again_only_when_its_script_or_an_import_changes() {
    let project = demo();
    let build = || build(&project);
    build().succeeds().says(&["1 point run"]);
    build().succeeds().says(&["0 points run, 1 from"]);
    project.edit("experiments/demo/lib.sh", "763", "764");
    build().succeeds().prints(&["entries: 18.763 → 18.764"]);
    project.edit("experiments/demo/demo.sh", " giriş", " kayıt");
    build().exits(2).says(&["no line of the output starts with `# giriş`", "size.toml:12:"]);
    project.write("experiments/demo/demo.sh", "echo oops >&2; exit 3");
    build().exits(2).says(&["oops", "size.toml:2:"]);
}

#[test]
fn programs_of_one_folder_run_in_order_in_one_copy() {
    let program = |name| format!("[programs.{name}]\nrun = [\"sh\", \"-s\", \"{name}\"]\nstdin = \"script.txt\"\n");
    let project = Project::with(&["d", "b", "c", "a"].map(program).concat(), "");
    project.write("experiments/script.txt", "printf $1 >> so-far; cat so-far\n");
    for _ in 0..2 {
        let measured = project.json(&["size", "--allow-commands", "--jobs", "4"]);
        assert_eq!(measured["programs"], json!({"d": "d", "b": "db", "c": "dbc", "a": "dbca"}));
    }
    project.edit("experiments/script.txt", "printf", "[ $1 != c ] || exit 4; printf");
    build(&project).exits(2).says(&["exit status: 4", "size.toml:8:"]);
}

#[test]
fn a_script_elsewhere_is_followed_by_any_path_with_what_lies_beside_it() {
    let project = Project::empty();
    let absolute = project.root.join("tools/model.sh");
    for run in
        [json!(["sh", absolute]), json!(["sh", "../tools/model.sh"]), json!(["sh", "-c", "sh ./../tools/model.sh"])]
    {
        project.write("experiments/e.toml", format!("[model]\nkind = \"command\"\nrun = {run}\nmetrics = [\"n\"]\n"));
        project.write("templates/.keep", "");
        project.write("tools/model.sh", ". \"$(dirname \"$0\")/lib/answer.sh\"");
        for n in [1, 2] {
            project.write("tools/lib/answer.sh", format!("echo '{{\"n\": {n}}}'"));
            assert_eq!(project.json(&["e", "--allow-commands"])["grids"]["default"][0]["n"], n, "{run}");
        }
    }
}

#[test]
fn a_command_gives_rows_texts_and_booleans_beside_another_model() {
    let own = "[models.queue]\nkind = \"command\"\nrun = [\"cat\", \"out.json\"]\nmetrics = [\"verdict\", \"stable\"]\n\
               tables = { queue = [\"t\", \"length\"] }\n[grids.whole]\nmodel = \"queue\"\n\
               [grids.time]\nmodel = \"queue\"\nrows = \"queue\"\n[tables.time]\ncolumns = [\"t\", \"length\"]\n";
    let project = Project::with(&format!("{EXPERIMENT}{own}"), "");
    let printed = r#"{"verdict": "dolu", "stable": true, "queue": [{"t": 0, "length": 3}, {"t": 0.5, "length": 4}]}"#;
    project.write("experiments/out.json", printed);
    let grids = &project.json(&["size", "--allow-commands", "--set", "capacity=[5, 20, 30]"])["grids"];
    assert_eq!(
        json!([grids["whole"][0]["verdict"], grids["whole"][0]["stable"], grids["size"][2]["misses"]]),
        json!(["dolu", true, 10])
    );
    let csv = || project.deney(&["run", "size", "--allow-commands", "--format", "csv", "--table", "time"]);
    assert_eq!(csv().succeeds().says(&["0 points run"]).stdout, "t,length\n0,3\n0.5,4\n");

    for (from, to, message) in [
        ("0.5", "0", "two rows"),
        ("\"length\": 4", "\"len\": 4", "has no `length`"),
        ("\"queue\"", "\"q\"", "no list `queue`"),
    ] {
        project.write("experiments/out.json", printed.replace(from, to));
        csv().exits(2).says(&[message, "tables = {"]);
    }
}
