//! A policy that is chosen while the program runs.

use super::belady::Belady;
use super::lfu::Lfu;
use super::lirs::Lirs;
use super::redis_lru::RedisLru;
use super::ttl::SoonestEnd;
use super::two_queues::TwoQueues;
use super::w_tinylfu::WindowTinyLfu;
use super::{Adaptive, Clock, Entries, Eviction, Fifo, Lru, Policy, Random, S3Fifo, Setup, Sieve, Slot, Use};
use crate::diagnostic::Problem;

pub struct AnyPolicy(Box<dyn Policy>);

impl Policy for AnyPolicy {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self(match setup.eviction {
            Eviction::Lru => Box::new(Lru::new(setup)?),
            Eviction::Fifo => Box::new(Fifo::new(setup)?),
            Eviction::Random => Box::new(Random::new(setup)?),
            Eviction::Ttl => Box::new(SoonestEnd::new(setup)?),
            Eviction::Clock => Box::new(Clock::new(setup)?),
            Eviction::Lfu => Box::new(Lfu::new(setup)?),
            Eviction::Sieve => Box::new(Sieve::new(setup)?),
            Eviction::S3fifo => Box::new(S3Fifo::new(setup)?),
            Eviction::Arc => Box::new(Adaptive::new(setup)?),
            Eviction::Belady => Box::new(Belady::new(setup)?),
            Eviction::TwoQueues => Box::new(TwoQueues::new(setup)?),
            Eviction::Lirs => Box::new(Lirs::new(setup)?),
            Eviction::WindowTinyLfu => Box::new(WindowTinyLfu::new(setup)?),
            Eviction::RedisLru => Box::new(RedisLru::new(setup)?),
        }))
    }

    fn prefetch(&self, key: usize) {
        self.0.prefetch(key);
    }

    fn expect(&mut self, key: u32) {
        self.0.expect(key);
    }

    fn evict(&mut self, entries: &Entries) -> Slot {
        self.0.evict(entries)
    }

    fn insert(&mut self, slot: Slot, first: Use) {
        self.0.insert(slot, first);
    }

    fn touch(&mut self, slot: Slot, index: usize) {
        self.0.touch(slot, index);
    }

    fn renew(&mut self, slot: Slot, index: usize, end: u64) {
        self.0.renew(slot, index, end);
    }

    fn reload(&mut self, slot: Slot, index: usize) {
        self.0.reload(slot, index);
    }

    fn reweigh(&mut self, slot: Slot, weight: u64) {
        self.0.reweigh(slot, weight);
    }

    fn remove(&mut self, slot: Slot) {
        self.0.remove(slot);
    }
}
