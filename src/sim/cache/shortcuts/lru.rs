//! Every capacity of an LRU cache in one pass over the reads.

use super::distances::Distances;
use super::{keys_among_first, tally_of};
use crate::diagnostic::Problem;
use crate::sim::cache::Cache;
use crate::sim::cache::metrics::{Tally, read_bytes};
use crate::sim::workload::{Workload, memory};

/// So many reads are taken at a time, since what they touch stays in the processor's cache.
const CHUNK: usize = 512;

/// A read, and the number of capacities that it applies to, counted from the smallest.
#[derive(Clone, Copy)]
struct Event {
    capacities: u32,
    size: u32,
}

/// The caches must differ only in their capacity.
pub(in crate::sim::cache) fn measure(caches: &[&Cache], workload: &Workload) -> Result<Vec<Tally>, Problem> {
    let mut capacities: Vec<usize> = caches.iter().map(|cache| cache.most_entries(workload)).collect();
    capacities.sort_unstable();
    let (warm_up, overhead) = (caches[0].warm_up_end(workload)?, caches[0].entry_overhead);
    let tallies = match workload.sizes_by_key() {
        Some(sizes) => with_sizes(&capacities, warm_up, overhead, sizes, workload)?,
        None => with_one_size(&capacities, warm_up, overhead, workload)?,
    };
    let place = |cache: &Cache| capacities.partition_point(|capacity| *capacity < cache.most_entries(workload));
    Ok(caches.iter().map(|cache| tallies[place(cache)]).collect())
}

/// Tells `visit` each read's index, that of its key's previous read, and in how many of the capacities it misses.
#[inline(always)]
fn visit_reads(
    capacities: &[usize],
    workload: &Workload,
    mut visit: impl FnMut(usize, Option<usize>, u32),
) -> Result<(), Problem> {
    let too_far = capacities.last().map_or(0, |largest| largest + 1);
    let too_small = |distance| capacities.partition_point(|capacity| *capacity < distance) as u32;
    let too_small_for = memory::collect((0..=too_far).map(too_small))?;
    let mut distances = Distances::new(workload)?;
    let mut reuses = Vec::new();
    for (start, reads) in (0..).step_by(CHUNK).zip(workload.as_slice().chunks(CHUNK)) {
        distances.read(start, reads, &mut reuses);
        for (index, reuse) in (start..).zip(&reuses) {
            let distance = reuse.map_or(too_far, |reuse| too_far.min(reuse.distance as usize));
            visit(index, reuse.map(|reuse| reuse.previous as usize), too_small_for[distance]);
        }
    }
    Ok(())
}

fn with_one_size(
    capacities: &[usize],
    warm_up: usize,
    overhead: u32,
    workload: &Workload,
) -> Result<Vec<Tally>, Problem> {
    let mut first_hits = vec![0; capacities.len() + 1];
    visit_reads(capacities, workload, |index, _, too_small| {
        first_hits[too_small as usize] += u64::from(index >= warm_up)
    })?;

    let (reads, keys_before) = (workload.reads() - warm_up as u64, keys_among_first(warm_up, workload));
    let mut misses = reads;
    let mut tallies = Vec::new();
    for (capacity, new_hits) in capacities.iter().zip(first_hits) {
        misses -= new_hits;
        let mut tally = tally_of(reads, misses, *capacity, keys_before);
        tally.set_bytes(workload.common_size().unwrap_or(0), overhead);
        tallies.push(tally);
    }
    Ok(tallies)
}

/// The peak in bytes needs each miss's victim too. Entries leave in the order of their last reads, and a read is the
/// last of its entry if the key's next read misses or never comes.
fn with_sizes(
    capacities: &[usize],
    warm_up: usize,
    overhead: u32,
    sizes: &[u32],
    workload: &Workload,
) -> Result<Vec<Tally>, Problem> {
    let all = capacities.len() as u32;
    let mut misses =
        memory::collect(workload.operations().map(|read| Event { capacities: all, size: sizes[read.key()] }))?;
    let mut last_reads = memory::collect(misses.iter().copied())?;
    visit_reads(capacities, workload, |index, previous, too_small| {
        misses[index].capacities = too_small;
        if let Some(previous) = previous {
            last_reads[previous].capacities = too_small;
        }
    })?;

    let (reads, keys_before) = (workload.reads() - warm_up as u64, keys_among_first(warm_up, workload));
    let read_bytes = read_bytes(workload, warm_up..workload.as_slice().len());
    let mut uncounted = warm_up;
    let mut tallies = Vec::new();
    for (place, capacity) in (0..).zip(capacities) {
        let concerns_it = |event: &Event| event.capacities > place;
        uncounted = misses[..uncounted].iter().filter(|miss| concerns_it(miss)).count();
        misses.retain(concerns_it);
        last_reads.retain(concerns_it);

        let mut tally = tally_of(reads, (misses.len() - uncounted) as u64, *capacity, keys_before);
        tally.read_bytes = read_bytes;
        tally.missed_bytes = total_size(&misses[uncounted..]);
        tally.peak_bytes =
            peak_size(&misses, &last_reads, *capacity, uncounted) + *capacity as u64 * u64::from(overhead);
        tallies.push(tally);
    }
    Ok(tallies)
}

fn total_size(events: &[Event]) -> u64 {
    events.iter().map(|event| u64::from(event.size)).sum()
}

/// The most bytes held once the cache is full and the uncounted misses are past. Until it is full, it only grows.
fn peak_size(misses: &[Event], last_reads: &[Event], capacity: usize, uncounted: usize) -> u64 {
    if capacity == 0 {
        return 0;
    }
    let start = capacity.max(uncounted);
    let (gone, victims) = last_reads.split_at(start - capacity);
    let mut held = total_size(&misses[..start]) - total_size(gone);
    let mut peak = held;
    for (miss, victim) in misses[start..].iter().zip(victims) {
        held = held + u64::from(miss.size) - u64::from(victim.size);
        peak = peak.max(held);
    }
    peak
}
