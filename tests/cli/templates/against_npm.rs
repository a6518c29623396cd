//! Generated templates give the text that npm's `handlebars` gives, or an error that names the cause.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::json;

use super::generator::{self, EXPERIMENT, PARTIALS, TYPO, Template};
use crate::support::{Outcome, Project, repository};

const TEMPLATES: u64 = 600;
const FRONT_MATTER: &str = "---\nlanguage: en\n---\n";
const RENDER: &str = "
    const [handlebars, { templates, partials, data }] = process.argv.slice(1).map((path) => require(path));
    handlebars.registerPartial(partials);
    console.log(JSON.stringify(templates.map(([text, compat]) => handlebars.compile(text, { compat })(data))));";

/// With a lesson for each, named by its index.
fn project_of(templates: &[Template]) -> Project {
    let project = Project::empty();
    for (name, text) in PARTIALS {
        project.write(&format!("templates/partials/{name}.hbs"), text);
    }
    for (index, template) in templates.iter().enumerate() {
        project.write(&format!("experiments/{index}.toml"), EXPERIMENT);
        project.write(&format!("templates/{index}.md.hbs"), format!("{FRONT_MATTER}{}", template.text));
    }
    project
}

fn by_handlebars(templates: &[Template], project: &Project) -> Vec<String> {
    let root = json!({
        "n": 3, "zero": 0, "yes": true, "no": false, "word": "ab", "empty": "",
        "xs": [10, 20, 30], "ys": [1, 2], "none": [], "size": 7,
    });
    let [first, second] = [41, 42].map(|size| {
        let mut row = root.clone();
        row["size"] = size.into();
        row
    });
    let mut data = root;
    (data["g"], data["row"]) = (json!([first, second]), second.clone());
    let templates: Vec<_> = templates.iter().map(|template| json!([template.text, template.reads_outward])).collect();
    let input = json!({ "templates": templates, "partials": BTreeMap::from(PARTIALS), "data": data });
    project.write("input.json", input.to_string());
    let package = repository().join("target/tools/handlebars/node_modules/handlebars");
    let outcome =
        Outcome::of(Command::new("node").args(["-e", RENDER]).arg(package).arg(project.root.join("input.json")));
    serde_json::from_str(&outcome.succeeds().stdout).unwrap()
}

/// Without the differences in white space that the manual lists.
fn comparable(text: &str, template: &Template) -> String {
    if template.has_other_spacing {
        return text.split_whitespace().collect();
    }
    text.trim_end().lines().map(|line| if line.trim().is_empty() { "" } else { line }).collect::<Vec<_>>().join("\n")
}

#[test]
#[ignore = "needs Node and npm's handlebars"]
fn generated_templates_agree_with_handlebars() {
    let first_seed: u64 = std::env::var("DENEY_TEMPLATE_SEED").map_or(0, |seed| seed.parse().unwrap());
    let templates: Vec<Template> = (first_seed..first_seed + TEMPLATES).map(generator::template).collect();
    let project = project_of(&templates);
    let built = project.deney(&["build"]);
    assert!(project.has("output/en"), "{}", built.stderr);

    let (mut compared, mut differences) = (0, Vec::new());
    for (index, (template, theirs)) in templates.iter().zip(by_handlebars(&templates, &project)).enumerate() {
        let file = format!("output/en/{index}.md");
        if !project.has(&file) {
            let said = project_of(&templates[index..=index]).deney(&["build"]).exits(2).stderr;
            let is_typo = template.text.contains(TYPO) && said.contains(&format!("unknown name `{TYPO}`"));
            if !is_typo && !said.contains("keep a block within one paragraph") {
                differences.push(format!("{}\nwas refused:\n{said}", template.text));
            }
            continue;
        }
        assert!(!template.text.contains(TYPO), "{}", template.text);
        let lesson = project.read(&file);
        let ours = lesson.strip_prefix(FRONT_MATTER).unwrap().split("\n\n<!-- Generated").next().unwrap();
        compared += 1;
        if comparable(ours, template) != comparable(&theirs, template) {
            differences.push(format!("{}\nours:   {ours:?}\ntheirs: {theirs:?}", template.text));
        }
    }
    differences.sort_by_key(String::len);
    let shortest = differences.iter().take(6).cloned().collect::<Vec<_>>().join("\n\n");
    assert!(differences.is_empty(), "{} of {compared} differ, such as:\n{shortest}", differences.len());
    let exact = templates.iter().filter(|template| !template.has_other_spacing).count() as u64;
    assert!(exact > TEMPLATES * 2 / 3, "only {exact} had their white space compared");
    assert!(compared > TEMPLATES * 4 / 5, "only {compared} were compared");
}
