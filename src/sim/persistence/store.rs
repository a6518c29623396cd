//! The store's true state.

use super::records::{Entry, Escaped};
use crate::diagnostic::Problem;
use crate::sim::workload::{Operation, Workload, memory};

/// In place of the number of a key's latest write.
const NEVER_WRITTEN: u32 = 0;
const DELETED: u32 = u32::MAX;

pub(super) struct Store<'a> {
    texts: &'a Escaped<'a>,
    /// For each key, the number of its latest write, from 1.
    latest_writes: Vec<u32>,
    /// Every key that has had a value, in order of first write.
    keys: Vec<u32>,
    pub writes: u64,
    pub entry_count: u64,
    /// The size that a base would have now. It is kept up write by write, so a snapshot needs no real scan.
    pub base_bytes: u64,
}

impl<'a> Store<'a> {
    pub fn new(texts: &'a Escaped<'a>, workload: &Workload) -> Result<Self, Problem> {
        let latest_writes = memory::filled(NEVER_WRITTEN, workload.key_count())?;
        Ok(Self { texts, latest_writes, keys: Vec::new(), writes: 0, entry_count: 0, base_bytes: 0 })
    }

    /// The store as it is after so many of the workload's writes.
    pub fn after(texts: &'a Escaped<'a>, workload: &Workload, writes: u64) -> Result<Self, Problem> {
        let mut store = Self::new(texts, workload)?;
        for write in workload.writes().take(writes as usize) {
            store.apply(write)?;
        }
        Ok(store)
    }

    /// Applies the workload's next write.
    #[inline]
    pub fn apply(&mut self, write: Operation) -> Result<(), Problem> {
        let key = write.key();
        self.writes += 1;
        match self.latest_writes[key] {
            NEVER_WRITTEN if write.is_delete() => return Ok(()),
            NEVER_WRITTEN => memory::push(&mut self.keys, key as u32)?,
            DELETED => {}
            replaced => {
                self.entry_count -= 1;
                self.base_bytes -= self.texts.entry_bytes(key, replaced.into());
            }
        }
        if write.is_delete() {
            self.latest_writes[key] = DELETED;
        } else {
            self.latest_writes[key] = self.writes as u32;
            self.entry_count += 1;
            self.base_bytes += self.texts.entry_bytes(key, self.writes);
        }
        Ok(())
    }

    /// In order of first write.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.keys.iter().filter_map(|&key| match self.latest_writes[key as usize] {
            DELETED => None,
            number => Some(self.texts.entry(key as usize, number.into())),
        })
    }

    /// How many keys have ever had a value.
    pub fn keys_written(&self) -> usize {
        self.keys.len()
    }
}
