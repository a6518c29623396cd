//! Finds a project's files, and names them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::Project;
use crate::diagnostic::{Diagnostics, Problem};

/// A path as messages and markers show it: with `/` and composed letters on every system.
pub(crate) fn portable(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/").replace("//", "/").nfc().collect()
}

/// Editors' locks and backups, and anything else hidden.
fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.starts_with("~$")
}

impl Project {
    /// A file's name in messages: its path within the project, if it is in it.
    pub(crate) fn display_name(&self, path: &Path) -> String {
        portable(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// The files under `folder` that end in `extension`, by their path from there without it.
    pub(crate) fn find(&self, folder: &str, extension: &str) -> Result<BTreeMap<String, PathBuf>, Diagnostics> {
        let top = self.root.join(folder);
        let mut files = BTreeMap::new();
        if !top.exists() {
            return Ok(files);
        }
        let walk = WalkDir::new(&top).min_depth(1).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                // A link that leads nowhere is reported if it is read. Emacs locks a file with a hidden one.
                Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                    Some(link) if !link.file_name().is_some_and(|name| is_hidden(&name.to_string_lossy())) => {
                        link.to_owned()
                    }
                    Some(_) => continue,
                    None => return Err(Problem::new(format!("cannot list {folder}: {error}")).into()),
                },
            };
            let name = portable(path.strip_prefix(&top).unwrap_or(&path));
            let stem = name
                .split_at_checked(name.len().saturating_sub(extension.len()))
                .filter(|(_, end)| end.eq_ignore_ascii_case(extension));
            files.extend(stem.map(|(stem, _)| (stem.to_owned(), path.clone())));
        }
        Ok(files)
    }
}
