//! A large array that is read at random places.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Starts as zeros, and lies on huge pages where the system has them: with ordinary ones, most of a look-up in
/// such an array goes to translating its address.
pub struct Zeroed<T> {
    memory: MmapMut,
    bytes: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Zeroed<T> {
    pub fn new(length: usize) -> Self {
        let layout = Layout::array::<T>(length.max(1)).expect("the limit on keys bounds the length");
        // Only a whole number of huge pages is sure to be placed on them.
        let is_large = layout.size() >= HUGE_PAGE_BYTES / 2;
        let bytes = layout.size().next_multiple_of(if is_large { HUGE_PAGE_BYTES } else { 1 });
        let memory = MmapMut::map_anon(bytes).unwrap_or_else(|_| handle_alloc_error(layout));
        #[cfg(target_os = "linux")]
        if is_large {
            // A refusal costs only speed.
            _ = memory.advise(memmap2::Advice::HugePage);
        }
        Self { memory, bytes: layout.size(), item: PhantomData }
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
