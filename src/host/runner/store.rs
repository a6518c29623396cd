//! Stored results: one small file for each point, named by everything that can change it.
//!
//! An entry appears by rename and carries its own checksum, so any number of processes can share the folder with
//! no lock, and a damaged entry is only a missing one.

use std::collections::HashMap;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::SystemTime;

use rayon::prelude::*;

use super::entry::Entry;
use crate::diagnostic::Problem;

/// Room for the most rows that a point can have.
const MAX_ENTRY_BYTES: u64 = 1 << 30;

/// The running program's own bytes stand for its version, its compiler and any model that was linked in.
static PROGRAM: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
    // On Linux this is the program that is running, even after an upgrade has replaced its file.
    let path =
        if cfg!(target_os = "linux") { PathBuf::from("/proc/self/exe") } else { std::env::current_exe().ok()? };
    // Not on the pool, whose other threads may be waiting for this.
    Some(blake3::Hasher::new().update_reader(std::fs::File::open(path).ok()?).ok()?.finalize())
});

/// A long file is hashed in pieces of this size, side by side.
const PIECE_BYTES: u64 = 16 << 20;

fn digest(path: &Path) -> io::Result<blake3::Hash> {
    let hash_piece = |index: u64| {
        let mut file = std::fs::File::open(path)?;
        file.seek(io::SeekFrom::Start(index * PIECE_BYTES))?;
        Ok(*blake3::Hasher::new().update_reader(file.take(PIECE_BYTES))?.finalize().as_bytes())
    };
    let pieces = 0..path.metadata()?.len().div_ceil(PIECE_BYTES);
    let hashes: io::Result<Vec<_>> = pieces.into_par_iter().map(hash_piece).collect();
    Ok(blake3::hash(hashes?.as_flattened()))
}

/// Enough to notice that a file was saved again while points were running on it.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    size: u64,
    saved: SystemTime,
}

fn stamp(path: &Path) -> Option<Stamp> {
    // A pipe or a device can't be read twice, or at all to its end.
    let metadata = std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
    Some(Stamp { size: metadata.len(), saved: metadata.modified().ok()? })
}

#[derive(Clone, Copy)]
struct FileDigest {
    stamp: Stamp,
    contents: blake3::Hash,
}

/// The contents of traces and programs' inputs, each hashed once. One that can't be read has none.
#[derive(Default)]
pub(super) struct FileDigests(HashMap<PathBuf, Option<FileDigest>>);

impl FileDigests {
    pub fn read<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) {
        for path in paths {
            self.0
                .entry(path.clone())
                .or_insert_with(|| Some(FileDigest { stamp: stamp(path)?, contents: digest(path).ok()? }));
        }
    }
}

/// Where a job's result belongs, and the state of its files when that was decided.
pub(super) struct Slot {
    key: blake3::Hash,
    files: Vec<(PathBuf, Stamp)>,
}

pub struct Store {
    folder: PathBuf,
    first_problem: OnceLock<Problem>,
}

impl Store {
    /// The store in `folder`, which is made when the first result is saved.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, first_problem: OnceLock::new() }
    }

    pub(super) fn problem(&self) -> Option<Problem> {
        self.first_problem.get().cloned()
    }

    /// Gives nothing when a file can't be read: the run then reports that itself.
    pub(super) fn slot(&self, job: blake3::Hash, files: &[PathBuf], digests: &FileDigests) -> Option<Slot> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(PROGRAM.as_ref()?.as_bytes()).update(job.as_bytes());
        let mut stamps = Vec::new();
        for path in files {
            let FileDigest { stamp, contents } = (*digests.0.get(path)?)?;
            hasher.update(contents.as_bytes());
            stamps.push((path.clone(), stamp));
        }
        Some(Slot { key: hasher.finalize(), files: stamps })
    }

    fn path(&self, slot: &Slot) -> PathBuf {
        let name = slot.key.to_hex();
        self.folder.join("results").join(&name[..2]).join(&name[2..])
    }

    /// Covers the key too, so that an entry under another's name is damaged as well.
    fn checksum(slot: &Slot, body: &str) -> String {
        blake3::keyed_hash(slot.key.as_bytes(), body.as_bytes()).to_string()
    }

    pub(super) fn load(&self, slot: &Slot) -> Option<Entry> {
        let path = self.path(slot);
        let size = stamp(&path)?.size;
        let text = io::read_to_string(std::fs::File::open(path).ok()?.take(size.min(MAX_ENTRY_BYTES))).ok()?;
        let (checksum, body) = text.split_once('\n')?;
        if checksum == Self::checksum(slot, body) { serde_json::from_str(body).ok() } else { None }
    }

    pub(super) fn save(&self, slot: &Slot, entry: &Entry) {
        if slot.files.iter().any(|(path, before)| stamp(path) != Some(*before)) {
            return;
        }
        if let Err(error) = self.write(slot, entry) {
            let problem = Problem::new(format!("cannot store results in {}: {error}", self.folder.display()));
            self.first_problem
                .get_or_init(|| problem.hint("make room or allow writing there; `--no-cache` runs without storing"));
        }
    }

    fn write(&self, slot: &Slot, entry: &Entry) -> io::Result<()> {
        let path = self.path(slot);
        if !path.parent().is_some_and(Path::is_dir) {
            crate::host::private::prepare(&self.folder)?;
        }
        let body = serde_json::to_string(entry)?;
        crate::host::atomic::replace_under(&self.folder, &path, |file| {
            write!(file, "{}\n{body}", Self::checksum(slot, &body))
        })
    }
}
