//! What was written against an earlier release, or stored with it, still works.

#[path = "../frozen/api.rs"]
mod api;

use serde_json::Value as Json;

use crate::support::{Project, assert_contains, files_under, repository};

fn frozen_project(format: &str) -> Project {
    let project = Project::empty();
    for (file, bytes) in files_under(&repository().join("tests/frozen").join(format)) {
        project.write(&file, bytes);
    }
    project
}

#[test]
fn a_program_on_the_first_releases_library_still_runs() {
    api::main(&Project::empty().root).unwrap();
}

#[test]
fn a_project_of_the_first_format_builds_to_the_same_bytes() {
    let project = frozen_project("format-1");
    let stored = project.output();
    project.deney(&["check", "--strict", "--allow-commands"]).succeeds();
    std::fs::remove_dir_all(project.root.join("output")).unwrap();
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert!(project.output() == stored);
}

#[test]
fn updating_its_catalog_loses_nothing() {
    let project = frozen_project("format-1");
    project.deney(&["translate", "--allow-commands"]).succeeds();
    project.deney(&["check", "--strict", "--allow-commands"]).succeeds();
    let kept = ["# Absichtlich kurz.", "Ein alter Absatz.", "Die Lebensdauer passt nicht", "Der kleine gewinnt"];
    assert_contains(&project.read("templates/locales/de.po"), &kept);
}

#[test]
fn a_project_of_the_second_format_builds_to_the_same_bytes_and_keeps_its_catalogs() {
    let project = frozen_project("format-2");
    let stored = project.output();
    project.deney(&["check", "--allow-commands"]).succeeds();
    std::fs::remove_dir_all(project.root.join("output")).unwrap();
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert!(project.output() == stored);

    project.deney(&["translate", "--allow-commands"]).succeeds();
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert!(project.output() == stored);
    project.deney(&["site", "--allow-commands"]).succeeds();
    assert_contains(&project.read("site/fr/pages.html"), &["Combien de pages", "The room left over"]);
    assert_contains(&project.read("site/deney/settings/en/threads/2.js"), &["204"]);
}

/// Whether `new` has all that `old` has. An object may have gained members.
fn extends(new: &Json, old: &Json) -> bool {
    match (new, old) {
        (Json::Object(_), Json::Object(old)) => old.iter().all(|(name, old)| extends(&new[name], old)),
        (Json::Array(new), Json::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn its_commands_give_what_they_gave() {
    let project = frozen_project("format-1");
    let recorded = std::fs::read_to_string(repository().join("tests/frozen/commands.json")).unwrap();
    for command in serde_json::from_str::<Vec<Json>>(&recorded).unwrap() {
        let mut arguments = vec!["--quiet", "--allow-commands"];
        arguments.extend(command["arguments"].as_array().unwrap().iter().filter_map(Json::as_str));
        let printed = project.deney(&arguments).exits(command["status"].as_i64().unwrap() as i32).stdout;
        let before = command["stdout"].as_str().unwrap();
        match (serde_json::from_str::<Json>(&printed), serde_json::from_str::<Json>(before)) {
            (Ok(new), Ok(old)) => assert!(extends(&new, &old), "{arguments:?} printed {printed}"),
            _ => assert_eq!(printed, before, "{arguments:?}"),
        }
    }
}
