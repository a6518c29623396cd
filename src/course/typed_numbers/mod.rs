//! Matches numbers that were typed by hand with those that were measured: for `check`, `audit` and `adopt`.
//!
//! [`Prose`] finds the typed numbers, [`Matches`] the candidates that equal each, [`rank`] orders those by the words
//! around, and [`judge`] says whether the best is more than chance.

mod candidates;
mod chance;
mod context;
mod markdown;
mod matching;
mod naming;
mod phrase;
mod picking;
mod printout;
mod prose;
mod ranking;
mod warnings;

pub use candidates::{Candidate, Kind, Rows};
pub use chance::{Likelihood, judge};
pub use context::{Context, Nearness, neighbours};
pub use markdown::is_output_label;
pub use matching::{Match, Matches};
pub use naming::{Names, toml_key, wishes};
pub use phrase::are_alike;
pub use printout::Printout;
pub use prose::{Mention, Place, Prose};
pub use ranking::{Choice, rank};
pub use warnings::report;

use crate::results::Results;

/// What each of an experiment's programs printed.
pub fn printouts<'a>(results: &'a Results, prose: &Prose) -> Vec<Printout<'a>> {
    let mut printouts = Vec::new();
    for (name, value) in &results.named {
        if let crate::expr::Value::Text(text) = value
            && text.contains('\n')
        {
            printouts.push(Printout::new(name, text, prose.numbers()));
        }
    }
    printouts
}

/// The inside of a tag that hands a number to a helper.
pub fn with_helper(helper: &str, call: &str) -> String {
    if call.starts_with("cell ") { format!("{helper} ({call})") } else { format!("{helper} {call}") }
}
