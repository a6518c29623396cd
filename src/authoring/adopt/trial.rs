//! Runs and builds the new lesson in a folder of its own, before anything is written to the project.

use std::path::Path;
use std::sync::Arc;

use crate::course::layout::{self, EXPERIMENTS, experiment_of, template_of};
use crate::course::{experiments, measure};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::lesson::{Document, Edition, Lesson, Partials};
use crate::machine::Folder;
use crate::project::Project;
use crate::results::Results;
use crate::statements::Examined;

pub struct Trial<'p> {
    project: &'p Project,
    pub name: String,
    /// Whether the lesson reads an experiment that the project has already.
    reads_project: bool,
    folder: tempfile::TempDir,
}

/// What a template gave.
pub struct TrialBuild {
    lesson: Lesson,
    partials: Partials,
    pub document: Document,
    texts: Vec<Document>,
    results: Arc<Results>,
}

impl TrialBuild {
    pub fn examined(&self) -> Examined<'_> {
        let Self { lesson, partials, document, texts, results } = self;
        Examined { lesson, partials, document, texts, results }
    }
}

impl<'p> Trial<'p> {
    pub fn new(project: &'p Project, name: &str, reads_project: bool) -> Result<Self, Problem> {
        Ok(Self { project, name: name.to_owned(), reads_project, folder: tempfile::tempdir().map_err(unwritable)? })
    }

    /// `file` is a path from the project's folder.
    pub fn write(&self, file: &str, text: &str) -> Result<(), Problem> {
        let path = self.folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).map_err(unwritable)?;
        std::fs::write(path, text).map_err(unwritable)
    }

    /// Gives the warnings too. With no `experiment` text, the lesson has the project's experiment of its name, or none.
    pub fn measure(&self, experiment: Option<&str>) -> Result<(Arc<Results>, Diagnostics), Diagnostics> {
        let name = self.name.as_str();
        self.project.install(|| {
            let (mut environment, mut files) = (self.project.environment(), layout::NamedFiles::new());
            if self.reads_project {
                files = layout::find(&environment.root, EXPERIMENTS, "toml")?;
            }
            if let Some(text) = experiment {
                self.write(&experiment_of(name), text)?;
                environment.root = Folder::new(self.folder.path(), environment.root.files);
                files.extend(layout::find(&environment.root, EXPERIMENTS, "toml")?);
            }
            let (mut diagnostics, mut runner) = (Diagnostics::default(), self.project.runner());
            if !files.contains_key(name) {
                return Ok((measure::no_results(&environment, name).ok_or_else(Diagnostics::default)?, diagnostics));
            }
            let checked =
                experiments::load(&environment, &files, [name.to_owned()].into_iter(), |_| Ok(()), &mut diagnostics);
            match measure::measure(&environment, checked.values(), &mut runner, &mut diagnostics).remove(name) {
                Some(results) => Ok((results, diagnostics)),
                None => Err(diagnostics),
            }
        })
    }

    pub fn build(&self, results: &Arc<Results>, template: &str) -> Result<TrialBuild, Diagnostics> {
        self.project.install(|| {
            let lesson = Lesson::parse(&self.name, &Source::new(template_of(&self.name), template))?;
            let (partials, edition) = (Partials::default(), Edition { locale: &lesson.locale, translator: None });
            let rendered = lesson.render(&partials, results, edition, false);
            if rendered.diagnostics.fails() {
                return Err(rendered.diagnostics);
            }
            let (document, texts) = (rendered.document, rendered.texts);
            Ok(TrialBuild { lesson, partials, document, texts, results: Arc::clone(results) })
        })
    }
}

fn unwritable(error: std::io::Error) -> Problem {
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    Problem::new(format!("cannot try the lesson in {}: {error}", std::env::temp_dir().display()))
        .hint(format!("nothing was written; make room there, or name another folder with {variable}"))
}
