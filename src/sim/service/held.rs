//! The entries that the service's cache holds, under any eviction policy.

use crate::diagnostic::Problem;
use crate::sim::cache::entries::{Entries, Entry, Slot, put};
use crate::sim::cache::eviction::{AnyPolicy, Policy, Setup, Use};

/// What a load left in the cache.
#[derive(Clone, Copy)]
pub(super) struct Loaded {
    pub end: u64,
    /// From this time on, a hit refreshes it.
    pub refresh_from: u64,
    /// The store has a newer value.
    pub is_stale: bool,
}

pub(super) struct Held<'a> {
    setup: Setup<'a>,
    policy: AnyPolicy,
    entries: Entries,
    /// By slot.
    loaded: Vec<Loaded>,
    /// Counts hits and stored loads, which gives the policy their order.
    uses: usize,
}

impl<'a> Held<'a> {
    pub fn new(setup: Setup<'a>) -> Result<Self, Problem> {
        let entries = Entries::new(setup.workload.key_count(), setup.most_slots)?;
        Ok(Self { setup, policy: AnyPolicy::new(&setup)?, entries, loaded: setup.by_slot()?, uses: 0 })
    }

    pub fn count(&self) -> usize {
        self.entries.held()
    }

    pub fn prefetch(&self, key: usize) {
        self.entries.prefetch(key);
    }

    pub fn find(&self, key: usize) -> Option<(Slot, Loaded)> {
        let slot = self.entries.find(key)?;
        Some((slot, self.loaded[slot as usize]))
    }

    pub fn touch(&mut self, slot: Slot) {
        self.uses += 1;
        self.policy.touch(slot, self.uses);
    }

    pub fn store(&mut self, key: u32, loaded: Loaded) {
        if self.setup.room == 0 {
            return;
        }
        self.uses += 1;
        if let Some(slot) = self.entries.find(key as usize) {
            self.loaded[slot as usize] = loaded;
            self.policy.renew(slot, self.uses, loaded.end);
            self.policy.reload(slot, self.uses);
            return;
        }
        self.policy.expect(key);
        let mut vacated = None;
        if self.count() as u64 == self.setup.room {
            let victim = self.policy.evict(&self.entries);
            self.entries.remove(victim);
            vacated = Some(victim);
        }
        let slot = self.entries.add(vacated, Entry { key, size: 0 });
        put(&mut self.loaded, slot, loaded);
        self.policy.insert(slot, Use { index: self.uses, weight: 1, end: loaded.end });
    }

    pub fn drop_key(&mut self, key: usize) {
        if let Some(slot) = self.entries.find(key) {
            self.policy.remove(slot);
            self.entries.remove(slot);
            self.entries.recycle(slot);
        }
    }

    /// Drops every entry, and all that the policy has learned.
    pub fn flush(&mut self) -> Result<(), Problem> {
        self.policy = AnyPolicy::new(&self.setup)?;
        self.entries.clear();
        Ok(())
    }
}
