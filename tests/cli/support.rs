//! A project in a temporary folder, and what running `deney` in it gave.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A small cache experiment whose numbers can be worked out by hand: ten keys, read in turn, 2,000 times in all.
pub const EXPERIMENT: &str = r#"[params]
keys = 10

[workloads.loop]
kind = "scan"
reads = 2000
keys = "= keys"

[model]
kind = "cache"
workload = "loop"
capacity = 20

[columns]
capacity = { label = "kapasite" }
misses = { label = "ıska" }
hit_ratio = { label = "isabet", percent = true, decimals = 1 }

[grids.size]
capacity = [5, 20]

[tables.size]
columns = ["capacity", "misses", "hit_ratio"]

[charts.size]
x = "capacity"
y = "misses"

[values]
small = "= size.at(capacity=5)"
large = "= size.at(capacity=20)"

[claims]
room_helps = "= decreasing(size.misses)"
"#;

pub const FRONT_MATTER: &str = "---\ntitle: Yer\nlanguage: tr\n---\n";

pub const BODY: &str = r#"# Yer

{{table "size"}}

{{chart "size"}}

{{#claim "room_helps"}}Iska {{small.misses}}'dan {{large.misses}}'e iner.{{/claim}}
İsabet {{large.hit_ratio}} olur.
"#;

pub struct Project {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Project {
    /// An empty folder, whose name has a space and Turkish letters as authors' folders do.
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("Ölçüm Dersleri");
        std::fs::create_dir(&root).unwrap();
        Self { _folder: folder, root }
    }

    /// The lesson `size`, from [`EXPERIMENT`] and [`BODY`].
    pub fn small() -> Self {
        Self::with(EXPERIMENT, BODY)
    }

    pub fn with(experiment: &str, body: &str) -> Self {
        let project = Self::empty();
        project.write("experiments/size.toml", experiment);
        project.write("templates/size.md.hbs", format!("{FRONT_MATTER}{body}"));
        project
    }

    /// A copy of the repository's own experiments and templates.
    pub fn shipped() -> Self {
        let project = Self::empty();
        for folder in ["experiments", "templates"] {
            files_under(&repository().join(folder))
                .into_iter()
                .for_each(|(file, bytes)| project.write(&format!("{folder}/{file}"), bytes));
        }
        project
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.root.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        self.write(file, replaced(&self.read(file), from, to));
    }

    pub fn has(&self, file: &str) -> bool {
        self.root.join(file).exists()
    }

    pub fn output(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.root.join("output"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deney"));
        command.args(arguments).current_dir(&self.root).env_remove("DENEY_ALLOW_COMMANDS").env("NO_COLOR", "1");
        command
    }

    pub fn deney(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// What `deney run` measures.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.deney(&[&["run", "--format", "json"], arguments].concat()).succeeds().stdout)
            .unwrap()
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Its messages hold each of these.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        assert_contains(&self.stderr, parts);
        self
    }

    #[track_caller]
    pub fn prints(self, parts: &[&str]) -> Self {
        assert_contains(&self.stdout, parts);
        self
    }
}

/// Messages have `\` in their paths on Windows. `systems` tests that, and the other tests overlook it.
pub fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(with_slashes(text).contains(&with_slashes(part)), "expected {part:?} in:\n{text}");
    }
}

/// With the first `from` replaced; there must be one.
#[track_caller]
pub fn replaced(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "expected {from:?} in:\n{text}");
    text.replacen(from, to, 1)
}

pub fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files.map(|entry| (name(entry.path()), std::fs::read(entry.path()).unwrap())).collect()
}
