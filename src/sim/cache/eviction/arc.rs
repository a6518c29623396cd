//! ARC (Megiddo and Modha, FAST 2003). Entries used once and entries used again have a queue each, and a miss on a
//! key lately evicted from one queue gives that queue more room.

use super::ghosts::Ghosts;
use super::queues::Queues;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;

/// The paper's T1 and B1.
const RECENT: usize = 0;
/// The paper's T2 and B2.
const FREQUENT: usize = 1;

pub struct Adaptive {
    capacity: u64,
    /// The paper's p: how long the recent queue should be.
    target: f64,
    queues: Queues<2>,
    lengths: [u64; 2],
    queue_of: Vec<u8>,
    ghosts: [Ghosts; 2],
    /// The queue whose ghosts held the key that is being stored.
    returning_from: Option<usize>,
}

impl Adaptive {
    #[inline(always)]
    fn push(&mut self, queue: usize, slot: Slot) {
        self.queues.push(queue, slot);
        self.lengths[queue] += 1;
        put(&mut self.queue_of, slot, queue as u8);
    }
}

impl Policy for Adaptive {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self {
            capacity: setup.room,
            target: 0.0,
            queues: Queues::new(setup.most_slots)?,
            lengths: [0; 2],
            queue_of: setup.by_slot()?,
            ghosts: [Ghosts::new(setup)?, Ghosts::new(setup)?],
            returning_from: None,
        })
    }

    #[inline(always)]
    fn prefetch(&self, key: usize) {
        self.ghosts.iter().for_each(|ghosts| ghosts.prefetch(key));
    }

    #[inline(always)]
    fn expect(&mut self, key: u32) {
        let (recent, frequent) = (self.ghosts[RECENT].weight(), self.ghosts[FREQUENT].weight());
        self.returning_from = [RECENT, FREQUENT].into_iter().find(|queue| self.ghosts[*queue].take(key));
        let step = |own: u64, other: u64| (other as f64 / own as f64).max(1.0);
        match self.returning_from {
            Some(RECENT) => self.target = (self.target + step(recent, frequent)).min(self.capacity as f64),
            Some(_) => self.target = (self.target - step(frequent, recent)).max(0.0),
            None if self.lengths[RECENT] + recent >= self.capacity => {
                if recent > 0 {
                    self.ghosts[RECENT].forget_oldest();
                }
            }
            None => {
                if (self.lengths[RECENT] + self.lengths[FREQUENT] + recent + frequent) / 2 >= self.capacity {
                    self.ghosts[FREQUENT].forget_oldest();
                }
            }
        }
    }

    #[inline(always)]
    fn evict(&mut self, entries: &Entries) -> Slot {
        let recent = self.lengths[RECENT];
        let is_over_target =
            recent as f64 > self.target || (recent as f64 == self.target && self.returning_from == Some(FREQUENT));
        let queue = if (recent > 0 && is_over_target) || self.lengths[FREQUENT] == 0 { RECENT } else { FREQUENT };
        let slot = self.queues.pop(queue);
        self.lengths[queue] -= 1;
        // When recent entries fill the cache and another is coming, there is no room to remember this one.
        if recent < self.capacity || self.returning_from.is_some() {
            self.ghosts[queue].push(entries.get(slot).key, 1);
        }
        slot
    }

    #[inline(always)]
    fn insert(&mut self, slot: Slot, _: Use) {
        self.push(if self.returning_from.is_some() { FREQUENT } else { RECENT }, slot);
    }

    #[inline(always)]
    fn touch(&mut self, slot: Slot, _: usize) {
        self.remove(slot);
        self.push(FREQUENT, slot);
    }

    #[inline(always)]
    fn remove(&mut self, slot: Slot) {
        self.queues.remove(slot);
        self.lengths[usize::from(self.queue_of[slot as usize])] -= 1;
    }
}
