//! Picks among the slots that are held.

use super::{Setup, Slot};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;
use crate::sim::rng::{Generator, Rng, Stream};

pub(super) struct Sampler {
    held: Vec<Slot>,
    /// Where each slot is in `held`.
    places: Vec<u32>,
    rng: Rng,
}

impl Sampler {
    pub fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        let rng = Rng::new(Generator::Default, setup.seed, Stream::Eviction);
        Ok(Self { held: setup.by_slot()?, places: setup.by_slot()?, rng })
    }

    /// A slot must be held.
    pub fn pick(&mut self) -> Slot {
        self.held[self.rng.pick(self.held.len() as u64) as usize]
    }

    /// This many different slots, or all if there are fewer.
    pub fn pick_several(&mut self, count: usize) -> &[Slot] {
        let count = count.min(self.held.len());
        for place in 0..count {
            let other = place + self.rng.pick((self.held.len() - place) as u64) as usize;
            self.held.swap(place, other);
            self.places[self.held[place] as usize] = place as u32;
            self.places[self.held[other] as usize] = other as u32;
        }
        &self.held[..count]
    }

    pub fn add(&mut self, slot: Slot) {
        put(&mut self.places, slot, self.held.len() as u32);
        self.held.push(slot);
    }

    pub fn remove(&mut self, slot: Slot) {
        let place = self.places[slot as usize];
        self.held.swap_remove(place as usize);
        if let Some(&moved) = self.held.get(place as usize) {
            self.places[moved as usize] = place;
        }
    }
}
