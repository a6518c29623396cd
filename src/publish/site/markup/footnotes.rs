//! Footnotes go to the end of the page, numbered in the order in which the text refers to them.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::Writer;
use crate::maps::{HashMap, HashSet, IndexSet};
use crate::publish::site::html::attribute;
use crate::publish::site::words;

type Placed<'a> = (Event<'a>, Range<usize>);

#[derive(Default)]
pub(super) struct Footnotes {
    /// In lower case, as labels are matched.
    labels: IndexSet<String>,
    referred_to: HashSet<usize>,
}

impl Footnotes {
    /// Parts the events into those of the text, and those of the notes in order. A note that nothing refers to is
    /// left out, as on GitHub.
    pub fn take<'a>(events: impl Iterator<Item = Placed<'a>>) -> (Self, Vec<Placed<'a>>, Vec<Placed<'a>>) {
        let (mut text, mut definitions) = (Vec::new(), HashMap::default());
        let mut unfinished: Vec<(String, Vec<Placed<'a>>)> = Vec::new();
        for (event, range) in events {
            if let Event::Start(Tag::FootnoteDefinition(label)) = &event {
                unfinished.push((label.to_lowercase(), Vec::new()));
            }
            let is_end = event == Event::End(TagEnd::FootnoteDefinition);
            unfinished.last_mut().map_or(&mut text, |(_, note)| note).push((event, range));
            if let Some((label, note)) = unfinished.pop_if(|_| is_end) {
                definitions.entry(label).or_insert(note);
            }
        }
        let mut footnotes = Self::default();
        footnotes.number(&text);
        let (mut notes, mut next) = (Vec::new(), 0);
        while let Some(label) = footnotes.labels.get_index(next) {
            let note = definitions.remove(label).unwrap_or_default();
            footnotes.number(&note);
            notes.extend(note);
            next += 1;
        }
        (footnotes, text, notes)
    }

    fn number(&mut self, events: &[Placed<'_>]) {
        for (event, _) in events {
            if let Event::FootnoteReference(label) = event {
                self.labels.insert(label.to_lowercase());
            }
        }
    }

    fn number_of(&self, label: &str) -> usize {
        self.labels.get_index_of(&label.to_lowercase()).unwrap_or(0) + 1
    }
}

impl Writer<'_> {
    pub(super) fn footnote_reference(&mut self, label: &str) {
        let (number, prefix) = (self.footnotes.number_of(label), self.id_prefix);
        let is_first = self.footnotes.referred_to.insert(number);
        let id = if is_first { format!(" id=\"{prefix}fnref:{number}\"") } else { String::new() };
        self.output.push(&format!("<sup><a href=\"#{prefix}fn:{number}\"{id} role=\"doc-noteref\">{number}</a></sup>"));
    }

    pub(super) fn start_footnote(&mut self, label: &str) {
        let (number, prefix) = (self.footnotes.number_of(label), self.id_prefix);
        self.output.open_block("li", &format!(" id=\"{prefix}fn:{number}\" value=\"{number}\""));
        let label = attribute("aria-label", self.words.get(words::BACK_TO_TEXT));
        self.output.push(&format!("<a class=\"back\" href=\"#{prefix}fnref:{number}\"{label}>↑</a>"));
    }
}
