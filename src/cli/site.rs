//! What `site` takes and prints.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Outcome, counted, work_done};
use crate::diagnostic::native;
use crate::project::Project;

#[derive(Args)]
pub(super) struct Site {
    /// Where to write it [default: site/ in the project]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Overwrite its files that were edited by hand
    #[arg(long)]
    force: bool,
}

pub(super) fn site(project: &Project, Site { folder, force }: Site, console: Console) -> Outcome {
    let report = project.site(folder.as_deref(), force);
    if report.is_success() {
        let changed = counted(report.written.len() + report.removed.len(), "file");
        let start = folder.unwrap_or_else(|| project.root().join("site")).join("index.html");
        console.status(&format!(
            "{}; {changed} changed; the site starts at {}",
            work_done(report.tally),
            native(start)
        ));
    }
    Ok(report.diagnostics)
}
