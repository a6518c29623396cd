//! A lesson written out with a text that is still being typed, and checked as a build would check it.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::Subject;
use crate::authoring::serve::messages::with_code;
use crate::authoring::serve::pages::Pages;
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::lesson::Rendered;
use crate::lesson::document::ProseBlock;
use crate::publish::site::html::escape;
use crate::publish::site::origins::Origins;
use crate::publish::site::text::Text;
use crate::template::tag_ranges;
use crate::translation::{self, Language};

/// The page takes the result from the element that has this attribute.
const MARK: &str = " data-result";

pub struct Trial {
    draft: Arc<Source>,
    rendered: Rendered,
}

impl Trial {
    pub fn new(Subject { course, lesson, results, unit, .. }: &Subject<'_>, language: &Language, text: &str) -> Self {
        let draft = Source::new("draft", text);
        let language = language.with_draft(unit, &draft);
        let mut rendered = lesson.render_for_translators(&course.sources.partials, results, language.edition());
        let Rendered { document, diagnostics, .. } = &mut rendered;
        if let Some(original) = course.built[&lesson.name].original() {
            let is_front_matter = unit.key.is_some() && unit.prose.is_some();
            let front_matter = if is_front_matter { draft.whole() } else { lesson.opening() };
            translation::check_finished(original, document, &language.locale, &front_matter, diagnostics);
        }
        Self { draft, rendered }
    }

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let is_own = |message: &&Diagnostic| message.span().is_some_and(|span| Arc::ptr_eq(span.source(), &self.draft));
        self.rendered.diagnostics.iter().filter(is_own)
    }

    pub fn fails(&self) -> bool {
        self.diagnostics().any(|message| message.severity() > Severity::Warning)
    }

    pub fn messages(&self) -> Value {
        let message = |diagnostic: &Diagnostic| {
            json!({
                "isError": diagnostic.severity() > Severity::Warning,
                "text": with_code(diagnostic.message()),
                "hint": diagnostic.hint_text().map(with_code),
            })
        };
        self.diagnostics().map(message).collect()
    }

    /// What each of its tags prints, by the tag as it is typed.
    pub fn shown(&self) -> Map<String, Value> {
        let text = self.draft.text();
        let mut shown = Map::new();
        for tag in tag_ranges(text) {
            if let Some(printed) = self.rendered.shown_at(&self.draft.span(tag.clone())) {
                shown.insert(text[tag].to_owned(), printed.text.clone().into());
            }
        }
        shown
    }

    /// The block of the page that holds it. None for a text with a fault, and for one that has no block of its own.
    pub fn html(&self, subject: &Subject<'_>, pages: &Pages<'_>) -> Option<String> {
        if self.fails() {
            return None;
        }
        let is_own =
            |block: &ProseBlock| block.entry.as_ref().is_some_and(|span| Arc::ptr_eq(span.source(), &self.draft));
        if let Some(title) = self.rendered.texts.iter().find(|text| text.blocks.iter().any(is_own)) {
            return Some(format!("<p{MARK}>{}</p>", escape(&title.body)));
        }
        let (tag, name) = (subject.language.locale.tag(), &subject.lesson.name);
        let (outline, links) = (pages.site.outline(tag)?, pages.links(tag, name, None));
        let text = Text {
            document: &self.rendered.document,
            explains: false,
            block_attributes: &|block| if is_own(block) { MARK.to_owned() } else { String::new() },
            ..Text::new(&subject.course.built[name], &outline, &links)?
        };
        let mark = format!("{MARK}>");
        text.write(&mut Origins::default()).markup.blocks.into_iter().find(|block| block.contains(&mark))
    }
}
