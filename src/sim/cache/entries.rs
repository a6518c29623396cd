//! What the cache holds. Entries live in numbered slots that are reused, so that all but the index by key takes
//! room in step with the cache and not with the workload, and stays close to the processor.

use prefetch_index::prefetch_index;

/// An entry's place. Slots count from 0, and a new one is opened only when all are taken.
pub(super) type Slot = u32;

/// Sets a slot's item in an array that grows with the slots.
#[inline(always)]
pub(super) fn put<T>(items: &mut Vec<T>, slot: Slot, item: T) {
    match items.get_mut(slot as usize) {
        Some(place) => *place = item,
        None => items.push(item),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub key: u32,
    pub size: u32,
}

pub(super) struct Entries {
    /// Each key's slot plus one; 0 if it is absent.
    by_key: Vec<u32>,
    slots: Vec<Entry>,
    free: Vec<Slot>,
}

impl Entries {
    pub fn new(key_count: usize) -> Self {
        Self { by_key: vec![0; key_count], slots: Vec::new(), free: Vec::new() }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: usize) {
        prefetch_index(&self.by_key, key);
    }

    #[inline(always)]
    pub fn find(&self, key: usize) -> Option<Slot> {
        self.by_key[key].checked_sub(1)
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Entry {
        self.slots[slot as usize]
    }

    #[inline(always)]
    pub fn add(&mut self, entry: Entry) -> Slot {
        let slot = self.free.pop().unwrap_or(self.slots.len() as Slot);
        put(&mut self.slots, slot, entry);
        self.by_key[entry.key as usize] = slot + 1;
        slot
    }

    pub fn resize(&mut self, slot: Slot, size: u32) {
        self.slots[slot as usize].size = size;
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> Entry {
        let entry = self.get(slot);
        self.by_key[entry.key as usize] = 0;
        self.free.push(slot);
        entry
    }

    /// The most entries held at once.
    pub fn peak(&self) -> usize {
        self.slots.len()
    }
}
