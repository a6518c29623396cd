//! A document's text on a page: its annotations become marks, and its Markdown HTML.

use std::ops::Range;

use serde_json::json;

use super::figures;
use super::frames::FRAMES;
use super::html::{attribute, language_attributes};
use super::links::Links;
use super::markup::marks::{Mark, Marks, Span};
use super::markup::{self, Markup, Remark};
use super::origins::{Explainer, OnPage, Origins, Rerun};
use super::outline::Outline;
use super::words;
use crate::course::layout::template_of;
use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::lesson::document::{Branch, GuardedText, PrintedValue, ProseBlock, ValuePlace, Wording};
use crate::lesson::{self, Document, Phrase};
use crate::maps::{HashMap, IndexMap};
use crate::markdown::Tree;
use crate::publish::unshown::Discretion;

pub struct Text<'a> {
    pub document: &'a Document,
    /// What differs from this is marked.
    pub before: Option<&'a Document>,
    /// Its heading, if it has none and its front matter no title.
    pub name: &'a str,

    /// The experiment's results, with its labels and formats in this language.
    pub labels: lesson::Words<'a>,
    pub outline: &'a Outline<'a>,
    pub links: &'a Links<'a>,
    /// Whether its numbers and claims open.
    pub explains: bool,
    pub rerun: Rerun,
    /// Keeps ids apart where two texts share a page.
    pub id_prefix: &'a str,
    /// Further attributes for a paragraph, heading, item or cell, by which the preview knows it.
    pub block_attributes: &'a dyn Fn(&ProseBlock) -> String,
}

pub struct WrittenText {
    pub markup: Markup,
    pub changed_numbers: usize,
    /// Of what the page doesn't show as it was written.
    pub warnings: Vec<Diagnostic>,
}

impl Text<'_> {
    pub fn write(&self, origins: &mut Origins) -> WrittenText {
        let (document, Outline { locale, words, .. }) = (self.document, self.outline);
        let mut marks = Marks::default();
        self.mark_held(&mut marks);
        let (mut claims, mut numbers) = (Vec::new(), Vec::new());
        if self.explains {
            let discretion = Discretion::new(self.labels.results, document);
            let Self { name, labels, outline, links, ref rerun, .. } = *self;
            let mut explainer = Explainer::new(OnPage { name, labels, outline, links, rerun }, &discretion, origins);
            numbers = self.number_marks(&mut explainer);
            claims = self.claim_marks(&mut explainer);
            // The page strikes false sentences out in its own way.
            marks.omitted = document.guards.iter().flat_map(|guard| guard.marks.clone()).collect();
            marks.omitted.sort_by_key(|range| range.start);
        }
        let changed_numbers = numbers.iter().filter(|mark| mark.with.is_changed).count();
        // Of two marks with one range, the earlier goes around the later.
        marks.spans.extend(claims);
        mark_intervals(&document.body, &mut marks);
        marks.spans.extend(numbers);
        self.mark_blocks(&mut marks);
        marks.sort_spans();
        for table in &document.tables {
            marks.tables.push(Mark { range: table.range.clone(), with: figures::table(table, self.labels, words) });
        }
        let mut remarks = Vec::new();
        for (index, chart) in document.charts.iter().enumerate() {
            match figures::chart(chart, &format!("{}chart{index}", self.id_prefix), locale, words) {
                Ok(with) => marks.charts.push(Mark { range: chart.range.clone(), with }),
                Err(problem) => {
                    let message = format!("the chart `{}` is shown as a picture: {problem}", chart.name);
                    remarks.push(Remark { message, subject: format!("chart \"{}\"", chart.name) });
                }
            }
        }

        let mut markup = markup::render(document.tree(), &marks, self.links, words, self.id_prefix);
        markup.remarks.extend(remarks);
        if !markup.sections.iter().any(|section| section.level == 1) {
            let title = document.summary.title.as_deref().unwrap_or(self.name);
            markup.blocks.insert(0, FRAMES.render_inline("title", json!({ "title": title })));
        }
        // It joins the first block, so that the others keep their places at every setting.
        if document.held.iter().any(|held| held.range.is_none()) {
            markup.blocks[0] += &FRAMES.render_inline("held-lesson", json!({ "text": words.get(words::HELD_LESSON) }));
        }
        let warnings = markup.remarks.iter().map(|remark| self.warning(remark)).collect();
        WrittenText { markup, changed_numbers, warnings }
    }

    /// It points into the first of the text's template, partials and catalog entries that has the remark's subject.
    fn warning(&self, Remark { message, subject }: &Remark) -> Diagnostic {
        let blocks = &self.document.blocks;
        let files: IndexMap<&str, _> =
            blocks.iter().map(|block| (block.span.source().name(), block.span.source())).collect();
        let mut places =
            files.into_values().map(|file| file.whole()).chain(blocks.iter().filter_map(|block| block.entry.clone()));
        let diagnostic = match places.find(|place| place.text().contains(subject)) {
            Some(place) => Problem::new(message).at(&place.narrow(subject)),
            None => Problem::new(format!("{}: {message}", template_of(self.name))).into(),
        };
        diagnostic.with_severity(Severity::Warning)
    }

    fn mark_held(&self, marks: &mut Marks) {
        // Where a translator has joined two held sentences, they share one range and one mark.
        let mut ids: IndexMap<Range<usize>, Vec<&str>> = IndexMap::default();
        for held in &self.document.held {
            if let Some(range) = &held.range {
                ids.entry(trimmed(&self.document.body, range)).or_default().push(&held.id);
            }
        }
        for (range, ids) in ids {
            let attributes = attribute("data-held", &ids.join(" "));
            let after = FRAMES.render_inline("held-sentence", json!({ "text": self.outline.words.get(Phrase::HELD) }));
            marks.spans.push(Mark { range, with: Span { element: "span", attributes, after, ..Span::default() } });
        }
    }

    fn claim_marks(&self, explainer: &mut Explainer<'_>) -> Vec<Mark<Span>> {
        let earlier = self.before.iter().flat_map(|before| &before.guards);
        let earlier: HashMap<&str, &GuardedText> = earlier.map(|guard| (guard.id.as_str(), guard)).collect();
        let mut marks = Vec::new();
        for guard in &self.document.guards {
            let other = earlier.get(guard.id.as_str()).filter(|other| other.branch != guard.branch);
            let replaced = self.before.zip(other).map(|(before, other)| plain_text(&before.body[other.range.clone()]));
            let index = explainer.add_claim(guard, replaced);
            let mut attributes = format!(" data-claim=\"{index}\"");
            if other.is_some() {
                attributes += " class=\"reworded\"";
            }
            let (element, frame, verdict) = match guard.branch {
                _ if guard.is_false() => ("del", "claim-fails", words::DOES_NOT_HOLD),
                Branch::Else => ("span", "claim-replaces", words::REPLACES),
                Branch::Body => ("span", "claim-holds", words::CLAIM),
            };
            let (id, text) = (format!("{}{}", self.id_prefix, guard.id), self.outline.words.get(verdict));
            let after = FRAMES.render_inline(frame, json!({ "claim": index, "guard": id, "text": text }));
            let range = trimmed(&self.document.body, &guard.range);
            marks.push(Mark { range, with: Span { element, attributes, after, ..Span::default() } });
        }
        marks
    }

    fn number_marks(&self, explainer: &mut Explainer<'_>) -> Vec<Mark<Span>> {
        let earlier = self.before.into_iter().flat_map(Document::values_and_cells);
        let earlier: HashMap<&str, &PrintedValue> = earlier.map(|value| (value.id.as_str(), value)).collect();
        let mut numbers: Vec<_> = self.document.values.iter().map(|value| (value, None)).collect();
        for table in &self.document.tables {
            for (row, cells) in table.rows.iter().enumerate() {
                let cells = cells.iter().enumerate().filter_map(|(column, cell)| Some((column, cell.as_ref()?)));
                numbers.extend(cells.map(|(column, cell)| (cell, Some((table.name.as_str(), row, column)))));
            }
        }
        let mut marks = Vec::new();
        for (value, cell) in numbers {
            let Some(quantity) = &value.quantity else { continue };
            if matches!(value.place, ValuePlace::Link | ValuePlace::Attribute) {
                continue;
            }
            // The text alone also differs once a paragraph is translated, and so takes another language's format.
            let differs = |old: &&&PrintedValue| old.text != value.text && old.value.key() != value.value.key();
            let was = earlier.get(value.id.as_str()).filter(differs).map(|old| old.text.as_str());
            let origin = explainer.add_number(value, &quantity.origin, cell, was);
            let mut attributes = format!(" data-origin=\"{origin}\"");
            attributes.extend(was.map(|was| attribute("data-was", was)));
            let span = Span {
                element: "span",
                attributes,
                origin: Some(origin),
                is_changed: was.is_some(),
                ..Span::default()
            };
            marks.push(Mark { range: value.range.clone(), with: span });
        }
        marks
    }

    fn mark_blocks(&self, marks: &mut Marks) {
        for block in &self.document.blocks {
            let mut attributes = String::new();
            if block.wording == Wording::Fallback {
                attributes += &language_attributes(&block.language);
                attributes += " data-untranslated";
            }
            attributes += &(self.block_attributes)(block);
            if !attributes.is_empty() {
                marks.blocks.push(Mark { range: block.range.clone(), with: attributes });
            }
        }
    }
}

/// What a reader sees of some Markdown, with a space between its blocks.
fn plain_text(markdown: &str) -> String {
    let tree = Tree::parse(markdown.trim());
    let blocks: Vec<String> = tree.blocks.iter().map(|block| tree.text(std::slice::from_ref(block))).collect();
    blocks.iter().flat_map(|text| text.split_ascii_whitespace()).collect::<Vec<_>>().join(" ")
}

fn trimmed(body: &str, range: &Range<usize>) -> Range<usize> {
    let text = &body[range.clone()];
    let start = range.end - text.trim_start().len();
    start..start + text.trim().len()
}

/// Keeps `238 ± 35` on one line, and in that order in right-to-left text.
fn mark_intervals(body: &str, marks: &mut Marks) {
    const SPACES: [char; 3] = [' ', '\u{a0}', '\n'];
    let is_part = |c: char| c.is_ascii_digit() || ".,%٪-−\u{200e}\u{202f}".contains(c);
    let mut last_end = 0;
    for (at, sign) in body.match_indices('±') {
        let before = body[last_end.min(at)..at].trim_end_matches(SPACES);
        let after = body[at + sign.len()..].trim_start_matches(SPACES);
        let mean = &before[before.trim_end_matches(is_part).len()..];
        let margin = after[..after.len() - after.trim_start_matches(is_part).len()].trim_end_matches(['.', ',', '-']);
        if [mean, margin].iter().all(|number| number.contains(|c: char| c.is_ascii_digit())) {
            let start = last_end + before.len() - mean.len();
            last_end = body.len() - after.len() + margin.len();
            let attributes = " class=\"together\" dir=\"ltr\"".to_owned();
            marks
                .spans
                .push(Mark { range: start..last_end, with: Span { element: "span", attributes, ..Span::default() } });
        }
    }
}
