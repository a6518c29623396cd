//! S3-FIFO (Yang and others, SOSP 2023). A small queue filters out keys that are used once, a main queue holds the
//! rest, and a key that comes back soon after it left the small queue goes straight to the main one.

use prefetch_index::prefetch_index;

use super::ghosts::Ghosts;
use super::queues::Queues;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;

const SMALL: usize = 0;
const MAIN: usize = 1;
const HITS_TO_STAY: u8 = 2;
const MAX_HITS: u8 = 3;

#[derive(Clone, Copy)]
struct Mark {
    /// An entry above 4 GiB, overhead included, counts as 4 GiB in the shares of the queues.
    weight: u32,
    queue: u8,
}

pub struct S3Fifo {
    shares: [u64; 2],
    ghost_share: u64,
    queues: Queues<2>,
    weights: [u64; 2],
    marks: Vec<Mark>,
    /// Kept separately from the marks, so that a hit touches as little memory as it can.
    hits: Vec<u8>,
    ghosts: Ghosts,
    is_returning: bool,
    has_evicted: bool,
}

impl S3Fifo {
    #[inline(always)]
    fn push(&mut self, queue: usize, slot: Slot, weight: u32) {
        self.queues.push(queue, slot);
        self.weights[queue] += u64::from(weight);
        put(&mut self.marks, slot, Mark { weight, queue: queue as u8 });
        put(&mut self.hits, slot, 0);
    }

    /// Takes a queue's oldest entry, and prefetches the next.
    #[inline(always)]
    fn pop(&mut self, queue: usize, entries: &Entries) -> Slot {
        let slot = self.queues.pop(queue);
        if let Some(next) = self.queues.oldest(queue) {
            prefetch_index(&self.marks, next as usize);
            entries.prefetch_slot(next);
        }
        slot
    }

    /// Gives no victim if every entry of the small queue moves to the main one.
    #[inline(always)]
    fn evict_small(&mut self, entries: &Entries) -> Option<Slot> {
        loop {
            self.queues.oldest(SMALL)?;
            let slot = self.pop(SMALL, entries);
            let weight = self.marks[slot as usize].weight;
            self.weights[SMALL] -= u64::from(weight);
            if self.hits[slot as usize] >= HITS_TO_STAY {
                self.push(MAIN, slot, weight);
                continue;
            }
            self.ghosts.push_within(self.ghost_share, entries.get(slot).key, weight);
            return Some(slot);
        }
    }

    #[inline(always)]
    fn evict_main(&mut self, entries: &Entries) -> Slot {
        loop {
            let slot = self.pop(MAIN, entries);
            let hits = &mut self.hits[slot as usize];
            if *hits == 0 {
                self.weights[MAIN] -= u64::from(self.marks[slot as usize].weight);
                return slot;
            }
            *hits -= 1;
            self.queues.push(MAIN, slot);
        }
    }
}

impl Policy for S3Fifo {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        let room = setup.room;
        Ok(Self {
            shares: [room / 10, room - room / 10],
            ghost_share: room - room.div_ceil(10),
            queues: Queues::new(setup.most_slots)?,
            weights: [0; 2],
            marks: setup.by_slot()?,
            hits: setup.by_slot()?,
            ghosts: Ghosts::new(setup)?,
            is_returning: false,
            has_evicted: false,
        })
    }

    #[inline(always)]
    fn prefetch(&self, key: usize) {
        self.ghosts.prefetch(key);
    }

    #[inline(always)]
    fn expect(&mut self, key: u32) {
        self.is_returning = self.ghosts.take(key);
    }

    #[inline(always)]
    fn evict(&mut self, entries: &Entries) -> Slot {
        self.has_evicted = true;
        let from_small = if self.weights[MAIN] > self.shares[MAIN] { None } else { self.evict_small(entries) };
        from_small.unwrap_or_else(|| self.evict_main(entries))
    }

    #[inline(always)]
    fn insert(&mut self, slot: Slot, first: Use) {
        let overflows = !self.has_evicted && self.weights[SMALL] >= self.shares[SMALL];
        let queue = if self.is_returning || overflows { MAIN } else { SMALL };
        self.push(queue, slot, first.weight.try_into().unwrap_or(u32::MAX));
    }

    #[inline(always)]
    fn touch(&mut self, slot: Slot, _: usize) {
        let hits = &mut self.hits[slot as usize];
        *hits = (*hits + 1).min(MAX_HITS);
    }

    fn reweigh(&mut self, slot: Slot, weight: u64) {
        let mark = &mut self.marks[slot as usize];
        let total = &mut self.weights[usize::from(mark.queue)];
        *total -= u64::from(mark.weight);
        mark.weight = weight.try_into().unwrap_or(u32::MAX);
        *total += u64::from(mark.weight);
    }

    #[inline(always)]
    fn remove(&mut self, slot: Slot) {
        let mark = self.marks[slot as usize];
        self.queues.remove(slot);
        self.weights[usize::from(mark.queue)] -= u64::from(mark.weight);
    }
}
