//! A disk with two files, which knows what is written and what is synced.

/// The files as a crash leaves them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Remains<'a> {
    pub base: &'a [u8],
    pub log: &'a [u8],
}

#[derive(Debug, Default)]
pub(super) struct Disk {
    /// Always synced.
    base: Vec<u8>,
    log: Vec<u8>,
    synced_log_bytes: usize,
    pub bytes_written: u64,
    pub syncs: u64,
}

impl Disk {
    #[inline]
    pub fn append_to_log(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let before = self.log.len();
        write(&mut self.log);
        self.bytes_written += (self.log.len() - before) as u64;
    }

    pub fn sync_log(&mut self) {
        self.synced_log_bytes = self.log.len();
        self.syncs += 1;
    }

    /// Writes and syncs a new base, empties the log, and gives the base's size. The step is atomic, so the old
    /// base's memory can be reused.
    pub fn replace_base(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> u64 {
        self.base.clear();
        write(&mut self.base);
        self.bytes_written += self.base.len() as u64;
        self.syncs += 1;
        self.log.clear();
        self.synced_log_bytes = 0;
        self.base.len() as u64
    }

    pub fn after_process_crash(&self) -> Remains<'_> {
        Remains { base: &self.base, log: &self.log }
    }

    pub fn after_power_loss(&self, torn_bytes: u64) -> Remains<'_> {
        let torn = torn_bytes.min((self.log.len() - self.synced_log_bytes) as u64) as usize;
        Remains { base: &self.base, log: &self.log[..self.synced_log_bytes + torn] }
    }
}
