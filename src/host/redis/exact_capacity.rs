//! A server that holds a given number of entries, though its own limit is in bytes.
//!
//! Every entry has the same size, large beside the server's buffers. The limit is set again and again, to the memory
//! in use and that of the entries that are still to fit.

use redis::{Cmd, InfoDict, Pipeline, cmd};

use super::server::Server;
use crate::diagnostic::Problem;

/// What all entries take together, unless each would then be smaller or larger than `VALUE_BYTES` allows.
const CACHE_BYTES: u64 = 32 << 20;
const VALUE_BYTES: (u64, u64) = (200, 128 << 10);

pub(super) struct ExactCapacity {
    server: Server,
    capacity: u64,
    value_bytes: u64,
    /// With the key and the server's own overhead.
    entry_bytes: u64,
}

/// Keys of one length cost the same.
fn name(key: usize) -> String {
    format!("{key:010}")
}

impl ExactCapacity {
    pub fn new(mut server: Server, capacity: u64, samples: u64) -> Result<Self, Problem> {
        configure(&mut server, "maxmemory-policy", "allkeys-lru")?;
        configure(&mut server, "maxmemory-samples", &samples.to_string())?;
        let value_bytes = (CACHE_BYTES / capacity).clamp(VALUE_BYTES.0, VALUE_BYTES.1);
        let mut cache = Self { server, capacity, value_bytes, entry_bytes: 0 };
        cache.server.ask::<()>(&cache.store(0))?;
        cache.entry_bytes = cache.server.ask(cmd("MEMORY").arg("USAGE").arg(name(0)))?;
        cache.server.ask::<()>(&Self::remove(0))?;
        Ok(cache)
    }

    /// Uses the entry, if there is one. The reply is 0 if there is none.
    pub fn read(key: usize) -> Cmd {
        Cmd::strlen(name(key))
    }

    /// Uses the entry, or makes it. Setting the value's last byte makes all of it, and nothing large has to be sent.
    pub fn store(&self, key: usize) -> Cmd {
        Cmd::setrange(name(key), self.value_bytes as isize - 1, "x")
    }

    pub fn remove(key: usize) -> Cmd {
        Cmd::del(name(key))
    }

    /// Gives the reply to each command that isn't marked as ignored.
    pub fn run(&mut self, commands: &Pipeline) -> Result<Vec<u64>, Problem> {
        let (memory, entries): (InfoDict, u64) =
            self.server.ask_all(redis::pipe().cmd("INFO").arg("memory").cmd("DBSIZE"))?;
        let used: u64 = memory.get("used_memory").ok_or_else(|| Problem::new("the server reports no `used_memory`"))?;
        let when_full = (used + self.capacity * self.entry_bytes).saturating_sub(entries * self.entry_bytes);
        configure(&mut self.server, "maxmemory", &(when_full + self.entry_bytes / 2).to_string())?;
        self.server.ask_all(commands)
    }
}

fn configure(server: &mut Server, option: &str, value: &str) -> Result<(), Problem> {
    server.ask(cmd("CONFIG").arg("SET").arg(option).arg(value))
}
