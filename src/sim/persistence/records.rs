//! The format of the files, and recovery from them.

use std::borrow::Cow;
use std::collections::HashMap;

use super::disk::Remains;
use crate::sim::workload::{Texts, Values, Workload};

const LOG_PREFIX: &[u8] = b"Y\t";

/// A workload's keys and values as they are written to disk. Different texts stay different, so they are also
/// compared in this form.
pub struct Escaped<'a> {
    pub keys: Cow<'a, Texts>,
    pub values: Cow<'a, Values>,
}

impl<'a> Escaped<'a> {
    pub fn new(workload: &'a Workload) -> Self {
        let (mut keys, mut values) = (workload.key_texts(), workload.values());
        if let Some(texts) = escaped(&keys) {
            keys = Cow::Owned(texts);
        }
        if let Some(texts) = escaped(&values.texts) {
            values = Cow::Owned(Values { texts, of_write: values.of_write.clone() });
        }
        Self { keys, values }
    }
}

/// The texts with their escapes, if any of them needs one.
fn escaped(texts: &Texts) -> Option<Texts> {
    fn escape(byte: &u8) -> &[u8] {
        match byte {
            b'\t' => br"\t",
            b'\n' => br"\n",
            b'\r' => br"\r",
            b'\\' => br"\\",
            _ => std::slice::from_ref(byte),
        }
    }
    memchr::memchr2(b'\t', b'\\', texts.joined()).or_else(|| memchr::memchr2(b'\n', b'\r', texts.joined()))?;
    Some((0..texts.len()).map(|text| texts.get(text).iter().flat_map(escape).copied().collect::<Vec<_>>()).collect())
}

#[inline]
pub(super) fn write_entry(file: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    file.extend_from_slice(key);
    file.push(b'\t');
    file.extend_from_slice(value);
    file.push(b'\n');
}

#[inline]
pub fn write_log_record(file: &mut Vec<u8>, key: &[u8], value: &[u8]) {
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
        // Comparing with an empty slice takes a slow path in the C library.
        let line = if prefix.is_empty() { &file[start..end] } else { file[start..end].strip_prefix(prefix)? };
        start = end + 1;
        let tab = memchr::memchr(b'\t', line)?;
        Some((&line[..tab], &line[tab + 1..]))
    })
}
