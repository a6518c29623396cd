//! Slots by rank, any of which can be ranked anew or taken out in logarithmic time.

use super::Setup;
use crate::diagnostic::Problem;
use crate::sim::cache::entries::{Slot, put};

/// A binary heap with the lowest rank on top, which knows where each slot is.
pub(super) struct Heap<R> {
    items: Vec<(R, Slot)>,
    places: Vec<u32>,
}

impl<R: Ord + Copy> Heap<R> {
    pub fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self { items: setup.by_slot()?, places: setup.by_slot()? })
    }

    pub fn push(&mut self, slot: Slot, rank: R) {
        put(&mut self.places, slot, self.items.len() as u32);
        self.items.push((rank, slot));
        self.settle(self.items.len() - 1, (rank, slot));
    }

    pub fn rank(&self, slot: Slot) -> R {
        self.items[self.places[slot as usize] as usize].0
    }

    pub fn set_rank(&mut self, slot: Slot, rank: R) {
        self.settle(self.places[slot as usize] as usize, (rank, slot));
    }

    pub fn remove(&mut self, slot: Slot) {
        let place = self.places[slot as usize] as usize;
        self.items.swap_remove(place);
        if let Some(&moved) = self.items.get(place) {
            self.settle(place, moved);
        }
    }

    /// Takes the lowest slot of a heap that is not empty.
    pub fn pop(&mut self) -> Slot {
        let slot = self.items[0].1;
        self.remove(slot);
        slot
    }

    /// Moves the gap at `place` up or down to where `item` belongs, and fills it.
    fn settle(&mut self, mut place: usize, item: (R, Slot)) {
        while place > 0 && item.0 < self.items[(place - 1) / 2].0 {
            self.fill(place, self.items[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        while let Some(left) = self.items.get(2 * place + 1) {
            let right_is_lower = self.items.get(2 * place + 2).is_some_and(|right| right.0 < left.0);
            let child = 2 * place + 1 + usize::from(right_is_lower);
            if item.0 <= self.items[child].0 {
                break;
            }
            self.fill(place, self.items[child]);
            place = child;
        }
        self.fill(place, item);
    }

    fn fill(&mut self, place: usize, item: (R, Slot)) {
        self.items[place] = item;
        self.places[item.1 as usize] = place as u32;
    }
}
