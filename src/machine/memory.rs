//! A machine with no disk and one thread, for tests.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EntryKind, Files, Folder, Stamp, Subtree, TreeEntry, Workers, has_extension};

#[derive(Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// A folder that holds these names and contents.
    pub fn folder(files: &[(&str, &str)]) -> Folder {
        Self::folder_of_bytes(&files.iter().map(|(name, text)| (*name, text.as_bytes())).collect::<Vec<_>>())
    }

    pub fn folder_of_bytes(files: &[(&str, &[u8])]) -> Folder {
        let files = files.iter().map(|(name, bytes)| (PathBuf::from(name), bytes.to_vec()));
        Folder::new(Path::new(""), Arc::new(Self(files.collect())))
    }

    fn bytes(&self, path: &Path) -> io::Result<&Vec<u8>> {
        self.0.get(path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Files for MemoryFiles {
    fn size(&self, path: &Path) -> io::Result<u64> {
        Ok(self.bytes(path)?.len() as u64)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(Cursor::new(self.bytes(path)?.clone())))
    }

    fn open_unpacked(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        self.open(path)
    }

    fn list(&self, folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
        Ok(self.0.keys().filter(|path| path.starts_with(folder) && has_extension(path, extension)).cloned().collect())
    }

    fn walk(&self, subtree: &Subtree) -> io::Result<Arc<[TreeEntry]>> {
        let is_top = subtree.root.as_os_str().is_empty();
        let mut kinds = BTreeMap::from_iter(is_top.then(|| (PathBuf::new(), EntryKind::Folder)));
        for within in self.0.keys().filter_map(|path| path.strip_prefix(&subtree.root).ok()) {
            kinds.extend(within.ancestors().map(|folder| (folder.to_owned(), EntryKind::Folder)));
            kinds.insert(within.to_owned(), EntryKind::File(Stamp::default()));
        }
        if kinds.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(kinds.into_iter().map(|(path, kind)| TreeEntry { path, kind }).collect())
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let exists = self.0.keys().any(|own| own.starts_with(path));
        if exists { Ok(path.to_owned()) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

pub struct OneThread;

impl Workers for OneThread {
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }
}
