//! TinyLFU's estimate of how often each key was used lately: a count-min sketch of 4-bit counters that age.

use prefetch_index::prefetch_index;

use crate::diagnostic::Problem;
use crate::sim::workload::memory;

const MAX_COUNT: u8 = 15;
const COUNTERS_PER_ENTRY: usize = 16;
/// All counters are halved after this many counted uses for each entry of the cache.
const USES_PER_ENTRY: usize = 10;
/// Odd, with well-mixed bits. Each picks one of a key's counters.
const MULTIPLIERS: [u64; 4] =
    [0x9E37_79B9_7F4A_7C15, 0xC2B2_AE3D_27D4_EB4F, 0xD6E8_FEB8_6659_FD93, 0xA076_1D64_78BD_642F];

pub struct Sketch {
    /// A byte each. Their number is a power of two.
    counters: Vec<u8>,
    uses: usize,
    uses_to_age: usize,
}

impl Sketch {
    pub fn new(entries: usize) -> Result<Self, Problem> {
        let counters = memory::filled(0, entries.next_power_of_two() * COUNTERS_PER_ENTRY)?;
        Ok(Self { counters, uses: 0, uses_to_age: entries * USES_PER_ENTRY })
    }

    fn places(&self, key: u32) -> [usize; 4] {
        // Keys are numbered in a row, so they are scrambled first.
        let scrambled = (u64::from(key) + 1).wrapping_mul(MULTIPLIERS[0]);
        let scrambled = scrambled ^ (scrambled >> 32);
        let unused_bits = u64::BITS - self.counters.len().ilog2();
        MULTIPLIERS.map(|multiplier| (scrambled.wrapping_mul(multiplier) >> unused_bits) as usize)
    }

    pub fn prefetch(&self, key: u32) {
        self.places(key).into_iter().for_each(|place| prefetch_index(&self.counters, place));
    }

    /// Other keys can share a counter, so the lowest of the key's is the closest.
    pub fn estimate(&self, key: u32) -> u8 {
        self.places(key).into_iter().fold(MAX_COUNT, |lowest, place| lowest.min(self.counters[place]))
    }

    pub fn count(&mut self, key: u32) {
        let mut has_grown = false;
        for place in self.places(key) {
            if self.counters[place] < MAX_COUNT {
                self.counters[place] += 1;
                has_grown = true;
            }
        }
        self.uses += usize::from(has_grown);
        if self.uses >= self.uses_to_age {
            self.counters.iter_mut().for_each(|counter| *counter /= 2);
            self.uses /= 2;
        }
    }
}
