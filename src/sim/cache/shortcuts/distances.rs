//! LRU's stack distances (Mattson, Gecsei, Slutz and Traiger, 1970). A read's distance is the number of different
//! keys since the last read of its key, that key included. It hits in every LRU cache that holds at least as many.

use prefetch_index::prefetch_index;

use crate::diagnostic::Problem;
use crate::sim::workload::{Operation, Workload, memory};
use crate::sim::zeroed::Zeroed;

const WORD_BITS: usize = u64::BITS as usize;
const BRANCHES: usize = 16;
/// A window of sixteen of these has ones in its first n places, for any n. Adding it counts a mark in those branches.
static ONES_THEN_ZEROS: [u32; 2 * BRANCHES] =
    [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// A read of a key that was read before.
#[derive(Clone, Copy)]
pub(super) struct Reuse {
    /// The index of that earlier read.
    pub previous: u32,
    pub distance: u32,
}

/// The reads between two of one key have as many different keys as there are reads that were not repeated since
/// (Bennett and Kruskal, 1975). So this marks each read when it is repeated, and counts marks in a tree.
pub(super) struct Distances {
    /// For each key, the index of its last read plus one; 0 if there was none.
    last_reads: Zeroed<u32>,
    /// A bit for each read.
    repeated: Vec<u64>,
    /// The tree over those words, from its lowest level up.
    levels: Vec<Vec<Node>>,
}

/// For each branch, the number of marks in the branches after it. A count then takes one look-up a level, and a mark
/// a few vector instructions on one line of the processor's cache.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Node([u32; BRANCHES]);

impl Distances {
    pub fn new(workload: &Workload) -> Result<Self, Problem> {
        let mut length = workload.as_slice().len().div_ceil(WORD_BITS);
        let repeated = memory::filled(0, length)?;
        let mut levels = Vec::new();
        while length > 1 || levels.is_empty() {
            length = length.div_ceil(BRANCHES);
            levels.push(memory::filled(Node::default(), length)?);
        }
        Ok(Self { last_reads: Zeroed::try_new(workload.key_count())?, repeated, levels })
    }

    /// Takes in the next reads, of which the first has the index `start`, and says what each is. They come many at a
    /// time, so that short loops can wait for much memory at once.
    pub fn read(&mut self, start: usize, reads: &[Operation], reuses: &mut Vec<Option<Reuse>>) {
        let last_reads = &mut *self.last_reads;
        reuses.clear();
        reuses.extend((start as u32..).zip(reads).map(|(index, read)| {
            let previous = std::mem::replace(&mut last_reads[read.key()], index + 1).checked_sub(1)?;
            Some(Reuse { previous, distance: index - previous })
        }));
        for reuse in reuses.iter().flatten() {
            let word = reuse.previous as usize / WORD_BITS;
            prefetch_index(&self.repeated, word);
            prefetch_index(&self.levels[0], word / BRANCHES);
        }
        for reuse in reuses.iter_mut().flatten() {
            reuse.distance -= self.mark(reuse.previous as usize);
        }
    }

    /// Marks a read as repeated, and gives the number of marks after it.
    #[inline(always)]
    fn mark(&mut self, index: usize) -> u32 {
        let (mut place, bit) = (index / WORD_BITS, index % WORD_BITS);
        let mut later_marks = (self.repeated[place] >> bit).count_ones();
        self.repeated[place] |= 1 << bit;
        for level in &mut self.levels {
            let (node, branch) = (&mut level[place / BRANCHES].0, place % BRANCHES);
            later_marks += node[branch];
            let earlier_branches = &ONES_THEN_ZEROS[BRANCHES - branch..];
            *node = std::array::from_fn(|other| node[other] + earlier_branches[other]);
            place /= BRANCHES;
        }
        later_marks
    }
}
