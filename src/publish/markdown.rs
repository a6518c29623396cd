//! `output/`: each lesson as Markdown with its charts and pictures, and each experiment's rows.

use std::collections::BTreeMap;

pub use super::contents::add_contents;
use super::{Content, File, FileSet, marker};
use crate::course::layout::{CONTENTS, DATA, TEMPLATES, experiment_of, project_path, template_of};
use crate::course::links::linked_files;
use crate::course::{Built, Course};
use crate::diagnostic::Diagnostics;
use crate::machine::in_parallel;
use crate::maps::HashMap;
use crate::results::Results;

pub fn data_file(name: &str) -> String {
    format!("{DATA}/{name}.json")
}

/// The experiments whose rows a lesson links to, by their files' paths. No other rows are published.
pub fn linked_data<'a>(course: &'a Course, built: &Built) -> BTreeMap<String, &'a Results> {
    let mut linked = BTreeMap::new();
    for file in linked_files(built) {
        let name = file.split_once('/').and_then(|(_, within)| within.strip_suffix(".json"));
        if let Some(results) = name.filter(|name| data_file(name) == file).and_then(|name| course.measured.get(name)) {
            linked.insert(file, &**results);
        }
    }
    linked
}

pub fn is_contents(file: &str) -> bool {
    file.split_once('/').is_some_and(|(_, name)| name.strip_suffix(".md") == Some(CONTENTS))
}

/// The files of everything in the course that has no fault, but for the tables of contents.
pub fn files(course: &Course) -> FileSet {
    let built: Vec<_> = course.built.values().collect();
    let each = in_parallel(course.environment.workers, &built, &mut Diagnostics::default(), |built, _| {
        files_of(course, built)
    });
    each.into_iter().flatten().collect()
}

/// The files of one name.
pub fn files_of(course: &Course, built: &Built) -> FileSet {
    let mut files = FileSet::new();
    let mut add = |path: String, source: &str, text: &str| {
        let file = File::marked(&path, source, text);
        files.insert(path, file);
    };
    let name = &built.name;
    if let Some(results) = &built.results
        && built.is_publishable
        && course.sources.experiment_files.contains_key(name)
    {
        add(data_file(name), &experiment_of(name), &results.to_json(None));
    }
    let template = template_of(name);
    for tag in built.documents.keys().filter(|tag| course.builds(tag)) {
        let (Some(lesson), Some(document)) = (&built.lesson, built.publishable(tag)) else { continue };
        add(format!("{tag}/{name}.md"), &template, &document.markdown());
        for chart in &document.charts {
            add(format!("{tag}/{}", lesson.chart_file(&chart.name)), &template, &chart.drawing.svg);
        }
    }
    for (path, attachment) in &built.attachments {
        let tag = path.split('/').next().unwrap_or_default();
        if !attachment.is_in_output && course.builds(tag) && built.publishable(tag).is_some() {
            let source = project_path(&course.environment.root, &attachment.source);
            files.insert(path.clone(), File { content: Content::from(attachment), source });
        }
    }
    files
}

/// Tells which files of an earlier build stay although this one didn't make them: they weren't asked for, or failed.
pub struct Kept<'a> {
    course: &'a Course,
    /// By source, as markers name it.
    built: HashMap<String, &'a Built>,
}

impl<'a> Kept<'a> {
    pub fn new(course: &'a Course) -> Self {
        let mut built = HashMap::default();
        for (name, own) in &course.built {
            built.extend([template_of(name), experiment_of(name)].map(|source| (marker::encode(&source), &**own)));
        }
        Self { course, built }
    }

    /// `source` is the one in the file's marker; a copied file has none.
    pub fn has(&self, file: &str, source: Option<&str>) -> bool {
        let folder = file.split('/').next().unwrap_or_default();
        if folder != DATA && !self.course.builds(folder) {
            return true;
        }
        let has_failed = |built: &Built| !built.is_publishable || built.failed_languages.contains(folder);
        match source {
            // Any lesson may show a picture, and be listed in the contents.
            None | Some(TEMPLATES) => {
                !self.course.request.names.is_empty() || self.built.values().any(|built| has_failed(built))
            }
            Some(source) => match self.built.get(source) {
                Some(built) => has_failed(built),
                None => !self.course.request.names.is_empty(),
            },
        }
    }
}
