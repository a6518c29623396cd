//! The counterpart of the `persistence` model: a server that is killed and started again.

use std::path::Path;

use serde_json::{Map, Value as Json};

use super::crash::Replay;
use super::installed::Installed;
use super::{Trial, settings};
use crate::diagnostic::Problem;
use crate::host::counterpart::{Counterpart, Point, RealSystem};
use crate::sim::persistence::Persistence;
use crate::sim::workload::Workload;

const METRICS: [&str; 2] = ["restored_entries", "wrong_entries"];

/// A real snapshot or rewrite takes milliseconds at the least, so more would hold one point up for minutes.
const MAX_SCANS: u64 = 1000;

pub struct Recovery;

impl Counterpart for Recovery {
    fn metrics(&self) -> &'static [&'static str] {
        &METRICS
    }

    fn obstacle(&self, point: &Point<'_>) -> Result<Option<String>, Problem> {
        let Persistence { snapshot_every, log, rewrite_every, crash_after, .. } = settings(point)?;
        let snapshots = crash_after / snapshot_every.length();
        let rewrites = if log { crash_after / rewrite_every.length() } else { 0 };
        let (count, scans) = (snapshots, "snapshots").max((rewrites, "rewrites"));
        Ok((count > MAX_SCANS).then(|| format!("{count} {scans} before the crash, past the limit of {MAX_SCANS}")))
    }

    fn open(&self, program: Option<&Path>) -> Result<Box<dyn RealSystem>, Problem> {
        super::open(program, |point| Ok(Box::new(settings::<Persistence>(point)?)))
    }
}

impl Trial for Persistence {
    fn measure(&self, installed: &Installed, workload: &Workload) -> Result<Map<String, Json>, Problem> {
        let (folder, replay) = (installed.new_folder()?, Replay::new(self, workload)?);
        replay.until_crash(installed.start(&folder, self.log)?)?;
        let mut restarted = installed.start(&folder, self.log)?;
        let counts = [restarted.entry_count()?, restarted.count_wrong(&replay.true_state()?)?];
        Ok(METRICS.into_iter().map(str::to_owned).zip(counts.map(Json::from)).collect())
    }
}
