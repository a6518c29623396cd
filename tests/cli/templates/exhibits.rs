//! Tables, charts, listings and output that come from a program, from a cache's steps or from another experiment.

use super::body;
use crate::support::{EXPERIMENT, Project, assert_contains};

#[test]
fn a_used_experiment_lends_its_tables_charts_cells_and_listings() {
    let template = "{{table \"base.size\"}}\n\n{{chart \"base.size\"}}\n\n{{listing \"base.params\"}}\n\n\
                    {{cell \"base.size\" \"hit_ratio\" capacity=20}} {{label \"base.misses\"}}\n";
    let project = Project::with("use = { base = \"shared\" }\n", template);
    project.write("experiments/shared.toml", EXPERIMENT);
    let parts = ["|       20 |    10 |  %99,5 |", "](size.base.size.svg)", "[params]\nkeys = 10\n```", "%99,5 ıska"];
    assert_contains(&body(&project), &parts);
    assert_contains(&project.read("output/tr/size.base.size.svg"), &["kapasite"]);

    project.edit("templates/size.md.hbs", "base.size", "base.sise");
    project.deney(&["build"]).exits(2).says(&["size.md.hbs:5:15", "did you mean `size`?"]);
}

#[cfg(unix)]
#[test]
fn a_programs_output_and_source_are_shown_as_they_are() {
    let template = "{{output \"demo\"}}\n\n- a\n\n  ```console\n  {{output \"demo\"}}\n  ```\n\n\
                    {{listing \"demo\"}}\n\n{{listing \"demo.sh\" lang=\"\"}}\n\n<pre>\n{{output \"demo\"}}\n</pre>\n";
    let project = Project::with("[programs.demo]\nrun = [\"sh\", \"demo.sh\"]\n", template);
    project.write("experiments/demo.sh", "printf '  <a> {{b}}\\n\\140\\140\\140\\n'\n");
    project.deney(&["build", "--allow-commands"]).succeeds();
    let expected = [
        "---\n````\n  <a> {{b}}\n```\n````\n",
        "  ````console\n    <a> {{b}}\n  ```\n  ````\n",
        "```sh\nprintf",
        "\n\n```\nprintf",
        "<pre>\n  &lt;a&gt; {{b}}&#10;```\n</pre>",
    ];
    assert_contains(&project.read("output/tr/size.md"), &expected);

    project.edit("templates/size.md.hbs", "demo", "deom");
    project.deney(&["build", "--allow-commands"]).exits(2).says(&["unknown program `deom`", "did you mean `demo`?"]);
}

#[test]
fn a_caches_steps_are_in_the_lessons_language() {
    let experiment = "[workloads.few]\nkind = \"list\"\nrequests = \"hit B hit\"\n\
                      [model]\nkind = \"cache\"\nworkload = \"few\"\ncapacity = 2\n[grids.steps]\nrows = \"steps\"\n\
                      [tables.steps]\ncolumns = [\"step\", \"op\", \"key\", \"outcome\", \"contents\"]\n";
    let project = Project::with(experiment, "{{table \"steps\" style=\"text\"}}\n\n{{steps.[0].outcome}}\n");
    let expected = "   1  okuma  hit  ıska     hit\n   2  okuma  B    ıska     hit B\n   3  okuma  hit  isabet   ";
    assert_contains(&body(&project), &[expected, "```\n\nıska"]);
}
