//! The course in one language, and the ways through it: the menu, the contents, previous and next.

use super::html::{attribute, encode_path, escape};
use super::links::Links;
use super::markup::Section;
use super::words::{self, Words};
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

    fn href(&self, links: &Links<'_>) -> String {
        attribute("href", &links.page(self.language, Some(self.name)))
    }

    fn numbered_title(&self) -> String {
        format!("<span class=\"number\">{}</span><bdi>{}</bdi>", self.number, escape(self.title()))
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

    /// The lessons around this one, with its sections under it.
    pub fn menu(&self, current: usize, sections: &[Section], links: &Links<'_>) -> String {
        let first = current.saturating_sub(MOST_IN_MENU / 2).min(self.lessons.len().saturating_sub(MOST_IN_MENU));
        let contents = attribute("href", &links.page(self.locale.tag(), None));
        let mut html = format!("<ol><li><a{contents}>{}</a></li>", self.words.html(words::ALL_LESSONS));
        let shown = self.lessons.iter().enumerate().skip(first).take(MOST_IN_MENU);
        let has_several_courses = shown.clone().any(|(_, e)| e.summary.course != self.lessons[first].summary.course);
        for (index, entry) in shown {
            if let Some(course) = &entry.summary.course
                && has_several_courses
                && (entry.number == 1 || index == first)
            {
                html += &format!("<li class=\"course\">{}</li>", escape(course));
            }
            let (state, below) =
                if index == current { (" aria-current=\"page\"", section_list(sections)) } else { ("", String::new()) };
            html += &format!("<li><a{}{state}>{}</a>{below}</li>", entry.href(links), entry.numbered_title());
        }
        html + "</ol>"
    }

    pub fn neighbours(&self, current: usize, links: &Links<'_>) -> String {
        let sides = [
            (current.checked_sub(1), "prev", "previous", words::PREVIOUS),
            (Some(current + 1), "next", "next", words::NEXT),
        ];
        let mut html = String::new();
        for (index, relation, part, word) in sides {
            if let Some(entry) = index.and_then(|index| self.lessons.get(index)) {
                let (href, word, title) = (entry.href(links), self.words.html(word), escape(entry.title()));
                html += &format!("<a{href} data-part=\"{part}\" rel=\"{relation}\"><small>{word}</small>{title}</a>");
            }
        }
        format!("<div class=\"neighbours\">{html}</div>")
    }

    /// The blocks of the page that lists every lesson.
    pub fn contents(&self, links: &Links<'_>) -> Vec<String> {
        let mut blocks = vec![format!("<h1>{}</h1>", escape(self.heading(None)))];
        let has_several = self.courses().count() > 1;
        for course in self.courses() {
            let name = course[0].summary.course.as_deref().filter(|_| has_several);
            let mut html = name.map(|name| format!("<h2>{}</h2>", escape(name))).unwrap_or_default();
            html += "<ol class=\"contents\">";
            for entry in course {
                let description = entry.summary.description.as_deref().map(escape);
                let description =
                    description.map(|text| format!("<span class=\"description\"><bdi>{text}</bdi></span>"));
                let (href, title) = (entry.href(links), entry.numbered_title());
                html += &format!("<li><a{href}>{title}{}</a></li>", description.unwrap_or_default());
            }
            blocks.push(html + "</ol>");
        }
        blocks
    }
}

fn section_list(sections: &[Section]) -> String {
    let mut items = String::new();
    for section in sections.iter().filter(|section| matches!(section.level, 2 | 3) && !section.id.is_empty()) {
        let class = if section.level == 3 { " class=\"deeper\"" } else { "" };
        let (address, id) = (encode_path(&section.id), attribute("data-section", &section.id));
        items += &format!("<li><a href=\"#{address}\"{id}{class}><bdi>{}</bdi></a></li>", escape(&section.title));
    }
    if items.is_empty() { items } else { format!("<ol class=\"sections\" data-part=\"sections\">{items}</ol>") }
}
