//! Makes a lesson's links and pictures work in each language, and warns of those that lead nowhere.

pub mod address;
mod attachments;
mod targets;
mod withheld;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use attachments::{Attachment, ELSEWHERE};
pub use targets::Targets;

use super::layout::{CONTENTS, DATA, LESSON_EXTENSION, OUTPUT, template_of};
use super::{Built, Course};
use crate::diagnostic::{Problem, Severity, Span};
use crate::lesson::Lesson;
use crate::lesson::document::{Document, ProseBlock};
use crate::machine::names;
use crate::maps::HashSet;
use crate::markdown::{Link, Replacement, escape};
use crate::results::Results;
use address::{Address, follow, relative};
use attachments::{Found, Search};

/// The paths under `output/` that a lesson's links lead to, in all of its languages.
pub fn linked_files(built: &Built) -> Vec<String> {
    let mut files = Vec::new();
    for (tag, document) in &built.documents {
        for address in document.tree().links().iter().filter_map(|link| Address::parse(&link.destination)) {
            files.extend(follow(&format!("{tag}/{}", built.name), &address.path));
        }
    }
    files
}

/// The lessons that a lesson links to, or whose charts it shows.
pub fn linked_lessons(course: &Course, built: &Built) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (_, within) in linked_files(built).iter().filter_map(|file| file.split_once('/')) {
        // A chart's name starts with its lesson's too.
        let stems = within.match_indices('.').map(|(dot, _)| &within[..dot]);
        names.extend(stems.filter(|stem| course.sources.lesson_files.contains_key(*stem)).map(str::to_owned));
    }
    names
}

/// The language and the name of the lesson at a path under `output/`. A link to its template means the lesson too.
fn lesson_at<'a>(course: &Course, file: &'a str) -> Option<(&'a str, &'a str)> {
    let (tag, within) = file.split_once('/')?;
    let name = within.strip_suffix(".md").or_else(|| within.strip_suffix(LESSON_EXTENSION))?;
    course.sources.lesson_files.contains_key(name).then_some((tag, name))
}

/// Rewrites the links of each of a lesson's documents, and gathers its attachments.
pub fn resolve(course: &Course, built: &mut Built) {
    let Some(lesson) = built.lesson.clone() else { return };
    if course.request.self_contained {
        for (tag, document) in &mut built.documents {
            withheld::empty_comments(document);
            withheld::unlink_drafts(course, &format!("{tag}/{}.md", built.name), document);
        }
    }
    let in_original: HashSet<String> = built.original().map(named_targets).unwrap_or_default();
    let results = built.results.as_deref();
    for (tag, document) in &mut built.documents {
        let mut resolver = Resolver { course, lesson: &lesson, results, tag, attachments: &mut built.attachments };
        let mut report = |Fault { problem, severity }, target: &str, range: &Range<usize>| {
            // A fault that a translation shares with its source is told once, at the source.
            if tag == lesson.locale.tag() || !in_original.contains(target) {
                let place = place_of(&document.body[range.clone()], block_around(document, range), &lesson);
                built.diagnostics.push(problem.at(&place).with_severity(severity));
                built.is_publishable &= severity == Severity::Warning;
            }
        };
        let mut replacements = Vec::new();
        for link in document.tree().links() {
            match resolver.destination(&link, block_around(document, &link.range)) {
                Ok(moved) => replacements.extend(moved.map(|destination| Replacement::new(link.range, destination))),
                Err(fault) => report(fault, &link.destination, &link.range),
            }
        }
        for range in &document.tree().undefined_footnotes {
            let typed = &document.body[range.clone()];
            let problem = Problem::new(format!("there is no footnote `{typed}`"))
                .hint(format!("write its text on a line that starts with `{typed}:`, or \\{typed} if it is only text"));
            report(problem.into(), typed, range);
        }
        document.relink(replacements);
    }
}

/// The destinations of a document's links, and its footnotes that lead nowhere.
fn named_targets(document: &Document) -> HashSet<String> {
    let footnotes = document.tree().undefined_footnotes.iter().map(|range| document.body[range.clone()].to_owned());
    document.tree().links().into_iter().map(|link| link.destination).chain(footnotes).collect()
}

fn block_around<'a>(document: &'a Document, range: &Range<usize>) -> Option<&'a ProseBlock> {
    let begun = document.blocks.partition_point(|block| block.range.start <= range.start);
    document.blocks[..begun].last().filter(|block| range.end <= block.range.end)
}

/// Where a destination was typed.
fn place_of(typed: &str, block: Option<&ProseBlock>, lesson: &Lesson) -> Span {
    let of_block = block.into_iter().flat_map(|block| block.entry.iter().chain([&block.span])).cloned();
    let mut candidates = of_block.chain([lesson.source.whole()]);
    match (candidates.find(|span| span.text().contains(typed)), block) {
        (Some(span), _) => span.narrow(typed),
        (None, Some(block)) => block.span.clone(),
        (None, None) => lesson.opening(),
    }
}

/// What is wrong with a link. Most are only warnings.
struct Fault {
    problem: Problem,
    severity: Severity,
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self { problem, severity: Severity::Warning }
    }
}

/// For one lesson in one language.
struct Resolver<'a> {
    course: &'a Course,
    lesson: &'a Lesson,
    results: Option<&'a Results>,
    tag: &'a str,
    attachments: &'a mut BTreeMap<String, Attachment>,
}

impl Resolver<'_> {
    /// The lesson's own path under `output/`.
    fn own_file(&self) -> String {
        format!("{}/{}.md", self.tag, self.lesson.name)
    }

    /// The destination that a link should have, unless it can stay as it is.
    fn destination(&mut self, link: &Link, block: Option<&ProseBlock>) -> Result<Option<String>, Fault> {
        let Some(address) = Address::parse(&link.destination) else { return Ok(None) };
        let own_file = self.own_file();
        let file = if address.path.is_empty() { Some(own_file.clone()) } else { follow(&own_file, &address.path) };
        if let Some(file) = &file {
            if let Some((tag, name)) = lesson_at(self.course, file) {
                return Ok(self.to_lesson(&address, file, tag, name)?);
            }
            if self.is_generated(file) {
                return Ok(None);
            }
        }

        let template = template_of(&self.lesson.name);
        let search = Search {
            environment: &self.course.environment,
            lesson: &self.lesson.name,
            language: self.tag,
            source_language: self.lesson.locale.tag(),
            written_in: [block.map_or(&template, |block| block.span.source().name()), &template],
            is_self_contained: self.course.request.self_contained,
            results: self.results,
            declared: self.course.measured.get(&self.lesson.name).map(|declared| &**declared),
        };
        match search.find(&address.path)? {
            Found::Attachment(published, attachment) => {
                names::check(&published).map_err(|reason| Fault {
                    problem: reason.problem(&format!("the file `{}`", address.path)),
                    severity: Severity::Error,
                })?;
                let moved = (file.as_ref() != Some(&published)).then(|| escape::path(&relative(&own_file, &published)));
                self.attachments.insert(published, attachment.clone());
                search.check_hidden(&address.path, &attachment)?;
                Ok(moved.map(|path| address.with(&path, address.fragment)))
            }
            Found::Unlisted(problem) => Err(Fault { problem, severity: Severity::Error }),
            Found::InRepository => Ok(None),
            Found::Nothing => Err(self.missing(&address.path, link.is_picture).into()),
        }
    }

    fn to_lesson(&self, address: &Address<'_>, file: &str, tag: &str, name: &str) -> Result<Option<String>, Problem> {
        // A template that can't be read has been reported.
        let Some(targets) = self.course.targets.get(name) else { return Ok(None) };
        if tag != self.tag && !targets.has_language(tag) {
            if self.course.is_whole() && !self.course.languages.unreadable.contains(tag) {
                return Err(
                    Problem::new(format!("there is no lesson `{name}` in `{tag}`")).hint("link to it with no language")
                );
            }
            return Ok(None);
        }
        let language = self.course.language_for(targets, tag);
        let heading = address.fragment.map(|fragment| targets.heading(fragment, language)).transpose()?.flatten();
        let target = format!("{language}/{name}.md");
        if target == file && heading.is_none() {
            return Ok(None);
        }
        let path =
            if address.path.is_empty() { String::new() } else { escape::path(&relative(&self.own_file(), &target)) };
        Ok(Some(address.with(&path, heading.or(address.fragment))))
    }

    /// Whether a path under `output/` is a table of contents, an experiment's rows or a chart, or is how a site
    /// generator names a lesson.
    fn is_generated(&self, file: &str) -> bool {
        let sources = &self.course.sources;
        let Some((folder, within)) = file.split_once('/') else { return false };
        let is_lesson = |name: &str| sources.lesson_files.contains_key(name);
        match within.rsplit_once('.') {
            Some((name, "json")) if folder == DATA => sources.experiment_files.contains_key(name),
            Some((CONTENTS, "md")) => true,
            Some((name, "html")) => is_lesson(name),
            Some((name, "svg")) => {
                name.match_indices('.').any(|(dot, _)| self.may_have_chart(&name[..dot], &name[dot + 1..]))
            }
            _ => is_lesson(within),
        }
    }

    fn may_have_chart(&self, lesson: &str, chart: &str) -> bool {
        self.course.targets.get(lesson).is_some_and(|targets| targets.may_have_chart(chart))
    }

    fn missing(&self, path: &str, is_picture: bool) -> Problem {
        let own = format!("{}.md", self.lesson.name);
        if path.ends_with(".md") {
            let names = self.course.sources.lesson_files.keys();
            return Problem::unknown("lesson", path, names.map(|name| relative(&own, &format!("{name}.md"))));
        }
        let kind = if is_picture { "picture" } else { "file" };
        Problem::new(format!("there is no {kind} `{path}`"))
            .hint(format!("put it beside the template, and it is copied to {OUTPUT}/ for every language"))
    }
}
