//! Least frequently used, counting from when an entry came in. Ties go to the least recently used.

use super::heap::Heap;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;

/// Ranked by uses, then by the last of them.
pub(super) struct Lfu(Heap<(u32, u32)>);

impl Policy for Lfu {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self(Heap::new(setup)?))
    }

    fn evict(&mut self, _: &Entries) -> Slot {
        self.0.pop()
    }

    fn insert(&mut self, slot: Slot, first: Use) {
        self.0.push(slot, (1, first.index as u32));
    }

    fn touch(&mut self, slot: Slot, index: usize) {
        self.0.set_rank(slot, (self.0.rank(slot).0 + 1, index as u32));
    }

    fn remove(&mut self, slot: Slot) {
        self.0.remove(slot);
    }
}
