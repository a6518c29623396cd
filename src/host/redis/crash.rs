//! Takes a server through one point of the `persistence` model, up to its crash.
//!
//! The schedule is worked out from the settings alone. It shares nothing with the model's store, disk or recovery, or
//! a fault in those would be on both sides of the comparison.

use std::borrow::Cow;
use std::ops::Range;

use super::server::{Change, Server};
use crate::diagnostic::Problem;
use crate::sim::persistence::records::Escaped;
use crate::sim::persistence::{Crash, Persistence, SnapshotMode};
use crate::sim::workload::{Operation, Texts, Values, Workload, memory};

/// Where a power loss ends the log.
struct Cut {
    /// The number of the last write of which anything survives.
    write: usize,
    /// How much of its record is missing: 0 if it is whole, and always less than 1.
    missing_share: f64,
}

pub(super) struct Replay<'a> {
    settings: &'a Persistence,
    workload: &'a Workload,
    keys: Cow<'a, Texts>,
    values: &'a Values,
    /// Up to the crash.
    writes: Vec<Operation>,
    /// The numbers, from 1, of the writes after which the whole state is saved.
    saves: Vec<usize>,
}

impl<'a> Replay<'a> {
    pub fn new(settings: &'a Persistence, workload: &'a Workload) -> Result<Self, Problem> {
        let writes = memory::collect(workload.writes().take(settings.crash_after as usize))?;
        let saves = saves(settings, &writes, workload.key_count())?;
        Ok(Self { settings, workload, keys: workload.key_texts()?, values: workload.values()?, writes, saves })
    }

    fn change(&self, index: usize) -> Change<'_> {
        let write = self.writes[index];
        (self.keys.get(write.key()), (!write.is_delete()).then(|| self.values.get(index)))
    }

    /// The last change to each key.
    pub fn true_state(&self) -> Result<Vec<Change<'_>>, Problem> {
        let mut last_changes = memory::filled(None, self.workload.key_count())?;
        for (index, write) in self.writes.iter().enumerate() {
            last_changes[write.key()] = Some(self.change(index));
        }
        memory::collect(last_changes.into_iter().flatten())
    }

    /// Kills the server, and leaves its files as the crash would.
    pub fn until_crash(&self, mut server: Server) -> Result<(), Problem> {
        if !self.settings.log || self.settings.crash == Crash::Process {
            self.send(&mut server, 0..self.writes.len())?;
            return server.kill();
        }
        let cut = self.cut()?;
        let last = cut.write.saturating_sub(1);
        self.send(&mut server, 0..last)?;
        let before = server.log_bytes()?;
        self.send(&mut server, last..cut.write)?;
        let after = server.log_bytes()?;
        // The record is measured and not worked out, since the server logs no delete of a key that it lacks.
        let missing = (after.saturating_sub(before) as f64 * cut.missing_share).ceil() as u64;
        self.send(&mut server, cut.write..self.writes.len())?;
        server.lose_power(after - missing)
    }

    /// Sends the writes with these indexes, and has the whole state saved whenever that is due.
    fn send(&self, server: &mut Server, indexes: Range<usize>) -> Result<(), Problem> {
        let mut sent = indexes.start;
        for &number in self.saves.iter().filter(|number| indexes.contains(&(**number - 1))) {
            server.change((sent..number).map(|index| self.change(index)))?;
            sent = number;
            // With its log on, the server ignores a plain snapshot. A rewrite is its snapshot that empties the log.
            if self.settings.log { server.rewrite_log() } else { server.save() }?;
        }
        server.change((sent..indexes.end).map(|index| self.change(index)))
    }

    /// `torn_bytes` counts bytes of the model's records. The server's are longer, so it is carried over as so many
    /// whole records and a share of the next.
    fn cut(&self) -> Result<Cut, Problem> {
        let Persistence { crash_after, sync_every, torn_bytes, .. } = *self.settings;
        let synced = (crash_after - crash_after % sync_every.length()) as usize;
        let mut cut = Cut { write: synced.max(self.saves.last().copied().unwrap_or(0)), missing_share: 0.0 };
        let (texts, mut torn) = (Escaped::new(self.workload)?, torn_bytes);
        while torn > 0 && cut.write < self.writes.len() {
            let bytes = texts.log_record_bytes(self.writes[cut.write], cut.write as u64 + 1);
            cut = Cut { write: cut.write + 1, missing_share: bytes.saturating_sub(torn) as f64 / bytes as f64 };
            torn = torn.saturating_sub(bytes);
        }
        Ok(cut)
    }
}

/// The rewrites, and the snapshots that are neither skipped nor still running at the crash.
fn saves(settings: &Persistence, writes: &[Operation], key_count: usize) -> Result<Vec<usize>, Problem> {
    let mut has_value = memory::filled(false, key_count)?;
    let (mut saves, mut entries, mut scan_end) = (Vec::new(), 0, 0);
    for (write, number) in writes.iter().zip(1..) {
        entries -= u64::from(has_value[write.key()]);
        has_value[write.key()] = !write.is_delete();
        entries += u64::from(has_value[write.key()]);
        let is_saved = if settings.snapshot_every.is_due(number) && number >= scan_end {
            scan_end = number + settings.snapshot_duration(entries);
            let is_pause = settings.snapshot_mode == Some(SnapshotMode::Pause);
            scan_end <= settings.crash_after || (is_pause && number < settings.crash_after)
        } else {
            settings.log && settings.rewrite_every.is_due(number)
        };
        if is_saved {
            saves.push(number as usize);
        }
    }
    Ok(saves)
}
