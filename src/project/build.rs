//! `build` and `check`: the same work, which one writes and the other only compares.

use std::path::PathBuf;

use super::{Project, Settings, locks, output};
use crate::course::{Course, Environment, Request};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::host::generated::Changes;
use crate::host::runner::{Runner, Tally};
use crate::locale::Locale;

/// What one [`Project::build`] covers.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Lessons or experiments to build; none means all.
    pub names: Vec<String>,
    /// Build this language alone.
    pub language: Option<String>,
    /// Mark a sentence that is false or held, and write its lesson anyway.
    pub draft: bool,
    /// Take the held sentences as true of today's numbers.
    pub accept: bool,
    /// Overwrite files that were edited by hand.
    pub force: bool,
}

/// What a build or a check did and found. A fault in one lesson doesn't stop the others.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The files that changed, from the project's folder.
    pub written: Vec<PathBuf>,
    /// The generated files that nothing makes any more.
    pub removed: Vec<PathBuf>,
    /// Its errors, failed checks and warnings.
    pub diagnostics: Diagnostics,
    /// The numbers that changed in each lesson, by their labels.
    pub(crate) changes: Vec<(String, Vec<String>)>,
    pub(crate) tally: Tally,
}

impl Report {
    /// Whether there was nothing worse than a warning.
    pub fn is_success(&self) -> bool {
        !self.diagnostics.fails()
    }

    /// Whether some input was bad, as against a check that failed.
    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.worst() == Some(Severity::Error)
    }

    /// Runs `work` on the project's threads, and adds the fault that stopped it, if one did.
    pub(crate) fn of(project: &Project, work: impl FnOnce(&mut Self) -> Result<(), Diagnostics> + Send) -> Self {
        let mut report = Self::default();
        let outcome = project.install(|| work(&mut report));
        report.diagnostics.keep(outcome);
        report
    }

    /// Builds a course in memory, and takes its messages.
    pub(crate) fn build_course(
        &mut self,
        environment: &Environment,
        request: Request,
        mut runner: Runner,
    ) -> Result<Course, Diagnostics> {
        let course = Course::build(environment, request, &mut runner)?;
        self.diagnostics.extend(course.diagnostics());
        runner.warn_if_not_stored(&mut self.diagnostics);
        self.tally = runner.tally();
        Ok(course)
    }

    /// The whole course as readers get it, for the site or an export. Gives nothing if it has any fault.
    pub(super) fn build_for_readers(&mut self, project: &Project) -> Result<Option<Course>, Diagnostics> {
        let request = Request { self_contained: true, ..Request::default() };
        let course = self.build_course(&project.environment(), request, project.runner())?;
        course.report_untranslated(Severity::Warning, &mut self.diagnostics);
        Ok(self.is_success().then_some(course))
    }

    pub(crate) fn add_changes(&mut self, Changes { written, removed }: Changes) {
        self.written.extend(written);
        self.removed.extend(removed);
    }
}

impl BuildOptions {
    pub(crate) fn request(&self) -> Result<Request, Problem> {
        let language = self.language.as_deref().map(Locale::new).transpose()?;
        Ok(Request {
            names: self.names.clone(),
            language,
            is_draft: self.draft,
            accepts_held: self.accept,
            self_contained: false,
        })
    }
}

impl Project {
    /// Runs the experiments and brings `output/` up to date.
    pub fn build(&self, options: &BuildOptions) -> Report {
        Report::of(self, |report| {
            // Held from the first read, so that of two builds the later one's sources win.
            let _lock = self.lock()?;
            let course = report.build_course(&self.environment(), options.request()?, self.runner())?;
            course.report_untranslated(Severity::Warning, &mut report.diagnostics);
            locks::update(self, &course, report);
            output::update(self, &course, options.force, report);
            output::announce_build(self);
            Ok(())
        })
    }

    /// Measures everything anew and changes nothing. It fails on bad input, a false claim, a held sentence, a broken translation or a
    /// stale `output/`, and with `strict` on an untranslated text too.
    pub fn check(&self, strict: bool) -> Report {
        self.check_only(&[], strict)
    }

    /// Like [`Self::check`], for these lessons or experiments; none means all.
    pub fn check_only(&self, names: &[String], strict: bool) -> Report {
        let project = Self { settings: Settings { use_store: false, ..self.settings.clone() }, ..self.clone() };
        Report::of(&project, |report| {
            let request = Request { names: names.to_vec(), ..Request::default() };
            let course = report.build_course(&project.environment(), request, project.runner())?;
            let diagnostics = &mut report.diagnostics;
            let untranslated = if strict { Severity::Failure } else { Severity::Warning };
            course.report_untranslated(untranslated, diagnostics);
            course.report_typed_numbers(diagnostics);
            output::check(self, &course, diagnostics);
            Ok(())
        })
    }
}
