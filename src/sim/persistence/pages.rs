//! The store's memory, and which of its pages are copied while a forked snapshot shares them.
//!
//! At each fork the entries lie end to end, in the order of their first write. A write touches all the pages of its
//! entry as it lay then, and a new entry goes after them.

use crate::diagnostic::Problem;
use crate::maps::HashSet;
use crate::sim::workload::memory;

const NO_PLACE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Entry {
    size: u32,
    size_at_fork: u32,
    is_touched: bool,
}

pub(super) struct Pages {
    page_bytes: u64,
    /// For each key, its place among `entries`.
    places: Vec<u32>,
    entries: Vec<Entry>,
    /// The places that were written since the last fork, each once. Only these need work at the next.
    touched: Vec<u32>,
    sizes_at_fork: PrefixSums,
    /// Of all entries together.
    pub bytes: u64,
    fork: Option<Fork>,
}

struct Fork {
    shared_bytes: u64,
    copied_pages: u64,
    /// The copied pages in which an entry starts or ends. Any other page belongs to one entry alone.
    copied_edges: HashSet<u64>,
}

impl Fork {
    fn copy_edge(&mut self, page: u64) -> Result<(), Problem> {
        if self.copied_edges.len() == self.copied_edges.capacity() {
            memory::try_reserve(|| self.copied_edges.try_reserve(1))?;
            memory::check_spare(self.copied_edges.capacity() * size_of::<u64>())?;
        }
        self.copied_pages += u64::from(self.copied_edges.insert(page));
        Ok(())
    }
}

impl Pages {
    pub fn new(page_bytes: u64, key_count: usize) -> Result<Self, Problem> {
        Ok(Self {
            page_bytes,
            places: memory::filled(NO_PLACE, key_count)?,
            entries: Vec::new(),
            touched: Vec::new(),
            sizes_at_fork: PrefixSums(memory::filled(0, key_count + 1)?),
            bytes: 0,
            fork: None,
        })
    }

    /// The copies that the running snapshot has caused so far.
    pub fn copied_bytes(&self) -> u64 {
        self.fork.as_ref().map_or(0, |fork| fork.copied_pages.saturating_mul(self.page_bytes))
    }

    pub fn fork(&mut self) {
        for place in self.touched.drain(..) {
            let entry = &mut self.entries[place as usize];
            self.sizes_at_fork.add(place as usize, i64::from(entry.size) - i64::from(entry.size_at_fork));
            *entry = Entry { size: entry.size, size_at_fork: entry.size, is_touched: false };
        }
        self.fork = Some(Fork { shared_bytes: self.bytes, copied_pages: 0, copied_edges: HashSet::default() });
    }

    /// Frees the copies, and gives their size.
    pub fn end_fork(&mut self) -> u64 {
        let copied = self.copied_bytes();
        self.fork = None;
        copied
    }

    /// Gives the key's entry this size, which for a delete is none.
    pub fn write(&mut self, key: usize, size: Option<u32>) -> Result<(), Problem> {
        if self.places[key] == NO_PLACE {
            if size.is_none() {
                return Ok(());
            }
            self.places[key] = self.entries.len() as u32;
            memory::push(&mut self.entries, Entry::default())?;
        }
        let (place, size) = (self.places[key], size.unwrap_or(0));
        let entry = &mut self.entries[place as usize];
        let before = *entry;
        *entry = Entry { size, is_touched: true, ..before };
        self.bytes = self.bytes - u64::from(before.size) + u64::from(size);
        if !before.is_touched {
            memory::push(&mut self.touched, place)?;
        }

        let Some(fork) = &mut self.fork else { return Ok(()) };
        if before.size_at_fork == 0 {
            // The page on which the shared memory ends is the only one that a new entry can share.
            if size > 0 && fork.shared_bytes % self.page_bytes != 0 {
                fork.copy_edge(fork.shared_bytes / self.page_bytes)?;
            }
        } else if !before.is_touched {
            let start = self.sizes_at_fork.before(place as usize);
            let (first, last) =
                (start / self.page_bytes, (start + u64::from(before.size_at_fork) - 1) / self.page_bytes);
            fork.copy_edge(first)?;
            fork.copy_edge(last)?;
            fork.copied_pages += (last - first).saturating_sub(1);
        }
        Ok(())
    }
}

/// A Fenwick tree: a number can be changed, and those before it summed, in logarithmic time.
struct PrefixSums(Vec<u64>);

impl PrefixSums {
    fn add(&mut self, place: usize, change: i64) {
        let mut node = place + 1;
        while change != 0 && node < self.0.len() {
            self.0[node] = self.0[node].wrapping_add_signed(change);
            node += 1 << node.trailing_zeros();
        }
    }

    fn before(&self, place: usize) -> u64 {
        let (mut sum, mut node) = (0, place);
        while node > 0 {
            sum += self.0[node];
            node &= node - 1;
        }
        sum
    }
}
