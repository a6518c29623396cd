//! Every text of a course that a catalog can translate, and the names of the files that they can come from.

use crate::lesson::Unit;
use crate::maps::{HashSet, IndexMap};

#[derive(Default)]
pub struct SourceTexts<'a> {
    /// Of the lessons that were read. A text that several lessons share is there several times.
    pub(super) by_context: IndexMap<String, Vec<Unit<'a>>>,
    /// The names of all the project's lessons and partials, whether they were read or not.
    pub(super) templates: HashSet<&'a str>,
    /// Likewise, of its experiments.
    pub(super) experiments: HashSet<&'a str>,
}

impl<'a> SourceTexts<'a> {
    pub fn new(
        units: impl Iterator<Item = Unit<'a>>,
        templates: impl Iterator<Item = &'a String>,
        experiments: impl Iterator<Item = &'a String>,
    ) -> Self {
        let mut by_context: IndexMap<String, Vec<Unit<'a>>> = IndexMap::default();
        for unit in units {
            by_context.entry(unit.context.clone()).or_default().push(unit);
        }
        Self {
            by_context,
            templates: templates.map(String::as_str).collect(),
            experiments: experiments.map(String::as_str).collect(),
        }
    }
}
