//! The documentation, held against the product.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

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
    assert!(page("docs/models/reference.md") == printed, "run `deney models --markdown > docs/models/reference.md`");
    Project::empty().deney(&["models", "cache"]).succeeds().prints(&[
        "refresh_threshold = 0",
        "s3fifo:",
        "wasted_refreshes",
    ]);
}

#[test]
fn the_manuals_example_builds() {
    let project = Project::empty();
    project.write("experiments/room.toml", &code_blocks("docs/writing/experiments.md", "toml")[0]);
    project.write("templates/room.md.hbs", &code_blocks("docs/writing/lessons.md", "handlebars")[0]);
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
    let (manual, project) = (page("docs/writing/commands.md"), Project::empty());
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

fn pages_under(folder: &str) -> Vec<String> {
    let files = files_under(&repository().join(folder)).into_keys();
    files.filter(|file| file.ends_with(".md")).map(|file| format!("{folder}/{file}")).collect()
}

/// The addresses of a page's links and pictures, apart from those on other sites.
fn relative_links(path: &str) -> Vec<String> {
    let mut links = Vec::new();
    for event in Parser::new_ext(&page(path), Options::ENABLE_TABLES) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !dest_url.contains("://")
        {
            links.push(dest_url.to_string());
        }
    }
    links
}

/// The ids that GitHub gives a page's headings.
fn heading_ids(path: &str) -> Vec<String> {
    let (mut ids, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(&page(path)) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                let mut id = heading.to_lowercase().replace(' ', "-");
                id.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
                ids.push(id);
            }
            _ => {}
        }
    }
    ids
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_that_exist() {
    let top_pages = vec!["README.md".to_owned(), "CHANGELOG.md".to_owned()];
    let mut broken = Vec::new();
    for file in [top_pages, pages_under("docs"), pages_under("output")].concat() {
        for link in relative_links(&file) {
            let (path, id) = link.split_once('#').unwrap_or((&link, ""));
            let target = match path {
                "" => file.clone(),
                _ => Path::new(&file).with_file_name(path).display().to_string(),
            };
            let exists = repository().join(&target).exists();
            if !exists || (!id.is_empty() && !heading_ids(&target).iter().any(|found| found == id)) {
                broken.push(format!("{file} links to {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_index_lists_every_page() {
    let listed: Vec<String> = relative_links("docs/README.md").iter().map(|link| format!("docs/{link}")).collect();
    for file in pages_under("docs") {
        assert!(file == "docs/README.md" || listed.contains(&file), "docs/README.md has no link to {file}");
    }
}

#[test]
fn the_translators_guide_has_the_same_sections_and_commands_in_turkish() {
    let [english, turkish] = ["docs/translating/guide.md", "docs/translating/guide.tr.md"];
    assert_eq!(heading_ids(english).len(), heading_ids(turkish).len());
    assert_eq!(code_blocks(english, "sh"), code_blocks(turkish, "sh"));
}

#[test]
fn the_examples_of_the_cache_and_persistence_models_run() {
    for path in ["docs/models/cache.md", "docs/models/persistence.md"] {
        let project = Project::with(&code_blocks(path, "toml").concat(), "");
        assert_eq!(project.deney(&["run", "size", "--quiet"]).succeeds().stderr, "", "{path}");
    }
}
