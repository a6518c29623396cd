//! Takes a cache through its workload in stretches, with the warm-up and the flush in their places.

use super::Cache;
use super::metrics::Tally;
use super::simulation::Simulator;
use super::simulator;
use crate::diagnostic::Problem;
use crate::sim::Run;
use crate::sim::workload::Operation;

/// Its positions count operations, so each lies between two of them.
pub(super) struct Replay<'a> {
    simulator: Box<dyn Simulator + 'a>,
    operations: &'a [Operation],
    position: usize,
    warm_up_end: usize,
    flush_position: Option<usize>,
}

impl<'a> Replay<'a> {
    pub fn new(cache: &'a Cache, run: &Run<'a>) -> Result<Self, Problem> {
        let operations = run.workload.as_slice();
        Ok(Self {
            simulator: simulator::start(cache, cache.setup(run))?,
            operations,
            position: 0,
            warm_up_end: cache.warm_up_end(run.workload)?,
            flush_position: cache.flush_at().and_then(|reads| after_reads(operations, reads)),
        })
    }

    pub fn simulator(&self) -> &dyn Simulator {
        &*self.simulator
    }

    pub fn is_warming_up(&self) -> bool {
        self.position < self.warm_up_end
    }

    pub fn is_about_to_flush(&self) -> bool {
        self.flush_position == Some(self.position)
    }

    pub fn is_over(&self) -> bool {
        self.position == self.operations.len()
    }

    /// Runs the warm-up, and gives the number of its reads.
    pub fn warm_up(&mut self) -> Result<u64, Problem> {
        if self.is_warming_up() { Ok(self.run_to(self.warm_up_end)?.reads) } else { Ok(0) }
    }

    pub fn run_all(mut self) -> Result<Tally, Problem> {
        self.warm_up()?;
        self.run_to(self.operations.len())
    }

    /// Runs this many reads, and goes on to the end if no read is left after them.
    pub fn run_reads(&mut self, reads: u64) -> Result<Tally, Problem> {
        let rest = &self.operations[self.position..];
        let length = match after_reads(rest, reads) {
            Some(length) if rest[length..].iter().any(|operation| operation.is_read()) => length,
            _ => rest.len(),
        };
        self.run_to(self.position + length)
    }

    /// A flush that falls exactly at `end` is left to the next stretch.
    pub fn run_to(&mut self, end: usize) -> Result<Tally, Problem> {
        let mut tally = Tally::default();
        if let Some(flush_position) = self.flush_position.take_if(|position| *position < end) {
            if self.position < flush_position {
                tally = self.simulator.replay(self.position..flush_position);
                self.position = flush_position;
            }
            self.simulator.flush()?;
        }
        tally.add(&self.simulator.replay(self.position..end));
        self.position = end;
        if self.is_over() {
            tally.add(&self.simulator.leftovers());
        }
        Ok(tally)
    }
}

/// The position just after this many reads, if there are that many.
pub(super) fn after_reads(operations: &[Operation], reads: u64) -> Option<usize> {
    let mut position = 0;
    for _ in 0..reads {
        position += operations[position..].iter().position(|operation| operation.is_read())? + 1;
    }
    Some(position)
}
