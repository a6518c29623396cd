//! Starting and stopping programs, with no shell.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{FRONT_MATTER, Outcome, Project, assert_contains};

/// Names the folder in which the program and its child leave their signs.
const SIGNS: &str = "DENEY_TEST_SIGNS";
const IS_CHILD: &str = "DENEY_TEST_IS_CHILD";
const PATIENCE: Duration = Duration::from_secs(120);

fn wait_until(what: &str, is_done: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The experiment's program is this very test, started again. It starts a child, which holds a lock while it lives.
#[expect(clippy::zombie_processes, reason = "the child is there to be left behind")]
fn play_the_program(signs: &Path) {
    if std::env::var_os(IS_CHILD).is_some() {
        let lock = File::create(signs.join("lock")).unwrap();
        lock.lock().unwrap();
        std::fs::write(signs.join("started"), "").unwrap();
        return std::thread::sleep(2 * PATIENCE);
    }
    Command::new(std::env::current_exe().unwrap()).args(std::env::args().skip(1)).env(IS_CHILD, "1").spawn().unwrap();
    wait_until("the child started", || signs.join("started").exists());
    if !signs.join("end at once").exists() {
        std::thread::sleep(2 * PATIENCE);
    }
}

#[test]
fn no_child_outlives_a_timeout_its_program_or_deney() {
    if let Some(signs) = std::env::var_os(SIGNS) {
        return play_the_program(Path::new(&signs));
    }
    let project = Project::empty();
    let run = json!([std::env::current_exe().unwrap(), "no_child_outlives_a_timeout_its_program_or_deney"]);
    let command = |timeout_s: u64| {
        let experiment = format!("[programs.a]\nrun = {run}\nenv = [\"{SIGNS}\"]\ntimeout_s = {timeout_s}\n");
        project.write("experiments/a.toml", experiment);
        let mut command = project.command(&["run", "a", "--allow-commands", "--no-cache"]);
        command.env(SIGNS, &project.root);
        command
    };
    let child_dies = || {
        std::fs::remove_file(project.root.join("started")).unwrap();
        wait_until("the child died", || File::open(project.root.join("lock")).unwrap().try_lock().is_ok());
    };

    // On a busy machine, the time may be up before the child has started.
    for timeout_s in [2, 8, 32] {
        Outcome::of(&mut command(timeout_s)).exits(2).says(&["timed out", "was stopped"]);
        if project.has("started") {
            break;
        }
    }
    child_dies();

    let mut deney = command(1000).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the child started", || project.has("started"));
    deney.kill().unwrap();
    deney.wait().unwrap();
    child_dies();

    project.write("end at once", "");
    Outcome::of(&mut command(PATIENCE.as_secs())).succeeds();
    child_dies();
}

#[cfg(windows)]
#[test]
fn a_batch_file_is_found_on_the_path_or_beside_the_experiment() {
    let project = Project::empty();
    project.write("tools/greet.cmd", "@echo hello %1\r\n");
    project.write("experiments/own.bat", "@echo mine\r\n");
    project.write("experiments/a.toml", "[programs]\na.run = [\"greet\", \"you\"]\nb.run = [\"./own.bat\"]\n");
    let run = || {
        Outcome::of(
            project
                .command(&["run", "a", "--allow-commands", "--format", "json"])
                .env("PATH", project.root.join("tools")),
        )
    };
    run().succeeds().prints(&["hello you", "mine"]);

    project.write("experiments/run.sh", "#!/bin/sh\n");
    project.edit("experiments/a.toml", "./own.bat", "./run.sh");
    run().exits(2).says(&["cannot run `./run.sh`", "Windows starts only .exe"]);
}

const PRINTS: &str = r#"import csv, json, sys
print(json.load(sys.stdin)["word"], open("word.txt").read(), "→ ≤")
csv.writer(sys.stdout).writerows([["a", 1], ["b", 2]])
print(__file__)
csv.writer(open("rows.csv", "w")).writerows([["size", "ms"], [1, 10], [2, 30]])
print("size,ms\n1,10\n2,30", file=open("linked.csv", "w"))
"#;

const WITH_PYTHON: &str = r#"[params]
word = "ışığı"

[programs.demo]
run = ["python3", "demo.py"]
outputs = ["rows.csv", "linked.csv"]

[data.rows]
path = "rows.csv"
keys = ["size"]

[values]
slow = "= rows.at(size=2).ms"
"#;

#[test]
#[ignore = "needs Python"]
fn python_gives_the_same_lesson_on_every_system() {
    let project = Project::with(WITH_PYTHON, "{{output \"demo\"}}\n\n{{slow}} ms, [satırlar](linked.csv)\n");
    project.write("experiments/demo.py", PRINTS);
    project.write("experiments/word.txt", "çağır");
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert_contains(&project.read("output/tr/size.md"), &["\nışığı çağır → ≤\na,1\nb,2\ndemo.py\n```", "30 ms"]);

    // As a checkout has it, after a build on any system.
    let copy = "output/tr/project-files/experiments/linked.csv";
    for line_end in ["\n", "\r\n"] {
        project.write(copy, ["size,ms", "1,10", "2,30", ""].join(line_end));
        project.deney(&["check", "--allow-commands"]).succeeds();
    }
}

#[test]
#[ignore = "needs Python"]
fn new_and_adopt_write_one_experiment_for_every_system_and_it_runs() {
    let project = Project::small();
    project.deney(&["new", "own", "--model", "command"]).succeeds();
    let lesson = "```python\n# say.py\nprint(\"ölçü\", 1234 * 3)\n```\n\n```\nölçü 3702\n```\n\nÖlçü 3702 olur.\n";
    project.write("old/say.md", format!("{FRONT_MATTER}{lesson}"));
    project.deney(&["adopt", "old/say.md", "--allow-commands"]).succeeds().prints(&["word for word"]);
    assert_contains(&project.read("experiments/say.toml"), &["\"python3\""]);
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert_contains(&project.read("output/tr/say.md"), &["ölçü 3702\n"]);
}
