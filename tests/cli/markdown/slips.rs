//! Slips of the hand get a message at their line.

use crate::support::{EXPERIMENT, Project};

#[test]
fn a_slip_is_reported_at_its_line() {
    let cases = [
        ("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\n", 2, "size.md.hbs:6:1", "conflict markers"),
        ("a\n\n>>>>>>> other\n", 2, "size.md.hbs:7:1", "conflict markers"),
        ("a\nb {keys}} c\n", 0, "size.md.hbs:6:", "closes nothing"),
        ("a\nb {{keys}}} c\n", 0, "size.md.hbs:6:", "closes nothing"),
        ("a\nb keys}} c\n", 0, "size.md.hbs:6:", "closes nothing"),
        ("a\n\n<!-- b\n\nc\n", 0, "size.md.hbs:7:1", "comment is not closed"),
        ("a <!-- b\n\nc\n\n<!-- d -->\n", 0, "size.md.hbs:5:3", "comment is not closed"),
        ("a\n\n```js\nb\n\nc\n", 0, "size.md.hbs:7:1", "code block is not closed"),
        ("```js\nb\n\nc\n\n```py\nd\n```\n", 0, "size.md.hbs:5:1", "code block is not closed"),
        ("!!! tip\n\n    ~~~\n    b\n\nc\n", 0, "size.md.hbs:7:5", "code block is not closed"),
    ];
    for (template, status, place, message) in cases {
        let outcome = Project::with(EXPERIMENT, template).deney(&["build"]).exits(status).says(&[place, message]);
        assert_eq!(outcome.stderr.matches(message).count(), 1, "{}", outcome.stderr);
    }
}

#[test]
fn what_only_looks_like_a_slip_is_left_alone() {
    let template = "Başlık\n=======\n\n```\n<<<<<<< HEAD\n=======\n>>>>>>> b\n{a}} <!--\n```\n\n`}}` `<!--` \\<!-- \\{{a}} \
                    $x_{a_{b}}$ {a: {b: {{keys}} }}\n\n````md\n```js\n```\n````\n\n> ```\n> a\n> ```\n\n\
                    <script>\nif (a) { if (b) {\n\n}} // <!--\n</script>\n\n<!-- a -->\n";
    let outcome = Project::with(EXPERIMENT, template).deney(&["build"]).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
}
