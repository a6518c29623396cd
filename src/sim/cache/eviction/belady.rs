//! Belady's rule (1966): evict the entry whose next use is furthest away.

use std::cmp::Reverse;

use super::heap::Heap;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::sim::cache::WritePolicy;
use crate::sim::cache::losses::Losses;

const NEVER: u32 = u32::MAX;

pub(super) struct Belady {
    /// For each operation, the next read that its entry could answer.
    next_reads: Vec<u32>,
    /// Entries that will not be read again leave in order of last use.
    heap: Heap<(Reverse<u32>, u32)>,
}

impl Belady {
    fn rank(&self, index: usize) -> (Reverse<u32>, u32) {
        (Reverse(self.next_reads[index]), index as u32)
    }
}

impl Policy for Belady {
    fn new(setup: &Setup<'_>) -> Self {
        // If a write drops the entry, or stores it whether it was held or not, holding it until then gains nothing.
        let mut losses = Losses::new(setup);
        let entry_matters = |_| match setup.cache.write_policy {
            WritePolicy::Through => true,
            WritePolicy::Invalidate => losses.next_is_lost(),
            WritePolicy::ThroughAllocate | WritePolicy::Back => false,
        };
        let mut outlives_write: Vec<bool> = setup.workload.written_keys().map(entry_matters).collect();
        let operations = setup.workload.as_slice();
        let mut next_reads = vec![NEVER; operations.len()];
        let mut upcoming = vec![NEVER; setup.workload.key_count()];
        for (index, operation) in operations.iter().enumerate().rev() {
            let next = &mut upcoming[operation.key()];
            next_reads[index] = *next;
            if operation.is_read() {
                *next = index as u32;
            } else if outlives_write.pop() == Some(false) {
                *next = NEVER;
            }
        }
        Self { next_reads, heap: Heap::new() }
    }

    fn evict(&mut self, _: &Entries) -> Slot {
        self.heap.pop()
    }

    fn insert(&mut self, slot: Slot, first: Use) {
        self.heap.push(slot, self.rank(first.index));
    }

    fn touch(&mut self, slot: Slot, index: usize) {
        self.heap.set_rank(slot, self.rank(index));
    }

    fn remove(&mut self, slot: Slot) {
        self.heap.remove(slot);
    }
}
