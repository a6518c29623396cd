//! What happens to `output/`.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{BODY, EXPERIMENT, FRONT_MATTER, Project, replaced};

const LESSON: &str = "output/tr/size.md";

fn built() -> Project {
    let project = Project::small();
    project.deney(&["build"]).succeeds();
    project
}

#[test]
fn files_as_windows_saves_them_give_the_same_bytes() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let body = format!("{BODY}\n{{{{listing \"model\"}}}}\n");
    let (clean, saved) = (Project::with(EXPERIMENT, &body), Project::with(&windows(EXPERIMENT), ""));
    saved.write("templates/size.md.hbs", windows(&format!("{FRONT_MATTER}{body}")));
    clean.deney(&["build"]).succeeds();
    saved.deney(&["build"]).succeeds();
    assert_eq!(clean.output(), saved.output());

    saved.write(LESSON, windows(&clean.read(LESSON)));
    saved.deney(&["check"]).succeeds();
    saved.write("experiments/size.toml", b"[params]\n# \xfdska\n");
    saved.deney(&["build"]).exits(2).says(&["size.toml:2:3", "UTF-8"]);
}

#[test]
fn only_what_changed_is_written_and_the_numbers_are_listed() {
    let project = built();
    let written = || project.root.join("output/tr/README.md").metadata().unwrap().modified().unwrap();
    let before = written();
    project.deney(&["build"]).succeeds().says(&["0 files changed"]);
    project.edit("experiments/size.toml", "keys = 10", "keys = 16");
    project.deney(&["check"]).exits(1).says(&["output/tr/size.md is stale", "output/data/size.json is stale"]);
    project.deney(&["build"]).succeeds().prints(&["keys: 10 → 16", "large.misses: 10 → 16"]);
    assert!(project.read(LESSON).contains("2.000'den 16'ya iner"));
    assert_eq!(written(), before);
    project.deney(&["check"]).succeeds();
}

#[test]
fn an_edited_lesson_is_not_overwritten_without_force() {
    let project = built();
    project.edit(LESSON, "olur", "olabilir");
    project.edit("experiments/size.toml", "keys = 10", "keys = 16");
    project.deney(&["build"]).exits(1).says(&["edited by hand", "templates/size.md.hbs", "--force"]);
    assert!(project.read(LESSON).contains("olabilir"));
    project.write(LESSON, "mine");
    project.deney(&["build"]).exits(1).says(&["not written by deney"]);
    project.deney(&["build", "--force"]).succeeds();
    project.deney(&["check"]).succeeds();
}

#[test]
fn a_renamed_lesson_takes_its_files_along_and_leaves_the_users() {
    let project = built();
    project.write("output/tr/notes.md", "mine");
    project.write("output/tr/copy.md", project.read(LESSON));
    for (folder, extension) in [("experiments", "toml"), ("templates", "md.hbs")] {
        let path = |name: &str| project.root.join(format!("{folder}/{name}.{extension}"));
        std::fs::rename(path("size"), path("yer -- 2")).unwrap();
    }
    project.deney(&["build"]).succeeds();
    let expected =
        ["data/yer -- 2.json", "tr/README.md", "tr/copy.md", "tr/notes.md", "tr/yer -- 2.md", "tr/yer -- 2.size.svg"];
    assert_eq!(project.output().keys().collect::<Vec<_>>(), expected);
    assert!(project.read("output/tr/README.md").contains("1. [Yer](yer%20--%202.md)\n\n"));
    project.deney(&["check"]).succeeds();
}

#[test]
fn building_one_name_leaves_the_others_and_lists_them_in_order() {
    let project = built();
    project.write("templates/first.md.hbs", "---\ntitle: İlk\nlanguage: tr\norder: 1\n---\n");
    project.edit("experiments/size.toml", "keys = 10", "keys = ");
    project.deney(&["build", "templates/first.md.hbs"]).succeeds();
    assert!(project.read("output/tr/README.md").contains("1. [İlk](first.md)\n2. [Yer](size.md)\n"));
    project.deney(&["build"]).exits(2);
    assert!(project.has(LESSON) && project.has("output/data/size.json"));
    project.deney(&["build", "frist"]).exits(2).says(&["did you mean `first`?"]);
}

#[test]
fn a_changed_partial_shows_in_the_next_build() {
    let project = Project::with(EXPERIMENT, "{{> end}}\n");
    for word in ["bir", "iki"] {
        project.write("templates/partials/end.hbs", word);
        project.deney(&["build"]).succeeds();
        assert!(project.read(LESSON).contains(word));
    }
}

/// Enough files that a build spends much of its time writing them.
fn course(keys: usize) -> Project {
    let project = Project::empty();
    set_course(&project, keys);
    project
}

fn set_course(project: &Project, keys: usize) {
    for lesson in 0..40 {
        project.write(
            &format!("experiments/l{lesson}.toml"),
            replaced(EXPERIMENT, "keys = 10", &format!("keys = {keys}")),
        );
        project.write(&format!("templates/l{lesson}.md.hbs"), format!("{FRONT_MATTER}{BODY}"));
    }
}

#[test]
fn two_builds_at_once_both_end_cleanly() {
    let project = course(10);
    let builds = [(); 4].map(|()| project.command(&["build", "--quiet"]).spawn().unwrap());
    assert_eq!(builds.map(|mut build| build.wait().unwrap().code()), [Some(0); 4]);
    project.deney(&["check"]).succeeds();
}

#[test]
fn a_killed_build_leaves_each_file_whole() {
    let started = Instant::now();
    let versions = [10, 11].map(|keys| {
        let project = course(keys);
        project.deney(&["build"]).succeeds();
        project.output()
    });
    let one_build = started.elapsed() / 2;
    let project = course(10);
    for round in 0..12 {
        set_course(&project, 10 + round % 2);
        let mut build = project.command(&["build", "--quiet"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_secs_f64(one_build.as_secs_f64() * (round + 1) as f64 / 12.0));
        build.kill().unwrap();
        build.wait().unwrap();
        for (file, bytes) in project.output().iter().filter(|(file, _)| !file.contains("/.deney-unfinished-")) {
            assert!(versions.iter().any(|version| version[file] == *bytes), "{file} is neither old nor new");
        }
    }
    project.deney(&["build"]).succeeds();
    assert_eq!(project.output(), versions[1]);
}

/// A limit on the size of files makes writes fail partway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let project = Project::with(EXPERIMENT, &format!("{BODY}{}", "\nUzun bir paragraf.\n".repeat(100)));
    project.deney(&["translate", "de"]).succeeds();
    project.deney(&["build"]).succeeds();
    let (lesson, catalog) = (project.read(LESSON), project.read("templates/locales/de.po"));
    project.edit("templates/size.md.hbs", "olur", "oldu");
    for command in ["build", "translate"] {
        let mut limited = std::process::Command::new("sh");
        limited
            .args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" \"$1\"", env!("CARGO_BIN_EXE_deney"), command])
            .current_dir(&project.root);
        crate::support::Outcome::of(&mut limited).exits(2).says(&["cannot update", "it is as it was"]);
    }
    assert_eq!((project.read(LESSON), project.read("templates/locales/de.po")), (lesson, catalog));
    assert!(project.output().keys().all(|file| !file.contains("unfinished")));
}
