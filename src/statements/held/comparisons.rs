//! The rule on words of comparison: each kind of word is put in doubt by its own kind of movement.

use super::amounts::Hedge;
use super::lock::Claims;
use super::movement::Movement;
use super::reading::Statement;
use super::reasons::{Cause, Doubt, Reason, Shift};
use super::subject::Subject;
use super::then::Then;
use crate::statements::phrase::Phrase;

/// Each weight is about the share of such sentences that turn out false when all that they may compare has changed.
pub fn doubts(statement: &Statement<'_>, claims: Claims, movement: &Movement<'_>) -> Vec<Doubt> {
    let (words, mut doubts) = (&statement.comparisons, Vec::new());
    let mut doubt = |finding, weight, cause, word| doubts.extend(movement.doubt(finding, weight, cause, word));
    let unsure = 1.0 - movement.certainty;
    if let Some(word) = &words.order {
        doubt(movement.turned(), 0.8, Cause::OrderNearby, word);
        doubt(movement.overtaken(), if words.is_superlative { 0.3 } else { 0.1 * unsure }, Cause::OrderNearby, word);
        // Where we can't tell what it compares, any large move may have turned that round.
        doubt(movement.shifted(), 0.06 * unsure, Cause::Proportions, word);
    }
    if let Some(word) = [&words.degree, &words.nearness, &words.majority].into_iter().flatten().next() {
        // Such words are loose, and a small shift leaves them true.
        let shifted = movement.shifted();
        let weight = 0.3 * shifted.share;
        doubt(shifted, weight, Cause::Proportions, word);
        doubt(movement.turned(), 0.25, Cause::OrderNearby, word);
    }
    if let Some(word) = &words.nearness {
        doubt(movement.widened(), 0.35, Cause::Proportions, word);
        // "A little above" is the first to turn round.
        doubt(movement.turned(), if words.order.is_some() { 0.3 } else { 0.0 }, Cause::OrderNearby, word);
    }
    if let Some(word) = &words.majority {
        doubt(movement.passed_half(), 0.4, Cause::Proportions, word);
    }
    if let Some(word) = statement.hint(claims).filter(|_| words.order.is_none()) {
        doubt(movement.turned(), 0.12, Cause::OrderNearby, word);
        doubt(movement.shifted(), 0.08 * unsure, Cause::Proportions, word);
    }
    if let Some(word) = &words.likeness {
        doubt(movement.untied(), 0.2, Cause::Proportions, word);
    }
    // "All" may say that some numbers are alike, unless the sentence goes on to give them.
    if let Some(word) = words.likeness.as_ref().or(words.totality.as_ref().filter(|_| !statement.has_result())) {
        doubt(movement.parted(), 0.35, Cause::Proportions, word);
    }
    if let Some(word) = words.totality.as_deref().or(words.any()) {
        doubt(movement.emptied(), if words.totality.is_some() { 0.25 } else { 0.08 }, Cause::Proportions, word);
    }
    let bound = statement.amounts.iter().find(|amount| matches!(amount.hedge, Hedge::Above | Hedge::Below));
    if let Some(word) = bound.map(|bound| bound.text.as_str()).or(words.any()).or(statement.hint(claims)) {
        doubt(movement.crossed(), if bound.is_some() { 0.5 } else { 0.25 }, Cause::OrderNearby, word);
        doubt(movement.passed_setting(), 0.16 * unsure, Cause::OrderNearby, word);
        doubt(movement.upset(), 0.05 * unsure, Cause::Proportions, word);
    }
    doubts
}

/// A row that the sentence names and compares, and that its table no longer has.
pub fn lost_row(subject: &Subject<'_>, statement: &Statement<'_>, then: &Then<'_>) -> Option<Reason> {
    let word = statement.comparisons.any()?;
    let has_all = |words: &[String], name: &Phrase| name.words.iter().all(|word| words.contains(word));
    then.tables.iter().find_map(|(table, earlier)| {
        let rows = &subject.tables[*table].rows;
        let is_gone = |name: &Phrase| !rows.iter().any(|row| has_all(&Phrase::new(&row.text).words, name));
        let mut names = earlier.record.rows.iter().map(|row| Phrase::new(row));
        let lost = names.find(|name| !name.is_empty() && has_all(&statement.names, name) && is_gone(name))?;
        let shift = Shift { label: String::new(), then: lost.text, now: "–".to_owned() };
        Some(Reason::new(Cause::OrderNearby, word, [shift]))
    })
}
