//! Takes a store through a workload's writes.

use super::crash::Moment;
use super::disk::Disk;
use super::pages::Pages;
use super::records::Escaped;
use super::settings::{Metrics, Persistence, SnapshotMode};
use super::store::Store;
use crate::diagnostic::Problem;
use crate::sim::Run;
use crate::sim::period::Period;
use crate::sim::workload::Operation;

/// A snapshot that has started and not finished.
struct Snapshot {
    /// It holds the state after this write.
    write: u64,
    bytes: u64,
}

#[derive(Default)]
struct SnapshotCosts {
    skipped: u64,
    paused_writes: u64,
    longest_pause: u64,
    copied_bytes: u64,
    peak_bytes: u64,
}

struct Simulation<'a> {
    settings: &'a Persistence,
    texts: &'a Escaped<'a>,
    store: Store<'a>,
    disk: Disk,
    /// Kept only when `snapshot_mode` asks for costs.
    pages: Option<Pages>,
    running: Option<Snapshot>,
    /// The last write to arrive during the latest snapshot.
    scan_end: u64,
    costs: SnapshotCosts,
    metrics: Metrics,
}

pub(super) fn run(settings: &Persistence, run: &Run<'_>) -> Result<Metrics, Problem> {
    let workload = run.workload;
    let texts = Escaped::new(workload)?;
    let pages = settings.snapshot_mode.map(|_| Pages::new(settings.page_bytes(), workload.key_count()));
    let mut simulation = Simulation {
        settings,
        texts: &texts,
        store: Store::new(&texts, workload)?,
        disk: Disk::default(),
        pages: pages.transpose()?,
        running: None,
        scan_end: 0,
        costs: SnapshotCosts::default(),
        metrics: Metrics::default(),
    };
    for (index, write) in workload.operations().enumerate().filter(|(_, operation)| operation.is_write()) {
        simulation.wait_for_pause();
        simulation.apply(write, (!write.is_delete()).then(|| workload.size(index, write.key())))?;
        simulation.persist(write);
        if simulation.store.writes == settings.crash_after {
            let moment = Moment { settings, texts: &texts, store: &simulation.store, disk: &simulation.disk };
            moment.crash_and_recover(run, &mut simulation.metrics)?;
        }
    }
    Ok(simulation.finish())
}

impl Simulation<'_> {
    /// The next write is applied only once a pause is over, and so are all the others that arrived during it.
    fn wait_for_pause(&mut self) {
        if self.settings.snapshot_mode == Some(SnapshotMode::Pause) {
            self.finish_snapshot();
            self.costs.paused_writes += u64::from(self.store.writes < self.scan_end);
        }
    }

    fn apply(&mut self, write: Operation, size: Option<u32>) -> Result<(), Problem> {
        if let Some(pages) = &mut self.pages {
            pages.write(write.key(), size)?;
            self.costs.peak_bytes = self.costs.peak_bytes.max(pages.bytes.saturating_add(pages.copied_bytes()));
        }
        self.store.apply(write)
    }

    /// Everything that follows a write, up to the moment at which a crash can come.
    fn persist(&mut self, write: Operation) {
        let (settings, number) = (self.settings, self.store.writes);
        if settings.log {
            self.disk.bytes_written += self.texts.log_record_bytes(write, number);
        }
        // When every write is synced, the reply waits for the sync, so no acknowledged write is ever at risk.
        if !(settings.log && settings.sync_every == Period::ONE) {
            self.metrics.worst_loss = self.metrics.worst_loss.max(number - self.disk.synced_writes);
        }
        if number >= self.scan_end {
            self.finish_snapshot();
        }

        let snapshot_is_due = settings.snapshot_every.is_due(number);
        let rewrite_is_due = settings.log && settings.rewrite_every.is_due(number);
        if snapshot_is_due && number >= self.scan_end {
            self.start_snapshot();
        } else {
            self.costs.skipped += u64::from(snapshot_is_due);
            if rewrite_is_due {
                self.disk.replace_base(number, self.store.base_bytes);
                self.metrics.full_scans += 1;
            }
        }
        let is_just_rewritten = rewrite_is_due && self.disk.writes_in_base == number;
        if settings.log && settings.sync_every.is_due(number) && !is_just_rewritten {
            self.disk.sync_log(number);
        }
    }

    fn start_snapshot(&mut self) {
        let duration = self.settings.snapshot_duration(self.store.entry_count);
        self.running = Some(Snapshot { write: self.store.writes, bytes: self.store.base_bytes });
        self.scan_end = self.store.writes.saturating_add(duration);
        match (self.settings.snapshot_mode, &mut self.pages) {
            _ if duration == 0 => self.finish_snapshot(),
            (Some(SnapshotMode::Fork), Some(pages)) => pages.fork(),
            _ => self.costs.longest_pause = self.costs.longest_pause.max(duration),
        }
    }

    fn finish_snapshot(&mut self) {
        let Some(Snapshot { write, bytes }) = self.running.take() else { return };
        self.disk.replace_base(write, bytes);
        self.metrics.full_scans += 1;
        self.metrics.snapshot_bytes += bytes;
        self.costs.copied_bytes =
            self.costs.copied_bytes.saturating_add(self.pages.as_mut().map_or(0, Pages::end_fork));
    }

    fn finish(mut self) -> Metrics {
        self.finish_snapshot();
        let if_asked = |cost| self.settings.snapshot_mode.map(|_| cost);
        Metrics {
            bytes_written: self.disk.bytes_written,
            syncs: self.disk.syncs,
            skipped_snapshots: if_asked(self.costs.skipped),
            paused_writes: if_asked(self.costs.paused_writes),
            longest_pause: if_asked(self.costs.longest_pause),
            copied_bytes: if_asked(self.costs.copied_bytes),
            peak_bytes: if_asked(self.costs.peak_bytes),
            ..self.metrics
        }
    }
}
