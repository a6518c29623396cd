//! `review`: builds in memory, and compares each lesson with its earlier Markdown.

use super::{Project, Report};
use crate::course::Request;
use crate::course::layout::OUTPUT;
use crate::course::review::Review;
use crate::diagnostic::Source;
use crate::host::git::Commit;

impl Project {
    /// Compares with `output/`, or with `output/` as the commit `since` has it. Its report has every message.
    pub(crate) fn review(&self, names: &[String], since: Option<&str>) -> (Vec<Review>, Report) {
        let mut reviews = Vec::new();
        let report = Report::of(self, |report| {
            let commit = since.map(|revision| Commit::find(self.root(), revision)).transpose()?;
            let request = Request { names: names.to_vec(), ..Request::default() };
            let course = report.build_course(&self.environment(), request, self.runner())?;
            for (name, built) in &course.built {
                let file = built.lesson.as_ref().map(|lesson| format!("{OUTPUT}/{}/{name}.md", lesson.locale.tag()));
                let earlier = match (&commit, file) {
                    (_, None) => None,
                    (Some(commit), Some(file)) => commit.file(&file)?,
                    (None, Some(file)) => std::fs::read(self.root().join(file)).ok(),
                };
                let earlier = earlier.map(|bytes| Source::normalize(&String::from_utf8_lossy(&bytes)));
                reviews.push(Review::of(built, earlier.as_deref()));
            }
            Ok(())
        });
        (reviews, report)
    }
}
