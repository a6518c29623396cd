//! What a crash leaves on the disk, and how the store that is recovered from it compares with the true one.

use super::disk::Disk;
use super::records::{self, Escaped};
use super::settings::{Crash, Metrics, Persistence};
use super::store::Store;
use crate::diagnostic::Problem;
use crate::sim::Run;
use crate::sim::workload::Workload;

pub(super) struct Moment<'a> {
    pub settings: &'a Persistence,
    pub texts: &'a Escaped<'a>,
    pub store: &'a Store<'a>,
    pub disk: &'a Disk,
}

impl Moment<'_> {
    pub fn crash_and_recover(&self, run: &Run<'_>, metrics: &mut Metrics) -> Result<(), Problem> {
        let (base, log) = (self.base(run.workload)?, self.log(run.workload)?);
        if let Some(keeper) = run.keeper {
            keeper.keep("base.txt", &base)?;
            keeper.keep("log.txt", &log)?;
        }
        let recovered = records::recover(&base, &log, self.store.keys_written())?;
        metrics.bytes_read = (base.len() + log.len()) as u64;
        metrics.snapshot_steps = recovered.base_steps;
        metrics.log_steps = recovered.log_steps;
        metrics.recovery_steps = recovered.base_steps + recovered.log_steps;
        metrics.true_entries = self.store.entry_count;
        metrics.restored_entries = recovered.entries.len() as u64;
        metrics.lost_writes = self.store.writes - self.disk.writes_in_base - recovered.log_steps;

        let (mut present, mut right) = (0, 0);
        for (key, value) in self.store.entries() {
            let restored = recovered.entries.get(key);
            present += u64::from(restored.is_some());
            right += u64::from(restored == Some(&value));
        }
        let deleted_but_restored = metrics.restored_entries - present;
        metrics.wrong_entries = metrics.true_entries - right + deleted_but_restored;
        Ok(())
    }

    fn base(&self, workload: &Workload) -> Result<Vec<u8>, Problem> {
        let saved = Store::after(self.texts, workload, self.disk.writes_in_base)?;
        records::file(saved.entries().map(records::entry_record))
    }

    fn log(&self, workload: &Workload) -> Result<Vec<u8>, Problem> {
        if !self.settings.log {
            return Ok(Vec::new());
        }
        let logged = || workload.writes().zip(1..=self.store.writes).skip(self.disk.writes_in_base as usize);
        let mut log = records::file(logged().map(|(write, number)| self.texts.log_record(write, number)))?;
        if self.settings.crash == Crash::Power {
            let synced = logged().take_while(|(_, number)| *number <= self.disk.synced_writes);
            let synced_bytes: u64 = synced.map(|(write, number)| self.texts.log_record_bytes(write, number)).sum();
            log.truncate(synced_bytes.saturating_add(self.settings.torn_bytes).try_into().unwrap_or(usize::MAX));
        }
        Ok(log)
    }
}
