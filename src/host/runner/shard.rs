//! A fixed share of an experiment's points, for one task of a job array.

use std::collections::HashSet;
use std::str::FromStr;

use super::{Outcome, PointRunner, Runner, Task};

/// Share `K` of `N`, with `K` from 1.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Runner {
    /// An outcome for each task in the shard. The distinct tasks are dealt out in turn, so that the slow end of an
    /// axis doesn't all go to one machine.
    pub fn run_share(&mut self, tasks: &[Task<'_>], shard: Shard) -> Vec<Option<Outcome>> {
        let mut seen = HashSet::new();
        let distinct = (0..tasks.len()).filter(|index| seen.insert(tasks[*index].identity()));
        let chosen: Vec<usize> = distinct.skip(shard.index - 1).step_by(shard.count).collect();
        let mut outcomes = vec![None; tasks.len()];
        for (index, outcome) in
            chosen.iter().zip(self.run(&chosen.iter().map(|index| tasks[*index].clone()).collect::<Vec<_>>()))
        {
            outcomes[*index] = Some(outcome);
        }
        outcomes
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
