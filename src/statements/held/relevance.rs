//! How likely a sentence is to report these results, and not to explain something that would be true of any.

use super::lock::Claims;
use super::reading::Statement;
use super::subject::Subject;
use crate::statements::sentences::Shape;

/// The chance that it compares the numbers near it at all.
pub fn of_comparing(statement: &Statement<'_>, claims: Claims) -> f64 {
    // With claims, the author has said what the numbers must do, and the text between them mostly explains.
    let of_claims = match claims {
        Claims::Near => 0.0,
        Claims::Elsewhere => 0.5,
        Claims::None => 1.0,
    };
    let of_wording = if statement.comparisons.is_general { 0.6 } else { 1.0 };
    if statement.has_result() { 1.0 } else { of_claims * of_wording }
}

/// How much more often than others a doubt about such a sentence turns out right.
pub fn of_context(subject: &Subject<'_>, statement: &Statement<'_>, claims: Claims) -> f64 {
    let reports_too = |other: &Statement<'_>| other.place != statement.place && other.has_result();
    let signs = [
        (subject.around(statement, 0).iter().any(reports_too), 1.45),
        (statement.comparisons.is_about_the_run, 1.3),
        // Its own numbers follow the edit.
        (statement.has_result(), 0.75),
        (statement.shape != Shape::Prose, 0.6),
        (statement.comparisons.addresses_the_reader, 0.6),
    ];
    let of_signs: f64 = signs.into_iter().filter(|(is_there, _)| *is_there).map(|(_, factor)| factor).product();
    // A lesson explains first, and concludes last.
    let of_place = 0.7 + 0.7 * statement.place as f64 / subject.statements.len() as f64;
    // With claims, what looks like a report is guarded already.
    if claims.are_none() { of_signs * of_place } else { (of_signs * of_place).min(1.0) }
}
