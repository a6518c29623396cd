//! The format of the files, and recovery from them.

use std::collections::HashMap;

use super::disk::Remains;
use crate::sim::workload::{Texts, Workload};

const LOG_PREFIX: &[u8] = b"Y\t";

/// A workload's keys and values as they are written to disk. Different texts stay different, so they are also
/// compared in this form.
pub(super) struct Escaped {
    /// By key.
    pub keys: Texts,
    /// By write.
    pub values: Texts,
}

impl Escaped {
    pub fn new(workload: &Workload) -> Self {
        let (mut keys, mut values) = (Texts::default(), Texts::default());
        (0..workload.key_count()).for_each(|key| push_escaped(&mut keys, &workload.key_text(key)));
        (0..workload.written_keys().count()).for_each(|write| push_escaped(&mut values, &workload.value_text(write)));
        Self { keys, values }
    }
}

fn push_escaped(texts: &mut Texts, text: &[u8]) {
    if !text.iter().any(|byte| matches!(byte, b'\t' | b'\n' | b'\r' | b'\\')) {
        return texts.push(text);
    }
    let escape = |byte| match byte {
        &b'\t' => b"\\t",
        b'\n' => b"\\n",
        b'\r' => b"\\r",
        b'\\' => b"\\\\",
        _ => std::slice::from_ref(byte),
    };
    texts.push(&text.iter().flat_map(escape).copied().collect::<Vec<_>>());
}

#[inline]
pub(super) fn write_entry(file: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    file.extend_from_slice(key);
    file.push(b'\t');
    file.extend_from_slice(value);
    file.push(b'\n');
}

#[inline]
pub(super) fn write_log_record(file: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    file.extend_from_slice(LOG_PREFIX);
    write_entry(file, key, value);
}

pub(super) struct Recovered<'a> {
    pub entries: HashMap<&'a [u8], &'a [u8], foldhash::fast::RandomState>,
    pub base_steps: u64,
    pub log_steps: u64,
}

/// Rebuilds a store from these bytes alone. `expected_entries` only sizes its table.
pub(super) fn recover(remains: Remains<'_>, expected_entries: usize) -> Recovered<'_> {
    let mut entries = HashMap::with_capacity_and_hasher(expected_entries, Default::default());
    let mut apply = |file, prefix| records(file, prefix).map(|(key, value)| entries.insert(key, value)).count() as u64;
    let (base_steps, log_steps) = (apply(remains.base, b""), apply(remains.log, LOG_PREFIX));
    Recovered { entries, base_steps, log_steps }
}

/// The keys and values of a file, up to the first record that is not whole.
fn records<'a>(file: &'a [u8], prefix: &'static [u8]) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', file).map_while(move |end| {
        let line = file[start..end].strip_prefix(prefix)?;
        start = end + 1;
        let tab = memchr::memchr(b'\t', line)?;
        Some((&line[..tab], &line[tab + 1..]))
    })
}
