//! The files that a program writes, as links and `[data]` reach them.

use super::build;
use crate::support::{Project, assert_contains, files_under};

const EXPERIMENT: &str = r#"[params]
n = 3

[programs.draw]
folder = "draw"
run = ["sh", "draw.sh"]
outputs = ["plot.svg", "runs.csv"]

[data.runs]
path = "draw/runs.csv"

[values]
ms = "= runs.at(size=1).ms"

[explore]
n = [3, 5]
"#;

fn picture(n: u32) -> String {
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\"><text>{n}</text></svg>\n")
}

fn project(link: &str) -> Project {
    let project = Project::with(EXPERIMENT, &format!("![çizim]({link})\n\nSüre {{{{ms}}}}.\n"));
    let draw = format!("echo '{}' > plot.svg", picture(0).trim().replace(">0<", ">{{n}}<"));
    project.write("experiments/draw/draw.sh.hbs", format!("{draw}\nprintf 'size,ms\\n1,{{{{n}}}}0\\n' > runs.csv\n"));
    project
}

fn add_leftovers(project: &Project) {
    project.write("experiments/draw/plot.svg", picture(9));
    project.write("experiments/draw/runs.csv", "size,ms\n1,90\n");
}

#[test]
fn links_and_data_get_this_runs_files() {
    for link in ["../experiments/draw/plot.svg", "../../experiments/draw/plot.svg", "plot.svg"] {
        let project = project(link);
        add_leftovers(&project);
        project.deney(&["run", "size", "--allow-commands", "--set", "n=7"]).succeeds().prints(&["70"]);
        for tally in ["1 point run", "0 points run"] {
            build(&project).succeeds().says(&[tally]);
            assert_contains(
                &project.read("output/tr/size.md"),
                &["(project-files/experiments/draw/plot.svg)", "Süre 30."],
            );
            assert_eq!(project.read("output/tr/project-files/experiments/draw/plot.svg"), picture(3));
        }
        project.deney(&["check", "--allow-commands"]).succeeds();
        assert_eq!(project.read("experiments/draw/plot.svg"), picture(9));
    }
}

#[test]
fn each_of_a_readers_settings_has_its_own_picture() {
    let project = project("plot.svg");
    project.deney(&["site", "--allow-commands"]).succeeds();
    assert_eq!(project.read("site/tr/project-files/experiments/draw/plot.svg"), picture(3));
    let files = files_under(&project.root.join("site"));
    let (other, _) = files.iter().find(|(_, bytes)| **bytes == picture(5).as_bytes()).unwrap();
    assert_contains(&project.read("site/deney/settings/tr/size/1.js"), &[other, "50"]);
}

#[test]
fn a_file_that_it_writes_and_does_not_list_is_an_error() {
    for has_leftovers in [false, true] {
        for (listed, place) in [("[\"runs.csv\"]", "size.md.hbs:5:"), ("[\"plot.svg\"]", "size.toml:")] {
            let project = project("../experiments/draw/plot.svg");
            project.edit("experiments/size.toml", "[\"plot.svg\", \"runs.csv\"]", listed);
            if has_leftovers {
                add_leftovers(&project);
            }
            build(&project).exits(2).says(&["doesn't list it in `outputs`", place]);
            assert!(!project.has("output/tr/size.md"));
        }
    }
}

#[test]
fn a_listed_file_that_it_does_not_write_is_an_error() {
    let project = project("plot.svg");
    project.edit("experiments/draw/draw.sh.hbs", "> plot.svg", "> other.svg");
    build(&project).exits(2).says(&["did not write `plot.svg`", "size.toml:7:"]);
    add_leftovers(&project);
    build(&project).exits(2).says(&["left `plot.svg` as it was"]);
}

#[test]
fn an_experiment_reaches_the_outputs_of_one_that_it_uses() {
    let project = project("plot.svg");
    project.write("experiments/next.toml", "use = { base = \"size\" }\n[data.runs]\npath = \"draw/runs.csv\"\n");
    assert_eq!(project.json(&["next", "--allow-commands"])["grids"]["runs"][0]["ms"], 30);
    add_leftovers(&project);
    build(&project).exits(2).says(&["is left from an earlier run", "next.toml:2:"]);
}
