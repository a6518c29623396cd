//! Creates and updates catalogs.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::course::{Course, in_parallel};
use super::{LOCALES, Project};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source};
use crate::host::atomic;
use crate::lesson::{Edition, Lesson, Phrase, Rendered, Unit};
use crate::locale::Locale;
use crate::translation::{Catalog, Extractor, Language, MAX_CATALOG_MIB, Progress};

/// How complete one language's translation of one lesson is.
pub(crate) struct Completeness {
    pub language: String,
    pub lesson: String,
    pub progress: Progress,
}

/// What stands for a lesson's name in the row of the tool's own phrases.
const OWN_PHRASES: &str = "(deney)";

type Texts<'a> = Vec<(&'a Lesson, Vec<Unit<'a>>, Option<Rendered>)>;

impl Project {
    /// With no `tags`, every catalog that exists.
    pub(crate) fn translate(&self, tags: &[String], found: &mut Diagnostics) -> Result<Vec<Completeness>, Diagnostics> {
        self.install(|| {
            let asked = tags.iter().map(|tag| Locale::new(tag)).collect::<Result<Vec<_>, _>>()?;
            let _lock = self.lock()?;
            let course = self.course(&[], found)?;
            if found.fails() {
                // The entries of a file that can't be read would all turn obsolete.
                return Err(Problem::new("no catalog was changed").hint("mend the errors above first").into());
            }
            let texts = self.texts(&course, found);
            let mut catalogs = self.catalog_files(found)?;
            if !asked.is_empty() {
                let new =
                    |locale: Locale| (locale.clone(), self.root.join(LOCALES).join(format!("{}.po", locale.tag())));
                let chosen = asked.into_iter().map(|locale| {
                    (locale.tag().to_owned(), catalogs.get(locale.tag()).cloned().unwrap_or_else(|| new(locale)))
                });
                catalogs = chosen.collect::<BTreeMap<_, _>>();
            }
            if catalogs.is_empty() && !found.fails() {
                return Err(Problem::new("there is no catalog yet")
                    .hint("name a language, as in `deney translate de`")
                    .into());
            }
            atomic::remove_unfinished(&self.root.join(LOCALES));
            let catalogs: Vec<_> = catalogs.into_values().collect();
            Ok(in_parallel(&catalogs, found, |file, found| self.update(file, &texts, found))
                .into_iter()
                .flatten()
                .flatten()
                .collect())
        })
    }

    /// Each lesson's texts, and the lesson as it reads today. A translator can work without the latter, so what
    /// keeps it from being made is only a warning.
    fn texts<'a>(&self, course: &'a Course, found: &mut Diagnostics) -> Texts<'a> {
        let mut faults = Diagnostics::default();
        let measured = self.measure(course.experiments.values(), &mut self.runner(), &mut faults);
        found.extend(faults.map(|fault| {
            fault.note("its entries get no comments with present values").with_severity(Severity::Warning)
        }));
        let lessons: Vec<&Lesson> = course.lessons.values().flatten().collect();
        in_parallel(&lessons, found, |lesson, _| {
            let edition = Edition { locale: &lesson.locale, translator: None };
            (
                *lesson,
                course.units(lesson),
                measured.get(&lesson.name).map(|results| lesson.render(&course.partials, results, edition, true)),
            )
        })
    }

    fn update(
        &self,
        file: &(Locale, PathBuf),
        texts: &Texts<'_>,
        found: &mut Diagnostics,
    ) -> Option<Vec<Completeness>> {
        let (locale, path) = file;
        let foreign = || texts.iter().filter(|(lesson, ..)| lesson.locale.tag() != locale.tag());
        let mut extractor = Extractor::default();
        for (_, units, rendered) in foreign() {
            units.iter().for_each(|unit| extractor.add(unit, rendered.as_ref()));
        }
        let old =
            if path.symlink_metadata().is_ok() { self.read_catalog(file, found)?.catalog } else { Catalog::default() };
        let header = old.header.clone().or_else(|| Catalog::new(locale.tag(), "lessons").header);
        let language = Language::new(locale.clone(), Catalog { header, ..old }.merge(extractor.finish()));
        found.keep(self.save(path, &language.catalog.to_string()))?;

        let row = |lesson: &str, progress| Completeness {
            language: locale.tag().to_owned(),
            lesson: lesson.to_owned(),
            progress,
        };
        let lessons = foreign().map(|(lesson, units, _)| {
            row(&lesson.name, language.progress(units.iter().map(|unit| (unit.context.as_str(), unit.source))))
        });
        let phrases = language.progress(Phrase::ALL.iter().map(|phrase| (phrase.context(), phrase.english())));
        Some(lessons.chain([row(OWN_PHRASES, phrases)]).collect())
    }

    fn save(&self, path: &Path, text: &str) -> Result<(), Diagnostic> {
        if std::fs::read_to_string(path).is_ok_and(|old| Source::normalize(&old) == text) {
            return Ok(());
        }
        if text.len() as u64 > MAX_CATALOG_MIB << 20 {
            let problem =
                Problem::new(format!("{} would grow past the limit of {MAX_CATALOG_MIB} MiB", self.display_name(path)));
            return Err(problem.hint("it is as it was; remove its obsolete entries, or split the course").into());
        }
        // Unlike output, a catalog can't be made again, so it is on the disk before it takes the old one's place.
        atomic::replace(path, |file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all())).map_err(|error| {
            Problem::new(format!("cannot update {}: {error}", self.display_name(path)))
                .hint("it is as it was; make room or allow writing, and try again")
                .into()
        })
    }
}
