//! `audit`: says which measured number each typed one is.

use std::path::Path;

use serde::Serialize;

use super::lesson_file::read_lesson;
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::locale::Locale;
use crate::project::{Project, RunOptions};
use crate::results::Results;
use crate::statements::{
    self, Choice, Kind, Likelihood, Matches, Mention, Names, Prose, TypedIn, judge, rank, wishes, with_helper,
};

/// As large as a generated lesson can be.
const MAX_LESSON_MIB: u64 = 64;
const MOST_SUGGESTED: usize = 3;

/// What `audit` found. Its fields are those of the JSON.
#[derive(Serialize)]
pub struct Audit {
    pub file: String,
    pub language: String,
    pub numbers: Vec<Finding>,
    pub unmatched: usize,
}

#[derive(Serialize)]
pub struct Finding {
    /// From 1, and the column in characters.
    pub line: usize,
    pub column: usize,
    pub text: String,
    /// The best first.
    pub matches: Vec<Suggestion>,
}

#[derive(Serialize)]
pub struct Suggestion {
    pub placeholder: String,
    pub prints: String,
    /// Whether that has the digits and the percent sign that were typed.
    pub exact: bool,
    pub kind: Kind,
    /// For a number that a program printed, the line of `[values]` that the placeholder needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

/// Also gives the experiment's warnings, and a failure if any number matches nothing.
pub fn audit(
    project: &Project,
    lesson: &Path,
    experiment: &str,
    language: Option<&str>,
) -> Result<(Audit, Diagnostics), Diagnostics> {
    let (source, locale) = read_lesson(project, lesson, language, MAX_LESSON_MIB)?;
    let measured = project.run(experiment, &RunOptions::default())?;
    let numbers = findings(&source, &locale, &measured.results);

    let mut diagnostics = measured.warnings().clone();
    let unmatched = numbers.iter().filter(|finding| finding.matches.is_empty()).count();
    if unmatched > 0 {
        let problem = Problem::new(format!("no match in `{experiment}` for {unmatched} of {}", numbers.len()))
            .hint("such a number is out of date, is no measurement, or needs a name in [params] or [values]");
        diagnostics.push(problem.with_severity(Severity::Failure));
    }
    let audit = Audit { file: source.name().to_owned(), language: locale.tag().to_owned(), numbers, unmatched };
    Ok((audit, diagnostics))
}

fn findings(source: &Source, locale: &Locale, results: &Results) -> Vec<Finding> {
    let prose = Prose::of_template(source.text(), locale);
    let printouts = statements::printouts(results, &prose);
    let matches = Matches::new(&prose, Some(results), &printouts);
    let mut columns = ColumnCounter { source, counted_to: 0, column: 1 };
    let mut findings = Vec::new();
    for (mention, choices) in prose.mentions.iter().zip(rank(&prose, &matches)) {
        // Most numbers in words or with an ending are no measurement, so one is listed only where it seems to be.
        let is_meant = |choice| judge(mention, choice, matches.candidate_count) == Likelihood::Meant;
        let is_listed = !(mention.number.in_words || mention.has_ending) || choices.first().is_some_and(is_meant);
        if !is_listed || !matches!(mention.place, TypedIn::Prose | TypedIn::Cell { .. }) {
            continue;
        }
        let mut suggestions: Vec<Suggestion> = Vec::new();
        for suggestion in choices.iter().flat_map(|choice| suggest(mention, choice, &matches, locale)) {
            if suggestions.iter().all(|known| known.placeholder != suggestion.placeholder) {
                suggestions.push(suggestion);
            }
            if suggestions.len() == MOST_SUGGESTED {
                break;
            }
        }
        let (line, column) = columns.place_of(mention.range.start);
        findings.push(Finding { line, column, text: mention.text.clone(), matches: suggestions });
    }
    findings
}

/// Each way to print a choice.
fn suggest(mention: &Mention, choice: &Choice<'_>, matches: &Matches<'_>, locale: &Locale) -> Vec<Suggestion> {
    let (candidate, rows) = (&choice.found.candidate, &matches.rows);
    let (number, format) = (candidate.number, candidate.column.format);
    let suggestion = |kind: Kind, call: String, value: Option<String>| {
        let in_words = locale.words(number, format).filter(|_| mention.number.in_words && kind != Kind::Table);
        let (call, prints) = match in_words {
            Some(words) => (with_helper("words", &call), words),
            None => (call, locale.number(number, format)),
        };
        let exact = choice.found.is_exact && !choice.found.is_rescaled;
        Suggestion { placeholder: format!("{{{{{call}}}}}"), prints, exact, kind, value }
    };
    if candidate.column.kind != Kind::Printed {
        return candidate.calls("", rows).into_iter().map(|(kind, call)| suggestion(kind, call, None)).collect();
    }
    let Some(expression) = candidate.expression("", rows) else { return Vec::new() };
    let name = Names::default().take(&wishes(candidate, rows));
    let line = format!("{} = {}", statements::toml_key(&name), toml::Value::from(format!("= {expression}")));
    vec![suggestion(Kind::Printed, name, Some(line))]
}

/// Counts on from the last place, so that a very long line isn't counted again for each of its numbers.
struct ColumnCounter<'a> {
    source: &'a Source,
    counted_to: usize,
    column: usize,
}

impl ColumnCounter<'_> {
    fn place_of(&mut self, offset: usize) -> (usize, usize) {
        let offset = self.source.text().floor_char_boundary(offset);
        let line = self.source.line_of(offset);
        let line_start = self.source.line_range(line).start;
        if !(line_start..=offset).contains(&self.counted_to) {
            (self.counted_to, self.column) = (line_start, 1);
        }
        self.column += self.source.text()[self.counted_to..offset].chars().count();
        self.counted_to = offset;
        (line, self.column)
    }
}
