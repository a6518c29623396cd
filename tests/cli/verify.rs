//! `deney verify`. The ignored tests use the `redis-server` or `valkey-server` on the PATH.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Outcome, Project, files_under, repository};

/// Ten keys, written in turn. The snapshot holds the first eight writes, and the log is last synced at the twelfth.
const CRASHES: &str = r#"[workloads.turns]
kind = "scan"
writes = 3000
keys = 10

[model]
kind = "persistence"
workload = "turns"
snapshot_every = 8
sync_every = 6
crash_after = 15

[grids.layouts]
log = [false, true]
crash = ["process", "power"]
"#;

fn project(experiment: &str) -> Project {
    let project = Project::empty();
    project.write("experiments/crashes.toml", experiment);
    project
}

fn verify(project: &Project, arguments: &[&str]) -> Command {
    project.command(&[&["verify", "crashes"], arguments].concat())
}

fn run(project: &Project, arguments: &[&str]) -> Outcome {
    Outcome::of(&mut verify(project, arguments))
}

/// Writes the script `./server`.
fn write_server(project: &Project, body: &str) {
    // Another test's fork could inherit the file while it is open for writing, and it then can't be run.
    project.write("server.txt", format!("#!/bin/sh\n{body}\n"));
    assert!(Command::new("cp").args(["server.txt", "server"]).current_dir(&project.root).status().unwrap().success());
    std::fs::set_permissions(project.root.join("server"), std::fs::Permissions::from_mode(0o755)).unwrap();
}

const REAL_SERVER: &str = r#"exec "$(command -v redis-server || command -v valkey-server)" "$@""#;

/// Each row's cells after the point: the model's and the server's two counts, and the result.
fn rows(outcome: &Outcome) -> Vec<String> {
    let cells = |line: &str| line.split('|').skip(3).map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned();
    outcome.stdout.lines().skip(2).map(cells).collect()
}

/// Short enough for a socket's path, whatever TMPDIR is.
fn temporary_folder() -> tempfile::TempDir {
    tempfile::tempdir_in("/tmp").unwrap()
}

fn is_empty(folder: &Path) -> bool {
    folder.read_dir().unwrap().next().is_none()
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(30), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn says_how_to_get_a_server() {
    let project = project(CRASHES);
    Outcome::of(verify(&project, &[]).env("PATH", &project.root)).exits(2).says(&[
        "neither `redis-server` nor `valkey-server`",
        "apt install redis-server",
        "--server",
    ]);
    run(&project, &["--server", "bin/none"]).exits(2).says(&["there is no program at bin/none"]);
}

#[test]
fn a_model_with_no_counterpart_is_bad_usage() {
    Project::small().deney(&["verify", "size"]).exits(2).says(&[
        "nothing to verify: the `cache` model",
        "size.toml:10",
        "`persistence`",
    ]);
}

#[test]
fn skipping_every_point_gives_the_reasons_and_is_bad_usage() {
    let project = project(CRASHES);
    let with = |set: &[&str]| Outcome::of(verify(&project, set).args(["--set", "crash_after=2002"]).env("PATH", ""));
    with(&["--set", "snapshot_every=2"])
        .exits(2)
        .prints(&["skipped: 1001 snapshots before the crash, past the limit of 1000"])
        .says(&["nothing to verify"]);
    with(&["--set", "rewrite_every=1", "--set", "log=true"]).exits(2).prints(&["skipped: 2002 rewrites"]);
    // With no log there are no rewrites, so it goes on to look for a server.
    with(&["--set", "rewrite_every=1", "--set", "log=false"]).exits(2).says(&["neither `redis-server`"]);
}

#[test]
fn a_server_that_will_not_start_gives_its_log_and_leaves_nothing() {
    let (project, temporary) = (project(CRASHES), temporary_folder());
    write_server(&project, r#"echo "given: $*"; echo 'out of luck' >&2; exit 3"#);
    Outcome::of(verify(&project, &["--server", "./server"]).env("TMPDIR", temporary.path())).exits(2).says(&[
        "did not start",
        "exit status: 3",
        "given: --port 0 ",
        "out of luck",
    ]);
    assert!(is_empty(temporary.path()));
}

#[test]
#[ignore = "needs redis-server"]
fn the_server_gives_every_reference_row() {
    let reference = std::fs::read_to_string(repository().join("tests/reference/persistence.csv")).unwrap();
    let lines: Vec<Vec<&str>> = reference.lines().map(|line| line.split(',').collect()).collect();
    let shipped = std::fs::read_to_string(repository().join("experiments/persistence-choice.toml")).unwrap();
    let mut experiment = shipped[..shipped.find("[columns]").unwrap()].to_owned();
    let mut expected = Vec::new();
    for (index, cells) in lines[1..].iter().enumerate() {
        experiment += &format!("[grids.row{index}]\n");
        for (field, cell) in lines[0].iter().zip(cells).take(7) {
            let is_word = ["never", "process", "power"].contains(cell);
            experiment += &if is_word { format!("{field} = {cell:?}\n") } else { format!("{field} = {cell}\n") };
        }
        let cell = |name| cells[lines[0].iter().position(|heading| *heading == name).unwrap()];
        expected.push(format!("{0} {0} {1} {1} same", cell("restored_entries"), cell("wrong_entries")));
    }
    assert_eq!(rows(&run(&project(&experiment), &[]).succeeds()), expected);
}

#[test]
#[ignore = "needs redis-server"]
fn lists_skipped_points_beside_the_others_and_replays_a_repeat_once() {
    let project = project(&format!(
        "{CRASHES}[grids.again]\nlog = true\n[grids.often]\nsnapshot_every = 1\ncrash_after = 3000\n"
    ));
    write_server(&project, &format!("echo >> \"$STARTS\"\n{REAL_SERVER}"));
    let outcome = Outcome::of(verify(&project, &["--server", "./server"]).env("STARTS", project.root.join("starts")));
    let outcome = outcome.succeeds().says(&["4 distinct points", "4 same, 0 different; 1 skipped"]);
    assert_eq!(
        rows(&outcome)[..5],
        ["8 8 7 7 same", "8 8 7 7 same", "10 10 0 0 same", "10 10 3 3 same", "10 10 0 0 same"]
    );
    outcome.prints(&["skipped: 3000 snapshots"]);
    assert_eq!(project.read("starts").lines().count(), 1 + 2 * 4);
    assert!(!project.has(".deney"));
}

#[test]
#[ignore = "needs redis-server"]
fn a_tail_can_be_torn_at_any_byte() {
    // Each of the three unsynced records has seven bytes.
    let project = project(&CRASHES.replace("log = [false, true]", "log = true\ntorn_bytes = '= range(0, 23)'"));
    let outcome = run(&project, &["--set", "crash=power"]).succeeds();
    let expected: Vec<String> = (0..23).map(|torn| format!("10 10 {0} {0} same", 3 - torn / 7)).collect();
    assert_eq!(rows(&outcome), expected);
    // The same at the very start of a log: after a snapshot, and before anything was synced.
    let early = ["--set", "crash=power", "--set", "crash_after=[2, 8, 10]", "--set", "torn_bytes=[0, 1, 5, 6, 7]"];
    run(&project, &early).succeeds().says(&["15 same"]);
}

#[test]
#[ignore = "needs redis-server"]
fn keys_and_values_can_hold_any_bytes() {
    let odd = r#"keys = 7
key = '''= ['a\tb', 'a\\tb', '\r\n', '*3\r\n$3\r\nSET', ' ', '命中率 "ı"', '\u0000'][k]'''
value = '''= ['', '\n', '\\', '007', '7', '-ERR\r\n'][i % 6]'''"#;
    let torn = ["--set", "torn_bytes=[0, 9, 20]"];
    run(&project(&CRASHES.replace("keys = 10", odd)), &torn).succeeds().says(&["12 same"]);

    let trace =
        "kind = 'trace'\npath = 'log.csv'\nformat = 'csv'\nkey_column = 'key'\nop_column = 'op'\nwrite_ops = ['set']";
    let project = project(&CRASHES.replace("kind = \"scan\"\nwrites = 3000\nkeys = 10", trace));
    let lines = (0..20).flat_map(|index| [b"set,k", &[0xF0 + index % 11][..], b"\nget,other\n"].concat());
    project.write("experiments/log.csv", b"op,key\n".iter().copied().chain(lines).collect::<Vec<u8>>());
    assert_eq!(rows(&run(&project, &[]).succeeds())[3], "11 11 3 3 same");
}

#[test]
#[ignore = "needs redis-server"]
fn deletes_are_replayed_and_can_be_torn() {
    // The server logs no delete of `x`, which it lacks, and the model does.
    let requests = "set(a) set(b) set(c) delete(a) set(d) set(e) set(f) delete(b) set(g) set(a) delete(c) set(h) \
                    delete(x) delete(d) set(b)";
    let list = format!("kind = 'list'\nrequests = '{requests}'");
    let project = project(&CRASHES.replace("kind = \"scan\"\nwrites = 3000\nkeys = 10", &list));
    assert_eq!(rows(&run(&project, &[]).succeeds()), ["4 4 6 6 same", "4 4 6 6 same", "6 6 0 0 same", "6 6 2 2 same"]);
    let torn = ["--set", "log=true", "--set", "crash=power", "--set", "torn_bytes=[1, 4, 7, 8, 9]"];
    run(&project, &torn).succeeds().says(&["5 same"]);
}

#[test]
#[ignore = "needs redis-server"]
fn a_snapshot_that_is_running_at_the_crash_is_not_saved() {
    let project = project(&format!(
        "{CRASHES}snapshot_mode = ['pause', 'fork']\nscan_per_write = [0.5, 2]\ncrash_after = [16, 17, 24]\n"
    ));
    run(&project, &[]).succeeds().says(&["48 same"]);
}

const EVICTION: &str = r#"[workloads.popular]
kind = "zipf"
keys = 10_000
skew = 0.9
reads = 20_000
writes_per_read = 0.1

[model]
kind = "cache"
workload = "popular"
capacity = 2000
eviction = "redis-lru"

[grids.policies]
"#;

#[test]
fn a_cache_that_the_server_cannot_match_is_skipped_with_the_reason() {
    let skips = |experiment: &str, set: &str, reason: &str| {
        Outcome::of(verify(&project(experiment), &["--set", set]).env("PATH", "")).exits(2).prints(&[reason]);
    };
    skips(EVICTION, "ttl=5", "no lifetimes");
    skips(&EVICTION.replace("skew", "ttl = 5\nskew"), "samples=3", "no lifetimes");
    skips(&EVICTION.replace("capacity", "capacity_bytes"), "samples=3", "`capacity` in entries");
    skips(EVICTION, "capacity=5", "allow it with `--seconds");
    skips(&format!("{EVICTION}eviction = ['lru', 'redis-lru']"), "capacity=0", "only `eviction = \"redis-lru\"`");
}

#[test]
#[ignore = "needs redis-server"]
fn sampled_lru_is_within_the_stated_tolerance() {
    let other = "[grids.other]\nsamples = 10\nwarm_up = 3000\n\
                 flush_at = 15_000\nwrite_policy = 'invalidate'\n";
    let outcome = run(&project(&format!("{EVICTION}{other}")), &["--jobs", "2"]).succeeds();
    let outcome = outcome.says(&["tolerance of 1 percentage point: 2 within 0.01, 0 different"]);
    for row in rows(&outcome) {
        let ratios: Vec<f64> = row.split(' ').take(2).map(|cell| cell.parse().unwrap()).collect();
        assert!((0.4..0.7).contains(&ratios[1]) && (ratios[0] - ratios[1]).abs() <= 0.01, "{row}");
    }
}

#[test]
#[ignore = "needs redis-server"]
fn a_replay_too_fast_for_the_servers_clock_fails_the_check() {
    // LRU never hits on a loop that is longer than the cache, but a server that can't tell ages does.
    let scan = EVICTION.replace("\"zipf\"", "\"scan\"").replace("keys = 10_000\nskew = 0.9", "keys = 2500");
    run(&project(&scan), &["--seconds", "1"]).exits(1).prints(&["DIFFERENT"]).says(&["more than 1 percentage point"]);
}

#[test]
#[ignore = "needs redis-server"]
fn a_server_that_loses_its_files_fails_the_check() {
    let project = project(CRASHES);
    write_server(&project, &format!("rm -rf dump.rdb\n{REAL_SERVER}"));
    let outcome = run(&project, &["--server", "./server"]).exits(1).says(&["2 same, 2 different", "log = false"]);
    assert_eq!(rows(&outcome), ["8 0 7 10 DIFFERENT", "8 0 7 10 DIFFERENT", "10 10 0 0 same", "10 10 3 3 same"]);
}

#[test]
#[ignore = "needs redis-server"]
fn one_changed_value_fails_the_check() {
    let project = project(CRASHES);
    let change = r#"for log in appendonlydir/*.incr.aof appendonly.aof; do
  [ -f "$log" ] && printf '*3\r\n$3\r\nSET\r\n$1\r\n0\r\n$1\r\nx\r\n' >> "$log"
done"#;
    write_server(&project, &format!("{change}\n{REAL_SERVER}"));
    let outcome = run(&project, &["--server", "./server", "--set", "log=true", "--set", "crash=process"]).exits(1);
    assert_eq!(rows(&outcome), ["10 10 0 1 DIFFERENT"]);
}

#[test]
#[ignore = "needs redis-server"]
fn works_under_a_long_temporary_path_and_with_a_closed_stdout() {
    let (project, temporary) = (project(CRASHES), temporary_folder());
    let long: PathBuf = temporary.path().join("uzun ".repeat(30));
    std::fs::create_dir(&long).unwrap();
    Outcome::of(verify(&project, &[]).env("TMPDIR", &long)).succeeds().says(&["4 same"]);
    std::fs::remove_dir(long).unwrap();

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Outcome::of(verify(&project, &[]).env("TMPDIR", temporary.path()).stdout(writer)).succeeds().says(&["4 same"]);
    assert!(is_empty(temporary.path()));
}

#[test]
#[ignore = "needs redis-server"]
fn a_signal_leaves_no_process_or_file() {
    let is_running = |id: &str| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
        state.trim_ascii().first().is_some_and(|state| *state != b'Z')
    };
    for (signal, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let project = project(&format!("{CRASHES}crash_after = '= range(100, 150)'\n"));
        let temporary = temporary_folder();
        write_server(&project, &format!("echo $$ >> \"$STARTS\"\n{REAL_SERVER}"));
        project.write("starts", "");
        // A shell's background job ignores Ctrl-C, and if this test is one, `deney` would inherit that.
        let mut command = Command::new("env");
        command.args(["--default-signal", env!("CARGO_BIN_EXE_deney"), "verify", "crashes", "--server", "./server"]);
        command.current_dir(&project.root);
        command.env("TMPDIR", temporary.path()).env("STARTS", project.root.join("starts"));
        let mut deney = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
        let has_saved = || {
            let files = walkdir::WalkDir::new(temporary.path()).into_iter().flatten();
            files.into_iter().any(|file| file.file_name() == "dump.rdb")
        };
        eventually("a snapshot", has_saved);
        // A terminal signals the whole group.
        let kill = format!("kill -s {signal} -- -{}", deney.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(deney.wait().unwrap().signal(), Some(number));
        eventually("the folder's removal", || is_empty(temporary.path()));
        eventually("the servers' end", || !project.read("starts").lines().any(is_running));
        assert_eq!(files_under(&project.root).len(), 4);
    }
}
