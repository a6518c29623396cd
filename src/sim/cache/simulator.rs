//! Picks the copy of the lookup loop that a point needs, and hides which one it is.

use super::eviction::{Adaptive, AnyPolicy, Clock, Eviction, Fifo, Lru, Policy, Random, S3Fifo, Setup, Sieve};
use super::simulation::{Simulation, Simulator};
use super::{Cache, WritePolicy};
use crate::diagnostic::Problem;

pub(super) fn start<'a>(cache: &'a Cache, setup: Setup<'a>) -> Result<Box<dyn Simulator + 'a>, Problem> {
    // The loop is compiled once for each type here, which lengthens the build. That pays only for policies so quick
    // that a dynamic call would slow them noticeably; the others share `AnyPolicy`.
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
