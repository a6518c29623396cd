//! Picks the copy of the lookup loop that a point needs, and hides which one it is.

use std::ops::Range;

use super::eviction::{Adaptive, AnyPolicy, Clock, Eviction, Fifo, Lru, Policy, Random, S3Fifo, Setup, Sieve};
use super::metrics::Tally;
use super::simulation::Simulation;
use super::{Cache, WritePolicy};
use crate::diagnostic::Problem;

/// A cache in the middle of a run, whatever its policy.
pub(super) trait Simulator {
    /// Runs the next operations, and counts what happened since the last call.
    fn replay(&mut self, operations: Range<usize>) -> Tally;

    /// Drops every entry, and all that the policy has learned.
    fn flush(&mut self) -> Result<(), Problem>;

    /// What the entries that are held cost when they leave.
    fn leftovers(&self) -> Tally;

    fn holds(&self, key: usize) -> bool;

    fn entry_count(&self) -> usize;
}

pub(super) fn start<'a>(cache: &'a Cache, setup: Setup<'a>) -> Result<Box<dyn Simulator + 'a>, Problem> {
    // Each copy of the loop lengthens the build. So only the policies whose steps are as cheap as a call have one.
    match setup.eviction {
        Eviction::Lru => start_with::<Lru>(cache, setup),
        Eviction::Fifo => start_with::<Fifo>(cache, setup),
        Eviction::Random => start_with::<Random>(cache, setup),
        Eviction::Clock => start_with::<Clock>(cache, setup),
        Eviction::Sieve => start_with::<Sieve>(cache, setup),
        Eviction::S3fifo => start_with::<S3Fifo>(cache, setup),
        Eviction::Arc => start_with::<Adaptive>(cache, setup),
        _ => start_with::<AnyPolicy>(cache, setup),
    }
}

fn start_with<'a, P: Policy + 'a>(cache: &'a Cache, setup: Setup<'a>) -> Result<Box<dyn Simulator + 'a>, Problem> {
    let workload = setup.workload;
    let is_stateful =
        cache.expires(workload) || cache.write_policy == WritePolicy::Back || cache.lost_invalidations > 0.0;
    let is_sized = cache.capacity_bytes.is_some() || workload.common_size().is_none();
    Ok(match (is_stateful, is_sized) {
        (false, false) => Box::new(Simulation::<P, false, false>::new(cache, setup)?),
        (false, true) => Box::new(Simulation::<P, false, true>::new(cache, setup)?),
        (true, false) => Box::new(Simulation::<P, true, false>::new(cache, setup)?),
        (true, true) => Box::new(Simulation::<P, true, true>::new(cache, setup)?),
    })
}
