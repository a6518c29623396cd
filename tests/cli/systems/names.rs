//! Names that some system can't hold. Only Linux can make the files that most of these tests need.

use crate::support::{Project, files_under};

#[test]
fn new_refuses_them_and_writes_nothing() {
    let project = Project::small();
    project.deney(&["new", "ölçüm/a"]).succeeds();
    let before = files_under(&project.root);
    for (name, reason) in [
        ("aux", "Windows keeps the name `aux` for a device"),
        ("Con.v2", "Windows keeps the name `Con` for a device"),
        ("lpt1/a", "Windows keeps the name `lpt1` for a device"),
        ("Index", "can't tell `Index.html` from `index.html`"),
        ("Size", "can't tell `experiments/Size.toml` from `experiments/size.toml`"),
        ("ÖLÇÜM/b", "can't tell `experiments/ÖLÇÜM` from `experiments/ölçüm`"),
    ] {
        project.deney(&["new", name]).exits(2).says(&["won't work on every system", reason]);
    }
    assert_eq!(files_under(&project.root), before);
    for name in ["index", "auxiliary", "sınır", "sinir", "ölçüm/Index"] {
        project.deney(&["new", name]).succeeds();
    }
}

#[test]
fn no_language_has_the_name_of_a_device() {
    let project = Project::small();
    for tag in ["aux", "con", "nul", "prn"] {
        project.deney(&["translate", tag]).exits(2).says(&["unknown language"]);
    }
}

#[test]
fn two_charts_that_differ_in_case_are_refused_at_the_second() {
    let project = Project::small();
    let twin = "[charts.Size]\ngrid = \"size\"\nx = \"capacity\"\ny = \"misses\"\n\n[values]";
    project.edit("experiments/size.toml", "[values]", twin);
    project.deney(&["build"]).succeeds();
    let before = project.output();
    project.edit("templates/size.md.hbs", "# Yer\n", "# Yer\n\n{{chart \"Size\"}}\n");
    project.deney(&["build"]).exits(2).says(&["can't tell `size.size.svg` from `size.Size.svg`", "size.md.hbs:11"]);
    assert!(project.output() == before);
}

#[test]
fn two_pictures_that_differ_in_case_are_not_published() {
    let project = Project::small();
    project.write("templates/plot.png", "one");
    project.write("templates/Plot.png", "other");
    project.edit("templates/size.md.hbs", "# Yer\n", "# Yer\n\n![a](plot.png) ![b](Plot.png)\n");
    for command in [&["build"][..], &["check"], &["site"], &["export", "--to", "hugo", "book"]] {
        project.deney(command).exits(2).says(&["plot.png won't work on every system", "tr/Plot.png`"]);
    }
    assert!(!project.has("site") && !project.has("book"));
}

#[test]
fn a_rename_in_letter_case_alone_loses_no_file_and_no_record() {
    let project = Project::small();
    project.write("templates/plot.png", "a picture");
    let more = "# Yer\n\n![a](plot.png)\n\nÖnce {{small.misses}}, sonra {{large.misses}} ıska olur.\n";
    project.edit("templates/size.md.hbs", "# Yer\n", more);
    project.deney(&["build"]).succeeds();
    project.deney(&["site"]).succeeds();
    let lock = project.read("templates/size.lock");
    project.edit("templates/size.md.hbs", "plot.png", "Plot.png");
    for (folder, old, new) in [
        ("templates", "size.md.hbs", "Size.md.hbs"),
        ("experiments", "size.toml", "Size.toml"),
        ("templates", "plot.png", "Plot.png"),
    ] {
        // In two steps, since Wine ignores such a rename. For that reason, the lock may keep its old spelling too.
        std::fs::rename(project.root.join(folder).join(old), project.root.join("moving")).unwrap();
        std::fs::rename(project.root.join("moving"), project.root.join(folder).join(new)).unwrap();
    }
    project.deney(&["build"]).succeeds();
    project.deney(&["site"]).succeeds();
    assert_eq!(project.read("templates/Size.lock"), lock);
    let mut files = files_under(&project.root);
    assert_eq!(files.extract_if(.., |file, _| file.ends_with(".lock")).count(), 1);
    for file in ["output/tr/Size.md", "output/tr/Plot.png", "site/tr/Size.html", "site/tr/Plot.png"] {
        assert!(files.contains_key(file), "{file}");
    }
    assert_eq!(files.keys().find(|file| file.contains("/size.") || file.contains("/plot.")), None);
}

#[cfg(target_os = "linux")]
mod on_a_disk_that_holds_any_name {
    use crate::support::{BODY, EXPERIMENT, FRONT_MATTER, Project, assert_contains};

    fn add_lesson(project: &Project, name: &str) {
        project.write(&format!("experiments/{name}.toml"), EXPERIMENT);
        project.write(&format!("templates/{name}.md.hbs"), format!("{FRONT_MATTER}{BODY}"));
    }

    #[test]
    fn such_a_lesson_is_refused_with_the_reason_and_the_others_are_built() {
        for (name, reason) in [
            ("aux", "keeps the name `aux`"),
            ("NUL.old", "keeps the name `NUL`"),
            ("com1/a", "keeps the name `com1`"),
            ("why?", "allows no `?`"),
            ("part 1: a", "allows no `:`"),
            ("a\\b", "allows no `\\`"),
            ("etc.", "drops the dot or space at the end of `etc.`"),
            ("notes /a", "drops the dot or space at the end of `notes `"),
            ("Index", "can't tell `Index.html` from `index.html`"),
            ("ſize", "can't tell `ſize.md.hbs` from `size.md.hbs`"),
        ] {
            let project = Project::small();
            add_lesson(&project, name);
            let outcome = project.deney(&["build"]).exits(2);
            let outcome = outcome.says(&[&format!("templates/{name}.md.hbs won't work on every system"), reason]);
            assert_eq!(outcome.stderr.matches("error:").count(), 1, "{}", outcome.stderr);
            let files = ["data/size.json", "tr/README.md", "tr/size.md", "tr/size.size.svg"];
            assert_eq!(Vec::from_iter(project.output().into_keys()), files);
            project.deney(&["site"]).exits(2).says(&[reason]);
        }
    }

    #[test]
    fn so_are_twins_an_experiment_a_partial_and_a_picture() {
        let cases: [(&[&str], &str); 5] = [
            (&["templates/Size.md.hbs"], "can't tell `size.md.hbs` from `Size.md.hbs`"),
            (&["templates/A/x.md.hbs", "templates/a/y.md.hbs"], "can't tell `a` from `A`"),
            (&["templates/é.md.hbs", "templates/e\u{301}.md.hbs"], "differ only in their Unicode form"),
            (&["experiments/prn.toml"], "experiments/prn.toml won't work"),
            (&["templates/partials/con.hbs"], "templates/partials/con.hbs won't work"),
        ];
        for (files, message) in cases {
            let project = Project::small();
            files.iter().for_each(|file| project.write(file, if file.ends_with(".hbs") { FRONT_MATTER } else { "" }));
            project.deney(&["build"]).exits(2).says(&[message]);
        }
        let project = Project::with(EXPERIMENT, "![a](shots/10:15.png)\n");
        project.write("templates/shots/10:15.png", "");
        project.deney(&["build"]).exits(2).says(&["allows no `:`", "size.md.hbs:5"]);
    }

    /// The release before these names were refused would build them.
    #[test]
    fn a_stored_lesson_loses_nothing_and_is_whole_again_once_it_is_renamed() {
        let project = Project::small();
        project.deney(&["translate", "de"]).succeeds();
        project.edit("templates/locales/de.po", "msgid \"Yer\"\nmsgstr \"\"", "msgid \"Yer\"\nmsgstr \"Platz\"");
        let rename = |from: &str, to: &str| {
            for file in ["experiments/@.toml", "templates/@.md.hbs"] {
                let [from, to] = [from, to].map(|name| project.root.join(file.replace('@', name)));
                std::fs::rename(from, to).unwrap();
            }
        };
        project.deney(&["build"]).succeeds();
        rename("size", "aux");
        let stored = project.output();
        for (file, bytes) in stored.iter().filter(|(file, _)| file.contains("/size.")) {
            std::fs::remove_file(project.root.join("output").join(file)).unwrap();
            let text = String::from_utf8_lossy(bytes).replace("/size.", "/aux.");
            project.write(&format!("output/{}", file.replace("/size.", "/aux.")), text);
        }
        let own_files = || project.output().into_iter().filter(|(file, _)| file.contains("/aux.")).collect::<Vec<_>>();
        let before = own_files();
        project.deney(&["build", "--force"]).exits(2).says(&["rename its template and its experiment"]);
        assert!(before.len() == 5 && own_files() == before);
        assert_eq!(project.json(&["aux"])["values"]["large"]["misses"], 10);
        project.deney(&["translate"]).succeeds();

        rename("aux", "helper");
        project.deney(&["build", "--force"]).succeeds();
        assert_contains(&project.read("output/de/helper.md"), &["Platz"]);
        assert!(own_files().is_empty() && project.has("templates/helper.lock"));
    }

    #[test]
    fn adopt_makes_a_name_that_works() {
        let project = Project::small();
        for (file, name) in [("aux", "aux-lesson"), ("Index", "index"), ("why: so?", "why-so")] {
            project.write(&format!("old/{file}.md"), format!("{FRONT_MATTER}Söz.\n"));
            project.deney(&["adopt", &format!("old/{file}.md")]).succeeds();
            assert!(project.has(&format!("templates/{name}.md.hbs")), "{name}");
        }
        project.deney(&["adopt", "old/aux.md", "--name", "SIZE"]).exits(2).says(&["can't tell"]);
        project.deney(&["site"]).succeeds();
    }
}
