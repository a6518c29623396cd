//! First in, first out: use changes nothing.

use super::queues::Queues;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;

pub struct Fifo(Queues<1>);

impl Policy for Fifo {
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
    fn touch(&mut self, _: Slot, _: usize) {}

    fn remove(&mut self, slot: Slot) {
        self.0.remove(slot);
    }
}
