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
        ("a\nb[^none] c[^d]\n\n[^d]: e\n", 0, "size.md.hbs:6:2", "there is no footnote `[^none]`"),
        ("a\n\n{% comment %}\nb\n", 0, "size.md.hbs:7:1", "comment is not closed"),
        ("a\nb {small.misses} c\n", 0, "size.md.hbs:6:3", "two on each side: {{small.misses}}"),
        ("a\n$5, %{ keys } c\n\n$x$\n", 0, "size.md.hbs:6:6", "single braces"),
        ("{{#each size}}\n- {misses}\n{{/each}}\n", 0, "size.md.hbs:6:3", "single braces"),
        ("a $5\nb $\\frac{1}{$ c\n", 0, "size.md.hbs:6:3", "braces don't match"),
        ("a\nb \\(x^{2}}\\) c\n", 0, "size.md.hbs:6:3", "braces don't match"),
        ("a\n\n$$\n\\frac{ {{keys}} }{\n$$\n", 0, "size.md.hbs:7:1", "braces don't match"),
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
    let braces = "/users/{id} \\{keys} `{keys}` $x^{keys}$ \\(\\frac {keys} {2}\\) $\\left\\{ \\frac{{{keys}}}{2} \\right.$ \
                  $\\frac{1 + {{keys}}}{2}$ $\\sqrt\\{{a}}$ $5 {a_b $6\n\n$$\n\\text{if $a$} {keys} \\\\[2pt] b\n$$\n";
    for template in [template, braces] {
        let outcome = Project::with(EXPERIMENT, template).deney(&["build"]).succeeds();
        assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    }
}

#[test]
fn a_mistyped_tag_is_one_error_at_its_own_line() {
    let cases = [
        ("{{claim \"room_helps\"}}a\nb{{/claim}}", "needs a `#`"),
        ("{{if keys}}a\n{{else}}\nb{{/if}}", "write {{#if keys}}…{{/if}}"),
        ("{{#if keys}}{{each size}}\na{{/each}}\n{{/if}}", "`each` opens a block"),
        ("{{! a note", "comment is not closed"),
        ("{{! a note }\nb", "comment is not closed"),
        ("{{!-- a note", "end it with `--}}`"),
        ("{{!-- a note\n\nb {{!-- c --}}", "end it with `--}}`"),
        ("{{#claim “room_helps”}}a\nb{{/claim}}", "curly quotes"),
        ("{{table \"size”}}", "curly quotes"),
        ("{{table „size“}}", "curly quotes"),
        ("{{> ‘a’}}", "curly quotes"),
        ("{{plural keys one=“a b” other=“c”}}", "curly quotes"),
    ];
    for (typed, message) in cases {
        let template = format!("a\n\n{typed}\n\n{{{{#claim \"room_helps\"}}}}{{{{keys}}}}{{{{/claim}}}}\n");
        let outcome =
            Project::with(EXPERIMENT, &template).deney(&["build"]).exits(2).says(&["size.md.hbs:7:", message]);
        assert_eq!(outcome.stderr.matches("size.md.hbs:").count(), 1, "{}", outcome.stderr);
    }
    Project::with(EXPERIMENT, "{{! a note\n").deney(&["build"]).exits(2).says(&["hbs:5:1", "comment is not closed"]);
    let sound = "{{!-- {{keys}} {{! a }} --}}{{! “a” }}{{plural keys one=\"“a”\" other='b’s “c”'}}\n";
    Project::with(EXPERIMENT, sound).deney(&["build"]).succeeds();
}

#[test]
fn a_number_with_a_unit_or_a_sum_is_explained() {
    let cases = [
        ("5s", "can't have a unit, as `s`"),
        ("1.5 MB # a", "can't have a unit, as `MB`"),
        ("[1, 20ms]", "can't have a unit, as `ms`"),
        ("{ a = 10k/s }", "can't have a unit, as `k/s`"),
        ("60 * 60", "write \"= 60 * 60\""),
    ];
    for (value, message) in cases {
        let experiment = EXPERIMENT.replacen("keys = 10", &format!("keys = 10\nttl_s = {value}"), 1);
        Project::with(&experiment, "a\n").deney(&["build"]).exits(2).says(&["size.toml:3:", message]);
    }
}
