//! A fixed share of an experiment's points, for one task of a job array.

use std::str::FromStr;

use super::{Outcomes, PointRunner, Runner, Task};
use crate::maps::HashSet;

/// Share `K` of `N`, with `K` from 1.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Runner {
    /// Runs the tasks in the shard. The distinct ones are dealt out in turn, so that the slow end of an axis doesn't
    /// all go to one machine.
    pub fn run_share(&mut self, tasks: &[Task<'_>], shard: Shard) -> Outcomes {
        let mut seen = HashSet::default();
        let distinct = tasks.iter().filter(|task| seen.insert(task.job.id));
        let share: Vec<Task<'_>> = distinct.skip(shard.index - 1).step_by(shard.count).cloned().collect();
        self.run(&share)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write K/N with K from 1 to N, as in 3/8"),
        }
    }
}
