//! The format of the files, and recovery from them.

use std::borrow::Cow;

use crate::diagnostic::Problem;
use crate::maps::HashMap;
use crate::sim::workload::{Operation, Texts, Workload, memory};

const SET_PREFIX: &[u8] = b"Y\t";
const DELETE_PREFIX: &[u8] = b"S\t";

/// A key and its value, as they are written to disk.
pub type Entry<'a> = (&'a [u8], &'a [u8]);

/// A workload's keys and values as they are written to disk. Different texts stay different, so they are also
/// compared in this form. Writes are numbered from 1.
pub struct Escaped<'a> {
    keys: Cow<'a, Texts>,
    values: Cow<'a, Texts>,
    value_of_write: &'a [u32],
}

impl<'a> Escaped<'a> {
    pub fn new(workload: &'a Workload) -> Result<Self, Problem> {
        let values = workload.values()?;
        Ok(Self {
            keys: escaped(workload.key_texts()?)?,
            values: escaped(Cow::Borrowed(&values.texts))?,
            value_of_write: &values.of_write,
        })
    }

    /// The entry that the write with this number leaves.
    #[inline(always)]
    pub(super) fn entry(&self, key: usize, number: u64) -> Entry<'_> {
        (self.keys.get(key), self.values.get(self.value_of_write[number as usize - 1] as usize))
    }

    /// The bytes of that entry in the base.
    #[inline]
    pub(super) fn entry_bytes(&self, key: usize, number: u64) -> u64 {
        length(entry_record(self.entry(key, number)))
    }

    #[inline]
    pub(super) fn log_record(&self, write: Operation, number: u64) -> Record<'_> {
        let (key, value) = self.entry(write.key(), number);
        if write.is_delete() { [DELETE_PREFIX, key, b"", b"", b"\n"] } else { [SET_PREFIX, key, b"\t", value, b"\n"] }
    }

    #[inline]
    pub fn log_record_bytes(&self, write: Operation, number: u64) -> u64 {
        length(self.log_record(write, number))
    }
}

fn escaped(texts: Cow<'_, Texts>) -> Result<Cow<'_, Texts>, Problem> {
    fn escape(byte: &u8) -> &[u8] {
        match byte {
            b'\t' => br"\t",
            b'\n' => br"\n",
            b'\r' => br"\r",
            b'\\' => br"\\",
            _ => std::slice::from_ref(byte),
        }
    }
    let all = texts.joined();
    if memchr::memchr2(b'\t', b'\\', all).is_none() && memchr::memchr2(b'\n', b'\r', all).is_none() {
        return Ok(texts);
    }
    let with_escapes = |text| texts.get(text).iter().flat_map(escape).copied().collect::<Vec<u8>>();
    Texts::of((0..texts.len()).map(with_escapes)).map(Cow::Owned)
}

/// A line of a file, in pieces, so that its length is known without writing it.
pub(super) type Record<'a> = [&'a [u8]; 5];

#[inline]
pub(super) fn entry_record((key, value): Entry<'_>) -> Record<'_> {
    [b"", key, b"\t", value, b"\n"]
}

#[inline]
fn length(record: Record<'_>) -> u64 {
    record.iter().map(|piece| piece.len() as u64).sum()
}

/// The bytes of a file that holds these records.
pub(super) fn file<'a>(records: impl Iterator<Item = Record<'a>>) -> Result<Vec<u8>, Problem> {
    let mut file = Vec::new();
    for record in records {
        memory::reserve(&mut file, length(record) as usize)?;
        record.iter().for_each(|piece| file.extend_from_slice(piece));
    }
    Ok(file)
}

pub(super) struct Recovered<'a> {
    pub entries: HashMap<&'a [u8], &'a [u8]>,
    pub base_steps: u64,
    pub log_steps: u64,
}

/// Rebuilds a store from these bytes alone. `most_entries` only sizes its table.
pub(super) fn recover<'a>(base: &'a [u8], log: &'a [u8], most_entries: usize) -> Result<Recovered<'a>, Problem> {
    let mut recovered = Recovered { entries: HashMap::default(), base_steps: 0, log_steps: 0 };
    memory::try_reserve(|| recovered.entries.try_reserve(most_entries))?;
    memory::check_spare(most_entries * size_of::<Entry<'_>>())?;
    for (key, value) in whole_lines(base).map_while(split_entry) {
        recovered.entries.insert(key, value);
        recovered.base_steps += 1;
    }
    for line in whole_lines(log) {
        if let Some((key, value)) = line.strip_prefix(SET_PREFIX).and_then(split_entry) {
            recovered.entries.insert(key, value);
        } else if let Some(key) = line.strip_prefix(DELETE_PREFIX) {
            recovered.entries.remove(key);
        } else {
            break;
        }
        recovered.log_steps += 1;
    }
    Ok(recovered)
}

/// Leaves out a last line that has no end.
fn whole_lines(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', file).map(move |end| &file[std::mem::replace(&mut start, end + 1)..end])
}

fn split_entry(line: &[u8]) -> Option<Entry<'_>> {
    let tab = memchr::memchr(b'\t', line)?;
    Some((&line[..tab], &line[tab + 1..]))
}
