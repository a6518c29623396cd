//! Tells the author what each language has left to translate.

use std::collections::BTreeSet;

use super::Sources;
use super::languages::{Languages, translates};
use super::layout::SITE_FILE;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Span};
use crate::lesson::{Lesson, Unit};
use crate::locale::Locale;
use crate::translation::{Language, State};

/// A message names so many lessons, and gives the places of so many texts.
const MOST_NAMED: usize = 10;
const MOST_PLACES: usize = 3;

impl Languages {
    /// Whether some language has a text of this lesson left to translate.
    pub(super) fn has_untranslated(&self, sources: &Sources, lesson: &Lesson) -> bool {
        let all = sources.units(lesson);
        self.readable.values().filter(|language| translates(language, lesson)).any(|language| {
            let is_unfinished = |unit: &Unit<'_>| language.state(unit, &lesson.locale) != State::Translated;
            match language.lessons() {
                None => all.iter().any(is_unfinished),
                Some(_) => sources.units_among(lesson, |name| language.has_lesson(name)).iter().any(is_unfinished),
            }
        })
    }

    /// One message for each language that has untranslated or fuzzy texts, and one for each choice in its catalog's
    /// header that no longer leads anywhere.
    pub(super) fn report_untranslated(
        &self,
        sources: &Sources,
        lessons: &[&Lesson],
        severity: Severity,
        diagnostics: &mut Diagnostics,
    ) {
        let lessons: Vec<_> = lessons.iter().map(|lesson| (*lesson, sources.units(lesson))).collect();
        let is_asked_for = |language: &&Language| self.only.as_ref().is_none_or(|only| only == language.locale.tag());
        for language in self.readable.values().filter(is_asked_for) {
            self.report_stale_choices(language, sources, diagnostics);
            let mut unfinished = Unfinished::default();
            for (lesson, units) in lessons.iter().filter(|(lesson, _)| translates(language, lesson)) {
                match language.lessons() {
                    None => unfinished.add(language, &lesson.name, &lesson.locale, units),
                    Some(_) => unfinished.add(
                        language,
                        &lesson.name,
                        &lesson.locale,
                        &sources.units_among(lesson, |name| language.has_lesson(name)),
                    ),
                }
            }
            if let Some((units, source)) = sources.site_units(&language.locale) {
                unfinished.add(language, SITE_FILE, source, &units);
            }
            if !unfinished.texts.is_empty() {
                diagnostics.push(unfinished.message(language).with_severity(severity));
            }
        }
    }

    pub(super) fn report_stale_choices(&self, language: &Language, sources: &Sources, diagnostics: &mut Diagnostics) {
        let (tag, choices) = (language.locale.tag(), &language.own.choices);
        for name in choices.lessons.iter().flatten().filter(|name| !sources.lesson_files.contains_key(*name)) {
            let problem = Problem::new(format!("{tag} has taken on the lesson `{name}`, which is gone"))
                .hint(format!("if it was renamed, run `deney translate {tag}`; otherwise remove its name here"));
            diagnostics.push(language.own.about_lessons(problem));
        }
        let has_read_all = sources.lessons.len() == sources.lesson_files.len();
        if let Some(via) = choices.via.as_ref().map(Locale::tag)
            && has_read_all
            && !self.has_catalog(via)
            && !sources.lessons.values().any(|lesson| lesson.locale.tag() == via)
        {
            let problem = Problem::new(format!("{tag} falls back on `{via}`, which has no catalog"))
                .hint(format!("choose another with `deney translate {tag} --via LANG`, or remove this line"));
            diagnostics.push(language.own.about_via(problem));
        }
    }
}

/// What one language has left to translate.
#[derive(Default)]
struct Unfinished<'a> {
    /// By context and source.
    texts: BTreeSet<(String, &'a str)>,
    fuzzy: usize,
    lessons: BTreeSet<&'a str>,
    first_places: Vec<&'a Span>,
}

impl<'a> Unfinished<'a> {
    fn add(&mut self, language: &Language, name: &'a str, written_in: &Locale, units: &[Unit<'a>]) {
        for unit in units {
            let state = language.state(unit, written_in);
            if state == State::Translated {
                continue;
            }
            self.lessons.insert(name);
            if self.texts.insert((unit.context.clone(), unit.source)) {
                self.fuzzy += usize::from(state == State::Fuzzy);
                if self.first_places.len() < MOST_PLACES {
                    self.first_places.push(unit.span);
                }
            }
        }
    }

    fn message(&self, language: &Language) -> Diagnostic {
        let (tag, count, fuzzy) = (language.locale.tag(), self.texts.len(), self.fuzzy);
        let texts = if count == 1 { "text is" } else { "texts are" };
        let problem =
            Problem::new(format!("{tag}: {count} {texts} untranslated ({fuzzy} fuzzy, {} missing)", count - fuzzy))
                .hint(format!("run `deney translate {tag}`, then fill them in in its catalog"));
        let shown_in = match language.fallbacks().find(|other| !other.is_same_language(&language.locale)) {
            Some(via) => format!("`{}`, or else in the source language,", via.tag()),
            None => "the source language".to_owned(),
        };
        let names: Vec<&str> = self.lessons.iter().copied().take(MOST_NAMED).collect();
        let places: Vec<String> = self.first_places.iter().map(|span| span.file_and_line()).collect();
        let more = if count > places.len() { ", …" } else { "" };
        Diagnostic::from(problem)
            .note(format!("shown in {shown_in} in: {}", names.join(", ")))
            .note(format!("from {}{more}", places.join(", ")))
    }
}
