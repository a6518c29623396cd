//! After any edits, `build` and the watcher give the bytes of a build from nothing.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::Project;
use crate::watch::{PATIENCE, Running, save_by_rename};

const EDITS: usize = 24;

/// Each `@` stands for a digit of its own, so an edit leaves the size of its file as it is. A file whose name starts
/// with `?` comes and goes.
const FILES: [(&str, &str); 14] = [
    (
        "experiments/chain.toml",
        r#"[params]
n = @
[programs.first]
folder = "code"
run = ["sh", "first.sh"]
inputs = ["../../common"]
[programs.second]
folder = "code"
run = ["sh", "-c", "sh second.sh @"]
outputs = ["plot.svg", "runs.csv"]
[data.printed]
program = "first"
[data.written]
path = "code/runs.csv"
[values]
a = "= printed[0].total"
b = "= written[0].ms"
"#,
    ),
    ("experiments/code/first.sh.hbs", "t={{n}}@$(sh lib/inner.sh)\necho $t > made\nprintf 'k  total\\n1  %s\\n' $t\n"),
    ("experiments/code/lib/inner.sh", "printf @; cat ../../common/*; cat lib/*.txt 2>/dev/null; true\n"),
    ("?experiments/code/lib/more.txt", "@"),
    (
        "experiments/code/second.sh",
        "echo \"<svg>$1@</svg>\" > plot.svg\nprintf 'k,ms\\n1,%s\\n' $1$(cat made) > runs.csv\n",
    ),
    ("common/a.txt", "@"),
    ("?common/b.txt", "@"),
    (
        "experiments/sweep.toml",
        r#"use = { chain = "chain" }
[params]
x = 1
[model]
kind = "command"
run = ["sh", "model.sh"]
metrics = ["y"]
[grids.g]
x = [1, 2, 3, 1@]
[tables.g]
columns = ["x", "y"]
[data.saved]
path = "saved.csv"
[values]
c = "= saved[0].ms + chain.a"
"#,
    ),
    ("experiments/model.sh", "tr -dc 0-9 >> state.dat\necho \"{\\\"y\\\": @$(cat state.dat)}\"\n"),
    ("experiments/state.dat", "@"),
    ("experiments/saved.csv", "k,ms\n1,@\n"),
    (
        "templates/chain.md.hbs",
        "---\ntitle: Zincir\nlanguage: tr\n---\nSabit.\n\nSürüm v@.\n\n{{a}}\n\n{{b}}\n\n![](plot.svg)\n\n{{listing \"first\"}}\n",
    ),
    ("templates/sweep.md.hbs", "---\ntitle: Tarama v@\nlanguage: tr\n---\n{{table \"g\"}}\n\n{{c}}\n"),
    (
        "templates/locales/en.po",
        "msgid \"\"\nmsgstr \"Language: en\\n\"\n\nmsgctxt \"chain\"\nmsgid \"Sabit.\"\nmsgstr \"Fixed v@.\"\n",
    ),
];

fn with_digits(text: &str, random: &mut Xoshiro256PlusPlus) -> String {
    let digit = |letter| if letter == '@' { char::from(b'1' + (random.next_u32() % 9) as u8) } else { letter };
    text.chars().map(digit).collect()
}

fn project_of(files: &BTreeMap<&str, String>) -> Project {
    let project = Project::empty();
    files.iter().for_each(|(file, text)| project.write(file, text));
    project
}

fn edit_at_random(seed: u64, jobs: &str) {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut files: BTreeMap<&str, String> =
        FILES.iter().map(|(file, text)| (file.trim_start_matches('?'), with_digits(text, random))).collect();
    let (built, watched) = (project_of(&files), project_of(&files));
    let arguments = ["build", "--allow-commands", "--jobs", jobs];
    built.deney(&arguments).succeeds();
    let _watcher = Running::start(&watched, &[&arguments[..], &["--watch"]].concat());

    let mut outputs = Vec::new();
    for _ in 0..EDITS {
        let (name, text) = FILES[random.next_u32() as usize % FILES.len()];
        let file = name.trim_start_matches('?');
        if name != file && files.remove(file).is_some() {
            [&built, &watched].iter().for_each(|project| std::fs::remove_file(project.root.join(file)).unwrap());
        } else {
            files.insert(file, with_digits(text, random));
            built.write(file, &files[file]);
            save_by_rename(&watched, file, &files[file]);
        }
        let fresh = project_of(&files);
        fresh.deney(&["build", "--allow-commands", "--no-cache"]).succeeds();
        let expected = fresh.output();
        built.deney(&arguments).succeeds();
        assert!(built.output() == expected, "`build` differs after an edit of {file}, with seed {seed}");
        let start = Instant::now();
        while !has_output(&watched, &expected) {
            assert!(start.elapsed() < PATIENCE, "the watcher differs after an edit of {file}, with seed {seed}");
            std::thread::sleep(Duration::from_millis(20));
        }
        outputs.push(expected);
    }
    outputs.dedup();
    assert!(outputs.len() > EDITS / 2, "few edits reached the output");
}

/// The watcher may be writing meanwhile.
fn has_output(project: &Project, expected: &BTreeMap<String, Vec<u8>>) -> bool {
    let read = |file| std::fs::read(project.root.join("output").join(file)).ok();
    expected.iter().all(|(file, bytes)| read(file).as_ref() == Some(bytes))
}

#[test]
fn on_one_thread() {
    edit_at_random(1, "1");
}

#[test]
fn on_two_threads() {
    edit_at_random(2, "2");
}
