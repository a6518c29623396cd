//! Eviction policies. A new one is a file here, a variant of [`Eviction`] and its line in `any.rs`.

mod any;
mod arc;
mod belady;
mod clock;
mod fifo;
mod ghosts;
mod heap;
mod lfu;
mod lirs;
mod lru;
mod queues;
mod random;
mod redis_lru;
mod s3fifo;
mod sample;
mod sieve;
mod sketch;
mod ttl;
mod tuning;
mod two_queues;
mod w_tinylfu;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::any::AnyPolicy;
pub(super) use self::arc::Adaptive;
pub(super) use self::clock::Clock;
pub(super) use self::fifo::Fifo;
pub(super) use self::lru::Lru;
pub(super) use self::random::Random;
pub(super) use self::s3fifo::S3Fifo;
pub(super) use self::sieve::Sieve;
#[cfg(test)]
pub(super) use self::sketch::Sketch;
pub use self::tuning::Tuning;
use super::WritePolicy;
use super::entries::{Entries, Slot};
use crate::diagnostic::Problem;
use crate::sim::workload::{Workload, memory};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Eviction {
    /// The entry that was used longest ago.
    #[default]
    Lru,
    /// The entry that came in first.
    Fifo,
    /// Any entry, by chance.
    Random,
    /// The entry whose lifetime ends soonest.
    Ttl,
    /// The oldest entry, but one that has been used gets a second chance.
    Clock,
    /// The entry with the fewest uses since it came in.
    Lfu,
    /// The next unused entry that a hand finds as it sweeps from old to new.
    Sieve,
    /// New entries must prove themselves in a small queue before they enter the main one.
    S3fifo,
    /// Balances recent against frequent entries, learning from its own mistakes. Needs `capacity` in entries.
    Arc,
    /// The entry that is needed furthest in the future: a bound that no real cache can reach. Needs `capacity` in
    /// entries, and the `cache` model.
    Belady,
    /// New entries pass through a queue, and only a key that comes back after it left joins the main list.
    #[serde(rename = "2q")]
    TwoQueues,
    /// Keeps the entries whose last two uses were closest together. Needs `capacity` in entries.
    Lirs,
    /// A new entry displaces an old one only if its key has been used more often, as in Caffeine. Needs `capacity`
    /// in entries.
    #[serde(rename = "w-tinylfu")]
    WindowTinyLfu,
    /// The least recently used of a few entries picked by chance, as in Redis.
    #[serde(rename = "redis-lru")]
    RedisLru,
}

impl Eviction {
    pub fn needs_equal_entries(self) -> bool {
        matches!(self, Self::Arc | Self::Belady | Self::Lirs | Self::WindowTinyLfu)
    }
}

/// What a policy may know of a point.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Setup<'a> {
    pub workload: &'a Workload,
    pub seed: u64,
    pub eviction: Eviction,
    pub tuning: &'a Tuning,
    /// The capacity, in entries or in bytes.
    pub room: u64,
    /// The cache never holds more entries than this.
    pub most_slots: usize,
    pub write_policy: WritePolicy,
    pub lost_invalidations: f64,
}

impl Setup<'_> {
    /// An empty array with room for an item for each slot. Memory is taken before the run, where a refusal can be
    /// reported.
    pub fn by_slot<T>(&self) -> Result<Vec<T>, Problem> {
        memory::with_capacity(self.most_slots)
    }
}

/// The use that stores a new entry.
#[derive(Clone, Copy)]
pub struct Use {
    /// Grows with each use. In the `cache` model, it is the operation's place in the workload.
    pub index: usize,
    /// How much of the capacity the entry takes.
    pub weight: u64,
    /// When it expires.
    pub end: u64,
}

/// Keeps the order in which entries leave. A new entry brings `expect`, then `evict` until it fits, then `insert`.
pub(in crate::sim) trait Policy {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem>
    where
        Self: Sized;

    /// This key comes up soon: a chance to ask for the memory that is kept about it.
    fn prefetch(&self, _key: usize) {}

    /// This key is about to be stored.
    fn expect(&mut self, _key: u32) {}

    /// Chooses a victim and forgets it. The cache is not empty.
    fn evict(&mut self, entries: &Entries) -> Slot;

    fn insert(&mut self, slot: Slot, first: Use);

    /// The operation at `index` hit the entry or replaced its value.
    fn touch(&mut self, slot: Slot, index: usize);

    /// The entry got a new lifetime.
    fn renew(&mut self, _slot: Slot, _index: usize, _end: u64) {}

    /// A load that took time replaced the entry's value. That is no use, but it makes the entry recent.
    fn reload(&mut self, _slot: Slot, _index: usize) {}

    /// A write may have changed the entry's weight.
    fn reweigh(&mut self, _slot: Slot, _weight: u64) {}

    /// Forgets an entry that expired, or that a write dropped.
    fn remove(&mut self, slot: Slot);
}
