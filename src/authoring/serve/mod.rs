//! `serve`: the generated lessons as web pages, on this machine alone.
//!
//! Requests are answered from a copy in memory, so no address can lead to a file on disk.

mod html;
mod page;
mod published;
mod server;

use std::hash::{DefaultHasher, Hash, Hasher};

pub use server::Server;

use crate::diagnostic::{Diagnostics, Severity};
pub use published::Published;

/// The course after one build.
pub struct Snapshot {
    published: Published,
    status: Status,
    /// Changes with anything that a page shows, which is how an open page knows to reload.
    version: String,
}

#[derive(Hash)]
enum Status {
    Building,
    Fine,
    Warned(String),
    Failed(String),
}

impl Snapshot {
    /// There are no `messages` while the first build is running.
    pub fn new(published: Published, messages: Option<&Diagnostics>) -> Self {
        let status = messages.map_or(Status::Building, |messages| match messages.worst() {
            None => Status::Fine,
            Some(Severity::Warning) => Status::Warned(messages.to_string()),
            Some(_) => Status::Failed(messages.to_string()),
        });
        let mut hasher = DefaultHasher::new();
        (&published, &status).hash(&mut hasher);
        Self { published, status, version: format!("{:016x}", hasher.finish()) }
    }

    fn file(&self, path: &str) -> Option<&str> {
        self.published.files.get(path).map(String::as_str)
    }
}
