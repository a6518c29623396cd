//! A large array that is read at random places.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapOptions};

use super::workload::memory;
use crate::diagnostic::Problem;

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Starts as zeros, and lies on huge pages where the system has them: with ordinary ones, most of a look-up in
/// such an array goes to translating its address.
pub struct Zeroed<T> {
    memory: MmapMut,
    bytes: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Zeroed<T> {
    pub fn try_new(length: usize) -> Result<Self, Problem> {
        let bytes = length.max(1).checked_mul(size_of::<T>()).ok_or_else(memory::out_of_memory)?;
        // Only a whole number of huge pages is sure to be placed on them.
        let is_large = bytes >= HUGE_PAGE_BYTES / 2;
        let mapped_bytes = bytes.next_multiple_of(if is_large { HUGE_PAGE_BYTES } else { 1 });
        let mut options = MmapOptions::new();
        if !is_large {
            // A page that is read before it is written would fault twice, and interrupt the other threads.
            options.populate();
        }
        let memory = options.len(mapped_bytes).map_anon().map_err(|_| memory::out_of_memory())?;
        memory::check_spare(mapped_bytes)?;
        #[cfg(target_os = "linux")]
        if is_large {
            // A refusal costs only speed.
            _ = memory.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { memory, bytes, item: PhantomData })
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[..self.bytes])
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.memory[..self.bytes])
    }
}
