//! The threads that a command works on.

use rayon::prelude::*;

use crate::diagnostic::{Diagnostics, Problem};
use crate::machine::Workers;

/// Enough for the deepest expression and template that the limits allow.
const STACK_BYTES: usize = 16 << 20;

/// The pool that the current thread belongs to.
pub struct Pool;

impl Workers for Pool {
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().for_each(work);
    }
}

/// Runs the program's main work. Windows gives its first thread 1 MiB of stack, where the others give 8.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> Result<T, Diagnostics> + Send) -> Result<T, Diagnostics> {
    if !cfg!(windows) {
        return work();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Problem::new(format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Runs `work` in a new pool of `count` threads, or with 0 of one for each core.
pub fn with_pool<T: Send>(
    count: usize,
    work: impl FnOnce() -> Result<T, Diagnostics> + Send,
) -> Result<T, Diagnostics> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    pool.map_err(|error| Problem::new(format!("cannot start threads: {error}")).hint("try a smaller `--jobs`"))?
        .install(work)
}
