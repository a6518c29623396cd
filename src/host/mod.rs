//! The machine: the disk, stored results, threads, memory, programs and their copies, Redis and unpacking.

mod allocator;
pub mod atomic;
mod command;
mod copies;
pub mod counterpart;
mod disk;
pub mod generated;
pub mod git;
pub mod private;
mod process;
mod program;
#[cfg(unix)]
mod redis;
pub mod runner;
mod stamp;
pub mod threads;
mod unpack;
mod walk;
pub mod watched;

pub use allocator::Allocator;
pub use disk::{Disk, is_respelling, real_path};

use crate::sim::ModelKind;

/// Every built-in model: the simulations, and the two that start a program.
pub fn models() -> Vec<ModelKind> {
    let mut models = crate::sim::models();
    models.push(ModelKind::of::<command::Command>());
    models.push(ModelKind::of::<program::Program>());
    models
}

/// The counterpart of a kind of model, if it has one on this system.
#[cfg_attr(not(unix), allow(unused_variables, reason = "Redis has no server for Windows"))]
pub fn counterpart_of(model: &ModelKind) -> Option<&'static dyn counterpart::Counterpart> {
    #[cfg(unix)]
    if model.is::<crate::sim::persistence::Persistence>() {
        return Some(&redis::Recovery);
    } else if model.is::<crate::sim::Cache>() {
        return Some(&redis::Eviction);
    }
    None
}
