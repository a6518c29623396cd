//! The `mix` workload.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::recipe::{Context, Kind};
use super::timing::Pace;
use super::{Extent, Workload, merge};
use crate::diagnostic::Problem;
use crate::machine::Workers;
use crate::sim::rng::{Generator, Rng, Stream};

/// Other workloads, interleaved at random until one of them runs out. Keys with the same text are the same key.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Mix {
    /// The names of the workloads.
    #[schemars(extend("x-workloads" = true))]
    of: Vec<String>,
    /// Each workload's share of the operations: with [9, 1], the first gives nine in ten. Without it, the shares
    /// are equal.
    #[schemars(inner(range(min = 0)))]
    weights: Option<Vec<f64>>,
    /// The generator of the random numbers that interleave them.
    #[serde(default)]
    rng: Generator,
    /// Where those random numbers start. Each part keeps its own seed.
    #[serde(default)]
    seed: u64,
    #[serde(flatten)]
    pace: Pace,
}

impl Kind for Mix {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn draws(&self) -> bool {
        true
    }

    fn check(&self, context: &Context, parts: &[Extent]) -> Result<Extent, Problem> {
        let extent = Extent { lacks_times: !self.pace.is_set(), ..merge::extent(context, parts)? };
        let problem = match &self.weights {
            Some(weights) if weights.len() != parts.len() => {
                Problem::new(format!("there are {} weights for {} workloads", weights.len(), self.of.len()))
                    .hint("give one weight for each name in `of`, and write decimals with a point: 0.25")
            }
            Some(weights) if !weights.iter().sum::<f64>().is_normal() => {
                Problem::new("the weights must add up to a finite number above 0").hint("write shares such as [9, 1]")
            }
            _ => return Ok(extent),
        };
        Err(problem.field("weights"))
    }

    fn build(&self, context: &Context, parts: &[&Workload], _: &dyn Workers) -> Result<Workload, Problem> {
        let mut total = 0.0;
        let running_total = |number: usize| {
            total += self.weights.as_ref().map_or(1.0, |weights| weights[number]);
            total
        };
        let bounds: Vec<f64> = (0..parts.len()).map(running_total).collect();
        let last_with_weight = bounds.partition_point(|bound| *bound < total);

        let mut rng = Rng::new(self.rng, context.seed, Stream::Mixing);
        let mut left: Vec<usize> = parts.iter().map(|part| part.operations.len()).collect();
        let mut has_run_out = false;
        let order = std::iter::from_fn(|| {
            if has_run_out {
                return None;
            }
            let point = rng.draw() * total;
            let number = bounds.partition_point(|bound| *bound <= point).min(last_with_weight);
            left[number] -= 1;
            has_run_out = left[number] == 0;
            Some(number)
        });
        Ok(Workload { timing: self.pace.timing(context.seed), ..merge::merge(parts, order)? })
    }
}
