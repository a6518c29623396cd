//! The one lookup loop that every eviction policy runs behind.

use std::ops::Range;

use super::entries::{Entries, Entry, Slot, put};
use super::eviction::{Policy, Setup, Use};
use super::losses::Losses;
use super::metrics::{Tally, read_bytes};
use super::{Cache, WritePolicy};
use crate::diagnostic::Problem;
use crate::sim::workload::{Operation, Workload, memory};

/// How many operations ahead a key's memory is prefetched.
const LOOKAHEAD: usize = 16;
const NEVER: u64 = u64::MAX;

/// A cache in the middle of a run, whatever its policy.
pub(super) trait Simulator {
    /// Runs the next operations, and counts what happened since the last call.
    fn replay(&mut self, operations: Range<usize>) -> Tally;

    /// Drops every entry, and all that the policy has learned.
    fn flush(&mut self) -> Result<(), Problem>;

    /// What the entries that are held cost when they leave.
    fn leftovers(&self) -> Tally;

    fn holds(&self, key: usize) -> bool;

    fn entry_count(&self) -> usize;
}

/// What lifetimes and write policies need to know of an entry.
#[derive(Clone, Copy, Default)]
struct State {
    end: u64,
    /// The tick of the first write that the entry missed.
    stale_since: Option<u32>,
    dirty: bool,
    /// Refreshed, and not read since.
    unread: bool,
}

/// The code for a feature that is off is compiled away. Without `STATEFUL`, no entry can expire or be dirty or stale,
/// and without `SIZED`, entries are alike, so bytes follow from counts at the end.
pub(super) struct Simulation<'a, P, const STATEFUL: bool, const SIZED: bool> {
    cache: &'a Cache,
    workload: &'a Workload,
    setup: Setup<'a>,
    policy: P,
    entries: Entries,
    /// By slot.
    states: Vec<State>,
    /// By key; empty unless refreshing depends on it.
    read_counts: Vec<u32>,
    losses: Losses,
    counts_bytes: bool,
    /// In the unit of the capacity.
    room: u64,
    overhead: u64,
    free_room: u64,
    bytes: u64,
    dirty: u64,
    /// The reads before those of `tally`.
    earlier_reads: u64,
    tally: Tally,
}

impl<P: Policy, const STATEFUL: bool, const SIZED: bool> Simulator for Simulation<'_, P, STATEFUL, SIZED> {
    fn replay(&mut self, operations: Range<usize>) -> Tally {
        self.entries.restart_peak();
        self.tally.peak_bytes = self.bytes;
        self.tally.max_dirty = self.dirty;

        let mut start = operations.start;
        while let Some(index) = self.read_until_write(start..operations.end) {
            self.write(index, self.workload.as_slice()[index]);
            start = index + 1;
        }

        let mut tally = std::mem::take(&mut self.tally);
        self.earlier_reads += tally.reads;
        tally.peak_entries = self.entries.peak() as u64;
        match self.workload.common_size() {
            Some(size) => tally.set_bytes(size, self.cache.entry_overhead),
            None => tally.read_bytes = read_bytes(self.workload, operations),
        }
        tally
    }

    fn flush(&mut self) -> Result<(), Problem> {
        self.tally = self.leftovers();
        self.policy = P::new(&self.setup)?;
        self.entries.clear();
        self.states.clear();
        self.free_room = self.room;
        self.bytes = 0;
        self.dirty = 0;
        Ok(())
    }

    fn leftovers(&self) -> Tally {
        let wasted_refreshes = self.states.iter().filter(|state| state.unread).count() as u64;
        Tally { wasted_refreshes, store_writes: self.dirty, ..Tally::default() }
    }

    fn holds(&self, key: usize) -> bool {
        self.entries.find(key).is_some()
    }

    fn entry_count(&self) -> usize {
        self.entries.held()
    }
}

impl<'a, P: Policy, const STATEFUL: bool, const SIZED: bool> Simulation<'a, P, STATEFUL, SIZED> {
    pub fn new(cache: &'a Cache, setup: Setup<'a>) -> Result<Self, Problem> {
        let workload = setup.workload;
        let counted_keys = if STATEFUL && cache.refresh_min_reads > 0 { workload.key_count() } else { 0 };
        Ok(Self {
            cache,
            workload,
            setup,
            policy: P::new(&setup)?,
            entries: Entries::new(workload.key_count(), setup.most_slots)?,
            states: if STATEFUL { setup.by_slot()? } else { Vec::new() },
            read_counts: memory::filled(0, counted_keys)?,
            losses: Losses::new(&setup),
            counts_bytes: cache.capacity_bytes.is_some(),
            room: setup.room,
            overhead: cache.entry_overhead.into(),
            free_room: setup.room,
            bytes: 0,
            dirty: 0,
            earlier_reads: 0,
            tally: Tally::default(),
        })
    }

    /// Gives the index of the next write. The reads have a loop of their own, which calls nothing that is not
    /// inlined, so that its state can stay in registers.
    #[inline(never)]
    fn read_until_write(&mut self, range: Range<usize>) -> Option<usize> {
        let operations = &self.workload.as_slice()[..range.end];
        for index in range.start..operations.len() {
            if let Some(later) = operations.get(index + LOOKAHEAD) {
                self.entries.prefetch(later.key());
                self.policy.prefetch(later.key());
                if SIZED {
                    self.workload.prefetch_size(later.key());
                }
            }
            if operations[index].is_write() {
                return Some(index);
            }
            self.read(index, operations[index].key());
        }
        None
    }

    fn clock(&self) -> u64 {
        self.earlier_reads + self.tally.reads
    }

    #[inline(always)]
    fn read(&mut self, index: usize, key: usize) {
        self.tally.reads += 1;
        if STATEFUL && let Some(count) = self.read_counts.get_mut(key) {
            *count += 1;
        }
        match self.entries.find(key) {
            Some(slot) if !STATEFUL || self.states[slot as usize].end > self.clock() => {
                self.policy.touch(slot, index);
                if STATEFUL {
                    self.after_hit(slot, index, key);
                }
            }
            expired => {
                if let Some(slot) = expired {
                    self.tally.expirations += 1;
                    self.discard(slot);
                }
                let size = self.size(index, key);
                self.tally.misses += 1;
                self.tally.missed_bytes += u64::from(size);
                self.insert(index, key, size);
            }
        }
    }

    #[inline(always)]
    fn after_hit(&mut self, slot: Slot, index: usize, key: usize) {
        let (clock, lifetime) = (self.clock(), self.lifetime(index, key));
        let state = &mut self.states[slot as usize];
        state.unread = false;
        if let Some(since) = state.stale_since {
            self.tally.stale_reads += 1;
            self.tally.max_stale_age = self.tally.max_stale_age.max(clock - u64::from(since));
        }
        // A live entry has at least one tick left, so a threshold of 0 never refreshes.
        let is_near_end =
            lifetime != NEVER && (state.end - clock) as f64 <= lifetime as f64 * self.cache.refresh_threshold;
        if is_near_end
            && self.read_counts.get(key).is_none_or(|count| u64::from(*count) >= self.cache.refresh_min_reads)
        {
            self.tally.refreshes += 1;
            self.tally.store_writes += u64::from(state.dirty);
            self.renew(slot, index, key);
            self.states[slot as usize].unread = true;
        }
    }

    #[inline(never)]
    fn write(&mut self, index: usize, operation: Operation) {
        let key = operation.key();
        self.tally.writes += 1;
        let (present, size) = (self.entries.find(key), self.size(index, key));
        let stored = match (self.cache.write_policy, present) {
            _ if operation.is_delete() => {
                self.delete(present);
                None
            }
            (WritePolicy::Invalidate, _) => {
                self.invalidate(present);
                None
            }
            (_, Some(slot)) => self.replace(slot, index, key, size),
            (WritePolicy::Through, None) => None,
            (WritePolicy::ThroughAllocate | WritePolicy::Back, None) => self.insert(index, key, size),
        };
        match stored {
            Some(slot) if self.cache.write_policy == WritePolicy::Back => {
                self.states[slot as usize].dirty = true;
                self.dirty += 1;
                self.tally.max_dirty = self.tally.max_dirty.max(self.dirty);
            }
            _ => self.tally.store_writes += 1,
        }
    }

    fn delete(&mut self, present: Option<Slot>) {
        let Some(slot) = present else { return };
        if STATEFUL {
            // The store needs the delete, but not the value that it removes.
            self.dirty -= u64::from(std::mem::take(&mut self.states[slot as usize].dirty));
        }
        self.discard(slot);
    }

    fn invalidate(&mut self, present: Option<Slot>) {
        let is_lost = STATEFUL && self.losses.next_is_lost();
        match present {
            Some(slot) if is_lost => {
                let now = self.clock() as u32;
                self.states[slot as usize].stale_since.get_or_insert(now);
            }
            Some(slot) => self.discard(slot),
            None => {}
        }
    }

    fn replace(&mut self, slot: Slot, index: usize, key: usize, size: u32) -> Option<Slot> {
        let old_size = self.entries.get(slot).size;
        let (old_weight, weight) = (self.weight(old_size), self.weight(size));
        if weight > self.room {
            self.discard(slot);
            return None;
        }
        self.renew(slot, index, key);
        if weight > self.free_room + old_weight {
            // The entry has grown, and making room for it must not evict it. So it leaves and comes back as a new entry.
            self.discard(slot);
            return self.insert(index, key, size);
        }
        self.entries.resize(slot, size);
        self.policy.reweigh(slot, weight);
        self.policy.touch(slot, index);
        self.free_room = self.free_room + old_weight - weight;
        self.bytes -= self.footprint(old_size);
        self.hold(size);
        Some(slot)
    }

    /// Gives an entry a new value and lifetime, and clears its marks.
    #[inline(always)]
    fn renew(&mut self, slot: Slot, index: usize, key: usize) {
        let end = self.end(index, key);
        if STATEFUL {
            let old = std::mem::replace(&mut self.states[slot as usize], State { end, ..State::default() });
            self.dirty -= u64::from(old.dirty);
        }
        self.policy.renew(slot, index, end);
    }

    /// Evicts until a new entry fits and stores it, unless it is larger than the whole cache.
    #[inline(always)]
    fn insert(&mut self, index: usize, key: usize, size: u32) -> Option<Slot> {
        let weight = self.weight(size);
        if weight > self.room || self.room == 0 {
            return None;
        }
        self.policy.expect(key as u32);
        // The last victim's slot goes straight to the new entry.
        let mut vacated = None;
        while weight > self.free_room {
            let victim = self.policy.evict(&self.entries);
            self.tally.evictions += 1;
            self.release(victim);
            if let Some(spare) = vacated.replace(victim) {
                self.entries.recycle(spare);
            }
        }
        let slot = self.entries.add(vacated, Entry { key: key as u32, size });
        let end = self.end(index, key);
        if STATEFUL {
            put(&mut self.states, slot, State { end, ..State::default() });
        }
        self.policy.insert(slot, Use { index, weight, end });
        self.free_room -= weight;
        self.hold(size);
        Some(slot)
    }

    /// Drops an entry that the policy did not choose.
    #[inline(always)]
    fn discard(&mut self, slot: Slot) {
        self.policy.remove(slot);
        self.release(slot);
        self.entries.recycle(slot);
    }

    #[inline(always)]
    fn release(&mut self, slot: Slot) {
        let size = self.entries.remove(slot).size;
        self.free_room += self.weight(size);
        self.bytes -= self.footprint(size);
        if STATEFUL {
            let state = std::mem::take(&mut self.states[slot as usize]);
            self.tally.wasted_refreshes += u64::from(state.unread);
            self.tally.store_writes += u64::from(state.dirty);
            self.dirty -= u64::from(state.dirty);
        }
    }

    #[inline(always)]
    fn hold(&mut self, size: u32) {
        if SIZED {
            self.bytes += self.footprint(size);
            self.tally.peak_bytes = self.tally.peak_bytes.max(self.bytes);
        }
    }

    #[inline(always)]
    fn size(&self, index: usize, key: usize) -> u32 {
        if SIZED { self.workload.size(index, key) } else { 0 }
    }

    fn footprint(&self, size: u32) -> u64 {
        if SIZED { u64::from(size) + self.overhead } else { 0 }
    }

    /// How much of the capacity an entry takes.
    fn weight(&self, size: u32) -> u64 {
        if SIZED && self.counts_bytes { self.footprint(size) } else { 1 }
    }

    fn lifetime(&self, index: usize, key: usize) -> u64 {
        self.workload.lifetime(index, key).unwrap_or(self.cache.ttl.length())
    }

    /// When an entry that is stored now ends.
    fn end(&self, index: usize, key: usize) -> u64 {
        if STATEFUL { self.clock().saturating_add(self.lifetime(index, key)) } else { NEVER }
    }
}
