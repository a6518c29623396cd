//! Clears the kept copies that no program needs any more. Whatever can't be cleared now is tried again next time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::host::atomic;

/// Beside the copies of one folder. It names that folder, and is written anew by each build that looks at it.
const ORIGIN: &str = "origin";
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 60 * 60);

pub(super) fn note_use(pool: &Path, origin: &Path) -> io::Result<()> {
    atomic::replace(&pool.join(ORIGIN), |file| file.write_all(origin.to_string_lossy().as_bytes()))
}

/// Clears the copies of each folder that is gone, or that no build has looked at for a while.
pub(super) fn clear_all(copies: &Path) {
    for pool in folders_in(copies).into_iter().filter(|pool| !is_needed(pool)) {
        clear(&pool);
    }
}

/// The empty lock files stay, since another build may be about to take one.
fn clear(pool: &Path) {
    for copy in folders_in(pool) {
        let Ok(lock) = File::open(copy.join("lock")) else { continue };
        if lock.try_lock().is_ok() {
            // The list goes first, so that it never names a file that is gone.
            fs::remove_file(copy.join("placed")).unwrap_or_default();
            fs::remove_dir_all(copy.join("files")).unwrap_or_default();
        }
    }
}

fn is_needed(pool: &Path) -> bool {
    let note = pool.join(ORIGIN);
    let Ok(written) = note.metadata().and_then(|note| note.modified()) else { return false };
    written.elapsed().unwrap_or_default() < KEPT_FOR
        && fs::read_to_string(note).is_ok_and(|origin| Path::new(&origin).exists())
}

/// Links aren't followed.
fn folders_in(folder: &Path) -> Vec<PathBuf> {
    if folder.is_symlink() {
        return Vec::new();
    }
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()).collect()
}
