//! Lessons as people write them: other tools' syntax, front matter, and slips of the hand.

mod added_markup;
mod agreement;
mod blocks;
mod commonmark;
mod front_matter;
mod slips;
mod slugs;

use crate::support::Project;

const CATALOG: &str = "templates/locales/en.po";

/// Makes the English catalog and fills it in. `translate` gets each source as the catalog spells it, on one line.
/// Gives the sources of the lessons' own blocks.
fn translate(project: &Project, translate: impl Fn(&str) -> String) -> Vec<String> {
    translate_into(project, "en", translate)
}

pub fn translate_into(project: &Project, language: &str, translate: impl Fn(&str) -> String) -> Vec<String> {
    project.deney(&["translate", language]).succeeds();
    let catalog = format!("templates/locales/{language}.po");
    let (mut entries, mut sources) = (Vec::new(), Vec::new());
    for entry in project.read(&catalog).replace("\"\n\"", "").split("\n\n") {
        let field = |name: &str| entry.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix('"'));
        let (Some(context), Some(source)) = (field("msgctxt \""), field("msgid \"")) else {
            entries.push(entry.to_owned());
            continue;
        };
        sources.extend((!context.contains(':')).then(|| source.replace("\\\"", "\"")));
        entries.push(format!("msgctxt \"{context}\"\nmsgid \"{source}\"\nmsgstr \"{}\"", translate(source)));
    }
    project.write(&catalog, entries.join("\n\n") + "\n");
    sources
}

/// A built lesson without its front matter and marker.
fn body(project: &Project, file: &str) -> String {
    let lesson = project.read(&format!("output/{file}"));
    let (_, rest) = lesson.split_once("\n---\n").unwrap();
    rest.rsplit_once("<!-- Generated").unwrap().0.trim_end_matches('\n').to_owned()
}

fn html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(markdown));
    html
}
