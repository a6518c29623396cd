//! Whether numbers have moved enough to put a word of comparison in doubt.
//!
//! Distances are logarithms of ratios, so 0.1 is about a tenth. Counts get more room, since another random seed moves
//! a count of `n` by about its square root.

use super::reading::Comparisons;
use super::reasons::Cause;

/// Two numbers nearer than this are alike.
const ALIKE: f64 = 0.1;
/// A change of order by less than this is taken for noise, unless the sentence points to both numbers.
const NOISE: f64 = 0.05;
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

/// What puts a sentence in doubt, and which of its words.
pub type Doubt<'a> = Option<(Cause, &'a str)>;

/// `is_explicit` says that the sentence itself points to both numbers.
pub fn of_pair(words: &Comparisons, a: Moved, b: Moved, is_explicit: bool) -> Doubt<'_> {
    let whole = a.whole.and(b.whole);
    let (then, now) = (distance(a.then, b.then, whole), distance(a.now, b.now, whole));
    let chance = chance(a.then).max(chance(b.then));
    let moved = (now - then).abs();

    let has_flipped = a.then.total_cmp(&b.then) != a.now.total_cmp(&b.now);
    if let Some(word) = words.order.as_deref()
        && has_flipped
        && (is_explicit || moved > NOISE + chance)
    {
        return Some((Cause::OrderNearby, word));
    }
    let has_parted = then.abs() < ALIKE && now.abs() > then.abs() + ALIKE + chance;
    let was_explicitly_equal = is_explicit && then == 0.0 && has_flipped;
    if let Some(word) = words.likeness.as_deref().filter(|_| has_parted || was_explicitly_equal) {
        return Some((Cause::Proportions, word));
    }
    let has_moved = moved > GOOD_DEAL.max(GOOD_SHARE * then.abs()) + chance;
    words.degree.as_deref().filter(|_| has_moved).map(|word| (Cause::Proportions, word))
}

/// `is_alone` says that the sentence means this number, and has none to compare it with.
pub fn of_one(words: &Comparisons, number: Moved, is_alone: bool) -> Doubt<'_> {
    let Moved { then, now, whole } = number;
    let is_total = |number: f64| number == 0.0 || Some(number) == whole;
    if let Some(word) = words.totality.as_deref().filter(|_| is_total(then) && then != now) {
        return Some((Cause::Proportions, word));
    }
    if let Some(word) = words.order.as_deref().filter(|_| then * now < 0.0) {
        return Some((Cause::OrderNearby, word));
    }
    let has_moved = distance(now, then, whole).abs() > GOOD_DEAL_ALONE + chance(then);
    words.degree.as_deref().filter(|_| is_alone && has_moved).map(|word| (Cause::Proportions, word))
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
    const MOST: f64 = 0.4;
    if number.fract() == 0.0 { (2.0 / number.abs().sqrt()).min(MOST) } else { 0.0 }
}
