//! LRU's stack distances (Mattson, Gecsei, Slutz and Traiger, 1970). A read's distance is the number of different
//! keys since the last read of its key, that key included. It hits in every LRU cache that holds at least as many.

use prefetch_index::prefetch_index;

use crate::diagnostic::Problem;
use crate::sim::workload::{Workload, memory};

const WORD_BITS: usize = u64::BITS as usize;
const BRANCHES: usize = 16;

/// A read of a key that was read before.
pub(super) struct Reuse {
    /// The index of that earlier read.
    pub previous: usize,
    pub distance: usize,
}

/// The reads between two of one key have as many different keys as there are reads that were not repeated since
/// (Bennett and Kruskal, 1975). So this marks each read when it is repeated, and counts marks in a tree.
pub(super) struct Distances {
    /// For each key, the index of its last read plus one; 0 if there was none.
    last_reads: Vec<u32>,
    /// A bit for each read.
    repeated: Vec<u64>,
    /// The tree over those words, from its lowest level up. For each branch, a node has the number of marks in the
    /// branches after it. A count then takes one look-up a level, and a mark a few vector instructions.
    levels: Vec<Vec<[u32; BRANCHES]>>,
}

impl Distances {
    pub fn new(workload: &Workload) -> Result<Self, Problem> {
        let mut length = workload.as_slice().len().div_ceil(WORD_BITS);
        let repeated = memory::filled(0, length)?;
        let mut levels = Vec::new();
        while length > 1 {
            length = length.div_ceil(BRANCHES);
            levels.push(memory::filled([0; BRANCHES], length)?);
        }
        Ok(Self { last_reads: memory::filled(0, workload.key_count())?, repeated, levels })
    }

    #[inline(always)]
    pub fn prefetch(&self, key: usize) {
        prefetch_index(&self.last_reads, key);
    }

    /// Takes in the next read.
    #[inline(always)]
    pub fn read(&mut self, index: usize, key: usize) -> Option<Reuse> {
        let previous = std::mem::replace(&mut self.last_reads[key], index as u32 + 1).checked_sub(1)? as usize;
        Some(Reuse { previous, distance: index - previous - self.mark(previous) })
    }

    /// Marks a read as repeated, and gives the number of marks after it.
    #[inline(always)]
    fn mark(&mut self, index: usize) -> usize {
        let (mut place, bit) = (index / WORD_BITS, index % WORD_BITS);
        let mut later_marks = (self.repeated[place] >> bit).count_ones();
        self.repeated[place] |= 1 << bit;
        for level in &mut self.levels {
            let (node, branch) = (&mut level[place / BRANCHES], place % BRANCHES);
            later_marks += node[branch];
            for (other, marks) in (0..).zip(node) {
                *marks += u32::from(other < branch as i32);
            }
            place /= BRANCHES;
        }
        later_marks as usize
    }
}
