//! The one lookup loop that every eviction policy runs behind.

use super::entries::{Entries, Entry, Slot, put};
use super::eviction::{Policy, Setup, Use};
use super::losses::Losses;
use super::{Cache, Metrics, WritePolicy};
use crate::sim::period::Period;
use crate::sim::workload::Workload;

/// How many operations ahead a key's memory is asked for.
const LOOKAHEAD: usize = 16;
const NEVER: u64 = u64::MAX;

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

pub(super) fn simulate<P: Policy>(setup: &Setup<'_>) -> Metrics {
    let Setup { cache, workload, .. } = setup;
    let expires = cache.ttl != Period::NEVER || workload.has_lifetimes();
    let is_stateful = expires || cache.write_policy == WritePolicy::Back || cache.lost_invalidations > 0.0;
    let is_sized = cache.capacity_bytes.is_some() || workload.common_size().is_none();
    match (is_stateful, is_sized) {
        (false, false) => Simulation::<P, false, false>::new(setup).run(),
        (false, true) => Simulation::<P, false, true>::new(setup).run(),
        (true, false) => Simulation::<P, true, false>::new(setup).run(),
        (true, true) => Simulation::<P, true, true>::new(setup).run(),
    }
}

/// The code for a feature that is off is compiled away. Without `STATEFUL`, no entry can expire or be dirty or stale,
/// and without `SIZED`, entries are alike, so bytes follow from counts at the end.
struct Simulation<'a, P, const STATEFUL: bool, const SIZED: bool> {
    cache: &'a Cache,
    workload: &'a Workload,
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
    missed_bytes: u64,
    /// Its `reads` is the clock.
    metrics: Metrics,
}

impl<'a, P: Policy, const STATEFUL: bool, const SIZED: bool> Simulation<'a, P, STATEFUL, SIZED> {
    fn new(setup: &Setup<'a>) -> Self {
        let Setup { cache, workload, .. } = *setup;
        Self {
            cache,
            workload,
            policy: P::new(setup),
            entries: Entries::new(workload.key_count()),
            states: Vec::new(),
            read_counts: vec![0; if STATEFUL && cache.refresh_min_reads > 0 { workload.key_count() } else { 0 }],
            losses: Losses::new(setup),
            counts_bytes: cache.capacity_bytes.is_some(),
            room: cache.room(),
            overhead: cache.entry_overhead.into(),
            free_room: cache.room(),
            bytes: 0,
            dirty: 0,
            missed_bytes: 0,
            metrics: Metrics::default(),
        }
    }

    fn run(mut self) -> Metrics {
        let mut start = 0;
        while let Some(index) = self.read_until_write(start) {
            self.write(index, self.workload.as_slice()[index].key());
            start = index + 1;
        }
        self.finish()
    }

    /// Gives the index of the next write. The reads have a loop of their own, which calls nothing that is not
    /// inlined, so that its state can stay in registers.
    #[inline(never)]
    fn read_until_write(&mut self, start: usize) -> Option<usize> {
        let operations = self.workload.as_slice();
        for index in start..operations.len() {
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

    #[inline(always)]
    fn read(&mut self, index: usize, key: usize) {
        self.metrics.reads += 1;
        if STATEFUL && let Some(count) = self.read_counts.get_mut(key) {
            *count += 1;
        }
        match self.entries.find(key) {
            Some(slot) if !STATEFUL || self.states[slot as usize].end > self.metrics.reads => {
                self.policy.touch(slot, index);
                if STATEFUL {
                    self.after_hit(slot, index, key);
                }
            }
            expired => {
                if let Some(slot) = expired {
                    self.metrics.expirations += 1;
                    self.discard(slot);
                }
                let size = self.size(index, key);
                self.metrics.misses += 1;
                self.missed_bytes += u64::from(size);
                self.insert(index, key, size);
            }
        }
    }

    #[inline(always)]
    fn after_hit(&mut self, slot: Slot, index: usize, key: usize) {
        let (clock, lifetime) = (self.metrics.reads, self.lifetime(index, key));
        let state = &mut self.states[slot as usize];
        state.unread = false;
        if let Some(since) = state.stale_since {
            self.metrics.stale_reads += 1;
            self.metrics.max_stale_age = self.metrics.max_stale_age.max(clock - u64::from(since));
        }
        // A live entry has at least one tick left, so a threshold of 0 never refreshes.
        let is_near_end =
            lifetime != NEVER && (state.end - clock) as f64 <= lifetime as f64 * self.cache.refresh_threshold;
        if is_near_end
            && self.read_counts.get(key).is_none_or(|count| u64::from(*count) >= self.cache.refresh_min_reads)
        {
            self.metrics.refreshes += 1;
            self.metrics.store_writes += u64::from(state.dirty);
            self.renew(slot, index, key);
            self.states[slot as usize].unread = true;
        }
    }

    #[inline(never)]
    fn write(&mut self, index: usize, key: usize) {
        self.metrics.writes += 1;
        let (present, size) = (self.entries.find(key), self.size(index, key));
        let stored = match (self.cache.write_policy, present) {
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
                self.metrics.max_dirty = self.metrics.max_dirty.max(self.dirty);
            }
            _ => self.metrics.store_writes += 1,
        }
    }

    fn invalidate(&mut self, present: Option<Slot>) {
        let is_lost = STATEFUL && self.losses.next_is_lost();
        match present {
            Some(slot) if is_lost => {
                _ = self.states[slot as usize].stale_since.get_or_insert(self.metrics.reads as u32)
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
            // It must not be its own victim, so it leaves and comes back as a new entry.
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
            self.metrics.evictions += 1;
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
            self.metrics.wasted_refreshes += u64::from(state.unread);
            self.metrics.store_writes += u64::from(state.dirty);
            self.dirty -= u64::from(state.dirty);
        }
    }

    #[inline(always)]
    fn hold(&mut self, size: u32) {
        if SIZED {
            self.bytes += self.footprint(size);
            self.metrics.peak_bytes = self.metrics.peak_bytes.max(self.bytes);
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
        if STATEFUL { self.metrics.reads.saturating_add(self.lifetime(index, key)) } else { NEVER }
    }

    fn finish(self) -> Metrics {
        let share = |part: u64, whole: u64| if whole == 0 { 0.0 } else { part as f64 / whole as f64 };
        let counted = self.metrics;
        let hits = counted.reads - counted.misses;
        let peak_entries = self.entries.peak() as u64;
        let (read_bytes, missed_bytes, peak_bytes) = match self.workload.common_size().map(u64::from) {
            Some(size) => (counted.reads * size, counted.misses * size, peak_entries * (size + self.overhead)),
            None => (self.workload.read_bytes(), self.missed_bytes, counted.peak_bytes),
        };
        Metrics {
            hits,
            hit_ratio: share(hits, counted.reads),
            byte_hit_ratio: share(read_bytes - missed_bytes, read_bytes),
            wasted_refreshes: counted.wasted_refreshes + self.states.iter().filter(|state| state.unread).count() as u64,
            store_reads: counted.misses + counted.refreshes,
            store_writes: counted.store_writes + self.dirty,
            peak_entries,
            peak_bytes,
            ..counted
        }
    }
}
