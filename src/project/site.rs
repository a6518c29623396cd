//! `site`: the course as a static site.

use std::path::{Component, Path, PathBuf};

use super::{Project, Report};
use crate::course::layout::{EXPERIMENTS, OUTPUT, STORE, TEMPLATES};
use crate::diagnostic::{Problem, native};
use crate::host::generated::GeneratedFolder;
use crate::host::real_path;
use crate::publish::site::{Site, files};

const DEFAULT_FOLDER: &str = "site";

impl Project {
    /// Writes the course as a static site, by default to `site/` in the project. Any fault, a false claim included,
    /// leaves the folder as it was. With `force`, files that were edited by hand are overwritten.
    pub fn site(&self, folder: Option<&Path>, force: bool) -> Report {
        Report::of(self, |report| {
            if let Some(folder) = folder {
                refuse_own_folder(self.root(), folder, "the site")?;
            }
            let _lock = self.lock()?;
            let Some(course) = report.build_for_readers(self)? else { return Ok(()) };
            let mut runner = self.runner();
            let files = files::all(&Site::new(&course), &mut runner, &mut report.diagnostics)?;
            report.tally.computed += runner.tally().computed;
            report.tally.stored += runner.tally().stored;

            let folder = match folder {
                Some(folder) => GeneratedFolder::chosen(folder, "site"),
                None => GeneratedFolder::in_project(self.root(), DEFAULT_FOLDER, "site"),
            };
            let changes = folder.update(&files, force, &mut report.diagnostics);
            report.add_changes(changes);
            Ok(())
        })
    }
}

/// The generated files there would be taken for left-overs and removed, or new ones put among the sources.
pub(super) fn refuse_own_folder(root: &Path, folder: &Path, what: &str) -> Result<(), Problem> {
    let resolved = resolve(folder);
    for own in [EXPERIMENTS, TEMPLATES, OUTPUT, STORE] {
        let path = resolve(&root.join(own));
        if resolved.starts_with(&path) || path.starts_with(&resolved) {
            let problem = format!("{what} can't go in {}, which overlaps the project's {own}/", native(folder));
            return Err(Problem::new(problem).hint("give it a folder of its own"));
        }
    }
    Ok(())
}

/// Follows the links of a path that need not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            // A drive's letter alone stands for the current folder on that drive.
            if resolved.has_root() {
                resolved = real_path(&resolved).unwrap_or(resolved);
            }
        }
    }
    resolved
}
