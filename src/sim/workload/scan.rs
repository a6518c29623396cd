//! The `scan` workload.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recipe::{Context, Kind};
use super::traffic::Traffic;
use super::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::machine::Workers;

/// The keys in order, starting again after the last, as in a nightly report or a backup.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Scan {
    /// How many keys there are. They are numbered from 0.
    #[schemars(range(min = 1))]
    keys: u64,
    #[serde(flatten)]
    traffic: Traffic,
}

impl Kind for Scan {
    fn seed(&self) -> u64 {
        self.traffic.seed
    }

    fn draws(&self) -> bool {
        false
    }

    fn draws_times(&self) -> bool {
        self.traffic.pace.draws()
    }

    fn check(&self, context: &Context, _: &[Extent]) -> Result<Extent, Problem> {
        self.traffic.check(context, ("keys", self.keys))
    }

    fn build(&self, context: &Context, _: &[&Workload], _: &dyn Workers) -> Result<Workload, Problem> {
        let mut done = 0;
        self.traffic.generate(context, |_, _| {
            done += 1;
            (done - 1) % self.keys
        })
    }
}
