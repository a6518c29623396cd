//! Turns a stream of requests into a workload.

use super::built::Action;
use super::column::Column;
use super::key_table::KeyTable;
use super::keys::Texts;
use super::recipe::Limit;
use super::{Operation, Workload};
use crate::diagnostic::Problem;

/// Requests are looked up in batches, each one's slot fetched while those before it are handled.
const BATCH: usize = 2048;
const BATCH_TEXT_BYTES: usize = 1 << 20;
const LOOKAHEAD: usize = 32;

struct Request {
    print: u64,
    size: u32,
    action: Action,
}

/// Takes either numbers or texts as keys, and a size with every request or with none.
pub(super) struct Recorder {
    table: KeyTable,
    batch: Vec<Request>,
    batch_texts: Texts,
    batch_text_bytes: usize,
    operations: Vec<Operation>,
    sizes: Column<u32>,
    with_sizes: bool,
    limit: Limit,
}

impl Recorder {
    pub fn new(limit: Limit, with_sizes: bool) -> Self {
        Self {
            table: KeyTable::new(),
            batch: Vec::with_capacity(BATCH),
            batch_texts: Texts::default(),
            batch_text_bytes: 0,
            operations: Vec::new(),
            sizes: Column::Empty,
            with_sizes,
            limit,
        }
    }

    #[inline]
    pub fn number(&mut self, key: u64, action: Action, size: u32) -> Result<(), Problem> {
        self.batch.push(Request { print: key, size, action });
        if self.batch.len() == BATCH { self.flush() } else { Ok(()) }
    }

    pub fn text(&mut self, key: &[u8], action: Action, size: u32) -> Result<(), Problem> {
        if self.batch_text_bytes > BATCH_TEXT_BYTES {
            self.flush()?;
        }
        self.batch_texts.push(key);
        self.batch_text_bytes += key.len();
        self.number(self.table.print_of(key), action, size)
    }

    fn flush(&mut self) -> Result<(), Problem> {
        self.limit.check((self.operations.len() + self.batch.len()) as u64, "operations")?;
        self.operations.try_reserve(self.batch.len()).map_err(|_| {
            Problem::new(format!("the memory ran out after {} operations of this workload", self.operations.len()))
                .hint("shorten it, or allow more memory")
        })?;
        let (first, has_texts) = (self.operations.len(), self.batch_texts.len() > 0);
        for (index, request) in self.batch.iter().enumerate() {
            if let Some(later) = self.batch.get(index + LOOKAHEAD) {
                self.table.prefetch(later.print);
            }
            let key = self.table.id(request.print, has_texts.then(|| self.batch_texts.get(index)));
            self.sizes.prefetch(key as usize);
            self.operations.push(Operation::new(key, request.action));
        }
        // In a pass of their own, so that the sizes asked for above have arrived.
        if self.with_sizes {
            for (index, request) in (first..).zip(&self.batch) {
                self.sizes.push(&self.operations[..index], self.operations[index].key(), request.size);
            }
        }
        self.batch.clear();
        self.batch_texts.clear();
        self.batch_text_bytes = 0;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Workload, Problem> {
        self.flush()?;
        Ok(Workload {
            operations: self.operations,
            keys: self.table.into_keys(),
            sizes: self.sizes,
            ..Workload::default()
        })
    }
}
