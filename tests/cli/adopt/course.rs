//! Several lessons at once, which build on each other.

use super::{bare_project, body, printing};
use crate::support::{Outcome, Project, assert_contains, files_under};

const LESSONS: [(&str, &str); 3] = [
    ("old/README.md", include_str!("course/README.md")),
    ("old/two looks, one choice.md", include_str!("course/two looks, one choice.md")),
    ("old/retries.md", include_str!("course/retries.md")),
];

fn adopt(project: &Project, lessons: &[(&str, &str)]) -> Outcome {
    lessons.iter().for_each(|(file, text)| project.write(file, text));
    let files = lessons.iter().map(|(file, _)| *file);
    project.deney(&["adopt", "--allow-commands", "--lang", "en"].into_iter().chain(files).collect::<Vec<_>>())
}

#[test]
fn lessons_keep_their_order_their_words_and_their_links() {
    let project = bare_project();
    let outcome = adopt(&project, &LESSONS).succeeds().prints(&["each old lesson word for word", "build --allow"]);
    assert!(outcome.stdout.starts_with("Still typed:\n  templates/retries.md.hbs"), "{}", outcome.stdout);
    let locks = files_under(&project.root.join("templates"));
    project.deney(&["build", "--allow-commands"]).succeeds();
    project.deney(&["check", "--allow-commands", "--deny-warnings"]).succeeds();
    assert_eq!(files_under(&project.root.join("templates")), locks);

    assert_contains(&project.read("output/en/README.md"), &["1. [Jobs at random]", "2. [Two looks]", "3. [Calls that"]);
    for (name, (_, old)) in ["introduction", "two-looks-one-choice", "retries"].into_iter().zip(LESSONS) {
        let old = old.replace("README.md", "introduction.md").replace("two looks, one choice", "two-looks-one-choice");
        assert_eq!(body(&project.read(&format!("output/en/{name}.md"))), body(&old));
    }
}

#[test]
fn an_edit_of_the_first_lesson_reaches_those_that_load_its_files_or_quote_it() {
    let project = bare_project();
    adopt(&project, &LESSONS).succeeds();
    project.edit("experiments/introduction.toml", "most_workers = 16", "most_workers = 12");
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert_contains(
        &project.read("output/en/two-looks-one-choice.md"),
        &["the busiest of 12 workers got 114 jobs", "The longest queue has 102 jobs"],
    );

    project.edit("experiments/introduction/dice.sh.hbs", "/ 65536", "/ 4096");
    project.deney(&["build", "--allow-commands", "--draft"]).succeeds();
    let retries = project.read("output/en/retries.md");
    assert!(!retries.contains("139") && retries.contains("Section 16 of the handbook says what to do, in 57 words"));
}

#[test]
fn a_number_that_a_lessons_own_program_has_twice_is_no_earlier_lessons() {
    let first = "# One\n\n```sh\n# one.sh\nREQUESTS=250\necho \"bytes: $((REQUESTS * 17))\"\n```\n\n```\nbytes: 4250\n```\n\n\
        We send 250 requests.\n";
    let second = "# Two\n\n```sh\n# two.sh\nKEYS=250\nSLOTS=250\necho \"cells: $((KEYS * SLOTS))\"\n```\n\n```\ncells: 62500\n```\n\n\
        The previous lesson had requests. Now there are 250 of each, and it has 62,500 cells.\n";
    let project = bare_project();
    adopt(&project, &[("old/one.md", first), ("old/two.md", second)]).succeeds();
    assert_contains(&project.read("templates/two.md.hbs"), &["there are 250 of each"]);
}

#[test]
fn a_lesson_that_others_build_on_is_adopted_again_only_with_them() {
    let project = bare_project();
    adopt(&project, &LESSONS).succeeds();
    adopt(&project, &LESSONS[..1]).exits(2).says(&["builds on it", "together"]);
    adopt(&project, &LESSONS).succeeds();
}

#[test]
fn a_lesson_that_fails_stops_no_other_and_folders_become_names() {
    let (project, working) = (bare_project(), printing("hits: 4817", "4,817 hits."));
    let broken = "```sh\n# a.sh\nexit 3\n```\n\n```\nrows: 9917\n```\n";
    adopt(&project, &[("old/a/lesson.md", broken), ("old/b/lesson.md", &working)]).exits(2).says(&["old/a/lesson.md"]);
    assert!(project.has("templates/b/lesson.md.hbs") && !project.has("templates/a"));
}

#[test]
fn a_file_that_no_earlier_program_ran_is_copied_and_a_mere_command_runs() {
    let project = bare_project();
    let library = "```sh\n# scale.sh\necho \"scaled: $(($1 * 1009))\"\n```\n";
    let (first, second) =
        ("```console\n$ sh scale.sh 3\nscaled: 3027\n```\n", "```console\n$ sh scale.sh 5\nscaled: 5045\n```\n");
    adopt(&project, &[("a.md", library), ("b.md", first), ("c.md", second)]).succeeds();
    project.edit("experiments/b/scale.sh", "1009", "1000");
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert_contains(&project.read("output/en/c.md"), &["scaled: 5000"]);
}

#[test]
fn a_borrowed_file_that_is_missing_or_in_the_way_is_an_error() {
    let project = bare_project();
    project.write("experiments/a/main.sh", "");
    for (borrows, message) in [
        (r#""lib.sh" = "../gone.sh""#, "there is no file `../gone.sh`"),
        (r#""main.sh" = "main.sh""#, "has a `main.sh` of its own"),
        (r#""../lib.sh" = "main.sh""#, "no file in the program's folder"),
    ] {
        let section =
            format!("[programs.main]\nfolder = \"a\"\nrun = [\"sh\", \"main.sh\"]\nborrows = {{ {borrows} }}\n");
        project.write("experiments/a.toml", section);
        project.deney(&["run", "a", "--allow-commands"]).exits(2).says(&[message]);
    }
}

#[test]
fn a_sentence_that_quotes_an_earlier_lesson_takes_no_param_of_its_own() {
    let first = printing("months  payment\n    24  5904.74\n    36  4580.38", "At 36 months the payment is 4,580.38.");
    let second = "In the previous lesson, a loan over 36 months had a payment of 4,580.38.\n\n\
        ```sh\n# early.sh\nMONTHS=36\necho \"saved: $((MONTHS * 217))\"\n```\n\n```\nsaved: 7812\n```\n\nWe save 7,812.\n";
    let project = bare_project();
    adopt(&project, &[("old/loan.md", &first), ("old/early.md", second)]).succeeds();
    project.edit("experiments/early.toml", "months = 36", "months = 24");
    project.deney(&["review", "--accept", "--allow-commands"]).succeeds();
    assert_contains(&project.read("output/en/early.md"), &["over 36 months had a payment of 4,580.38", "save 5,208"]);
}
