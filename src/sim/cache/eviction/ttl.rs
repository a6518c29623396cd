//! Evicts the entry whose lifetime ends soonest. Ties go to the one whose lifetime began first.

use super::heap::Heap;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;

/// Ranked by the end, then by the operation that set it.
pub(super) struct SoonestEnd(Heap<(u64, u32)>);

impl Policy for SoonestEnd {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self(Heap::new(setup)?))
    }

    fn evict(&mut self, _: &Entries) -> Slot {
        self.0.pop()
    }

    fn insert(&mut self, slot: Slot, first: Use) {
        self.0.push(slot, (first.end, first.index as u32));
    }

    fn touch(&mut self, _: Slot, _: usize) {}

    fn renew(&mut self, slot: Slot, index: usize, end: u64) {
        self.0.set_rank(slot, (end, index as u32));
    }

    fn remove(&mut self, slot: Slot) {
        self.0.remove(slot);
    }
}
