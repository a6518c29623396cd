//! Random eviction: every entry is equally likely to leave.

use super::sample::Sampler;
use super::{Entries, Policy, Setup, Slot, Use};
use crate::diagnostic::Problem;

pub struct Random(Sampler);

impl Policy for Random {
    fn new(setup: &Setup<'_>) -> Result<Self, Problem> {
        Ok(Self(Sampler::new(setup)?))
    }

    fn evict(&mut self, _: &Entries) -> Slot {
        let slot = self.0.pick();
        self.0.remove(slot);
        slot
    }

    fn insert(&mut self, slot: Slot, _: Use) {
        self.0.add(slot);
    }

    fn touch(&mut self, _: Slot, _: usize) {}

    fn remove(&mut self, slot: Slot) {
        self.0.remove(slot);
    }
}
