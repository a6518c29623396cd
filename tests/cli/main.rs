//! Tests through the real binary, on small projects in temporary folders.

mod command_model;
mod damage;
mod experiments;
mod library;
mod output;
mod running;
mod shipped;
mod support;
mod templates;
mod translation;
mod verify;
