//! A document's text on a page: its annotations become marks, and its Markdown HTML.

use std::ops::Range;

use super::figures;
use super::html::{attribute, escape, language_attributes};
use super::links::Links;
use super::markup::marks::{Mark, Marks, Span};
use super::markup::{self, Markup, Remark};
use super::origins::{Origins, Rerun};
use super::words::{self, Words};
use crate::course::layout::template_of;
use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::lesson::document::{Branch, PrintedValue, ProseBlock, ValuePlace, Wording};
use crate::lesson::{Document, Phrase};
use crate::locale::Locale;
use crate::maps::{HashMap, IndexMap};

pub struct Text<'a> {
    pub document: &'a Document,
    /// What differs from this is marked.
    pub before: Option<&'a Document>,
    /// Its heading, if it has none and its front matter no title.
    pub name: &'a str,
    pub locale: &'a Locale,
    pub words: &'a Words,
    pub links: &'a Links<'a>,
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
        let document = self.document;
        let mut marks = Marks::default();
        self.mark_held(&mut marks);
        self.mark_claims(&mut marks, origins);
        mark_intervals(&document.body, &mut marks);
        let changed_numbers = self.mark_numbers(&mut marks, origins);
        self.mark_blocks(&mut marks);
        marks.sort_spans();
        for table in &document.tables {
            marks.tables.push(Mark { range: table.range.clone(), with: figures::table(table, self.words) });
        }
        let mut remarks = Vec::new();
        for (index, chart) in document.charts.iter().enumerate() {
            match figures::chart(chart, &format!("{}chart{index}", self.id_prefix), self.locale, self.words) {
                Ok(with) => marks.charts.push(Mark { range: chart.range.clone(), with }),
                Err(problem) => {
                    let message = format!("the chart `{}` is shown as a picture: {problem}", chart.name);
                    remarks.push(Remark { message, subject: format!("chart \"{}\"", chart.name) });
                }
            }
        }

        // The page strikes false sentences out in its own way.
        marks.omitted = document.guards.iter().flat_map(|guard| guard.marks.clone()).collect();
        marks.omitted.sort_by_key(|range| range.start);
        let mut markup = markup::render(document.tree(), &marks, self.links, self.words, self.id_prefix);
        markup.remarks.extend(remarks);
        if !markup.sections.iter().any(|section| section.level == 1) {
            let title = document.summary.title.as_deref().unwrap_or(self.name);
            markup.blocks.insert(0, format!("<h1>{}</h1>", escape(title)));
        }
        // It joins the first block, so that the others keep their places at every setting.
        if document.held.iter().any(|held| held.range.is_none()) {
            markup.blocks[0] += &format!("<p class=\"verdict held\">{}</p>", self.words.html(words::HELD_LESSON));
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
            let after = format!("<span class=\"verdict held\">{}</span>", self.words.html(Phrase::HELD));
            marks.spans.push(Mark { range, with: Span { element: "span", attributes, after, ..Span::default() } });
        }
    }

    fn mark_claims(&self, marks: &mut Marks, origins: &mut Origins) {
        let earlier = self.before.iter().flat_map(|before| &before.guards);
        let earlier: HashMap<&str, Branch> = earlier.map(|guard| (guard.id.as_str(), guard.branch)).collect();
        for guard in &self.document.guards {
            let index = origins.add_claim(guard, &self.rerun);
            let mut attributes = format!(" data-claim=\"{index}\"");
            if earlier.get(guard.id.as_str()).is_some_and(|branch| *branch != guard.branch) {
                attributes += " class=\"reworded\"";
            }
            let opens = format!("data-opens=\"{index}\" aria-haspopup=\"dialog\"");
            let (element, after) = if guard.is_false() {
                let verdict = self.words.html(words::DOES_NOT_HOLD);
                let id = attribute("data-guard", &format!("{}{}", self.id_prefix, guard.id));
                ("del", format!("<button class=\"verdict fails\" {opens}{id}>{verdict}</button>"))
            } else {
                let label = attribute("aria-label", self.words.get(words::CLAIM));
                ("span", format!("<button class=\"verdict needs-script\" {opens}{label}></button>"))
            };
            let range = trimmed(&self.document.body, &guard.range);
            marks.spans.push(Mark { range, with: Span { element, attributes, after, ..Span::default() } });
        }
    }

    /// Says how many have changed.
    fn mark_numbers(&self, marks: &mut Marks, origins: &mut Origins) -> usize {
        let earlier = self.before.into_iter().flat_map(Document::values_and_cells);
        let earlier: HashMap<&str, &PrintedValue> = earlier.map(|value| (value.id.as_str(), value)).collect();
        let mut numbers: Vec<(&PrintedValue, Option<&str>)> = self.document.values.iter().map(|v| (v, None)).collect();
        for table in &self.document.tables {
            // Another experiment's table is named as in `base.table`.
            let name = table.name.rsplit('.').next();
            numbers.extend(table.rows.iter().flatten().flatten().map(|cell| (cell, name)));
        }
        let mut changed = 0;
        for (value, table) in numbers {
            let Some(quantity) = &value.quantity else { continue };
            if matches!(value.place, ValuePlace::Link | ValuePlace::Attribute) {
                continue;
            }
            // The text alone also differs once a paragraph is translated, and so takes another language's format.
            let differs = |old: &&&PrintedValue| old.text != value.text && old.value.key() != value.value.key();
            let was = earlier.get(value.id.as_str()).filter(differs).map(|old| old.text.as_str());
            let origin = origins.add_number(value, quantity, table, was, &self.rerun);
            let mut attributes = format!(" data-origin=\"{origin}\"");
            attributes.extend(was.map(|was| attribute("data-was", was)));
            changed += usize::from(was.is_some());
            let span = Span {
                element: "span",
                attributes,
                origin: Some(origin),
                is_changed: was.is_some(),
                ..Span::default()
            };
            marks.spans.push(Mark { range: value.range.clone(), with: span });
        }
        changed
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
