//! A workload as models see it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::column::Column;
use super::keys::{Keys, Texts};
use super::timing::{self, Timing};
use super::values::{ValuePlan, Values};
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
    /// In place of the id of a key that has none yet.
    pub(super) const NO_KEY: u32 = Self::KEY;

    pub(super) fn new(key: u32, action: Action) -> Self {
        Self(key | action as u32)
    }

    /// The same action on another key.
    pub(super) fn with_key(self, key: u32) -> Self {
        Self(key | self.0 & !Self::KEY)
    }

    pub(super) fn has_key(self) -> bool {
        self.0 & Self::KEY != Self::NO_KEY
    }

    pub(super) fn action(self) -> Action {
        match (self.is_write(), self.is_delete()) {
            (false, _) => Action::Read,
            (true, false) => Action::Write,
            (true, true) => Action::Delete,
        }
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

/// The operations of a workload, built once and shared by the points that replay them.
#[derive(Debug, Default)]
pub struct Workload {
    pub(super) operations: Vec<Operation>,
    pub(super) keys: Keys,
    pub(super) sizes: Column<u32>,
    /// Empty if no key has a lifetime of its own. 0 leaves it to the model, and `u64::MAX` is never.
    pub(super) lifetimes: Column<u64>,
    /// With none, each write stores its own index.
    pub(super) value_plan: Option<ValuePlan>,
    pub(super) timing: Arc<Timing>,
    pub(super) warnings: Vec<Problem>,
    pub(super) reads: OnceLock<u64>,
    pub(super) read_bytes: OnceLock<u64>,
    pub(super) values: OnceLock<Result<Values, Problem>>,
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

    /// The number of reads, counted once for all points.
    pub(crate) fn reads(&self) -> u64 {
        *self.reads.get_or_init(|| self.operations().filter(|operation| operation.is_read()).count() as u64)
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

    /// The size of each key's entry, if they differ between keys but never change.
    pub(crate) fn sizes_by_key(&self) -> Option<&[u32]> {
        if let Column::ByKey(sizes) = &self.sizes { Some(sizes) } else { None }
    }

    /// Prefetches the key's size.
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
    pub(crate) fn key_texts(&self) -> Result<Cow<'_, Texts>, Problem> {
        Ok(match &self.keys {
            Keys::Texts(texts) => Cow::Borrowed(texts),
            Keys::Numbers(numbers) => Cow::Owned(Texts::of(numbers.iter().map(u64::to_string))?),
        })
    }

    /// What the writes store. The texts are made at the first call, for all points.
    pub(crate) fn values(&self) -> Result<&Values, Problem> {
        let make = || match &self.value_plan {
            Some(plan) => plan.make(),
            None => Values::of_indexes(self.writes().count()),
        };
        self.values.get_or_init(make).as_ref().map_err(Problem::clone)
    }

    /// The writes, deletes included, in order.
    pub(crate) fn writes(&self) -> impl Iterator<Item = Operation> {
        self.operations().filter(|operation| operation.is_write())
    }

    /// The key of each write, in order.
    #[cfg(test)]
    pub(crate) fn written_keys(&self) -> impl Iterator<Item = usize> {
        self.writes().map(Operation::key)
    }
}
