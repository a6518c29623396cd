//! The bytes of a trace file, unpacked.

use std::io::{self, Read};
use std::path::Path;

use crate::diagnostic::Problem;
use crate::machine::{Folder, is_packed};
use crate::sim::zeroed::Zeroed;

/// A multiple of every binary record's size, and large enough to be worth handing to another worker.
pub(super) const CHUNK_BYTES: usize = 24 << 14;

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
const MAX_LFS_POINTER_BYTES: u64 = 1024;

fn cannot_open(path: &Path, reason: impl std::fmt::Display) -> Problem {
    Problem::new(format!("cannot read the trace {}: {reason}", path.display()))
        .hint("`path` starts from the folder that holds the experiment file")
}

/// Checks that the trace is there, and gives its size unless it is packed.
pub(super) fn plain_size(folder: &Folder, path: &Path) -> Result<Option<u64>, Problem> {
    let size = folder.size(path).map_err(|error| cannot_open(path, error))?;
    if size <= MAX_LFS_POINTER_BYTES && folder.read_bytes(path, "", 1).is_ok_and(|bytes| bytes.starts_with(LFS_POINTER))
    {
        return Err(at_line(path, 1, "this is a Git LFS pointer, and not the trace itself")
            .hint("install Git LFS, and fetch the file with `git lfs pull`"));
    }
    Ok((!is_packed(path)).then_some(size))
}

/// A piece of the file. Every one but the last is full, so none splits a binary record.
pub(super) struct Chunk {
    /// Starts on a page. A `Vec` would start 16 bytes past one, where some AMD processors copy five times slower.
    buffer: Zeroed<u8>,
    length: usize,
    /// Of its first byte.
    pub offset: u64,
}

impl Chunk {
    pub fn new() -> Result<Self, Problem> {
        Ok(Self { buffer: Zeroed::try_new(CHUNK_BYTES)?, length: 0, offset: 0 })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    pub fn is_last(&self) -> bool {
        self.length < CHUNK_BYTES
    }
}

pub(super) struct Input<'a> {
    /// As the author typed it.
    path: &'a Path,
    offset: u64,
    reader: Box<dyn Read + Send>,
}

impl<'a> Input<'a> {
    pub fn open(folder: &Folder, path: &'a Path) -> Result<Self, Problem> {
        let reader = folder.open_unpacked(path).map_err(|error| cannot_open(path, error))?;
        Ok(Self { path, offset: 0, reader })
    }

    pub fn is_packed(&self) -> bool {
        is_packed(self.path)
    }

    /// Puts the next bytes in `chunk`.
    pub fn fill(&mut self, chunk: &mut Chunk) -> Result<(), Problem> {
        (chunk.offset, chunk.length) = (self.offset, 0);
        while chunk.length < CHUNK_BYTES {
            match self.reader.read(&mut chunk.buffer[chunk.length..]) {
                Ok(0) => break,
                Ok(count) => {
                    chunk.length += count;
                    self.offset += count as u64;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(self.unreadable(&error)),
            }
        }
        Ok(())
    }

    fn unreadable(&self, error: &io::Error) -> Problem {
        // The libraries that unpack say so only in words.
        let hint = if error.to_string().contains("memory") {
            "allow more memory, or unpack the file first"
        } else {
            "the file is cut short, damaged, or not packed as its name says; get a whole copy"
        };
        let (path, offset) = (self.path.display(), self.offset);
        Problem::new(format!("cannot read {path} past byte {offset} of its contents: {error}")).hint(hint)
    }
}

pub(super) fn at_line(path: &Path, line: u64, message: impl std::fmt::Display) -> Problem {
    Problem::new(format!("{}:{line}: {message}", path.display()))
}
