//! What happens to `output/`.

use std::process::Stdio;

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
    project.deney(&["build"]).succeeds().prints(&["size:\n  ıska (kapasite 20): 10 → 16\n"]);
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
    let versions = [10, 11].map(|keys| {
        let project = course(keys);
        project.deney(&["build"]).succeeds();
        project.output()
    });
    let project = course(10);
    for round in 0..6 {
        let (version, last) = (round % 2, format!("data/l{}.json", 6 * round));
        set_course(&project, 10 + version);
        std::fs::remove_file(project.root.join("output").join(&last)).unwrap_or_default();
        let mut build = project.command(&["build", "--quiet"]).stdout(Stdio::null()).spawn().unwrap();
        // Once this file is there, the build is in the middle of writing.
        while !project.has(&format!("output/{last}")) {
            assert!(build.try_wait().unwrap().is_none_or(|_| project.has(&format!("output/{last}"))));
            std::thread::yield_now();
        }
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

#[test]
fn a_build_of_a_part_names_what_it_leaves_stale() {
    let project = Project::with(EXPERIMENT, "{{> end}}\n");
    project.write("templates/other.md.hbs", format!("{FRONT_MATTER}{{{{> end}}}}\n"));
    project.write("templates/partials/end.hbs", "bir");
    project.write("templates/locales/de.po", "");
    project.deney(&["build"]).succeeds();
    assert!(!project.deney(&["build", "other"]).succeeds().stderr.contains("stale"));

    project.write("templates/partials/end.hbs", "iki");
    project.deney(&["build", "other"]).succeeds().says(&["leaves these stale: size (de, tr)"]);
    project.deney(&["build", "--lang", "tr"]).succeeds().says(&["leaves these stale: size (de)"]);
    project.edit("experiments/size.toml", "keys = 10", "keys = 16");
    project.deney(&["build", "other"]).succeeds().says(&["may be stale", ": size", "0 points run"]);
    project.deney(&["check", "other"]).succeeds();
    project.deney(&["check", "size"]).exits(1);
}

#[cfg(unix)]
#[test]
fn check_says_when_a_stored_result_is_the_cause() {
    let experiment = "[model]\nkind = \"command\"\nrun = [\"sh\", \"pid.sh\"]\nmetrics = [\"n\"]\n";
    let project = Project::with(experiment, "");
    project.write("experiments/pid.sh", "echo \"{\\\"n\\\": $$}\"");
    project.deney(&["build", "--allow-commands"]).succeeds();
    project.deney(&["check", "--allow-commands"]).exits(1).says(&[
        "stored results",
        "other numbers each time",
        "delete .deney/",
    ]);
}
