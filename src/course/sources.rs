//! A project's experiments, templates and partials, read and checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Environment;
use super::about::About;
use super::experiments::{self, Experiments, with_used};
use super::layout::{self, CONTENTS, EXPERIMENTS, LESSON_EXTENSION, NamedFiles, PARTIALS, TEMPLATES};
use super::locks::Orphans;
use super::refused;
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::experiment::MAX_FILE_MIB;
use crate::lesson::{Lesson, Partials, Unit};
use crate::locale::Locale;
use crate::machine::names::FileNames;
use crate::machine::{Folder, in_parallel};
use crate::maps::{HashMap, HashSet};
use crate::translation::SourceTexts;

#[derive(Clone)]
pub struct Sources {
    /// The names asked for; each is an experiment, a lesson or both.
    pub names: BTreeSet<String>,
    /// Of the whole project, whether asked for or not.
    pub experiment_files: Arc<NamedFiles>,
    pub lesson_files: Arc<NamedFiles>,
    /// Why some of their names won't work on every system.
    pub refused: Arc<BTreeMap<String, Problem>>,
    pub experiments: Arc<Experiments>,
    /// Those that were asked for and could be read.
    pub lessons: BTreeMap<String, Arc<Lesson>>,
    pub partials: Arc<Partials>,
    pub orphans: Arc<Orphans>,
    pub about: Arc<About>,
}

impl Sources {
    /// With no `names`, everything. A fault in one file goes to `diagnostics`, and the others are still read.
    pub fn read(
        environment: &Environment,
        names: &[String],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let root = &environment.root;
        let experiment_files = layout::find(root, EXPERIMENTS, "toml")?;
        let lesson_files = lesson_files(root, diagnostics)?;
        let all: BTreeSet<String> = experiment_files.keys().chain(lesson_files.keys()).cloned().collect();
        let names = match names {
            [] => all,
            _ => names.iter().map(|name| known_name(name, &all)).collect::<Result<_, _>>()?,
        };

        let wanted = names.iter().filter(|name| experiment_files.contains_key(*name)).cloned();
        let experiments = experiments::load(environment, &experiment_files, wanted, |_| Ok(()), diagnostics);
        let wanted: Vec<_> = lesson_files.iter().filter(|(name, _)| names.contains(*name)).collect();
        let lessons = in_parallel(environment.workers, &wanted, diagnostics, |(name, path), diagnostics| {
            diagnostics.keep(read_lesson(root, name, path))
        });
        Ok(Self {
            partials: Arc::new(read_partials(root, diagnostics)?),
            lessons: lessons.into_iter().flatten().map(|lesson| (lesson.name.clone(), lesson)).collect(),
            names,
            about: Arc::new(diagnostics.keep(About::read(root)).unwrap_or_default()),
            orphans: Arc::new(Orphans::find(root, &lesson_files)),
            refused: Arc::new(refused::find(root, &experiment_files, &lesson_files)),
            experiment_files: Arc::new(experiment_files),
            lesson_files: Arc::new(lesson_files),
            experiments: Arc::new(experiments),
        })
    }

    /// What a translator gets of a lesson. A used experiment's labels go with its own lesson, if it has one.
    pub fn units<'a>(&'a self, lesson: &'a Lesson) -> Vec<Unit<'a>> {
        self.units_among(lesson, |_| true)
    }

    /// The same for a language that has only some of the lessons.
    pub fn units_among<'a>(&'a self, lesson: &'a Lesson, is_taken_on: impl Fn(&str) -> bool) -> Vec<Unit<'a>> {
        let has_own_lesson = |name: &str| {
            is_taken_on(name) && self.lessons.get(name).is_some_and(|other| other.locale.tag() == lesson.locale.tag())
        };
        lesson.units(&self.partials, with_used(&self.experiments, &lesson.name, has_own_lesson).into_iter())
    }

    /// The language that most lessons are written in, which is taken to be that of `site.yaml` too.
    pub fn main_locale(&self) -> Option<&Locale> {
        let mut counts: BTreeMap<&str, (usize, &Locale)> = BTreeMap::new();
        for lesson in self.lessons.values() {
            counts.entry(lesson.locale.tag()).or_insert((0, &lesson.locale)).0 += usize::from(!lesson.is_draft());
        }
        counts.into_values().max_by_key(|(count, _)| *count).map(|(_, locale)| locale)
    }

    /// The texts of `site.yaml` that a language has to translate, and the language that they are in.
    pub fn site_units(&self, language: &Locale) -> Option<(Vec<Unit<'_>>, &Locale)> {
        let has_read_all = self.lessons.len() == self.lesson_files.len();
        let source = self.main_locale().filter(|source| has_read_all && source.tag() != language.tag())?;
        Some((self.about.units(), source)).filter(|(units, _)| !units.is_empty())
    }

    /// Every text that a catalog can translate. Reading one needs them, to follow renames and to migrate old entries.
    pub fn texts(&self) -> SourceTexts<'_> {
        let units = self.lessons.values().flat_map(|lesson| self.units(lesson)).chain(self.about.units());
        SourceTexts::new(units, self.lesson_files.keys().chain(self.partials.0.keys()), self.experiment_files.keys())
    }

    /// A partial's words are taken to be in the language of the lesson that includes it, which can't be two.
    pub fn report_shared_partials(&self, diagnostics: &mut Diagnostics) {
        if !self.has_several_languages() {
            return;
        }
        let mut first_users: HashMap<String, &Lesson> = HashMap::default();
        let mut reported = HashSet::default();
        for lesson in self.lessons.values() {
            let units = lesson.units(&self.partials, std::iter::empty()).into_iter();
            for unit in units.filter(|unit| !Arc::ptr_eq(unit.span.source(), &lesson.source)) {
                let first = *first_users.entry(unit.context.clone()).or_insert(lesson);
                if first.locale.tag() != lesson.locale.tag() && reported.insert(unit.context.clone()) {
                    let [one, other] = [first, lesson].map(|user| format!("`{}` ({})", user.name, user.locale.tag()));
                    let problem = Problem::new(format!("these words are shown untranslated in both {one} and {other}"))
                        .hint("a partial is in the language of the lesson that includes it; write one for each");
                    diagnostics.push(problem.at(unit.span).with_severity(Severity::Warning));
                }
            }
        }
    }

    fn has_several_languages(&self) -> bool {
        self.lessons.values().map(|lesson| lesson.locale.tag()).collect::<HashSet<_>>().len() > 1
    }
}

pub fn read_lesson(root: &Folder, name: &str, path: &Path) -> Result<Arc<Lesson>, Diagnostics> {
    let source = layout::read_source(root, path, MAX_FILE_MIB)?;
    Lesson::parse(name, &source).map(Arc::new)
}

/// The language that each lesson is written in, by its name. One that can't be read is left out.
pub fn source_languages(root: &Folder) -> BTreeMap<String, String> {
    let mut languages = BTreeMap::new();
    for (name, path) in lesson_files(root, &mut Diagnostics::default()).unwrap_or_default() {
        if let Ok(lesson) = read_lesson(root, &name, &path) {
            languages.insert(name, lesson.locale.tag().to_owned());
        }
    }
    languages
}

fn read_partials(root: &Folder, diagnostics: &mut Diagnostics) -> Result<Partials, Diagnostics> {
    let (mut partials, mut taken) = (Partials::default(), FileNames::default());
    for (stem, path) in layout::find(root, PARTIALS, "hbs")? {
        if let Err(reason) = taken.add(&format!("{stem}.hbs")) {
            diagnostics.push(reason.problem(&layout::display_name(root, &path)));
        }
        let source = diagnostics.keep(layout::read_source(root, &path, MAX_FILE_MIB));
        let partial = source.and_then(|source| diagnostics.keep(Partials::parse(&source)));
        partials.0.insert(stem.strip_suffix(".md").unwrap_or(&stem).to_owned(), partial);
    }
    Ok(partials)
}

fn lesson_files(root: &Folder, diagnostics: &mut Diagnostics) -> Result<NamedFiles, Diagnostics> {
    let partials = root.join(PARTIALS);
    let mut lessons = NamedFiles::new();
    for (stem, path) in layout::find(root, TEMPLATES, "hbs")? {
        if path.starts_with(&partials) {
            continue;
        }
        let file = layout::display_name(root, &path);
        match stem.strip_suffix(".md") {
            Some(name) if name.eq_ignore_ascii_case(CONTENTS) => diagnostics.push(
                Problem::new(format!("{file} would overwrite the table of contents")).hint("give it another name"),
            ),
            Some(name) => {
                lessons.insert(name.to_owned(), path);
            }
            None => {
                let problem = Problem::new(format!("{file} is not built"))
                    .hint(format!("a lesson's name ends in {LESSON_EXTENSION}, and a partial goes in {PARTIALS}"));
                diagnostics.push(problem.with_severity(Severity::Warning));
            }
        }
    }
    Ok(lessons)
}

/// Takes a file's path for its name too, since that is what a shell completes.
pub fn known_name(typed: &str, names: &BTreeSet<String>) -> Result<String, Problem> {
    let typed: String = typed.replace(MAIN_SEPARATOR, "/").nfc().collect();
    let path = typed.trim_start_matches("./");
    let within =
        [EXPERIMENTS, TEMPLATES].iter().find_map(|folder| path.strip_prefix(folder)?.strip_prefix('/')).unwrap_or(path);
    let stem =
        [".toml", LESSON_EXTENSION].iter().find_map(|extension| within.strip_suffix(extension)).unwrap_or(within);
    let name = names.get(&typed).or_else(|| names.get(stem));
    name.cloned().ok_or_else(|| Problem::unknown("lesson or experiment", &typed, names))
}
