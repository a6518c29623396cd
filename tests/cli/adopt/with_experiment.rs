//! `adopt --experiment`.

use super::{body, last_line};
use crate::support::{EXPERIMENT, Project, assert_contains, replaced};

const OLD: &str = "---\nlanguage: tr\n---\n```\nkapasite  ıska  isabet\n       5  2345    %0,0\n      20    10   %99,6\n```\n\n\
    İki boyut var. Küçüğü 2.345 ıska verir, büyüğü on ıska, isabet yüzde 99,6'dır, yani 0,9957.\n";

fn project() -> Project {
    let project = Project::empty();
    project.write("experiments/size.toml", replaced(EXPERIMENT, "reads = 2000", "reads = 2345"));
    project.write("old.md", OLD);
    project
}

#[test]
fn prose_and_a_pasted_table_follow_the_experiment() {
    let project = project();
    project.deney(&["adopt", "old.md", "--experiment", "size"]).succeeds().prints(&["{{base.small.misses}}"]);
    project.deney(&["build"]).succeeds();
    assert_eq!(body(&project.read("output/tr/old.md")), body(OLD));

    project.edit("experiments/size.toml", "reads = 2345", "reads = 1250");
    project.edit("experiments/size.toml", "keys = 10", "keys = 12");
    project.deney(&["build"]).succeeds();
    assert_contains(
        &project.read("output/tr/old.md"),
        &[
            "5  1250 ",
            "20    12   %99,0",
            "İki boyut var. Küçüğü 1.250 ıska verir, büyüğü on iki ıska, isabet yüzde 99,0'dır, yani 0,9904.",
        ],
    );
}

#[test]
fn an_experiment_of_the_lessons_own_name_is_left_as_it_is() {
    let project = project();
    let experiment = project.read("experiments/size.toml");
    project
        .deney(&["adopt", "old.md", "--name", "size"])
        .exits(2)
        .says(&["experiments/size.toml already exists", "--experiment"]);
    project.deney(&["adopt", "old.md", "--name", "size", "--experiment", "size"]).succeeds();
    assert_eq!(project.read("experiments/size.toml"), experiment);
    assert_contains(
        last_line(&project.read("templates/size.md.hbs")),
        &["{{small.misses}} ıska", "{{bare large.hit_ratio}}"],
    );
    project.deney(&["build"]).succeeds();
    assert_eq!(body(&project.read("output/tr/size.md")), body(OLD));
}
