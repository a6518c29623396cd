//! The shipped course, without its catalogs, gets them back from `output/`.

use std::collections::BTreeMap;

use super::entries;
use crate::support::{Project, files_under, repository};

/// A page shows one form of a word that follows a number, so that is all that can come back of a `plural`.
fn with_one_form(translation: &str) -> String {
    let (mut text, mut rest) = (String::new(), translation);
    while let Some((before, tag)) = rest.split_once("{{plural ") {
        let (tag, after) = tag.split_once("}}").unwrap();
        text.extend([before, tag.split_once("other=\"").unwrap().1.trim_end_matches('"')]);
        rest = after;
    }
    text + rest
}

#[test]
fn no_approved_entry_differs_from_the_shipped_catalogs() {
    let project = Project::shipped();
    let templates = project.root.join("templates");
    std::fs::remove_dir_all(templates.join("locales")).unwrap();
    // Each run updates the whole catalog, so it is much quicker with one lesson in the course at a time.
    let mut lessons = files_under(&templates);
    lessons.retain(|file, _| file.ends_with(".md.hbs") && !file.starts_with("partials/"));
    lessons.keys().for_each(|file| std::fs::remove_file(templates.join(file)).unwrap());

    for language in ["en", "de"] {
        let catalog = format!("templates/locales/{language}.po");
        let mut adopted = BTreeMap::new();
        for (file, template) in &lessons {
            let lesson = file.trim_end_matches(".md.hbs");
            let page = repository().join(format!("output/{language}/{lesson}.md"));
            std::fs::write(templates.join(file), template).unwrap();
            project.deney(&["adopt", page.to_str().unwrap(), "--translation-of", lesson]).succeeds();
            adopted.extend(entries(&project.read(&catalog)));
            std::fs::remove_file(templates.join(file)).unwrap();
            std::fs::remove_file(project.root.join(&catalog)).unwrap();
        }
        let shipped = entries(&std::fs::read_to_string(repository().join(&catalog)).unwrap());
        let approved: Vec<_> = adopted.iter().filter(|(_, entry)| !entry.is_fuzzy).collect();
        for (key, entry) in &approved {
            assert_eq!(entry.translation, with_one_form(&shipped[key].translation), "{key:?}");
        }
        let fuzzy = adopted.len() - approved.len();
        println!("{language}: {} approved and {fuzzy} fuzzy, of {}", approved.len(), shipped.len());
        assert!(approved.len() > 2 * fuzzy, "{} approved, {fuzzy} fuzzy", approved.len());
    }
}
