//! The `persistence` model.

mod crash;
mod disk;
mod pages;
pub mod records;
mod settings;
mod simulation;
mod store;
#[cfg(test)]
mod tests;

#[cfg_attr(not(unix), allow(unused_imports, reason = "only the replay on Redis needs it"))]
pub use self::settings::Crash;
pub use self::settings::{Metrics, Persistence, SnapshotMode};
use super::workload::Extent;
use super::{Model, Run};
use crate::diagnostic::Problem;

impl Persistence {
    fn check_crash(&self, writes: u64) -> Result<(), Problem> {
        let problem = match writes {
            _ if self.crash_after <= writes => return Ok(()),
            0 => Problem::new("`crash_after` must be the number of a write, and the workload has no writes")
                .hint("give the workload `writes` or `writes_per_read`, or a trace `op_column` and `write_ops`"),
            _ => Problem::new(format!("`crash_after` must be from 1 to {writes}, not {}", self.crash_after))
                .hint("the crash cannot come after the workload's last write"),
        };
        Err(problem.field("crash_after"))
    }
}

impl Model for Persistence {
    const KIND: &'static str = "persistence";
    type Metrics = Metrics;

    fn check(&self, workload: &Extent) -> Result<(), Problem> {
        if matches!(self.snapshot_mode, Some(SnapshotMode::Pause | SnapshotMode::Fork)) && self.scan_per_write.is_none()
        {
            return Err(Problem::new("a snapshot that takes time needs `scan_per_write`")
                .hint("say how many entries it scans in the time of one write, as in `scan_per_write = 10`")
                .field("snapshot_mode"));
        }
        workload.max_writes().map_or(Ok(()), |writes| self.check_crash(writes))
    }

    fn run(&self, run: &Run<'_>) -> Result<Metrics, Problem> {
        self.check_crash(run.workload.operations().len() as u64 - run.workload.reads())?;
        simulation::run(self, run)
    }
}
