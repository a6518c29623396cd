//! `build --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{BODY, FRONT_MATTER, Project, assert_contains, files_under, with_slashes};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A `deney` that keeps building until this is dropped.
pub struct Running {
    pub child: Child,
    messages: Receiver<String>,
}

impl Running {
    /// Returns after the first build.
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        Self::of(&mut project.command(arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = channel();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let running = Self { child, messages };
        running.next_build();
        running
    }

    #[track_caller]
    pub fn next_build(&self) -> String {
        let mut said = String::new();
        while !said.contains("watching for changes") {
            said += &self.messages.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no build ended after: {said}"));
            said += "\n";
        }
        with_slashes(&said)
    }

    /// Waits for a build that says this. On a busy machine, one save can be seen as two.
    #[track_caller]
    pub fn until(&self, words: &str) {
        while !self.next_build().contains(words) {}
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// A program runs in a copy, so it reaches the project itself only by a whole path, which takes the place of `ROOT`.
#[cfg(unix)]
fn with_root(project: &Project, experiment: &str) -> String {
    experiment.replace("ROOT", &format!("'{}'", project.root.display()))
}

pub fn save_by_rename(project: &Project, file: &str, text: &str) {
    project.write("unsaved", text);
    std::fs::rename(project.root.join("unsaved"), project.root.join(file)).unwrap();
}

#[test]
fn every_save_by_rename_is_built() {
    let project = Project::small();
    let watcher = Running::start(&project, &["build", "--watch"]);
    for word in ["bir", "iki", "üç", "beş", "on"] {
        save_by_rename(&project, "templates/size.md.hbs", &format!("{FRONT_MATTER}{word}\n"));
        watcher.until("wrote output/tr/size.md");
        assert_contains(&project.read("output/tr/size.md"), &[&format!("\n{word}\n")]);
    }
}

#[test]
fn it_sees_new_folders_partials_catalogs_and_removals_and_survives_errors() {
    let project = Project::small();
    let watcher = Running::start(&project, &["build", "--watch"]);
    project.write("templates/new/deep/note.md.hbs", format!("{FRONT_MATTER}{{{{> shared}}}}\n"));
    watcher.until("unknown partial");
    project.write("templates/partials/shared.hbs", "Ortak.\n");
    watcher.until("wrote output/tr/new/deep/note.md");
    project.deney(&["translate", "en"]).succeeds();
    watcher.until("wrote output/en/size.md");
    project.edit("experiments/size.toml", "reads = 2000", "reads = 3000");
    watcher.until("wrote output/data/size.json");
    std::fs::remove_dir_all(project.root.join("templates/new")).unwrap();
    watcher.until("removed output/tr/new/deep/note.md");
}

#[test]
fn a_trace_outside_the_project_is_watched_even_before_it_exists() {
    let experiment = "[workloads.log]\nkind = \"trace\"\npath = \"../../logs/keys.txt\"\nformat = \"text\"\n\
        [model]\nkind = \"cache\"\nworkload = \"log\"\ncapacity = 5\n";
    let project = Project::with(experiment, "Iska: {{cell \"default\" \"misses\"}}.\n");
    let watcher = Running::start(&project, &["build", "--watch"]);
    for (trace, sentence) in [("a\na\n", "Iska: 1."), ("a\nb\n", "Iska: 2.")] {
        project.write("../logs/keys.txt", trace);
        watcher.until("wrote output/tr/size.md");
        assert_contains(&project.read("output/tr/size.md"), &[sentence]);
    }
}

#[test]
fn reading_swap_files_and_its_own_output_rebuild_nothing() {
    let project = Project::small();
    let watcher = Running::start(&project, &["build", "--watch"]);
    assert!(files_under(&project.root).contains_key("output/tr/size.md"));
    for file in ["templates/.size.md.hbs.swp", "templates/size.md.hbs~", "experiments/#size.toml#", "templates/4913"] {
        project.write(file, "an editor's own");
    }
    // The next build is the one for this save, and a false alarm would have come before it or made it run everything.
    save_by_rename(&project, "templates/size.md.hbs", &format!("{FRONT_MATTER}{}", BODY.replace("olur", "oldu")));
    assert_contains(&watcher.next_build(), &["wrote output/tr/size.md", "0 from stored results"]);
}

#[test]
fn a_record_that_a_save_adds_to_the_lock_causes_no_second_build() {
    let project = Project::with("[params]\na = 1\nb = 2\n", "Bir.\n");
    let watcher = Running::start(&project, &["build", "--watch"]);
    // The first save makes the lock, and the second adds to it.
    let mut body = String::new();
    for (sentence, recorded) in [("Önce {{a}} olur.", "Önce 1"), ("Sonra {{b}} olur.", "Sonra 2")] {
        body += &format!("{sentence}\n\n");
        save_by_rename(&project, "templates/size.md.hbs", &format!("{FRONT_MATTER}{body}"));
        assert_contains(&watcher.next_build(), &["wrote output/tr/size.md"]);
        assert_contains(&project.read("templates/size.lock"), &[recorded]);
        // The watcher looks at least four times a second.
        assert_eq!(watcher.messages.recv_timeout(Duration::from_secs(1)).ok(), None);
    }
}

#[cfg(unix)]
#[test]
fn a_save_during_a_build_is_not_missed() {
    // The program itself saves its input again, after it has read it.
    let experiment = r#"[model]
kind = "command"
run = ["sh", "-c", "cat ../answer.json; [ ! -f ROOT/next.json ] || mv ROOT/next.json ROOT/answer.json"]
inputs = ["../answer.json"]
metrics = ["n"]
"#;
    let project = Project::with("", "Yanıt: {{cell \"default\" \"n\"}}.\n");
    project.write("experiments/size.toml", with_root(&project, experiment));
    project.write("answer.json", r#"{"n": 1}"#);
    project.write("next.json", r#"{"n": 2}"#);
    let watcher = Running::start(&project, &["build", "--watch", "--allow-commands"]);
    // The first build is dropped if the save is seen before it ends.
    while !project.read("output/tr/size.md").contains("Yanıt: 2.") {
        watcher.next_build();
    }
}

#[test]
fn a_picture_is_watched_even_before_it_exists() {
    let project = Project::with("", "![şema](şema.png)\n");
    let watcher = Running::start(&project, &["build", "--watch"]);
    for picture in ["first", "second"] {
        save_by_rename(&project, "templates/şema.png", picture);
        watcher.until("wrote output/tr/şema.png");
        assert_eq!(project.read("output/tr/şema.png"), picture);
    }
}

#[cfg(unix)]
#[test]
fn a_newer_save_drops_the_build_that_is_running() {
    let experiment =
        "[model]\nkind = \"command\"\nrun = [\"sh\", \"-c\", \"touch ROOT/started; sleep 600\"]\nmetrics = [\"n\"]\n";
    let project = Project::with("", "Bir.\n");
    let watcher = Running::start(&project, &["build", "--watch", "--allow-commands"]);
    save_by_rename(&project, "experiments/size.toml", &with_root(&project, experiment));
    while !project.has("started") {
        std::thread::sleep(Duration::from_millis(10));
    }
    save_by_rename(&project, "experiments/size.toml", "[params]\nn = 1\n[values]\nm = \"= n\"\n");
    watcher.until("wrote output/data/size.json");
}

#[cfg(unix)]
#[test]
fn it_starts_no_program_unasked_but_shows_one_that_another_build_has_run() {
    let experiment = "[model]\nkind = \"command\"\nrun = [\"sh\", \"-c\", \"echo >>ROOT/runs; echo '{\\\"n\\\": 1}'\"]\nmetrics = [\"n\"]\n";
    let project = Project::with("", "Bir.\n");
    project.write("experiments/size.toml", with_root(&project, experiment));
    let watcher = Running::start(&project, &["build", "--watch"]);
    assert!(!project.has("runs") && !project.has("output/tr/size.md"));
    project.deney(&["build", "--allow-commands"]).succeeds();
    watcher.until("1 from stored results");
    assert_eq!(project.read("runs"), "\n");
}
