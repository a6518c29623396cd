//! A built course as web pages. `deney site` writes them all, and `serve` makes each when it is asked for.

pub mod assets;
mod attachments;
pub mod explore;
mod figures;
pub mod files;
mod frames;
pub mod html;
pub mod links;
mod markup;
pub mod math;
pub mod origins;
pub mod outline;
pub mod page;
pub mod search;
pub mod text;
mod whole;
pub mod words;

use std::collections::BTreeMap;

use self::links::Links;
use self::origins::{Origins, Rerun};
use self::outline::Outline;
use self::page::{Extras, Page};
use self::text::Text;
pub use self::words::PHRASES;
use crate::course::{Built, Course, layout};
use crate::diagnostic::Severity;
use crate::lesson;
use crate::locale::Locale;
use crate::results::Results;

/// The page that a host gives for a folder.
pub const INDEX: &str = "index";

pub struct Site<'a> {
    pub course: &'a Course,
    /// By tag.
    pub languages: BTreeMap<&'a str, Locale>,
}

/// Whether a lesson came out whole, even if some of its claims are false.
pub fn is_readable(built: &Built) -> bool {
    let has_error = built.diagnostics.worst() == Some(Severity::Error);
    built.is_publishable || (built.results.is_some() && built.lesson.is_some() && !has_error)
}

impl<'a> Site<'a> {
    pub fn new(course: &'a Course) -> Self {
        let tags = course.language_tags().into_iter();
        Self { course, languages: tags.filter_map(|tag| Some((tag, Locale::new(tag).ok()?))).collect() }
    }

    /// The one that most lessons are written in.
    pub fn main_language(&self) -> Option<&'a str> {
        let lessons = || self.course.built.values().filter_map(|built| built.lesson.as_ref());
        self.languages.keys().copied().max_by_key(|tag| lessons().filter(|lesson| lesson.locale.tag() == *tag).count())
    }

    /// The name of each language's list of lessons.
    pub fn contents_name(&self) -> &'static str {
        let is_taken = self.course.built.get(INDEX).is_some_and(|built| built.lesson.is_some());
        if is_taken { layout::CONTENTS } else { INDEX }
    }

    pub fn outline(&self, tag: &str) -> Option<Outline<'_>> {
        Some(self.outline_in(self.languages.get(tag)?))
    }

    pub fn outline_in<'b>(&'b self, locale: &'b Locale) -> Outline<'b> {
        Outline::new(self.course, locale)
    }

    /// The links of the page at `path`, such as `tr/cache.html`. They work wherever the site is put.
    pub fn links(&self, path: &str) -> Links<'a> {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let name = path.split_once('/').and_then(|(_, file)| file.strip_suffix(".html"));
        let built = name.and_then(|name| self.course.built.get(name));
        Links {
            root: "../".repeat(path.matches('/').count()),
            folder: folder.to_owned(),
            contents: self.contents_name(),
            attachments: built.iter().flat_map(|built| built.attachments.keys()).map(String::as_str).collect(),
            pair: None,
            on_this_page: Default::default(),
        }
    }

    /// A page that is no lesson, with these blocks for its text.
    pub fn plain_page<'b>(&'b self, outline: &'b Outline<'b>, links: &'b Links<'b>, blocks: Vec<String>) -> Page<'b> {
        let languages = self.languages.values().collect();
        let (sections, below, extras) = (Vec::new(), String::new(), Extras::default());
        Page { outline, links, lesson: None, name: None, languages, blocks, sections, below, extras }
    }

    /// The page of the lesson at this place in the outline. `origins` are those of its text.
    pub fn lesson_page<'b>(
        &'b self,
        outline: &'b Outline<'b>,
        links: &'b Links<'b>,
        place: usize,
        text: text::WrittenText,
        origins: &Origins,
    ) -> Page<'b> {
        let built = &self.course.built[outline.lessons[place].name];
        let mut page = self.plain_page(outline, links, text.markup.blocks);
        page.languages.retain(|locale| built.documents.contains_key(locale.tag()));
        let below = html::data_element("origins", &origins.to_json());
        Page { lesson: Some(place), sections: text.markup.sections, below, ..page }
    }
}

impl<'a> Text<'a> {
    /// A lesson in the outline's language, if it has one, as it is published.
    pub fn new(built: &'a Built, outline: &'a Outline<'a>, links: &'a Links<'a>) -> Option<Self> {
        let needs_permission = built.results.as_deref().is_some_and(starts_programs);
        let (results, source) = (built.results.as_deref()?, &built.lesson.as_ref()?.locale);
        Some(Self {
            document: built.documents.get(outline.locale.tag())?,
            labels: lesson::Words { results, edition: outline.edition, source, groups_digits: true },
            outline,
            explains: true,
            before: None,
            name: &built.name,

            links,
            rerun: Rerun { experiment: built.name.clone(), settings: Vec::new(), needs_permission },
            id_prefix: "",
            block_attributes: &|_| String::new(),
        })
    }
}

/// Whether this experiment starts programs, or one that it uses, directly or not.
fn starts_programs(results: &Results) -> bool {
    results.uses.all().chain([results]).any(|results| results.experiment.needing_permission().is_some())
}
