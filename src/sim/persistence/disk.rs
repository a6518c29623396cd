//! A disk with a base and a log. It knows which writes they hold and which are synced; their bytes are made only for
//! the crash.

/// Writes are numbered from 1.
#[derive(Debug, Default)]
pub(super) struct Disk {
    /// The base holds the state after this write, and is always synced. A log holds the writes after it.
    pub writes_in_base: u64,
    /// The last write that a power loss would leave.
    pub synced_writes: u64,
    pub bytes_written: u64,
    pub syncs: u64,
}

impl Disk {
    pub fn sync_log(&mut self, last_write: u64) {
        self.synced_writes = last_write;
        self.syncs += 1;
    }

    /// Writes and syncs a base that holds the state after `write`, and trims the log, in one atomic step. A snapshot
    /// that a rewrite has overtaken costs the same, but replaces nothing.
    pub fn replace_base(&mut self, write: u64, bytes: u64) {
        self.bytes_written += bytes;
        self.syncs += 1;
        self.writes_in_base = self.writes_in_base.max(write);
        self.synced_writes = self.synced_writes.max(write);
    }
}
