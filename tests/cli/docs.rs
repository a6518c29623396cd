//! The documentation, held against the product.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Project, assert_contains, files_under, repository};

pub fn page(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap().replace("\r\n", "\n")
}

fn code_blocks(path: &str, language: &str) -> Vec<String> {
    let text = page(path);
    let events: Vec<Event<'_>> = pulldown_cmark::TextMergeStream::new(Parser::new(&text)).collect();
    let block = |pair: &[Event<'_>]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))), Event::Text(code)] if **name == *language => {
            Some(code.to_string())
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

#[test]
fn the_reference_page_is_current() {
    let printed = Project::empty().deney(&["models", "--markdown"]).succeeds().stdout;
    assert!(page("docs/reference.md") == printed, "run `deney models --markdown > docs/reference.md`");
    Project::empty().deney(&["models", "cache"]).succeeds().prints(&[
        "refresh_threshold = 0",
        "s3fifo:",
        "wasted_refreshes",
    ]);
}

#[test]
fn the_manuals_example_builds() {
    let project = Project::empty();
    project.write("experiments/room.toml", &code_blocks("docs/experiments.md", "toml")[0]);
    project.write("templates/room.md.hbs", &code_blocks("docs/templates.md", "handlebars")[0]);
    assert_eq!(project.deney(&["build", "--quiet"]).succeeds().stderr, "");
    assert_contains(&project.read("output/en/room.md"), &["Room for 1,000 entries"]);
}

#[test]
fn the_readmes_example_gives_what_it_shows() {
    let project = Project::empty();
    project.write("experiments/ttl.toml", &code_blocks("README.md", "toml")[0]);
    project.write(
        "templates/ttl.md.hbs",
        format!("---\nlanguage: tr\n---\n{}", code_blocks("README.md", "handlebars")[0]),
    );
    project.deney(&["build"]).succeeds();
    assert_contains(&project.read("output/tr/ttl.md"), &[&code_blocks("README.md", "markdown")[0]]);
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let (manual, project) = (page("docs/commands.md"), Project::empty());
    let help = project.deney(&["--help"]).succeeds().stdout;
    let commands = help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        assert_contains(&manual, &[&format!("deney {command}")]);
        let help = project.deney(&[command, "--help"]).succeeds().stdout;
        let flags = help
            .split(|c: char| !c.is_ascii_lowercase() && c != '-')
            .filter(|word| word.starts_with("--") && *word != "--help");
        assert_contains(&manual, &flags.collect::<Vec<_>>());
    }
    project.deney(&["completions", "bash"]).succeeds().prints(&["--keep-files"]);
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    let under = |folder: &'static str| {
        files_under(&repository().join(folder)).into_keys().map(move |file| format!("{folder}/{file}"))
    };
    for file in
        under("docs").chain(under("output")).chain(["README.md".to_owned()]).filter(|file| file.ends_with(".md"))
    {
        for event in Parser::new_ext(&page(&file), pulldown_cmark::Options::ENABLE_TABLES) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                let target = Path::new(&file).with_file_name(dest_url.split('#').next().unwrap());
                assert!(dest_url.contains("://") || repository().join(&target).exists(), "{file} links to {dest_url}");
            }
        }
    }
}
