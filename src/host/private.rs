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
        let file = File::options().create(true).append(true).open(path)?;
        match file.lock() {
            // Some network disks have no locks. Each file is still replaced whole there.
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(file),
        }
    };
    take().map_err(|error| {
        Problem::new(format!("cannot write in {}: {error}", folder.display()))
            .hint("make room on the disk, or allow writing there")
    })
}
