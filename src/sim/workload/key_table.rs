//! Gives keys dense ids. Most of the time that a large trace takes to load is spent here, waiting for memory, so
//! unlike a standard hash map this table can be asked for a slot ahead of its use.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use foldhash::quality::RandomState;
use prefetch_index::prefetch_index;

use super::keys::{Keys, Texts};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Slot {
    print: u64,
    /// The id plus one; 0 in an empty slot.
    entry: u32,
}

/// Open addressing over each key's print: a number itself, or the hash of a text. Ids follow the order of first
/// use, so the random hash seed reaches no result.
pub(super) struct KeyTable {
    slots: Vec<Slot>,
    prints: Vec<u64>,
    /// Empty when the keys are numbers.
    texts: Texts,
    hasher: RandomState,
}

impl KeyTable {
    pub fn new() -> Self {
        Self {
            slots: vec![Slot::zeroed(); 1024],
            prints: Vec::new(),
            texts: Texts::default(),
            hasher: RandomState::default(),
        }
    }

    pub fn print_of(&self, text: &[u8]) -> u64 {
        self.hasher.hash_one(text)
    }

    #[inline]
    fn home(&self, print: u64) -> usize {
        self.hasher.hash_one(print) as usize & (self.slots.len() - 1)
    }

    #[inline]
    pub fn prefetch(&self, print: u64) {
        prefetch_index(&self.slots, self.home(print));
    }

    /// The id of a key: a number, or a text with its print. One table holds only one of the two sorts.
    #[inline]
    pub fn id(&mut self, print: u64, text: Option<&[u8]>) -> u32 {
        let mut place = self.home(print);
        loop {
            let slot = self.slots[place];
            let Some(id) = slot.entry.checked_sub(1) else { return self.add(place, print, text) };
            if slot.print == print && text.is_none_or(|text| self.texts.get(id as usize) == text) {
                return id;
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    pub fn id_of_text(&mut self, text: &[u8]) -> u32 {
        self.id(self.print_of(text), Some(text))
    }

    fn add(&mut self, place: usize, print: u64, text: Option<&[u8]>) -> u32 {
        self.prints.push(print);
        if let Some(text) = text {
            self.texts.push(text);
        }
        let entry = self.prints.len() as u32;
        self.slots[place] = Slot { print, entry };
        if self.prints.len() * 2 > self.slots.len() {
            self.grow();
        }
        entry - 1
    }

    #[cold]
    fn grow(&mut self) {
        // The old slots go first, so that the two never fill memory together.
        let length = std::mem::take(&mut self.slots).len() * 2;
        self.slots = vec![Slot::zeroed(); length];
        for (id, &print) in self.prints.iter().enumerate() {
            if let Some(&later) = self.prints.get(id + 16) {
                self.prefetch(later);
            }
            let mut place = self.home(print);
            while self.slots[place].entry != 0 {
                place = (place + 1) & (length - 1);
            }
            self.slots[place] = Slot { print, entry: id as u32 + 1 };
        }
    }

    pub fn into_keys(self) -> Keys {
        if self.texts.len() == 0 { Keys::Numbers(self.prints) } else { Keys::Texts(self.texts) }
    }
}
