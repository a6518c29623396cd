//! Lists a [`Subtree`] of the real files.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{real_path, stamp};
use crate::machine::{EntryKind, Subtree, TreeEntry, is_packages_folder, simplified};
use crate::maps::HashSet;

const MAX_ENTRIES: usize = 500_000;

/// Each folder comes before what it holds, and the order is the same on every disk.
pub fn entries(subtree: &Subtree) -> io::Result<Vec<TreeEntry>> {
    let metadata = subtree.root.metadata()?;
    if metadata.is_file() {
        return Ok(vec![TreeEntry { path: PathBuf::new(), kind: EntryKind::File(stamp::of(&metadata)) }]);
    }
    if !metadata.is_dir() {
        return Err(io::Error::other("it is neither an ordinary file nor a folder"));
    }
    let lister = Lister { subtree, left_out: subtree.left_out.iter().map(PathBuf::as_path).collect() };
    let mut entries = Vec::new();
    let mut walk = WalkDir::new(&subtree.root)
        .follow_links(true)
        .max_depth(if subtree.is_deep { usize::MAX } else { 1 })
        .sort_by(|one, other| one.path().as_os_str().cmp(other.path().as_os_str()))
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if is_nothing_to_copy(&error) => continue,
            Err(error) => return Err(error.into()),
        };
        let path = entry.path().strip_prefix(&subtree.root).map_err(io::Error::other)?;
        let kind = lister.kind_of(&entry, path);
        if entry.file_type().is_dir() && kind != Some(EntryKind::Folder) {
            walk.skip_current_dir();
        }
        entries.extend(kind.map(|kind| TreeEntry { path: path.to_owned(), kind }));
        if entries.len() > MAX_ENTRIES {
            return Err(io::Error::other("it holds more than the limit of 500,000 files"));
        }
    }
    Ok(entries)
}

/// A link that leads nowhere or in a circle, a file that has just gone, or a folder that the program couldn't read
/// either.
fn is_nothing_to_copy(error: &walkdir::Error) -> bool {
    let kind = error.io_error().map(io::Error::kind);
    error.depth() > 0
        && (matches!(kind, None | Some(io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied))
            || error.path().is_some_and(Path::is_symlink))
}

struct Lister<'a> {
    subtree: &'a Subtree,
    left_out: HashSet<&'a Path>,
}

impl Lister<'_> {
    /// None for what is left out. `path` is from the root.
    fn kind_of(&self, entry: &DirEntry, path: &Path) -> Option<EntryKind> {
        if entry.depth() == 0 {
            return Some(EntryKind::Folder);
        }
        if self.is_left_out(path) || (entry.file_type().is_dir() && !self.subtree.is_deep) {
            return None;
        }
        if let Some(target) = self.target_to_keep(entry, path) {
            return Some(EntryKind::Link(target));
        }
        if entry.file_type().is_dir() {
            return Some(EntryKind::Folder);
        }
        stamp::of_file(entry.path()).map(EntryKind::File)
    }

    fn is_left_out(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        // Installed packages keep their compiled files, or Python would compile them again for every point.
        let is_compiled = name == "__pycache__" && !path.iter().any(is_packages_folder);
        is_compiled || is_housekeeping(name) || self.left_out.contains(path)
    }

    /// Any other link is copied as what it leads to, so that no program can write through it to the author's files.
    /// So is every link on Windows, where making one takes a privilege.
    fn target_to_keep(&self, entry: &DirEntry, path: &Path) -> Option<PathBuf> {
        if !cfg!(unix) || !entry.path_is_symlink() {
            return None;
        }
        let (target, real) = (entry.path().read_link().ok()?, real_path(entry.path()).ok()?);
        let within = simplified(&path.parent()?.join(&target));
        let stays_inside = self.subtree.is_deep
            && within.is_relative()
            && !within.starts_with("..")
            && !within.ancestors().any(|part| self.is_left_out(part))
            && real_path(&self.subtree.root.join(&within)).is_ok_and(|same| same == real);
        if stays_inside {
            return Some(target);
        }
        // A virtual environment's `bin/python` is such a link, and a copy of it might not find its libraries.
        let is_installed_program = [entry.path(), &real].iter().all(|file| is_in_bin(file))
            && stamp::of_file(&real).is_some_and(|stamp| stamp.is_executable)
            && !real.starts_with(real_path(&self.subtree.root).ok()?);
        is_installed_program.then_some(real)
    }
}

fn is_in_bin(file: &Path) -> bool {
    file.parent().is_some_and(|folder| folder.ends_with("bin"))
}

/// What editors, file managers, git and `deney` keep for themselves.
fn is_housekeeping(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    [".git", ".deney", ".DS_Store", "Thumbs.db", "desktop.ini"].contains(&&*name)
        || [".#", "~$", ".~lock."].iter().any(|start| name.starts_with(start))
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || (name.starts_with('.') && [".swp", ".swo", ".swx"].iter().any(|end| name.ends_with(end)))
}
