//! The languages that a course is translated into.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::layout::{self, LOCALES};
use super::{Environment, Sources};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity};
use crate::lesson::{Edition, Phrase};
use crate::locale::Locale;
use crate::machine::{Folder, in_parallel};
use crate::translation::{Language, MAX_CATALOG_MIB};

#[derive(Clone)]
pub struct CatalogFile {
    pub locale: Locale,
    pub path: PathBuf,
}

impl CatalogFile {
    /// Every catalog of the project, by its language's tag.
    pub fn all(root: &Folder, diagnostics: &mut Diagnostics) -> Result<BTreeMap<String, Self>, Diagnostics> {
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

    pub fn read(&self, root: &Folder, diagnostics: &mut Diagnostics) -> Option<Language> {
        let source = diagnostics.keep(layout::read_source(root, &self.path, MAX_CATALOG_MIB))?;
        Language::parse(self.locale.clone(), &source, diagnostics)
    }
}

#[derive(Default)]
pub struct Languages {
    /// By tag.
    pub readable: BTreeMap<String, Language>,
    /// The tags of catalogs that could not be read. Their lessons stay as they were.
    pub unreadable: BTreeSet<String>,
}

impl Languages {
    /// Every catalog, or the one of the language `only`.
    pub fn read(
        environment: &Environment,
        only: Option<&str>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let mut files: Vec<CatalogFile> = CatalogFile::all(&environment.root, diagnostics)?.into_values().collect();
        files.retain(|file| only.is_none_or(|only| only == file.locale.tag()));
        let read = in_parallel(environment.workers, &files, diagnostics, |file, diagnostics| {
            file.read(&environment.root, diagnostics)
        });
        let mut languages = Self::default();
        for (file, language) in files.iter().zip(read) {
            let tag = file.locale.tag().to_owned();
            if let Some(language) = language {
                languages.readable.insert(tag, language);
            } else {
                languages.unreadable.insert(tag);
            }
        }
        Ok(languages)
    }

    pub fn has_catalog(&self, tag: &str) -> bool {
        self.readable.contains_key(tag) || self.unreadable.contains(tag)
    }

    /// The language with its catalog, if it has one.
    pub fn edition<'a>(&'a self, locale: &'a Locale) -> Edition<'a> {
        self.readable.get(locale.tag()).map_or(Edition { locale, translator: None }, Language::edition)
    }

    /// One message for each language that has untranslated or fuzzy texts.
    pub fn report_untranslated(&self, sources: &Sources, severity: Severity, diagnostics: &mut Diagnostics) {
        let lessons: Vec<_> = sources.lessons.values().map(|lesson| (lesson, sources.units(lesson))).collect();
        for (tag, language) in &self.readable {
            let foreign = || lessons.iter().filter(|(lesson, _)| lesson.locale.tag() != tag);
            let texts = foreign().flat_map(|(_, units)| units).map(|unit| (unit.context.as_str(), unit.source));
            let progress =
                language.progress(texts.chain(Phrase::ALL.map(|phrase| (phrase.context(), phrase.english()))));
            let count = progress.missing + progress.fuzzy;
            if count > 0 {
                let unfinished = foreign().filter(|(_, units)| {
                    let own = language.progress(units.iter().map(|unit| (unit.context.as_str(), unit.source)));
                    own.missing + own.fuzzy > 0
                });
                let names: BTreeSet<&str> = unfinished.map(|(lesson, _)| lesson.name.as_str()).take(10).collect();
                let (texts, fuzzy) = (if count == 1 { "text is" } else { "texts are" }, progress.fuzzy);
                let problem = Problem::new(format!(
                    "{tag}: {count} {texts} untranslated ({fuzzy} fuzzy, {} missing)",
                    progress.missing
                ));
                let message = Diagnostic::from(
                    problem.hint(format!("run `deney translate {tag}`, then fill them in in its catalog")),
                );
                let message = if names.is_empty() {
                    message
                } else {
                    message.note(format!("shown in the source language in: {}", Vec::from_iter(names).join(", ")))
                };
                diagnostics.push(message.with_severity(severity));
            }
        }
    }
}
