//! W-TinyLFU (Einziger, Friedman and Manes, ACM Transactions on Storage 2017). A new entry waits in a small LRU
//! window. From there it enters the main space only if its key has been used more often than the one that would
//! leave for it. The main space is a segmented LRU.

use super::queues::Queues;
use super::sketch::Sketch;
use super::tuning::part_of;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;

const WINDOW: usize = 0;
const PROBATION: usize = 1;
const PROTECTED: usize = 2;
const DEFAULT_WINDOW_SHARE: f64 = 0.01;
const DEFAULT_PROTECTED_SHARE: f64 = 0.8;

pub(super) struct WindowTinyLfu {
    /// How long each queue may be.
    rooms: [u64; 3],
    lengths: [u64; 3],
    queues: Queues<3>,
    /// By slot.
    queue_of: Vec<u8>,
    /// By slot.
    keys: Vec<u32>,
    sketch: Sketch,
    expected_key: u32,
}

impl WindowTinyLfu {
    /// If the queue overflows, its oldest entry goes on probation.
    fn push(&mut self, queue: usize, slot: Slot) {
        self.queues.push(queue, slot);
        self.lengths[queue] += 1;
        put(&mut self.queue_of, slot, queue as u8);
        if self.lengths[queue] > self.rooms[queue]
            && let Some(oldest) = self.queues.oldest(queue)
        {
            self.remove(oldest);
            self.push(PROBATION, oldest);
        }
    }

    fn frequency(&self, slot: Slot) -> u8 {
        self.sketch.estimate(self.keys[slot as usize])
    }
}

impl Policy for WindowTinyLfu {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        let window_room = part_of(setup.room, setup.tuning.window_share.unwrap_or(DEFAULT_WINDOW_SHARE)).max(1);
        let main_room = setup.room.saturating_sub(window_room);
        let protected_room = part_of(main_room, setup.tuning.protected_share.unwrap_or(DEFAULT_PROTECTED_SHARE));
        Ok(Self {
            rooms: [window_room, u64::MAX, protected_room],
            lengths: [0; 3],
            queues: Queues::new(setup.most_slots)?,
            queue_of: setup.by_slot()?,
            keys: setup.by_slot()?,
            sketch: Sketch::new(setup.most_slots)?,
            expected_key: 0,
        })
    }

    fn prefetch(&self, key: usize) {
        self.sketch.prefetch(key as u32);
    }

    fn expect(&mut self, key: u32) {
        self.expected_key = key;
        self.sketch.count(key);
    }

    /// A candidate that wins stays in the window, from which the new entry then pushes it.
    fn evict(&mut self, _: &Entries) -> Slot {
        let candidate = self.queues.oldest(WINDOW).expect("a full cache has a full window");
        let loser = match self.queues.oldest(PROBATION).or(self.queues.oldest(PROTECTED)) {
            Some(rival) if self.frequency(candidate) > self.frequency(rival) => rival,
            _ => candidate,
        };
        self.remove(loser);
        loser
    }

    fn insert(&mut self, slot: Slot, _: Use) {
        put(&mut self.keys, slot, self.expected_key);
        self.push(WINDOW, slot);
    }

    fn touch(&mut self, slot: Slot, _: usize) {
        self.sketch.count(self.keys[slot as usize]);
        let queue = if usize::from(self.queue_of[slot as usize]) == WINDOW { WINDOW } else { PROTECTED };
        self.remove(slot);
        self.push(queue, slot);
    }

    fn remove(&mut self, slot: Slot) {
        self.queues.remove(slot);
        self.lengths[usize::from(self.queue_of[slot as usize])] -= 1;
    }
}
