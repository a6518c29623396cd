//! Traces of fixed-size records.

use std::path::Path;

use super::input::Input;
use crate::diagnostic::Problem;
use crate::sim::workload::built::Action;
use crate::sim::workload::recorder::Recorder;

pub(super) const ORACLE_GENERAL_BYTES: usize = 24;
pub(super) const U32BE_BYTES: usize = 4;

/// The key and size. The time before them and the next use after them are not needed.
pub(super) fn oracle_general(record: &[u8; ORACLE_GENERAL_BYTES]) -> (u64, u32) {
    let key = u64::from_le_bytes(std::array::from_fn(|byte| record[4 + byte]));
    (key, u32::from_le_bytes(std::array::from_fn(|byte| record[12 + byte])))
}

pub(super) fn u32be(record: &[u8; U32BE_BYTES]) -> (u64, u32) {
    (u32::from_be_bytes(*record).into(), 0)
}

pub(super) fn read<const BYTES: usize>(
    input: &mut Input<'_>,
    recorder: &mut Recorder,
    decode: impl Fn(&[u8; BYTES]) -> (u64, u32),
) -> Result<(), Problem> {
    while let Some(chunk) = input.next_chunk()? {
        for record in chunk.as_chunks().0 {
            let (key, size) = decode(record);
            recorder.number(key, Action::Read, size)?;
        }
    }
    check_end(input.path, input.offset, BYTES)
}

pub(super) fn check_end(path: &Path, bytes: u64, record_bytes: usize) -> Result<(), Problem> {
    match bytes % record_bytes as u64 {
        0 => Ok(()),
        rest => Err(Problem::new(format!(
            "{} ends inside the record at byte {}: it has {rest} of its {record_bytes} bytes",
            path.display(),
            bytes - rest
        ))
        .hint("the file is cut short, or `format` is not the right one")),
    }
}
