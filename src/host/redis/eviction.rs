//! The counterpart of the `cache` model with `redis-lru`: a full server that evicts by its own sampled LRU.

use std::path::Path;
use std::time::{Duration, Instant};

use redis::{Pipeline, cmd};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::exact_capacity::ExactCapacity;
use super::installed::Installed;
use super::{Trial, settings};
use crate::diagnostic::Problem;
use crate::host::counterpart::{Counterpart, Point, RealSystem, Tolerance, metric};
use crate::sim::period::Period;
use crate::sim::workload::{Operation, Workload};

const METRIC: &str = "hit_ratio";

const TOLERANCE: Tolerance = Tolerance {
    most: 0.01,
    in_words: "1 percentage point",
    advice: "chance moves the hit ratio of a few thousand reads, and the server's coarse clock that of a fast replay: \
             try more reads, or more `--seconds`",
};

/// The server's clock ticks once a second, and entries that were used in one tick look equally old. So a replay must
/// let it tick several times in each turnover: the time in which as many entries are evicted as the cache holds.
const WANTED_TICKS: f64 = 5.0;
const FEWEST_TICKS: f64 = 2.0;

const SHORTEST_SECONDS: f64 = 10.0;
/// A replay takes longer than this only to have the fewest ticks.
const USUAL_LONGEST_SECONDS: f64 = 120.0;
const LONGEST_SECONDS: f64 = 600.0;

/// Traffic in which age matters much needs more ticks, which shows only as a difference. So a point that differs is
/// replayed once more, this many times as slowly.
const SECOND_TRY_SLOWDOWN: f64 = 3.0;

const MAX_CAPACITY: u64 = 2_000_000;
const MAX_OPERATIONS: f64 = 50_000_000.0;

/// Operations in one round trip, so that the commands fit the server's smallest buffer.
const MAX_BATCH: usize = 100;
const BATCHES_A_SECOND: f64 = 20.0;

/// The fields of the model that matter here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    capacity: Option<u64>,
    samples: Option<u64>,
    ttl: Period,
    write_policy: Option<String>,
    lost_invalidations: f64,
    warm_up: u64,
    flush_at: Period,
}

pub struct Eviction;

impl Counterpart for Eviction {
    fn metrics(&self) -> &'static [&'static str] {
        &[METRIC]
    }

    fn tolerance(&self) -> Option<&'static Tolerance> {
        Some(&TOLERANCE)
    }

    fn missing_setting(&self, fields: &Map<String, Json>) -> Option<&'static str> {
        fields.get("eviction").is_none_or(|policy| policy != "redis-lru").then_some("`eviction = \"redis-lru\"`")
    }

    fn obstacle(&self, point: &Point<'_>) -> Result<Option<String>, Problem> {
        let settings: Settings = settings(point)?;
        let has_lifetimes = point.job.workload.as_ref().is_some_and(|workload| workload.sets_anywhere("ttl"));
        let operations = modelled(point, "reads") + modelled(point, "writes");
        let seconds = seconds(point, &settings);
        Ok(Some(match settings.capacity {
            None => "the server's bytes are not the model's; give `capacity` in entries".to_owned(),
            Some(0) => "there is no cache".to_owned(),
            Some(capacity) if capacity > MAX_CAPACITY => format!("a capacity past the limit of {MAX_CAPACITY}"),
            _ if settings.ttl != Period::NEVER || has_lifetimes => "the server has no lifetimes in ticks".to_owned(),
            _ if settings.lost_invalidations > 0.0 => "the server loses no invalidations".to_owned(),
            _ if modelled(point, "reads") == 0.0 => "no read is counted".to_owned(),
            _ if operations > MAX_OPERATIONS => format!("more operations than the limit of {MAX_OPERATIONS}"),
            _ if point.seconds.is_none() && seconds > LONGEST_SECONDS => {
                format!("a fair replay takes over {LONGEST_SECONDS} s; allow it with `--seconds {seconds:.0}`")
            }
            _ => return Ok(None),
        }))
    }

    fn open(&self, program: Option<&Path>) -> Result<Box<dyn RealSystem>, Problem> {
        super::open(program, |point| {
            let settings = settings(point)?;
            let seconds = seconds(point, &settings);
            let slower = (seconds * SECOND_TRY_SLOWDOWN).min(LONGEST_SECONDS);
            let second_try = point.seconds.is_none().then_some(slower);
            Ok(Box::new(PacedReplay { settings, seconds, second_try, modelled: modelled(point, METRIC) }))
        })
    }
}

fn modelled(point: &Point<'_>, name: &str) -> f64 {
    metric(point.modelled, name).and_then(|value| value.number().ok()).map_or(0.0, |number| number.to_f64())
}

/// How long the replay takes. The model's count of evictions sets the pace, and nothing else.
fn seconds(point: &Point<'_>, settings: &Settings) -> f64 {
    if let Some(seconds) = point.seconds {
        return seconds as f64;
    }
    let with_warm_up = 1.0 + settings.warm_up as f64 / modelled(point, "reads").max(1.0);
    let turnovers = modelled(point, "evictions") * with_warm_up / settings.capacity.unwrap_or(1).max(1) as f64;
    (turnovers * WANTED_TICKS).clamp(SHORTEST_SECONDS, USUAL_LONGEST_SECONDS).max(turnovers * FEWEST_TICKS)
}

struct PacedReplay {
    settings: Settings,
    seconds: f64,
    /// Its seconds; none if the user has set the pace.
    second_try: Option<f64>,
    modelled: f64,
}

impl PacedReplay {
    /// Adds an operation's commands. Only a read that is counted leaves a reply, which is 0 for a miss.
    fn add(&self, operation: Operation, reads: &mut u64, cache: &ExactCapacity, commands: &mut Pipeline) {
        let key = operation.key();
        if operation.is_write() {
            let command = match self.settings.write_policy.as_deref() {
                _ if operation.is_delete() => ExactCapacity::remove(key),
                Some("invalidate") => ExactCapacity::remove(key),
                Some("through-allocate" | "back") => cache.store(key),
                // Replacing an entry only if it is there is a use of it, as a read is.
                _ => ExactCapacity::read(key),
            };
            commands.add_command(command).ignore();
            return;
        }
        *reads += 1;
        commands.add_command(ExactCapacity::read(key));
        if *reads <= self.settings.warm_up {
            commands.ignore();
        }
        // After a hit this changes nothing, so it need not wait for the reply.
        commands.add_command(cache.store(key)).ignore();
        if *reads == self.settings.flush_at.length() {
            commands.add_command(cmd("FLUSHALL")).ignore();
        }
    }

    fn hit_ratio(&self, installed: &Installed, workload: &Workload, seconds: f64) -> Result<f64, Problem> {
        let Settings { capacity, samples, .. } = self.settings;
        let folder = installed.new_folder()?;
        // Five is the default of the model, and of the server.
        let mut cache =
            ExactCapacity::new(installed.start(&folder, false)?, capacity.unwrap_or(1), samples.unwrap_or(5))?;

        let operations = workload.as_slice();
        let rate = operations.len() as f64 / seconds;
        let batch_length = ((rate / BATCHES_A_SECOND) as usize).clamp(1, MAX_BATCH);
        let (mut reads, mut counted, mut hits) = (0, 0, 0);
        for batch in operations.chunks(batch_length) {
            let start = Instant::now();
            let mut commands = redis::pipe();
            for operation in batch {
                self.add(*operation, &mut reads, &cache, &mut commands);
            }
            let replies = cache.run(&commands)?;
            counted += replies.len();
            hits += replies.iter().filter(|length| **length > 0).count();
            // A batch that is late is not made up for, since a rush would crowd one tick.
            std::thread::sleep(Duration::from_secs_f64(batch.len() as f64 / rate).saturating_sub(start.elapsed()));
        }
        Ok(hits as f64 / counted as f64)
    }
}

impl Trial for PacedReplay {
    fn measure(&self, installed: &Installed, workload: &Workload) -> Result<Map<String, Json>, Problem> {
        let mut ratio = self.hit_ratio(installed, workload, self.seconds)?;
        if let Some(seconds) = self.second_try
            && (ratio - self.modelled).abs() > TOLERANCE.most
        {
            ratio = self.hit_ratio(installed, workload, seconds)?;
        }
        Ok(Map::from_iter([(METRIC.to_owned(), Json::from(ratio))]))
    }
}
