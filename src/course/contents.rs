//! A language's lessons, in the order in which they are read.

use indexmap::IndexMap;

use super::{Built, Course};
use crate::lesson::document::Document;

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
    /// The lessons that a reader of this language is offered: by `order`, then those with none, by name.
    pub fn contents(&self, tag: &str) -> Contents<'_> {
        let mut lessons = Vec::new();
        for built in self.built.values() {
            if let Some((language, document)) = built.documents.get_key_value(tag) {
                lessons.push(Listed { built, language, document });
            }
        }
        let place = |listed: &Listed<'_>| listed.document.summary.order.unwrap_or(f64::INFINITY);
        lessons.sort_by(|a, b| place(a).total_cmp(&place(b)));

        let mut contents = Contents::from([(None, Vec::new())]);
        for listed in lessons {
            contents.entry(listed.document.summary.course.as_deref()).or_default().push(listed);
        }
        contents.retain(|_, lessons| !lessons.is_empty());
        contents
    }
}
