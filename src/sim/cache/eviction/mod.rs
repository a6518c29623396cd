//! Eviction policies. A new one is a file here, a variant of [`Eviction`] and its line in `simulate`.

mod arc;
mod belady;
mod clock;
mod fifo;
mod ghosts;
mod heap;
mod lfu;
mod lru;
mod queues;
mod random;
mod s3fifo;
mod sieve;
mod ttl;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entries::{Entries, Slot};
use super::simulation::simulate;
use super::{Cache, Metrics};
use crate::sim::workload::Workload;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Eviction {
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
    /// entries.
    Belady,
}

impl Eviction {
    pub fn simulate(self, setup: &Setup<'_>) -> Metrics {
        match self {
            Self::Lru => simulate::<lru::Lru>(setup),
            Self::Fifo => simulate::<fifo::Fifo>(setup),
            Self::Random => simulate::<random::Random>(setup),
            Self::Ttl => simulate::<ttl::SoonestEnd>(setup),
            Self::Clock => simulate::<clock::Clock>(setup),
            Self::Lfu => simulate::<lfu::Lfu>(setup),
            Self::Sieve => simulate::<sieve::Sieve>(setup),
            Self::S3fifo => simulate::<s3fifo::S3Fifo>(setup),
            Self::Arc => simulate::<arc::Adaptive>(setup),
            Self::Belady => simulate::<belady::Belady>(setup),
        }
    }

    pub fn needs_equal_entries(self) -> bool {
        matches!(self, Self::Arc | Self::Belady)
    }
}

/// One point.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub cache: &'a Cache,
    pub workload: &'a Workload,
    pub seed: u64,
}

/// The use that stores a new entry.
#[derive(Clone, Copy)]
pub(super) struct Use {
    /// The operation's place in the workload.
    pub index: usize,
    /// How much of the capacity the entry takes.
    pub weight: u64,
    /// The tick at which it expires.
    pub end: u64,
}

/// Keeps the order in which entries leave. A new entry brings `expect`, then `evict` until it fits, then `insert`.
pub(super) trait Policy {
    fn new(setup: &Setup<'_>) -> Self;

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

    /// A write may have changed the entry's weight.
    fn reweigh(&mut self, _slot: Slot, _weight: u64) {}

    /// Forgets an entry that expired or was invalidated.
    fn remove(&mut self, slot: Slot);
}
