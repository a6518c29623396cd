//! The course in one language, and the ways through it: the menu, the contents, previous and next.

use serde_json::{Value, json};

use super::frames::FRAMES;
use super::html::encode_path;
use super::links::Links;
use super::markup::Section;
use super::words::Words;
use crate::course::{Contents, Listed};
use crate::lesson::Phrase;
use crate::lesson::front_matter::Summary;
use crate::locale::Locale;

/// So that a page doesn't grow with the course. The contents list them all.
const MOST_IN_MENU: usize = 41;

pub struct Outline<'a> {
    pub locale: &'a Locale,
    pub words: Words,
    /// In the order of the contents.
    pub lessons: Vec<Entry<'a>>,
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
    pub fn new(locale: &'a Locale, words: Words, contents: Contents<'a>) -> Self {
        let mut lessons: Vec<Entry<'a>> = Vec::new();
        for course in contents.into_values() {
            for (Listed { built, language, document }, number) in course.into_iter().zip(1..) {
                lessons.push(Entry { name: &built.name, summary: &document.summary, language, number });
            }
        }
        Self { locale, words, lessons }
    }

    /// The place of a lesson that has a page in this language.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.lessons.iter().position(|entry| entry.name == name && entry.language == self.locale.tag())
    }

    /// The name of the lesson's course. On the contents, that of the only course.
    pub fn heading(&self, lesson: Option<usize>) -> &str {
        let course = |entry: &Entry<'a>| entry.summary.course.as_deref();
        let name = match lesson {
            Some(index) => course(&self.lessons[index]),
            None => self.lessons.first().and_then(course).filter(|_| self.courses().count() == 1),
        };
        name.unwrap_or(self.words.get(Phrase::CONTENTS))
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
            items.push(json!({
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

    /// The text of the page that lists every lesson, which is one block.
    pub fn contents(&self, links: &Links<'_>) -> Vec<String> {
        let has_several = self.courses().count() > 1;
        let mut courses = Vec::new();
        for course in self.courses() {
            courses.push(json!({
                "name": course[0].summary.course.as_ref().filter(|_| has_several),
                "lessons": course.iter().map(|entry| entry.link(links)).collect::<Value>(),
            }));
        }
        vec![FRAMES.render("contents", json!({ "heading": self.heading(None), "courses": courses }))]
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
