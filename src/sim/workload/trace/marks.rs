//! Finds where a text may have to be split.

/// The places of the bytes that can matter to splitting: the delimiter, and all up to `"`, which takes in line ends
/// and blanks. They are found 64 bytes at a time, with no branch for each byte.
pub(super) struct Marks<'a> {
    text: &'a [u8],
    delimiter: u8,
    block_start: usize,
    /// A bit for each mark of the block that is still to come.
    bits: u64,
}

impl<'a> Marks<'a> {
    const BLOCK: usize = 64;

    pub fn new(text: &'a [u8], delimiter: u8) -> Self {
        let mut marks = Self { text, delimiter, block_start: 0, bits: 0 };
        marks.skip_to(0);
        marks
    }

    #[inline(always)]
    pub fn skip_to(&mut self, place: usize) {
        let rest = &self.text[place..];
        self.block_start = place;
        self.bits = match rest.first_chunk() {
            Some(block) => self.bits_of(block),
            None => self.bits_of(&std::array::from_fn(|index| rest.get(index).copied().unwrap_or(u8::MAX))),
        };
    }

    #[inline(always)]
    fn bits_of(&self, block: &[u8; Marks::BLOCK]) -> u64 {
        // Multiplying by this gathers the low bit of each of a word's bytes in its top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let mut flags = [0; Self::BLOCK];
        for (flag, byte) in flags.iter_mut().zip(block) {
            *flag = u8::from(*byte <= b'"') | u8::from(*byte == self.delimiter);
        }
        let mut bits = 0;
        for (index, word) in flags.as_chunks().0.iter().enumerate() {
            bits |= (u64::from_le_bytes(*word).wrapping_mul(GATHER) >> 56) << (8 * index);
        }
        bits
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            if self.block_start + Self::BLOCK >= self.text.len() {
                return None;
            }
            self.skip_to(self.block_start + Self::BLOCK);
        }
        let place = self.block_start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(place)
    }
}
