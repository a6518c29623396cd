//! Lost invalidations.

use super::eviction::Setup;
use crate::sim::rng::{Generator, Rng, Stream};

/// Which invalidations are lost. There is a draw for every write, cached or not, so that every row of a grid loses
/// the same ones.
pub(super) struct Losses {
    rng: Rng,
    chance: f64,
}

impl Losses {
    pub fn new(setup: &Setup<'_>) -> Self {
        Self {
            rng: Rng::new(Generator::Default, setup.seed, Stream::LostInvalidations),
            chance: setup.lost_invalidations,
        }
    }

    pub fn next_is_lost(&mut self) -> bool {
        self.rng.draw() < self.chance
    }
}
