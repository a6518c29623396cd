//! The `zipf` workload.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recipe::{Context, Kind};
use super::traffic::Traffic;
use super::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::machine::Workers;
use crate::sim::rng::Rng;

/// A few keys get most of the operations, as in most real services.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Zipf {
    /// How many keys there are. They are numbered from 0, the most popular.
    #[schemars(range(min = 1))]
    keys: u64,
    /// How uneven the popularity is: key `k` has the weight 1 / (k + 1) ^ skew. At 0 all keys are alike, and web
    /// traffic is near 1.
    #[schemars(range(min = 0))]
    skew: f64,
    #[serde(flatten)]
    traffic: Traffic,
}

impl Kind for Zipf {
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
        let ranks = Ranks::new(self.keys, self.skew);
        self.traffic.generate(context, |rng, _| ranks.draw(rng) - 1)
    }
}

/// Draws ranks by rejection-inversion (Hörmann and Derflinger, 1996), which needs no table: a point is picked in
/// the area under the curve x^-skew, and kept if it lies in the part of its rank's strip that equals the weight.
struct Ranks {
    count: f64,
    skew: f64,
    area_start: f64,
    area_end: f64,
    /// A point no further than this below its rank is always kept.
    safe_distance: f64,
}

impl Ranks {
    fn new(count: u64, skew: f64) -> Self {
        // Past this, the second rank is less likely than the smallest draw, and the powers would underflow.
        let skew = skew.min(64.0);
        let count = count as f64;
        Self {
            count,
            skew,
            area_start: area(1.5, skew) - 1.0,
            area_end: area(count + 0.5, skew),
            safe_distance: 2.0 - position(area(2.5, skew) - libm::pow(2.0, -skew), skew),
        }
    }

    fn draw(&self, rng: &mut Rng) -> u64 {
        loop {
            let point = self.area_start + rng.draw() * (self.area_end - self.area_start);
            let x = position(point, self.skew);
            let rank = ((x + 0.5) as u64).clamp(1, self.count as u64);
            let middle = rank as f64;
            if rank == 1
                || middle - x <= self.safe_distance
                || point >= area(middle + 0.5, self.skew) - libm::pow(middle, -self.skew)
            {
                return rank;
            }
        }
    }
}

/// The area under the curve from 1 to `x`, in a form that stays accurate for a skew near 1.
fn area(x: f64, skew: f64) -> f64 {
    let rise = 1.0 - skew;
    if rise == 0.0 { libm::log(x) } else { libm::expm1(rise * libm::log(x)) / rise }
}

/// The inverse of [`area`].
fn position(area: f64, skew: f64) -> f64 {
    let rise = 1.0 - skew;
    libm::exp(if rise == 0.0 { area } else { libm::log1p((rise * area).max(-1.0)) / rise })
}
