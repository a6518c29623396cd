//! `export`: the course as the sources of mdBook, MkDocs or Hugo.

use std::path::Path;

use super::site::refuse_own_folder;
use super::{Project, Report};
use crate::diagnostic::Problem;
use crate::host::generated::GeneratedFolder;
use crate::publish::export::{self, ExportTool};

impl Project {
    /// Writes a folder that `tool` builds as it is. Any fault, a false claim included, leaves the folder as it was.
    /// With `force`, files that were edited by hand are overwritten.
    pub fn export(&self, tool: ExportTool, folder: &Path, force: bool) -> Report {
        Report::of(self, |report| {
            refuse_own_folder(self.root(), folder, "the export")?;
            let _lock = self.lock()?;
            let Some(course) = report.build_for_readers(self)? else { return Ok(()) };
            if course.language_tags().is_empty() {
                return Err(Problem::new("there is no lesson to export").hint("`deney new NAME` starts one").into());
            }
            let files = export::files(&course, tool, &mut report.diagnostics);
            let changes = GeneratedFolder::chosen(folder, "export").update(&files, force, &mut report.diagnostics);
            report.add_changes(changes);
            Ok(())
        })
    }
}
