//! What the preview knows after a build, with what it keeps from earlier ones.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use crate::course::links::Attachment;
use crate::course::{Built, Course};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::publish::site::is_readable;

#[derive(Default)]
pub struct Snapshot {
    /// Its lessons are those of `shown`. None until a build has got that far.
    pub course: Option<Course>,
    pub shown: BTreeMap<String, Shown>,
    /// What the last build made of each lesson, whether it can be shown or not.
    latest: BTreeMap<String, Arc<Built>>,
    /// The lessons that are gone, by name.
    removed: BTreeMap<String, RemovedLesson>,
    /// None during the first build.
    pub diagnostics: Option<Diagnostics>,
    /// Changes with anything that a page shows, which is how an open page knows to reload.
    pub version: String,
    /// Each page has it, and shows it when it asks for something to be written. It is new in each process.
    pub secret: String,
    /// The pictures and downloads of the settings that a reader has moved to, by their paths on the site.
    pub setting_files: Mutex<BTreeMap<String, Attachment>>,
}

/// The last version of a lesson that could be read.
#[derive(Clone)]
pub struct Shown {
    pub built: Arc<Built>,
    /// The lesson before it last changed, against which changed numbers are marked.
    pub before: Option<Arc<Built>>,
    /// Whether the last build failed to make a newer one.
    pub is_outdated: bool,
    digest: u64,
}

impl Shown {
    /// The version against which the changed numbers of `successor` are marked. If the text is the same as before, the
    /// earlier marks stay.
    fn before_of(&self, successor: &Built) -> Option<Arc<Built>> {
        let [old, new] =
            [&*self.built, successor].map(|built| built.original().map(|own| (&own.front_matter, &own.body)));
        if old == new { self.before.clone() } else { Some(Arc::clone(&self.built)) }
    }
}

#[derive(Clone)]
struct RemovedLesson {
    title: Option<String>,
    /// Its new name, if it seems to have been renamed.
    successor: Option<String>,
}

impl Snapshot {
    pub fn before_first_build(secret: String) -> Self {
        Self { secret, ..Self::default() }
    }

    /// Its cost is that of the lessons that were built anew, and a few words for each of the others.
    pub fn after(&self, course: Option<&Course>, diagnostics: &Diagnostics) -> Self {
        let (removed, diagnostics, secret) = (self.removed.clone(), Some(diagnostics.clone()), self.secret.clone());
        let mut next = Self { removed, diagnostics, secret, ..Self::default() };
        match course {
            Some(course) => next.take_lessons(self, course),
            None => {
                next.course = self.course.clone();
                next.shown = self.shown.clone();
                next.shown.values_mut().for_each(|shown| shown.is_outdated = true);
            }
        }
        next.follow_renames(self);
        next.version = format!("{:016x}", next.digest());
        next
    }

    fn take_lessons(&mut self, earlier: &Self, course: &Course) {
        let mut course = course.clone();
        let kept = earlier.lend_unreadable_languages(&mut course);
        for (name, built) in course.built.iter().filter(|(name, _)| course.sources.lesson_files.contains_key(*name)) {
            let old = earlier.shown.get(name);
            let built = &old.map_or_else(|| Arc::clone(built), |old| with_old_documents(built, &old.built, &kept));
            let shown = match old {
                Some(old) if Arc::ptr_eq(&old.built, built) => Shown { is_outdated: false, ..old.clone() },
                old if is_readable(built) => Shown {
                    built: Arc::clone(built),
                    before: old.and_then(|old| old.before_of(built)),
                    is_outdated: false,
                    digest: digest_of(built),
                },
                Some(old) => Shown { is_outdated: true, ..old.clone() },
                None => continue,
            };
            self.shown.insert(name.clone(), shown);
        }
        let shown = self.shown.iter().map(|(name, shown)| (name.clone(), Arc::clone(&shown.built)));
        self.latest = std::mem::replace(&mut course.built, shown.collect());
        self.course = Some(course);
    }

    /// Where a catalog can no longer be read, its language stays as it was. Gives the tags of those languages.
    fn lend_unreadable_languages(&self, course: &mut Course) -> Vec<String> {
        let mut kept = self.course.as_ref().map(|earlier| earlier.languages.readable.clone()).unwrap_or_default();
        kept.retain(|tag, _| course.languages.unreadable.contains(tag));
        let tags = kept.keys().cloned().collect();
        Arc::make_mut(&mut course.languages).readable.extend(kept);
        tags
    }

    /// Whether the page of a lesson in this language is from an earlier build than the last.
    pub fn is_outdated(&self, name: &str, tag: &str) -> bool {
        let is_unreadable = self.course.as_ref().is_some_and(|course| course.languages.unreadable.contains(tag));
        self.shown.get(name).is_some_and(|shown| shown.is_outdated || is_unreadable)
    }

    /// A template and its experiment are renamed one after the other, so the new lesson may come some builds later.
    fn follow_renames(&mut self, earlier: &Self) {
        for (name, shown) in earlier.shown.iter().filter(|(name, _)| !self.shown.contains_key(*name)) {
            self.removed.insert(name.clone(), RemovedLesson { title: title_of(&shown.built), successor: None });
        }
        self.removed.retain(|name, _| !self.shown.contains_key(name));
        let new: Vec<_> = self.shown.iter().filter(|(name, _)| !earlier.shown.contains_key(*name)).collect();
        let just_gone = self.removed.keys().filter(|name| earlier.shown.contains_key(*name)).count();
        for (name, lesson) in self.removed.iter_mut().filter(|(_, lesson)| lesson.successor.is_none()) {
            let same_title = new.iter().find(|(_, new)| lesson.title.is_some() && title_of(&new.built) == lesson.title);
            let is_only_exchange = new.len() == 1 && just_gone == 1 && earlier.shown.contains_key(name);
            let successor = same_title.or(new.first().filter(|_| is_only_exchange));
            lesson.successor = successor.map(|(name, _)| (*name).clone());
        }
    }

    /// The messages that the last build found in making this lesson.
    pub fn own_diagnostics(&self, name: &str) -> impl Iterator<Item = &Diagnostic> {
        self.latest.get(name).into_iter().flat_map(|built| built.diagnostics.iter())
    }

    /// The value that each of a lesson's controls starts at, by its param.
    pub fn declared_settings(&self, name: &str) -> BTreeMap<&str, String> {
        let results = self.shown.get(name).and_then(|shown| shown.built.results.as_ref());
        let controls = results.into_iter().flat_map(|results| &results.exploration.controls);
        controls.map(|control| (control.param.as_str(), control.choices[control.declared].to_string())).collect()
    }

    /// Today's name of a lesson that has been renamed, perhaps several times.
    pub fn new_name(&self, old: &str) -> Option<&str> {
        let step = |name: &str| self.removed.get(name)?.successor.as_deref();
        let mut names = std::iter::successors(step(old), |name| step(name)).take(self.removed.len());
        names.find(|name| self.shown.contains_key(*name))
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        // So a page of an earlier process reloads, and gets this one's secret.
        blake3::hash(self.secret.as_bytes()).hash(&mut hasher);
        for (name, shown) in &self.shown {
            (name, shown.digest, shown.is_outdated).hash(&mut hasher);
        }
        for language in self.course.iter().flat_map(|course| course.languages.readable.values()) {
            // Side by side also shows entries that no lesson prints, so the whole catalog counts.
            let read = language.own.catalog.entries.iter().find_map(|entry| entry.span.as_ref());
            read.map(|span| span.source().text()).hash(&mut hasher);
        }
        if let Some(course) = &self.course {
            course.hash_front_page(&mut hasher);
            course.front_page.parts().map(digest_of).hash(&mut hasher);
        }
        if let Some(diagnostics) = &self.diagnostics {
            diagnostics.hash_into(&mut hasher);
        }
        hasher.finish()
    }
}

fn with_old_documents(built: &Arc<Built>, old: &Built, tags: &[String]) -> Arc<Built> {
    let mut built = Arc::clone(built);
    for (tag, document) in old.documents.iter().filter(|(tag, _)| tags.contains(tag)) {
        Arc::make_mut(&mut built).documents.insert(tag.clone(), document.clone());
    }
    built
}

fn title_of(built: &Built) -> Option<String> {
    built.original()?.summary.title.clone()
}

fn digest_of(built: &Built) -> u64 {
    let mut hasher = DefaultHasher::new();
    built.results.as_ref().map(|results| results.experiment.source.text()).hash(&mut hasher);
    built.lesson.as_ref().map(|lesson| lesson.source.text()).hash(&mut hasher);
    for (tag, document) in &built.documents {
        (tag, &document.front_matter, &document.body).hash(&mut hasher);
        document.charts.iter().for_each(|chart| chart.drawing.svg.hash(&mut hasher));
    }
    for attachment in built.attachments.values() {
        attachment.source.metadata().and_then(|metadata| metadata.modified()).ok().hash(&mut hasher);
        attachment.written.hash(&mut hasher);
    }
    hasher.finish()
}
