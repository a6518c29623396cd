//! Replacing a file so that, whatever happens, it is whole: the old one or the new one.

use std::fs::File;
use std::io;
use std::path::Path;

/// The start of the name of a file that is still being written. A killed process can leave one behind.
const UNFINISHED_PREFIX: &str = ".deney-unfinished-";

/// Fills a new file beside `path`, then renames it over `path`. Makes the folder if needed. A link at `path` is itself
/// replaced, and what it leads to is left alone.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // `create_new` gives the usual permissions, where a temporary file's would be private.
    let mut unfinished =
        tempfile::Builder::new().prefix(UNFINISHED_PREFIX).make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = path.symlink_metadata()
        && old.is_file()
    {
        unfinished.as_file().set_permissions(old.permissions())?;
    }
    fill(unfinished.as_file_mut())?;
    // On Windows, `persist` fails on a long path and on a file that someone is reading, and this doesn't.
    let mut unfinished = unfinished.into_temp_path();
    std::fs::rename(&unfinished, path)?;
    unfinished.disable_cleanup(true);
    Ok(())
}

/// Like [`replace`], but refuses if a folder between `top` and `path` is a link.
pub fn replace_under(top: &Path, path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != top);
    match folders.find(|folder| folder.is_symlink()) {
        Some(link) => Err(io::Error::other(format!("{} is a link, which is never written through", link.display()))),
        None => replace(path, fill),
    }
}

pub fn is_unfinished(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNFINISHED_PREFIX))
}

/// Clears what killed processes left under `folder`. The caller makes sure that nothing is being written there.
pub fn remove_unfinished(folder: &Path) {
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| is_unfinished(entry.path())) {
        // What can't be cleared now is tried again next time.
        std::fs::remove_file(entry.path()).unwrap_or_default();
    }
}
