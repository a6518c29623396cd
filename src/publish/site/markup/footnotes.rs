//! Footnotes go to the end of the page, numbered in the order in which the text refers to them. A note that nothing
//! refers to is left out, as on GitHub.

use super::Writer;
use crate::maps::{HashMap, IndexSet};
use crate::markdown::{Kind, Node, Tree};
use crate::publish::site::html::attribute;
use crate::publish::site::words;

pub(super) struct Footnotes<'a> {
    /// By their labels.
    notes: HashMap<&'a str, &'a Node>,
    referred_to: IndexSet<String>,
}

impl<'a> Footnotes<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut notes = HashMap::default();
        for node in tree.nodes() {
            if let Kind::Footnote(label) = &node.kind {
                notes.entry(label.as_str()).or_insert(node);
            }
        }
        Self { notes, referred_to: IndexSet::default() }
    }
}

impl Writer<'_> {
    pub(super) fn footnote_reference(&mut self, label: &str) {
        let (index, is_first) = self.footnotes.referred_to.insert_full(label.to_owned());
        let (number, prefix) = (index + 1, self.id_prefix);
        let id = if is_first { format!(" id=\"{prefix}fnref:{number}\"") } else { String::new() };
        self.output.push(&format!("<sup><a href=\"#{prefix}fn:{number}\"{id} role=\"doc-noteref\">{number}</a></sup>"));
    }

    pub(super) fn write_footnotes(&mut self) {
        if self.footnotes.referred_to.is_empty() {
            return;
        }
        self.output.open_block("ol", " class=\"footnotes\"");
        let (prefix, mut number) = (self.id_prefix, 0);
        // A note may refer to further ones.
        while let Some(label) = self.footnotes.referred_to.get_index(number) {
            let blocks = self.footnotes.notes.get(label.as_str()).map_or(&[][..], |note| &note.children);
            number += 1;
            self.output.open_block("li", &format!(" id=\"{prefix}fn:{number}\" value=\"{number}\""));
            let label = attribute("aria-label", self.words.get(words::BACK_TO_TEXT));
            self.output.push(&format!("<a class=\"back\" href=\"#{prefix}fnref:{number}\"{label}>↑</a>"));
            self.nodes(blocks);
            self.output.close();
        }
        self.output.close_all();
    }
}
