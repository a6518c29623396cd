//! Redis's approximation of LRU. It keeps no order: each eviction looks at a few entries picked by chance, and at
//! the oldest ones that earlier evictions came across.

use super::sample::Sampler;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;

const DEFAULT_SAMPLES: usize = 5;
const POOL_SIZE: usize = 16;

pub(super) struct RedisLru {
    samples: usize,
    sampler: Sampler,
    /// By slot.
    last_uses: Vec<u32>,
    /// The best candidates so far, in order of last use.
    pool: Vec<Slot>,
}

impl Policy for RedisLru {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        let samples = setup.tuning.samples.map_or(DEFAULT_SAMPLES, |samples| samples.get() as usize);
        Ok(Self { samples, sampler: Sampler::new(setup)?, last_uses: setup.by_slot()?, pool: Vec::new() })
    }

    fn evict(&mut self, _: &Entries) -> Slot {
        let last_use = |slot: &Slot| self.last_uses[*slot as usize];
        // Some may have been used since they were picked.
        self.pool.sort_by_key(last_use);
        for slot in self.sampler.pick_several(self.samples) {
            // No two entries share a last use, so one that is found is in the pool already.
            if let Err(place) = self.pool.binary_search_by_key(&last_use(slot), last_use) {
                self.pool.insert(place, *slot);
                self.pool.truncate(POOL_SIZE);
            }
        }
        let slot = self.pool.remove(0);
        self.sampler.remove(slot);
        slot
    }

    fn insert(&mut self, slot: Slot, first: Use) {
        self.sampler.add(slot);
        put(&mut self.last_uses, slot, first.index as u32);
    }

    fn touch(&mut self, slot: Slot, index: usize) {
        self.last_uses[slot as usize] = index as u32;
    }

    fn reload(&mut self, slot: Slot, index: usize) {
        self.touch(slot, index);
    }

    fn remove(&mut self, slot: Slot) {
        self.sampler.remove(slot);
        self.pool.retain(|candidate| *candidate != slot);
    }
}
