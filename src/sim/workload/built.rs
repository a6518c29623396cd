//! A workload as models see it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::column::Column;
use super::keys::{Keys, Texts};
use super::timing::{self, Timing};
use crate::diagnostic::Problem;

/// What is known of a workload before it is built.
#[derive(Debug, Clone, Default)]
pub struct Extent {
    /// What counts against the limit on operations. A trace of unknown length counts as one.
    pub(super) operations: u64,
    pub(super) max_writes: Option<u64>,
    pub(super) lacks_times: bool,
}

impl Extent {
    /// A number that the workload's writes will not exceed, if one is known. A trace's is not until it is read.
    pub fn max_writes(&self) -> Option<u64> {
        self.max_writes
    }

    /// Refuses a workload that does not say when its requests arrive.
    pub fn require_times(&self) -> Result<(), Problem> {
        if self.lacks_times { Err(timing::no_times()) } else { Ok(()) }
    }
}

/// What an operation does to its key. Each number is the top bits of an [`Operation`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Action {
    Read = 0,
    Write = Operation::WRITE,
    Delete = Operation::WRITE | Operation::DELETE,
}

/// A read or a write of one key. A delete is a write that leaves no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Operation(u32);

impl Operation {
    const WRITE: u32 = 1 << 31;
    const DELETE: u32 = 1 << 30;
    const KEY: u32 = Self::DELETE - 1;

    pub(super) fn new(key: u32, action: Action) -> Self {
        Self(key | action as u32)
    }

    /// The same action on another key.
    pub(super) fn with_key(self, key: u32) -> Self {
        Self(key | self.0 & !Self::KEY)
    }

    /// The key's id. Ids count from 0 in order of first use, so they can index an array.
    #[inline]
    pub fn key(self) -> usize {
        (self.0 & Self::KEY) as usize
    }

    /// Whether it changes the key, by storing a value or by deleting it.
    #[inline]
    pub fn is_write(self) -> bool {
        self.0 & Self::WRITE != 0
    }

    /// Whether it removes the key. Then [`Operation::is_write`] holds too.
    #[inline]
    pub fn is_delete(self) -> bool {
        self.0 & Self::DELETE != 0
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
    pub(super) timing: Arc<Timing>,
    pub(super) warnings: Vec<Problem>,
    pub(super) read_bytes: OnceLock<u64>,
    pub(super) times: OnceLock<Result<Vec<u64>, Problem>>,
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

    /// When each operation arrives, in whole microseconds from the first. They never go backwards, and are at most
    /// 2⁵³. They are worked out at the first call, so a model that ignores them pays nothing.
    pub fn arrival_times(&self) -> Result<&[u64], Problem> {
        self.times.get_or_init(|| self.timing.times(&self.operations)).as_deref().map_err(Problem::clone)
    }

    /// Signs that a trace was not read as its author meant. Each names the field that it is about.
    pub(crate) fn warnings(&self) -> &[Problem] {
        &self.warnings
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
