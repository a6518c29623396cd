//! 2Q, the full version (Johnson and Shasha, VLDB 1994). A new entry passes through a queue in which uses change
//! nothing. Only a key that comes back soon after it left that queue joins the main list, which is an LRU.

use super::ghosts::Ghosts;
use super::queues::Queues;
use super::tuning::part_of;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;

/// The paper's A1in. Its ghosts are A1out.
const ENTRY: usize = 0;
/// The paper's Am.
const MAIN: usize = 1;
const DEFAULT_ENTRY_SHARE: f64 = 0.25;
const DEFAULT_GHOST_SHARE: f64 = 0.5;

pub(super) struct TwoQueues {
    entry_room: u64,
    ghost_room: u64,
    queues: Queues<2>,
    /// By slot: its weight, up to 4 GiB, if it is in the entry queue.
    entry_weights: Vec<Option<u32>>,
    entry_total: u64,
    ghosts: Ghosts,
    is_returning: bool,
}

impl TwoQueues {
    fn weigh_entry(&mut self, slot: Slot, weight: u64) {
        let weight = weight.try_into().unwrap_or(u32::MAX);
        put(&mut self.entry_weights, slot, Some(weight));
        self.entry_total += u64::from(weight);
    }
}

impl Policy for TwoQueues {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            entry_room: part_of(setup.room, setup.tuning.entry_share.unwrap_or(DEFAULT_ENTRY_SHARE)),
            ghost_room: part_of(setup.room, setup.tuning.ghost_share.unwrap_or(DEFAULT_GHOST_SHARE)),
            queues: Queues::new(setup.most_slots)?,
            entry_weights: setup.by_slot()?,
            entry_total: 0,
            ghosts: Ghosts::new(setup)?,
            is_returning: false,
        })
    }

    fn prefetch(&self, key: usize) {
        self.ghosts.prefetch(key);
    }

    fn expect(&mut self, key: u32) {
        self.is_returning = self.ghosts.take(key);
    }

    fn evict(&mut self, entries: &Entries) -> Slot {
        let from_entry = self.entry_total > self.entry_room || self.queues.oldest(MAIN).is_none();
        let slot = self.queues.pop(if from_entry { ENTRY } else { MAIN });
        if let Some(weight) = self.entry_weights[slot as usize] {
            self.entry_total -= u64::from(weight);
            self.ghosts.push_within(self.ghost_room, entries.get(slot).key, weight);
        }
        slot
    }

    fn insert(&mut self, slot: Slot, first: Use) {
        if self.is_returning {
            self.queues.push(MAIN, slot);
            put(&mut self.entry_weights, slot, None);
        } else {
            self.queues.push(ENTRY, slot);
            self.weigh_entry(slot, first.weight);
        }
    }

    fn touch(&mut self, slot: Slot, _: usize) {
        if self.entry_weights[slot as usize].is_none() {
            self.queues.remove(slot);
            self.queues.push(MAIN, slot);
        }
    }

    fn reweigh(&mut self, slot: Slot, weight: u64) {
        if let Some(old_weight) = self.entry_weights[slot as usize] {
            self.entry_total -= u64::from(old_weight);
            self.weigh_entry(slot, weight);
        }
    }

    fn remove(&mut self, slot: Slot) {
        self.queues.remove(slot);
        self.entry_total -= u64::from(self.entry_weights[slot as usize].unwrap_or(0));
    }
}
