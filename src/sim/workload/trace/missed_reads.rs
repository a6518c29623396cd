//! A trace records a read that missed with a size of 0, since the cache had nothing to give. An entry of no size would
//! take no room, so each such read gets the size that the trace gives its key elsewhere.

use crate::diagnostic::Problem;
use crate::sim::workload::column::Column;
use crate::sim::workload::{Workload, memory};

/// A read of size 0 takes its key's next size, which is that of the value loaded after the miss, or else its last one.
/// A key that never has a size takes the mean of those that do.
pub(super) fn fill_in_sizes(workload: &mut Workload) -> Result<(), Problem> {
    let operations = &workload.operations;
    let recorded = |index: usize| workload.sizes.at(index, operations[index].key());
    let is_miss = |index: usize| operations[index].is_read() && recorded(index) == 0;
    let has_misses = match &workload.sizes {
        Column::Empty | Column::Same(_) => false,
        Column::ByKey(sizes) | Column::ByOperation(sizes) => sizes.contains(&0) && (0..operations.len()).any(is_miss),
    };
    if !has_misses {
        return Ok(());
    }
    let has_size = |index: usize| !is_miss(index) && !operations[index].is_delete();

    let mut size_of_key: Vec<Option<u32>> = memory::filled(None, workload.key_count())?;
    for index in (0..operations.len()).filter(|index| has_size(*index)) {
        size_of_key[operations[index].key()] = Some(recorded(index));
    }
    let total: u64 = size_of_key.iter().flatten().map(|size| u64::from(*size)).sum();
    let mean = total.div_ceil(size_of_key.iter().flatten().count().max(1) as u64) as u32;

    // From the end backwards, `size_of_key` holds each key's next size.
    let mut sizes = memory::filled(0, operations.len())?;
    for index in (0..operations.len()).rev() {
        let next = &mut size_of_key[operations[index].key()];
        if has_size(index) {
            *next = Some(recorded(index));
        }
        sizes[index] = if is_miss(index) { next.unwrap_or(mean) } else { recorded(index) };
    }
    workload.sizes = Column::of(operations, |index| sizes[index])?;
    Ok(())
}
