//! Turns running out of memory into a message and an exit status.
#![expect(unsafe_code, reason = "an allocator can only be written so")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::Severity;
use crate::sim::workload::memory;

const MESSAGE: &str = "error: there is not enough memory to go on; every file is whole, as it was or as it should be
  = help: work on fewer points, rows or lessons at a time, use a smaller `--jobs`, or allow more memory\n";

/// The system's allocator, except that a refusal ends the program with an error, where Rust would abort.
pub struct Allocator;

// SAFETY: each call goes to the system's allocator with the caller's own arguments.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(block, layout, new_size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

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
