//! A lesson's pictures and downloads, as files of the site.

use super::markup::can_run_scripts;
use super::{Site, links};
use crate::course::Built;
use crate::course::layout::template_of;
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
        let read = || attachment.read(&site.course.environment.root, path, LARGEST_DRAWING_MIB);
        if has_extension(path.as_ref(), "svg") && read().map_or(true, |svg| can_run_scripts(&svg)) {
            let problem = Problem::new(format!("{source}: {path} is left out of the site, since it may hold a script"));
            let warning = Diagnostic::from(problem.hint("save it as plain SVG in UTF-8, or as PNG"));
            warnings.push(warning.with_severity(Severity::Warning));
            continue;
        }
        let file = File { content: Content::from(attachment), source: source.clone() };
        files.insert(links::published_path(path), file);
    }
}
