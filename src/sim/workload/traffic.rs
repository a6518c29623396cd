//! What the generated workloads share: how many operations there are, and which of them write.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::built::Action;
use super::formulas::{Formulas, Numbering};
use super::recipe::Context;
use super::recorder::Recorder;
use super::timing::Pace;
use super::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::sim::rng::{Generator, Rng, Stream};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Traffic {
    /// How many reads there are. Give this or `writes`.
    #[schemars(range(min = 1))]
    reads: Option<u64>,
    /// How many writes come with each read: 0.25 makes one write after every fourth read.
    #[serde(default)]
    #[schemars(range(min = 0))]
    writes_per_read: f64,
    /// How many writes there are, in a workload with no reads.
    #[schemars(range(min = 1))]
    writes: Option<u64>,
    /// The generator of random numbers.
    #[serde(default)]
    rng: Generator,
    /// Where the random numbers start. The same seed always gives the same operations.
    #[serde(default)]
    pub seed: u64,
    #[serde(flatten)]
    pub pace: Pace,
    #[serde(flatten)]
    formulas: Formulas,
}

impl Traffic {
    /// `keys` is the kind's field that says how many keys there are, with its value.
    pub fn check(&self, context: &Context, keys: (&str, u64)) -> Result<Extent, Problem> {
        let within_limit = |field: &str, count: u64, what: &str| {
            context.limit.check(count, what).map_err(|problem| problem.field(field))
        };
        within_limit(keys.0, keys.1, "keys")?;
        let (reads, writes) = match (self.reads, self.writes) {
            (Some(reads), None) => {
                within_limit("reads", reads, "operations")?;
                let writes = self.most_writes_with(reads);
                within_limit("writes_per_read", reads.saturating_add(writes), "operations")?;
                (reads, writes)
            }
            (None, Some(writes)) if self.writes_per_read == 0.0 => {
                within_limit("writes", writes, "operations")?;
                (0, writes)
            }
            (None, Some(_)) => {
                return Err(Problem::new("`writes_per_read` has no meaning in a workload with no reads")
                    .hint("give `reads` in place of `writes`, or remove `writes_per_read`")
                    .field("writes_per_read"));
            }
            (Some(_), Some(_)) => {
                return Err(Problem::new("a workload cannot have both `reads` and `writes`")
                    .hint("for a mixture, give `reads` and `writes_per_read`")
                    .field("writes"));
            }
            (None, None) => {
                return Err(Problem::new("this workload needs `reads` or `writes`")
                    .hint("add a line such as `reads = 100_000`")
                    .field("reads"));
            }
        };
        Ok(Extent { operations: reads + writes, max_writes: Some(writes), lacks_times: !self.pace.is_set() })
    }

    fn most_writes_with(&self, reads: u64) -> u64 {
        // The slack covers the rounding of a debt that is summed read by read.
        (reads as f64 * self.writes_per_read * (1.0 + 1e-12) + 1e-6) as u64
    }

    /// `next_key` is told whether the operation writes, and gives its `k`.
    pub fn generate(
        &self,
        context: &Context,
        mut next_key: impl FnMut(&mut Rng, bool) -> u64,
    ) -> Result<Workload, Problem> {
        let mut rng = Rng::new(self.rng, context.seed, Stream::Keys);
        let expected = self.reads.map_or(self.writes.unwrap_or(0), |reads| reads + self.most_writes_with(reads));
        let mut recorder = Recorder::new(context.limit, false, expected)?;
        let mut operate = |action| recorder.number(next_key(&mut rng, action == Action::Write), action, 0);
        let mut debt = 0.0;
        for _ in 0..self.reads.unwrap_or(0) {
            operate(Action::Read)?;
            debt += self.writes_per_read;
            while debt >= 1.0 {
                operate(Action::Write)?;
                debt -= 1.0;
            }
        }
        for _ in 0..self.writes.unwrap_or(0) {
            operate(Action::Write)?;
        }
        let workload = Workload { timing: self.pace.timing(context.seed), ..recorder.finish()? };
        self.formulas.apply(workload, Numbering::AsGenerated)
    }
}
