//! What `export` takes and prints.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{Console, Outcome, counted, work_done};
use crate::diagnostic::native;
use crate::project::Project;
use crate::publish::export::ExportTool;

#[derive(Args)]
pub(super) struct Export {
    /// The tool that is to build it
    #[arg(long, value_name = "TOOL", ignore_case = true)]
    to: Tool,
    /// Where to write it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Overwrite its files that were edited by hand
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tool {
    Mdbook,
    Mkdocs,
    Hugo,
}

pub(super) fn export(project: &Project, Export { to, folder, force }: Export, console: Console) -> Outcome {
    let (tool, command) = match to {
        Tool::Mdbook => (ExportTool::MdBook, "mdbook build"),
        Tool::Mkdocs => (ExportTool::MkDocs, "mkdocs build"),
        Tool::Hugo => (ExportTool::Hugo, "hugo"),
    };
    let report = project.export(tool, &folder, force);
    if report.is_success() {
        let changed = counted(report.written.len() + report.removed.len(), "file");
        let (work, folder) = (work_done(report.tally), native(&folder));
        console.status(&format!("{work}; {changed} changed; now run `{command}` in {folder}"));
    }
    Ok(report.diagnostics)
}
