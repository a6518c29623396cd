//! The course that the repository ships.

use crate::support::{Project, assert_contains, files_under, repository};

#[test]
fn it_builds_to_the_committed_bytes_on_any_number_of_threads() {
    let committed = files_under(&repository().join("output"));
    for jobs in ["1", "8"] {
        let project = Project::shipped();
        let outcome = project.deney(&["build", "--quiet", "--jobs", jobs]).succeeds();
        assert_eq!(outcome.stderr, "");
        let built = project.output();
        assert_eq!(built.keys().collect::<Vec<_>>(), committed.keys().collect::<Vec<_>>());
        for (file, bytes) in built {
            assert!(
                String::from_utf8_lossy(&committed[&file]).replace("\r\n", "\n").as_bytes() == bytes,
                "{file} differs"
            );
        }
    }
}

#[test]
fn an_ordinary_edit_reaches_all_three_languages_and_a_large_one_breaks_a_claim() {
    let project = Project::shipped();
    project.edit("experiments/refresh-ahead.toml", "ttl_s = 5", "ttl_s = 8");
    project.deney(&["build"]).succeeds();
    let misses = project.json(&["refresh-ahead"])["values"]["off"]["misses"].as_u64().unwrap();
    assert_ne!(misses, 57_815);
    for (language, separator) in [("tr", '.'), ("en", ','), ("de", '.')] {
        let lesson = project.read(&format!("output/{language}/refresh-ahead.md"));
        assert_contains(&lesson, &[&format!("{}{separator}{:03}", misses / 1000, misses % 1000)]);
    }
    let table = project.deney(&["translate"]).succeeds().stdout;
    assert!(table.lines().skip(2).all(|row| row.contains("|     0 |       0 |") && row.ends_with(" 0 |")), "{table}");

    let before = project.output();
    project.edit("experiments/refresh-ahead.toml", "capacity = 2000", "capacity = 2000\nwrite_policy = \"back\"");
    let says = ["the claim `writes_reach_store` is false", "templates/refresh-ahead.md.hbs:"];
    project.deney(&["build"]).exits(1).says(&says);
    assert!(project.output() == before);
}

#[test]
fn its_experiments_fit_the_editor_schema_and_a_misspelt_one_does_not() {
    let project = Project::shipped();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler
        .add_resource("urn:deney", serde_json::from_str(&project.deney(&["schema"]).succeeds().stdout).unwrap())
        .unwrap();
    let schema = compiler.compile("urn:deney", &mut schemas).unwrap();
    let validate =
        |text: &str| schemas.validate(&toml::from_str(text).unwrap(), schema).map_err(|error| format!("{error:#}"));
    let files = files_under(&project.root.join("experiments"));
    for file in files.keys().filter(|file| file.ends_with(".toml")) {
        assert_eq!(validate(&project.read(&format!("experiments/{file}"))), Ok(()), "{file}");
    }
    let valid = project.read("experiments/refresh-ahead.toml");
    for (from, to) in [
        ("capacity = ", "capacty = "),
        ("\"bursty\"", "\"burst\""),
        ("capacity = ", "capacity = -"),
        ("decimals", "decimal"),
    ] {
        assert!(validate(&valid.replacen(from, to, 1)).is_err(), "{to}");
    }
}
