//! The lesson as it would be in the page's language, if that language had the source's words.
//!
//! Each label is one of the [`marks`], so that it can be found in a table's heading.

use std::ops::Range;

use super::blocks::{Block, Part, Shape, blocks};
use super::{Original, marks};
use crate::diagnostic::Diagnostics;
use crate::lesson::document::{PrintedValue, ProseBlock};
use crate::lesson::{Document, Rendered, Translation, Translator};
use crate::locale::Locale;
use crate::maps::HashMap;
use crate::template::{Call, Node, Prose, walk};

/// One showing of a source text. A text in a loop has several.
pub struct Passage<'a> {
    /// Its place among the lesson's units.
    pub unit: usize,
    /// How often it was shown before.
    pub turn: usize,
    pub prose: &'a Prose,
    /// With its [`marks`].
    pub text: &'a str,
    pub tags: Vec<Tag<'a>>,
}

pub struct Tag<'a> {
    pub call: &'a Call,
    pub value: &'a PrintedValue,
    /// In its passage's text.
    pub range: Range<usize>,
}

pub struct Reference<'a> {
    original: &'a Original<'a>,
    pub rendered: Rendered,
}

struct Marker<'a> {
    original: &'a Original<'a>,
    labels: HashMap<(&'a str, &'a str), char>,
}

impl Translator for Marker<'_> {
    fn prose(&self, _: &str, prose: &Prose, _: &Locale, _: &mut Diagnostics) -> Option<Translation<'_>> {
        Some(marks::with_edges(&prose.nodes).into())
    }

    fn label(&self, context: &str, text: &str, source: &Locale) -> Option<String> {
        match self.labels.get(&(context, text)) {
            Some(mark) => Some(mark.to_string()),
            None => self.original.language.label(context, text, source),
        }
    }
}

impl<'a> Reference<'a> {
    pub fn new(original: &'a Original<'a>) -> Self {
        let labels = (original.units.iter().zip(marks::for_labels()))
            .filter(|(unit, _)| unit.prose.is_none())
            .map(|(unit, mark)| ((unit.context.as_str(), unit.source), mark));
        Self { original, rendered: original.render(&Marker { original, labels: labels.collect() }) }
    }

    /// Without marks, and with each label as `word_for` gives it, or else as the source has it.
    pub fn spelled_out(&self, text: &str, word_for: impl Fn(usize) -> Option<String>) -> String {
        let mut spelled = String::new();
        for c in text.chars().filter(|c| !marks::is_edge(*c)) {
            match marks::label_of(c).and_then(|at| Some((at, self.original.units.get(at)?))) {
                Some((at, unit)) => spelled += &word_for(at).unwrap_or_else(|| unit.source.to_owned()),
                None => spelled.push(c),
            }
        }
        spelled
    }

    /// Those of the body. A paragraph that is made of several of the template's texts counts as several.
    pub fn blocks(&self) -> Vec<Block> {
        let document = &self.rendered.document;
        let mut all = Vec::new();
        for block in blocks(&document.body) {
            let Range { start, end } = block.parts[0].range;
            let first = document.blocks.partition_point(|own| own.range.start < start);
            let mut texts: Vec<&Range<usize>> =
                document.blocks[first..].iter().map(|own| &own.range).take_while(|own| own.end <= end).collect();
            // What a partial adds within a sentence is part of that sentence.
            texts.dedup_by(|later, earlier| later.start < earlier.end);
            if texts.len() < 2 || matches!(block.shape, Shape::Row(_)) {
                all.push(block);
                continue;
            }
            for range in texts {
                let part = Part { range: range.clone(), text: document.body[range.clone()].to_owned() };
                all.push(Block { shape: block.shape, parts: vec![part] });
            }
        }
        all
    }

    /// Those of one of its documents, by their places there.
    pub fn passages<'s>(&'s self, document: &'s Document) -> HashMap<Range<usize>, Passage<'s>> {
        let units = self.original.units.iter().enumerate();
        let units: HashMap<_, (usize, &Prose)> =
            units.filter_map(|(at, unit)| Some((unit.span.file_and_offset(), (at, unit.prose?)))).collect();
        let (mut passages, mut turns) = (HashMap::default(), vec![0; self.original.units.len()]);
        for block in &document.blocks {
            let Some(&(unit, prose)) = units.get(&block.span.file_and_offset()) else { continue };
            let (text, tags) = (&document.body[block.range.clone()], tags(document, block, prose));
            let start = block.range.end - text.trim_start().len();
            let passage = Passage { unit, turn: turns[unit], prose, text, tags };
            passages.entry(start..start + text.trim().len()).or_insert(passage);
            turns[unit] += 1;
        }
        passages
    }
}

fn tags<'a>(document: &'a Document, block: &ProseBlock, prose: &'a Prose) -> Vec<Tag<'a>> {
    let mut calls = HashMap::default();
    walk(&prose.nodes, &mut |node| {
        if let Node::Inline { span, call, .. } = node {
            calls.insert(span.file_and_offset(), call);
        }
    });
    let Range { start, end } = block.range;
    let first = document.values.partition_point(|value| value.range.start < start);
    let tag = |value: &'a PrintedValue| {
        let range = value.range.start - start..value.range.end - start;
        Some(Tag { call: calls.get(&value.span.file_and_offset()).copied()?, value, range })
    };
    document.values[first..].iter().take_while(|value| value.range.end <= end).filter_map(tag).collect()
}
