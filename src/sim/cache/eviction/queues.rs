//! Queues of slots, from which any slot can be taken in constant time.

use prefetch_index::prefetch_index;

use crate::diagnostic::Problem;
use crate::sim::cache::entries::{Slot, put};
use crate::sim::workload::memory;

#[derive(Clone, Copy)]
struct Link {
    older: u32,
    newer: u32,
}

/// `N` doubly linked rings in one array. Node `q` is the head of queue `q`, so no link is ever missing, and a
/// slot's node comes after the heads.
pub(super) struct Queues<const N: usize> {
    links: Vec<Link>,
}

impl<const N: usize> Queues<N> {
    pub fn new(most_slots: usize) -> Result<Self, Problem> {
        let mut links = memory::with_capacity(N + most_slots)?;
        links.extend((0..N as u32).map(|head| Link { older: head, newer: head }));
        Ok(Self { links })
    }

    /// Queues of keys. Unlike slots, those can first appear in any order.
    pub fn of_keys(key_count: usize) -> Result<Self, Problem> {
        let mut queues = Self::new(key_count)?;
        queues.links.resize(N + key_count, Link { older: 0, newer: 0 });
        Ok(queues)
    }

    pub fn prefetch(&self, slot: usize) {
        prefetch_index(&self.links, slot + N);
    }

    #[inline(always)]
    pub fn oldest(&self, queue: usize) -> Option<Slot> {
        self.links[queue].newer.checked_sub(N as u32)
    }

    #[inline(always)]
    pub fn newer(&self, slot: Slot) -> Option<Slot> {
        self.links[slot as usize + N].newer.checked_sub(N as u32)
    }

    /// Adds a slot that is in no queue at the newest end.
    #[inline(always)]
    pub fn push(&mut self, queue: usize, slot: Slot) {
        let node = slot + N as u32;
        let newest = std::mem::replace(&mut self.links[queue].older, node);
        self.links[newest as usize].newer = node;
        put(&mut self.links, node, Link { older: newest, newer: queue as u32 });
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) {
        let Link { older, newer } = self.links[slot as usize + N];
        self.links[older as usize].newer = newer;
        self.links[newer as usize].older = older;
    }

    /// Takes the oldest slot of a queue that is not empty.
    #[inline(always)]
    pub fn pop(&mut self, queue: usize) -> Slot {
        let slot = self.oldest(queue).expect("a victim is sought only in a queue that has entries");
        // Faster than `remove`, since the older neighbour is known to be the head and needn't be loaded.
        let newer = self.links[slot as usize + N].newer;
        self.links[queue].newer = newer;
        self.links[newer as usize].older = queue as u32;
        slot
    }
}
