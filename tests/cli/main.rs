//! Tests through the real binary, on small projects in temporary folders.

#[cfg(unix)]
mod adopt;
mod architecture;
mod audit;
mod browser;
mod cache;
mod command_model;
mod damage;
mod docs;
mod experiments;
mod explore;
mod export;
mod held;
mod library;
mod links;
mod markdown;
mod messages;
mod output;
#[cfg(unix)]
mod promises;
mod running;
#[cfg(unix)]
mod safety;
mod scaffold;
mod serve;
mod shipped;
mod site;
mod support;
mod systems;
mod templates;
mod translation;
mod tutorial;
#[cfg(unix)]
mod unpublished;
mod verify;
mod watch;
mod workloads;
