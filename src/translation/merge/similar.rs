//! Finds the text that a reworded one came from, without comparing it with all of them.

use std::cmp::Reverse;

use crate::maps::HashMap;

/// Texts are alike when they share this much of their trigrams (Dice's coefficient).
const LEAST_LIKENESS: f64 = 0.5;
/// A search reads this many places in the index, rarest trigrams first, and compares the texts seen most.
const MOST_READ: usize = 1000;
const MOST_COMPARED: usize = 8;

/// A hash of three letters. Two that collide only make texts look a little more alike.
type Trigram = u32;

#[derive(Default)]
pub(super) struct Similar<'a> {
    texts: Vec<(usize, &'a str)>,
    /// For each trigram, the places in `texts` of those that have it.
    holders: HashMap<Trigram, Vec<u32>>,
}

impl<'a> Similar<'a> {
    pub fn add(&mut self, id: usize, text: &'a str) {
        for trigram in trigrams(text) {
            let holders = self.holders.entry(trigram).or_default();
            // No search reads further.
            if holders.len() < MOST_READ {
                holders.push(self.texts.len() as u32);
            }
        }
        self.texts.push((id, text));
    }

    /// The id of the text most like `text`, if any is alike. Of equals, it is the one added first.
    pub fn nearest(&self, text: &str) -> Option<usize> {
        let wanted = trigrams(text);
        let mut holders: Vec<&Vec<u32>> = wanted.iter().filter_map(|trigram| self.holders.get(trigram)).collect();
        holders.sort_by_key(|texts| texts.len());
        let mut seen: Vec<u32> = holders.into_iter().flatten().copied().take(MOST_READ).collect();
        seen.sort_unstable();
        let mut votes: Vec<&[u32]> = seen.chunk_by(|a, b| a == b).collect();
        votes.sort_by_key(|votes| Reverse(votes.len()));
        let likeness = |at: usize| {
            let other = &trigrams(self.texts[at].1);
            let (few, many) = if other.len() < wanted.len() { (other, &wanted) } else { (&wanted, other) };
            let shared = few.iter().filter(|trigram| many.binary_search(trigram).is_ok()).count();
            2.0 * shared as f64 / (wanted.len() + other.len()) as f64
        };
        let compared = votes.iter().take(MOST_COMPARED).map(|votes| (likeness(votes[0] as usize), votes[0] as usize));
        let (likeness, at) = compared.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))?;
        (likeness >= LEAST_LIKENESS).then_some(self.texts[at].0)
    }
}

/// Sorted, and each once.
fn trigrams(text: &str) -> Vec<Trigram> {
    let letters: Vec<u32> = format!("  {} ", text.to_lowercase()).chars().map(u32::from).collect();
    let mut trigrams: Vec<Trigram> =
        letters.windows(3).map(|three| three[0].rotate_left(22) ^ three[1].rotate_left(11) ^ three[2]).collect();
    trigrams.sort_unstable();
    trigrams.dedup();
    trigrams
}
