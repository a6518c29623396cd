//! LIRS (Jiang and Zhang, SIGMETRICS 2002). Most of the cache is kept for LIR entries, whose last two uses were close
//! together. The rest, the HIR entries, are on trial, and every victim is one of them. A key becomes LIR when it is
//! used again while it is still in the stack, which reaches back to the last use of the oldest LIR entry.

use prefetch_index::prefetch_index;

use super::queues::Queues;
use super::tuning::part_of;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;
use crate::sim::cache::entries::put;
use crate::sim::workload::memory;

const DEFAULT_HIR_SHARE: f64 = 0.01;
/// The paper's Q.
const RESIDENTS: usize = 0;
const GHOSTS: usize = 1;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Unknown,
    Lir,
    HirInStack,
    HirOutOfStack,
    /// Evicted, but still in the stack.
    Ghost,
}

pub(super) struct Lirs {
    lir_room: u64,
    lir_count: u64,
    /// The paper's S: keys in order of last use.
    stack: Queues<1>,
    stack_room: u64,
    stack_length: u64,
    hir_keys: Queues<2>,
    /// By key.
    statuses: Vec<Status>,
    /// By slot.
    keys: Vec<u32>,
    expected_key: u32,
}

impl Lirs {
    /// Takes the key out of every list, and says whether it was in the stack.
    fn forget(&mut self, key: u32) -> bool {
        let status = std::mem::replace(&mut self.statuses[key as usize], Status::Unknown);
        match status {
            Status::Unknown => {}
            Status::Lir => self.lir_count -= 1,
            Status::HirInStack | Status::HirOutOfStack | Status::Ghost => self.hir_keys.remove(key),
        }
        let was_in_stack = !matches!(status, Status::Unknown | Status::HirOutOfStack);
        if was_in_stack {
            self.stack.remove(key);
            self.stack_length -= 1;
        }
        was_in_stack
    }

    fn use_key(&mut self, key: u32) {
        let was_in_stack = self.forget(key);
        self.stack.push(0, key);
        self.stack_length += 1;
        if was_in_stack || self.lir_count < self.lir_room {
            self.statuses[key as usize] = Status::Lir;
            self.lir_count += 1;
        } else {
            self.statuses[key as usize] = Status::HirInStack;
            self.hir_keys.push(RESIDENTS, key);
        }
        if self.lir_count > self.lir_room {
            let oldest = self.stack.oldest(0).expect("the stack holds every LIR entry");
            self.forget(oldest);
            self.statuses[oldest as usize] = Status::HirOutOfStack;
            self.hir_keys.push(RESIDENTS, oldest);
        }
        self.prune();
    }

    /// Makes the stack end at an LIR entry, and fit its room.
    fn prune(&mut self) {
        while let Some(oldest) = self.stack.oldest(0) {
            match self.statuses[oldest as usize] {
                Status::Lir => break,
                Status::HirInStack => {
                    self.stack.remove(oldest);
                    self.stack_length -= 1;
                    self.statuses[oldest as usize] = Status::HirOutOfStack;
                }
                _ => _ = self.forget(oldest),
            }
        }
        while self.stack_length > self.stack_room
            && let Some(ghost) = self.hir_keys.oldest(GHOSTS)
        {
            self.forget(ghost);
        }
    }
}

impl Policy for Lirs {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        let hir_room = part_of(setup.room, setup.tuning.hir_share.unwrap_or(DEFAULT_HIR_SHARE)).max(1);
        let key_count = setup.workload.key_count();
        Ok(Self {
            lir_room: setup.room.saturating_sub(hir_room),
            lir_count: 0,
            stack: Queues::of_keys(key_count)?,
            // The paper leaves the bound open. This one is libCacheSim's.
            stack_room: setup.room.saturating_mul(2),
            stack_length: 0,
            hir_keys: Queues::of_keys(key_count)?,
            statuses: memory::filled(Status::Unknown, key_count)?,
            keys: setup.by_slot()?,
            expected_key: 0,
        })
    }

    fn prefetch(&self, key: usize) {
        prefetch_index(&self.statuses, key);
        self.stack.prefetch(key);
    }

    fn expect(&mut self, key: u32) {
        self.expected_key = key;
    }

    fn evict(&mut self, entries: &Entries) -> Slot {
        let key = self.hir_keys.pop(RESIDENTS);
        let status = &mut self.statuses[key as usize];
        if *status == Status::HirInStack {
            *status = Status::Ghost;
            self.hir_keys.push(GHOSTS, key);
        } else {
            *status = Status::Unknown;
        }
        entries.find(key as usize).expect("a resident key has a slot")
    }

    fn insert(&mut self, slot: Slot, _: Use) {
        put(&mut self.keys, slot, self.expected_key);
        self.use_key(self.expected_key);
    }

    fn touch(&mut self, slot: Slot, _: usize) {
        self.use_key(self.keys[slot as usize]);
    }

    fn remove(&mut self, slot: Slot) {
        self.forget(self.keys[slot as usize]);
        self.prune();
    }
}
