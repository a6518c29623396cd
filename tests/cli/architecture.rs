//! The code, held to the shape that `docs/architecture.md` gives it.

use std::collections::{BTreeMap, BTreeSet};

use crate::docs::page;
use crate::support::{files_under, repository};

/// The modules, from the top down.
fn layers() -> Vec<String> {
    let row = |line: &str| Some(line.strip_prefix("| `")?.split_once("` | ")?.0.to_owned());
    page("docs/architecture.md").lines().filter_map(row).collect()
}

/// Each file of a module under `src/`, without its tests and comments.
fn product_code() -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for (file, bytes) in files_under(&repository().join("src")) {
        if file.ends_with(".rs") && file.contains('/') && !file.contains("test") {
            let text = String::from_utf8(bytes).unwrap().replace("\r\n", "\n");
            let code = text.split("\nmod tests {").next().unwrap().lines();
            files.insert(file, code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"));
        }
    }
    files
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// `lesson/render/mod.rs` is `["lesson", "render"]`.
fn module_path(file: &str) -> Vec<&str> {
    file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect()
}

#[test]
fn imports_point_down_the_table() {
    let layers = layers();
    for (file, code) in product_code() {
        let module = first_word(&file);
        let own = layers.iter().position(|layer| layer == module).unwrap_or_else(|| panic!("`{module}` is not listed"));
        for used in code.split("crate::").skip(1).map(first_word) {
            assert!(
                layers[own..].iter().any(|layer| layer == used),
                "{file} imports `crate::{used}`, which is above it"
            );
        }
        // Enough `super`s would reach another module unseen.
        assert!(
            !code.contains(&"super::".repeat(module_path(&file).len())),
            "{file} leaves its module through `super`"
        );
    }
}

#[test]
fn nothing_below_host_touches_the_machine() {
    const MACHINE: [&str; 25] = [
        "std::fs",
        "std::process",
        "std::thread",
        "std::env",
        "std::net",
        "std::os",
        "Instant::now",
        "SystemTime",
        "stdin()",
        "stdout()",
        "stderr()",
        "println!",
        "rayon::",
        "tokio::",
        "walkdir::",
        "tempfile::",
        "redis::",
        ".exists()",
        ".is_file()",
        ".is_dir()",
        ".is_symlink()",
        "metadata()",
        ".canonicalize()",
        ".read_dir()",
        "path::absolute",
    ];
    let layers = layers();
    let core = &layers[layers.iter().position(|layer| layer == "host").unwrap() + 1..];
    let mut checked = 0;
    for (file, code) in product_code().iter().filter(|(file, _)| core.iter().any(|layer| layer == first_word(file))) {
        for word in MACHINE {
            assert!(!code.contains(word), "{file} uses `{word}`");
        }
        checked += 1;
    }
    assert!(checked > 100);
}

#[test]
fn only_markdown_names_the_parsers_of_markdown_and_html() {
    let mut owners = BTreeSet::new();
    for (file, bytes) in files_under(&repository().join("src")) {
        let text = String::from_utf8_lossy(&bytes);
        for parser in ["pulldown_cmark", "html5gum"] {
            assert!(first_word(&file) == "markdown" || !text.contains(parser), "{file} names `{parser}`");
        }
        if text.contains("Options::ENABLE_") || text.contains("Tokenizer::new") {
            owners.insert(file);
        }
    }
    assert_eq!(Vec::from_iter(owners), ["markdown/html.rs", "markdown/parser.rs"]);
}

/// The modules of the same top module that a file names, by `super::`, by `crate::` or as its children.
fn named_modules(file: &str, code: &str, modules: &BTreeSet<String>) -> BTreeSet<String> {
    let own = module_path(file);
    let mut paths = Vec::new();
    for (at, _) in code.match_indices("super::").chain(code.match_indices("crate::")) {
        if !code[..at].ends_with("::") {
            let path: String = code[at..].chars().take_while(|c| c.is_alphanumeric() || "_:".contains(*c)).collect();
            let group = code[at + path.len()..].strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let items = group.map_or("", |(items, _)| items).trim_end().trim_end_matches(',').split(',');
            paths.extend(items.map(|item| format!("{path}{}", item.trim())));
        }
    }
    paths.extend(code.lines().filter_map(|line| Some(line.strip_suffix(';')?.split_once("mod ")?.1.to_owned())));

    let mut named = BTreeSet::new();
    for path in paths {
        let mut parts = own.clone();
        for part in path.split("::") {
            match part {
                "crate" => parts.clear(),
                "super" => parts.truncate(parts.len() - 1),
                _ => parts.push(part),
            }
        }
        named.extend(
            (1..=parts.len()).rev().map(|length| parts[..length].join("/")).find(|path| modules.contains(path)),
        );
    }
    named.remove(&own.join("/"));
    named
}

/// For the module of each of these files, those of the others that it names.
fn imports_of(files: &BTreeMap<String, String>) -> BTreeMap<String, BTreeSet<String>> {
    let modules: BTreeSet<String> = files.keys().map(|file| module_path(file).join("/")).collect();
    files.iter().map(|(file, code)| (module_path(file).join("/"), named_modules(file, code, &modules))).collect()
}

#[test]
fn no_files_of_lesson_or_cli_import_each_other_in_a_circle() {
    let mut files = product_code();
    files.retain(|file, _| ["lesson", "cli"].contains(&first_word(file)));
    let mut imports = imports_of(&files);
    assert!(imports["cli/build"].contains("cli/console"));
    // What imports nothing that is left, or is imported by nothing, is in no circle.
    loop {
        let before = imports.clone();
        imports.retain(|module, named| {
            named.iter().any(|other| before.contains_key(other)) && before.values().any(|named| named.contains(module))
        });
        if imports.len() == before.len() {
            break;
        }
    }
    assert!(imports.is_empty(), "{imports:#?}");
}

/// A module names its children, and they may use its types. Any other two files depend on each other one way at most.
#[test]
fn no_two_files_import_each_other() {
    let imports = imports_of(&product_code());
    assert!(imports["translation/validate"].contains("translation/po"));
    let is_within = |inner: &str, outer: &str| inner.starts_with(&format!("{outer}/"));
    let mut pairs = Vec::new();
    for (one, named) in &imports {
        let is_mutual = |other: &&String| one < *other && !is_within(other, one) && imports[*other].contains(one);
        pairs.extend(named.iter().filter(is_mutual).map(|other| (one, other)));
    }
    assert!(pairs.is_empty(), "{pairs:#?}");
}
