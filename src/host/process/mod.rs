//! Starting other programs.

mod capture;
mod guarded;
mod invocation;
mod variables;

pub use capture::ending;
pub use guarded::{Guarded, while_none_starts};
pub use invocation::{Invocation, check_settings, params_line};
