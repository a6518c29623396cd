//! The texts of keys and values.

use std::borrow::Cow;

use prefetch_index::prefetch_index;

use super::memory;
use crate::diagnostic::Problem;

/// Many short byte strings in one allocation.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    pub fn of<T: AsRef<[u8]>>(items: impl Iterator<Item = T>) -> Result<Self, Problem> {
        let mut texts = Self::default();
        for text in items {
            texts.push(text.as_ref())?;
        }
        Ok(texts)
    }

    #[inline]
    pub fn push(&mut self, text: &[u8]) -> Result<(), Problem> {
        memory::reserve(&mut self.bytes, text.len())?;
        self.bytes.extend_from_slice(text);
        memory::push(&mut self.ends, self.bytes.len())
    }

    /// Adds the first `length` bytes of `source`. A short text is copied with the bytes after it, which are then
    /// dropped, since a copy of a fixed length is much faster.
    #[inline(always)]
    pub fn push_start_of(&mut self, source: &[u8], length: usize) -> Result<(), Problem> {
        const SHORT: usize = 32;
        let Some(block) = source.first_chunk::<SHORT>().filter(|_| length <= SHORT) else {
            return self.push(&source[..length]);
        };
        let end = self.bytes.len() + length;
        memory::reserve(&mut self.bytes, SHORT)?;
        self.bytes.extend_from_slice(block);
        self.bytes.truncate(end);
        memory::push(&mut self.ends, end)
    }

    /// Asks for the memory that says where a text is, if there is such a text.
    #[inline(always)]
    pub fn prefetch_end(&self, index: usize) {
        let index = index.min(self.ends.len());
        prefetch_index(&self.ends, index.saturating_sub(1));
        prefetch_index(&self.ends, index);
    }

    /// Asks for the memory that holds a text, if there is such a text.
    #[inline(always)]
    pub fn prefetch_text(&self, index: usize) {
        if let Some(&[start, end]) = self.ends.get(index.saturating_sub(1)..=index) {
            prefetch_index(&self.bytes, start);
            prefetch_index(&self.bytes, end);
        }
    }

    /// Whether the text at `index` is this one.
    #[inline(always)]
    pub fn is(&self, index: usize, text: &[u8]) -> bool {
        let own = self.get(index);
        // Two overlapping pieces of a fixed length cover most keys, and need no call to the C library.
        match text.len() {
            length if length != own.len() => false,
            8..=15 => has_same_ends::<8>(own, text),
            16..=32 => has_same_ends::<16>(own, text),
            _ => own == text,
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start..self.ends[index]]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// All the texts, end to end.
    pub fn joined(&self) -> &[u8] {
        &self.bytes
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

#[inline(always)]
fn has_same_ends<const BYTES: usize>(one: &[u8], other: &[u8]) -> bool {
    one.first_chunk::<BYTES>() == other.first_chunk() && one.last_chunk::<BYTES>() == other.last_chunk()
}

/// Each key by its id. A number's text is its decimal digits, which are made only when asked for.
#[derive(Debug)]
pub(super) enum Keys {
    Numbers(Vec<u64>),
    Texts(Texts),
}

impl Default for Keys {
    fn default() -> Self {
        Self::Numbers(Vec::new())
    }
}

impl Keys {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    pub fn text(&self, key: usize) -> Cow<'_, [u8]> {
        match self {
            Self::Numbers(numbers) => numbers[key].to_string().into_bytes().into(),
            Self::Texts(texts) => texts.get(key).into(),
        }
    }

    pub fn text_length(&self, key: usize) -> u32 {
        match self {
            Self::Numbers(numbers) => numbers[key].checked_ilog10().unwrap_or(0) + 1,
            Self::Texts(texts) => texts.get(key).len() as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Texts;

    #[test]
    fn a_difference_at_any_place_of_any_length_is_seen() {
        let (mut texts, source) = (Texts::default(), [b'a'; 70]);
        for length in 0..source.len() {
            texts.push_start_of(&source, length).unwrap();
            assert!(texts.is(length, &source[..length]) && !texts.is(length, &source[..=length]));
            for place in 0..length {
                let mut other = source[..length].to_vec();
                other[place] = b'b';
                assert!(!texts.is(length, &other), "byte {place} of {length}");
            }
        }
    }
}
