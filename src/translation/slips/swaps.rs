//! Statements that have changed places, so that a claim guards the wrong one.
//!
//! No tool can read the words. But tags, names and lengths carry over into any language, and give most swaps away.

use super::Slip;
use crate::diagnostic::Problem;
use crate::maps::HashSet;
use crate::translation::progress::is_written_without_spaces;
use crate::translation::tags::{Side, Sides};

const WAIVER: &str = "ignore-swap";
/// Claims are compared in pairs.
const MOST_CLAIMS: usize = 16;
/// A statement is the longer one if it has this many times the other's letters, and this many more.
const LONGER: (f64, usize) = (1.5, 8);

/// One side of a block, in the source and in the translation.
#[derive(Clone, Copy)]
struct Statement<'a> {
    source: &'a Side,
    translation: &'a Side,
}

pub(in crate::translation) fn swapped(wanted: &Sides, given: &Sides) -> Vec<Slip> {
    let mut claims = Vec::new();
    let mut problems = Vec::new();
    for (block, source) in wanted {
        let Some(translation) = given.get(block) else { continue };
        let [body, otherwise] = [0, 1].map(|side| Statement { source: &source[side], translation: &translation[side] });
        if otherwise.source.has_content && (look_swapped(body, otherwise) || has_lost_own_tags(body, otherwise)) {
            let problem = Problem::new(format!("the two sides of {block} seem to have changed places"));
            problems.push(problem.hint("the words before `{{else}}` are shown when it is true, as in the source"));
        }
        if block.starts_with("{{#claim ") && claims.len() < MOST_CLAIMS {
            claims.push((block.trim_end_matches("…{{else}}"), body));
        }
    }
    for (place, (one_name, one)) in claims.iter().enumerate() {
        for (other_name, other) in &claims[place + 1..] {
            if has_tag_of(*one, *other) || has_tag_of(*other, *one) || look_swapped(*one, *other) {
                let problem = Problem::new(format!("{one_name} and {other_name} seem to have changed places"));
                problems
                    .push(problem.hint("keep each claim around the statement and the tags that it has in the source"));
            }
        }
    }
    problems.into_iter().map(|problem| Slip::new(problem).unless(WAIVER)).collect()
}

/// Whether `one` has taken over a tag that only `other` had.
fn has_tag_of(one: Statement<'_>, other: Statement<'_>) -> bool {
    let lost = &tag_set(other.source) - &tag_set(other.translation);
    let gained = &tag_set(one.translation) - &tag_set(one.source);
    !lost.is_disjoint(&gained)
}

/// Whether a tag that only one side had now stands outside both, where it is shown either way.
fn has_lost_own_tags(one: Statement<'_>, other: Statement<'_>) -> bool {
    let own = &tag_set(one.source) ^ &tag_set(other.source);
    !own.is_subset(&(&tag_set(one.translation) | &tag_set(other.translation)))
}

fn tag_set(side: &Side) -> HashSet<&str> {
    side.tags.iter().map(String::as_str).collect()
}

fn look_swapped(one: Statement<'_>, other: Statement<'_>) -> bool {
    // As in "a beats b" and "b beats a".
    if one.source.tags != other.source.tags
        && one.translation.tags == other.source.tags
        && other.translation.tags == one.source.tags
    {
        return true;
    }
    let (mut stayed, mut moved) = (0, 0);
    let (of_one, of_other) = (names(one.source), names(other.source));
    for (statement, own, rival) in [(one, &of_one, &of_other), (other, &of_other, &of_one)] {
        for name in names(statement.translation) {
            stayed += usize::from(own.contains(name) && !rival.contains(name));
            moved += usize::from(rival.contains(name) && !own.contains(name));
        }
    }
    if stayed + moved > 0 {
        return stayed == 0;
    }
    let reversed = |long: Statement<'_>, short: Statement<'_>| {
        is_longer(long.source, short.source) && is_longer(short.translation, long.translation)
    };
    reversed(one, other) || reversed(other, one)
}

/// Words such as LRU, Redis and p99, which are seldom translated.
fn names(side: &Side) -> HashSet<&str> {
    let words = side.words.split(|c: char| !c.is_alphanumeric() || is_written_without_spaces(c));
    words.filter(|word| word.len() > 2 && word.contains(|c: char| c.is_uppercase() || c.is_numeric())).collect()
}

fn is_longer(one: &Side, other: &Side) -> bool {
    // A Chinese or Japanese letter says about as much as three others.
    let length = |side: &Side| -> usize {
        let letters = side.words.chars().filter(|c| c.is_alphabetic());
        letters.map(|letter| if is_written_without_spaces(letter) { 3 } else { 1 }).sum()
    };
    let (one, other) = (length(one), length(other));
    one as f64 >= other as f64 * LONGER.0 && one >= other + LONGER.1
}
