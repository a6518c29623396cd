//! The pipeline: sources in, a built course out. It touches no machine.

mod about;
mod built;
pub mod changes;
mod contents;
pub mod experiments;
pub mod explore;
mod front_page;
pub mod languages;
pub mod layout;
pub mod links;
pub mod locks;
pub mod measure;
pub mod refused;
pub mod review;
pub mod sources;
#[cfg(test)]
mod tests;
pub mod translate;
mod untranslated;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use built::Built;
pub use contents::Listed;
pub use languages::Languages;
pub use sources::Sources;

use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::lesson::Lesson;
use crate::locale::Locale;
use crate::machine::{Folder, Workers, in_parallel};
use crate::sim::ModelKind;
use crate::statements;
use front_page::FrontPage;
use links::Targets;
use measure::{Measured, PointRunner};

/// What the host lends to the pipeline.
#[derive(Clone)]
pub struct Environment {
    /// The project's folder.
    pub root: Folder,
    pub models: Arc<[ModelKind]>,
    pub workers: &'static dyn Workers,
    pub max_operations: u64,
    /// The pictures and downloads that earlier builds copied into `output/`, as against those that the author put there.
    /// Their paths are [folded](crate::machine::names::folded), since a disk may find them under another spelling.
    pub copied_attachments: Arc<BTreeSet<String>>,
}

/// How much of a course to build.
#[derive(Clone, Default)]
pub struct Request {
    /// Lessons or experiments; none means all.
    pub names: Vec<String>,
    /// This language alone.
    pub language: Option<Locale>,
    /// Whether a false claim or a held sentence is only a warning.
    pub is_draft: bool,
    /// Whether the sentences that would be held are taken as true of today's numbers.
    pub accepts_held: bool,
    /// Whether it will be read away from the project, so that every file that it links to must go with it, and
    /// no lesson that is a draft may.
    pub self_contained: bool,
}

/// A built course. Markdown, the site and the preview are all made from it. Cloning it is cheap.
#[derive(Clone)]
pub struct Course {
    pub environment: Environment,
    pub request: Request,
    pub sources: Sources,
    pub languages: Arc<Languages>,
    pub measured: Arc<Measured>,
    /// The lessons and experiments that were asked for, by name.
    pub built: BTreeMap<String, Arc<Built>>,
    /// It is empty unless every lesson was asked for.
    pub front_page: Arc<FrontPage>,
    /// What a link can lead to in each lesson, by its name. It also has the lessons that are only linked to.
    targets: BTreeMap<String, Arc<Targets>>,
    /// What was found while the sources were read and measured. A lesson's own messages are in its `Built`.
    source_diagnostics: Arc<Diagnostics>,
}

impl Course {
    /// A fault in one lesson stops no other: `Err` is for one that leaves nothing to build.
    pub fn build(
        environment: &Environment,
        request: Request,
        runner: &mut dyn PointRunner,
    ) -> Result<Self, Diagnostics> {
        let mut course = Self::read_and_measure(environment, request, runner)?;
        let mut built = course.render();
        built.retain(|built| !course.leaves_out(&built.name));
        let mut others: BTreeSet<String> =
            built.iter().flat_map(|built| links::linked_lessons(&course, built)).collect();
        others.retain(|name| !course.sources.names.contains(name));
        if !others.is_empty() {
            // Only their headings are wanted; their faults are no concern of this build.
            let request = Request { names: others.into_iter().collect(), ..course.request.clone() };
            let mut linked = Self::read_and_measure(environment, request, runner)?;
            linked.render();
            course.targets.extend(linked.targets);
        }

        let built: Vec<Mutex<Built>> = built.into_iter().map(Mutex::new).collect();
        let linked = in_parallel(environment.workers, &built, &mut Diagnostics::default(), |built, _| {
            let mut built = std::mem::take(&mut *built.lock().unwrap_or_else(PoisonError::into_inner));
            links::resolve(&course, &mut built);
            (built.name.clone(), Arc::new(built))
        });
        course.built = linked.into_iter().collect();
        if course.request.names.is_empty() {
            course.front_page = Arc::new(course.make_front_page());
        }
        Ok(course)
    }

    /// The course before any lesson is rendered.
    fn read_and_measure(
        environment: &Environment,
        request: Request,
        runner: &mut dyn PointRunner,
    ) -> Result<Self, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let sources = Sources::read(environment, &request.names, &mut diagnostics)?;
        sources.report_shared_partials(&mut diagnostics);
        let only_language = request.language.as_ref().map(Locale::tag);
        let languages = Languages::read(environment, &sources, only_language, &mut diagnostics)?;
        if let Some(tag) = only_language
            && !diagnostics.fails()
            && !languages.has_catalog(tag)
            && !sources.lessons.values().any(|lesson| lesson.locale.tag() == tag)
        {
            let problem = Problem::new(format!("no lesson or catalog is in `{tag}`"));
            return Err(problem.hint(format!("`deney translate {tag}` starts its catalog")).into());
        }
        let measured = measure::measure(environment, sources.experiments.values(), runner, &mut diagnostics);

        Ok(Self {
            environment: environment.clone(),
            request,
            sources,
            languages: Arc::new(languages),
            measured: Arc::new(measured),
            built: BTreeMap::new(),
            front_page: Arc::default(),
            source_diagnostics: Arc::new(diagnostics),
            targets: BTreeMap::new(),
        })
    }

    /// Builds each name that was asked for, and notes what links can lead to.
    fn render(&mut self) -> Vec<Built> {
        let names: Vec<&String> = self.sources.names.iter().collect();
        let workers = self.environment.workers;
        let built = in_parallel(workers, &names, &mut Diagnostics::default(), |name, _| Built::new(self, name));
        for built in &built {
            self.targets.extend(Targets::of(built).map(|targets| (built.name.clone(), Arc::new(targets))));
        }
        built
    }

    /// The language in which a reader of `tag` gets a lesson.
    fn language_for<'a>(&'a self, lesson: &'a Targets, tag: &'a str) -> &'a str {
        if lesson.has_language(tag) || self.languages.unreadable.contains(tag) {
            return tag;
        }
        let fallback = self.languages.fallbacks(tag).into_iter().find(|fallback| lesson.has_language(fallback));
        fallback.unwrap_or(&lesson.source_language)
    }

    /// Whether each of these is the template of a lesson that was read.
    pub fn are_templates(&self, paths: &[PathBuf]) -> bool {
        paths.iter().all(|path| self.lesson_with_template(path).is_some())
    }

    fn lesson_with_template(&self, path: &Path) -> Option<&Arc<Lesson>> {
        let (name, _) = self.sources.lesson_files.iter().find(|(_, own)| *own == path)?;
        self.sources.lessons.get(name)
    }

    /// The course after an edit of these templates alone, with their lessons' names. Its cost doesn't grow with the
    /// course. Gives nothing if the edit may concern other lessons.
    pub fn with_templates_reread(&self, paths: &[PathBuf]) -> Option<(Self, Vec<String>)> {
        let (mut course, mut names) = (self.clone(), Vec::new());
        for path in paths {
            let old = self.lesson_with_template(path)?;
            let new = sources::read_lesson(&self.environment.root, &old.name, path).ok()?;
            if new.locale.tag() != old.locale.tag() {
                return None;
            }
            course.sources.lessons.insert(old.name.clone(), new);
            let mut built = Built::new(&course, &old.name);
            let links_are_known =
                links::linked_lessons(self, &built).iter().all(|name| self.targets.contains_key(name));
            if !links_are_known || Targets::of(&built)? != **self.targets.get(&old.name)? {
                return None;
            }
            links::resolve(&course, &mut built);
            course.built.insert(old.name.clone(), Arc::new(built));
            names.push(old.name.clone());
        }
        Some((course, names))
    }

    /// Everything that was found on the way, but for the count of untranslated texts.
    pub fn diagnostics(&self) -> Diagnostics {
        let mut diagnostics = Diagnostics::clone(&self.source_diagnostics);
        for built in self.built.values().map(|built| &**built).chain(self.front_page.parts()) {
            diagnostics.extend(built.diagnostics.clone());
        }
        self.report_unknown_courses(&mut diagnostics);
        diagnostics
    }

    pub fn report_untranslated(&self, severity: Severity, diagnostics: &mut Diagnostics) {
        let unfinished = self.built.values().filter(|built| built.has_untranslated);
        let lessons: Vec<&Lesson> = unfinished.filter_map(|built| built.lesson.as_deref()).collect();
        self.languages.report_untranslated(&self.sources, &lessons, severity, diagnostics);
    }

    /// Warns of each measured number that was typed into a template.
    pub fn report_typed_numbers(&self, diagnostics: &mut Diagnostics) {
        let lessons: Vec<&Arc<Lesson>> = self.sources.lessons.values().collect();
        in_parallel(self.environment.workers, &lessons, diagnostics, |lesson, diagnostics| {
            if let Some(results) = self.measured.get(&lesson.name) {
                statements::report_typed(lesson, &self.sources.partials, results, diagnostics);
            }
        });
    }

    /// Whether this is a lesson with `draft: true`, and the course is to be published.
    pub fn leaves_out(&self, name: &str) -> bool {
        self.request.self_contained && self.sources.lessons.get(name).is_some_and(|lesson| lesson.is_draft())
    }

    /// Whether every lesson and language was asked for.
    pub fn is_whole(&self) -> bool {
        self.request.names.is_empty() && self.request.language.is_none()
    }

    /// Whether a language was asked for, and its catalog, if it has one, could be read.
    pub fn builds(&self, tag: &str) -> bool {
        self.request.language.as_ref().is_none_or(|only| only.tag() == tag) && !self.languages.unreadable.contains(tag)
    }

    /// The languages that it has a lesson in.
    pub fn language_tags(&self) -> BTreeSet<&str> {
        self.built.values().flat_map(|built| built.documents.keys()).map(String::as_str).collect()
    }
}
