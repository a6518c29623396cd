//! The keys of entries that were evicted lately.

use super::queues::Queues;
use crate::sim::cache::entries::{Entries, Entry, Slot};

/// Remembers keys in order of arrival, each with a weight.
pub(super) struct Ghosts {
    keys: Entries,
    order: Queues<1>,
    weight: u64,
}

impl Ghosts {
    pub fn new(key_count: usize) -> Self {
        Self { keys: Entries::new(key_count), order: Queues::new(), weight: 0 }
    }

    #[inline(always)]
    pub fn weight(&self) -> u64 {
        self.weight
    }

    #[inline(always)]
    pub fn prefetch(&self, key: usize) {
        self.keys.prefetch(key);
    }

    #[inline(always)]
    pub fn push(&mut self, key: u32, weight: u32) {
        self.order.push(0, self.keys.add(None, Entry { key, size: weight }));
        self.weight += u64::from(weight);
    }

    /// Forgets the key, and says whether it was there.
    #[inline(always)]
    pub fn take(&mut self, key: u32) -> bool {
        let Some(slot) = self.keys.find(key as usize) else { return false };
        self.order.remove(slot);
        self.release(slot);
        true
    }

    #[inline(always)]
    pub fn forget_oldest(&mut self) {
        let slot = self.order.pop(0);
        self.release(slot);
    }

    #[inline(always)]
    fn release(&mut self, slot: Slot) {
        self.weight -= u64::from(self.keys.remove(slot).size);
        self.keys.recycle(slot);
    }
}
