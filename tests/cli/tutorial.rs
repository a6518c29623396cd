//! Follows docs/tutorial.md as a reader would.
//!
//! A `console` block holds commands and lines that they print. Any other block is about the file that the page named
//! last: `diff` changes it, `markdown` quotes it, and the rest replace it.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Project, assert_contains};
use crate::watch::Running;

const PAGE: &str = include_str!("../../docs/tutorial.md");
const NEEDS_PYTHON: &str = "## Bring a model of your own";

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
fn an_empty_folder_becomes_a_lesson_in_two_languages() {
    let project = follow(PAGE.split_once(NEEDS_PYTHON).unwrap().0);
    assert_contains(&project.read("output/tr/loop.md"), &[" 1.000 |", "%95", "loop.size.svg"]);
}

#[test]
#[ignore = "needs python3"]
fn the_reader_brings_a_model() {
    assert_contains(&follow(PAGE).read("output/en/hashing.md"), &["import json", "collisions"]);
}
