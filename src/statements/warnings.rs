//! `check`'s warning about a measured number that was typed into a template.

use std::sync::Arc;

use super::candidates::{Candidate, Kind, Rows};
use super::chance::{self, Likelihood};
use super::context::Nearness;
use super::matching::{Match, Matches};
use super::prose::{Mention, Prose, TypedIn};
use super::ranking::{Choice, rank};
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::lesson::{Lesson, Partials};
use crate::locale::Locale;
use crate::maps::{HashMap, HashSet};
use crate::results::Results;
use crate::template::{Node, walk};

/// Looks at the template, and at each partial that it includes.
pub fn report_typed(lesson: &Lesson, partials: &Partials, results: &Results, diagnostics: &mut Diagnostics) {
    for source in sources(lesson, partials) {
        report_in(source, &lesson.locale, results, diagnostics);
    }
}

/// A lesson's template, and each partial with prose that it includes, directly or not.
pub(super) fn sources<'a>(lesson: &'a Lesson, partials: &'a Partials) -> Vec<&'a Arc<Source>> {
    let (mut sources, mut met, mut pending) = (vec![&lesson.source], HashSet::default(), vec![&lesson.body]);
    while let Some(nodes) = pending.pop() {
        walk(nodes, &mut |node| {
            if let Some(name) = node.included_partial().filter(|name| met.insert(*name)) {
                pending.extend(partials.0.get(name).into_iter().flatten());
            }
            if let Node::Prose(prose) = node
                && sources.last().is_some_and(|last| !Arc::ptr_eq(last, prose.span.source()))
            {
                sources.push(prose.span.source());
            }
        });
    }
    sources
}

fn report_in(source: &Arc<Source>, locale: &Locale, results: &Results, diagnostics: &mut Diagnostics) {
    let prose = Prose::of_template(source.text(), locale);
    if prose.mentions.is_empty() {
        return;
    }
    let printouts = super::printouts(results, &prose);
    let matches = Matches::new(&prose, Some(results), &printouts);
    let mut settings = HashMap::default();
    for (index, (mention, choices)) in prose.mentions.iter().zip(rank(&prose, &matches)).enumerate() {
        let equals_setting = *settings.entry(matches.spelling(index)).or_insert_with(|| {
            matches.of(index).iter().flatten().any(|found| found.is_exact && !found.candidate.column.is_measured)
        });
        // A number that is also a setting was most likely typed as that. Backticks are how an author says "as typed".
        if equals_setting || chance::is_conventional(mention) || mention.place == TypedIn::InlineCode {
            continue;
        }
        let is_measurement = |choice: &&Choice<'_>| {
            choice.found.candidate.column.is_measured
                && (has_telling_digits(mention, choice.found, &matches.rows)
                    || is_named(mention, choice, matches.candidate_count))
        };
        if let Some(choice) = choices.iter().find(is_measurement) {
            let problem = Problem::new(format!("`{}` looks like a measured number, typed by hand", mention.text));
            let warning = problem
                .hint(advice(mention, &choice.found.candidate, &matches.rows))
                .at(&source.span(mention.range.clone()));
            diagnostics.push(warning.with_severity(Severity::Warning));
        }
    }
}

fn has_telling_digits(mention: &Mention, found: &Match<'_>, rows: &Rows) -> bool {
    let (typed, column) = (&mention.number, &found.candidate.column);
    let needed = match column.kind {
        Kind::Value if found.is_exact && (typed.percent || typed.decimals > 0) && !mention.place.is_code() => 2,
        // Prose seldom has a reason of its own to spell out "twenty-three".
        _ if typed.in_words && found.is_exact && column.length < 100 && typed.value() > 12.0 => 2,
        _ if found.candidate.row_id.is_some_and(|row_id| rows.has_value(row_id)) => 3,
        // Among more numbers, more digits agree by chance.
        _ => 3.max(column.length.ilog10() as usize + 2),
    };
    typed.significant_digits() >= needed
}

/// Whether the word beside a short number says that it is this one. Up to two, a count is too often just a word.
fn is_named(mention: &Mention, choice: &Choice<'_>, candidate_count: usize) -> bool {
    let is_quoted = mention.number.in_words || mention.place == TypedIn::Output;
    is_quoted
        && mention.number.value().abs() > 2.0
        && choice.found.is_exact
        && choice.column.nearest == Nearness::Beside
        && chance::judge(mention, choice, candidate_count) == Likelihood::Meant
}

fn advice(mention: &Mention, candidate: &Candidate<'_>, rows: &Rows) -> String {
    let Some((_, call)) = candidate.calls("", rows).into_iter().next() else {
        let expression = candidate.expression("", rows).map(|expression| format!(" as \"= {expression}\""));
        return format!(
            "name it in [values]{}, or show the whole output with {{{{output}}}}",
            expression.unwrap_or_default()
        );
    };
    let tag = match mention.place {
        _ if candidate.column.kind == Kind::Table => call,
        _ if mention.number.in_words => super::with_helper("words", &call),
        TypedIn::SourceCode => super::with_helper("plain", &call),
        _ => call,
    };
    let whole_table = if mention.place == TypedIn::Output { ", or a whole table with style=\"text\"" } else { "" };
    format!("write {{{{{tag}}}}}{whole_table}, so that it follows the experiment")
}
