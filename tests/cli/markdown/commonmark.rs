//! The examples of the CommonMark specification, as lessons.

use super::{body, html, translate};
use crate::support::{Project, repository};

/// Each example's Markdown.
fn examples() -> Vec<String> {
    let path = repository().join("target/tools/commonmark/node_modules/commonmark-spec/spec.txt");
    let specification = std::fs::read_to_string(path).expect("`.ci/run` installs commonmark-spec");
    let opening = format!("{} example\n", "`".repeat(32));
    let examples = specification.split(&opening).skip(1);
    examples.map(|example| example.split_once("\n.\n").unwrap().0.replace('→', "\t") + "\n").collect()
}

/// With one space for each run of white space, except where a browser shows or runs it as it is.
fn as_a_browser_sees_it(html: &str) -> String {
    let (mut seen, mut is_raw) = (String::new(), false);
    for part in html.split_inclusive('<') {
        let name = part.split(['>', ' ', '\n']).next().unwrap_or_default();
        if ["pre", "script", "style", "textarea"].contains(&name.trim_start_matches('/')) {
            is_raw = !name.starts_with('/');
        }
        for c in part.chars() {
            if is_raw || !c.is_ascii_whitespace() {
                seen.push(c);
            } else if !seen.ends_with(' ') {
                seen.push(' ');
            }
        }
    }
    seen.trim_end().to_owned()
}

#[test]
#[ignore = "needs npm's commonmark-spec"]
fn every_example_renders_the_same_after_an_identity_translation() {
    let (examples, project) = (examples(), Project::small());
    assert_eq!(examples.len(), 652);
    for (index, example) in examples.iter().enumerate() {
        project.write(&format!("templates/{}.md.hbs", index + 1), format!("---\nlanguage: tr\n---\n{example}"));
    }
    assert!(translate(&project, str::to_owned).len() > 600);
    project.deney(&["build"]).succeeds();
    let mut differences = Vec::new();
    for (index, example) in examples.iter().enumerate() {
        let rendered = |language: &str| {
            as_a_browser_sees_it(&html(&(body(&project, &format!("{language}/{}.md", index + 1)) + "\n")))
        };
        let (source, translation) = (rendered("tr"), rendered("en"));
        if source != translation {
            differences.push(format!("example {}: {example:?}\n{source}\n{translation}\n", index + 1));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
