//! Stamps of real files.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::machine::Stamp;

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

pub fn of(metadata: &Metadata) -> Stamp {
    let modified = metadata.modified().map(since_1970).unwrap_or_default();
    let stamp = Stamp { size: metadata.len(), modified, ..Stamp::default() };
    #[cfg(unix)]
    let stamp = {
        use std::os::unix::fs::MetadataExt;
        let inode_changed = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        Stamp { inode: metadata.ino(), inode_changed, is_executable: metadata.mode() & 0o111 != 0, ..stamp }
    };
    stamp
}

/// Only an ordinary file has one.
pub fn of_file(path: &Path) -> Option<Stamp> {
    path.metadata().ok().filter(Metadata::is_file).as_ref().map(of)
}

/// Whether a write from now on would give the file another stamp. A disk's clock moves in steps, so a second write
/// within the same step leaves the date as it is. Where dates are whole seconds, a step can be two of them.
pub fn is_settled(stamp: &Stamp) -> bool {
    let step = if stamp.modified.subsec_nanos() == 0 { Duration::from_secs(2) } else { Duration::from_millis(50) };
    since_1970(SystemTime::now()).abs_diff(stamp.modified) > step
}
