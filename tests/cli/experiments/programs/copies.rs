//! A program sees only what its result is stored under, and what it writes stays in its copy.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::{build, printed, shell};
use crate::support::{Project, assert_contains, files_under};

fn command(line: &str, points: &str) -> Project {
    let run = json!(["sh", "-c", format!("n=$(sed 's/[^:]*:\\([0-9]*\\).*/\\1/'); {line}")]);
    let model = format!("[model]\nkind = \"command\"\nrun = {run}\nmetrics = [\"got\"]\n");
    Project::with(&format!("[params]\nn = 1\n{model}[grids.g]\nn = {points}\n"), "")
}

#[track_caller]
fn got(project: &Project, flags: &[&str]) -> Vec<i64> {
    let measured = project.json(&[&["size", "--allow-commands"], flags].concat());
    measured["grids"]["g"].as_array().unwrap().iter().map(|row| row["got"].as_i64().unwrap()).collect()
}

/// Enough of them for the copy to be kept between builds, and watched by the system.
fn add_many_files(project: &Project) {
    (0..300).for_each(|number| project.write(&format!("experiments/many/{}/{number}", number % 7), "x"));
}

#[test]
fn an_edit_of_any_file_that_it_can_read_gives_the_new_number() {
    let project = shell("sh run.sh", "inputs = [\"../../common\"]");
    project.write("experiments/demo/run.sh", "sh deep/inner.sh");
    project.write("experiments/demo/deep/inner.sh", "cat .settings.json ../../common/*; echo 1");
    project.write("experiments/demo/.settings.json", "2");
    project.write("common/a", "3");
    assert_eq!(printed(&project), "231\n");
    project.edit("experiments/demo/deep/inner.sh", "1", "4");
    assert_eq!(printed(&project), "234\n");
    project.write("experiments/demo/.settings.json", "5");
    assert_eq!(printed(&project), "534\n");
    project.write("common/b", "6");
    assert_eq!(printed(&project), "5364\n");
    std::fs::remove_file(project.root.join("common/a")).unwrap();
    assert_eq!(printed(&project), "564\n");
}

#[test]
fn an_edit_of_what_it_cannot_see_reruns_nothing() {
    let project = Project::with("[programs.demo]\nrun = [\"ls\", \"-A\", \".\", \"..\"]\n", "Bir.\n");
    project.write("experiments/own.txt", "");
    project.write("experiments/other.toml", "[programs.p]\nfolder = \"code\"\nrun = [\"cat\", \"../other/a\"]\n");
    project.write("experiments/part/third.toml", "");
    // This experiment has only the folder's name, and no use for it.
    project.write("experiments/logs.toml", "");
    project.write("experiments/logs/a", "");
    let unseen = ["code/a", "other/a", "part/a", ".own.txt.swp", "own.txt~", "__pycache__/a.pyc", "../README.md"];
    unseen.iter().for_each(|file| project.write(&format!("experiments/{file}"), "1"));
    assert_eq!(printed(&project), ".:\nlogs\nown.txt\n\n..:\nexperiments\n");

    unseen.iter().for_each(|file| project.write(&format!("experiments/{file}"), "2"));
    project.write("experiments/own.txt", "");
    project.edit("experiments/size.toml", "[programs", "# A comment.\n[programs");
    project.edit("templates/size.md.hbs", "Bir", "İki");
    project.deney(&["build", "size", "--allow-commands"]).succeeds().says(&["0 points run, 1 from"]);
}

#[test]
fn each_point_has_a_fresh_copy() {
    let line = "test ! -e tmp.dat && echo $n > tmp.dat && sleep 0.02 && echo \"{\\\"got\\\": $(cat tmp.dat)}\"";
    let project = command(line, "[10, 20, 30, 40]");
    assert_eq!(got(&project, &["--jobs", "2"]), [10, 20, 30, 40]);
    assert!(!project.has("experiments/tmp.dat"));
}

#[test]
fn nothing_that_a_point_does_reaches_the_author_or_another_point() {
    let harm = [
        "printf 9 1<> big.bin",
        "echo 9 >> linked.txt",
        "echo 9 > linked/data.txt",
        "rm -r many/3",
        "mv many few",
        "rm -r many; ln -s . many",
        "cp -p big.bin old; printf 9 1<> big.bin; touch -r old big.bin; rm old",
        "chmod +x big.bin",
        "rm -r ../experiments",
        "true",
    ];
    let cases: String = harm.iter().enumerate().map(|(number, line)| format!("{number}) {line};; ")).collect();
    let look =
        "sum=$( (cat big.bin linked.txt linked/*; find . -type f -perm -100; find . | sort) | cksum | cut -d' ' -f1)";
    let project = command(
        &format!("{look}; case $((n % 10)) in {cases}esac; echo \"{{\\\"got\\\": $sum}}\""),
        "\"= range(0, 20)\"",
    );
    add_many_files(&project);
    project.write("experiments/big.bin", vec![b'1'; 1 << 20]);
    project.write("elsewhere/data.txt", "1");
    symlink("../elsewhere/data.txt", project.root.join("experiments/linked.txt")).unwrap();
    symlink(project.root.join("elsewhere"), project.root.join("experiments/linked")).unwrap();
    let sources = || ["experiments", "elsewhere"].map(|folder| files_under(&project.root.join(folder)));
    let before = sources();

    let mut sums = got(&project, &["--jobs", "2"]);
    // These find the copies that the first run left.
    sums.extend(got(&project, &["--jobs", "1", "--set", "n=[20, 21, 22]"]));
    sums.extend(got(&project, &["--no-cache", "--set", "n=9"]));
    assert!(sums.len() > 20 && sums.iter().all(|sum| *sum == sums[0]), "{sums:?}");
    assert!(sources() == before && project.has(".deney/copies"));
}

#[test]
fn a_kept_copy_follows_the_folder_and_serves_shards() {
    let project = command("echo \"{\\\"got\\\": $((n + $(cat number.txt) + $(ls many | wc -l)))}\"", "[0, 100, 200]");
    add_many_files(&project);
    for number in [10, 20, 10] {
        project.write("experiments/number.txt", number.to_string());
        assert_eq!(got(&project, &[]), [7 + number, 107 + number, 207 + number]);
    }
    std::fs::remove_dir_all(project.root.join("experiments/many/0")).unwrap();
    let shard = |share| project.command(&["run", "size", "--allow-commands", "-q", "--shard", share]).spawn().unwrap();
    for mut shard in ["1/2", "2/2"].map(shard) {
        assert!(shard.wait().unwrap().success());
    }
    build(&project).succeeds().says(&["0 points run, 3 from"]);
    assert_eq!(got(&project, &[]), [16, 116, 216]);
    project.deney(&["check", "--allow-commands"]).succeeds();
}

#[test]
#[ignore = "needs Python, Node and a C compiler"]
fn a_virtual_environment_node_modules_and_a_compiler_work() {
    let project =
        shell("../venv/bin/python main.py && node main.mjs && ../../node_modules/.bin/tool && cc m.c && ./a.out", "");
    let venv = project.root.join("experiments/venv");
    assert!(
        std::process::Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(&venv)
            .status()
            .unwrap()
            .success()
    );
    let packages = venv.join("lib").read_dir().unwrap().next().unwrap().unwrap().path().join("site-packages");
    std::fs::write(packages.join("installed.py"), "N = 1").unwrap();
    std::fs::write(packages.join("pyproject.toml"), "[tool]").unwrap();
    project.write("experiments/demo/main.py", "import installed\nprint(installed.N)");
    project.write("experiments/demo/main.mjs", "import n from 'package';\nconsole.log(n);");
    project.write("experiments/demo/m.c", "#include <stdio.h>\nint main() { puts(\"3\"); }");
    project.write("node_modules/package/index.js", "module.exports = 2;");
    project.write("node_modules/package/tool.js", "#!/usr/bin/env node\nconsole.log(require('./index.js'));");
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(project.root.join("node_modules/package/tool.js"), executable).unwrap();
    std::fs::create_dir(project.root.join("node_modules/.bin")).unwrap();
    symlink("../package/tool.js", project.root.join("node_modules/.bin/tool")).unwrap();
    assert_eq!(printed(&project), "1\n2\n2\n3\n");

    std::fs::write(packages.join("installed.py"), "N = 4").unwrap();
    project.edit("node_modules/package/index.js", "2", "5");
    project.edit("experiments/demo/m.c", "3", "6");
    build(&project).succeeds();
    assert_contains(&project.read("output/tr/size.md"), &["4\n5\n5\n6\n"]);
    assert!(!packages.join("__pycache__").exists() && !project.has("experiments/demo/a.out"));
}

#[test]
fn a_script_with_params_is_executable_at_every_point() {
    let project = command("", "\"= range(1, 40)\"");
    let run = project.read("experiments/size.toml").lines().find(|line| line.starts_with("run")).unwrap().to_owned();
    project.edit("experiments/size.toml", &run, "run = [\"./model\"]");
    project.write("experiments/model.hbs", "#!/bin/sh\necho '{\"got\": {{n}} }'\n");
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(project.root.join("experiments/model.hbs"), executable).unwrap();
    assert_eq!(got(&project, &["--jobs", "4"]), Vec::from_iter(1..40));
}

#[test]
fn kept_copies_go_with_their_folder_or_when_long_unused() {
    let project = shell("echo 1", "");
    (0..300).for_each(|number| project.write(&format!("experiments/demo/many/{number}"), "x"));
    let kept = || Vec::from_iter(files_under(&project.root.join(".deney/copies")).into_keys());
    let copies = || kept().iter().filter(|file| file.ends_with("many/0")).count();
    printed(&project);
    printed(&project);
    assert_eq!(copies(), 1);

    std::fs::rename(project.root.join("experiments/demo"), project.root.join("experiments/moved")).unwrap();
    project.edit("experiments/size.toml", "folder = \"demo\"", "folder = \"moved\"");
    printed(&project);
    assert_eq!(copies(), 1);

    let experiment = project.read("experiments/size.toml");
    project.write("experiments/size.toml", "");
    for note in kept().iter().filter(|file| file.ends_with("origin")) {
        let note = std::fs::File::open(project.root.join(".deney/copies").join(note)).unwrap();
        note.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    project.deney(&["build"]);
    assert_eq!(copies(), 0);
    project.write("experiments/size.toml", experiment.replace("echo 1", "cat many/0; echo"));
    assert_eq!(printed(&project), "x\n");
}
