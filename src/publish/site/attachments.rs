//! A lesson's pictures and downloads, as files of the site.

use super::markup::can_run_scripts;
use super::{Site, links};
use crate::course::Built;
use crate::course::layout::template_of;
use crate::course::links::Attachment;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::machine::has_extension;
use crate::publish::{Content, File, FileSet};

const LARGEST_DRAWING_MIB: u64 = 64;

/// `built` is the lesson as it is declared, or at another of a reader's settings.
pub(super) fn add(site: &Site<'_>, built: &Built, files: &mut FileSet, warnings: &mut Diagnostics) {
    let source = template_of(&built.name);
    for (path, attachment) in &built.attachments {
        if files.contains_key(&links::published_path(path)) {
            continue;
        }
        if has_extension(path.as_ref(), "svg")
            && let Err(reason) = check_drawing(site, path, attachment)
        {
            let written_in = built.lesson.as_ref().map_or(source.as_str(), |lesson| lesson.source.name());
            let problem = Problem::new(format!("{written_in}: {path} is left out of the site, since {reason}"));
            let warning = Diagnostic::from(problem.hint("save it as plain SVG in UTF-8, or as PNG"));
            warnings.push(warning.with_severity(Severity::Warning));
            continue;
        }
        let file = File { content: Content::from(attachment), source: source.clone() };
        files.insert(links::published_path(path), file);
    }
}

/// The error says why it can't be published.
fn check_drawing(site: &Site<'_>, path: &str, drawing: &Attachment) -> Result<(), String> {
    let svg = drawing.read(&site.course.environment.root, path, LARGEST_DRAWING_MIB).map_err(|fault| fault.message)?;
    if can_run_scripts(&svg) { Err("it may hold a script".to_owned()) } else { Ok(()) }
}
