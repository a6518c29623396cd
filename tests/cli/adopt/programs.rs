//! Which blocks become files and programs, and what happens when a program doesn't print what was pasted.

use super::{adopt, adopted, bare_project, built, last_line, printing};
use crate::support::{Project, assert_contains, files_under, replaced};

#[test]
fn no_program_runs_without_permission() {
    let project = bare_project();
    let trace = project.root.join("ran");
    project.write(
        "old.md",
        format!("```sh\n# a.sh\ntouch '{}'; echo hits 12\n```\n\n```\nhits 12\n```\n", trace.display()),
    );
    project.deney(&["adopt", "old.md", "--lang", "en"]).exits(2).says(&["bash a.sh", "--allow-commands", "old.md:7"]);
    assert_eq!(files_under(&project.root).into_keys().collect::<Vec<_>>(), ["old.md"]);
}

#[test]
fn a_program_that_prints_other_numbers_now_is_reported_and_the_prose_follows_it() {
    let lesson = printing("hits: 4817\nmisses: 1183\nloads: 377", "4,817 hits, 1,183 misses and 377 loads.");
    let project = bare_project();
    adopt(&project, &replaced(&lesson, "hits: 4817\nmisses: 1183\nloads: 377", "hits: 5001\nmisses: 1183"), "en")
        .exits(1)
        .says(&["no longer prints this", "pasted: hits: 4817", "now:    hits: 5001"])
        .prints(&["the program now prints 5001", "no longer prints its line", "but for what its programs now print"]);
    assert_eq!(last_line(&built(&project, "en")), "5,001 hits, 1,183 misses and 377 loads.");
}

#[test]
fn a_program_that_fails_stays_typed_and_the_others_are_adopted() {
    let broken = "```sh\n# broken.sh\necho 'no such table' >&2; exit 3\n```\n\n```\nrows: 9917\n```\n\n";
    let project = bare_project();
    adopt(&project, broken, "en").exits(2).says(&["did not run", "no such table", "nothing was written"]);
    assert!(!project.has("templates"));

    let lesson = broken.to_owned() + &printing("hits: 4817", "4,817 hits of 9,917 rows.");
    adopt(&project, &lesson, "en").exits(1).says(&["`bash broken.sh` did not run"]);
    assert_contains(&project.read("templates/lesson.md.hbs"), &["rows: 9917", "{{hits}} hits of 9,917 rows."]);
    assert_eq!(super::body(&built(&project, "en")), super::body(&lesson));
}

#[test]
fn a_file_that_is_shown_again_keeps_both_versions() {
    let lesson = "```sh\n# size.sh\nSIZE=4817\n```\n\n```sh\n# main.sh\n. ./size.sh; echo \"size: $SIZE\"\n```\n\n\
        ```\nsize: 4817\n```\n\n```sh\n# size.sh, larger\nSIZE=9634\n```\n\n```\nsize: 9634\n```\n\nFrom 4,817 to 9,634.\n";
    let (project, _) = adopted(lesson, "en");
    assert_eq!(
        files_under(&project.root.join("experiments/lesson/version-2")).into_keys().collect::<Vec<_>>(),
        ["size.sh.hbs"]
    );
    project.edit("experiments/lesson.toml", "size_2 = 9634", "size_2 = 9999");
    assert_eq!(last_line(&built(&project, "en")), "From 4,817 to 9,999.");
}

#[test]
fn data_files_commands_and_blocks_that_only_look_like_files() {
    let lesson = "```js\n// console.log prints it\n```\n\n```sh\n# ../up.sh\necho no\n```\n\n\
        ```toml\n# settings.toml\nlimit = 3\n```\n\n```csv\n# data/rows.csv\nlru,4817\nfifo,1183\n```\n\n\
        > ```sh\n> # count.sh\n> cat data/rows.csv\n> echo scratch > scratch.txt\n> ```\n\n\
        ```bash\nfalse # installs things\nsh count.sh | sort\n```\n\n~~~text title=\"Output\"\nfifo,1183\nlru,4817\n\n~~~\n\n\
        LRU has 4,817.\n";
    let (project, outcome) = adopted(lesson, "en");
    outcome.says(&["`../up.sh` is hidden or outside"]);
    assert_eq!(project.read("programs/lesson/data/rows.csv"), "lru,4817\nfifo,1183\n");
    project.edit("programs/lesson/data/rows.csv", "4817", "5001");
    assert_eq!(last_line(&built(&project, "en")), "LRU has 5,001.");
}

#[test]
fn a_name_with_a_folder_keeps_the_files_together() {
    let project = bare_project();
    project.write("old.md", printing("hits: 4817", "4,817 hits."));
    project.deney(&["adopt", "old.md", "--lang", "en", "--name", "ölçüm/ilk ders", "--allow-commands"]).succeeds();
    project.edit("experiments/ölçüm/ilk ders/show.sh", "4817", "12");
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert_eq!(last_line(&project.read("output/en/ölçüm/ilk ders.md")), "12 hits.");
}

#[test]
fn output_that_pasting_has_respaced_or_decomposed_is_still_the_programs() {
    let lesson = printing("ölçü  sayı: 4817", "Sayı 4.817 olur.");
    let project = bare_project();
    adopt(&project, &replaced(&lesson, "```\nölçü  sayı", "```\no\u{308}lçü\u{a0}sayı"), "tr")
        .succeeds()
        .prints(&["1 bound"]);
    assert_eq!(super::body(&built(&project, "tr")), super::body(&lesson));
}

#[test]
fn a_program_can_read_the_file_of_the_one_before() {
    let step = |number: usize| {
        let script = format!("# step{number}.sh\nprintf {number} >> steps.txt; echo \"steps $(cat steps.txt)\"");
        format!("```sh\n{script}\n```\n\n```\nsteps {}\n```\n", &"1234"[..number])
    };
    let project = Project::small();
    project.write("old.md", format!("---\ntitle: Steps\nlanguage: en\n---\n{}", [1, 2, 3, 4].map(step).join("\n")));
    project.deney(&["adopt", "old.md", "--allow-commands"]).succeeds();
    assert_eq!(project.json(&["old", "--allow-commands", "--jobs", "4"])["programs"]["step4"], "steps 1234\n");
}

#[test]
fn a_lesson_that_shows_a_failure_is_adopted() {
    let lesson = "```sh\n# fail.sh\necho \"rows: $((4816 + 1))\"; echo 'no such table' >&2; exit 3\n```\n\n\
        ```\nrows: 4817\nno such table\n```\n\nIt stops after 4,817 rows.\n";
    let (project, _) = adopted(lesson, "en");
    assert_contains(&project.read("experiments/lesson.toml"), &["stderr = true\nexit_status = 3"]);
    assert_eq!(last_line(&project.read("templates/lesson.md.hbs")), "It stops after {{rows}} rows.");
}

#[test]
#[ignore = "needs python3"]
fn python_blocks_with_no_name_run_as_in_a_notebook() {
    let lesson = "```python\nweight_kg = 60.0\n```\n\n```python\nprint('grams:', weight_kg * 1003)\n```\n\n\
        ```output\ngrams: 60180.0\n```\n\n```python\nweight_kg / 8\n```\n\n```output\n7.5\n```\n\n\
        ```python\nprint(height)\n```\n\n```error\n----> 1 print(height)\n\nNameError: name 'height' is not defined\n```\n\n\
        That is 60,180 grams.\n";
    let (project, _) = adopted(lesson, "en");
    project.edit("experiments/lesson.toml", "weight_kg = 60", "weight_kg = 64");
    assert_contains(
        &built(&project, "en"),
        &["weight_kg = 64.0", "\n8.0\n", "----> 1 print(height)", "is 64,192 grams"],
    );
}

#[test]
fn an_output_that_no_file_gives_is_pointed_out() {
    let (_, outcome) = adopted("```js\nconsole.log(1 + 1)\n```\n\n```output\n2\n```\n", "en");
    outcome.says(&["this output stays as it is typed", "as in `// demo.mjs`"]);
}

#[test]
fn a_lesson_is_adopted_again_until_the_author_edits_its_files() {
    let broken = "```sh\n# count.sh\nexit 3\n```\n\n```\nrows: 9917\n```\n\n".to_owned();
    let (project, lesson) = (bare_project(), broken + &printing("hits: 4817", "4,817 hits of 9,917 rows."));
    adopt(&project, &lesson, "en").exits(1).says(&["run `adopt` again"]);
    built(&project, "en");

    let mended = replaced(&lesson, "exit 3", "LAST=9916\necho \"rows: $((LAST + 1))\"");
    adopt(&project, &mended, "en").succeeds();
    assert_eq!(last_line(&project.read("templates/lesson.md.hbs")), "{{hits}} hits of {{rows}} rows.");
    assert!(!project.has("experiments/lesson/count.sh"));

    project.edit("templates/lesson.md.hbs", "hits of", "hits in");
    adopt(&project, &mended, "en").exits(2).says(&["templates/lesson.md.hbs has been edited since"]);
    assert_contains(&project.read("templates/lesson.md.hbs"), &["hits in"]);
}
