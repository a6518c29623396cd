//! `init` and `new`.

use crate::support::{Project, assert_contains, files_under};

/// Builds and checks with no warning.
#[track_caller]
fn assert_clean(project: &Project) {
    for command in ["build", "check"] {
        assert_eq!(project.deney(&[command, "--quiet", "--allow-commands"]).succeeds().stderr, "");
    }
}

#[test]
fn a_new_project_builds_at_once_and_new_lessons_take_its_language() {
    for (language, lesson, words) in
        [("en", "first-lesson", "10,000 products"), ("tr", "ilk-ders", "# İlk ders"), ("en-GB", "first-lesson", "63%")]
    {
        let project = Project::empty();
        project.deney(&["init", "--lang", language]).succeeds().prints(&["Next: deney build"]);
        project.deney(&["new", "ölçüm/disk günlüğü", "--model", "persistence"]).succeeds();
        project.deney(&["new", "second"]).succeeds().prints(&["Next: deney build second"]);
        assert_clean(&project);
        assert_contains(&project.read(&format!("output/{language}/{lesson}.md")), &[words, "| ---", ".svg)"]);
        assert_contains(&project.read(&format!("output/{language}/README.md")), &["[Disk günlüğü]", "[Second]"]);
        assert_eq!(project.read(".gitignore"), ".deney/\n/site/\n");
    }
}

#[test]
fn every_model_has_a_starter_in_both_languages() {
    let project = Project::small();
    let listing = project.deney(&["models"]).succeeds().stdout;
    let kinds: Vec<&str> =
        listing.lines().filter_map(|line| line.strip_prefix("model \"")?.strip_suffix('"')).collect();
    assert!(kinds.len() >= 3);
    for (kind, language) in kinds.iter().flat_map(|kind| [(kind, "en"), (kind, "tr")]) {
        project.deney(&["new", &format!("{language}/{kind}"), "--model", kind, "--lang", language]).succeeds();
        assert_contains(
            &project.read(&format!("experiments/{language}/{kind}.toml")),
            &[&format!("kind = \"{kind}\"")],
        );
    }
    project.deney(&["new", "x", "--model", "cahce"]).exits(2).says(&["did you mean `cache`"]);
}

#[test]
fn the_starters_for_arithmetic_data_and_service_build_with_no_warning() {
    let project = Project::small();
    for (kind, language) in ["arithmetic", "data", "service"].into_iter().flat_map(|kind| [(kind, "en"), (kind, "tr")])
    {
        project.deney(&["new", &format!("{kind} {language}"), "--model", kind, "--lang", language]).succeeds();
    }
    std::fs::remove_file(project.root.join("templates/size.md.hbs")).unwrap();
    assert_clean(&project);
    assert_contains(&project.read("output/en/arithmetic en.md"), &["600", "GB", "73", "TB", "19 disks"]);
    assert_contains(&project.read("output/tr/data tr.md"), &["16 iş parçacığında 6,4 kat"]);
    assert_contains(&project.read("output/en/service en.md"), &["share one load", "| shared "]);
}

#[test]
fn init_keeps_prettier_away_from_the_lessons() {
    let project = Project::empty();
    project.deney(&["init", "new"]).succeeds();
    assert_eq!(project.read("new/.prettierignore"), "experiments/\ntemplates/\noutput/\nsite/\n.deney/\n");
    project.write("old/.prettierignore", "/output\nsite/\n");
    project.deney(&["init", "old"]).succeeds().says(&["each of: experiments/, templates/, .deney/"]);
    assert_eq!(project.read("old/.prettierignore"), "/output\nsite/\n");
}

#[test]
#[ignore = "needs python3"]
fn the_command_starter_runs_and_shows_its_script() {
    for language in ["en", "tr"] {
        let project = Project::small();
        let made = project.deney(&["new", "own/my model", "--model", "command", "--lang", language]);
        made.succeeds().prints(&["deney build 'own/my model' --allow-commands"]);
        assert_clean(&project);
        let script = project.read("experiments/own/my model.py");
        assert_contains(&project.read(&format!("output/{language}/own/my model.md")), &[&script]);
    }
}

#[test]
fn init_makes_its_folder_and_leaves_an_ignore_file_alone() {
    let project = Project::empty();
    project.deney(&["init", "new/my course"]).succeeds();
    assert!(project.has("new/my course/templates/first-lesson.md.hbs"));
    project.write("old/.gitignore", "mine\n");
    project.deney(&["-C", "old", "init"]).succeeds().says(&["add the line /site/"]);
    assert_eq!(project.read("old/.gitignore"), "mine\n");
}

#[test]
fn a_refusal_writes_nothing() {
    let project = Project::small();
    project.write("templates/taken.md.hbs", "mine");
    project.write("templates/blocked", "a file where a folder is needed");
    project.write("other/templates/first-lesson.md.hbs", "mine");
    let outside = project.root.parent().unwrap();
    let absolute = outside.join("escaped").display().to_string();
    let before = files_under(outside);
    for (arguments, message) in [
        (&["init"][..], "already has an `experiments` folder"),
        (&["init", "other"], "first-lesson.md.hbs already exists"),
        (&["init", "fresh", "--lang", "de"], "starter text exists in en and tr"),
        (&["init", "fresh", "--lang", "xx"], "unknown language"),
        (&["new", "size"], "experiments/size.toml already exists"),
        (&["new", "taken"], "templates/taken.md.hbs already exists"),
        (&["new", "blocked/lesson"], "nothing was written"),
        (&["new", "../../escaped"], "cannot be a lesson's name"),
        (&["new", &absolute], "cannot be a lesson's name"),
        (&["new", ".hidden"], "cannot be a lesson's name"),
        (&["new", "a\"b"], "cannot be a lesson's name"),
        (&["new", ""], "cannot be a lesson's name"),
        (&["new", "readme"], "is kept for"),
        (&["new", "partials/x"], "is kept for"),
    ] {
        project.deney(arguments).exits(2).says(&[message]);
    }
    assert_eq!(files_under(outside), before);
    assert!(!project.has("fresh") && !project.has("experiments/blocked") && !project.has("other/experiments"));
}
