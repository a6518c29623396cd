//! When a workload's requests arrive. Only the way to work that out is kept, until a model asks.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Operation, memory};
use crate::diagnostic::Problem;
use crate::sim::rng::{Generator, Rng, Stream};

/// In microseconds, about 285 years. Up to here, a float holds every whole number.
const MAX_TIME: u64 = 1 << 53;

/// The fields that give a workload times of its own.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Pace {
    /// How many reads arrive in a second, for a model that keeps time. A write arrives with the read before it.
    #[schemars(extend("exclusiveMinimum" = 0))]
    rate: Option<f64>,
    /// How the reads are spread over time. It matters only with `rate`.
    #[serde(default)]
    arrivals: Arrivals,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Arrivals {
    /// At random moments, as from many users who don't know of each other.
    #[default]
    Poisson,
    /// With equal gaps.
    Even,
}

impl Pace {
    pub fn is_set(&self) -> bool {
        self.rate.is_some()
    }

    /// Whether the times depend on the seed.
    pub fn draws(&self) -> bool {
        self.is_set() && self.arrivals == Arrivals::Poisson
    }

    pub fn timing(&self, seed: u64) -> Arc<Timing> {
        Arc::new(match self.rate {
            Some(rate) => Timing::Paced(Paced { rate, arrivals: self.arrivals, seed }),
            None => Timing::Unknown,
        })
    }
}

#[derive(Debug, Default)]
pub(super) enum Timing {
    #[default]
    Unknown,
    Paced(Paced),
    Recorded(Box<dyn Recording>),
    Phases(Vec<Phase>),
}

/// Times that a file holds.
pub(super) trait Recording: std::fmt::Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// One for each of the `expected` operations, counted from the first.
    fn times(&self, expected: usize) -> Result<Vec<u64>, Problem>;
}

#[derive(Debug)]
pub(super) struct Phase {
    /// In operations.
    pub length: usize,
    pub timing: Arc<Timing>,
}

impl Timing {
    pub fn times(&self, operations: &[Operation]) -> Result<Vec<u64>, Problem> {
        let mut times = memory::with_capacity(operations.len())?;
        self.append(operations, 0, &mut times)?;
        if times.last().is_some_and(|last| *last > MAX_TIME) {
            return Err(Problem::new("this workload lasts longer than the limit of 285 years")
                .hint("raise `rate`, or check a trace's `time_unit`")
                .field("workload"));
        }
        Ok(times)
    }

    /// Adds the times of `operations`, of which the first arrives at `start`. Gives the start of a next phase.
    fn append(&self, operations: &[Operation], start: u64, times: &mut Vec<u64>) -> Result<u64, Problem> {
        match self {
            Self::Unknown => Err(no_times()),
            Self::Paced(paced) => Ok(paced.append(operations, start, times)),
            Self::Recorded(recording) => {
                times.extend(recording.times(operations.len())?.into_iter().map(|time| start.saturating_add(time)));
                Ok(times.last().copied().unwrap_or(start))
            }
            Self::Phases(phases) => {
                let (mut rest, mut start) = (operations, start);
                for phase in phases {
                    let (own, later) = rest.split_at(phase.length);
                    start = phase.timing.append(own, start, times)?;
                    rest = later;
                }
                Ok(start)
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Paced {
    rate: f64,
    arrivals: Arrivals,
    seed: u64,
}

impl Paced {
    fn append(&self, operations: &[Operation], start: u64, times: &mut Vec<u64>) -> u64 {
        let mut rng = Rng::new(Generator::Default, self.seed, Stream::Arrivals);
        // Time is summed in units of the mean gap and rounded afterwards, so rounding errors never add up.
        let time_after = |gaps: f64| start.saturating_add((gaps * 1e6 / self.rate).round() as u64);
        let has_reads = operations.iter().any(|operation| operation.is_read());
        let (mut gaps, mut now) = (0.0, start);
        for operation in operations {
            if operation.is_read() || !has_reads {
                now = time_after(gaps);
                gaps += match self.arrivals {
                    Arrivals::Poisson => rng.exponential(),
                    Arrivals::Even => 1.0,
                };
            }
            times.push(now);
        }
        time_after(gaps)
    }
}

pub(super) fn no_times() -> Problem {
    Problem::new("this model needs to know when requests arrive, and the workload does not say")
        .hint("give the workload `rate`, in reads a second, or a trace `time_column`; every part of `phases` needs one, and a `mix` takes its own")
        .field("workload")
}
