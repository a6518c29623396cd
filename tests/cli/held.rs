//! Held sentences: the rules, the lock and `review`.

mod lock;
mod review;
mod rules;

use serde_json::Value as Json;

use crate::support::Project;

const TOML: &str = "experiments/a.toml";
const TEMPLATE: &str = "templates/a.md.hbs";
const LOCK: &str = "templates/a.lock";

/// A lesson that has been built once, so that its sentences are recorded.
#[track_caller]
fn built(language: &str, experiment: &str, body: &str) -> Project {
    let project = Project::empty();
    project.write(TOML, experiment);
    project.write(TEMPLATE, format!("---\ntitle: A\nlanguage: {language}\n---\n{body}\n"));
    project.deney(&["build", "--allow-commands"]).succeeds();
    project
}

#[track_caller]
fn review(project: &Project, flags: &[&str]) -> Json {
    let outcome = project.deney(&[&["review", "--allow-commands", "--format", "json"], flags].concat());
    let review: Json = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
    let is_clear = review["false"] == Json::Array(Vec::new()) && review["held"] == Json::Array(Vec::new());
    outcome.exits(if is_clear { 0 } else { 1 });
    review
}

fn texts(entries: &Json) -> Vec<&str> {
    entries.as_array().unwrap().iter().map(|entry| entry["text"].as_str().unwrap()).collect()
}
