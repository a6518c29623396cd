//! Random eviction: every entry is equally likely to leave.

use super::{Entries, Policy, Setup, Slot, Use};
use crate::sim::cache::entries::put;
use crate::sim::rng::{Generator, Rng, Stream};

pub(super) struct Random {
    held: Vec<Slot>,
    /// Where each slot is in `held`.
    places: Vec<u32>,
    rng: Rng,
}

impl Policy for Random {
    fn new(setup: &Setup<'_>) -> Self {
        Self { held: Vec::new(), places: Vec::new(), rng: Rng::new(Generator::Default, setup.seed, Stream::Eviction) }
    }

    fn evict(&mut self, _: &Entries) -> Slot {
        let slot = self.held[self.rng.pick(self.held.len() as u64) as usize];
        self.remove(slot);
        slot
    }

    fn insert(&mut self, slot: Slot, _: Use) {
        put(&mut self.places, slot, self.held.len() as u32);
        self.held.push(slot);
    }

    fn touch(&mut self, _: Slot, _: usize) {}

    fn remove(&mut self, slot: Slot) {
        let place = self.places[slot as usize];
        self.held.swap_remove(place as usize);
        if let Some(&moved) = self.held.get(place as usize) {
            self.places[moved as usize] = place;
        }
    }
}
