//! The `bursty` workload.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recipe::{Context, Kind};
use super::traffic::Traffic;
use super::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::machine::Workers;
use crate::maps::HashMap;

/// Each key is read a few times close together and then never again, like a parcel that is tracked until it arrives.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Bursty {
    /// How many keys are in use at any moment. Keys are numbered from 1.
    #[schemars(range(min = 1))]
    working_set: u64,
    /// How many times a key is read before a new key takes its place.
    #[schemars(range(min = 1))]
    burst: u64,
    #[serde(flatten)]
    traffic: Traffic,
}

impl Kind for Bursty {
    fn seed(&self) -> u64 {
        self.traffic.seed
    }

    fn draws(&self) -> bool {
        true
    }

    fn check(&self, context: &Context, _: &[Extent]) -> Result<Extent, Problem> {
        self.traffic.check(context, ("working_set", self.working_set))
    }

    fn build(&self, context: &Context, _: &[&Workload], _: &dyn Workers) -> Result<Workload, Problem> {
        // Only the slots that get picked take memory. Each holds its key and the reads left.
        let mut slots: HashMap<u64, (u64, u64)> = HashMap::default();
        let mut last_key = self.working_set;
        self.traffic.generate(context, |rng, is_write| {
            let number = rng.pick(self.working_set);
            let slot = slots.entry(number).or_insert((number + 1, self.burst));
            let key = slot.0;
            slot.1 -= u64::from(!is_write);
            if slot.1 == 0 {
                last_key += 1;
                *slot = (last_key, self.burst);
            }
            key
        })
    }
}
