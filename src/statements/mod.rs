//! What a sentence says: its numbers, typed or measured, and its words of comparison. `check`, `audit`, `adopt` and
//! `review` all ask it.
//!
//! [`Prose`] finds the typed numbers, [`Matches`] the candidates that equal each, [`rank`] orders those by the words
//! around, and [`judge`] says whether the best is more than chance.

mod candidates;
mod chance;
mod changed;
mod constants;
mod context;
mod held;
mod markdown;
mod matching;
mod naming;
mod phrase;
mod picking;
mod printout;
mod prose;
mod ranking;
mod sentences;
mod walk;
mod warnings;

pub use candidates::{Candidate, Given, Kind};
pub use chance::{Likelihood, is_conventional, is_year, judge, surplus};
pub use changed::{Changed, changed, texts_in};
pub use constants::{Constant, constants, whole_numbers_in_texts};
pub use held::{Amount, AmountForm, Explanation, Hedge, Pairing, amounts_of, explain_typed};
pub use held::{Examined, Held, Lock, Memory, Shift, Verdict, examine, in_language, places_in_translation};
pub use markdown::is_output_label;
pub use matching::Matches;
pub use naming::{Names, toml_key, wishes};
pub use phrase::{Phrase, are_alike};
pub use printout::Printout;
pub use prose::{Mention, Prose, TypedIn};
pub use ranking::{Choice, rank};
pub use warnings::report_typed;

use crate::results::Results;

/// What each of an experiment's programs printed.
pub fn printouts<'a>(results: &'a Results, prose: &Prose) -> Vec<Printout<'a>> {
    let mut printouts = Vec::new();
    for program in results.experiment.programs.keys() {
        printouts.extend(results.output(program).map(|text| Printout::new(program, text, prose.numbers())));
    }
    printouts
}

/// The inside of a tag that hands a number to a helper.
pub fn with_helper(helper: &str, call: &str) -> String {
    if call.starts_with("cell ") { format!("{helper} ({call})") } else { format!("{helper} {call}") }
}
