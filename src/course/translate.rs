//! What each catalog should hold.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::languages::{CatalogFile, CatalogFiles, Languages, Loaded, translates};
use super::layout::SITE_FILE;
use super::measure::{self, Measured, PointRunner};
use super::sources::known_name;
use super::{Environment, Sources};
use crate::diagnostic::{Diagnostics, Problem, Severity, Source};
use crate::lesson::{Phrase, Unit};
use crate::locale::Locale;
use crate::machine::in_parallel;
use crate::translation::{Catalog, Choices, Comments, Extractor, Language, Progress, SourceTexts, Today, Translations};

/// What stands for a lesson's name in the row of the tool's own phrases.
const OWN_PHRASES: &str = "(deney)";

/// What a translator asks for. A catalog keeps its earlier choices where this makes none.
#[derive(Default)]
pub struct Request {
    pub via: Option<Locale>,
    pub lessons: LessonChoice,
}

#[derive(Default)]
pub enum LessonChoice {
    #[default]
    AsBefore,
    /// These too, or these alone if the catalog had them all.
    Add(Vec<String>),
    All,
}

/// How complete one language's translation of one lesson is.
pub struct Completeness {
    pub language: String,
    pub lesson: String,
    pub progress: Progress,
}

/// A catalog with today's texts.
pub struct Update {
    pub file: CatalogFile,
    /// What the file held, if it was there.
    pub old_text: Option<Arc<Source>>,
    pub catalog: Catalog,
    pub rows: Vec<Completeness>,
}

/// Every lesson with its measurements, and the words of the tool's own.
pub struct Originals {
    environment: Environment,
    sources: Sources,
    measured: Measured,
    phrases: Vec<Phrase>,
}

impl Originals {
    pub fn build(
        environment: &Environment,
        mut phrases: Vec<Phrase>,
        runner: &mut dyn PointRunner,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let sources = Sources::read(environment, &[], diagnostics)?;
        if diagnostics.fails() {
            // The entries of a file that can't be read would all turn obsolete.
            return Err(Problem::new("no catalog was changed").hint("mend the errors above first").into());
        }
        // A translator can work without the present values, so what keeps them from being measured is only a warning.
        let mut faults = Diagnostics::default();
        let measured = measure::measure(environment, sources.experiments.values(), runner, &mut faults);
        diagnostics.extend(faults.map(|fault| {
            fault.note("its entries get no comments with present values").with_severity(Severity::Warning)
        }));
        phrases.extend(unit_phrases(&sources));
        Ok(Self { environment: environment.clone(), sources, measured, phrases })
    }

    /// Refuses a language or a lesson that isn't there, and spells lessons by their names.
    pub fn check(&self, request: &mut Request, chosen: &[CatalogFile], all: &CatalogFiles) -> Result<(), Problem> {
        if let Some(via) = request.via.as_ref().map(Locale::tag) {
            if chosen.iter().any(|file| file.locale.tag() == via) {
                return Err(Problem::new(format!("`{via}` can't fall back on itself"))
                    .hint("name another language after --via"));
            }
            if !all.contains_key(via) && !self.sources.lessons.values().any(|lesson| lesson.locale.tag() == via) {
                let known: Vec<&str> = all.keys().map(String::as_str).collect();
                let hint = match known.is_empty() {
                    true => format!("`deney translate {via}` starts one"),
                    false => format!("there are catalogs for: {}", known.join(", ")),
                };
                return Err(Problem::new(format!("there is no catalog for `{via}`")).hint(hint));
            }
        }
        if let LessonChoice::Add(names) = &mut request.lessons {
            let lessons: BTreeSet<String> = self.sources.lessons.keys().cloned().collect();
            for name in names {
                *name = known_name(name, &lessons)?;
            }
        }
        Ok(())
    }

    /// The `chosen` catalogs, of which those that aren't among `all` are new. One that can't be read is left out.
    pub fn update(
        &self,
        chosen: &[CatalogFile],
        all: &CatalogFiles,
        request: &Request,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Update> {
        let Environment { root, workers, .. } = &self.environment;
        let texts = self.sources.texts();
        let mut old_texts = BTreeMap::new();
        let mut loaded = Loaded::new();
        let read = in_parallel(*workers, chosen, diagnostics, |file, diagnostics| {
            self.read(file, all.contains_key(file.locale.tag()), &texts, request, diagnostics)
        });
        let mut files = all.clone();
        for (file, old) in chosen.iter().zip(read) {
            let tag = file.locale.tag();
            let (text, translations) = old.unzip();
            old_texts.insert(tag, text.flatten());
            loaded.insert(tag.to_owned(), translations.map(Arc::new));
            files.insert(tag.to_owned(), file.clone());
        }
        // Which lessons a catalog has depends on its parent, and its comments on the updated texts of its fallbacks.
        let languages = Languages::link(root, &files, &texts, loaded, diagnostics);
        let merged = self.merged(languages, chosen);
        let languages = Languages::link(root, &files, &texts, merged, diagnostics);

        let mut described = Vec::new();
        for file in chosen {
            let Some(language) = languages.readable.get(file.locale.tag()) else { continue };
            languages.report_stale_choices(language, &self.sources, diagnostics);
            described.push((file, Arc::clone(&language.own), self.describe(language)));
        }
        drop(languages);
        let mut updates = Vec::new();
        for (file, translations, (comments, rows)) in described {
            let Translations { mut catalog, choices, .. } = Arc::unwrap_or_clone(translations);
            choices.write(&mut catalog);
            comments.write(&mut catalog);
            let old_text = old_texts.remove(file.locale.tag()).flatten();
            updates.push(Update { file: file.clone(), old_text, catalog, rows });
        }
        updates
    }

    /// A catalog's text, if it exists, and its translations with the choices that now hold.
    fn read(
        &self,
        file: &CatalogFile,
        exists: bool,
        texts: &SourceTexts<'_>,
        request: &Request,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Option<Arc<Source>>, Translations)> {
        let text = if exists { Some(diagnostics.keep(file.text(&self.environment.root))?) } else { None };
        let Translations { locale, choices, mut catalog, .. } = match &text {
            Some(text) => Translations::parse(file.locale.clone(), text, texts, diagnostics)?,
            None => Translations::new(file.locale.clone(), Choices::default(), Catalog::default()),
        };
        catalog.respell_sources(texts);
        if catalog.header.is_none() {
            catalog.header = Catalog::new(locale.tag(), "lessons").header;
        }
        let mut translations = Translations::new(locale, choices, catalog);
        let mut lessons = translations.lessons_after_renames(texts);
        match &request.lessons {
            LessonChoice::AsBefore => {}
            LessonChoice::All => lessons = None,
            LessonChoice::Add(names) => {
                if lessons.is_none() {
                    self.report_left_out(&translations, names, diagnostics);
                }
                lessons.get_or_insert_default().extend(names.iter().cloned());
            }
        }
        translations.choices = Choices { via: request.via.clone().or(translations.choices.via.take()), lessons };
        Some((text, translations))
    }

    fn report_left_out(&self, translations: &Translations, taken_on: &[String], diagnostics: &mut Diagnostics) {
        let is_left_out =
            |name: &&str| !taken_on.iter().any(|own| own == name) && translations.has_translation_in(name);
        let names: Vec<&str> = self.sources.lessons.keys().map(String::as_str).filter(is_left_out).collect();
        if !names.is_empty() {
            let tag = translations.locale.tag();
            let problem = Problem::new(format!("{tag} no longer has these translated lessons: {}", names.join(", ")))
                .hint("their translations stay in the catalog; take them on again with --lesson or --all-lessons");
            diagnostics.push(problem.with_severity(Severity::Warning));
        }
    }

    /// Every catalog, with today's texts in the chosen ones.
    fn merged(&self, languages: Languages, chosen: &[CatalogFile]) -> Loaded {
        let mut loaded: Loaded = languages.unreadable.into_iter().map(|tag| (tag, None)).collect();
        let scopes: Vec<_> = (languages.readable.into_iter())
            .map(|(tag, language)| (tag, language.lessons().cloned(), language.inherits(), language.own))
            .collect();
        for (tag, lessons, inherits, own) in scopes {
            let is_chosen = chosen.iter().any(|file| file.locale.tag() == tag);
            let own = if is_chosen {
                Arc::new(self.merge(Arc::unwrap_or_clone(own), lessons.as_ref(), inherits))
            } else {
                own
            };
            loaded.insert(tag, Some(own));
        }
        loaded
    }

    fn merge(&self, old: Translations, taken_on: Option<&BTreeSet<String>>, inherits: bool) -> Translations {
        let is_taken_on = |name: &str| taken_on.is_none_or(|names| names.contains(name));
        let foreign = self.sources.lessons.values().filter(|lesson| lesson.locale.tag() != old.locale.tag());
        let units: Vec<(&str, Vec<Unit<'_>>)> =
            foreign.map(|lesson| (lesson.name.as_str(), self.sources.units_among(lesson, is_taken_on))).collect();
        let of_site = self.sources.site_units(&old.locale).map(|(units, _)| units).unwrap_or_default();
        let mut extractor = Extractor::default();
        of_site.iter().for_each(|unit| extractor.add(unit, true));
        for (name, units) in &units {
            units.iter().for_each(|unit| extractor.add(unit, is_taken_on(name)));
        }
        for phrase in &self.phrases {
            extractor.add_phrase(*phrase, phrase.shipped(&old.locale).filter(|_| !inherits));
        }
        Translations::new(old.locale, old.choices, old.catalog.merge(extractor.finish()))
    }

    /// What a language's entries tell the translator, and how far each lesson is.
    fn describe(&self, language: &Language) -> (Comments, Vec<Completeness>) {
        let row = |lesson: &str, progress| Completeness {
            language: language.locale.tag().to_owned(),
            lesson: lesson.to_owned(),
            progress,
        };
        let lessons: Vec<_> = self.sources.lessons.values().filter(|lesson| translates(language, lesson)).collect();
        let described = in_parallel(self.environment.workers, &lessons, &mut Diagnostics::default(), |lesson, _| {
            let units = self.sources.units_among(lesson, |name| language.has_lesson(name));
            let results = self.measured.get(&lesson.name);
            let today = results.map(|results| Today::new(lesson, &self.sources.partials, results, language));
            let progress = Progress::of_lesson(language, &units, &lesson.locale);
            (Comments::of_lesson(language, &units, today.as_ref()), row(&lesson.name, progress))
        });
        let mut comments = Comments::of_phrases(language, &self.phrases);
        let mut rows = Vec::new();
        for (of_lesson, row) in described {
            comments.extend(of_lesson);
            rows.push(row);
        }
        if let Some((units, source)) = self.sources.site_units(&language.locale) {
            comments.extend(Comments::of_lesson(language, &units, None));
            rows.push(row(SITE_FILE, Progress::of_lesson(language, &units, source)));
        }
        rows.push(row(OWN_PHRASES, Progress::of_phrases(language, &self.phrases)));
        (comments, rows)
    }
}

/// The symbols of the units that some experiment declares.
fn unit_phrases(sources: &Sources) -> impl Iterator<Item = Phrase> {
    let mut symbols: BTreeSet<&str> = BTreeSet::new();
    for experiment in sources.experiments.values().map(|checked| &checked.experiment) {
        let of_columns = experiment.columns.values().map(|column| column.format);
        let formats = of_columns.chain(experiment.values.values().map(|value| value.format));
        symbols.extend(formats.filter_map(|format| format?.unit).flat_map(|unit| unit.symbols()));
    }
    Phrase::OF_UNITS.iter().copied().filter(move |phrase| symbols.contains(phrase.english))
}
