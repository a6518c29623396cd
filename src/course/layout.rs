//! Where a project keeps its files, and what they are called.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, native};
use crate::machine::{Folder, has_extension};

pub const EXPERIMENTS: &str = "experiments";
pub const TEMPLATES: &str = "templates";
pub const PARTIALS: &str = "templates/partials";
pub const LOCALES: &str = "templates/locales";
pub const SITE_FILE: &str = "templates/site.yaml";
pub const OUTPUT: &str = "output";
/// The folder of `output/` that holds the experiments' rows.
pub const DATA: &str = "data";
pub const STORE: &str = ".deney";
pub const LESSON_EXTENSION: &str = ".md.hbs";
/// The name that each language's table of contents takes.
pub const CONTENTS: &str = "README";
/// The page that a browser gets for a folder of the site.
pub const SITE_INDEX: &str = "index";

/// Paths, by the names of what they hold.
pub type NamedFiles = BTreeMap<String, PathBuf>;

pub fn template_of(name: &str) -> String {
    format!("{TEMPLATES}/{name}{LESSON_EXTENSION}")
}

pub fn experiment_of(name: &str) -> String {
    format!("{EXPERIMENTS}/{name}.toml")
}

/// A path as markers, catalogs and JSON have it: with `/` and composed letters on every system.
pub fn portable(path: &Path) -> String {
    path.components().collect::<PathBuf>().to_string_lossy().replace(MAIN_SEPARATOR, "/").nfc().collect()
}

/// A file's [`portable`] path within the project, if it is in it.
pub fn project_path(root: &Folder, path: &Path) -> String {
    portable(path.strip_prefix(&root.path).unwrap_or(path))
}

/// The same for a message.
pub fn display_name(root: &Folder, path: &Path) -> String {
    native(project_path(root, path))
}

/// The files under `folder` that have this extension, by their path from there without it.
pub fn find(root: &Folder, folder: &str, extension: &str) -> Result<NamedFiles, Diagnostics> {
    let top = root.join(folder);
    let paths = root.files.list(&top, extension);
    let mut files = NamedFiles::new();
    for path in paths.map_err(|error| Problem::new(format!("cannot list {}: {error}", native(folder))))? {
        let name = portable(&path.strip_prefix(&top).unwrap_or(&path).with_extension(""));
        if let Some(other) = files.insert(name.clone(), path.clone()) {
            return Err(same_name(root, &name, [&other, &path]).into());
        }
    }
    Ok(files)
}

fn same_name(root: &Folder, name: &str, paths: [&Path; 2]) -> Problem {
    let [one, other] = paths.map(|path| display_name(root, path));
    let difference = if one == other { ", and differ only in their Unicode form" } else { "" };
    Problem::new(format!("{one} and {other} have the same name, `{name}`{difference}")).hint("rename or remove one")
}

/// Whether a resolved path is in the project, and in no hidden file or folder such as `.env` or `.git`.
pub fn is_public(root: &Folder, resolved: &Path) -> bool {
    let is_hidden = |part: &std::ffi::OsStr| part.to_string_lossy().starts_with('.');
    resolved.strip_prefix(&root.path).is_ok_and(|within| !within.iter().any(is_hidden))
}

/// Where a source really is. A link may lead anywhere to a file of its own kind, which is how courses share a partial
/// or a catalog. One to another kind could publish or overwrite any file of whoever builds the project.
pub fn resolve_source(root: &Folder, path: &Path) -> Result<PathBuf, Problem> {
    let name = display_name(root, path);
    let target = root.files.resolve(path).map_err(|error| Problem::new(format!("cannot read {name}: {error}")))?;
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if has_extension(&target, &extension) || is_public(root, &target) {
        return Ok(target);
    }
    let problem = format!(
        "{name} is a link to {}, which is hidden or outside the project, and no .{extension} file",
        target.display()
    );
    Err(Problem::new(problem).hint(format!("link to a .{extension} file, or copy the text into the project")))
}

/// The text of an experiment, a template, a partial or a catalog.
pub fn read_source(root: &Folder, path: &Path, limit_mib: u64) -> Result<Arc<Source>, Diagnostic> {
    resolve_source(root, path)?;
    root.read_text(path, &project_path(root, path), limit_mib)
}
