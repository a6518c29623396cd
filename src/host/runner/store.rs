//! Stored results: one small file for each point, named by everything that can change it.
//!
//! An entry appears by rename and carries its own checksum, so any number of processes can share the folder with
//! no lock, and a damaged entry is only a missing one.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::entry::Entry;
use super::inputs::{InputFile, InputFiles};
use super::version;
use crate::diagnostic::Problem;
use crate::host::Disk;
use crate::machine::Files;

/// Room for the most rows that a point can have.
const MAX_ENTRY_BYTES: u64 = 1 << 30;
/// Enough to take an entry with no rows in one read.
const USUAL_ENTRY_BYTES: usize = 2048;

/// Where a job's result belongs. A job that reads files has a folder, with an entry for each version of them.
pub(super) struct Slot {
    /// Of the program and the job's settings.
    job: blake3::Hash,
    files: Vec<Arc<InputFile>>,
}

impl Slot {
    /// Gives nothing when a file isn't there: the run then reports that itself.
    pub fn new(job: blake3::Hash, files: &[PathBuf], inputs: &InputFiles) -> Option<Self> {
        Some(Self { job: with_program(job)?, files: files.iter().map(|path| inputs.get(path)).collect::<Option<_>>()? })
    }

    /// Hashes its files, if that is still to do.
    pub fn key(&self) -> Option<blake3::Hash> {
        let mut hasher = blake3::Hasher::new_keyed(self.job.as_bytes());
        for file in &self.files {
            hasher.update(file.digest()?.as_bytes());
        }
        Some(hasher.finalize())
    }
}

fn with_program(job: blake3::Hash) -> Option<blake3::Hash> {
    Some(blake3::keyed_hash(version::of_program()?.as_bytes(), job.as_bytes()))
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

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn problem(&self) -> Option<Problem> {
        self.first_problem.get().cloned()
    }

    /// Whether a job that reads files has a result for any version of them.
    pub(super) fn has_run(&self, job: blake3::Hash) -> bool {
        with_program(job).is_some_and(|job| self.place_of(job).is_dir())
    }

    fn place_of(&self, job: blake3::Hash) -> PathBuf {
        let name = job.to_hex();
        self.folder.join("results").join(&name[..2]).join(&name[2..])
    }

    fn path(&self, slot: &Slot, key: blake3::Hash) -> PathBuf {
        let place = self.place_of(slot.job);
        if slot.files.is_empty() { place } else { place.join(key.to_hex().as_str()) }
    }

    /// Covers the key too, so that an entry under another's name is damaged as well.
    fn checksum(key: blake3::Hash, body: &[u8]) -> String {
        format!("{}\n", blake3::keyed_hash(key.as_bytes(), body))
    }

    pub(super) fn load(&self, slot: &Slot) -> Option<Entry> {
        if !slot.files.is_empty() && !self.place_of(slot.job).is_dir() {
            return None;
        }
        let key = slot.key()?;
        let mut bytes = Vec::with_capacity(USUAL_ENTRY_BYTES);
        Disk.open(&self.path(slot, key)).ok()?.take(MAX_ENTRY_BYTES).read_to_end(&mut bytes).ok()?;
        let (checksum, body) = bytes.split_at(memchr::memchr(b'\n', &bytes)? + 1);
        if checksum == Self::checksum(key, body).as_bytes() { Entry::from_bytes(body) } else { None }
    }

    pub(super) fn save(&self, slot: &Slot, entry: &Entry) {
        // In this order, so that a save during the hashing is noticed too.
        let Some(key) = slot.key().filter(|_| slot.files.iter().all(|file| file.is_unchanged())) else { return };
        if let Err(error) = self.write(&self.path(slot, key), key, entry) {
            let problem = Problem::new(format!("cannot store results in {}: {error}", self.folder.display()));
            self.first_problem
                .get_or_init(|| problem.hint("make room or allow writing there; `--no-cache` runs without storing"));
        }
    }

    fn write(&self, path: &Path, key: blake3::Hash, entry: &Entry) -> io::Result<()> {
        if !path.parent().is_some_and(Path::is_dir) {
            crate::host::private::prepare(&self.folder)?;
        }
        let body = entry.to_bytes()?;
        let bytes = [Self::checksum(key, &body).as_bytes(), &body].concat();
        crate::host::atomic::replace_under(&self.folder, path, |file| file.write_all(&bytes))
    }
}
