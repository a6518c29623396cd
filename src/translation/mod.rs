//! Catalogs: extract, merge, validate, apply.

mod extract;
mod merge;
mod po;
mod validate;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use extract::Extractor;
pub use po::Catalog;

use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::lesson::{Edition, Translator};
use crate::locale::Locale;
use crate::template::{Node, Prose};
use po::Entry;

pub const MAX_CATALOG_MIB: u64 = 64;

/// One language's catalog, ready to look texts up in.
pub struct Language {
    pub locale: Locale,
    pub catalog: Catalog,
    /// Context, then source text, to the entry's place.
    index: HashMap<String, HashMap<String, usize>>,
}

/// How many texts are in each state.
#[derive(Debug, Clone, Copy, Default)]
pub struct Progress {
    pub translated: usize,
    pub fuzzy: usize,
    pub missing: usize,
}

impl Language {
    pub fn new(locale: Locale, catalog: Catalog) -> Self {
        let mut index: HashMap<String, HashMap<String, usize>> = HashMap::new();
        for (position, entry) in catalog.entries.iter().enumerate().filter(|(_, entry)| !entry.obsolete) {
            index.entry(entry.context.clone().unwrap_or_default()).or_default().insert(entry.source.clone(), position);
        }
        Self { locale, catalog, index }
    }

    /// The file's name decides the language; a header that says otherwise gets a warning in `found`.
    pub fn parse(locale: Locale, source: &Arc<Source>, found: &mut Diagnostics) -> Option<Self> {
        let catalog = found.keep(Catalog::parse(source))?;
        let language = |locale: &Locale| locale.tag().split('-').next().map(str::to_owned);
        if let Some(stated) = catalog
            .header_field("Language")
            .and_then(|tag| Locale::new(tag).ok())
            .filter(|stated| language(stated) != language(&locale))
        {
            let problem = Problem::new(format!(
                "this catalog is named for `{}`, but its header says `{}`",
                locale.tag(),
                stated.tag()
            ));
            found.push(
                problem
                    .hint("correct the header, or rename the file")
                    .at(&source.whole().narrow("Language:"))
                    .with_severity(Severity::Warning),
            );
        }
        Some(Self::new(locale, catalog))
    }

    pub fn edition(&self) -> Edition<'_> {
        Edition { locale: &self.locale, translator: Some(self) }
    }

    /// The entry for a text, if anything was typed into it.
    fn filled(&self, context: &str, source: &str) -> Option<&Entry> {
        Some(&self.catalog.entries[*self.index.get(context)?.get(source)?])
            .filter(|entry| !entry.translation.trim().is_empty())
    }

    fn approved(&self, context: &str, source: &str) -> Option<&Entry> {
        self.filled(context, source).filter(|entry| !entry.is_fuzzy())
    }

    /// Of these contexts and source texts, each counted once.
    pub fn progress<'a>(&self, texts: impl Iterator<Item = (&'a str, &'a str)>) -> Progress {
        let mut progress = Progress::default();
        for (context, source) in texts.collect::<HashSet<_>>() {
            match self.filled(context, source) {
                Some(entry) if entry.is_fuzzy() => progress.fuzzy += 1,
                Some(_) => progress.translated += 1,
                None => progress.missing += 1,
            }
        }
        progress
    }
}

impl Translator for Language {
    fn prose(&self, context: &str, prose: &Prose, source: &Locale, found: &mut Diagnostics) -> Option<Vec<Node>> {
        let entry = self.approved(context, &prose.id)?;
        let check = validate::Check { span: entry.span.as_ref()?, source, target: &self.locale };
        check.prose(prose, &entry.translation, found)
    }

    fn label(&self, context: &str, text: &str, source: &Locale, found: &mut Diagnostics) -> Option<String> {
        let entry = self.approved(context, text)?;
        validate::Check { span: entry.span.as_ref()?, source, target: &self.locale }.label(
            text,
            &entry.translation,
            found,
        );
        Some(entry.translation.trim().replace('\n', " "))
    }
}
