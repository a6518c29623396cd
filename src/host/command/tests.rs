use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Map, Value as Json, json};

use crate::diagnostic::Problem;
use crate::host::process::Invocation;
use crate::sim::Run;
use crate::sim::testing::{configure, with};
use crate::sim::workload::{Extent, Workload};

fn run_in(folder: &Path, script: &str, fields: Json, params: Json) -> Result<Map<String, Json>, Problem> {
    let model = configure("command", &with(json!({"run": ["sh", "-c", script], "metrics": ["hits"]}), fields))?;
    model.check(&Extent::default())?;
    let params = params.as_object().unwrap();
    model.run(&Run { workload: &Workload::default(), seed: 7, params, folder, remark: None, keeper: None, rows: None })
}

fn run(script: &str, fields: Json) -> Result<Map<String, Json>, Problem> {
    run_in(tempfile::tempdir().unwrap().path(), script, fields, json!({}))
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..1000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1)
}

/// Starts a grandchild that holds the pipes and a named pipe, whose reader sees an end once the grandchild is dead.
const GRANDCHILD: &str = "exec 3>alive; sleep 100 & touch started";

/// Runs `work` in a folder where [`GRANDCHILD`] can start, and says whether all that it started then ended.
fn leaves_nothing_running(work: impl FnOnce(&Path)) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let alive = folder.path().join("alive");
    assert!(Command::new("mkfifo").arg(&alive).status().unwrap().success());
    let reader = std::thread::spawn(move || std::fs::read(alive).unwrap());
    work(folder.path());
    eventually(|| reader.is_finished())
}

#[test]
fn the_program_gets_params_and_seed_in_the_experiments_folder() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"cat > input.json; echo '{"other": "x", "ratio": 0.5, "hits": 3}'"#;
    let params = json!({"name": "$(ölçüm) \"x\"", "size": 2});
    let metrics = run_in(folder.path(), script, json!({"metrics": ["hits", "ratio"]}), params.clone()).unwrap();
    assert_eq!(Json::from(metrics).to_string(), r#"{"hits":3,"ratio":0.5}"#);
    let input: Json = serde_json::from_slice(&std::fs::read(folder.path().join("input.json")).unwrap()).unwrap();
    assert_eq!(input, with(params, json!({"seed": 7})));
}

#[test]
fn a_program_beside_the_experiment_is_found() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("sh")).unwrap();
    let fields = json!({"run": ["./sh", "-c", r#"echo '{"hits": 1}'"#]});
    assert_eq!(run_in(folder.path(), "", fields, json!({})).unwrap()["hits"], 1);
}

#[test]
fn unread_input_and_a_flood_on_stderr_block_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"head -c 3000000 /dev/zero >&2; echo '{"hits": 1}'"#;
    assert_eq!(run_in(folder.path(), script, json!({}), json!({"big": "x".repeat(900_000)})).unwrap()["hits"], 1);
}

#[test]
fn each_failure_is_named_with_the_end_of_stderr() {
    for (script, expected) in [
        ("exit 3", "failed (exit status: 3)"),
        ("kill -9 $$", "failed (signal: 9"),
        ("true", "printed nothing"),
        ("echo starting; echo '{}'", "did not print one JSON object"),
        ("echo '[1]'", "did not print one JSON object"),
        (r#"echo '{"hits": 1e999}'"#, "did not print one JSON object"),
        (r#"echo '{"hit": 1}'"#, "printed no metric `hits`"),
        (r#"echo '{"hits": [1]}'"#, "must be a number"),
        (r#"echo '{"hits": null}'"#, "must be a number"),
        ("yes", "more than the limit of 1 MiB"),
    ] {
        let problem = run(&format!("seq 5000 >&2; {script}"), json!({})).unwrap_err();
        assert!(problem.message.contains(expected), "{script}: {problem}");
        assert!(problem.message.ends_with("4999\n  5000") && problem.message.len() < 1000, "{script}: {problem}");
    }
}

#[test]
fn bad_settings_name_their_field() {
    for (fields, field) in [
        (json!({"run": []}), "run"),
        (json!({"run": ["node model.mjs"]}), "run"),
        (json!({"env": ["THREADS=2"]}), "env"),
        (json!({"metrics": []}), "metrics"),
        (json!({"metrics": ["a", "a"]}), "metrics"),
        (json!({"tables": {"queue": []}}), "tables"),
        (json!({"tables": {"queue": ["t", "t"]}}), "tables"),
        (json!({"tables": {"hits": ["t"]}}), "tables"),
        (json!({"timeout_s": 0}), "timeout_s"),
    ] {
        assert_eq!(run("true", fields).unwrap_err().field.as_deref(), Some(field));
    }
}

#[test]
fn nothing_outlives_a_success() {
    assert!(leaves_nothing_running(|folder| {
        let script = format!(r#"{GRANDCHILD}; echo '{{"hits": 1}}'"#);
        assert_eq!(run_in(folder, &script, json!({}), json!({})).unwrap()["hits"], 1);
    }));
}

#[test]
fn nothing_outlives_a_timeout() {
    assert!(leaves_nothing_running(|folder| {
        let words = ["sh".to_owned(), "-c".to_owned(), format!("{GRANDCHILD}; wait")];
        let (workload, params) = (&Workload::default(), &Map::new());
        let invocation = Invocation {
            words: &words,
            env: &[],
            run: &Run { workload, seed: 0, params, folder, remark: None, keeper: None, rows: None },
            timeout_s: Some(0.5),
            max_output_mib: 1,
            joins_stderr: false,
            exit_status: 0,
            stderr_hint: "",
        };
        let problem = invocation.run_until(&|| folder.join("started").exists(), b"", |_| Ok(())).unwrap_err();
        assert!(problem.message.contains("timed out after 0.5 s"), "{problem}");
    }));
}

#[test]
fn a_program_that_never_ends_times_out() {
    let problem = run("while :; do sleep 100; done", json!({"timeout_s": 0.001})).unwrap_err();
    assert_eq!(problem.field.as_deref(), Some("timeout_s"), "{problem}");
}

/// Runs itself in a second process, which starts the model and is then killed.
#[test]
fn nothing_outlives_its_owner() {
    const FOLDER: &str = "DENEY_TEST_OWNER_FOLDER";
    if let Some(folder) = std::env::var_os(FOLDER) {
        run_in(Path::new(&folder), &format!("{GRANDCHILD}; wait"), json!({}), json!({})).unwrap();
        return;
    }
    for signal in ["TERM", "KILL"] {
        assert!(leaves_nothing_running(|folder| {
            let mut owner = Command::new(std::env::current_exe().unwrap())
                .arg("nothing_outlives_its_owner")
                .env(FOLDER, folder)
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            assert!(eventually(|| folder.join("started").exists()));
            Command::new("sh").args(["-c", &format!("kill -s {signal} {}", owner.id())]).status().unwrap();
            assert!(!owner.wait().unwrap().success());
        }));
    }
}
