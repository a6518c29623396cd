//! Follows the tutorial, in each of its languages, as a reader would.
//!
//! A `console` block holds commands and lines that they print. Any other block is about the file that the page named
//! last: `diff` changes it, `markdown` quotes it, and the rest replace it.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Project, assert_contains};
use crate::watch::Running;

struct Tutorial {
    page: &'static str,
    /// The heading from which on it needs Python.
    with_python: &'static str,
    /// Files that it leaves, each with a part of its text: before that heading, and at the end.
    translated: (&'static str, &'static str),
    modelled: (&'static str, &'static str),
}

const TUTORIALS: [Tutorial; 2] = [
    Tutorial {
        page: include_str!("../../docs/tutorial.md"),
        with_python: "## Bring a lesson that you have",
        translated: ("output/tr/loop.md", "%95"),
        modelled: ("output/en/hashing.md", "import json"),
    },
    Tutorial {
        page: include_str!("../../docs/tutorial.tr.md"),
        with_python: "## Elinizdeki bir dersi getirin",
        translated: ("output/en/dongu.md", "95%"),
        modelled: ("output/tr/karma.md", "import json"),
    },
];

fn follow(page: &str) -> Project {
    let (mut project, mut file) = (Project::empty(), String::new());
    let mut events = Parser::new(page);
    while let Some(event) = events.next() {
        match event {
            Event::Code(code) if code.contains('/') => file = code.to_string(),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let Some(Event::Text(text)) = events.next() else { panic!("an empty block") };
                let without = |mark: char| -> String {
                    text.split_inclusive('\n').filter(|line| !line.starts_with(mark)).map(|line| &line[1..]).collect()
                };
                match &*language {
                    "console" => text.split("$ ").skip(1).for_each(|step| type_in(&mut project, step)),
                    "diff" => project.edit(&file, &without('+'), &without('-')),
                    "markdown" => assert_contains(&project.read(&file), &text.lines().collect::<Vec<_>>()),
                    _ => project.write(&file, &*text),
                }
            }
            _ => {}
        }
    }
    project
}

fn type_in(project: &mut Project, step: &str) {
    let mut lines = step.lines();
    let words: Vec<&str> = lines.next().unwrap().split(' ').collect();
    match words[..] {
        ["cd", folder] => project.root.push(folder),
        ["deney", "serve"] => drop(Running::start(project, &["serve", "--port", "0"])),
        ["deney", ref arguments @ ..] => {
            let outcome = project.deney(arguments).exits(i32::from(step.contains("error:")));
            assert_contains(&(outcome.stdout + &outcome.stderr), &lines.collect::<Vec<_>>());
        }
        _ => panic!("cannot follow {step}"),
    }
}

#[test]
fn an_empty_folder_becomes_a_site_in_two_languages() {
    for Tutorial { page, with_python, translated: (file, text), .. } in TUTORIALS {
        let project = follow(page.split_once(with_python).unwrap().0);
        assert_contains(&project.read(file), &[text, ".svg"]);
        assert!(project.has("site/index.html"));
    }
}

#[test]
#[ignore = "needs python3"]
fn the_reader_brings_a_lesson_and_a_model() {
    for Tutorial { page, modelled: (file, text), .. } in TUTORIALS {
        assert_contains(&follow(page).read(file), &[text]);
    }
}

#[test]
fn both_languages_take_the_same_steps() {
    let steps = |tutorial: Tutorial| -> Vec<&str> {
        let step = |line: &'static str| match line.strip_prefix("$ deney ") {
            Some(command) => command.split(' ').next(),
            None => Some(line).filter(|line| line.starts_with("```")),
        };
        tutorial.page.lines().filter_map(step).collect()
    };
    let [english, turkish] = TUTORIALS.map(steps);
    assert_eq!(english, turkish);
}
