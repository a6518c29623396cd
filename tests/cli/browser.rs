//! The site and the preview in a browser. The tests themselves are in `tests/browser/`.

use std::process::Command;

use crate::serve::Preview;
use crate::support::{Outcome, Project, files_under, repository};

fn course() -> Project {
    let project = Project::empty();
    for (file, bytes) in files_under(&repository().join("tests/browser/course")) {
        project.write(&file, bytes);
    }
    project.deney(&["translate", "de"]).succeeds();
    project
}

fn node(tests: &str) -> Command {
    let mut node = Command::new("node");
    node.arg(repository().join("tests/browser").join(tests));
    node.env("NODE_PATH", repository().join("target/tools/browser/node_modules"));
    node
}

#[test]
#[ignore = "needs chromium, Node and the packages in tests/browser/package.json"]
fn the_site_serves_its_readers() {
    let project = course();
    project.deney(&["site"]).succeeds();
    Outcome::of(node("site.test.cjs").env("DENEY_SITE", project.root.join("site"))).succeeds();
}

#[test]
#[ignore = "needs chromium, Node and the packages in tests/browser/package.json"]
fn the_preview_serves_its_author() {
    let project = course();
    let preview = Preview::start(&project, &[]);
    let url = format!("http://{}/", preview.address);
    Outcome::of(node("preview.test.cjs").env("DENEY_URL", url).env("DENEY_PROJECT", &project.root)).succeeds();
}

#[test]
#[ignore = "needs chromium, Node and the packages in tests/browser/package.json"]
fn the_preview_serves_its_translators() {
    // It starts `serve` itself, since it also stops it.
    let project = Project::empty();
    let mut tests = node("translating.test.cjs");
    Outcome::of(tests.env("DENEY", env!("CARGO_BIN_EXE_deney")).env("DENEY_PROJECT", &project.root)).succeeds();
}
