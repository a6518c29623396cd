//! The real files, with a record of each one that was asked for and of its state at that moment.
//!
//! Changes are found by comparing metadata. The system's change events differ with each way of saving, and miss
//! links, network drives and folders that don't exist yet.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Disk;
use super::stamp::of_file as stamp;
use crate::machine::{Files, Stamp, Subtree, TreeEntry, has_extension};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Listing {
    folder: PathBuf,
    extension: String,
}

/// The state of some files and folders at one time. What is missing or unreadable has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    files: BTreeMap<PathBuf, Option<Stamp>>,
    listings: BTreeMap<Listing, Option<Vec<PathBuf>>>,
    /// What programs get copies of.
    subtrees: BTreeMap<Subtree, Option<Arc<[TreeEntry]>>>,
}

impl Snapshot {
    /// The same files and folders, as they are now.
    pub fn again(&self) -> Self {
        let list = |listing: &Listing| Disk.list(&listing.folder, &listing.extension).ok();
        Self {
            files: self.files.keys().map(|path| (path.clone(), stamp(path))).collect(),
            listings: self.listings.keys().map(|listing| (listing.clone(), list(listing))).collect(),
            subtrees: self.subtrees.keys().map(|subtree| (subtree.clone(), Disk.walk(subtree).ok())).collect(),
        }
    }

    /// The files that differ in a later look at the same ones, unless a folder has gained or lost one too, or a
    /// program would see a change.
    pub fn edited_in(&self, later: &Self) -> Option<Vec<PathBuf>> {
        let edited = self.files.iter().zip(later.files.values()).filter(|((_, before), after)| before != after);
        (self.listings == later.listings && self.subtrees == later.subtrees)
            .then(|| edited.map(|((path, _), _)| path.clone()).collect())
    }
}

#[derive(Debug, Default)]
pub struct WatchedFiles(Mutex<Snapshot>);

impl WatchedFiles {
    fn seen(&self) -> MutexGuard<'_, Snapshot> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each file as it was when it was first asked for.
    pub fn snapshot(&self) -> Snapshot {
        self.seen().clone()
    }

    /// Comes before any reading, so that a save during the reading counts as a change.
    pub fn watch(&self, path: &Path) {
        self.seen().files.entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    /// For files that the build itself writes or removes, which are then no change. `write` gives their paths.
    pub fn write_own(&self, write: impl FnOnce() -> Vec<PathBuf>) {
        let mut seen = self.seen();
        let written = write();
        seen.files.extend(written.iter().map(|path| (path.clone(), stamp(path))));
        for (listing, files) in &mut seen.listings {
            if written.iter().any(|path| has_extension(path, &listing.extension)) {
                *files = Disk.list(&listing.folder, &listing.extension).ok();
            }
        }
    }

    /// For a file that is about to be read again.
    pub fn watch_anew(&self, path: &Path) {
        self.seen().files.insert(path.to_owned(), stamp(path));
    }
}

impl Files for WatchedFiles {
    fn size(&self, path: &Path) -> io::Result<u64> {
        self.watch(path);
        Disk.size(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        self.watch(path);
        Disk.open(path)
    }

    fn open_unpacked(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        self.watch(path);
        Disk.open_unpacked(path)
    }

    fn list(&self, folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
        let files = Disk.list(folder, extension);
        let listing = Listing { folder: folder.to_owned(), extension: extension.to_owned() };
        self.seen().listings.entry(listing).or_insert_with(|| files.as_ref().ok().cloned());
        files
    }

    fn walk(&self, subtree: &Subtree) -> io::Result<Arc<[TreeEntry]>> {
        let entries = Disk.walk(subtree);
        self.seen().subtrees.entry(subtree.clone()).or_insert_with(|| entries.as_ref().ok().cloned());
        entries
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.watch(path);
        Disk.resolve(path)
    }
}
