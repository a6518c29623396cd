//! Starting other programs.

mod capture;
mod guarded;
mod invocation;
mod lookup;
mod screen;
mod variables;

#[cfg(unix)]
pub use {capture::ending, guarded::Guarded};

pub use guarded::while_none_starts;
pub use invocation::{Invocation, check_settings, params_line};
pub use screen::as_shown;
