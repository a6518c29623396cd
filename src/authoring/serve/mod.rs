//! `serve`: the site's pages on this machine alone, with what an author needs added to them.
//!
//! Pages are made from the last build when they are asked for. The only files read are those that a lesson links to.

mod actions;
mod assets;
mod compare;
mod editor;
mod frames;
mod languages;
mod messages;
mod pages;
mod range;
mod refusal;
mod routes;
mod server;
mod snapshot;
mod words;

pub use server::Server;
