//! Matches numbers that were typed by hand with those that an experiment measured: for `audit`, and for `check`.

mod candidates;
mod matching;
mod prose;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use self::candidates::Kind;
use self::matching::{Match, Matcher};
use self::prose::Prose;
use crate::course::Course;
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::lesson::front_matter::Summary;
use crate::lesson::{Lesson, Partials};
use crate::locale::{Locale, TypedNumber};
use crate::project::{Project, RunOptions};
use crate::template::{Node, walk};

/// As large as a generated lesson can be.
const MAX_LESSON_MIB: u64 = 64;
/// Percentages that prose names for their own sake, as confidence levels and percentiles.
const CONVENTIONAL_LEVELS: [f64; 4] = [95.0, 99.0, 99.9, 99.99];

/// What `audit` found. Its fields are those of the JSON.
#[derive(Serialize)]
pub(crate) struct Audit {
    pub file: String,
    pub language: String,
    pub numbers: Vec<Finding>,
    pub unmatched: usize,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    /// From 1, and the column in characters.
    pub line: usize,
    pub column: usize,
    pub text: String,
    /// The best first.
    pub matches: Vec<Suggestion>,
}

#[derive(Serialize)]
pub(crate) struct Suggestion {
    pub placeholder: String,
    pub prints: String,
    /// Whether that has the digits and the percent sign that were typed.
    pub exact: bool,
    pub kind: Kind,
}

impl Project {
    /// Also gives the experiment's warnings, and a failure if any number matches nothing.
    pub(crate) fn audit(
        &self,
        lesson: &Path,
        experiment: &str,
        language: Option<&str>,
    ) -> Result<(Audit, Diagnostics), Diagnostics> {
        let file = lesson.display().to_string();
        let path = if lesson.exists() { lesson.to_owned() } else { self.root().join(lesson) };
        let source = crate::host::Disk::folder(std::path::Path::new("")).read_text(&path, &file, MAX_LESSON_MIB)?;
        let tag = language.map(str::to_owned).or_else(|| Summary::of(source.text()).language).ok_or_else(|| {
            Problem::new(format!("{file} doesn't say which language it is in, and `1.500` depends on that"))
                .hint("pass `--lang tr`, say, or put `language: tr` in its front matter")
        })?;
        let locale = Locale::new(&tag)?;
        let measured = self.run(experiment, &RunOptions::default())?;
        let prose = Prose::read(source.text(), &locale);
        let numbers = findings(&source, &prose, &Matcher::new(&prose, &measured.results), &locale);

        let mut found = measured.warnings().clone();
        let unmatched = numbers.iter().filter(|finding| finding.matches.is_empty()).count();
        if unmatched > 0 {
            let problem = Problem::new(format!("no match in `{experiment}` for {unmatched} of {}", numbers.len()))
                .hint("such a number is out of date, is no measurement, or needs a name in [params] or [values]");
            found.push(crate::diagnostic::Diagnostic::from(problem).with_severity(Severity::Failure));
        }
        Ok((Audit { file, language: locale.tag().to_owned(), numbers, unmatched }, found))
    }
}

fn findings(source: &Arc<Source>, prose: &Prose, matcher: &Matcher<'_>, locale: &Locale) -> Vec<Finding> {
    let suggest = |Match { candidate, is_exact }: &Match<'_>| Suggestion {
        placeholder: candidate.placeholder(),
        prints: locale.number(candidate.number, candidate.column.format),
        exact: *is_exact,
        kind: candidate.column.kind,
    };
    // Counting on from the last number keeps a very long line from being counted again for each.
    let (mut counted_to, mut column) = (0, 1);
    let mut findings = Vec::new();
    for (index, mention) in prose.mentions.iter().enumerate() {
        let start = source.text().floor_char_boundary(mention.range.start);
        let line = source.line_of(start);
        let line_start = source.line_range(line).start;
        if !(line_start..=start).contains(&counted_to) {
            (counted_to, column) = (line_start, 1);
        }
        column += source.text()[counted_to..start].chars().count();
        counted_to = start;
        let mut matches: Vec<Suggestion> = matcher.best(index).into_iter().map(suggest).collect();
        matches.dedup_by(|a, b| a.placeholder == b.placeholder);
        findings.push(Finding { line, column, text: mention.text.clone(), matches });
    }
    findings
}

/// Warns of each measured number that is typed into a template, or into a partial that it includes.
pub(crate) fn report_typed_numbers(course: &Course, found: &mut Diagnostics) {
    for lesson in course.sources.lessons.values() {
        let Some(results) = course.measured.get(&lesson.name) else { continue };
        for source in sources(lesson, &course.sources.partials) {
            let prose = Prose::read(source.text(), &lesson.locale);
            if prose.mentions.is_empty() {
                continue;
            }
            let matcher = Matcher::new(&prose, results);
            let mut verdicts = HashMap::new();
            for (index, mention) in prose.mentions.iter().enumerate() {
                let judge = || measurement(&mention.number, matcher.all(index));
                let Some(meant) = *verdicts.entry(matcher.spellings[index]).or_insert_with(judge) else { continue };
                let problem = Problem::new(format!("`{}` looks like a measured number, typed by hand", mention.text));
                let hint = format!("write {}, so that it follows the experiment", meant.candidate.placeholder());
                found.push(problem.hint(hint).at(&source.span(mention.range.clone())).with_severity(Severity::Warning));
            }
        }
    }
}

/// The measurement that a number equals, if that is unlikely to be chance. One that is also a setting is let be.
fn measurement<'a, 'b>(typed: &TypedNumber, matches: &'a [Match<'b>]) -> Option<&'a Match<'b>> {
    let is_setting = matches.iter().any(|found| found.is_exact && !found.candidate.column.is_measured);
    if is_setting || (typed.percent && CONVENTIONAL_LEVELS.contains(&typed.value())) {
        return None;
    }
    matches.iter().find(|Match { candidate, is_exact }| {
        let column = &candidate.column;
        // Among more numbers, more digits agree by chance.
        let needed = match column.kind {
            Kind::Value if *is_exact && (typed.percent || typed.decimals > 0) => 2,
            _ => 3.max(column.length.ilog10() as usize + 2),
        };
        column.is_measured && typed.significant_digits() >= needed
    })
}

/// A lesson's template, and each partial with prose that it includes, directly or not.
fn sources<'a>(lesson: &'a Lesson, partials: &'a Partials) -> Vec<&'a Arc<Source>> {
    let (mut sources, mut met, mut pending) = (vec![&lesson.source], HashSet::new(), vec![&lesson.body]);
    while let Some(nodes) = pending.pop() {
        walk(nodes, &mut |node| match node {
            Node::Partial { call, .. } if met.insert(call.name()) => {
                pending.extend(partials.0.get(call.name()).into_iter().flatten());
            }
            Node::Prose(prose) if sources.last().is_some_and(|last| !Arc::ptr_eq(last, prose.span.source())) => {
                sources.push(prose.span.source());
            }
            _ => {}
        });
    }
    sources
}
