//! The bytes of a trace file, unpacked.

use std::io::{self, Read};
use std::path::Path;

use crate::diagnostic::Problem;
use crate::machine::{Folder, is_packed};

/// A multiple of every binary record's size, and small enough to stay in the processor's cache.
const CHUNK_BYTES: usize = 24 * 4096;

/// Without a bound, a file with no line ends would be held in memory whole.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

fn cannot_open(path: &Path, reason: impl std::fmt::Display) -> Problem {
    Problem::new(format!("cannot read the trace {}: {reason}", path.display()))
        .hint("`path` starts from the folder that holds the experiment file")
}

/// Checks that the file is there, and gives its size unless it is packed.
pub(super) fn plain_size(folder: &Folder, path: &Path) -> Result<Option<u64>, Problem> {
    let size = folder.size(path).map_err(|error| cannot_open(path, error))?;
    Ok((!is_packed(path)).then_some(size))
}

pub(super) struct Input<'a> {
    /// As the author typed it.
    pub path: &'a Path,
    /// The bytes given out so far.
    pub offset: u64,
    reader: Box<dyn Read + Send>,
    chunk: Vec<u8>,
}

impl<'a> Input<'a> {
    pub fn open(folder: &Folder, path: &'a Path) -> Result<Self, Problem> {
        let reader = folder.open_unpacked(path).map_err(|error| cannot_open(path, error))?;
        Ok(Self { path, offset: 0, reader, chunk: vec![0; CHUNK_BYTES] })
    }

    /// The next bytes. Every chunk but the last is full, so none splits a binary record.
    pub fn next_chunk(&mut self) -> Result<Option<&[u8]>, Problem> {
        let mut filled = 0;
        while filled < CHUNK_BYTES {
            match self.reader.read(&mut self.chunk[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    let (path, offset) = (self.path.display(), self.offset + filled as u64);
                    return Err(Problem::new(format!(
                        "cannot read {path} past byte {offset} of its contents: {error}"
                    ))
                    .hint("the file is cut short, damaged, or not packed as its name says; get a whole copy"));
                }
            }
        }
        self.offset += filled as u64;
        Ok((filled > 0).then(|| &self.chunk[..filled]))
    }

    /// The next bytes of a file that must be text, without a byte order mark.
    pub fn next_text(&mut self) -> Result<Option<&[u8]>, Problem> {
        let (path, start) = (self.path.display(), self.offset);
        let Some(chunk) = self.next_chunk()? else { return Ok(None) };
        if start == 0 && matches!(chunk, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            return Err(Problem::new(format!("{path}:1: this file is saved as UTF-16")).hint("save it as UTF-8"));
        }
        if let Some(place) = memchr::memchr(0, chunk) {
            return Err(Problem::new(format!("{path} is not plain text: byte {} is zero", start + place as u64)).hint(
                "save UTF-16 as UTF-8, name a packed file .gz, .xz or .zst, or give a binary trace its `format`",
            ));
        }
        Ok(Some(chunk.strip_prefix("\u{FEFF}".as_bytes()).filter(|_| start == 0).unwrap_or(chunk)))
    }
}

pub(super) fn at_line(path: &Path, line: u64, message: impl std::fmt::Display) -> Problem {
    Problem::new(format!("{}:{line}: {message}", path.display()))
}

pub(super) fn line_too_long(path: &Path, line: u64) -> Problem {
    at_line(path, line, "this line is longer than the limit of 1 MiB")
        .hint("a trace has one request on each line; check `format`, and look for a quote that is not closed")
}
