//! From a parsed lesson to a document: the template gives the structure, and then the values are filled in.

mod evaluate;
mod exhibits;
mod origins;
mod page;
mod partials;
mod print;
mod scope;
mod usage;
mod walk;
mod writer;

use super::document::Document;
use super::edition::{Edition, keyed_context};
use super::fill;
use super::front_matter::{CREDIT, Summary};
use super::parsed::{Lesson, Partials};
use super::words::Words;
use crate::diagnostic::{Diagnostics, Span};
use crate::maps::{HashMap, HashSet};
use crate::markdown::ProseKind;
use crate::markdown::{Replacement, emphasis};
use crate::results::Results;
use origins::Fingerprint;
use partials::Inclusions;
use walk::Walker;
use writer::{Position, ShownTag, Writer};

#[derive(Debug, Default)]
pub struct Rendered {
    pub document: Document,
    /// Its title and its description, whose sentences may state numbers too.
    pub texts: Vec<Document>,
    pub claims_used: HashSet<String>,
    /// What each placeholder printed, or would have in a branch that isn't taken, by its file and offset.
    /// Only [`Lesson::render_for_translators`] fills this in.
    pub(super) shown: HashMap<(String, usize), ShownTag>,
    pub diagnostics: Diagnostics,
}

impl Rendered {
    /// What the tag at this place printed.
    pub fn shown_at(&self, tag: &Span) -> Option<&ShownTag> {
        let (file, offset) = tag.file_and_offset();
        self.shown.get(&(file.to_owned(), offset))
    }
}

impl Lesson {
    /// A sentence whose claim is false is marked. In a draft that is only a warning.
    pub fn render(&self, partials: &Partials, results: &Results, edition: Edition<'_>, is_draft: bool) -> Rendered {
        let words = Words { results, edition, source: &self.locale, groups_digits: true };
        self.render_with(Writer::new(self, words, is_draft), partials)
    }

    /// As a draft, with a record of what each placeholder shows.
    pub fn render_for_translators(&self, partials: &Partials, results: &Results, edition: Edition<'_>) -> Rendered {
        let words = Words { results, edition, source: &self.locale, groups_digits: true };
        let mut writer = Writer::new(self, words, true);
        writer.shown = Some(HashMap::default());
        self.render_with(writer, partials)
    }

    fn render_with<'a>(&self, writer: Writer<'a>, partials: &'a Partials) -> Rendered {
        let (words, edition) = (writer.words, writer.words.edition);
        let mut walker = Walker { writer, inclusions: Inclusions::new(partials) };
        words.check_labels(&mut walker.writer.diagnostics);
        self.front_matter.warnings.iter().for_each(|warning| walker.writer.diagnostics.push(warning.clone()));
        let in_body = Position {
            context: &self.name,
            paragraph: Fingerprint::default(),
            locale: edition.locale,
            hidden_units: &[],
            place: ProseKind::Paragraph,
            is_taken: true,
            in_code: false,
        };

        let (mut typed, mut texts) = (Vec::new(), Vec::new());
        for (text, nodes) in self.front_matter.texts.iter().zip(&self.texts) {
            let context = keyed_context(&self.name, &text.key);
            walker.nodes(nodes, Position { context: &context, place: ProseKind::FrontMatter, ..in_body });
            let (mut document, slots) = std::mem::take(&mut walker.writer.page).into_text();
            fill::plain(&mut document, &slots, &mut walker.writer.diagnostics);
            typed.push(document.body.clone());
            let may_state_numbers = text.key == "description" || (text.key == "title" && !document.values.is_empty());
            texts.extend(may_state_numbers.then_some(document));
        }

        walker.nodes(&self.body, in_body);
        let Writer { page, mut diagnostics, claims_used, shown, .. } = walker.writer;
        let (mut document, slots) = page.into_markdown();
        fill::markdown(&mut document, &slots, &mut diagnostics);
        document.edit(emphasis::mend(&document.body));
        let end = document.body.trim_end().len();
        document.edit(vec![Replacement { range: end..document.body.len(), text: String::new() }]);
        document.body.push('\n');
        let mut credits = self.front_matter.texts.iter().zip(&typed).filter(|(text, _)| text.key == CREDIT);
        if let Some((_, credit)) = credits.find(|(text, _)| text.is_translated) {
            let end = document.body.len();
            document.edit(vec![Replacement { range: end..end, text: format!("\n---\n\n{}\n", credit.trim()) }]);
        }
        document.forget_comments();
        document.front_matter = self.front_matter.write(edition.locale.tag(), &typed);
        document.summary = Summary::of_yaml(&document.front_matter);
        Rendered { document, texts, claims_used, shown: shown.unwrap_or_default(), diagnostics }
    }
}
