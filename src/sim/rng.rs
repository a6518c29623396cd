//! Random numbers. Their output is part of every committed figure, so it never changes.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Generator {
    /// xoshiro256++, a sound and fast generator. Use it for all new work.
    #[default]
    Default,
    /// A small 32-bit generator, common in JavaScript programs.
    Mulberry32,
    /// A linear congruential generator rounded as in JavaScript. It soon repeats itself, so use it only to
    /// reproduce published figures.
    LcgF64,
}

/// What draws are used for. Under one seed, the streams of the default generator never overlap.
#[derive(Debug, Clone, Copy)]
pub enum Stream {
    Keys = 0,
    Mixing = 1,
    Eviction = 2,
    LostInvalidations = 3,
    Arrivals = 4,
    LoadTimes = 5,
    Jitter = 6,
    EarlyRefresh = 7,
}

#[derive(Debug, Clone)]
pub enum Rng {
    Xoshiro(Xoshiro256PlusPlus),
    Mulberry32(u32),
    LcgF64(f64),
}

impl Rng {
    pub fn new(generator: Generator, seed: u64, stream: Stream) -> Self {
        match generator {
            Generator::Default => {
                let mut state = Xoshiro256PlusPlus::seed_from_u64(seed);
                (0..stream as u8).for_each(|_| state.jump());
                Self::Xoshiro(state)
            }
            Generator::Mulberry32 => Self::Mulberry32(seed as u32),
            Generator::LcgF64 => Self::LcgF64(seed as f64),
        }
    }

    /// A number in [0, 1).
    #[inline]
    pub fn draw(&mut self) -> f64 {
        match self {
            Self::Xoshiro(state) => (state.next_u64() >> 11) as f64 / (1u64 << 53) as f64,
            Self::Mulberry32(state) => {
                *state = state.wrapping_add(0x6D2B_79F5);
                let mut mixed = (*state ^ (*state >> 15)).wrapping_mul(*state | 1);
                mixed ^= mixed.wrapping_add((mixed ^ (mixed >> 7)).wrapping_mul(mixed | 61));
                f64::from(mixed ^ (mixed >> 14)) / (1u64 << 32) as f64
            }
            Self::LcgF64(state) => {
                const MODULUS: f64 = (1u64 << 31) as f64;
                // The product passes 2^53 and is rounded. Published figures depend on that rounding.
                let turns = (*state * 1_103_515_245.0 + 12_345.0) / MODULUS;
                let fraction = turns - turns.floor();
                *state = fraction * MODULUS;
                fraction
            }
        }
    }

    /// A draw from the exponential distribution whose mean is 1.
    #[inline]
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.draw())
    }

    /// One of `0..count`.
    #[inline]
    pub fn pick(&mut self, count: u64) -> u64 {
        (self.draw() * count as f64) as u64
    }
}
