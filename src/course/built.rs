//! What one name gives: an experiment's results, and its lesson in each language.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::links::Attachment;
use super::locks::LockFile;
use super::{Course, languages, measure};
use crate::diagnostic::{Diagnostics, Severity};
use crate::lesson::document::{Document, HeldText};
use crate::lesson::{Lesson, Phrase, Rendered};
use crate::maps::HashSet;
use crate::markdown::escape;
use crate::results::Results;
use crate::statements::{self, Examined, Lock, Memory, Verdict};
use crate::translation;

#[derive(Clone, Default)]
pub struct Built {
    pub name: String,
    /// Its template, if it has one that could be read.
    pub lesson: Option<Arc<Lesson>>,
    /// None if its experiment has a fault. A lesson with no experiment has empty results.
    pub results: Option<Arc<Results>>,
    /// By language. They are made even when they can't be published, for the preview and the contents.
    pub documents: BTreeMap<String, Document>,
    /// The pictures and downloads of all its languages, by their paths under `output/`.
    pub attachments: BTreeMap<String, Attachment>,
    /// Whether the experiment, the template, the claims and the held sentences allow it to be published.
    pub is_publishable: bool,
    /// The languages whose translation of it has a fault.
    pub failed_languages: BTreeSet<String>,
    /// The claims that are false and guard no sentence.
    pub unused_false_claims: Vec<String>,
    /// Its sentences against its lock. It is empty if the lesson has an error.
    pub verdict: Arc<Verdict>,
    /// The lock that gave that verdict.
    pub lock_file: Option<LockFile>,
    /// Whether some language has a text of it left to translate. It is stored so that, after an edit of one lesson,
    /// the watcher needn't search all the others.
    pub(super) has_untranslated: bool,
    pub diagnostics: Diagnostics,
}

/// Which numbers a lesson is made with.
#[derive(Clone, Copy)]
pub(super) enum Numbers<'a> {
    Declared,
    /// Those of a reader's controls. Its sentences are held against this lock, and none is a fault.
    Explored(&'a Lock),
}

impl Built {
    /// Renders the lesson in each language. `links::resolve` rewrites its links later, once all headings are known.
    pub(super) fn new(course: &Course, name: &str) -> Self {
        let results = match course.sources.experiment_files.contains_key(name) {
            true => course.measured.get(name).cloned(),
            false => measure::no_results(&course.environment, name),
        };
        let built = Self::with_results(course, name, results, Numbers::Declared);
        let has_untranslated =
            built.lesson.as_ref().is_some_and(|lesson| course.languages.has_untranslated(&course.sources, lesson));
        Self { has_untranslated, ..built }
    }

    pub(super) fn with_results(
        course: &Course,
        name: &str,
        results: Option<Arc<Results>>,
        numbers: Numbers<'_>,
    ) -> Self {
        let (sources, is_draft) = (&course.sources, course.request.is_draft || matches!(numbers, Numbers::Explored(_)));
        let no_results = || measure::no_results(&course.environment, name);
        let lesson = sources.lessons.get(name).cloned();
        let mut built = Self { name: name.to_owned(), lesson, results, ..Self::default() };

        // With no results, a lesson's title and headings can still be known.
        let Some(results) = built.results.clone().or_else(no_results) else { return built };
        let lacks_template = sources.lesson_files.contains_key(name) && built.lesson.is_none();
        let (texts, mut diagnostics) = built.render_original(course, &results, is_draft);
        if let Some(refusal) = sources.refused.get(name) {
            diagnostics.push(refusal.clone());
        }
        if built.results.is_none() || lacks_template {
            // What went wrong has been reported, and the rest would only echo it.
            diagnostics = Diagnostics::default();
        } else {
            if diagnostics.worst() < Some(Severity::Error) {
                built.examine(course, &texts, numbers, &mut diagnostics);
            }
            let severity = if is_draft { Severity::Warning } else { Severity::Failure };
            built.verdict.held.iter().for_each(|held| diagnostics.push(held.failure(name).with_severity(severity)));
            built.is_publishable = !diagnostics.fails();
        }
        let of_translations = built.render_translations(course, &results, is_draft);
        if built.is_publishable {
            diagnostics.extend(of_translations);
        }
        built.mark_held(course);
        for document in built.documents.values_mut() {
            if document.summary.title.is_none() {
                let heading = document.tree().headings().find(|heading| heading.level == 1);
                document.summary.title = heading.map(|heading| heading.text);
            }
        }
        Self { diagnostics, ..built }
    }

    /// The lesson in the language that it is written in.
    pub fn original(&self) -> Option<&Document> {
        self.documents.get(self.lesson.as_ref()?.locale.tag())
    }

    /// The lesson in a language, if nothing stands against publishing it.
    pub fn publishable(&self, tag: &str) -> Option<&Document> {
        self.documents.get(tag).filter(|_| self.is_publishable && !self.failed_languages.contains(tag))
    }

    /// Gives the title and the description as documents of their own, since their sentences can be held too.
    fn render_original(&mut self, course: &Course, results: &Results, is_draft: bool) -> (Vec<Document>, Diagnostics) {
        let (mut texts, mut diagnostics) = (Vec::new(), Diagnostics::default());
        let mut claims_used = HashSet::default();
        if let Some(lesson) = &self.lesson {
            let edition = course.languages.edition(&lesson.locale);
            let rendered = lesson.render(&course.sources.partials, results, edition, is_draft);
            diagnostics.extend(rendered.diagnostics);
            (texts, claims_used) = (rendered.texts, rendered.claims_used);
            self.documents.insert(lesson.locale.tag().to_owned(), rendered.document);
        }
        for (name, claim) in &results.claims {
            if !claim.holds && !claims_used.contains(name) {
                let severity = if is_draft { Severity::Warning } else { Severity::Failure };
                diagnostics.push(claim.failure(name, None).with_severity(severity));
                self.unused_false_claims.push(name.clone());
            }
        }
        (texts, diagnostics)
    }

    /// Holds its sentences against its lock.
    fn examine(&mut self, course: &Course, texts: &[Document], numbers: Numbers<'_>, diagnostics: &mut Diagnostics) {
        let (Some(lesson), Some(results), Some(document)) = (&self.lesson, &self.results, self.original()) else {
            return;
        };
        let examined = Examined { lesson, partials: &course.sources.partials, document, texts, results };
        if let Numbers::Explored(lock) = numbers {
            self.verdict = Arc::new(statements::examine(&examined, Memory::ReadOnly(lock)));
            return;
        }
        let template = &course.sources.lesson_files[&self.name];
        let Some(file) = diagnostics.keep(LockFile::read(&course.environment.root, template)) else { return };
        let memory = match &file.stored {
            Some((_, lock)) if course.request.accepts_held => Memory::Accepting(lock),
            Some((_, lock)) => Memory::Own(lock),
            None if course.request.accepts_held => Memory::Orphans(&[]),
            None => match diagnostics.keep(course.sources.orphans.locks()) {
                Some(locks) => Memory::Orphans(locks),
                None => return,
            },
        };
        self.verdict = Arc::new(statements::examine(&examined, memory));
        self.lock_file = Some(file);
    }

    /// Its lock, with the record `id` made anew from the numbers that it was built with.
    pub fn lock_accepting(&self, course: &Course, id: &str) -> Option<Lock> {
        let (lesson, results, partials) = (self.lesson.as_ref()?, self.results.as_ref()?, &course.sources.partials);
        let edition = course.languages.edition(&lesson.locale);
        let Rendered { document, texts, .. } = &lesson.render(partials, results, edition, course.request.is_draft);
        let examined = Examined { lesson, partials, document, texts, results };
        Some(statements::examine(&examined, Memory::Own(&self.verdict.lock.without(id))).lock)
    }

    /// Tells each language's document which of its sentences are held.
    fn mark_held(&mut self, course: &Course) {
        let held = &self.verdict.held;
        let (Some(lesson), Some(original)) = (self.lesson.clone(), self.original().filter(|_| !held.is_empty())) else {
            return;
        };
        let mut marked = Vec::new();
        for (tag, document) in &self.documents {
            let locale = course.languages.readable.get(tag).map_or(&lesson.locale, |language| &language.locale);
            let mark = format!("⚠ ({})", escape::text(&course.languages.edition(locale).phrase(Phrase::HELD)));
            let places = match *tag == lesson.locale.tag() {
                true => held.iter().map(|held| held.range.clone()).collect(),
                false => statements::places_in_translation(held, original, document),
            };
            let texts = held.iter().zip(places).map(|(held, range)| HeldText {
                range,
                id: held.id.clone(),
                mark: mark.clone(),
            });
            marked.push(texts.collect());
        }
        self.documents.values_mut().zip(marked).for_each(|(document, held)| document.held = held);
    }

    fn render_translations(&mut self, course: &Course, results: &Results, is_draft: bool) -> Diagnostics {
        let mut diagnostics = Diagnostics::default();
        let Some(lesson) = &self.lesson else { return diagnostics };
        for (tag, language) in &course.languages.readable {
            if !languages::translates(language, lesson) {
                continue;
            }
            let mut rendered = lesson.render(&course.sources.partials, results, language.edition(), is_draft);
            if let Some(original) = self.original() {
                let Rendered { document, diagnostics, .. } = &mut rendered;
                translation::check_finished(original, document, &language.locale, &lesson.opening(), diagnostics);
            }
            if rendered.diagnostics.fails() {
                self.failed_languages.insert(tag.clone());
            }
            diagnostics.extend(rendered.diagnostics);
            self.documents.insert(tag.clone(), rendered.document);
        }
        diagnostics
    }
}
