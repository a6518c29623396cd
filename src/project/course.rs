//! Reads a project's experiments, templates and catalogs.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::experiments::{Experiments, with_used};
use super::{EXPERIMENTS, LOCALES, PARTIALS, Project, TEMPLATES};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::experiment::MAX_FILE_MIB;
use crate::lesson::{Lesson, Partials, Unit};
use crate::locale::Locale;
use crate::translation::{Language, MAX_CATALOG_MIB};

pub(crate) const LESSON_EXTENSION: &str = ".md.hbs";
/// The name that each language's table of contents takes.
pub(crate) const CONTENTS: &str = "README";

pub(crate) struct Course {
    /// The names asked for; each is an experiment, a lesson or both.
    pub names: BTreeSet<String>,
    pub experiment_files: BTreeMap<String, PathBuf>,
    pub experiments: Experiments,
    /// One that could not be read is `None`.
    pub lessons: BTreeMap<String, Option<Lesson>>,
    pub partials: Partials,
}

/// Each catalog's language and file, by the language's tag.
pub(crate) type CatalogFiles = BTreeMap<String, (Locale, PathBuf)>;

/// Gathers what parallel work gives, with its messages in a stable order.
pub(crate) fn in_parallel<I: Sync, T: Send>(
    items: &[I],
    found: &mut Diagnostics,
    work: impl Fn(&I, &mut Diagnostics) -> T + Sync,
) -> Vec<T> {
    let each = |item| {
        let mut own = Diagnostics::default();
        (work(item, &mut own), own)
    };
    let (results, messages): (Vec<T>, Vec<Diagnostics>) = items.par_iter().map(each).unzip();
    messages.into_iter().for_each(|own| found.extend(own));
    results
}

impl Course {
    /// What a translator gets of a lesson. A used experiment's labels go with its own lesson, if it has one.
    pub fn units<'a>(&'a self, lesson: &'a Lesson) -> Vec<Unit<'a>> {
        let experiments = with_used(&self.experiments, &lesson.name).into_iter();
        let has_own_lesson = |name: &str| matches!(self.lessons.get(name), Some(Some(other)) if other.locale.tag() == lesson.locale.tag());
        lesson.units(&self.partials, experiments.filter(|used| used.name == lesson.name || !has_own_lesson(&used.name)))
    }

    /// A partial's words are taken to be in the language of the lesson that includes it, which can't be two.
    pub fn report_shared_partials(&self, found: &mut Diagnostics) {
        let mut first_users: HashMap<String, &Lesson> = HashMap::new();
        let mut reported = HashSet::new();
        for lesson in self.lessons.values().flatten() {
            let units = lesson.units(&self.partials, std::iter::empty()).into_iter();
            for unit in units.filter(|unit| !Arc::ptr_eq(unit.span.source(), &lesson.source)) {
                let first = *first_users.entry(unit.context.clone()).or_insert(lesson);
                if first.locale.tag() != lesson.locale.tag() && reported.insert(unit.context.clone()) {
                    let [one, other] = [first, lesson].map(|user| format!("`{}` ({})", user.name, user.locale.tag()));
                    let problem = Problem::new(format!("these words are shown untranslated in both {one} and {other}"))
                        .hint("a partial is in the language of the lesson that includes it; write one for each");
                    found.push(problem.at(unit.span).with_severity(Severity::Warning));
                }
            }
        }
    }
}

impl Project {
    /// With no `names`, everything.
    pub(crate) fn course(&self, names: &[String], found: &mut Diagnostics) -> Result<Course, Diagnostics> {
        let experiment_files = self.find(EXPERIMENTS, ".toml")?;
        let lesson_files = self.lesson_files(found)?;
        let all: BTreeSet<String> = experiment_files.keys().chain(lesson_files.keys()).cloned().collect();
        let names = if names.is_empty() {
            all
        } else {
            names.iter().map(|name| known_name(name, &all)).collect::<Result<_, _>>()?
        };

        let wanted = names.iter().filter(|name| experiment_files.contains_key(*name)).cloned();
        let experiments = self.load_experiments(&experiment_files, wanted, |_| Ok(()), found);
        let read = |path: &PathBuf, found: &mut Diagnostics| {
            found.keep(crate::host::Disk::folder(std::path::Path::new("")).read_text(
                path,
                &self.display_name(path),
                MAX_FILE_MIB,
            ))
        };
        let lesson_files: Vec<_> = lesson_files.into_iter().filter(|(name, _)| names.contains(name)).collect();
        let lessons = in_parallel(&lesson_files, found, |(name, path), found| {
            (name.clone(), read(path, found).and_then(|source| found.keep(Lesson::parse(name, &source))))
        });
        let partials = self.find(PARTIALS, ".hbs")?.into_iter().map(|(name, path)| {
            (
                name.strip_suffix(".md").unwrap_or(&name).to_owned(),
                read(&path, found).and_then(|source| found.keep(Partials::parse(&source))),
            )
        });
        Ok(Course {
            partials: Partials(partials.collect()),
            names,
            experiment_files,
            experiments,
            lessons: lessons.into_iter().collect(),
        })
    }

    fn lesson_files(&self, found: &mut Diagnostics) -> Result<BTreeMap<String, PathBuf>, Diagnostics> {
        let mut lessons = BTreeMap::new();
        for (stem, path) in
            self.find(TEMPLATES, ".hbs")?.into_iter().filter(|(_, path)| !path.starts_with(self.root.join(PARTIALS)))
        {
            let file = self.display_name(&path);
            match stem.strip_suffix(".md") {
                Some(name) if name.eq_ignore_ascii_case(CONTENTS) => found.push(
                    Problem::new(format!("{file} would overwrite the table of contents")).hint("give it another name"),
                ),
                Some(name) => drop(lessons.insert(name.to_owned(), path)),
                None => {
                    let problem = Problem::new(format!("{file} is not built"))
                        .hint(format!("a lesson's name ends in {LESSON_EXTENSION}, and a partial goes in {PARTIALS}"));
                    found.push(Diagnostic::from(problem).with_severity(Severity::Warning));
                }
            }
        }
        Ok(lessons)
    }

    pub(crate) fn catalog_files(&self, found: &mut Diagnostics) -> Result<CatalogFiles, Diagnostics> {
        let mut catalogs = CatalogFiles::new();
        for (name, path) in self.find(LOCALES, ".po")? {
            let file = self.display_name(&path);
            let named_badly = |problem: Problem| Problem { message: format!("{file}: {problem}"), ..problem };
            let Some(locale) = found.keep(Locale::new(&name).map_err(named_badly)) else { continue };
            if let Some((_, other)) = catalogs.insert(locale.tag().to_owned(), (locale, path)) {
                found.push(
                    Problem::new(format!("{file} and {} are for the same language", self.display_name(&other)))
                        .hint("keep one of them"),
                );
            }
        }
        Ok(catalogs)
    }

    pub(crate) fn read_catalog(&self, (locale, path): &(Locale, PathBuf), found: &mut Diagnostics) -> Option<Language> {
        let source = found.keep(crate::host::Disk::folder(std::path::Path::new("")).read_text(
            path,
            &self.display_name(path),
            MAX_CATALOG_MIB,
        ))?;
        Language::parse(locale.clone(), &source, found)
    }
}

/// Takes a file's path for its name too, since that is what a shell completes.
fn known_name(typed: &str, names: &BTreeSet<String>) -> Result<String, Problem> {
    let path = typed.trim_start_matches("./");
    let within =
        [EXPERIMENTS, TEMPLATES].iter().find_map(|folder| path.strip_prefix(folder)?.strip_prefix('/')).unwrap_or(path);
    let stem =
        [".toml", LESSON_EXTENSION].iter().find_map(|extension| within.strip_suffix(extension)).unwrap_or(within);
    names
        .get(typed)
        .or_else(|| names.get(stem))
        .cloned()
        .ok_or_else(|| Problem::unknown("lesson or experiment", typed, names))
}
