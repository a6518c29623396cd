//! Gives keys dense ids. Most of the time that a large trace takes to load is spent here, waiting for memory, so
//! unlike a standard hash map this table asks for each slot ahead of its use.

use std::hash::BuildHasher;

use foldhash::quality::RandomState;
use prefetch_index::prefetch_index;

use super::batch::{Batch, Request};
use super::keys::{Keys, Texts};
use super::{Operation, memory};
use crate::diagnostic::Problem;
use crate::sim::zeroed::Zeroed;

/// How many requests ahead memory is asked for.
pub(super) const LOOKAHEAD: usize = 32;

/// A key's fingerprint in two halves, then its id plus one, which is 0 in an empty slot.
type Slot = [u32; 3];

const FIRST_SLOTS: usize = 1024;

fn slot(fingerprint: u64, id: u32) -> Slot {
    [fingerprint as u32, (fingerprint >> 32) as u32, id + 1]
}

/// Open addressing over each key's fingerprint: a number itself, or the hash of a text. Ids follow the order of first
/// use, so the random hash seed reaches no result. One table holds only one of the two sorts of key.
pub(super) struct KeyTable {
    slots: Zeroed<Slot>,
    fingerprints: Vec<u64>,
    /// Empty when the keys are numbers.
    texts: Texts,
    hasher: RandomState,
}

/// The slots, borrowed once for many searches. Their number is a power of two.
struct Search<'a> {
    slots: &'a [Slot],
    hasher: &'a RandomState,
}

impl Search<'_> {
    #[inline(always)]
    fn home(&self, fingerprint: u64) -> usize {
        self.hasher.hash_one(fingerprint) as usize & (self.slots.len() - 1)
    }

    #[inline(always)]
    fn prefetch(&self, home: usize) {
        // A slot can straddle two cache lines, and a search often goes on to the next slot.
        prefetch_index(self.slots, home);
        prefetch_index(self.slots, home + 2);
    }

    /// The first id with this fingerprint that `is_same` accepts, or else the empty place at which the search ended.
    #[inline(always)]
    fn find(&self, home: usize, fingerprint: u64, is_same: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut place = home;
        loop {
            let [low, high, entry] = self.slots[place];
            let Some(id) = entry.checked_sub(1) else { return Err(place) };
            if u64::from(high) << 32 | u64::from(low) == fingerprint && is_same(id) {
                return Ok(id);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }
}

impl KeyTable {
    pub fn new() -> Result<Self, Problem> {
        let slots = Zeroed::try_new(FIRST_SLOTS)?;
        Ok(Self { slots, fingerprints: Vec::new(), texts: Texts::default(), hasher: RandomState::default() })
    }

    #[inline(always)]
    fn search(&self) -> Search<'_> {
        Search { slots: &self.slots, hasher: &self.hasher }
    }

    /// Gives their ids to the requests whose keys are in the table. Their texts, if there are any, start at `first`.
    pub fn look_up(&self, requests: &mut [Request], texts: &Texts, first: usize) {
        let has_texts = texts.len() > 0;
        if has_texts {
            for (index, request) in requests.iter_mut().enumerate() {
                request.fingerprint = self.hasher.hash_one(texts.get(first + index));
            }
        }
        let search = self.search();
        let homes: Vec<usize> = requests.iter().map(|request| search.home(request.fingerprint)).collect();
        homes.iter().take(LOOKAHEAD).for_each(|home| search.prefetch(*home));
        for (index, request) in requests.iter_mut().enumerate() {
            if let Some(later) = homes.get(index + LOOKAHEAD) {
                search.prefetch(*later);
            }
            let id = search.find(homes[index], request.fingerprint, |_| true).unwrap_or(Operation::NO_KEY);
            request.operation = request.operation.with_key(id);
        }
        if has_texts {
            self.compare_texts(requests, texts, first);
        }
    }

    /// Takes back any id that was given for an equal hash of another text. A text is found through its end, so that
    /// is asked for first, and the text when the end has come.
    fn compare_texts(&self, requests: &mut [Request], texts: &Texts, first: usize) {
        for index in 0..requests.len() {
            if let Some(later) = requests.get(index + LOOKAHEAD) {
                self.texts.prefetch_end(later.operation.key());
            }
            if let Some(later) = requests.get(index + LOOKAHEAD / 2) {
                self.texts.prefetch_text(later.operation.key());
            }
            let operation = &mut requests[index].operation;
            if operation.has_key() && !self.texts.is(operation.key(), texts.get(first + index)) {
                *operation = operation.with_key(Operation::NO_KEY);
            }
        }
    }

    /// Gives ids to the requests that [`KeyTable::look_up`] left without one.
    pub fn add_new_keys(&mut self, batch: &mut Batch) -> Result<(), Problem> {
        // Every index is written, and kept only if its key is new, since a branch here could not be predicted.
        let (mut new, mut count) = (memory::filled(0u32, batch.requests.len())?, 0);
        for (index, request) in batch.requests.iter().enumerate() {
            new[count] = index as u32;
            count += usize::from(!request.operation.has_key());
        }
        new.truncate(count);
        for (turn, &index) in new.iter().enumerate() {
            if let Some(&later) = new.get(turn + LOOKAHEAD) {
                let search = self.search();
                search.prefetch(search.home(batch.requests[later as usize].fingerprint));
            }
            let text = batch.has_texts().then(|| batch.texts.get(index as usize));
            let request = &mut batch.requests[index as usize];
            request.operation = request.operation.with_key(self.id(request.fingerprint, text)?);
        }
        Ok(())
    }

    pub fn id_of_text(&mut self, text: &[u8]) -> Result<u32, Problem> {
        self.id(self.hasher.hash_one(text), Some(text))
    }

    #[inline(always)]
    fn id(&mut self, fingerprint: u64, text: Option<&[u8]>) -> Result<u32, Problem> {
        let is_same = |id: u32| text.is_none_or(|text| self.texts.is(id as usize, text));
        let search = self.search();
        search.find(search.home(fingerprint), fingerprint, is_same).or_else(|place| self.add(place, fingerprint, text))
    }

    #[inline]
    fn add(&mut self, place: usize, fingerprint: u64, text: Option<&[u8]>) -> Result<u32, Problem> {
        let id = self.fingerprints.len() as u32;
        if id == Operation::NO_KEY {
            return Err(Problem::new("this workload has more different keys than the limit of 1,073,741,823")
                .hint("make it smaller: `--max-operations` cannot raise this limit"));
        }
        memory::push(&mut self.fingerprints, fingerprint)?;
        if let Some(text) = text {
            self.texts.push(text)?;
        }
        self.slots[place] = slot(fingerprint, id);
        if self.fingerprints.len() * 2 >= self.slots.len() {
            self.grow()?;
        }
        Ok(id)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Problem> {
        let length = self.slots.len() * 2;
        // The old slots go first, so that the two never take memory together.
        self.slots = Zeroed::try_new(1)?;
        self.slots = Zeroed::try_new(length)?;
        let slots = &mut *self.slots;
        for (id, &fingerprint) in self.fingerprints.iter().enumerate() {
            let search = Search { slots, hasher: &self.hasher };
            if let Some(&later) = self.fingerprints.get(id + LOOKAHEAD) {
                search.prefetch(search.home(later));
            }
            if let Err(place) = search.find(search.home(fingerprint), fingerprint, |_| false) {
                slots[place] = slot(fingerprint, id as u32);
            }
        }
        Ok(())
    }

    pub fn into_keys(self) -> Keys {
        if self.texts.len() == 0 { Keys::Numbers(self.fingerprints) } else { Keys::Texts(self.texts) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::workload::built::Action;

    #[test]
    fn two_texts_with_one_hash_stay_two_keys() {
        let mut table = KeyTable::new().unwrap();
        assert_eq!(table.id(table.hasher.hash_one(&b"b"[..]), Some(b"a")), Ok(0));
        let mut batch = Batch::default();
        batch.push_text(b"b", 1, Action::Read, 0).unwrap();
        table.look_up(&mut batch.requests, &batch.texts, 0);
        table.add_new_keys(&mut batch).unwrap();
        assert_eq!(batch.requests[0].operation.key(), 1);
    }
}
