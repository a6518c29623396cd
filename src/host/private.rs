//! `.deney/`, the project's private folder. Nothing in it is written through a link.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::atomic;
use crate::diagnostic::Problem;

/// Makes the folder, which keeps itself out of git.
pub fn prepare(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let ignore = folder.join(".gitignore");
    if ignore.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
        return Ok(());
    }
    atomic::replace(&ignore, |file| file.write_all(b"*\n"))
}

/// Keeps other processes from writing the project's generated files and catalogs until it is dropped, or this one dies.
pub fn lock(folder: &Path) -> Result<File, Problem> {
    let take = || -> io::Result<File> {
        prepare(folder)?;
        let path = folder.join("lock");
        if path.is_symlink() {
            std::fs::remove_file(&path)?;
        }
        // Windows can't lock a file that is open only to append.
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        // This fails on a disk that has no locks, such as some network ones, and each has its own error for that.
        // Files are still replaced whole there.
        file.lock().unwrap_or_default();
        Ok(file)
    };
    take().map_err(|error| {
        Problem::new(format!("cannot write in {}: {error}", folder.display()))
            .hint("make room on the disk, or allow writing there")
    })
}
