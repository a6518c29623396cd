//! Finds and reads the lessons' locks, which remember what numbers each sentence was written for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layout::{self, NamedFiles, TEMPLATES};
use crate::diagnostic::{Diagnostic, Source};
use crate::machine::Folder;
use crate::maps::HashSet;
use crate::statements::Lock;

const EXTENSION: &str = "lock";
/// Parsing takes some 30 times its size in memory.
pub const MAX_LOCK_MIB: u64 = 64;

/// A lesson's lock as it is on the disk.
#[derive(Debug, Clone)]
pub struct LockFile {
    pub path: PathBuf,
    /// None if there is no such file.
    pub stored: Option<(Arc<Source>, Arc<Lock>)>,
}

impl LockFile {
    pub fn read(root: &Folder, template: &Path) -> Result<Self, Diagnostic> {
        let path = path_of(template);
        if !root.has_file(&path) {
            return Ok(Self { path, stored: None });
        }
        let source = layout::read_source(root, &path, MAX_LOCK_MIB)?;
        let lock = Lock::parse(&source)?;
        Ok(Self { path, stored: Some((source, Arc::new(lock))) })
    }

    /// What must be written for it to hold `lock`, if anything. How it is laid out and its line ends don't count.
    pub fn text_for(&self, lock: &Lock) -> Option<String> {
        match &self.stored {
            Some((_, stored)) => Some(lock.text()).filter(|text| *text != stored.text()),
            None => (!lock.is_empty()).then(|| lock.text()),
        }
    }

    /// Whether the file is still as it was read.
    pub fn is_current(&self, root: &Folder) -> bool {
        let now = layout::read_source(root, &self.path, MAX_LOCK_MIB).ok();
        now.as_ref().map(|source| source.text()) == self.stored.as_ref().map(|(source, _)| source.text())
    }
}

/// The locks whose lessons were removed or renamed.
#[derive(Debug, Default)]
pub struct Orphans {
    pub paths: Vec<PathBuf>,
    locks: Vec<Lock>,
    /// Of the first one that can't be read.
    fault: Option<Diagnostic>,
}

impl Orphans {
    pub fn find(root: &Folder, templates: &NamedFiles) -> Self {
        let in_use: HashSet<PathBuf> = templates.values().map(|template| path_of(template)).collect();
        let mut orphans = Self::default();
        for path in layout::find(root, TEMPLATES, EXTENSION).unwrap_or_default().into_values() {
            if in_use.contains(&path) {
                continue;
            }
            match read_if_own(root, &path) {
                Ok(Some(lock)) => {
                    orphans.locks.push(lock);
                    orphans.paths.push(path);
                }
                Ok(None) => {}
                Err(fault) => orphans.fault = orphans.fault.or(Some(fault)),
            }
        }
        orphans
    }

    /// For a lesson that has no lock. One that can't be read may be its own, and may hold some of its sentences.
    pub fn locks(&self) -> Result<&[Lock], Diagnostic> {
        match &self.fault {
            Some(fault) => Err(fault.clone().note("it has no lesson, and may be the lock of one that was renamed")),
            None => Ok(&self.locks),
        }
    }
}

/// Nothing, if it is another tool's file.
fn read_if_own(root: &Folder, path: &Path) -> Result<Option<Lock>, Diagnostic> {
    let source = layout::read_source(root, path, MAX_LOCK_MIB)?;
    match Lock::parse(&source) {
        Err(_) if !Lock::is_own(&source) => Ok(None),
        parsed => parsed.map(Some),
    }
}

/// `a.md.hbs` has `a.lock`.
pub fn path_of(template: &Path) -> PathBuf {
    template.with_extension("").with_extension(EXTENSION)
}
