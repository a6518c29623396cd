//! A language's lessons, in the order in which they are read.

use super::{Built, Course};
use crate::lesson::document::Document;
use crate::maps::IndexMap;

/// One line of a table of contents.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub built: &'a Built,
    /// The language that the reader gets it in.
    pub language: &'a str,
    pub document: &'a Document,
}

impl Listed<'_> {
    pub fn title(&self) -> &str {
        self.document.summary.title.as_deref().unwrap_or(&self.built.name)
    }
}

/// Lessons under the name of the course that they belong to. Those of none come first.
pub type Contents<'a> = IndexMap<Option<&'a str>, Vec<Listed<'a>>>;

impl Course {
    /// The lessons that a reader of this language is offered: by `order`, then those with none, by name. The courses
    /// that `site.yaml` lists come in its order, before the others.
    pub fn contents(&self, tag: &str) -> Contents<'_> {
        let mut lessons = Vec::new();
        for built in self.built.values() {
            // A language that took on only some lessons leads to the others in one that has them.
            let mut tags = vec![tag];
            if self.languages.is_partial(tag) {
                tags.extend(self.languages.fallbacks(tag));
                tags.extend(built.lesson.as_ref().map(|lesson| lesson.locale.tag()));
            }
            if let Some((language, document)) = tags.into_iter().find_map(|tag| built.documents.get_key_value(tag)) {
                lessons.push(Listed { built, language, document });
            }
        }
        let place = |listed: &Listed<'_>| listed.document.summary.order.unwrap_or(f64::INFINITY);
        lessons.sort_by(|a, b| place(a).total_cmp(&place(b)));

        // By the name in the source, since a course may be named in translation in only some of its lessons.
        let mut courses: IndexMap<Option<&str>, Vec<Listed<'_>>> = IndexMap::from_iter([(None, Vec::new())]);
        for listed in lessons {
            let original = listed.built.original().unwrap_or(listed.document);
            courses.entry(original.summary.course.as_deref()).or_default().push(listed);
        }
        let listed = |name: &str| self.sources.about.courses.iter().position(|entry| entry.text == name);
        courses.sort_by_cached_key(|name, _| name.map(|name| listed(name).unwrap_or(usize::MAX)));
        let mut contents = Contents::default();
        for lessons in courses.into_values() {
            if let Some(naming) = lessons.iter().find(|listed| listed.language == tag).or(lessons.first()) {
                contents.entry(naming.document.summary.course.as_deref()).or_default().extend(lessons);
            }
        }
        contents
    }
}
