//! `build` and `check`: the same work, which one writes and the other only compares.

use std::path::PathBuf;

use super::output::Output;
use super::site::data_file;
use super::{Project, Settings, changes};
use crate::diagnostic::{Diagnostics, Severity};
use crate::host::runner::Tally;

/// What one [`Project::build`] covers.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Lessons or experiments to build; none means all.
    pub names: Vec<String>,
    /// Build this language alone.
    pub language: Option<String>,
    /// Mark a sentence whose claim is false, and write its lesson anyway.
    pub draft: bool,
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
    /// The numbers that changed, one to a line, under their experiments' names.
    pub(crate) changes: Vec<String>,
    pub(crate) tally: Tally,
}

impl Report {
    /// Whether there was nothing worse than a warning.
    pub fn is_success(&self) -> bool {
        !self.diagnostics.fails()
    }

    /// Runs `work`, and adds the fault that stopped it, if one did.
    fn of(project: &Project, work: impl FnOnce(&mut Self) -> Result<(), Diagnostics> + Send) -> Self {
        let mut report = Self::default();
        let outcome = project.install(|| work(&mut report));
        report.diagnostics.keep(outcome);
        report
    }
}

impl Project {
    /// Runs the experiments and brings `output/` up to date.
    pub fn build(&self, options: &BuildOptions) -> Report {
        Report::of(self, |report| {
            // Held from the first read, so that of two builds the later one's sources win.
            let _lock = self.lock()?;
            let mut site = self.site(options, &mut report.diagnostics)?;
            report.tally = site.tally;
            site.report_untranslated(Severity::Warning, &mut report.diagnostics);
            let output = Output::scan(&self.root);
            site.add_contents(&output);
            let differences = output.compare(&site.wanted, |file, marker| site.keeps(file, marker));
            let differing: std::collections::HashSet<&str> = differences.iter().map(|(file, _)| *file).collect();
            for name in &site.course.names {
                let file = data_file(name);
                if let Some((results, old)) =
                    site.measured.get(name).filter(|_| differing.contains(file.as_str())).zip(output.read(&file))
                {
                    report.changes.extend(changes::list(&old, results));
                }
            }
            output.apply(&differences, options.force, report);
            Ok(())
        })
    }

    /// Measures everything anew and changes nothing. It fails on bad input, a false claim, a broken translation or a
    /// stale `output/`, and with `strict` on an untranslated text too.
    pub fn check(&self, strict: bool) -> Report {
        let project = Self { settings: Settings { use_store: false, ..self.settings.clone() }, ..self.clone() };
        Report::of(&project, |report| {
            let found = &mut report.diagnostics;
            let mut site = project.site(&BuildOptions::default(), found)?;
            report.tally = site.tally;
            site.report_untranslated(if strict { Severity::Failure } else { Severity::Warning }, found);
            site.report_typed_numbers(found);
            let output = Output::scan(&self.root);
            site.add_contents(&output);
            output.report(&output.compare(&site.wanted, |file, marker| site.keeps(file, marker)), found);
            Ok(())
        })
    }
}
