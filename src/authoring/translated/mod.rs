//! `adopt --translation-of`: fills a catalog from a page that is already translated.
//!
//! The lesson is rendered with its own sentences and the other language's numbers, as the `reference`. Its blocks are
//! paired with the page's, and each partner gets the source's tags in place of its numbers. A wrong entry that is
//! approved is worse than a fuzzy one, so every guess on the way is kept as a doubt, and what has none must still pass
//! a `trial`: rendered, it has to give the page's text back.

mod blocks;
mod extents;
mod labels;
mod likeness;
mod links;
mod marks;
mod numbers;
mod pairing;
mod reading;
mod reference;
mod sentences;
mod trial;

use std::path::Path;
use std::sync::Arc;

use self::reference::Reference;
use super::lesson_file::read_lesson;
use crate::course::translate::{Request, Update};
use crate::course::{self, Course, Sources, layout};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::experiment::MAX_FILE_MIB;
use crate::lesson::{Edition, Lesson, Partials, Rendered, Translator, Unit};
use crate::locale::Locale;
use crate::maps::HashSet;
use crate::project::Project;
use crate::project::translate::translate_and_amend;
use crate::results::Results;
use crate::translation::{Choices, Language, Reception, State, Translations};

pub struct Options<'a> {
    pub page: &'a Path,
    pub lesson: &'a str,
    pub language: Option<&'a str>,
}

/// What became of a page.
#[derive(Default)]
pub struct Report {
    pub lesson: String,
    /// From the project's folder.
    pub catalog: String,
    pub approved: usize,
    /// The entries that already had the page's translation.
    pub known: usize,
    pub fuzzy: Vec<Remark>,
    /// The page's texts whose entries have another translation.
    pub declined: Vec<Remark>,
    /// The page's blocks that translate nothing in the source.
    pub unused: Vec<Remark>,
    /// The source's texts that neither the page nor the catalog translates.
    pub missing: Vec<Remark>,
}

/// A text that needs the translator.
pub struct Remark {
    pub file: String,
    pub line: usize,
    pub text: String,
    pub doubts: Vec<String>,
}

/// A lesson, and the language that it is brought into.
struct Original<'a> {
    lesson: &'a Lesson,
    partials: &'a Partials,
    results: &'a Results,
    units: Vec<Unit<'a>>,
    /// As its catalog has it before the page is adopted.
    language: Language,
}

impl Original<'_> {
    /// The source's language, and the page's.
    fn locales(&self) -> (&Locale, &Locale) {
        (&self.lesson.locale, &self.language.locale)
    }

    fn render(&self, translator: &dyn Translator) -> Rendered {
        let edition = Edition { locale: &self.language.locale, translator: Some(translator) };
        self.lesson.render(self.partials, self.results, edition, true)
    }
}

/// Updates the catalog as `translate` does, and fills it. There is no report if it could not be written.
pub fn adopt(
    project: &Project,
    options: &Options<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Report>, Diagnostics> {
    let (page, locale) = read_lesson(project, options.page, options.language, MAX_FILE_MIB)?;
    if page.text().trim().is_empty() {
        return Err(Problem::new(format!("{} is empty", page.name())).hint("name the translated page").into());
    }
    let course = project.install(|| {
        let request = course::Request { names: vec![options.lesson.to_owned()], is_draft: true, ..Default::default() };
        Course::build(&project.environment(), request, &mut project.runner())
    })?;
    let (lesson, results) = measured_lesson(&course, &locale)?;
    let mut report = Report::default();
    let amend = |update: &mut Update| {
        report = fill(&course.sources, lesson, results, &page, update)?;
        report.catalog = layout::project_path(&course.environment.root, &update.file.path);
        Ok(())
    };
    let saved = translate_and_amend(project, &[locale], Request::default(), amend, diagnostics)?;
    Ok((!saved.is_empty()).then_some(report))
}

/// The one lesson that `course` was built for, if it can be translated into this language.
fn measured_lesson<'a>(course: &'a Course, locale: &Locale) -> Result<(&'a Lesson, &'a Results), Diagnostics> {
    let built = course.built.values().next();
    let Some((lesson, results)) = built.and_then(|built| built.lesson.as_deref().zip(built.results.as_deref())) else {
        let mut faults = course.diagnostics();
        let problem = Problem::new("the page's numbers can only be matched with a lesson that builds");
        faults.push(problem.hint("nothing was written; --translation-of names a template under `templates`"));
        return Err(faults);
    };
    if lesson.locale.tag() == locale.tag() {
        let problem = Problem::new(format!("`{}` is itself written in `{}`", lesson.name, locale.tag()));
        return Err(problem.hint("name the translation's language with --lang").into());
    }
    Ok((lesson, results))
}

fn fill(
    sources: &Sources,
    lesson: &Lesson,
    results: &Results,
    page: &Arc<Source>,
    update: &mut Update,
) -> Result<Report, Diagnostics> {
    let (name, locale) = (&lesson.name, &update.file.locale);
    let tag = locale.tag();
    let translations = Translations::new(locale.clone(), Choices::default(), update.catalog.clone());
    let language = Language::new(Arc::new(translations), |_| None);
    let original = Original { lesson, partials: &sources.partials, results, units: sources.units(lesson), language };

    let reference = Reference::new(&original);
    if reference.rendered.diagnostics.fails() {
        return Err(reference.rendered.diagnostics);
    }
    let (readings, unused) = reading::read(&original, &reference, page)?;
    let tried = trial::judge(&original, &reference, readings);
    let receptions = update.catalog.adopt(tried.iter().map(|tried| &tried.candidate));
    if receptions.contains(&Reception::NoEntry) {
        let problem = Problem::new(format!("{tag} doesn't have the lesson `{name}`"));
        return Err(problem.hint(format!("take it on with `deney translate {tag} --lesson {name}`")).into());
    }

    let missing = missing(&original, &tried, sources);
    let mut report = Report { lesson: name.clone(), unused, missing, ..Report::default() };
    for (trial::Tried { candidate, line, typed }, reception) in tried.into_iter().zip(receptions) {
        let remark = |doubts| Remark { file: page.name().to_owned(), line, text: typed, doubts };
        match reception {
            Reception::Taken if candidate.doubts.is_empty() => report.approved += 1,
            Reception::Taken => report.fuzzy.push(remark(candidate.doubts)),
            Reception::Known => report.known += 1,
            Reception::Declined | Reception::NoEntry => report.declined.push(remark(Vec::new())),
        }
    }
    Ok(report)
}

fn missing(original: &Original<'_>, tried: &[trial::Tried], sources: &Sources) -> Vec<Remark> {
    let mut seen: HashSet<(&str, &str)> =
        tried.iter().map(|tried| (tried.candidate.context.as_str(), tried.candidate.source.as_str())).collect();
    let mut remarks = Vec::new();
    let is_of_other_lesson = |unit: &Unit<'_>| {
        let owner = unit.context.rsplit_once(':').map(|(owner, _)| owner);
        owner.is_some_and(|owner| owner != original.lesson.name && sources.lesson_files.contains_key(owner))
    };
    for unit in original.units.iter().filter(|unit| !is_of_other_lesson(unit)) {
        let is_translated = original.language.state(unit, &original.lesson.locale) == State::Translated;
        if !is_translated && seen.insert((&unit.context, unit.source)) {
            let (file, line) = (unit.span.source().name().to_owned(), unit.span.line());
            remarks.push(Remark { file, line, text: unit.source.to_owned(), doubts: Vec::new() });
        }
    }
    remarks
}
