//! Traces of fixed-size records.

use std::path::Path;

use super::input::Chunk;
use super::load::Parser;
use crate::diagnostic::Problem;
use crate::sim::workload::batch::Batch;
use crate::sim::workload::memory;

pub(super) const ORACLE_GENERAL_BYTES: usize = 24;
pub(super) const U32BE_BYTES: usize = 4;

pub(super) struct U32be<'a> {
    pub path: &'a Path,
}

impl Parser for U32be<'_> {
    fn parse(&mut self, chunk: &Chunk, batch: &mut Batch, _: Option<&mut Vec<u64>>) -> Result<(), Problem> {
        let records = records::<U32BE_BYTES>(self.path, chunk)?;
        batch.push_reads(records.iter().map(|record| (u32::from_be_bytes(*record).into(), 0)))
    }
}

pub(super) struct OracleGeneral<'a> {
    path: &'a Path,
    first_second: Option<u32>,
    last_second: u32,
}

impl<'a> OracleGeneral<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, first_second: None, last_second: 0 }
    }

    fn time(&mut self, second: u32, offset: u64) -> Result<u64, Problem> {
        if second < self.last_second {
            let (path, last) = (self.path.display(), self.last_second);
            return Err(Problem::new(format!("{path}: time goes backwards at byte {offset}, from {last} to {second}"))
                .hint("sort the records by time, or give the trace a `rate` in place of its own times"));
        }
        self.last_second = second;
        Ok(u64::from(second - *self.first_second.get_or_insert(second)) * 1_000_000)
    }
}

impl Parser for OracleGeneral<'_> {
    fn parse(&mut self, chunk: &Chunk, batch: &mut Batch, times: Option<&mut Vec<u64>>) -> Result<(), Problem> {
        let records = records::<ORACLE_GENERAL_BYTES>(self.path, chunk)?;
        if let Some(times) = times {
            for (index, record) in records.iter().enumerate() {
                let offset = chunk.offset + (index * ORACLE_GENERAL_BYTES) as u64;
                memory::push(times, self.time(u32::from_le_bytes(field(record, 0)), offset)?)?;
            }
        }
        let key_and_size = |record| (u64::from_le_bytes(field(record, 4)), u32::from_le_bytes(field(record, 12)));
        batch.push_reads(records.iter().map(key_and_size))
    }
}

#[inline(always)]
fn field<const BYTES: usize>(record: &[u8; ORACLE_GENERAL_BYTES], start: usize) -> [u8; BYTES] {
    std::array::from_fn(|byte| record[start + byte])
}

fn records<'a, const BYTES: usize>(path: &Path, chunk: &'a Chunk) -> Result<&'a [[u8; BYTES]], Problem> {
    check_end(path, chunk.offset + chunk.bytes().len() as u64, BYTES)?;
    Ok(chunk.bytes().as_chunks().0)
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
