//! The tools that an author writes with, on top of a [`crate::project::Project`].

pub mod adopt;
pub mod audit;
mod lesson_file;
pub mod scaffold;
pub mod serve;
pub mod translated;
pub mod watch;
