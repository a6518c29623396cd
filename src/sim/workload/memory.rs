//! Arrays that grow with a workload. When the system refuses their memory, that is an error at the workload's place.

use std::cell::Cell;
use std::collections::TryReserveError;

use crate::diagnostic::Problem;

/// What a large array must leave free. Small allocations cannot fail gently, so they need room of their own.
const SPARE_BYTES: usize = 16 << 20;
const LARGE_BYTES: usize = 1 << 20;

thread_local! {
    static EXPECTS_REFUSAL: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is inside [`try_reserve`]. Anywhere else, a refusal ends the program.
pub fn expects_refusal() -> bool {
    EXPECTS_REFUSAL.get()
}

/// Runs a collection's `try_reserve`, so that a refusal is an error and doesn't end the program.
pub fn try_reserve(reserve: impl FnOnce() -> Result<(), TryReserveError>) -> Result<(), Problem> {
    EXPECTS_REFUSAL.set(true);
    let answer = reserve();
    EXPECTS_REFUSAL.set(false);
    answer.map_err(|_| out_of_memory())
}

pub fn out_of_memory() -> Problem {
    Problem::new("there is not enough memory for this workload")
        .hint("give it fewer keys or operations, run fewer points at once with `--jobs`, or allow more memory")
        .field("workload")
}

/// Checks that taking `bytes` has left some memory over.
pub fn check_spare(bytes: usize) -> Result<(), Problem> {
    if bytes >= LARGE_BYTES && memmap2::MmapMut::map_anon(SPARE_BYTES).is_err() {
        return Err(out_of_memory());
    }
    Ok(())
}

/// Makes room for `more` items.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Problem> {
    if items.capacity() - items.len() >= more { Ok(()) } else { grow(items, more) }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, more: usize) -> Result<(), Problem> {
    // Growing by half, and not twofold, leaves less unused under a cap on memory.
    try_reserve(|| items.try_reserve_exact(more.max(items.len() / 2).max(8)))?;
    check_spare(items.capacity() * size_of::<T>()).inspect_err(|_| items.shrink_to_fit())
}

#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), Problem> {
    reserve(items, 1)?;
    items.push(item);
    Ok(())
}

pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>, Problem> {
    let mut items = Vec::new();
    reserve(&mut items, capacity)?;
    Ok(items)
}

/// Like `vec![item; length]`.
pub fn filled<T: Clone>(item: T, length: usize) -> Result<Vec<T>, Problem> {
    let mut items = with_capacity(length)?;
    items.resize(length, item);
    Ok(items)
}

/// Like `Iterator::collect`.
pub fn collect<T>(source: impl Iterator<Item = T>) -> Result<Vec<T>, Problem> {
    let mut items = with_capacity(source.size_hint().0)?;
    for item in source {
        push(&mut items, item)?;
    }
    Ok(items)
}
