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

/// Runs `work` in a new pool of `count` threads, or with 0 of one for each core.
pub fn with_pool<T: Send>(
    count: usize,
    work: impl FnOnce() -> Result<T, Diagnostics> + Send,
) -> Result<T, Diagnostics> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    pool.map_err(|error| Problem::new(format!("cannot start threads: {error}")).hint("try a smaller `--jobs`"))?
        .install(work)
}
