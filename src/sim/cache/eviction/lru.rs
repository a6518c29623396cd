//! Least recently used: each use moves an entry to the newest end.

use super::queues::Queues;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;

pub struct Lru(Queues<1>);

impl Policy for Lru {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self(Queues::new(setup.most_slots)?))
    }

    #[inline(always)]
    fn evict(&mut self, _: &Entries) -> Slot {
        self.0.pop(0)
    }

    #[inline(always)]
    fn insert(&mut self, slot: Slot, _: Use) {
        self.0.push(0, slot);
    }

    #[inline(always)]
    fn touch(&mut self, slot: Slot, _: usize) {
        self.0.remove(slot);
        self.0.push(0, slot);
    }

    fn reload(&mut self, slot: Slot, index: usize) {
        self.touch(slot, index);
    }

    fn remove(&mut self, slot: Slot) {
        self.0.remove(slot);
    }
}
