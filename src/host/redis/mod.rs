//! The model's real counterpart: a private Redis or Valkey server, which is killed and started again.

mod replay;
mod scratch;
mod server;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use self::scratch::Scratch;
use self::server::Server;
use super::counterpart::{Counterpart, Rig};
use crate::diagnostic::Problem;
use crate::sim::persistence::Persistence;
use crate::sim::workload::Extent;
use crate::sim::{AnyModel, Run};

const PROGRAMS: [&str; 2] = ["redis-server", "valkey-server"];
const METRICS: [&str; 2] = ["restored_entries", "wrong_entries"];

/// A real snapshot or rewrite takes milliseconds at the least, so more would hold one point up for minutes.
const MAX_SCANS: u64 = 1000;

#[derive(Debug)]
pub struct Redis;

struct Installed {
    program: PathBuf,
    name: String,
    scratch: Scratch,
}

struct Mirror {
    settings: Persistence,
    installed: Arc<Installed>,
}

fn settings(fields: &Map<String, Json>) -> Result<Persistence, Problem> {
    Persistence::deserialize(fields).map_err(|error| Problem::new(error.to_string()))
}

impl Counterpart for Redis {
    fn metrics(&self) -> &'static [&'static str] {
        &METRICS
    }

    fn obstacle(&self, fields: &Map<String, Json>) -> Result<Option<String>, Problem> {
        let Persistence { snapshot_every, log, rewrite_every, crash_after, .. } = settings(fields)?;
        let snapshots = crash_after / snapshot_every.length();
        let rewrites = if log { crash_after / rewrite_every.length() } else { 0 };
        let (count, scans) = (snapshots, "snapshots").max((rewrites, "rewrites"));
        Ok((count > MAX_SCANS).then(|| format!("{count} {scans} before the crash, past the limit of {MAX_SCANS}")))
    }

    fn open(&self, program: Option<&Path>) -> Result<Arc<dyn Rig>, Problem> {
        let program = find(program)?;
        let scratch = Scratch::new()?;
        let folder = scratch.folder()?;
        let name = Server::start(&program, folder.path(), false)?.name()?;
        Ok(Arc::new(Installed { program, name, scratch }))
    }
}

/// The program's absolute path. Links stay unresolved, since the server acts on the name that it is called by.
fn find(given: Option<&Path>) -> Result<PathBuf, Problem> {
    let runnable = |path: &Path| {
        let is_program = path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        std::path::absolute(path).ok().filter(|_| is_program)
    };
    let on_path =
        |name: &Path| std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| runnable(&folder.join(name)));
    match given {
        Some(path) => runnable(path).or_else(|| on_path(path)).ok_or_else(|| {
            Problem::new(format!("there is no program at {}", path.display()))
                .hint("give `--server` the path of `redis-server` or `valkey-server`")
        }),
        None => PROGRAMS.iter().find_map(|name| on_path(Path::new(name))).ok_or_else(|| {
            Problem::new("neither `redis-server` nor `valkey-server` is on the PATH").hint(
                "install one (`apt install redis-server`, `dnf install valkey` or `brew install valkey`), \
                 or name it with `--server PATH`",
            )
        }),
    }
}

impl Rig for Installed {
    fn name(&self) -> &str {
        &self.name
    }

    fn mirror(self: Arc<Self>, fields: &Map<String, Json>) -> Result<Arc<dyn AnyModel>, Problem> {
        Ok(Arc::new(Mirror { settings: settings(fields)?, installed: self }))
    }
}

impl AnyModel for Mirror {
    fn check(&self, workload: &Extent) -> Result<(), Problem> {
        self.settings.check(workload)
    }

    fn run(&self, run: &Run<'_>) -> Result<Map<String, Json>, Problem> {
        let folder = self.installed.scratch.folder()?;
        let start = || Server::start(&self.installed.program, folder.path(), self.settings.log);
        let replay = replay::Replay::new(&self.settings, run.workload)?;
        replay.until_crash(start()?)?;
        let mut restarted = start()?;
        let counts = [restarted.entry_count()?, restarted.count_wrong(&replay.true_state())?];
        Ok(METRICS.into_iter().map(str::to_owned).zip(counts.map(Json::from)).collect())
    }

    fn extra_metrics(&self) -> Vec<String> {
        Vec::new()
    }

    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}
