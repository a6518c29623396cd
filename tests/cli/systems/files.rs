//! Locks, paths and line ends.

use std::fs::File;
use std::path::MAIN_SEPARATOR_STR;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{BODY, EXPERIMENT, FRONT_MATTER, Outcome, Project, assert_contains, files_under, repository};

#[test]
fn a_build_waits_for_the_lock_of_another() {
    let project = Project::small();
    project.write(".deney/lock", "");
    let lock = File::open(project.root.join(".deney/lock")).unwrap();
    lock.lock().unwrap();
    let mut build = project.command(&["build"]).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(2));
    assert!(build.try_wait().unwrap().is_none() && !project.has("output"));
    drop(lock);
    assert!(build.wait().unwrap().success() && project.has("output/tr/size.md"));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a C compiler"]
fn a_disk_with_no_locks_is_written_all_the_same() {
    for refusal in ["ENOLCK", "ENOSYS", "EOPNOTSUPP", "EINVAL"] {
        let project = Project::small();
        let source = format!(
            "#include <errno.h>\n#include <stdio.h>\n\
             int flock(int file, int how) {{ puts(\"refused\"); fflush(stdout); errno = {refusal}; return -1; }}\n"
        );
        project.write("flock.c", source);
        let arguments = ["-shared", "-fPIC", "flock.c", "-o", "flock.so"];
        Outcome::of(std::process::Command::new("cc").args(arguments).current_dir(&project.root)).succeeds();
        for command in [&["build"][..], &["translate", "de"], &["site"]] {
            Outcome::of(project.command(command).env("LD_PRELOAD", "./flock.so")).succeeds().prints(&["refused"]);
        }
        assert!(project.has("output/tr/size.md") && project.has("site/de/size.html"));
    }
}

#[test]
fn messages_write_paths_as_the_system_does_and_files_always_have_slashes() {
    let project = Project::empty();
    project.write("experiments/a/size.toml", EXPERIMENT);
    project.write("templates/a/size.md.hbs", format!("{FRONT_MATTER}{BODY}"));
    let native = |path: &str| path.replace('/', MAIN_SEPARATOR_STR);
    let says = |outcome: Outcome, part: &str| {
        assert!(outcome.stderr.contains(&native(part)), "{part} in {}", outcome.stderr);
        assert!(!outcome.stderr.contains(r"\\?\"), "{}", outcome.stderr);
    };
    says(project.deney(&["check"]), "output/tr/a/size.md is missing");
    says(project.deney(&["build", &native("./templates/a/size.md.hbs")]).succeeds(), "wrote output/tr/a/size.md\n");
    says(project.deney(&["site"]).succeeds(), "Dersleri/site/index.html");
    says(project.deney(&["site", "web/new"]).succeeds(), "at web/new/index.html");
    let whole = project.root.join("web").join("whole").display().to_string();
    project.deney(&["site", &whole]).succeeds();
    project.write("web/whole/index.html", "mine");
    says(project.deney(&["site", &whole]), &format!("{whole}/index.html was edited by hand"));
    says(project.deney(&["site", "templates/web"]).exits(2), "can't go in templates/web");
    says(project.deney(&["new", "b/c"]).succeeds(), "created templates/b/c.md.hbs");
    says(project.deney(&["-C", "..", "build"]).exits(2), "there is no `experiments` folder");

    project.deney(&["translate", "de"]).succeeds();
    assert!(project.read("templates/locales/de.po").contains("#: templates/a/size.md.hbs"));
    assert!(project.read("output/tr/a/size.md").contains("templates/a/size.md.hbs"));
    project.edit("templates/a/size.md.hbs", "small.misses", "small.mises");
    says(project.deney(&["build"]).exits(2), "--> templates/a/size.md.hbs:11");
}

#[test]
fn the_next_command_is_quoted_for_the_system_s_shell() {
    let next = match cfg!(windows) {
        true => "Next: cd \"new\\my course\"\n      deney build\n",
        false => "Next: cd 'new/my course' && deney build\n",
    };
    assert!(Project::empty().deney(&["init", "new/my course"]).succeeds().stdout.starts_with(next));
}

#[test]
fn only_one_function_asks_the_system_for_a_real_path() {
    let mut files = files_under(&repository().join("src"));
    files.retain(|file, bytes| !file.contains("test") && String::from_utf8_lossy(bytes).contains(".canonicalize()"));
    assert_eq!(Vec::from_iter(files.into_keys()), ["host/disk.rs"], "use `host::real_path`");
}

#[test]
fn a_path_may_be_longer_than_windows_old_limit() {
    let project = Project::small();
    let folder = ["a-long-name".repeat(9).as_str(); 3].join("/");
    project.deney(&["site", &folder]).succeeds();
    assert_contains(&project.read(&format!("{folder}/tr/size.html")), &["Yer"]);
}

#[test]
fn a_file_is_replaced_while_someone_is_reading_it() {
    let project = Project::small();
    project.deney(&["build"]).succeeds();
    let reader = File::open(project.root.join("output/tr/size.md")).unwrap();
    project.edit("templates/size.md.hbs", "# Yer", "# Alan");
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/tr/size.md"), &["# Alan"]);
    assert_contains(&std::io::read_to_string(reader).unwrap(), &["# Yer"]);
}

/// As git's `autocrlf` does to every text file, one way on Windows and the other way back.
fn check_out_with(project: &Project, line_end: &str) {
    for (file, bytes) in files_under(&project.root).into_iter().filter(|(file, _)| !file.starts_with(".deney/")) {
        project.write(&file, String::from_utf8(bytes).unwrap().replace("\r\n", "\n").replace('\n', line_end));
    }
}

#[test]
fn a_course_goes_back_and_forth_between_line_ends() {
    let project = Project::with(EXPERIMENT, &format!("{BODY}\n![Çizim](drawing.svg)\n"));
    project.write("templates/drawing.svg", "<svg>\n</svg>\n");
    project.deney(&["translate", "de"]).succeeds();
    project.deney(&["build"]).succeeds();
    for (line_end, shape) in [("\r\n", "<rect/>"), ("\n", "<circle/>")] {
        check_out_with(&project, line_end);
        project.deney(&["check"]).succeeds();
        project.deney(&["build"]).succeeds().says(&["0 files changed"]);
        project.edit("templates/drawing.svg", "<svg>", &format!("<svg>{shape}"));
        project.deney(&["build"]).succeeds();
        assert_contains(&project.read("output/tr/drawing.svg"), &[shape]);
    }
}
