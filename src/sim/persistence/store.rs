//! The store's true state, and what it writes to its disk.

use super::disk::Disk;
use super::records::{self, Escaped};

pub(super) struct Store<'a> {
    texts: &'a Escaped<'a>,
    /// For each key, the number of its latest write, from 1; 0 if it has had none.
    latest_writes: Vec<u32>,
    /// In order of first write.
    keys: Vec<u32>,
    last_key: usize,
    writes: u64,
    writes_in_base: u64,
    synced_writes: u64,
    disk: Disk,
}

impl<'a> Store<'a> {
    pub fn new(texts: &'a Escaped<'a>, key_count: usize) -> Self {
        Self {
            texts,
            latest_writes: vec![0; key_count],
            keys: Vec::new(),
            last_key: 0,
            writes: 0,
            writes_in_base: 0,
            synced_writes: 0,
            disk: Disk::default(),
        }
    }

    /// Applies the workload's next write, which is to `key`.
    pub fn apply(&mut self, key: usize) {
        self.writes += 1;
        self.last_key = key;
        if std::mem::replace(&mut self.latest_writes[key], self.writes as u32) == 0 {
            self.keys.push(key as u32);
        }
    }

    #[inline(always)]
    fn entry(&self, key: usize) -> (&'a [u8], &'a [u8]) {
        (self.texts.keys.get(key), self.texts.values.get(self.latest_writes[key] as usize - 1))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        self.keys.iter().map(|key| self.entry(*key as usize))
    }

    pub fn log_last_write(&mut self) {
        let (key, value) = self.entry(self.last_key);
        self.disk.append_to_log(|log| records::write_log_record(log, key, value));
    }

    pub fn sync_log(&mut self) {
        self.disk.sync_log();
        self.synced_writes = self.writes;
    }

    /// Saves the whole state as the new base, and gives its size.
    pub fn save_base(&mut self) -> u64 {
        let mut disk = std::mem::take(&mut self.disk);
        let bytes =
            disk.replace_base(|base| self.entries().for_each(|(key, value)| records::write_entry(base, key, value)));
        self.disk = disk;
        (self.writes_in_base, self.synced_writes) = (self.writes, self.writes);
        bytes
    }

    pub fn entry_count(&self) -> usize {
        self.keys.len()
    }

    pub fn writes(&self) -> u64 {
        self.writes
    }

    pub fn writes_in_base(&self) -> u64 {
        self.writes_in_base
    }

    pub fn unsynced_writes(&self) -> u64 {
        self.writes - self.synced_writes
    }

    pub fn disk(&self) -> &Disk {
        &self.disk
    }
}
