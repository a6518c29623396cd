//! Whether numbers have moved enough to put a word of comparison in doubt.
//!
//! Distances are logarithms of ratios, so 0.1 is about a tenth. Counts get more room, since another random seed moves
//! a count of `n` by about its square root.

use super::reading::Comparisons;
use super::reasons::Cause;

/// Two numbers nearer than this are alike.
const ALIKE: f64 = 0.1;
/// A proportion has moved a good deal if it has moved by this much, and by this share of what it was.
const GOOD_DEAL: f64 = 0.15;
const GOOD_SHARE: f64 = 0.45;
/// A number that is compared with no other has moved a good deal at about two and a half times.
const GOOD_DEAL_ALONE: f64 = 0.9;

/// One number, then and now.
#[derive(Debug, Clone, Copy)]
pub struct Moved {
    pub then: f64,
    pub now: f64,
    /// The most that it can be, if it is a share: 1 or 100.
    pub whole: Option<f64>,
}

/// How surely a sentence is about some numbers. The less surely, the further they may move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// It points to these and no others.
    Exact,
    /// It quotes or names some of their table or paragraph.
    Near,
    /// It only stands near them, and may well explain something else.
    Loose,
}

impl Aim {
    /// A move by less than this is taken for noise.
    fn noise(self) -> f64 {
        match self {
            Self::Exact => 0.0,
            Self::Near => 0.05,
            Self::Loose => 0.3,
        }
    }
}

/// What puts a sentence in doubt, and which of its words.
pub type Doubt<'a> = Option<(Cause, &'a str)>;

pub fn of_pair(words: &Comparisons, a: Moved, b: Moved, aim: Aim) -> Doubt<'_> {
    let whole = a.whole.and(b.whole);
    // Between small counts, such as 0 and 1, a ratio says little.
    let are_counts = [a.then, a.now, b.then, b.now].iter().all(|number| *number >= 0.0 && number.fract() == 0.0);
    let padding = if are_counts && aim != Aim::Exact { 3.0 } else { 0.0 };
    let [then, now] = [(a.then, b.then), (a.now, b.now)].map(|(a, b)| distance(a + padding, b + padding, whole));
    let noise = if aim == Aim::Exact { 0.0 } else { aim.noise() + chance(a.then).max(chance(b.then)) };
    let moved = (now - then).abs();

    let has_flipped = a.then.total_cmp(&b.then) != a.now.total_cmp(&b.now);
    // A sentence that ranks many numbers says nothing of two that were equal.
    let was_ranked = match aim {
        Aim::Exact => true,
        Aim::Near => then != 0.0,
        Aim::Loose => then != 0.0 && now != 0.0,
    };
    // A ranking that is reported is wrong however narrowly it has turned.
    let is_clear = aim != Aim::Loose || moved >= noise;
    if let Some(word) = words.order.as_deref().filter(|_| has_flipped && was_ranked && is_clear) {
        return Some((Cause::OrderNearby, word));
    }
    let has_parted = then.abs() < ALIKE && now.abs() > then.abs() + ALIKE + noise;
    let was_equal = aim != Aim::Loose && then == 0.0 && has_flipped;
    if let Some(word) = words.likeness.as_deref().filter(|_| has_parted || was_equal) {
        return Some((Cause::Proportions, word));
    }
    let has_moved = moved > GOOD_DEAL.max(GOOD_SHARE * then.abs()) + noise;
    words.degree.as_deref().filter(|_| has_moved).map(|word| (Cause::Proportions, word))
}

/// With [`Aim::Exact`], the sentence means this number and has none to compare it with.
pub fn of_one(words: &Comparisons, number: Moved, aim: Aim) -> Doubt<'_> {
    let Moved { then, now, whole } = number;
    let was_total = then == 0.0 || Some(then) == whole;
    if let Some(word) = words.totality.as_deref().filter(|_| was_total && then != now && aim != Aim::Loose) {
        return Some((Cause::Proportions, word));
    }
    if let Some(word) = words.order.as_deref().filter(|_| then * now < 0.0) {
        return Some((Cause::OrderNearby, word));
    }
    let has_moved = distance(now, then, whole).abs() > GOOD_DEAL_ALONE + chance(then);
    words.degree.as_deref().filter(|_| aim == Aim::Exact && has_moved).map(|word| (Cause::Proportions, word))
}

/// How far `a` is above `b`. Shares near the whole are told apart by what they lack: 99% is far from 90%.
fn distance(a: f64, b: f64, whole: Option<f64>) -> f64 {
    // Keeps the distance to zero finite: about 4.6.
    const FLOOR: f64 = 0.01;
    let apart = |a: f64, b: f64| {
        let size = a.abs().max(b.abs());
        if size == 0.0 { 0.0 } else { -(a - b).signum() * libm::log((1.0 - (a - b).abs() / size).max(FLOOR)) }
    };
    match whole {
        Some(whole) if a.min(b) > whole / 2.0 => apart(whole - b + whole * FLOOR, whole - a + whole * FLOOR),
        _ => apart(a, b),
    }
}

/// How far another seed may move a number, if it is a count.
fn chance(number: f64) -> f64 {
    const MOST: f64 = 0.25;
    if number.fract() == 0.0 { (2.0 / number.abs().sqrt()).min(MOST) } else { 0.0 }
}
