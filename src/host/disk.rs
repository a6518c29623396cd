//! The real files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::diagnostic::native;
use crate::machine::{Files, Folder, Subtree, TreeEntry, has_extension, is_packages_folder, names};

#[derive(Debug)]
pub struct Disk;

impl Disk {
    pub fn folder(path: &Path) -> Folder {
        Folder::new(path, Arc::new(Self))
    }

    /// Opening a pipe would wait for ever, and a device has no end.
    fn open_ordinary(&self, path: &Path) -> io::Result<File> {
        self.size(path)?;
        File::open(path)
    }
}

/// Editors' locks and backups, and anything else hidden.
fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.starts_with("~$")
}

impl Files for Disk {
    fn size(&self, path: &Path) -> io::Result<u64> {
        let metadata = path.metadata()?;
        if metadata.is_file() { Ok(metadata.len()) } else { Err(io::Error::other("it is not an ordinary file")) }
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(self.open_ordinary(path)?))
    }

    fn open_unpacked(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        super::unpack::unpacked(path, self.open_ordinary(path)?)
    }

    fn list(&self, folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        if !folder.exists() {
            return Ok(files);
        }
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        for entry in walk.filter_entry(|entry| !is_hidden(entry.path()) && !is_packages_folder(entry.file_name())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                // A link that leads nowhere is reported if it is read. Emacs locks a file with a hidden one.
                Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                    Some(link) if is_hidden(link) => {}
                    Some(link) => files.push(link.to_owned()),
                    None => return Err(error.into()),
                },
            }
        }
        files.retain(|file| has_extension(file, extension));
        files.sort();
        Ok(files)
    }

    fn walk(&self, subtree: &Subtree) -> io::Result<Arc<[TreeEntry]>> {
        super::walk::entries(subtree).map(Arc::from)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        real_path(path)
    }
}

/// Whether two paths differ only in spelling and this disk takes them for one file, as those of Windows and macOS do.
pub fn is_respelling(one: &Path, other: &Path) -> bool {
    let folded = |path: &Path| names::folded(&native(path));
    folded(one) == folded(other) && same_file::is_same_file(one, other).unwrap_or(false)
}

/// Where a path leads once every link in it is followed. Windows answers with `\\?\C:\…` or `\\?\UNC\server\…`, which
/// people don't write and many programs don't take. The standard library puts that back where a long path needs it.
/// `dunce` keeps it on long paths, and those would then not start with their project's.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    let (Some(Component::Prefix(prefix)), Some(text)) = (real.components().next(), real.to_str()) else {
        return Ok(real);
    };
    Ok(match prefix.kind() {
        Prefix::VerbatimDisk(_) => text.replacen(r"\\?\", "", 1).into(),
        Prefix::VerbatimUNC(..) => text.replacen(r"\\?\UNC", r"\", 1).into(),
        _ => real,
    })
}
