//! Turns a stream of requests into a workload.
//!
//! A batch goes through two steps. Its keys are looked up, which changes nothing, so that workers can share it. Then
//! it is settled: its new keys get their ids, in order, and its operations are appended.

use super::batch::{Batch, Request};
use super::built::Action;
use super::column::Column;
use super::key_table::{KeyTable, LOOKAHEAD};
use super::recipe::Limit;
use super::{Operation, Workload, memory, side_by_side};
use crate::diagnostic::Problem;
use crate::machine::Workers;

/// So many requests are handled at a time, since what they touch stays in the processor's cache.
const SLICE: usize = 2048;
const SLICE_TEXT_BYTES: usize = 1 << 20;

/// Takes either numbers or texts as keys, and a size with every request or with none.
pub(super) struct Recorder {
    table: KeyTable,
    operations: Vec<Operation>,
    sizes: Column<u32>,
    with_sizes: bool,
    limit: Limit,
    /// Requests that came one at a time, and are not looked up yet.
    singles: Batch,
    /// A batch that is looked up, and not settled yet.
    looked_up: Batch,
}

impl Recorder {
    /// `expected` is a number of operations to make room for.
    pub fn new(limit: Limit, with_sizes: bool, expected: u64) -> Result<Self, Problem> {
        Ok(Self {
            table: KeyTable::new()?,
            operations: memory::with_capacity(expected as usize)?,
            sizes: Column::Empty,
            with_sizes,
            limit,
            singles: Batch::default(),
            looked_up: Batch::default(),
        })
    }

    #[inline]
    pub fn number(&mut self, key: u64, action: Action, size: u32) -> Result<(), Problem> {
        self.singles.push_number(key, action, size)?;
        if self.singles.requests.len() == SLICE { self.flush() } else { Ok(()) }
    }

    pub fn text(&mut self, key: &[u8], action: Action, size: u32) -> Result<(), Problem> {
        self.singles.push_text(key, key.len(), action, size)?;
        let is_full = self.singles.requests.len() == SLICE || self.singles.texts.joined().len() > SLICE_TEXT_BYTES;
        if is_full { self.flush() } else { Ok(()) }
    }

    /// Takes a batch's requests, and leaves it empty. They are settled at the start of the next call: only one
    /// thread can do that, and at that moment the other threads are busy parsing.
    pub fn take(&mut self, batch: &mut Batch, workers: &dyn Workers) -> Result<(), Problem> {
        if !batch.repeats.is_empty() {
            return self.take_repeated(batch);
        }
        self.settle()?;
        std::mem::swap(&mut self.looked_up, batch);
        let (table, Batch { requests, texts, .. }) = (&self.table, &mut self.looked_up);
        side_by_side::for_each(workers, requests.chunks_mut(SLICE).enumerate(), |(number, slice)| {
            table.look_up(slice, texts, number * SLICE);
        });
        Ok(())
    }

    fn take_repeated(&mut self, batch: &mut Batch) -> Result<(), Problem> {
        let so_far = (self.operations.len() + self.singles.requests.len()) as u64;
        let total = batch.repeats.iter().fold(so_far, |total, repeats| total.saturating_add(repeats.total()));
        self.limit.check(total, "operations")?;
        for (index, (request, repeats)) in batch.requests.iter().zip(&batch.repeats).enumerate() {
            let action = request.operation.action();
            for turn in 0..repeats.total() {
                if batch.has_texts() {
                    self.text(batch.texts.get(index), action, request.size)?;
                } else {
                    self.number(request.fingerprint + turn % repeats.blocks, action, request.size)?;
                }
            }
        }
        batch.clear();
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Problem> {
        self.settle()?;
        self.table.look_up(&mut self.singles.requests, &self.singles.texts, 0);
        std::mem::swap(&mut self.looked_up, &mut self.singles);
        self.settle()
    }

    fn settle(&mut self) -> Result<(), Problem> {
        let mut batch = std::mem::take(&mut self.looked_up);
        self.limit.check((self.operations.len() + batch.requests.len()) as u64, "operations")?;
        self.table.add_new_keys(&mut batch)?;
        self.append(&batch.requests)?;
        batch.clear();
        self.looked_up = batch;
        Ok(())
    }

    fn append(&mut self, requests: &[Request]) -> Result<(), Problem> {
        let first = self.operations.len();
        memory::reserve(&mut self.operations, requests.len())?;
        self.operations.extend(requests.iter().map(|request| request.operation));
        let has_no_new_size = |same| requests.iter().all(|request| request.size == same);
        if !self.with_sizes || matches!(self.sizes, Column::Same(same) if has_no_new_size(same)) {
            return Ok(());
        }
        for (index, request) in requests.iter().enumerate() {
            if let Some(later) = requests.get(index + LOOKAHEAD) {
                self.sizes.prefetch(later.operation.key());
            }
            self.sizes.push(&self.operations[..first + index], request.operation.key(), request.size)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Workload, Problem> {
        self.flush()?;
        self.operations.shrink_to_fit();
        Ok(Workload {
            operations: self.operations,
            keys: self.table.into_keys(),
            sizes: self.sizes,
            ..Workload::default()
        })
    }
}
