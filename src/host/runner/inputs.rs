//! The traces and other files that jobs read, each hashed at most once.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use rayon::prelude::*;

use crate::maps::HashMap;

/// A long file is hashed in pieces of this size.
const PIECE_BYTES: u64 = 16 << 20;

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

pub(super) struct InputFile {
    path: PathBuf,
    /// From before any job ran.
    stamp: Stamp,
    digest: OnceLock<Option<blake3::Hash>>,
}

impl InputFile {
    /// None if it can't be read.
    pub fn digest(&self) -> Option<blake3::Hash> {
        // Not on the pool, whose other threads may be waiting for this.
        *self.digest.get_or_init(|| joined(self.pieces().map(|index| self.hash_piece(index)).collect()))
    }

    pub fn is_unchanged(&self) -> bool {
        stamp(&self.path) == Some(self.stamp)
    }

    fn hash_on_pool(&self) {
        self.digest.get_or_init(|| joined(self.pieces().into_par_iter().map(|index| self.hash_piece(index)).collect()));
    }

    fn pieces(&self) -> std::ops::Range<u64> {
        0..self.stamp.size.div_ceil(PIECE_BYTES)
    }

    fn hash_piece(&self, index: u64) -> io::Result<[u8; 32]> {
        let mut file = std::fs::File::open(&self.path)?;
        file.seek(io::SeekFrom::Start(index * PIECE_BYTES))?;
        Ok(blake3::Hasher::new().update_reader(file.take(PIECE_BYTES))?.finalize().into())
    }
}

fn joined(pieces: io::Result<Vec<[u8; 32]>>) -> Option<blake3::Hash> {
    Some(blake3::hash(pieces.ok()?.as_flattened()))
}

/// One that isn't an ordinary file has none.
#[derive(Default)]
pub(super) struct InputFiles(HashMap<PathBuf, Option<Arc<InputFile>>>);

impl InputFiles {
    /// Comes before the jobs run. A long file whose digest no look-up needs is hashed later, beside them.
    pub fn add(&mut self, path: &Path, is_looked_up: bool) {
        let new = || Some(Arc::new(InputFile { path: path.to_owned(), stamp: stamp(path)?, digest: OnceLock::new() }));
        if let Some(file) = self.0.entry(path.to_owned()).or_insert_with(new)
            && (is_looked_up || file.stamp.size <= PIECE_BYTES)
        {
            file.hash_on_pool();
        }
    }

    pub fn get(&self, path: &Path) -> Option<Arc<InputFile>> {
        self.0.get(path)?.clone()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn one_changed_byte_in_any_piece_changes_the_digest() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(PIECE_BYTES + 2).unwrap();
        let path = file.path().to_owned();
        let digest = |is_looked_up| {
            let mut files = InputFiles::default();
            files.add(&path, is_looked_up);
            files.get(&path).unwrap().digest().unwrap()
        };

        let mut before = digest(true);
        assert_eq!(digest(false), before, "on the pool or off it, the digest is the same");
        for place in [0, PIECE_BYTES - 1, PIECE_BYTES, PIECE_BYTES + 1] {
            file.seek(io::SeekFrom::Start(place)).unwrap();
            file.write_all(b"x").unwrap();
            let after = digest(true);
            assert_ne!(after, before, "byte {place}");
            before = after;
        }
    }
}
