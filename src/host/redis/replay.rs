//! Takes a server through one point, up to its crash.
//!
//! The schedule is worked out from the settings alone. It shares nothing with the model's store, disk or recovery, or
//! a fault in those would be on both sides of the comparison.

use std::collections::HashMap;
use std::ops::Range;

use super::server::{Entry, OwnedEntry, Server};
use crate::diagnostic::Problem;
use crate::sim::period::Period;
use crate::sim::persistence::records::{Escaped, write_log_record};
use crate::sim::persistence::{Crash, Persistence};
use crate::sim::workload::Workload;

/// Where a power loss ends the log.
struct Cut {
    /// The number of the last write of which anything survives.
    write: usize,
    /// How much of its record is missing: 0 if it is whole, and always less than 1.
    missing_share: f64,
}

/// Kills the server, leaves its files as the crash would, and gives the entries that it should have had.
pub(super) fn until_crash(
    settings: &Persistence,
    workload: &Workload,
    mut server: Server,
) -> Result<Vec<OwnedEntry>, Problem> {
    let (key_texts, values) = (workload.key_texts(), workload.values());
    let keys: Vec<usize> = workload.written_keys().take(settings.crash_after as usize).collect();
    let entry = |write: usize| (key_texts.get(keys[write]), values.get(write));

    if settings.log && settings.crash == Crash::Power {
        let cut = cut(settings, workload, &keys);
        send(settings, &mut server, 0..cut.write, entry)?;
        let last_record = cut.write.checked_sub(1).map_or(0, |last| Server::record_bytes(entry(last)));
        let missing = (last_record as f64 * cut.missing_share).ceil() as u64;
        let kept = server.log_bytes()?.saturating_sub(missing);
        send(settings, &mut server, cut.write..keys.len(), entry)?;
        server.lose_power(kept)?;
    } else {
        send(settings, &mut server, 0..keys.len(), entry)?;
        server.kill()?;
    }
    let true_state: HashMap<&[u8], &[u8]> = (0..keys.len()).map(entry).collect();
    Ok(true_state.into_iter().map(|(key, value)| (key.to_vec(), value.to_vec())).collect())
}

/// Sends the writes with these indexes, and has the whole state saved whenever that is due.
fn send<'a>(
    settings: &Persistence,
    server: &mut Server,
    writes: Range<usize>,
    entry: impl Fn(usize) -> Entry<'a>,
) -> Result<(), Problem> {
    let is_due = |number: &usize| {
        settings.snapshot_every.is_due(*number as u64) || settings.log && settings.rewrite_every.is_due(*number as u64)
    };
    let mut sent = writes.start;
    for number in (writes.start + 1..=writes.end).filter(is_due) {
        server.set((sent..number).map(&entry))?;
        sent = number;
        // With its log on, the server ignores a plain snapshot. A rewrite is its snapshot that empties the log.
        if settings.log { server.rewrite_log() } else { server.save() }?;
    }
    server.set((sent..writes.end).map(&entry))
}

/// `torn_bytes` counts bytes of the model's records. The server's are longer, so it is carried over as so many whole
/// records and a share of the next.
fn cut(settings: &Persistence, workload: &Workload, keys: &[usize]) -> Cut {
    let last_due = |period: Period| settings.crash_after - settings.crash_after % period.length();
    let synced = last_due(settings.sync_every).max(last_due(settings.snapshot_every));
    let mut cut = Cut { write: synced.max(last_due(settings.rewrite_every)) as usize, missing_share: 0.0 };
    let (texts, mut record) = (Escaped::new(workload), Vec::new());
    let mut torn = settings.torn_bytes;
    while torn > 0 && cut.write < keys.len() {
        record.clear();
        write_log_record(&mut record, texts.keys.get(keys[cut.write]), texts.values.get(cut.write));
        let bytes = record.len() as u64;
        cut = Cut { write: cut.write + 1, missing_share: bytes.saturating_sub(torn) as f64 / bytes as f64 };
        torn = torn.saturating_sub(bytes);
    }
    cut
}
