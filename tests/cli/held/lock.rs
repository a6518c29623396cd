use std::process::{Command, Stdio};

use super::{LOCK, TEMPLATE, TOML, built, review, texts};
use crate::support::{Outcome, Project, assert_contains, files_under};

const EXPERIMENT: &str = "[params]\nx = 100\n[values]\na = \"= x * 1\"\nb = \"= 120 + 0\"\n";
const BODY: &str =
    "It rises from {{a}} to {{b}}. We read {{count a one=\"# key\" other=\"# keys\"}}.\n\nAt last there are {{b}}.";

pub fn git(project: &Project, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]);
    Outcome::of(git.args(arguments).current_dir(&project.root)).succeeds();
}

#[test]
fn a_held_lesson_stays_as_it_was_in_every_language() {
    let project = built("en", EXPERIMENT, BODY);
    project.deney(&["translate", "tr"]).succeeds();
    project.deney(&["build"]).succeeds();
    let (output, lock) = (project.output(), project.read(LOCK));
    project.edit(TOML, "x = 100", "x = 150");
    for command in [&["build"][..], &["check"], &["site"], &["export", "--to", "mdbook", "book"]] {
        let said = ["this sentence is held", "then: It rises from 100 to 120.", "now:  It rises from 150 to 120."];
        project.deney(command).exits(1).says(&said);
    }
    assert!(project.output() == output && project.read(LOCK) == lock && !project.has("site") && !project.has("book"));

    project.deney(&["build", "--draft"]).succeeds().says(&["warning: this sentence is held"]);
    assert_contains(
        &project.read("output/en/a.md"),
        &["⚠ (written for other numbers) It rises from 150 to 120. We read"],
    );
    assert_contains(&project.read("output/tr/a.md"), &["⚠ (başka sayılar için yazıldı) It rises"]);
    project.deney(&["check"]).exits(1);
}

#[test]
fn drift_counts_from_the_recorded_numbers() {
    let project = built("en", EXPERIMENT, "It hardly changes, from {{a}} to {{b}}.");
    let lock = project.read(LOCK);
    let mut statuses = Vec::new();
    for x in (75..100).rev().step_by(3) {
        project.write(TOML, EXPERIMENT.replace("100", &x.to_string()));
        statuses.push(project.deney(&["build"]).status.unwrap());
    }
    assert!(statuses.is_sorted() && statuses[0] == 0 && statuses.last() == Some(&1), "{statuses:?}");
    assert_eq!(project.read(LOCK), lock);
}

#[test]
fn only_rewording_records_a_sentence_anew() {
    let project = built("en", EXPERIMENT, BODY);
    let lock = project.read(LOCK);
    project.edit(TOML, "x = 100", "x = 1");
    project.edit(TEMPLATE, "It rises from {{a}} to {{b}}. ", "");
    project.edit(TEMPLATE, "are {{b}}.", "are {{b}}.\n\n- It **rises**\n  from {{ a }} to {{b}}.");
    project.deney(&["build"]).succeeds();
    assert_eq!(project.read(LOCK), lock);

    project.edit(TOML, "x = 1", "x = 150");
    project.edit(TEMPLATE, "{{b}}.\n\n- It", "{{b}} left.\n\n- It");
    project.deney(&["build"]).exits(1);
    project.edit(TEMPLATE, "rises", "falls");
    project.deney(&["build"]).succeeds();
    assert!(project.read(LOCK).contains("It falls from 150") && !project.read(LOCK).contains("rises"));
}

#[test]
fn a_suffix_that_follows_its_number_is_no_rewording() {
    let project = built("tr", EXPERIMENT, "Yük {{a}}'den {{b}}'ye çıkar, {{a}} de {{words a}}e yakındır.");
    project.edit(TOML, "x = 100", "x = 140");
    project.deney(&["build"]).exits(1).says(&["140'tan"]);
}

#[test]
fn a_missing_lock_is_no_fault_and_only_build_writes_one() {
    let project = built("en", EXPERIMENT, BODY);
    std::fs::remove_file(project.root.join(LOCK)).unwrap();
    for command in [&["check", "--deny-warnings"][..], &["review"], &["site"]] {
        project.deney(command).succeeds();
    }
    assert!(!project.has(LOCK));
}

#[test]
fn it_is_read_as_windows_saves_it() {
    let project = built("en", EXPERIMENT, BODY);
    let saved = format!("\u{feff}{}", project.read(LOCK).replace('\n', "\r\n"));
    project.write(LOCK, &saved);
    project.write(TEMPLATE, project.read(TEMPLATE).replace('\n', "\r\n"));
    project.deney(&["build"]).succeeds();
    assert_eq!(project.read(LOCK), saved);
    project.edit(TOML, "x = 100", "x = 150");
    project.deney(&["build"]).exits(1);
}

#[test]
fn a_damaged_one_is_an_error_and_is_never_overwritten() {
    let project = built("en", EXPERIMENT, BODY);
    let lock = project.read(LOCK);
    let cut = (0..lock.len() - 1).step_by(41).map(|length| (lock[..length].to_owned(), "or delete it"));
    let others = [
        (
            lock.replace("sentences = [\n", "sentences = [\n<<<<<<< HEAD\n=======\n>>>>>>> other\n"),
            "keep those of both sides",
        ),
        (lock.replace("format = 1", "format = 2"), "install a newer `deney`"),
        (lock.replace("numbers =", "nubmers ="), "or delete it"),
    ];
    for (damaged, advice) in cut.chain(others) {
        project.write(LOCK, &damaged);
        project.deney(&["review", "--accept"]).exits(2).says(&["templates/a.lock", advice]);
        assert_eq!(project.read(LOCK), damaged);
    }
}

#[test]
fn it_follows_a_renamed_lesson_and_goes_with_a_removed_one() {
    let project = built("en", EXPERIMENT, BODY);
    project.write("templates/yarn.lock", "another tool's");
    project.edit(TOML, "x = 100", "x = 150");
    for (from, to) in [(TOML, "experiments/b.toml"), (TEMPLATE, "templates/b.md.hbs")] {
        std::fs::rename(project.root.join(from), project.root.join(to)).unwrap();
    }
    project.deney(&["build"]).exits(1);
    assert!(!project.has(LOCK));
    project.deney(&["build"]).exits(1);
    std::fs::remove_file(project.root.join("templates/b.md.hbs")).unwrap();
    project.deney(&["build"]).succeeds();
    assert!(!project.has("templates/b.lock") && project.has("templates/yarn.lock"));
}

#[test]
#[ignore = "needs git"]
fn two_branches_that_edit_different_paragraphs_merge() {
    let project = built("en", EXPERIMENT, "It rises from {{a}} to {{b}}.\n\nIt falls from {{b}} to {{a}}.");
    project.write(".gitignore", ".deney/\noutput/\n");
    git(&project, &["init", "--initial-branch", "main"]);
    git(&project, &["add", "."]);
    git(&project, &["commit", "--message", "Start"]);
    for (branch, from, to) in [
        ("one", "It rises from {{a}} to {{b}}.", "It climbs from {{a}} to {{b}}. So {{a}} it was."),
        ("other", "It falls", "We had {{b}}. It drops"),
    ] {
        git(&project, &["checkout", "-b", branch, "main"]);
        project.edit(TEMPLATE, from, to);
        project.deney(&["build"]).succeeds();
        git(&project, &["commit", "--all", "--message", "Reword"]);
    }
    git(&project, &["merge", "one", "--message", "Merge"]);
    project.edit(TOML, "x = 100", "x = 150");
    assert_eq!(texts(&review(&project, &[])["held"]), ["It climbs from 150 to 120.", "It drops from 120 to 150."]);
}

#[test]
fn a_renamed_lesson_is_not_published_past_a_lock_that_cannot_be_read() {
    let project = built("en", EXPERIMENT, BODY);
    let lock = project.read(LOCK);
    project.edit(TOML, "x = 100", "x = 150");
    for (from, to) in [(TOML, "experiments/b.toml"), (TEMPLATE, "templates/b.md.hbs")] {
        std::fs::rename(project.root.join(from), project.root.join(to)).unwrap();
    }
    let utf_16: Vec<u8> = format!("\u{feff}{lock}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in
        [utf_16, format!("<<<<<<< HEAD\n{lock}=======\n>>>>>>> other\n").into(), lock.replace("\"It", "“It").into()]
    {
        project.write(LOCK, saved);
        project.deney(&["build"]).exits(2).says(&["templates/a.lock:", "one that was renamed"]);
        assert!(!project.has("output/en/b.md") && !project.has("templates/b.lock"));
    }
    let without_comment = lock.split_once('\n').unwrap().1;
    project.write(LOCK, without_comment);
    project.deney(&["build"]).exits(1).says(&["this sentence is held", "removed templates/a.lock"]);
}

#[test]
fn one_past_the_limit_is_refused_unread() {
    let project = built("en", EXPERIMENT, BODY);
    std::fs::File::create(project.root.join(LOCK)).unwrap().set_len((64 << 20) + 1).unwrap();
    project.deney(&["build"]).exits(2).says(&["a.lock is larger than the limit of 64 MiB"]);
}

/// A limit on the size of files makes writes fail partway, as a full disk does.
#[cfg(unix)]
#[test]
fn on_a_full_disk_nothing_is_said_to_be_accepted() {
    let project = built("en", EXPERIMENT, &format!("It rises from {{{{a}}}} to {{{{b}}}} {}.", "and on ".repeat(200)));
    project.edit(TOML, "x = 100", "x = 150");
    let before = files_under(&project.root.join("templates"));
    let accept = |format: &str| {
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" review --accept --format {format}");
        let mut limited = Command::new("sh");
        limited.args(["-c", &script, env!("CARGO_BIN_EXE_deney")]).current_dir(&project.root);
        Outcome::of(&mut limited).exits(2).says(&["cannot update templates/a.lock", "it is as it was"])
    };
    let told = accept("markdown");
    assert!(!told.stderr.contains("accepted 1") && !told.stdout.contains("150"), "{told:?}");
    let json: serde_json::Value = serde_json::from_str(&accept("json").stdout).unwrap();
    assert_eq!(texts(&json["held"]).len(), 1);
    assert!(files_under(&project.root.join("templates")) == before);
}

#[test]
fn a_killed_acceptance_leaves_each_lock_whole_and_the_next_finishes_it() {
    const LESSONS: usize = 12;
    let held = || {
        let project = Project::empty();
        let set = |x: &str| {
            (0..LESSONS).for_each(|n| project.write(&format!("experiments/{n:02}.toml"), EXPERIMENT.replace("100", x)))
        };
        (0..LESSONS).for_each(|n| {
            project.write(&format!("templates/{n:02}.md.hbs"), format!("---\nlanguage: en\n---\n{BODY}"))
        });
        set("100");
        project.deney(&["build"]).succeeds();
        set("150");
        project
    };
    let (project, unharmed) = (held(), held());
    let templates = |project: &Project| files_under(&project.root.join("templates"));
    unharmed.deney(&["review", "--accept"]).succeeds();
    let (old, new) = (templates(&project), templates(&unharmed));
    for last in [0, 4, 8] {
        let is_accepted = || project.read(&format!("templates/{last:02}.lock")).contains("150");
        let mut accept = project.command(&["review", "--accept", "--quiet"]).stdout(Stdio::null()).spawn().unwrap();
        while !is_accepted() && accept.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        accept.kill().unwrap();
        accept.wait().unwrap();
        let now = templates(&project);
        assert!(old.keys().all(|file| now[file] == old[file] || now[file] == new[file]));
    }
    project.write("templates/.deney-unfinished-left", "format = ");
    project.write("templates/broken.md.hbs", "{{");
    project.deney(&["review", "--accept"]).exits(2);
    std::fs::remove_file(project.root.join("templates/broken.md.hbs")).unwrap();
    assert!(templates(&project) == new);
    project.deney(&["build"]).succeeds();
    assert!(project.output() == unharmed.output());
}
