//! CLOCK, or second chance (Corbató, 1968): a used entry that reaches the oldest end goes round once more.

use super::queues::Queues;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;

pub struct Clock {
    queue: Queues<1>,
    used: Vec<bool>,
}

impl Policy for Clock {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self { queue: Queues::new(setup.most_slots)?, used: setup.by_slot()? })
    }

    #[inline(always)]
    fn evict(&mut self, _: &Entries) -> Slot {
        loop {
            let slot = self.queue.pop(0);
            if !std::mem::take(&mut self.used[slot as usize]) {
                return slot;
            }
            self.queue.push(0, slot);
        }
    }

    #[inline(always)]
    fn insert(&mut self, slot: Slot, _: Use) {
        self.queue.push(0, slot);
        put(&mut self.used, slot, false);
    }

    #[inline(always)]
    fn touch(&mut self, slot: Slot, _: usize) {
        self.used[slot as usize] = true;
    }

    fn remove(&mut self, slot: Slot) {
        self.queue.remove(slot);
    }
}
