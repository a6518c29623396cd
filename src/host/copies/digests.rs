//! The contents of a workspace as one hash. A file is read again only when its stamp has changed.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::notes;
use crate::diagnostic::{Problem, native};
use crate::experiment::{Copied, Workspace, weight_of};
use crate::host::stamp;
use crate::machine::{EntryKind, Stamp};
use crate::maps::HashMap;

/// Of one file's bytes. A folder or a link has 0.
pub type Digest = u128;

/// A workspace whose files have been read.
pub struct Contents {
    pub workspace: Arc<Workspace>,
    /// Of every name and byte that a program can see in it.
    pub hash: blake3::Hash,
    /// For each of the workspace's contents.
    pub(super) digests: Vec<Digest>,
}

#[derive(Serialize, Deserialize)]
struct Known {
    stamp: Stamp,
    digest: Digest,
}

/// By the files' whole paths.
#[derive(Default)]
pub(super) struct Digests {
    known: HashMap<PathBuf, Known>,
    /// Where they are kept for later builds.
    file: Option<PathBuf>,
}

impl Contents {
    /// Roughly what it costs to copy, in bytes.
    pub(super) fn weight(workspace: &Workspace) -> u64 {
        workspace.contents.iter().map(|copied| weight_of(&copied.kind)).sum()
    }
}

impl Digests {
    pub fn kept_in(file: PathBuf) -> Self {
        Self { known: notes::read(&file), file: Some(file) }
    }

    pub fn read(&mut self, workspace: &Arc<Workspace>) -> Result<Contents, Problem> {
        let mut digests = vec![0; workspace.contents.len()];
        let mut unread = Vec::new();
        for (index, Copied { source, kind, .. }) in workspace.contents.iter().enumerate() {
            match (kind, self.known.get(source)) {
                (EntryKind::File(stamp), Some(known)) if known.stamp == *stamp => digests[index] = known.digest,
                (EntryKind::File(stamp), _) => unread.push((index, source, stamp)),
                _ => {}
            }
        }
        let read: Vec<_> = unread.par_iter().map(|(_, source, stamp)| read_file(source, stamp)).collect();
        for ((index, source, stamp), read) in unread.iter().zip(read) {
            let (digest, can_be_noted) = read.map_err(|error| {
                Problem::new(format!("cannot read {}: {error}", native(source)))
                    .hint("a program runs in a copy of its folder; move this file out of it, or allow reading it")
            })?;
            digests[*index] = digest;
            if can_be_noted {
                self.known.insert(source.to_path_buf(), Known { stamp: **stamp, digest });
            }
        }
        if let Some(file) = self.file.as_ref().filter(|_| !unread.is_empty()) {
            self.known.retain(|source, _| source.exists());
            notes::write(file, &self.known);
        }
        Ok(Contents { hash: hash_of(workspace, &digests), workspace: Arc::clone(workspace), digests })
    }
}

/// Its digest, and whether the file has that one for as long as it has this stamp.
fn read_file(path: &Path, listed: &Stamp) -> io::Result<(Digest, bool)> {
    let is_settled = stamp::is_settled(listed);
    let mut digest = [0; 16];
    blake3::Hasher::new().update_reader(File::open(path)?)?.finalize_xof().fill(&mut digest);
    Ok((Digest::from_le_bytes(digest), is_settled && stamp::of_file(path).as_ref() == Some(listed)))
}

fn hash_of(workspace: &Workspace, digests: &[Digest]) -> blake3::Hash {
    let mut bytes = Vec::new();
    let mut add = |part: &[u8]| {
        bytes.extend_from_slice(&part.len().to_le_bytes());
        bytes.extend_from_slice(part);
    };
    add(workspace.start.as_os_str().as_encoded_bytes());
    for (Copied { place, kind, .. }, digest) in workspace.contents.iter().zip(digests) {
        add(place.as_os_str().as_encoded_bytes());
        match kind {
            EntryKind::Folder => add(b"folder"),
            EntryKind::File(stamp) => add(if stamp.is_executable { b"program" } else { b"file" }),
            EntryKind::Link(target) => add(&[b"link ", target.as_os_str().as_encoded_bytes()].concat()),
        }
        add(&digest.to_le_bytes());
    }
    blake3::hash(&bytes)
}
