//! SIEVE (Zhang and others, NSDI 2024): like CLOCK, but survivors keep their place while a hand moves past them.

use super::queues::Queues;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;

pub struct Sieve {
    queue: Queues<1>,
    visited: Vec<bool>,
    /// With none, the search starts at the oldest.
    hand: Option<Slot>,
}

impl Policy for Sieve {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self { queue: Queues::new(setup.most_slots)?, visited: setup.by_slot()?, hand: None })
    }

    #[inline(always)]
    fn evict(&mut self, _: &Entries) -> Slot {
        loop {
            let slot = self.hand.or_else(|| self.queue.oldest(0)).expect("the cache is not empty");
            self.hand = self.queue.newer(slot);
            if !std::mem::take(&mut self.visited[slot as usize]) {
                self.queue.remove(slot);
                return slot;
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, slot: Slot, _: Use) {
        self.queue.push(0, slot);
        put(&mut self.visited, slot, false);
    }

    #[inline(always)]
    fn touch(&mut self, slot: Slot, _: usize) {
        self.visited[slot as usize] = true;
    }

    fn remove(&mut self, slot: Slot) {
        if self.hand == Some(slot) {
            self.hand = self.queue.newer(slot);
        }
        self.queue.remove(slot);
    }
}
