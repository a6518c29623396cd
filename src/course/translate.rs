//! What each catalog should hold.

use super::measure::{self, PointRunner};
use super::{Environment, Sources};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::lesson::{Edition, Lesson, Phrase, Rendered, Unit};
use crate::locale::Locale;
use crate::machine::in_parallel;
use crate::translation::{Catalog, Extractor, Language, Progress};

/// How complete one language's translation of one lesson is.
pub struct Completeness {
    pub language: String,
    pub lesson: String,
    pub progress: Progress,
}

/// What stands for a lesson's name in the row of the tool's own phrases.
const OWN_PHRASES: &str = "(deney)";

/// Every lesson, in the language that it is written in.
pub struct Originals {
    sources: Sources,
    /// In the order of the lessons; none for one whose experiment could not be run.
    rendered: Vec<Option<Rendered>>,
}

/// What a translator gets of one lesson.
pub struct LessonUnits<'a> {
    lesson: &'a Lesson,
    units: Vec<Unit<'a>>,
    rendered: Option<&'a Rendered>,
}

impl Originals {
    pub fn build(
        environment: &Environment,
        runner: &mut dyn PointRunner,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let sources = Sources::read(environment, &[], diagnostics)?;
        if diagnostics.fails() {
            // The entries of a file that can't be read would all turn obsolete.
            return Err(Problem::new("no catalog was changed").hint("mend the errors above first").into());
        }
        // A translator can work without the present values, so what keeps them from being measured is only a warning.
        let mut faults = Diagnostics::default();
        let measured = measure::measure(environment, sources.experiments.values(), runner, &mut faults);
        diagnostics.extend(faults.map(|fault| {
            fault.note("its entries get no comments with present values").with_severity(Severity::Warning)
        }));
        let lessons: Vec<_> = sources.lessons.values().collect();
        let rendered = in_parallel(environment.workers, &lessons, diagnostics, |lesson, _| {
            let edition = Edition { locale: &lesson.locale, translator: None };
            measured.get(&lesson.name).map(|results| lesson.render(&sources.partials, results, edition, true))
        });
        Ok(Self { sources, rendered })
    }

    pub fn units(&self) -> Vec<LessonUnits<'_>> {
        let lessons = self.sources.lessons.values().zip(&self.rendered);
        lessons
            .map(|(lesson, rendered)| LessonUnits {
                lesson,
                units: self.sources.units(lesson),
                rendered: rendered.as_ref(),
            })
            .collect()
    }
}

/// The catalog with today's texts, and how complete it then is.
pub fn update(locale: &Locale, old: Catalog, lessons: &[LessonUnits<'_>]) -> (Language, Vec<Completeness>) {
    let foreign: Vec<_> = lessons.iter().filter(|own| own.lesson.locale.tag() != locale.tag()).collect();
    let mut extractor = Extractor::default();
    for LessonUnits { units, rendered, .. } in &foreign {
        units.iter().for_each(|unit| extractor.add(unit, *rendered));
    }
    let header = old.header.clone().or_else(|| Catalog::new(locale.tag(), "lessons").header);
    let language = Language::new(locale.clone(), Catalog { header, ..old }.merge(extractor.finish()));

    let row = |lesson: &str, progress| Completeness {
        language: locale.tag().to_owned(),
        lesson: lesson.to_owned(),
        progress,
    };
    let mut rows = Vec::new();
    for LessonUnits { lesson, units, .. } in foreign {
        rows.push(row(&lesson.name, language.progress(units.iter().map(|unit| (unit.context.as_str(), unit.source)))));
    }
    let phrases = Phrase::ALL.iter().map(|phrase| (phrase.context(), phrase.english()));
    rows.push(row(OWN_PHRASES, language.progress(phrases)));
    (language, rows)
}
