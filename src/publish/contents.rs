//! A language's table of contents, as Markdown.

use crate::course::Course;
use crate::course::Listed;
use crate::course::layout::{CONTENTS, TEMPLATES};
use crate::lesson::{Phrase, front_matter};
use crate::locale::Locale;
use crate::markdown::escape;

use super::{File, FileSet};

/// Adds each language's page, which lists the lessons that the folder will hold: those in `files`, and those of an
/// earlier build for which `is_kept` holds. `course` is the whole one.
pub fn add_contents(course: &Course, files: &mut FileSet, is_kept: &dyn Fn(&str) -> bool) {
    for tag in course.language_tags() {
        let path = format!("{tag}/{CONTENTS}.md");
        let is_outdated = |name: &String| {
            let file = format!("{tag}/{name}.md");
            !files.contains_key(&file) && is_kept(&file) && !title_is_known(course, name, tag)
        };
        // The title of a lesson that failed to build is known only to the old table of contents, so that stays.
        if !course.builds(tag) || (course.sources.lesson_files.keys().any(is_outdated) && is_kept(&path)) {
            continue;
        }
        let is_listed = |listed: &Listed<'_>| {
            let file = format!("{}/{}.md", listed.language, listed.built.name);
            files.contains_key(&file) || (is_kept(&file) && title_is_known(course, &listed.built.name, listed.language))
        };
        if let Some(text) = page(course, tag, is_listed) {
            files.insert(path.clone(), File::marked(&path, TEMPLATES, &text));
        }
    }
}

/// A title or description with tags in it is known only once its lesson builds with no fault.
fn title_is_known(course: &Course, name: &str, tag: &str) -> bool {
    let Some(built) = course.built.get(name) else { return false };
    let Some(text) = built.lesson.as_ref().map(|lesson| lesson.source.text()) else { return false };
    let Some((yaml, _)) = front_matter::split(text) else { return false };
    // With no `title`, it comes from a heading, which may be anywhere.
    let has_title = front_matter::Summary::of_yaml(&text[yaml.clone()]).title.is_some();
    built.publishable(tag).is_some() || !(if has_title { &text[yaml] } else { text }).contains("{{")
}

/// Gives nothing if no lesson is listed.
pub(super) fn page(course: &Course, tag: &str, is_listed: impl Fn(&Listed<'_>) -> bool) -> Option<String> {
    let mut contents = course.contents(tag);
    contents.retain(|_, lessons| {
        lessons.retain(|listed| is_listed(listed) && !listed.built.lesson.as_ref().is_some_and(|own| own.is_draft()));
        !lessons.is_empty()
    });
    let locale = Locale::new(tag).ok().filter(|_| !contents.is_empty())?;
    let mut text = format!("# {}\n", escape::text(&course.languages.edition(&locale).phrase(Phrase::CONTENTS)));
    for (name, lessons) in contents {
        text.extend(name.map(|name| format!("\n## {}\n", escape::text(name))));
        let mut section = None;
        for (listed, number) in lessons.iter().zip(1..) {
            let own = listed.document.summary.section.as_deref();
            if section.replace(own) != Some(own) {
                let level = if name.is_some() { "###" } else { "##" };
                text += &match own {
                    Some(own) => format!("\n{level} {}\n\n", escape::text(own)),
                    None if number == 1 => "\n".to_owned(),
                    None => "\n---\n\n".to_owned(),
                };
            }
            let folder = if listed.language == tag { String::new() } else { format!("../{}/", listed.language) };
            let (title, file) = (escape::link_text(listed.title()), escape::path(&listed.built.name));
            text += &format!("{number}. [{title}]({folder}{file}.md)");
            if listed.language != tag {
                text += &format!(" \\[{}\\]", listed.language);
            }
            if let Some(description) = &listed.document.summary.description {
                text += &format!(" — {}", escape::text(description));
            }
            text += "\n";
        }
    }
    Some(text)
}
