//! Whether a typed number equals a measured one for a reason, or by chance.
//!
//! Evidence is counted in digits: a number of four significant digits is enough by itself, and words and neighbours
//! make up for the digits that a shorter one lacks.

use super::candidates::Kind;
use super::context::Nearness;
use super::prose::{Mention, TypedIn};
use super::ranking::Choice;

const ENOUGH: f64 = 4.0;
/// Percentages that prose names for their own sake, as confidence levels and percentiles.
const CONVENTIONAL_LEVELS: [f64; 4] = [95.0, 99.0, 99.9, 99.99];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    Chance,
    /// Worth a look, but not enough to act on.
    Possible,
    Meant,
}

impl Likelihood {
    pub fn of(surplus: f64) -> Self {
        if surplus >= 0.0 {
            Self::Meant
        } else if surplus >= -1.0 {
            Self::Possible
        } else {
            Self::Chance
        }
    }
}

/// `candidate_count` is how many numbers there were to choose from.
pub fn judge(mention: &Mention, choice: &Choice<'_>, candidate_count: usize) -> Likelihood {
    Likelihood::of(surplus(mention, choice, candidate_count))
}

/// How many digits of evidence there are beyond those that are needed. It is negative where some are lacking.
pub fn surplus(mention: &Mention, choice: &Choice<'_>, candidate_count: usize) -> f64 {
    // Among more numbers, more digits agree by chance.
    let needed = ENOUGH + (libm::log10(candidate_count as f64) - 3.5).max(0.0);
    let is_rare = mention.number.significant_digits() >= 3 && candidate_count <= 300 && !is_year(mention);
    let evidence = of_digits(mention, choice) + of_column(choice) + of_row(choice) + if is_rare { 1.0 } else { 0.0 };
    evidence - needed
}

pub fn is_conventional(mention: &Mention) -> bool {
    mention.number.percent && CONVENTIONAL_LEVELS.contains(&mention.number.value())
}

pub fn is_year(mention: &Mention) -> bool {
    !mention.place.is_row() && mention.text.len() == 4 && (1900.0..2100.0).contains(&mention.number.value())
}

fn of_digits(mention: &Mention, choice: &Choice<'_>) -> f64 {
    let typed = &mention.number;
    if is_year(mention) {
        return 1.5;
    }
    if mention.numbers_a_part {
        return -3.0;
    }
    let mut evidence = typed.significant_digits().max(1) as f64;
    let is_share = typed.percent && !is_conventional(mention);
    if typed.quantity().abs() >= 1000.0 || typed.decimals > 0 || is_share {
        evidence += 1.0;
    }
    let (found, column) = (choice.found, &choice.found.candidate.column);
    // `92%` may be a 92 that was printed with no sign, and `12` a rounded 11.6, but many more numbers may.
    let lacks_sign = typed.percent && found.is_rescaled && !column.has_percent_sign;
    let is_rounded_to_whole = !found.is_exact && !typed.percent && typed.decimals == 0 && typed.scale == 0;
    if lacks_sign || is_rounded_to_whole {
        evidence -= 1.0;
    }
    // "One" is an article or a pronoun far more often than a count.
    if typed.in_words && typed.value() == 1.0 {
        evidence -= 0.5;
    }
    // A program's constants are its input, and only equal what it prints.
    if mention.place == TypedIn::SourceCode && typed.significant_digits() < 3 {
        evidence -= 3.0;
    }
    evidence
}

fn of_column(choice: &Choice<'_>) -> f64 {
    if choice.column.nearest == Nearness::Beside {
        2.0
    } else if choice.column.farthest >= Nearness::Paragraph {
        1.5
    } else if choice.column.nearest >= Nearness::Sentence || choice.title.nearest == Nearness::Beside {
        1.0
    } else {
        0.0
    }
}

fn of_row(choice: &Choice<'_>) -> f64 {
    let has_own_name = matches!(choice.found.candidate.column.kind, Kind::Value | Kind::Param);
    let is_key = choice.found.candidate.column.is_axis;
    if choice.row.farthest >= Nearness::Sentence {
        1.5
    } else if choice.row_support >= 0.4 || choice.row.nearest >= Nearness::Paragraph {
        1.0
    } else if has_own_name || is_key || !choice.needs_row {
        // There is no row that the sentence could have named.
        1.0
    } else {
        0.0
    }
}
