//! A data file's cells under their headings, before any is read as a number.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Problem, Source};
use crate::expr::{MAX_CELLS, Value};
use crate::maps::IndexMap;

pub(super) struct Sheet<'a> {
    pub source: &'a Arc<Source>,
    /// Each has `row_count` cells.
    pub columns: IndexMap<String, Vec<Cell<'a>>>,
    pub row_count: usize,
}

#[derive(Debug, Clone)]
pub(super) struct Cell<'a> {
    pub content: Content<'a>,
    /// Its bytes in the file.
    pub place: Range<usize>,
}

#[derive(Debug, Clone)]
pub(super) enum Content<'a> {
    /// Without quotes or the blanks around it. It may be empty.
    Written(Cow<'a, str>),
    /// What JSON itself gives as a number, a boolean or a list.
    Typed(Value),
}

impl Cell<'_> {
    pub fn text(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Written(text) => Cow::Borrowed(text),
            Content::Typed(value) => Cow::Owned(value.to_string()),
        }
    }
}

impl Sheet<'_> {
    /// `place` is that of the row just added.
    pub fn check_size(&self, place: Range<usize>) -> Result<(), Diagnostic> {
        if self.row_count * self.columns.len() <= MAX_CELLS {
            return Ok(());
        }
        let problem = Problem::new("with this row the file is past the limit of 10 million cells");
        Err(problem.hint("keep the rows and columns that the lesson needs").at(&self.source.span(place)))
    }
}

pub(super) fn refuse_leftovers_of_git(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let text = source.text();
    if text.starts_with("version https://git-lfs.") {
        let problem = Problem::new("this is a Git LFS pointer, and not the data").hint("fetch it with `git lfs pull`");
        return Err(problem.at(&source.span(source.line_range(1))));
    }
    match text.lines().position(|line| line.starts_with("<<<<<<< ")) {
        Some(index) => {
            let problem = Problem::new("this file has an unresolved merge conflict")
                .hint("keep one side, and remove the markers");
            Err(problem.at(&source.span(source.line_range(index + 1))))
        }
        None => Ok(()),
    }
}
