//! Decides which of the recorded sentences are held. Some reasons are sure. The others are doubts, each a rough chance
//! that the sentence is false, and they hold it when they add up to enough.

use super::lock::SentenceRecord;
use super::movement::Movement;
use super::nearby::nearby;
use super::reading::Statement;
use super::reasons::{Cause, Doubt, Reason};
use super::subject::Subject;
use super::then::{Tables, Then};
use super::{comparisons, own_numbers, relevance, ties, twins};
use crate::statements::sentences::Shape;

/// A false sentence costs a reader far more than a held one costs its author.
const ENOUGH: f64 = 0.03;
/// With claims, the author has said what matters, and expects other edits to flow through.
const ENOUGH_BESIDE_CLAIMS: f64 = 0.06;
/// A new seed tells the same story with other noise, so it takes more.
const ENOUGH_AFTER_NEW_SEED: f64 = 0.09;
/// A doubt below this is faint. An author who is asked about half a lesson accepts it unread, so faint doubts hold only
/// so many sentences: under a third of the lesson, or a few after a new seed.
const FAINT: f64 = 0.3;
const FAINT_AFTER_NEW_SEED: f64 = 0.55;
const FEW: usize = 5;
const MOST_REASONS: usize = 2;

/// What speaks against one sentence.
#[derive(Default)]
pub struct Case {
    /// None, if it isn't held.
    pub reasons: Vec<Reason>,
    /// Also where [`limit`] has let it go.
    pub was_in_doubt: bool,
    chance: f64,
    is_strong: bool,
    is_only_reseeded: bool,
}

pub fn case(subject: &Subject<'_>, statement: &Statement<'_>, record: &SentenceRecord, tables: &Tables) -> Case {
    // A claim that is written after an edit says nothing of the other sentences that the edit left behind.
    let claims = record.claims.min(subject.claims_beside(statement));
    let mut reasons = own_numbers::check(subject, statement, record);
    reasons.extend(twins::check(subject, record));
    let mut doubts = ties::broken(subject, statement, record);
    let then = Then::of(subject, statement, record, tables);
    if then.has_changed && statement.depends_on_others(claims) {
        reasons.extend(comparisons::lost_row(subject, statement, &then));
        let movement = Movement::of(subject, statement, nearby(subject, statement), &then);
        let weight = relevance::of_comparing(statement, claims);
        let of_words = comparisons::doubts(statement, claims, &movement);
        let of_numbers = [ties::unexplained, ties::of_edited_setting].map(|rule| rule(statement, record, &movement));
        for doubt in of_words.into_iter().chain(of_numbers.into_iter().flatten()) {
            doubts.push(Doubt { chance: doubt.chance * weight, ..doubt });
        }
    }
    let is_only_reseeded = then.is_only_reseeded(subject);
    let (enough, faint) = match is_only_reseeded {
        true => (ENOUGH_AFTER_NEW_SEED, FAINT_AFTER_NEW_SEED),
        false if claims.are_none() => (ENOUGH, FAINT),
        false => (ENOUGH_BESIDE_CLAIMS, FAINT),
    };
    let in_all = if reasons.is_empty() { doubts.iter().map(|doubt| doubt.chance).sum() } else { 1.0 };
    // The context takes no strong doubt back.
    let chance = if in_all < FAINT { in_all * relevance::of_context(subject, statement, claims) } else { in_all };
    let is_strong = chance >= faint;
    if chance >= enough {
        // The greatest doubt may be the wrong one, so the author is told of those that come near it too.
        doubts.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let least = if reasons.is_empty() { doubts[0].chance / 3.0 } else { faint };
        for doubt in doubts.into_iter().filter(|doubt| doubt.chance >= least.min(faint)) {
            let is_new = |known: &Reason| known.subject != doubt.reason.subject && known.shifts != doubt.reason.shifts;
            if reasons.iter().all(is_new) && (reasons.len() < MOST_REASONS || doubt.reason.cause == Cause::Typed) {
                reasons.push(doubt.reason);
            }
        }
    }
    Case { was_in_doubt: !reasons.is_empty(), reasons, chance, is_strong, is_only_reseeded }
}

/// Lets the faintest doubts go, if too many sentences would be held, and says so on the last that stays. `settled` is how
/// many the author has dealt with since the numbers changed. They count too, so that no second batch follows the first.
pub fn limit(subject: &Subject<'_>, cases: &mut [Case], settled: usize) {
    let mut held: Vec<&mut Case> = cases.iter_mut().filter(|case| !case.reasons.is_empty()).collect();
    let sentences = subject.statements.iter().filter(|statement| statement.shape == Shape::Prose).count();
    let is_only_reseeded = held.iter().any(|case| case.is_only_reseeded);
    let most = if is_only_reseeded { FEW } else { (sentences * 5 / 16).max(FEW) };
    held.sort_by(|a, b| b.is_strong.cmp(&a.is_strong).then(b.chance.total_cmp(&a.chance)));
    let kept = most.saturating_sub(settled).max(held.partition_point(|case| case.is_strong));
    if kept < held.len() {
        held[kept..].iter_mut().for_each(|case| case.reasons.clear());
        if let Some(last) = held[..kept].last_mut() {
            last.reasons.push(Reason::new(Cause::Many, "", []));
        }
    }
}
