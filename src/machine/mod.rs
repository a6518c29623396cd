//! What the pure core asks of the machine. `host` answers on a real one, and tests answer from memory.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::io::{self, Read};
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source, native};

#[cfg(test)]
mod memory;
pub mod names;
mod subtree;

#[cfg(test)]
pub use memory::{MemoryFiles, OneThread};
pub use subtree::{EntryKind, Stamp, Subtree, TreeEntry, simplified, starts_here};

/// Every file that a build reads comes through this, so the watcher can watch exactly those.
pub trait Files: Debug + Send + Sync + RefUnwindSafe {
    /// The size of an ordinary file. Anything else is an error.
    fn size(&self, path: &Path) -> io::Result<u64>;

    /// The bytes of an ordinary file.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>>;

    /// Like `open`, but a file whose name [`is_packed`] is unpacked on the way.
    fn open_unpacked(&self, path: &Path) -> io::Result<Box<dyn Read + Send>>;

    /// The files under a folder, at any depth, that have this extension in any letter case. Hidden ones and installed
    /// packages are left out, and a missing folder has none.
    fn list(&self, folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>>;

    /// What a program's copy of a file or folder holds.
    fn walk(&self, subtree: &Subtree) -> io::Result<Arc<[TreeEntry]>>;

    /// Where a path leads once every link in it is followed.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;
}

/// Whether a file's name says that it is compressed.
pub fn is_packed(path: &Path) -> bool {
    ["gz", "xz", "zst"].iter().any(|extension| has_extension(path, extension))
}

/// Whether a folder with this name is where Node or Python installs packages.
pub fn is_packages_folder(name: &OsStr) -> bool {
    name == "node_modules" || name == "site-packages"
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A folder, and the way to its files. Its methods take paths that start from it.
#[derive(Debug, Clone)]
pub struct Folder {
    pub path: Arc<Path>,
    pub files: Arc<dyn Files>,
}

impl Folder {
    pub fn new(path: &Path, files: Arc<dyn Files>) -> Self {
        Self { path: path.into(), files }
    }

    pub fn join(&self, file: impl AsRef<Path>) -> PathBuf {
        self.path.join(file)
    }

    pub fn size(&self, file: impl AsRef<Path>) -> io::Result<u64> {
        self.files.size(&self.join(file))
    }

    pub fn has_file(&self, file: impl AsRef<Path>) -> bool {
        self.size(file).is_ok()
    }

    pub fn open_unpacked(&self, file: impl AsRef<Path>) -> io::Result<Box<dyn Read + Send>> {
        self.files.open_unpacked(&self.join(file))
    }

    /// The bytes of a file, which messages call `name`.
    pub fn read_bytes(&self, file: impl AsRef<Path>, name: &str, limit_mib: u64) -> Result<Vec<u8>, Problem> {
        let name = native(name);
        let unreadable = |error: io::Error| Problem::new(format!("cannot read {name}: {error}"));
        let (path, limit) = (self.join(file), limit_mib << 20);
        let mut bytes = Vec::new();
        let mut size = self.files.size(&path).map_err(unreadable)?;
        if size <= limit {
            bytes.reserve_exact(size as usize + 1);
            // It may have grown since.
            let reader = self.files.open(&path).map_err(unreadable)?;
            size = reader.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64;
        }
        if size > limit {
            let problem = Problem::new(format!("{name} is larger than the limit of {limit_mib} MiB"));
            return Err(problem.hint("split it into smaller ones"));
        }
        Ok(bytes)
    }

    /// A UTF-8 file, which messages call `name`.
    pub fn read_text(&self, file: impl AsRef<Path>, name: &str, limit_mib: u64) -> Result<Arc<Source>, Diagnostic> {
        Source::decode(name, &self.read_bytes(file, name, limit_mib)?)
    }
}

/// The threads that the host lends to the core.
pub trait Workers: Sync {
    /// Calls `work` once with each of `0..count`, in any order, and returns when all are done.
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync));
}

/// What `work` gives for each item. Results and messages are in the items' order, however the work was shared.
pub fn in_parallel<I: Sync, T: Send + Sync>(
    workers: &dyn Workers,
    items: &[I],
    diagnostics: &mut Diagnostics,
    work: impl Fn(&I, &mut Diagnostics) -> T + Sync,
) -> Vec<T> {
    let slots: Vec<OnceLock<(T, Diagnostics)>> = items.iter().map(|_| OnceLock::new()).collect();
    workers.for_each(items.len(), &|index| {
        let mut own = Diagnostics::default();
        let result = work(&items[index], &mut own);
        slots[index].get_or_init(|| (result, own));
    });
    let mut results = Vec::with_capacity(items.len());
    for (result, own) in slots.into_iter().filter_map(OnceLock::into_inner) {
        diagnostics.extend(own);
        results.push(result);
    }
    results
}
