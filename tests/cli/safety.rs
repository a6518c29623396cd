//! Links and look-alike names make us read, write or remove nothing that we shouldn't.

use std::os::unix::fs::symlink;

use crate::support::{EXPERIMENT, FRONT_MATTER, Project, assert_contains};

const PRIVATE: &str = "# private\n";

/// Puts a link to a file outside the project in the place of `file`.
fn link_outside(project: &Project, file: &str, target: &str) {
    project.write(&format!("../{target}"), PRIVATE);
    project.write(file, "");
    std::fs::remove_file(project.root.join(file)).unwrap();
    symlink(project.root.with_file_name(target), project.root.join(file)).unwrap();
}

#[test]
fn a_link_in_place_of_a_generated_file_is_never_written_through() {
    let project = Project::small();
    link_outside(&project, "output/tr/size.md", "notes.md");
    project.deney(&["build"]).exits(1).says(&["output/tr/size.md is a link"]);
    project.deney(&["build", "--force"]).succeeds();
    assert_eq!(project.read("../notes.md"), PRIVATE);
    assert_contains(&project.read("output/tr/size.md"), &["İsabet"]);
}

#[test]
fn a_link_among_the_stored_results_is_never_written_through() {
    let project = Project::small();
    project.deney(&["build"]).succeeds();
    for file in crate::support::files_under(&project.root.join(".deney")).keys() {
        link_outside(&project, &format!(".deney/{file}"), "notes.txt");
    }
    project.deney(&["build"]).succeeds();
    assert_eq!(project.read("../notes.txt"), PRIVATE);

    std::fs::remove_dir_all(project.root.join(".deney/results")).unwrap();
    std::fs::create_dir(project.root.with_file_name("folder")).unwrap();
    symlink("../../folder", project.root.join(".deney/results")).unwrap();
    project.deney(&["build"]).succeeds().says(&["is a link"]);
    assert_eq!(project.root.with_file_name("folder").read_dir().unwrap().count(), 0);
}

#[test]
fn a_source_may_link_outside_only_to_its_own_kind() {
    for (file, command) in [
        ("templates/partials/end.hbs", "build"),
        ("templates/other.md.hbs", "build"),
        ("templates/locales/de.po", "translate"),
    ] {
        let project = Project::with(EXPERIMENT, "Son.\n");
        link_outside(&project, file, "id_rsa");
        project.deney(&[command]).exits(2).says(&[file, "outside the project"]);
        assert_eq!(project.read("../id_rsa"), PRIVATE);
    }
    let project = Project::with(EXPERIMENT, "Son.\n\n{{> end}}\n");
    link_outside(&project, "templates/partials/end.hbs", "linked.hbs");
    link_outside(&project, "templates/locales/de.po", "linked.po");
    project.deney(&["translate"]).succeeds();
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/tr/size.md"), &[PRIVATE]);
    assert_contains(&project.read("../linked.po"), &["Son."]);
    assert!(project.root.join("templates/locales/de.po").is_symlink());
}

#[test]
fn a_linked_output_is_written_to_and_nothing_is_removed_there() {
    for (link, target, lesson) in [("output", "../public", "../public/tr"), ("output/tr", "../../public", "../public")]
    {
        let project = Project::small();
        project.write("../public/.keep", "");
        std::fs::create_dir_all(project.root.join(link).parent().unwrap()).unwrap();
        symlink(target, project.root.join(link)).unwrap();
        project.write("templates/old.md.hbs", FRONT_MATTER);
        project.deney(&["build"]).succeeds();
        std::fs::remove_file(project.root.join("templates/old.md.hbs")).unwrap();
        project.deney(&["build"]).succeeds().says(&["output/tr/old.md", "outside the project"]);
        assert!(project.has(&format!("{lesson}/old.md")) && project.has(&format!("{lesson}/size.md")));
        assert!(!project.read(&format!("{lesson}/README.md")).contains("old.md"));
    }
}

#[test]
fn a_language_linked_within_the_project_loses_its_removed_lessons() {
    let project = Project::small();
    project.write("public/.keep", "");
    std::fs::create_dir(project.root.join("output")).unwrap();
    symlink("../public", project.root.join("output/tr")).unwrap();
    project.write("templates/old.md.hbs", FRONT_MATTER);
    project.deney(&["build"]).succeeds();
    std::fs::remove_file(project.root.join("templates/old.md.hbs")).unwrap();
    project.deney(&["build"]).succeeds().says(&["removed output/tr/old.md"]);
}

#[test]
fn a_file_that_cannot_be_read_is_an_error() {
    let project = Project::small();
    // Permissions don't stop root, but a folder can't be read as a file by anyone.
    project.write("output/tr/size.md/mine", "");
    project.deney(&["build", "--force"]).exits(2).says(&["output/tr/size.md cannot be read"]);
}

#[cfg(target_os = "linux")]
#[test]
fn two_files_with_one_name_are_an_error_and_either_form_names_a_lesson() {
    let (composed, apart) = ("ölçü", "o\u{308}lc\u{327}u\u{308}");
    let project = Project::empty();
    project.write(&format!("experiments/{apart}.toml"), EXPERIMENT);
    project.write(&format!("templates/{composed}.md.hbs"), format!("{FRONT_MATTER}{}", crate::support::BODY));
    for (command, name) in [("build", apart), ("build", composed), ("run", apart), ("check", apart)] {
        project.deney(&[command, name]).succeeds();
    }
    project.write(&format!("templates/{apart}.md.hbs"), FRONT_MATTER);
    project.deney(&["build"]).exits(2).says(&["Unicode form"]);

    let project = Project::small();
    project.write("experiments/size.TOML", "");
    project.deney(&["build"]).exits(2).says(&["size.TOML", "size.toml", "same name"]);
}
