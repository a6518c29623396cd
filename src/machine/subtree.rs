//! A file or folder with all that is under it, as a program's private copy needs it.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What to list. Links are followed, but for those that [`EntryKind::Link`] describes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subtree {
    pub root: PathBuf,
    /// If not, only the files that lie directly in `root`.
    pub is_deep: bool,
    /// Files and folders, from `root`.
    pub left_out: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TreeEntry {
    /// From the subtree's root, whose own is empty.
    pub path: PathBuf,
    pub kind: EntryKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum EntryKind {
    Folder,
    File(Stamp),
    /// A link that works as it is in a copy: it leads elsewhere in the subtree, or to an installed program.
    Link(PathBuf),
}

/// What tells that a file has changed, without reading it. Times count from 1970.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub modified: Duration,
    /// On Unix, these two tell of a rename or a copy that kept the size and the date.
    pub inode: u64,
    pub inode_changed: Duration,
    pub is_executable: bool,
}

/// Without its `.` and `x/..`. No link is followed.
pub fn simplified(path: &Path) -> PathBuf {
    let mut simple = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && simple.file_name().is_some() {
            simple.pop();
        } else if part != Component::ParentDir || !simple.has_root() {
            simple.push(part);
        }
    }
    simple
}

/// Whether a path starts from the current folder. Windows' `\x` and `C:x` don't, though they aren't absolute.
pub fn starts_here(path: &Path) -> bool {
    !matches!(path.components().next(), Some(Component::Prefix(_) | Component::RootDir))
}
