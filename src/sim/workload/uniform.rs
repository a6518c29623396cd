//! The `uniform` workload.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recipe::{Context, Kind};
use super::traffic::Traffic;
use super::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::machine::Workers;

/// Every key is equally likely in every operation.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Uniform {
    /// How many keys there are. They are numbered from 0.
    #[schemars(range(min = 1))]
    keys: u64,
    #[serde(flatten)]
    traffic: Traffic,
}

impl Kind for Uniform {
    fn seed(&self) -> u64 {
        self.traffic.seed
    }

    fn draws(&self) -> bool {
        true
    }

    fn check(&self, context: &Context, _: &[Extent]) -> Result<Extent, Problem> {
        self.traffic.check(context, ("keys", self.keys))
    }

    fn build(&self, context: &Context, _: &[&Workload], _: &dyn Workers) -> Result<Workload, Problem> {
        self.traffic.generate(context, |rng, _| rng.pick(self.keys))
    }
}
