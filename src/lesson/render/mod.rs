//! Walks a template and writes the lesson.
//!
//! A branch that isn't taken is walked too, with its text thrown away, so that a misspelt name in it is found today
//! and not on the day that a measurement changes.

mod blocks;
mod helpers;
mod operand;
mod page;

use std::collections::{BTreeMap, HashMap, HashSet};

use super::front_matter::Summary;
use super::units::keyed_context;
use super::words::Words;
use super::{Document, Edition, Lesson, Partials, Phrase, markdown};
use crate::diagnostic::{Diagnostics, Problem, Span};
use crate::locale::Locale;
use crate::results::Results;
use crate::template::{Node, Place, Prose};
use operand::Frame;
use page::Page;

/// Loops and partials multiply, so a small template could otherwise run for ever or fill the memory.
const MAX_STEPS: usize = 5_000_000;
const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, Default)]
pub struct Rendered {
    pub document: Document,
    pub markdown: String,
    /// By the chart's name.
    pub charts: BTreeMap<String, String>,
    pub claims_used: HashSet<String>,
    /// What each placeholder printed, by its file and offset.
    pub shown: HashMap<(String, usize), String>,
    pub diagnostics: Diagnostics,
}

struct Renderer<'a> {
    lesson: &'a Lesson,
    partials: &'a Partials,
    words: Words<'a>,
    is_draft: bool,
    page: Page,
    rendered: Rendered,
    frames: Vec<Frame>,
    /// The partials being included, outermost first.
    including: Vec<&'a str>,
    steps: usize,
}

/// Where in a lesson some nodes stand.
#[derive(Clone, Copy)]
struct Position<'a> {
    /// In a catalog.
    context: &'a str,
    /// The language of the words around: the source's, in an untranslated block.
    locale: &'a Locale,
    place: Place,
    is_taken: bool,
    /// In a partial that a code block includes.
    in_code: bool,
}

impl Position<'_> {
    /// Whether what is written here is read as it is, and not as Markdown.
    fn is_plain(self) -> bool {
        self.in_code || self.place == Place::FrontMatter
    }
}

impl Lesson {
    /// In a draft, a sentence whose claim is false is marked, and is only a warning.
    pub fn render(&self, partials: &Partials, results: &Results, edition: Edition<'_>, is_draft: bool) -> Rendered {
        let words = Words { results, edition, source: &self.locale, groups_digits: true };
        let mut renderer = Renderer {
            lesson: self,
            partials,
            words,
            is_draft,
            page: Page::default(),
            rendered: Rendered::default(),
            frames: Vec::new(),
            including: Vec::new(),
            steps: 0,
        };
        let body = Position {
            context: &self.name,
            locale: edition.locale,
            place: Place::Paragraph,
            is_taken: true,
            in_code: false,
        };
        words.check_labels(&mut renderer.rendered.diagnostics);
        let mut texts = Vec::new();
        for (text, nodes) in self.front_matter.texts.iter().zip(&self.texts) {
            let position =
                Position { context: &keyed_context(&self.name, &text.key), place: Place::FrontMatter, ..body };
            texts.push(renderer.apart(|renderer| renderer.nodes(nodes, position)));
        }
        let front_matter = self.front_matter.write(edition.locale.tag(), &texts);
        let mut markdown = format!("---\n{front_matter}---\n");
        let body_start = markdown.len();
        markdown += renderer.apart(|renderer| renderer.nodes(&self.body, body)).trim_end();
        if renderer.steps > MAX_STEPS {
            let problem = Problem::new("this lesson expands past the limit of 5 million steps or 64 MiB")
                .hint("look for loops within loops, or partials that each include the next one twice");
            renderer.rendered.diagnostics.push(problem.at(&self.source.span(0..3)));
        }
        markdown += "\n";
        let (summary, body) = (Summary::of(&markdown), markdown[body_start..].to_owned());
        let document = Document { front_matter, summary, body, ..Document::default() };
        Rendered { document, markdown, ..renderer.rendered }
    }
}

impl Renderer<'_> {
    /// What `work` writes, on a page of its own.
    fn apart(&mut self, work: impl FnOnce(&mut Self)) -> String {
        let outer = std::mem::take(&mut self.page);
        work(self);
        std::mem::replace(&mut self.page, outer).into_text()
    }

    /// Counts some work, and says whether it may be done.
    fn step(&mut self) -> bool {
        self.steps += if self.page.len() > MAX_BYTES { MAX_STEPS } else { 1 };
        self.steps <= MAX_STEPS && !self.rendered.diagnostics.is_full()
    }

    fn nodes(&mut self, nodes: &[Node], position: Position<'_>) {
        for node in nodes {
            if !self.step() {
                return;
            }
            match node {
                Node::Text { text, in_code } if position.is_taken => {
                    self.page.text(text, *in_code || position.is_plain(), &mut self.rendered.diagnostics)
                }
                Node::Text { .. } => {}
                Node::Inline { span, call, in_code } => {
                    let outcome = self.inline(call, span, *in_code, position);
                    self.report(outcome, span, position);
                }
                Node::Block(block) => {
                    let outcome = self.block(block, position);
                    self.report(outcome, &block.span, position);
                }
                Node::Partial { span, call, in_code } => {
                    let outcome = self.partial(call, Position { in_code: *in_code || position.in_code, ..position });
                    self.report(outcome, span, position);
                }
                Node::Prose(prose) => self.prose(prose, position),
            }
        }
    }

    fn report(&mut self, outcome: Result<(), Problem>, span: &Span, position: Position<'_>) {
        // A missing cell may be the very reason that a branch isn't taken.
        if let Some(problem) = outcome.err().filter(|problem| position.is_taken || !problem.is_absence) {
            let span = span.narrow(problem.field.as_deref().unwrap_or_default());
            self.rendered.diagnostics.push(problem.at(&span));
        }
    }

    fn prose(&mut self, prose: &Prose, position: Position<'_>) {
        let source = &self.lesson.locale;
        let place = if position.place == Place::Paragraph { prose.place } else { position.place };
        let position = Position { place, locale: self.words.edition.locale, ..position };
        let Some(translator) = self.words.edition.translating(source).filter(|_| prose.has_words && !position.in_code)
        else {
            return self.nodes(&prose.nodes, position);
        };
        if let Some(translation) = translator.prose(position.context, prose, source, &mut self.rendered.diagnostics) {
            return self.nodes(&translation, position);
        }
        self.nodes(&prose.nodes, Position { locale: source, ..position });
        if position.is_taken {
            let mark =
                format!(" *\\[{}\\]*", markdown::escape_link_text(&self.words.edition.phrase(Phrase::Untranslated)));
            self.page.verbatim(&if place == Place::FrontMatter { self.words.untranslated("") } else { mark });
        }
    }
}
