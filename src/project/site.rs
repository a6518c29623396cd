//! Everything that `output/` should hold, worked out in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::course::{CONTENTS, Course, LESSON_EXTENSION, in_parallel};
use super::marker::{self, Marker};
use super::measure::{Measured, warn_if_not_stored};
use super::output::{Output, Wanted, generate};
use super::{BuildOptions, EXPERIMENTS, Project, TEMPLATES};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::host::runner::Tally;
use crate::lesson::front_matter::Summary;
use crate::lesson::{Edition, Lesson, Phrase, Rendered, contents};
use crate::locale::Locale;
use crate::results::Results;
use crate::translation::Language;

const DATA: &str = "data";

pub(crate) struct Site {
    pub course: Course,
    pub measured: Measured,
    pub wanted: Wanted,
    pub tally: Tally,
    /// The catalogs by language; one that could not be read is `None`.
    languages: BTreeMap<String, Option<Language>>,
    /// With `--lang`, the one language being built.
    only_language: Option<String>,
    /// Whether every lesson was asked for, so that a source which wasn't seen is gone.
    is_whole: bool,
    /// The sources asked for, as markers name them. Each has the languages in which it failed, or `None` if it failed altogether.
    sources: HashMap<String, Option<HashSet<String>>>,
}

/// What one name gives.
#[derive(Default)]
struct Made {
    files: Wanted,
    failed_languages: HashSet<String>,
}

pub(crate) fn data_file(name: &str) -> String {
    format!("{DATA}/{name}.json")
}

impl Project {
    pub(crate) fn site(&self, options: &BuildOptions, found: &mut Diagnostics) -> Result<Site, Diagnostics> {
        let only_language =
            options.language.as_deref().map(Locale::new).transpose()?.map(|locale| locale.tag().to_owned());
        let course = self.course(&options.names, found)?;
        course.report_shared_partials(found);
        let mut catalogs: Vec<_> = self.catalog_files(found)?.into_iter().collect();
        if let Some(tag) = &only_language {
            let of_lessons = course.lessons.values().flatten().map(|lesson| lesson.locale.tag());
            if !found.fails()
                && !of_lessons.chain(catalogs.iter().map(|(tag, _)| tag.as_str())).any(|known| known == tag)
            {
                return Err(Problem::new(format!("no lesson or catalog is in `{tag}`"))
                    .hint(format!("`deney translate {tag}` starts its catalog"))
                    .into());
            }
            catalogs.retain(|(known, _)| known == tag);
        }
        let languages =
            in_parallel(&catalogs, found, |(tag, file), found| (tag.clone(), self.read_catalog(file, found)))
                .into_iter()
                .collect();

        let mut runner = self.runner();
        let measured = self.measure(course.experiments.values(), &mut runner, found);
        warn_if_not_stored(&runner, found);
        let mut site = Site {
            course,
            measured,
            wanted: Wanted::new(),
            tally: runner.tally(),
            languages,
            only_language,
            is_whole: options.names.is_empty(),
            sources: HashMap::new(),
        };
        let names: Vec<String> = site.course.names.iter().cloned().collect();
        let made = in_parallel(&names, found, |name, found| {
            let results = if site.course.experiment_files.contains_key(name) {
                Arc::clone(site.measured.get(name)?)
            } else {
                found.keep(self.no_results(name))?
            };
            site.make(name, &results, options.draft, found)
        });
        for (name, made) in names.iter().zip(made) {
            let failed = made.as_ref().map(|made| made.failed_languages.clone());
            site.sources.extend(
                [template_of(name), experiment_of(name)].map(|source| (marker::encode(&source), failed.clone())),
            );
            site.wanted.extend(made.unwrap_or_default().files);
        }
        Ok(site)
    }
}

fn template_of(name: &str) -> String {
    format!("{TEMPLATES}/{name}{LESSON_EXTENSION}")
}

fn experiment_of(name: &str) -> String {
    format!("{EXPERIMENTS}/{name}.toml")
}

impl Site {
    fn builds(&self, tag: &str) -> bool {
        self.only_language.as_ref().is_none_or(|only| only == tag)
    }

    /// A name's data and its lesson in every language, or nothing if they must stay as they were.
    fn make(&self, name: &str, results: &Results, is_draft: bool, found: &mut Diagnostics) -> Option<Made> {
        let lesson = self.course.lessons.get(name).map_or(Some(None), |lesson| lesson.as_ref().map(Some))?;
        let original =
            lesson.map(|lesson| lesson.render(&self.course.partials, results, self.edition(&lesson.locale), is_draft));
        found.extend(original.as_ref().map(|original| original.diagnostics.clone()).unwrap_or_default());
        let is_used = |claim: &str| original.as_ref().is_some_and(|original| original.claims_used.contains(claim));
        for (name, claim) in results.claims.iter().filter(|(name, claim)| !claim.holds && !is_used(name)) {
            found.push(claim.failure(name, None).with_severity(if is_draft {
                Severity::Warning
            } else {
                Severity::Failure
            }));
        }
        if found.fails() {
            return None;
        }
        let mut made = Made::default();
        if self.course.experiment_files.contains_key(name) {
            made.files.extend([generate(data_file(name), &experiment_of(name), &results.to_json(None))]);
        }
        let Some((lesson, original)) = lesson.zip(original) else { return Some(made) };
        if self.builds(lesson.locale.tag()) {
            made.add(lesson, lesson.locale.tag(), &original);
        }
        for (tag, language) in self.languages.iter().filter(|(tag, _)| *tag != lesson.locale.tag()) {
            let translated = language
                .as_ref()
                .map(|language| lesson.render(&self.course.partials, results, language.edition(), is_draft));
            match &translated {
                Some(translated) if !translated.diagnostics.fails() => made.add(lesson, tag, translated),
                _ => drop(made.failed_languages.insert(tag.clone())),
            }
            found.extend(translated.map(|translated| translated.diagnostics).unwrap_or_default());
        }
        Some(made)
    }

    fn edition<'a>(&'a self, locale: &'a Locale) -> Edition<'a> {
        self.languages
            .get(locale.tag())
            .and_then(Option::as_ref)
            .map_or(Edition { locale, translator: None }, Language::edition)
    }

    /// Whether a file that we wrote stays although this build didn't make it: it wasn't asked for, or it failed.
    pub fn keeps(&self, file: &str, marker: &Marker) -> bool {
        let folder = file.split('/').next().unwrap_or_default();
        let is_left_out = folder != DATA && (!self.builds(folder) || matches!(self.languages.get(folder), Some(None)));
        is_left_out
            || match self.sources.get(&marker.source) {
                Some(failed) => failed.as_ref().is_none_or(|languages| languages.contains(folder)),
                None => !self.is_whole,
            }
    }

    /// Adds each language's table of contents, which lists the lessons that `output/` will hold, new or kept.
    pub fn add_contents(&mut self, output: &Output) {
        let kept = output
            .ours
            .iter()
            .filter(|(file, marker)| !self.wanted.contains_key(*file) && self.keeps(file, marker))
            .map(|(file, _)| file);
        let mut by_language: BTreeMap<&str, Vec<(&str, Summary)>> = BTreeMap::new();
        for file in self.wanted.keys().chain(kept) {
            let Some((tag, name)) = file.strip_suffix(".md").and_then(|file| file.split_once('/')) else { continue };
            if name != CONTENTS && self.builds(tag) && !matches!(self.languages.get(tag), Some(None)) {
                let summary = self
                    .wanted
                    .get(file)
                    .map(|new| Summary::of(&new.text))
                    .or_else(|| Some(Summary::of(&output.read(file)?)));
                by_language.entry(tag).or_default().push((name, summary.unwrap_or_default()));
            }
        }
        let page = |(tag, lessons): (&str, _)| {
            Some(generate(
                format!("{tag}/{CONTENTS}.md"),
                TEMPLATES,
                &contents(lessons, self.edition(&Locale::new(tag).ok()?)),
            ))
        };
        let pages: Vec<_> = by_language.into_iter().filter_map(page).collect();
        self.wanted.extend(pages);
    }

    /// One message for each language that has untranslated or fuzzy texts.
    pub fn report_untranslated(&self, severity: Severity, found: &mut Diagnostics) {
        let lessons: Vec<_> =
            self.course.lessons.values().flatten().map(|lesson| (lesson, self.course.units(lesson))).collect();
        for (tag, language) in self.languages.iter().filter_map(|(tag, language)| Some((tag, language.as_ref()?))) {
            let foreign = || lessons.iter().filter(|(lesson, _)| lesson.locale.tag() != tag);
            let texts = foreign().flat_map(|(_, units)| units).map(|unit| (unit.context.as_str(), unit.source));
            let progress =
                language.progress(texts.chain(Phrase::ALL.map(|phrase| (phrase.context(), phrase.english()))));
            let count = progress.missing + progress.fuzzy;
            if count > 0 {
                let unfinished = foreign().filter(|(_, units)| {
                    let own = language.progress(units.iter().map(|unit| (unit.context.as_str(), unit.source)));
                    own.missing + own.fuzzy > 0
                });
                let names: BTreeSet<&str> = unfinished.map(|(lesson, _)| lesson.name.as_str()).take(10).collect();
                let (texts, fuzzy) = (if count == 1 { "text is" } else { "texts are" }, progress.fuzzy);
                let problem = Problem::new(format!(
                    "{tag}: {count} {texts} untranslated ({fuzzy} fuzzy, {} missing)",
                    progress.missing
                ));
                let message = Diagnostic::from(
                    problem.hint(format!("run `deney translate {tag}`, then fill them in in its catalog")),
                );
                let message = if names.is_empty() {
                    message
                } else {
                    message.note(format!("shown in the source language in: {}", Vec::from_iter(names).join(", ")))
                };
                found.push(message.with_severity(severity));
            }
        }
    }
}

impl Made {
    fn add(&mut self, lesson: &Lesson, tag: &str, rendered: &Rendered) {
        let source = template_of(&lesson.name);
        let charts = rendered.charts.iter().map(|(chart, svg)| (lesson.chart_file(chart), svg));
        let files = charts.chain([(format!("{}.md", lesson.name), &rendered.markdown)]);
        self.files.extend(files.map(|(file, content)| generate(format!("{tag}/{file}"), &source, content)));
    }
}
