//! The languages that a course is translated into.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::layout::{self, LOCALES, SITE_FILE};
use super::{Environment, Sources};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Source, Span, native};
use crate::lesson::{Edition, Lesson, Unit};
use crate::locale::Locale;
use crate::machine::{Folder, in_parallel};
use crate::translation::{Language, MAX_CATALOG_MIB, SourceTexts, State, Translations};

/// A message names this many lessons, and this many texts.
const MOST_NAMED: usize = 10;
const MOST_PLACES: usize = 3;

#[derive(Clone)]
pub struct CatalogFile {
    pub locale: Locale,
    pub path: PathBuf,
}

/// By their languages' tags.
pub type CatalogFiles = BTreeMap<String, CatalogFile>;

impl CatalogFile {
    pub fn all(root: &Folder, diagnostics: &mut Diagnostics) -> Result<CatalogFiles, Diagnostics> {
        let mut catalogs = BTreeMap::new();
        for (name, path) in layout::find(root, LOCALES, "po")? {
            let file = layout::display_name(root, &path);
            let named_badly = |problem: Problem| Problem { message: format!("{file}: {problem}"), ..problem };
            let Some(locale) = diagnostics.keep(Locale::new(&name).map_err(named_badly)) else { continue };
            if let Some(other) = catalogs.insert(locale.tag().to_owned(), Self { locale, path }) {
                let other = layout::display_name(root, &other.path);
                diagnostics.push(
                    Problem::new(format!("{file} and {other} are for the same language")).hint("keep one of them"),
                );
            }
        }
        Ok(catalogs)
    }

    pub fn text(&self, root: &Folder) -> Result<Arc<Source>, Diagnostic> {
        layout::read_source(root, &self.path, MAX_CATALOG_MIB)
    }

    fn read(&self, root: &Folder, texts: &SourceTexts<'_>, diagnostics: &mut Diagnostics) -> Option<Arc<Translations>> {
        let source = diagnostics.keep(self.text(root))?;
        let translations = Translations::parse(self.locale.clone(), &source, texts, diagnostics)?;
        Some(Arc::new(translations.with_renames_followed(texts)))
    }
}

#[derive(Clone, Default)]
pub struct Languages {
    /// By tag.
    pub readable: BTreeMap<String, Language>,
    /// The tags of catalogs that could not be read, or that fall back on one. Their lessons stay as they were.
    pub unreadable: BTreeSet<String>,
    /// The one language asked for. Any others are there only as its fallbacks.
    only: Option<String>,
}

/// Catalogs by tag. One that could not be read is `None`.
pub(super) type Loaded = BTreeMap<String, Option<Arc<Translations>>>;

impl Languages {
    /// Every catalog, or the one of the language `only` and those that it falls back on.
    pub fn read(
        environment: &Environment,
        sources: &Sources,
        only: Option<&str>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let root = &environment.root;
        let files = CatalogFile::all(root, diagnostics)?;
        let texts = sources.texts();
        let wanted: Vec<_> = files.iter().filter(|(tag, _)| only.is_none_or(|only| only == *tag)).collect();
        let loaded = in_parallel(environment.workers, &wanted, diagnostics, |(tag, file), diagnostics| {
            ((*tag).clone(), file.read(root, &texts, diagnostics))
        });
        Ok(Self {
            only: only.map(str::to_owned),
            ..Self::link(root, &files, &texts, loaded.into_iter().collect(), diagnostics)
        })
    }

    /// Gives each catalog its fallbacks, and reads those among them that aren't loaded yet.
    pub(super) fn link(
        root: &Folder,
        files: &CatalogFiles,
        texts: &SourceTexts<'_>,
        mut loaded: Loaded,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let languages = Self::chain(root, files, texts, &mut loaded, diagnostics);
        // Only now can an entry be compared with its text in a fallback. Others may in turn fall back on that entry.
        for (tag, language) in &languages.readable {
            if let Some(marked) = language.with_outdated_entries_marked() {
                loaded.insert(tag.clone(), Some(Arc::new(marked)));
            }
        }
        Self::chain(root, files, texts, &mut loaded, diagnostics)
    }

    fn chain(
        root: &Folder,
        files: &CatalogFiles,
        texts: &SourceTexts<'_>,
        loaded: &mut Loaded,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut languages = Self::default();
        while let Some((tag, own)) = loaded.iter().find(|(tag, _)| !languages.has_catalog(tag)) {
            let (tag, own) = (tag.clone(), own.clone());
            let mut is_whole = true;
            let catalog_of = |locale: &Locale| {
                let file = files.get(locale.tag())?;
                let catalog =
                    loaded.entry(locale.tag().to_owned()).or_insert_with(|| file.read(root, texts, diagnostics));
                is_whole &= catalog.is_some();
                catalog.clone()
            };
            match own.map(|own| Language::new(own, catalog_of)) {
                Some(language) if is_whole => {
                    languages.readable.insert(tag, language);
                }
                _ => {
                    languages.unreadable.insert(tag);
                }
            }
        }
        languages
    }

    pub fn has_catalog(&self, tag: &str) -> bool {
        self.readable.contains_key(tag) || self.unreadable.contains(tag)
    }

    /// The language with its catalog, if it has one.
    pub fn edition<'a>(&'a self, locale: &'a Locale) -> Edition<'a> {
        self.readable.get(locale.tag()).map_or(Edition { locale, translator: None }, Language::edition)
    }

    /// Whether a language has taken on only some lessons.
    pub fn is_partial(&self, tag: &str) -> bool {
        self.readable.get(tag).is_some_and(|language| language.lessons().is_some())
    }

    /// The languages to try, in order, for a lesson that this one lacks. After them comes the lesson's own.
    pub fn fallbacks(&self, tag: &str) -> Vec<&str> {
        self.readable.get(tag).into_iter().flat_map(Language::fallbacks).map(Locale::tag).collect()
    }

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

/// Whether a language gets a lesson through its catalog.
pub fn translates(language: &Language, lesson: &Lesson) -> bool {
    lesson.locale.tag() != language.locale.tag() && language.has_lesson(&lesson.name)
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
        let places: Vec<String> =
            self.first_places.iter().map(|span| format!("{}:{}", native(span.source().name()), span.line())).collect();
        let more = if count > places.len() { ", …" } else { "" };
        Diagnostic::from(problem)
            .note(format!("shown in {shown_in} in: {}", names.join(", ")))
            .note(format!("from {}{more}", places.join(", ")))
    }
}
