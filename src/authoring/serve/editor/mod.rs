//! Translating in the page: opening an entry, trying a text for it, and saving that.

mod chips;
mod trial;

use serde::Deserialize;
use serde_json::{Value, json};

pub use self::chips::Chips;
use self::trial::Trial;
use super::pages::Pages;
use super::refusal::Refusal;
use super::snapshot::Snapshot;
use crate::course::languages::CatalogFile;
use crate::course::translate::Request;
use crate::course::{Course, Environment, Languages, layout};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::host::Disk;
use crate::lesson::{Lesson, Unit};
use crate::locale::Locale;
use crate::project::Project;
use crate::project::translate::{self, MOST_ATTEMPTS, Saved};
use crate::publish::frames;
use crate::publish::site::Site;
use crate::results::Results;
use crate::translation::{Language, MAX_CATALOG_MIB, Stored, Today};

/// A lesson's texts, as `translate` counts them for a language.
pub fn units<'a>(course: &'a Course, lesson: &'a Lesson, language: &Language) -> Vec<Unit<'a>> {
    course.sources.units_among(lesson, |name| language.has_lesson(name))
}

/// What a page knows a text by.
pub fn id_of(unit: &Unit<'_>) -> String {
    short_hash(&format!("{}\0{}", unit.context, unit.source))
}

/// A page sends this back with its save, which shows whether the entry has been changed by someone else.
fn version_of(stored: &Stored) -> String {
    short_hash(&format!("{}\0{}", stored.is_fuzzy, stored.translation))
}

fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
}

#[derive(Deserialize)]
pub struct Asked {
    language: String,
    /// The language on the page's left.
    left: String,
    lesson: String,
    id: String,
    #[serde(default)]
    text: String,
    /// The version of the entry that `text` is to replace.
    #[serde(default)]
    replaces: String,
}

/// One text of one lesson.
struct Subject<'a> {
    course: &'a Course,
    lesson: &'a Lesson,
    results: &'a Results,
    unit: Unit<'a>,
    /// As the last build read it.
    language: &'a Language,
    left: Option<&'a Language>,
}

impl<'a> Subject<'a> {
    fn find(snapshot: &'a Snapshot, asked: &Asked) -> Option<Self> {
        let (course, built) = (snapshot.course.as_ref()?, &snapshot.shown.get(&asked.lesson)?.built);
        let (lesson, results) = (built.lesson.as_deref()?, built.results.as_deref()?);
        let language = course.languages.readable.get(&asked.language)?;
        let unit = units(course, lesson, language).into_iter().find(|unit| id_of(unit) == asked.id)?;
        Some(Self { course, lesson, results, unit, language, left: course.languages.readable.get(&asked.left) })
    }

    /// As its catalogs are now, since the last build may not have seen the last save.
    fn read_language(&self, project: &Project) -> Result<Language, Diagnostics> {
        let environment = Environment { root: Disk::folder(project.root()), ..self.course.environment.clone() };
        let (tag, mut faults) = (self.language.locale.tag(), Diagnostics::default());
        let mut read =
            project.install(|| Languages::read(&environment, &self.course.sources, Some(tag), &mut faults))?;
        if !read.has_catalog(tag) {
            return Err(catalog_is_gone(tag).into());
        }
        read.readable.remove(tag).ok_or(faults)
    }

    fn today(&self, language: &Language) -> Today<'a> {
        Today::new(self.lesson, &self.course.sources.partials, self.results, language)
    }
}

fn catalog_is_gone(tag: &str) -> Problem {
    Problem::new(format!("the catalog of `{tag}` is gone")).hint(format!("`deney translate {tag}` starts it again"))
}

pub fn open(project: &Project, snapshot: &Snapshot, asked: &Asked) -> Result<Value, Refusal> {
    let subject = Subject::find(snapshot, asked).ok_or(Refusal::Outdated)?;
    // While the catalog can't be read, a translator can still type, and save when it is mended.
    let language = subject.read_language(project).unwrap_or_else(|_| subject.language.clone());
    let (unit, written_in) = (&subject.unit, &subject.lesson.locale);
    let (stored, today) = (language.stored(unit, subject.left), subject.today(&language));
    let chips = Chips::new(unit, Some(&today), &language);
    let (source, source_locale) =
        subject.left.and_then(|left| left.wording(unit, written_in)).unwrap_or((unit.source, written_in));
    Ok(json!({
        "source": chips.pieces(source),
        "sourceLanguage": frames::language(source_locale),
        "translation": chips.pieces(&stored.translation),
        "version": version_of(&stored),
        "isFuzzy": stored.is_fuzzy,
        "change": stored.change.map(|texts| texts.map(|text| chips.pieces(&text))),
        "remarks": ([unit.notes, &stored.remarks].concat()),
        "numbers": chips.numbers(),
        "categories": chips::categories(&language.locale),
    }))
}

pub fn try_text(snapshot: &Snapshot, asked: &Asked) -> Result<Value, Refusal> {
    let subject = Subject::find(snapshot, asked).ok_or(Refusal::Outdated)?;
    let trial = Trial::new(&subject, subject.language, &cleaned(&asked.text));
    let pages = Pages { snapshot, site: Site::new(subject.course) };
    Ok(json!({ "messages": trial.messages(), "result": trial.html(&subject, &pages), "shown": trial.shown() }))
}

/// It answers with `saved`, with the `messages` of a text that has a fault, or with a `conflict`.
pub fn save(project: &Project, snapshot: &Snapshot, asked: &Asked) -> Result<Value, Refusal> {
    let subject = Subject::find(snapshot, asked).ok_or(Refusal::Outdated)?;
    let (root, text, unit) = (Disk::folder(project.root()), cleaned(&asked.text), &subject.unit);
    let _lock = project.lock()?;
    let mut files = CatalogFile::all(&root, &mut Diagnostics::default())?;
    let path = files.remove(&asked.language).ok_or_else(|| catalog_is_gone(&asked.language))?.path;
    let name = layout::project_path(&root, &path);
    for _ in 0..MOST_ATTEMPTS {
        // The file is read first, so that `replace` notices a save that comes while the language is read.
        let bytes = root.read_bytes(&path, &name, MAX_CATALOG_MIB)?;
        let (old_file, language) = (String::from_utf8_lossy(&bytes), subject.read_language(project)?);
        let (stored, today) = (language.stored(unit, None), subject.today(&language));
        let is_saved_already = !stored.is_fuzzy && stored.translation == text;
        if version_of(&stored) != asked.replaces && !is_saved_already {
            let theirs = Chips::new(unit, Some(&today), &language).pieces(&stored.translation);
            return Ok(json!({ "conflict": { "translation": theirs, "version": version_of(&stored) } }));
        }
        let trial = Trial::new(&subject, &language, &text);
        if trial.fails() {
            return Ok(json!({ "messages": trial.messages() }));
        }
        let new_file = language.file_with((&name, &old_file), unit, &text, &today)?;
        if new_file == old_file || matches!(translate::replace(&root, &path, Some(&old_file), &new_file)?, Saved::Done)
        {
            return Ok(json!({ "saved": version_of(&Stored { translation: text, ..Stored::default() }) }));
        }
    }
    Err(Problem::new(format!("{name} keeps changing")).hint("try again when nothing else writes to it").into())
}

/// Without what a paste may bring along and no catalog should hold.
fn cleaned(text: &str) -> String {
    Source::normalize(text).replace(|c: char| c.is_control() && !"\n\t".contains(c), "").trim().to_owned()
}

#[derive(Deserialize)]
pub struct Start {
    language: String,
    via: Option<String>,
}

/// Does what `deney translate` does, for a new language or for a catalog that is behind its lessons.
pub fn start(project: &Project, asked: &Start) -> Result<Value, Refusal> {
    let locale = Locale::new(asked.language.trim())?;
    let request = Request { via: asked.via.as_deref().map(Locale::new).transpose()?, ..Request::default() };
    let mut diagnostics = Diagnostics::default();
    let outcome = translate::translate(project, std::slice::from_ref(&locale), request, &mut diagnostics);
    diagnostics.keep(outcome);
    if diagnostics.fails() { Err(Refusal::Failed(diagnostics)) } else { Ok(json!({ "tag": locale.tag() })) }
}
