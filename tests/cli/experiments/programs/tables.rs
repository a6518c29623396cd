//! What a program prints, as a grid.

use serde_json::json;

use super::{build, shell};
use crate::support::{Project, assert_contains};

const SIZES: &str = r#"
[data.sizes]
program = "demo"
under = "size"
rename = { "cold misses" = "cold" }

[columns]
size = { label = "boyut" }
twice = { value = "= cold * 2" }

[tables.sizes]
columns = ["size", "cold", "twice"]

[values]
picked = "= demo.number('100', column='cold misses')"
of_grid = "= sizes.at(size=100).cold"
"#;

fn printing(output: &str, more: &str) -> Project {
    let project = shell("cat out.txt", more);
    project.write("experiments/demo/out.txt", output);
    project
}

#[test]
fn a_printed_table_is_a_grid_and_a_new_column_moves_no_number() {
    let project = printing("", SIZES);
    project.edit("templates/size.md.hbs", "{{output \"demo\"}}", "{{picked}} {{of_grid}}\n\n{{table \"sizes\"}}");
    for output in [
        "100 keys\nsize  cold misses\n----  -----------\n 100        20000\n1000           70\n\ndone\n",
        "size  hit ratio  cold misses\n100   0.1679     20000\n1000  0.5        70\n",
    ] {
        project.write("experiments/demo/out.txt", output);
        build(&project).succeeds();
        assert_contains(&project.read("output/tr/size.md"), &["20.000 20.000", "boyut", "40.000"]);
    }
}

#[test]
fn faults_in_a_printed_table_name_their_lines() {
    for (output, says) in [
        ("size  cold misses\n 100  n/a\n 200  5\n", ["cannot read `n/a`", "the output of `demo`:2:"]),
        ("size  cold misses\n 100  5\ndone\n", ["line 3 of the output doesn't fit", "size.toml:7:"]),
        ("sise  cold misses\n 100  5\n", ["no line of the output starts with `size`", "size.toml:7:"]),
    ] {
        build(&printing(output, SIZES)).exits(2).says(&says);
    }
    let output = "size  cold misses\n 100  5\n";
    build(&printing(output, &SIZES.replace("100).cold", "100).colt")))
        .exits(2)
        .says(&["unknown column `colt`", "size.toml:19:"]);
    build(&printing(output, &SIZES.replace("\"demo\"", "\"deno\""))).exits(2).says(&["did you mean `demo`"]);
}

#[test]
fn a_program_can_print_its_only_table_or_csv_or_json() {
    for (output, setting) in [
        ("warming up\n\nn  ms\n1  2.5\n", ""),
        ("n,ms\n1,2.5\n", "delimiter = \",\""),
        ("{\"rows\": [{\"n\": 1, \"ms\": 2.5}]}", ""),
    ] {
        let project = printing(output, &format!("[data.d]\nprogram = \"demo\"\n{setting}"));
        assert_eq!(project.json(&["size", "--allow-commands"])["grids"]["d"], json!([{"n": 1, "ms": 2.5}]));
    }
}

#[test]
fn a_count_that_is_written_over_is_not_read_and_a_line_below_the_table_is_named() {
    let table = "run 1/2\r       \rsize  cold misses\n 100  7\r\x1b[K 100  9\u{8}120\n1000  70\n";
    let project = printing(table, &SIZES.replace("under = \"size\"", ""));
    project.edit("templates/size.md.hbs", "{{output \"demo\"}}", "{{picked}} ve {{of_grid}}");
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert_contains(&project.read("output/tr/size.md"), &["120 ve 120"]);
    project.write("experiments/demo/out.txt", format!("{table}Done.\n"));
    project.deney(&["build", "--allow-commands"]).exits(2).says(&["line 4 of the output doesn't fit", "Done."]);
}
