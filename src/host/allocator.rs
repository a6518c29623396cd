//! Where the program's memory comes from, and running out of it as a message and an exit status.
#![expect(unsafe_code, reason = "an allocator can only be written so")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;

use crate::diagnostic::Severity;
use crate::sim::workload::memory;

const MESSAGE: &str = "error: there is not enough memory to go on; every file is whole, as it was or as it should be
  = help: work on fewer points, rows or lessons at a time, use a smaller `--jobs`, or allow more memory\n";

/// Larger blocks are the system's, which grows them without a copy and takes back their addresses when they are freed.
const LARGEST_SMALL_BYTES: usize = 8 << 10;
/// `ulimit -v` counts reserved addresses too, and mimalloc would reserve 1 GiB at a time.
const RESERVED_KIB: std::ffi::c_long = 64 << 10;

/// Takes small blocks from mimalloc, since a build makes millions of them, and large ones from the system. A refusal
/// ends the program with an error, where Rust would abort.
pub struct Allocator;

/// Set up here and not in `main`, since Rust's runtime allocates before that.
#[inline]
fn mimalloc() -> MiMalloc {
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| mimalloc::option_set(mimalloc::sys::mi_option_arena_reserve, RESERVED_KIB));
    MiMalloc
}

#[inline]
fn is_small(bytes: usize) -> bool {
    bytes <= LARGEST_SMALL_BYTES
}

// SAFETY: a block's size decides whose it is, and callers must give that size back with the block. So each allocator
// gets only its own blocks, with the layouts that it made them for.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { if is_small(layout.size()) { mimalloc().alloc(layout) } else { System.alloc(layout) } })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe {
            if is_small(layout.size()) { mimalloc().alloc_zeroed(layout) } else { System.alloc_zeroed(layout) }
        })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        match (is_small(layout.size()), is_small(new_size)) {
            (true, true) => checked(unsafe { MiMalloc.realloc(block, layout, new_size) }),
            (false, false) => checked(unsafe { System.realloc(block, layout, new_size) }),
            // SAFETY: the caller vouches for the new layout, and the copy fits in both blocks.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { if is_small(layout.size()) { MiMalloc.dealloc(block, layout) } else { System.dealloc(block, layout) } }
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && !memory::expects_refusal() {
        end_program();
    }
    block
}

/// Goes straight to the system, since Rust's own printing and exit take locks and may allocate.
#[cold]
fn end_program() -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    while IS_ENDING.swap(true, Ordering::Relaxed) {
        // Another thread is printing the message, and will end this one too.
        std::thread::yield_now();
    }
    const STDERR: libc::c_int = 2;
    // SAFETY: the pointer and the length are those of a constant.
    unsafe {
        libc::write(STDERR, MESSAGE.as_ptr().cast(), MESSAGE.len() as _);
        libc::_exit(Severity::Error.exit_status().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_and_alignment_as_it_moves_between_the_allocators() {
        const KEPT: usize = 100;
        let bytes: Vec<u8> = (1..=KEPT as u8).collect();
        for alignment in [1, 16, 64, 4096] {
            let mut layout = Layout::from_size_align(KEPT, alignment).unwrap();
            // SAFETY: `layout` is always the block's own, and never shorter than `KEPT`.
            unsafe {
                let mut block = Allocator.alloc(layout);
                block.copy_from_nonoverlapping(bytes.as_ptr(), KEPT);
                for size in [LARGEST_SMALL_BYTES, LARGEST_SMALL_BYTES + 1, 1 << 20, LARGEST_SMALL_BYTES, KEPT] {
                    block = Allocator.realloc(block, layout, size);
                    layout = Layout::from_size_align(size, alignment).unwrap();
                    assert!(block.addr().is_multiple_of(alignment));
                    assert_eq!(std::slice::from_raw_parts(block, KEPT), bytes);
                }
                Allocator.dealloc(block, layout);
            }
        }
    }
}
