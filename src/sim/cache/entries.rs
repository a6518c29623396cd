//! What the cache holds. Entries live in numbered slots that are reused, so that all but the index by key takes
//! room in step with the cache and not with the workload, and stays close to the processor.

use prefetch_index::prefetch_index;

use crate::diagnostic::Problem;
use crate::sim::workload::memory;

/// An entry's place. Slots count from 0, and a new one is opened only when all are taken.
pub type Slot = u32;

const NO_SLOT: Slot = Slot::MAX;

/// Sets a slot's item in an array that grows with the slots, within the room that was reserved for it.
#[inline(always)]
pub fn put<T>(items: &mut Vec<T>, slot: Slot, item: T) {
    match items.get_mut(slot as usize) {
        Some(place) => *place = item,
        None => *items = grown(std::mem::take(items), item),
    }
}

/// It takes the array by value. Borrowing a field of the simulation for a call would make the compiler keep the
/// whole simulation in memory, and not in registers.
#[cold]
#[inline(never)]
fn grown<T>(mut items: Vec<T>, item: T) -> Vec<T> {
    items.push(item);
    items
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub key: u32,
    pub size: u32,
}

pub struct Entries {
    /// Each key's slot plus one; 0 if it is absent.
    by_key: Vec<u32>,
    slots: Vec<Entry>,
    /// The first unused slot. Each holds the next one in its `key`.
    free: Slot,
    held: usize,
    peak: usize,
}

impl Entries {
    pub fn new(key_count: usize, most_slots: usize) -> Result<Self, Problem> {
        let (by_key, slots) = (memory::filled(0, key_count)?, memory::with_capacity(most_slots)?);
        Ok(Self { by_key, slots, free: NO_SLOT, held: 0, peak: 0 })
    }

    #[inline(always)]
    pub fn prefetch(&self, key: usize) {
        prefetch_index(&self.by_key, key);
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, slot: Slot) {
        prefetch_index(&self.slots, slot as usize);
    }

    #[inline(always)]
    pub fn find(&self, key: usize) -> Option<Slot> {
        self.by_key[key].checked_sub(1)
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Entry {
        self.slots[slot as usize]
    }

    /// Stores the entry in a slot that [`Entries::remove`] has just vacated, or else in any other.
    #[inline(always)]
    pub fn add(&mut self, vacated: Option<Slot>, entry: Entry) -> Slot {
        let slot = match vacated {
            Some(slot) => slot,
            None => self.take_unused_slot(),
        };
        put(&mut self.slots, slot, entry);
        self.by_key[entry.key as usize] = slot + 1;
        slot
    }

    #[inline(always)]
    fn take_unused_slot(&mut self) -> Slot {
        self.held += 1;
        self.peak = self.peak.max(self.held);
        let slot = self.free;
        if slot == NO_SLOT {
            return self.slots.len() as Slot;
        }
        self.free = self.get(slot).key;
        slot
    }

    pub fn resize(&mut self, slot: Slot, size: u32) {
        self.slots[slot as usize].size = size;
    }

    /// Vacates the slot. The caller then fills or recycles it.
    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> Entry {
        let entry = self.get(slot);
        self.by_key[entry.key as usize] = 0;
        entry
    }

    #[inline(always)]
    pub fn recycle(&mut self, slot: Slot) {
        self.slots[slot as usize].key = std::mem::replace(&mut self.free, slot);
        self.held -= 1;
    }

    pub fn clear(&mut self) {
        self.by_key.fill(0);
        self.slots.clear();
        self.free = NO_SLOT;
        self.held = 0;
    }

    pub fn held(&self) -> usize {
        self.held
    }

    /// The most entries held at once since [`Entries::restart_peak`].
    pub fn peak(&self) -> usize {
        self.peak
    }

    pub fn restart_peak(&mut self) {
        self.peak = self.held;
    }
}
