//! A workload as models see it.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::column::Column;
use super::keys::{Keys, Texts};

/// What is known of a workload before it is built.
#[derive(Debug, Clone, Default)]
pub struct Extent {
    /// What counts against the limit on operations. A trace of unknown length counts as one.
    pub(super) operations: u64,
    pub(super) max_writes: Option<u64>,
}

impl Extent {
    /// A number that the workload's writes will not exceed, if one is known. A trace's is not until it is read.
    pub fn max_writes(&self) -> Option<u64> {
        self.max_writes
    }
}

/// A read or a write of one key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Operation(u32);

impl Operation {
    const WRITE: u32 = 1 << 31;

    pub(super) fn new(key: u32, is_write: bool) -> Self {
        Self(if is_write { key | Self::WRITE } else { key })
    }

    /// The key's id. Ids count from 0 in order of first use, so they can index an array.
    #[inline]
    pub fn key(self) -> usize {
        (self.0 & !Self::WRITE) as usize
    }

    /// Whether it writes the key.
    #[inline]
    pub fn is_write(self) -> bool {
        self.0 & Self::WRITE != 0
    }

    /// Whether it reads the key.
    #[inline]
    pub fn is_read(self) -> bool {
        !self.is_write()
    }
}

/// The values that writes store. Writes can share a text.
#[derive(Debug, Clone, Default)]
pub struct Values {
    pub texts: Texts,
    pub of_write: Vec<u32>,
}

impl Values {
    /// What the write with this index, counted among writes from 0, stores.
    #[inline]
    pub fn get(&self, write: usize) -> &[u8] {
        self.texts.get(self.of_write[write] as usize)
    }
}

/// The operations of a workload, built once and shared by the points that replay them.
#[derive(Debug, Default)]
pub struct Workload {
    pub(super) operations: Vec<Operation>,
    pub(super) keys: Keys,
    pub(super) sizes: Column<u32>,
    /// Empty if no key has a lifetime of its own. 0 leaves it to the model, and `u64::MAX` is never.
    pub(super) lifetimes: Column<u64>,
    /// With none, each write stores its own index.
    pub(super) values: Option<Values>,
    pub(super) read_bytes: OnceLock<u64>,
}

impl Workload {
    /// The operations, in order.
    pub fn operations(&self) -> impl ExactSizeIterator<Item = Operation> {
        self.operations.iter().copied()
    }

    /// The number of different keys. Every [`Operation::key`] is below it.
    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn as_slice(&self) -> &[Operation] {
        &self.operations
    }

    /// The sizes of all reads, added up once for all points.
    pub(crate) fn read_bytes(&self) -> u64 {
        *self.read_bytes.get_or_init(|| {
            let reads = self.operations().enumerate().filter(|(_, operation)| operation.is_read());
            reads.map(|(index, operation)| u64::from(self.size(index, operation.key()))).sum()
        })
    }

    /// The bytes of the entry that the operation at `index`, which is on `key`, reads or writes.
    #[inline]
    pub(crate) fn size(&self, index: usize, key: usize) -> u32 {
        self.sizes.at(index, key)
    }

    /// The size of every entry, if they are known to be alike.
    pub(crate) fn common_size(&self) -> Option<u32> {
        if let Column::Same(size) = self.sizes { Some(size) } else { None }
    }

    /// Asks for the memory that holds the key's size, ahead of its use.
    #[inline]
    pub(crate) fn prefetch_size(&self, key: usize) {
        self.sizes.prefetch(key);
    }

    pub(crate) fn has_lifetimes(&self) -> bool {
        !self.lifetimes.is_empty()
    }

    /// The lifetime in ticks that the workload gives that entry, if it gives one.
    #[inline]
    pub(crate) fn lifetime(&self, index: usize, key: usize) -> Option<u64> {
        Some(self.lifetimes.at(index, key)).filter(|ticks| *ticks != 0)
    }

    pub(crate) fn key_text(&self, key: usize) -> Cow<'_, [u8]> {
        self.keys.text(key)
    }

    /// The text of every key, by id.
    pub(crate) fn key_texts(&self) -> Cow<'_, Texts> {
        match &self.keys {
            Keys::Texts(texts) => Cow::Borrowed(texts),
            Keys::Numbers(numbers) => Cow::Owned(numbers.iter().map(u64::to_string).collect()),
        }
    }

    /// What the writes store.
    pub(crate) fn values(&self) -> Cow<'_, Values> {
        self.values.as_ref().map(Cow::Borrowed).unwrap_or_else(|| {
            let of_write: Vec<u32> = (0..self.written_keys().count() as u32).collect();
            Cow::Owned(Values { texts: of_write.iter().map(u32::to_string).collect(), of_write })
        })
    }

    /// The key of each write, in order.
    pub(crate) fn written_keys(&self) -> impl Iterator<Item = usize> {
        self.operations().filter(|operation| operation.is_write()).map(Operation::key)
    }
}
