//! FIFO without a queue: an entry leaves a fixed number of misses after it came.

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;

use super::{keys_among_first, tally_of};
use crate::diagnostic::Problem;
use crate::sim::cache::Cache;
use crate::sim::cache::metrics::Tally;
use crate::sim::workload::{Operation, Workload, memory};

/// How many reads ahead a key's memory is prefetched. A read takes so little time that this must be far.
const LOOKAHEAD: usize = 64;

pub(in crate::sim::cache) fn measure(cache: &Cache, workload: &Workload) -> Result<Tally, Problem> {
    let (warm_up, counted) = workload.as_slice().split_at(cache.warm_up_end(workload)?);
    let capacity = cache.most_entries(workload);
    let mut leaves_at = memory::filled(0, workload.key_count())?;
    let earlier_misses = count_misses(warm_up, 0, capacity as u32, &mut leaves_at);
    let misses = count_misses(counted, earlier_misses, capacity as u32, &mut leaves_at) - earlier_misses;

    let mut tally = tally_of(counted.len() as u64, misses.into(), capacity, keys_among_first(warm_up.len(), workload));
    tally.set_bytes(workload.common_size().unwrap_or(0), cache.entry_overhead);
    Ok(tally)
}

/// Counts on from `misses`. `leaves_at` has, for each key, the count at which its entry is gone.
fn count_misses(reads: &[Operation], mut misses: u32, capacity: u32, leaves_at: &mut [u32]) -> u32 {
    for (index, read) in reads.iter().enumerate() {
        if let Some(later) = reads.get(index + LOOKAHEAD) {
            prefetch_index(&*leaves_at, later.key());
        }
        let leaves_at = &mut leaves_at[read.key()];
        let is_miss = *leaves_at <= misses;
        misses += u32::from(is_miss);
        // Written without an `if`, since the processor would often mispredict it, which costs more than the rest.
        *leaves_at = select_unpredictable(is_miss, misses + capacity, *leaves_at);
    }
    misses
}
