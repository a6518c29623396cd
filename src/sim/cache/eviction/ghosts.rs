//! The keys of entries that were evicted lately.

use std::collections::VecDeque;

use prefetch_index::prefetch_index;

use super::Setup;
use crate::diagnostic::Problem;
use crate::sim::workload::memory;

/// How many places ahead of the oldest ghost a key's memory is prefetched.
const LOOKAHEAD: usize = 8;

/// Remembers keys in order of arrival, each with a weight. A key that is taken out leaves its record in the queue,
/// to be skipped later, which is much cheaper than keeping links.
pub(super) struct Ghosts {
    /// For each key, the number of its live record; 0 if it has none.
    numbers: Vec<u32>,
    /// Keys and weights. Their numbers count up from `first_number`.
    records: VecDeque<(u32, u32)>,
    first_number: u32,
    dead_records: usize,
    weight: u64,
    /// If so, a ghost's record needn't be loaded to learn its weight.
    all_weigh_one: bool,
}

impl Ghosts {
    pub fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        let numbers = memory::filled(0, setup.workload.key_count())?;
        // Dead records are dropped before they outnumber the live ones.
        let records = memory::with_capacity(2 * setup.most_slots + 1)?.into();
        Ok(Self { numbers, records, first_number: 1, dead_records: 0, weight: 0, all_weigh_one: true })
    }

    #[inline(always)]
    pub fn weight(&self) -> u64 {
        self.weight
    }

    #[inline(always)]
    pub fn prefetch(&self, key: usize) {
        prefetch_index(&self.numbers, key);
    }

    #[inline(always)]
    pub fn push(&mut self, key: u32, weight: u32) {
        // There are fewer evictions than operations, so the numbers do not wrap.
        self.numbers[key as usize] = self.first_number + self.records.len() as u32;
        self.records.push_back((key, weight));
        self.weight += u64::from(weight);
        self.all_weigh_one &= weight == 1;
    }

    /// Remembers the key if it can, and forgets the oldest ones so that all weigh at most `limit`.
    #[inline(always)]
    pub fn push_within(&mut self, limit: u64, key: u32, weight: u32) {
        if let Some(room) = limit.checked_sub(weight.into()) {
            while self.weight > room {
                self.forget_oldest();
            }
            self.push(key, weight);
        }
    }

    /// Forgets the key, and says whether it was there.
    #[inline(always)]
    pub fn take(&mut self, key: u32) -> bool {
        let number = self.numbers[key as usize];
        if number == 0 {
            return false;
        }
        self.numbers[key as usize] = 0;
        let weight = if self.all_weigh_one { 1 } else { self.records[(number - self.first_number) as usize].1 };
        self.weight -= u64::from(weight);
        self.dead_records += 1;
        if self.dead_records * 2 > self.records.len() {
            self.drop_dead_records();
        }
        true
    }

    /// There must be a ghost.
    #[inline(always)]
    pub fn forget_oldest(&mut self) {
        while let Some((key, weight)) = self.records.pop_front() {
            if let Some(&(later, _)) = self.records.get(LOOKAHEAD) {
                self.prefetch(later as usize);
            }
            self.first_number += 1;
            if self.numbers[key as usize] == self.first_number - 1 {
                self.numbers[key as usize] = 0;
                self.weight -= u64::from(weight);
                return;
            }
            self.dead_records -= 1;
        }
    }

    #[cold]
    fn drop_dead_records(&mut self) {
        let (mut old_number, mut new_number) = (self.first_number, self.first_number);
        self.records.retain(|&(key, _)| {
            let number = &mut self.numbers[key as usize];
            let is_live = *number == old_number;
            if is_live {
                *number = new_number;
                new_number += 1;
            }
            old_number += 1;
            is_live
        });
        self.dead_records = 0;
    }
}
