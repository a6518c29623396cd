//! Requests on their way from a generator or a file into a workload.

use super::built::Action;
use super::keys::Texts;
use super::{Operation, memory};
use crate::diagnostic::Problem;

#[derive(Clone, Copy)]
pub(super) struct Request {
    /// A key that is a number, or the hash of one that is a text.
    pub fingerprint: u64,
    pub size: u32,
    /// Its key is [`Operation::NO_KEY`] until it is looked up.
    pub operation: Operation,
}

/// How many requests one row of a trace stands for.
#[derive(Clone, Copy)]
pub(super) struct Repeats {
    /// The consecutive keys that it covers.
    pub blocks: u64,
    /// How often they are all requested.
    pub count: u64,
}

impl Repeats {
    pub fn total(self) -> u64 {
        self.blocks.saturating_mul(self.count)
    }
}

/// Holds either numbers or texts as keys.
#[derive(Default)]
pub(super) struct Batch {
    pub requests: Vec<Request>,
    /// One for each request, or none if the keys are numbers.
    pub texts: Texts,
    /// One for each request, or none if each stands for itself.
    pub repeats: Vec<Repeats>,
}

impl Batch {
    #[inline(always)]
    pub fn push_number(&mut self, key: u64, action: Action, size: u32) -> Result<(), Problem> {
        let operation = Operation::new(Operation::NO_KEY, action);
        memory::push(&mut self.requests, Request { fingerprint: key, size, operation })
    }

    /// The key is the first `length` bytes of `source`.
    #[inline(always)]
    pub fn push_text(&mut self, source: &[u8], length: usize, action: Action, size: u32) -> Result<(), Problem> {
        self.texts.push_start_of(source, length)?;
        self.push_number(0, action, size)
    }

    /// Adds a read for each key and size.
    pub fn push_reads(&mut self, reads: impl ExactSizeIterator<Item = (u64, u32)>) -> Result<(), Problem> {
        memory::reserve(&mut self.requests, reads.len())?;
        let operation = Operation::new(Operation::NO_KEY, Action::Read);
        self.requests.extend(reads.map(|(fingerprint, size)| Request { fingerprint, size, operation }));
        Ok(())
    }

    pub fn has_texts(&self) -> bool {
        self.texts.len() > 0
    }

    pub fn clear(&mut self) {
        self.requests.clear();
        self.texts.clear();
        self.repeats.clear();
    }
}
