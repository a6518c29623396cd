//! Gives keys dense ids. Most of the time that a large trace takes to load is spent here, waiting for memory, so
//! unlike a standard hash map this table can be asked for a slot ahead of its use.

use std::hash::BuildHasher;

use foldhash::quality::RandomState;
use prefetch_index::prefetch_index;

use super::keys::{Keys, Texts};
use crate::sim::zeroed::Zeroed;

/// A key's print in two halves, then its id plus one, which is 0 in an empty slot.
type Slot = [u32; 3];

const FIRST_SLOTS: usize = 1024;

fn slot(print: u64, id: u32) -> Slot {
    [print as u32, (print >> 32) as u32, id + 1]
}

/// Open addressing over each key's print: a number itself, or the hash of a text. Ids follow the order of first
/// use, so the random hash seed reaches no result.
pub(super) struct KeyTable {
    slots: Zeroed<Slot>,
    /// The number of slots, a power of two, less one.
    mask: usize,
    prints: Vec<u64>,
    /// Empty when the keys are numbers.
    texts: Texts,
    hasher: RandomState,
}

impl KeyTable {
    pub fn new() -> Self {
        Self {
            slots: Zeroed::new(FIRST_SLOTS),
            mask: FIRST_SLOTS - 1,
            prints: Vec::new(),
            texts: Texts::default(),
            hasher: RandomState::default(),
        }
    }

    pub fn print_of(&self, text: &[u8]) -> u64 {
        self.hasher.hash_one(text)
    }

    #[inline(always)]
    fn home(&self, print: u64) -> usize {
        self.hasher.hash_one(print) as usize & self.mask
    }

    #[inline(always)]
    pub fn prefetch(&self, print: u64) {
        // A slot can straddle two cache lines, and a search often goes on to the next slot.
        let (slots, home) = (&*self.slots, self.home(print));
        prefetch_index(slots, home);
        prefetch_index(slots, home + 2);
    }

    /// The id of a key: a number, or a text with its print. One table holds only one of the two sorts.
    #[inline(always)]
    pub fn id(&mut self, print: u64, text: Option<&[u8]>) -> u32 {
        let mut place = self.home(print);
        loop {
            let [low, high, entry] = self.slots[place];
            let Some(id) = entry.checked_sub(1) else { return self.add(place, print, text) };
            if u64::from(high) << 32 | u64::from(low) == print
                && text.is_none_or(|text| self.texts.get(id as usize) == text)
            {
                return id;
            }
            place = (place + 1) & self.mask;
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
        let id = self.prints.len() as u32 - 1;
        self.slots[place] = slot(print, id);
        if self.prints.len() * 2 > self.mask {
            self.grow();
        }
        id
    }

    #[cold]
    fn grow(&mut self) {
        // The old slots are gone before the new ones are touched, so the two never fill memory together.
        self.mask = self.mask * 2 + 1;
        self.slots = Zeroed::new(self.mask + 1);
        for (id, &print) in self.prints.iter().enumerate() {
            if let Some(&later) = self.prints.get(id + 16) {
                self.prefetch(later);
            }
            let mut place = self.home(print);
            while self.slots[place][2] != 0 {
                place = (place + 1) & self.mask;
            }
            self.slots[place] = slot(print, id as u32);
        }
    }

    pub fn into_keys(self) -> Keys {
        if self.texts.len() == 0 { Keys::Numbers(self.prints) } else { Keys::Texts(self.texts) }
    }
}
