//! `[programs]`, and the tables and texts of a command.

use serde_json::json;

use crate::support::{EXPERIMENT, Project};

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
    let build = || project.deney(&["build", "--allow-commands"]);
    build().succeeds().says(&["1 point run"]);
    build().succeeds().says(&["0 points run, 1 from"]);
    project.edit("experiments/demo/lib.sh", "763", "764");
    build().succeeds().prints(&["entries: 18763 → 18764"]);
    project.edit("experiments/demo/demo.sh", " giriş", " kayıt");
    build().exits(2).says(&["no line of the output starts with `# giriş`", "size.toml:12:"]);
    project.write("experiments/demo/demo.sh", "echo oops >&2; exit 3");
    build().exits(2).says(&["oops", "size.toml:2:"]);
}

#[test]
fn programs_of_one_folder_take_turns_and_can_read_a_file() {
    let program = |name| format!("[programs.{name}]\nrun = [\"sh\", \"-s\", \"{name}\"]\nstdin = \"script.txt\"\n");
    let project = Project::with(&["a", "b", "c", "d"].map(program).concat(), "");
    project.write("experiments/script.txt", "mkdir busy || exit 1; sleep 0.05; rmdir busy; echo $1\n");
    let measured = project.json(&["size", "--allow-commands", "--jobs", "4"]);
    assert_eq!(measured["programs"], json!({"a": "a\n", "b": "b\n", "c": "c\n", "d": "d\n"}));
}

#[test]
fn a_script_is_followed_by_any_path() {
    let project = Project::empty();
    let absolute = project.root.join("tools/model.sh");
    for run in
        [json!(["sh", absolute]), json!(["sh", "../tools/model.sh"]), json!(["sh", "-c", "sh ./../tools/model.sh"])]
    {
        project.write("experiments/e.toml", format!("[model]\nkind = \"command\"\nrun = {run}\nmetrics = [\"n\"]\n"));
        project.write("templates/.keep", "");
        for n in [1, 2] {
            project.write("tools/model.sh", format!("echo '{{\"n\": {n}}}'"));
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
