//! What no page shows reaches neither the site nor an export. Each such text is marked with `GIZLI`.

use crate::support::{Project, assert_contains, files_under};

const EXPERIMENT: &str = r#"use = { other = "later" }

[params]
token = "GIZLI-param"
who = "GIZLI-ayse"
bonus = 1
spare = 987651

[explore]
bonus = [1, 2]

[data.people]
path = "people.csv"
keys = ["name"]

[columns]
team = { labels = { GIZLI-team = "Takım A", b = "Takım B" } }

[data.teams]
path = "teams.csv"

[tables.teams]
columns = ["team", "score"]

[charts.teams]
x = "team"
y = "score"

[programs.demo]
run = ["cat", "printed.txt"]

[values]
average = "= mean(people.score) + bonus"
best = "= people.max_by('score')"
named = "= people.at(name='GIZLI-ali').score"
salaries = "= people.salary"
gap = "= max(people.salary) - people.at(name=who).salary + best.score - people[0].salary / people[0].salary"
chosen = "= 1 if bonus > 0 else spare"
total = "= demo.number('total')"

[claims]
fair = "= max(people.salary) > min(salaries) and best.salary > 0 and len(people.email) == 2 and average > 0"
ran = "= 'total' in demo and token != '' and people.at(name=who).score == best.score"
"#;

const BODY: &str = r#"# Sınıf

{{#claim "fair"}}Ortalama {{average}}, en iyisi {{best.score}}, biri {{named}}.{{/claim}}
{{#claim "ran"}}Toplam {{total}}, fark {{gap}}, {{chosen}}, başka {{other.quoted}}.{{/claim}}

{{table "teams"}}

{{chart "teams"}}

[Sonraki *ders*](later.md#gizli), [yine][r], <a href="later.md">üçüncü</a>. ![çizim](later.g.svg)

[r]: later.md

<!-- GIZLI-comment {{token}}

{{chart "other.g"}}

-->

Son. <!-- {{best.salary}} -->
"#;

const DRAFT: &str = "---\ntitle: GIZLI-title\nlanguage: tr\ncourse: GIZLI-course\ndraft: true\n---\n# GIZLI\n\n\
                     GIZLI-text {{note}} ![a](GIZLI.png) [rows](../data/later.json)\n\n{{chart \"g\"}}\n";

fn course() -> Project {
    let project = Project::with(EXPERIMENT, BODY);
    let people = "name,email,score,salary\nGIZLI-ali,GIZLI@a.org,70,987651\nGIZLI-ayse,GIZLI@b.org,90,987652\n";
    project.write("experiments/people.csv", people);
    project.write("experiments/teams.csv", "team,score,note\nGIZLI-team,5,GIZLI-1\nb,7,GIZLI-2\n");
    project.write("experiments/printed.txt", "GIZLI-output\ntotal 12\n");
    project.write("experiments/alone.toml", "[values]\nx = 'GIZLI-alone'\n");
    let later = "[params]\nnote = 'GIZLI-note'\n[grids.g]\nn = [1, 2]\n[columns]\ny = { value = '= n', label = 'GIZLI-y' }\n\
                 [charts.g]\nx = 'n'\ny = 'y'\n[values]\nquoted = '= 4321'\n";
    project.write("experiments/later.toml", later);
    project.write("templates/later.md.hbs", DRAFT);
    project.write("templates/GIZLI.png", "GIZLI-picture");
    project.write("templates/only.md.hbs", "---\nlanguage: de\ndraft: yes\n---\nGIZLI-german\n");
    project
}

#[track_caller]
fn assert_unmarked(project: &Project, folder: &str) {
    let files = files_under(&project.root.join(folder));
    assert!(files.len() > 3);
    for (path, bytes) in files {
        let text = format!("{path}\n{}", String::from_utf8_lossy(&bytes)).to_lowercase();
        for marked in ["gizli", "987651", "987.651", "987652", "987.652", "later.md", "later.html", "later.g"] {
            let around = |at: usize| &text[text.floor_char_boundary(at.saturating_sub(80))..at + marked.len()];
            assert_eq!(text.find(marked).map(around), None, "in {folder}/{path}");
        }
    }
}

#[test]
fn a_marked_text_is_in_no_file_of_the_site_or_an_export() {
    let project = course();
    project.deney(&["translate", "en"]).succeeds();
    project.deney(&["site", "--allow-commands"]).succeeds();
    assert_unmarked(&project, "site");
    let page = project.read("site/tr/size.html");
    assert_contains(&page, &["4.321", "Sonraki <em>ders</em>, yine,", "üçüncü", "\"label\":\"average\""]);
    assert_contains(&page, &["people.at(name=", "[\"team\",\"Takım A\"]"]);
    assert!(project.has("site/deney/settings/tr/size/1.js") && !project.has("site/de"));
    for tool in ["mdbook", "mkdocs", "hugo"] {
        project.deney(&["export", "--to", tool, tool, "--allow-commands"]).succeeds();
        assert_unmarked(&project, tool);
    }
}

#[test]
fn a_draft_is_built_and_is_not_in_the_contents() {
    let project = course();
    project.deney(&["build", "--allow-commands"]).succeeds();
    assert_contains(&project.read("output/tr/later.md"), &["draft: true", "GIZLI-text"]);
    assert_contains(&project.read("output/tr/size.md"), &["](later.md#gizli)"]);
    assert!(!project.read("output/tr/README.md").contains("GIZLI") && !project.has("output/de/README.md"));
    project.deney(&["check", "--allow-commands"]).succeeds();

    for (line, message) in [("draft: maybe", "must be true or false"), ("darft: true", "did you mean `draft`?")] {
        project.write("templates/later.md.hbs", DRAFT.replace("draft: true", line));
        project.deney(&["site", "--allow-commands"]).exits(2).says(&[message, "later.md.hbs:5:"]);
    }
}

#[test]
fn a_lesson_that_becomes_a_draft_leaves_the_site_and_its_faults_stop_nothing() {
    let project = course();
    project.edit("templates/later.md.hbs", "draft: true", "draft: false");
    project.deney(&["site", "--allow-commands"]).succeeds();
    assert!(
        project.has("site/tr/later.html") && project.has("site/data/later.json") && !project.has("site/data/size.json")
    );
    project.write("templates/later.md.hbs", format!("{DRAFT}{{{{unknown}}}}\n"));
    project.deney(&["site", "--allow-commands"]).succeeds();
    assert_unmarked(&project, "site");
}
