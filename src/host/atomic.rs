//! Replacing a file so that, whatever happens, it is whole: the old one or the new one.

use std::fs::File;
use std::io;
use std::path::Path;

/// The start of the name of a file that is still being written. A killed process can leave one behind.
const UNFINISHED_PREFIX: &str = ".deney-unfinished-";

/// Fills a new file beside `path`, then renames it over `path`. Makes the folder if needed.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // Renaming over a link would replace the link, and leave the user's real file as it was.
    let target = if path.is_symlink() { path.canonicalize()? } else { path.to_owned() };
    let folder = target.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // `create_new` gives the usual permissions, where a temporary file's would be private.
    let mut unfinished =
        tempfile::Builder::new().prefix(UNFINISHED_PREFIX).make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = target.metadata() {
        unfinished.as_file().set_permissions(old.permissions())?;
    }
    fill(unfinished.as_file_mut())?;
    unfinished.persist(&target).map(drop).map_err(|failure| failure.error)
}

/// Clears what killed processes left under `folder`. The caller makes sure that nothing is being written there.
pub fn remove_unfinished(folder: &Path) {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(UNFINISHED_PREFIX)) {
        // What can't be cleared now is tried again next time.
        std::fs::remove_file(entry.path()).unwrap_or_default();
    }
}
