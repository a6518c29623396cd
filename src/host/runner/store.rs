//! Stored results: one small file for each point, named by everything that can change it.
//!
//! An entry appears by rename and carries its own checksum, so any number of processes can share the folder with
//! no lock, and a damaged entry is only a missing one.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::SystemTime;

use serde_json::{Map, Value as Json};

use crate::diagnostic::Problem;

const MAX_ENTRY_BYTES: u64 = 1 << 20;

/// The running program's own bytes stand for its version, its compiler and any model that was linked in.
static PROGRAM: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| {
    // On Linux this is the program that is running, even after an upgrade has replaced its file.
    let path =
        if cfg!(target_os = "linux") { PathBuf::from("/proc/self/exe") } else { std::env::current_exe().ok()? };
    digest(&path).ok()
});

fn digest(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(std::fs::File::open(path)?)?.finalize())
}

/// Enough to notice that a file was saved again while points were running on it.
type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    // A pipe or a device can't be read twice, or at all to its end.
    let metadata = std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// The contents of traces and command inputs, each hashed once.
#[derive(Default)]
pub(super) struct FileDigests(HashMap<PathBuf, Option<(Stamp, blake3::Hash)>>);

impl FileDigests {
    pub fn read<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) {
        for path in paths {
            self.0.entry(path.clone()).or_insert_with(|| Some((stamp(path)?, digest(path).ok()?)));
        }
    }
}

/// Where a job's result belongs, and the state of its files when that was decided.
pub(super) struct Receipt {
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
    pub(super) fn receipt(&self, job: blake3::Hash, files: &[PathBuf], digests: &FileDigests) -> Option<Receipt> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(PROGRAM.as_ref()?.as_bytes()).update(job.as_bytes());
        let mut stamps = Vec::new();
        for path in files {
            let (stamp, contents) = (*digests.0.get(path)?)?;
            hasher.update(contents.as_bytes());
            stamps.push((path.clone(), stamp));
        }
        Some(Receipt { key: hasher.finalize(), files: stamps })
    }

    fn path(&self, receipt: &Receipt) -> PathBuf {
        let name = receipt.key.to_hex();
        self.folder.join("results").join(&name[..2]).join(&name[2..])
    }

    /// Covers the key too, so that an entry under another's name is damaged as well.
    fn checksum(receipt: &Receipt, body: &str) -> String {
        blake3::keyed_hash(receipt.key.as_bytes(), body.as_bytes()).to_string()
    }

    pub(super) fn load(&self, receipt: &Receipt) -> Option<Map<String, Json>> {
        let text = io::read_to_string(std::fs::File::open(self.path(receipt)).ok()?.take(MAX_ENTRY_BYTES)).ok()?;
        let (checksum, body) = text.split_once('\n')?;
        (checksum == Self::checksum(receipt, body)).then(|| serde_json::from_str(body).ok())?
    }

    pub(super) fn save(&self, receipt: &Receipt, metrics: &Map<String, Json>) {
        if receipt.files.iter().any(|(path, before)| stamp(path) != Some(*before)) {
            return;
        }
        if let Err(error) = self.write(receipt, metrics) {
            let problem = Problem::new(format!("cannot store results in {}: {error}", self.folder.display()));
            self.first_problem
                .get_or_init(|| problem.hint("make room or allow writing there; `--no-cache` runs without storing"));
        }
    }

    fn write(&self, receipt: &Receipt, metrics: &Map<String, Json>) -> io::Result<()> {
        let path = self.path(receipt);
        if !path.parent().is_some_and(Path::is_dir) {
            crate::host::private::prepare(&self.folder)?;
        }
        let body = serde_json::to_string(metrics)?;
        crate::host::atomic::replace_under(&self.folder, &path, |file| {
            write!(file, "{}\n{body}", Self::checksum(receipt, &body))
        })
    }
}
