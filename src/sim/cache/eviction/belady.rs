//! Belady's rule (1966): evict the entry whose next use is furthest away.

use std::cmp::Reverse;

use super::heap::Heap;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::WritePolicy;
use crate::sim::cache::losses::Losses;
use crate::sim::workload::{Operation, memory};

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
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        // If a write drops the entry, or stores it whether it was held or not, holding it until then gains nothing.
        let mut losses = Losses::new(setup);
        let entry_matters = |write: Operation| match setup.write_policy {
            _ if write.is_delete() => false,
            WritePolicy::Through => true,
            WritePolicy::Invalidate => losses.next_is_lost(),
            WritePolicy::ThroughAllocate | WritePolicy::Back => false,
        };
        let writes = setup.workload.operations().filter(|operation| operation.is_write());
        let mut outlives_write = memory::collect(writes.map(entry_matters))?;
        let operations = setup.workload.as_slice();
        let mut next_reads = memory::filled(NEVER, operations.len())?;
        let mut upcoming = memory::filled(NEVER, setup.workload.key_count())?;
        for (index, operation) in operations.iter().enumerate().rev() {
            let next = &mut upcoming[operation.key()];
            next_reads[index] = *next;
            if operation.is_read() {
                *next = index as u32;
            } else if outlives_write.pop() == Some(false) {
                *next = NEVER;
            }
        }
        Ok(Self { next_reads, heap: Heap::new(setup)? })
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
