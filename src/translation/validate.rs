//! A translation may say no more and no less, of what was measured, than its source.

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::lesson::template::{self, Node, Place, Prose, walk};
use crate::lesson::{is_plural, markdown};
use crate::locale::Locale;

pub(super) struct Check<'a> {
    /// The translation's lines in the catalog.
    pub span: &'a Span,
    pub source: &'a Locale,
    pub target: &'a Locale,
}

impl Check<'_> {
    /// The translation as a template, if it is sound.
    pub fn prose(&self, prose: &Prose, translation: &str, found: &mut Diagnostics) -> Option<Vec<Node>> {
        // A translation is one block like its source, however its editor wrapped it.
        let text = template::unwrap_lines(translation);
        let parsed = template::parse_fragment(&text, prose.place, &template::locate_within(&text, self.span));
        let mut nodes =
            found.keep(parsed.map_err(|faults| faults.map(|fault| fault.with_severity(Severity::Failure))))?;

        let (wanted, given) = (tags(&prose.nodes), tags(&nodes));
        let dropped: Vec<&str> = wanted.keys().filter(|tag| !given.contains_key(*tag)).map(String::as_str).collect();
        let added: Vec<_> = given.iter().filter(|(tag, _)| !wanted.contains_key(*tag)).collect();
        let mut fail = |problem: Problem, span: &Span| {
            found.push(problem.at(span).related(&prose.span, "the source").with_severity(Severity::Failure))
        };
        for (tag, span) in &added {
            let hint = if dropped.is_empty() {
                "remove it; only `plural` may be added".to_owned()
            } else {
                format!("copy tags as they are, untranslated; missing: {}", dropped.join(" "))
            };
            fail(Problem::new(format!("the translation has {tag}, which its source doesn't")).hint(hint), span);
        }
        if added.is_empty() && !dropped.is_empty() {
            fail(
                Problem::new(format!("the translation leaves out {}", dropped.join(" ")))
                    .hint("keep every tag of the source, in any order"),
                self.span,
            );
        }
        if !added.is_empty() || !dropped.is_empty() {
            return None;
        }
        let source = words(&prose.nodes);
        self.typed_numbers(&source, &words(&nodes), found);
        // A source that opens a list or a heading from inside a block's tags is followed in that.
        if prose.place == Place::Cell || markdown::escape_line_start(&source) == source {
            keep_in_place(&mut nodes, prose.place);
        }
        Some(nodes)
    }

    pub fn label(&self, source: &str, translation: &str, found: &mut Diagnostics) {
        if translation.contains("{{") && !source.contains("{{") {
            let problem = Problem::new("the translation of a label has a tag, which its source doesn't")
                .hint("a label is plain text; remove the tag");
            found.push(problem.at(&self.span.narrow("{{")).with_severity(Severity::Failure));
        }
        self.typed_numbers(source, translation, found);
    }

    fn typed_numbers(&self, source: &str, translation: &str, found: &mut Diagnostics) {
        let of_source = self.source.numbers_in(source);
        let known: std::collections::HashSet<u64> =
            of_source.iter().map(|number| number.value().abs().to_bits()).collect();
        for number in self
            .target
            .numbers_in(translation)
            .into_iter()
            .filter(|number| !known.contains(&number.value().abs().to_bits()))
        {
            let typed = &translation[number.range];
            let problem = Problem::new(format!("the translation has the number {typed}, which its source doesn't"))
                .hint("a typed number stays the same when the experiment changes; use the source's placeholder, or write it as a word");
            found.push(problem.at(&self.span.narrow(typed)).with_severity(Severity::Warning));
        }
    }
}

/// Every tag that must be kept, in one spelling, with its first place.
fn tags(nodes: &[Node]) -> IndexMap<String, &Span> {
    let mut tags = IndexMap::new();
    walk(nodes, &mut |node| {
        let (tag, span) = match node {
            Node::Inline { call, span, .. } if !is_plural(call) => (format!("{{{{{call}}}}}"), span),
            Node::Partial { call, span, .. } => (format!("{{{{> {call}}}}}"), span),
            Node::Block(block) => (
                format!("{{{{#{}}}}}{}", block.call, if block.otherwise.is_some() { "…{{else}}" } else { "" }),
                &block.span,
            ),
            _ => return,
        };
        tags.entry(tag).or_insert(span);
    });
    tags
}

/// The text around the tags, and a plural's words.
fn words(nodes: &[Node]) -> String {
    let mut words = String::new();
    walk(nodes, &mut |node| match node {
        Node::Text { text, .. } => words += &format!("{text} ; "),
        Node::Inline { call, .. } if is_plural(call) => {
            words.extend(call.options.iter().map(|(_, word)| format!("{word} ; ")))
        }
        _ => {}
    });
    words
}

/// Escapes what would turn a paragraph into a list, such as a German `1. `, or end a table's cell.
fn keep_in_place(nodes: &mut [Node], place: Place) {
    for (index, node) in nodes.iter_mut().enumerate() {
        match node {
            Node::Text { text, .. } if place == Place::Cell => *text = markdown::escape_pipes(text).replace('\n', " "),
            Node::Text { text, .. } if place == Place::Paragraph && index == 0 => {
                *text = markdown::escape_line_start(text)
            }
            Node::Block(block) if place == Place::Cell || index == 0 => {
                [&mut block.body].into_iter().chain(&mut block.otherwise).for_each(|nodes| keep_in_place(nodes, place));
            }
            _ => {}
        }
    }
}
