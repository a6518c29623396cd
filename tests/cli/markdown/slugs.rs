//! Headings' ids, beside those of npm's `github-slugger`.

use std::process::Command;

use crate::support::{Outcome, Project, repository};

#[test]
#[ignore = "needs Node and npm's github-slugger"]
fn every_character_gives_githubs_id() {
    // The package's table is of Unicode 13, so it drops every later letter. These blocks have none.
    const SCRIPT: &str = r#"
        import Slugger from "github-slugger";
        import { readFileSync } from "node:fs";
        const slugger = new Slugger();
        console.log(JSON.stringify(JSON.parse(readFileSync(process.argv[1], "utf8")).map((text) => slugger.slug(text))));
    "#;
    let blocks = ['\u{21}'..='\u{52f}', '\u{5d0}'..='\u{61b}', '\u{620}'..='\u{6ff}', '\u{900}'..='\u{97f}'];
    let signs = ['\u{e01}'..='\u{e5b}', '\u{1e00}'..='\u{2bff}', '\u{3000}'..='\u{33ff}', '\u{fe00}'..='\u{ffef}'];
    let characters = blocks.into_iter().chain(signs).chain(['\u{1f300}'..='\u{1f64f}']).flatten();
    let mut texts: Vec<String> = characters.filter(|c| !c.is_control()).map(|c| format!("a{c}b")).collect();
    texts.extend(["Cost in O(n²)", "İSABET ΟΔΟΣ", "a  -  b", "ab-1", "ab"].map(str::to_owned));

    let project = Project::small();
    let heading =
        |text: &String| format!("## {}\n", text.chars().map(|c| format!("&#{};", u32::from(c))).collect::<String>());
    project.write(
        "templates/a.md.hbs",
        format!("---\nlanguage: en\n---\n{}", texts.iter().map(heading).collect::<String>()),
    );
    project.write("texts.json", serde_json::to_string(&texts).unwrap());
    project.deney(&["export", "--to", "mdbook", "book"]).succeeds();
    let page = project.read("book/src/en/a.md");
    let ours: Vec<&str> = page.lines().filter_map(|line| line.rsplit_once(" {#")?.1.strip_suffix('}')).collect();

    let mut node = Command::new("node");
    node.args(["--input-type=module", "-e", SCRIPT]).arg(project.root.join("texts.json"));
    let printed = Outcome::of(node.current_dir(repository().join("target/tools/slugger"))).succeeds().stdout;
    let theirs: Vec<String> = serde_json::from_str(&printed).unwrap();
    assert_eq!(ours.len(), theirs.len());
    let differences: Vec<_> =
        texts.iter().zip(ours.iter().zip(&theirs)).filter(|(_, (a, b))| a != b).take(10).collect();
    assert!(differences.is_empty(), "{differences:?}");
}
