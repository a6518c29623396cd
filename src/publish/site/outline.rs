//! The course in one language, and the ways through it: the menu, the contents, previous and next.

use serde::Serialize;
use serde_json::{Value, json};

use super::html::encode_path;
use super::links::{Links, published_path};
use super::markup::Section;
use super::words::Words;
use crate::course::{Course, Listed};
use crate::lesson::front_matter::{self, Summary};
use crate::lesson::{Edition, Phrase};
use crate::locale::Locale;
use crate::maps::HashMap;

/// So that a page doesn't grow with the course. The contents list them all.
const MOST_IN_MENU: usize = 41;

pub struct Outline<'a> {
    pub locale: &'a Locale,
    pub words: Words,
    /// In the order of the contents.
    pub lessons: Vec<Entry<'a>>,
    pub edition: Edition<'a>,
    pub about: About<'a>,
    /// In `lessons`, by name.
    places: HashMap<&'a str, usize>,
}

/// What `site.yaml` says, in one language.
#[derive(Serialize)]
pub struct About<'a> {
    pub title: Option<String>,
    pub author: Option<String>,
    pub license: Option<String>,
    /// Its path on the site.
    pub logo: Option<String>,
    pub url: Option<&'a str>,
    pub source: Option<&'a str>,
}

pub struct Entry<'a> {
    pub name: &'a str,
    pub summary: &'a Summary,
    /// The language that a reader gets it in.
    pub language: &'a str,
    /// Within its course, from 1.
    number: usize,
}

impl Entry<'_> {
    pub fn title(&self) -> &str {
        self.summary.title.as_deref().unwrap_or(self.name)
    }

    /// As frames read it.
    fn link(&self, links: &Links<'_>) -> Value {
        json!({
            "href": links.page(self.language, Some(self.name)),
            "number": self.number,
            "title": self.title(),
            "description": self.summary.description,
        })
    }
}

impl<'a> Outline<'a> {
    pub fn new(course: &'a Course, locale: &'a Locale) -> Self {
        let mut lessons: Vec<Entry<'a>> = Vec::new();
        for course in course.contents(locale.tag()).into_values() {
            for (Listed { built, language, document }, number) in course.into_iter().zip(1..) {
                lessons.push(Entry { name: &built.name, summary: &document.summary, language, number });
            }
        }
        let (edition, own) = (course.languages.edition(locale), &course.sources.about);
        let text = |entry: &Option<front_matter::Entry>| entry.as_ref().map(|entry| course.about_text(entry, edition));
        let about = About {
            title: text(&own.title),
            author: text(&own.author),
            license: text(&own.license),
            logo: course.front_page.logo.attachments.keys().next().map(|path| published_path(path)),
            url: own.url.as_deref(),
            source: own.source.as_deref(),
        };
        let places = lessons.iter().map(|entry| entry.name).zip(0..).collect();
        Self { locale, words: Words::new(|phrase| edition.phrase(phrase)), lessons, edition, about, places }
    }

    pub fn entry(&self, name: &str) -> Option<&Entry<'a>> {
        self.places.get(name).map(|place| &self.lessons[*place])
    }

    /// The place of a lesson that has a page in this language.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied().filter(|place| self.lessons[*place].language == self.locale.tag())
    }

    /// The site's title, or else the name of the lesson's course. On the contents, that of the only course.
    pub fn heading(&self, lesson: Option<usize>) -> &str {
        let course = |entry: &Entry<'a>| entry.summary.course.as_deref();
        let name = match lesson {
            Some(index) => course(&self.lessons[index]),
            None => self.lessons.first().and_then(course).filter(|_| self.courses().count() == 1),
        };
        self.about.title.as_deref().or(name).unwrap_or(self.words.get(Phrase::CONTENTS))
    }

    fn courses(&self) -> impl Iterator<Item = &[Entry<'a>]> {
        self.lessons.chunk_by(|a, b| a.summary.course == b.summary.course)
    }

    /// For `menu.hbs`: the lessons around this one, with its headings under it.
    pub fn menu(&self, current: usize, sections: &[Section], links: &Links<'_>) -> Vec<Value> {
        let first = current.saturating_sub(MOST_IN_MENU / 2).min(self.lessons.len().saturating_sub(MOST_IN_MENU));
        let shown = self.lessons.iter().enumerate().skip(first).take(MOST_IN_MENU);
        let has_several_courses = shown.clone().any(|(_, e)| e.summary.course != self.lessons[first].summary.course);
        let mut items = Vec::new();
        for (index, entry) in shown {
            let starts_course = has_several_courses && (entry.number == 1 || index == first);
            let starts_section =
                entry.number == 1 || index == first || entry.summary.section != self.lessons[index - 1].summary.section;
            items.push(json!({
                "starts_section": starts_section.then_some(&entry.summary.section),
                "lesson": entry.link(links),
                "starts_course": entry.summary.course.as_ref().filter(|_| starts_course),
                "is_current": index == current,
                "headings": (index == current).then(|| headings(sections)),
            }));
        }
        items
    }

    /// For `neighbours.hbs`.
    pub fn neighbours(&self, current: usize, links: &Links<'_>) -> Value {
        let link = |index: usize| self.lessons.get(index).map(|entry| entry.link(links));
        json!({ "previous": current.checked_sub(1).and_then(link), "next": link(current + 1) })
    }

    /// For `contents.hbs`: each course, with its sections and their lessons.
    pub fn contents(&self, links: &Links<'_>) -> Vec<Value> {
        let mut courses = Vec::new();
        for course in self.courses() {
            let name = course[0].summary.course.as_deref().filter(|name| *name != self.heading(None));
            let section = |lessons: &[Entry<'_>]| {
                json!({
                    "name": lessons[0].summary.section,
                    "level": if name.is_some() { 3 } else { 2 },
                    "lessons": lessons.iter().map(|entry| entry.link(links)).collect::<Value>(),
                })
            };
            let sections: Value = course.chunk_by(|a, b| a.summary.section == b.summary.section).map(section).collect();
            courses.push(json!({ "name": name, "sections": sections }));
        }
        courses
    }
}

fn headings(sections: &[Section]) -> Vec<Value> {
    let mut headings = Vec::new();
    for section in sections.iter().filter(|section| matches!(section.level, 2 | 3) && !section.id.is_empty()) {
        headings.push(json!({
            "id": section.id,
            "fragment": encode_path(&section.id),
            "title": section.title,
            "is_deeper": section.level == 3,
        }));
    }
    headings
}
