//! The languages that a course is translated into.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::layout::{self, LOCALES};
use super::{Environment, Sources};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Source};
use crate::lesson::{Edition, Lesson};
use crate::locale::Locale;
use crate::machine::{Folder, in_parallel};
use crate::translation::{Language, MAX_CATALOG_MIB, SourceTexts, Translations};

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
    pub(super) only: Option<String>,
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
}

/// Whether a language gets a lesson through its catalog.
pub fn translates(language: &Language, lesson: &Lesson) -> bool {
    lesson.locale.tag() != language.locale.tag() && language.has_lesson(&lesson.name)
}
