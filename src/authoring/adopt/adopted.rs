//! A lesson that has been adopted in memory.

use std::collections::BTreeSet;

use super::LessonReport;
use super::experiment::NewExperiment;
use super::values::Values;
use crate::course::layout::{experiment_of, template_of};

/// A lesson that is ready to be written. A later one may still add to its values.
pub struct Adopted<'p> {
    pub report: LessonReport,
    pub experiment: NewExperiment<'p>,
    pub values: Values,
    pub attachments: Vec<(String, Vec<u8>)>,
    pub lock: Option<String>,
    /// The later lessons that have its files or its numbers.
    pub used_by: BTreeSet<String>,
    pub template: String,
}

impl Adopted<'_> {
    /// Each file's path and text. The template comes last, since that makes them a lesson.
    pub fn sources(&self) -> Vec<(String, String)> {
        let (name, experiment) = (&self.report.name, self.experiment.text(&self.values));
        let mut sources: Vec<_> = self.experiment.files.kept().map(|file| file.stored()).collect();
        sources.extend((!experiment.is_empty()).then(|| (experiment_of(name), experiment)));
        sources.push((template_of(name), self.template.clone()));
        sources
    }
}
