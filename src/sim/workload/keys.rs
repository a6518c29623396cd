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
