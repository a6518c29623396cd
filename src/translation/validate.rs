//! A translation may say no more and no less, of what was measured, than its source.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::locale::{Locale, TypedNumber};
use crate::template::{self, Block, Node, Prose, walk};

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
        let text = prose.container.fit(translation, template::tag_ranges);
        let parsed = template::parse_fragment(&text, prose.place, &template::locate_within(&text, self.span));
        let nodes = found.keep(parsed.map_err(|faults| faults.map(|fault| fault.with_severity(Severity::Failure))))?;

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
        if let Some(problem) = misplaced(&prose.nodes, &nodes) {
            fail(problem, self.span);
            return None;
        }
        if ["](", "][", "[^"].iter().any(|link| text.matches(link).count() < prose.id.matches(link).count()) {
            let problem = Problem::new("the translation has fewer links or footnotes than its source")
                .hint("keep each `[text](link)` and `[^note]`");
            found.push(problem.at(self.span).with_severity(Severity::Warning));
        }
        let source = words(&prose.nodes);
        self.typed_numbers(&source, &words(&nodes), found);
        if let Some(problem) = prose.container.doubt(translation) {
            found.push(problem.at(self.span).with_severity(Severity::Warning));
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
        // Not every language's word for a thousand is known, so the same digits are enough.
        let readings = |number: &TypedNumber| [number.value(), number.quantity()].map(|value| value.abs().to_bits());
        let known: HashSet<u64> = self.source.numbers_in(source).iter().flat_map(readings).collect();
        let is_new = |number: &TypedNumber| !readings(number).iter().any(|reading| known.contains(reading));
        for number in self.target.numbers_in(translation).into_iter().filter(is_new) {
            let typed = &translation[number.range];
            let problem = Problem::new(format!("the translation has the number {typed}, which its source doesn't"))
                .hint("a typed number stays the same when the experiment changes; use the source's placeholder, or write it as a word");
            found.push(problem.at(&self.span.narrow(typed)).with_severity(Severity::Warning));
        }
    }
}

/// Every tag that must be kept, in one spelling, with its first place. A name inside `with` or `each` means
/// something else than outside, so there the block is part of the spelling.
fn tags(nodes: &[Node]) -> IndexMap<String, &Span> {
    let mut found = IndexMap::new();
    for node in nodes {
        let (tag, span) = match node {
            Node::Inline { call, span, .. } if !call.is_plural() => (format!("{{{{{call}}}}}"), span),
            Node::Partial { call, span, .. } => (format!("{{{{> {call}}}}}"), span),
            Node::Block(block) => (opening(block), &block.span),
            _ => continue,
        };
        let scope = matches!(node, Node::Block(block) if matches!(block.call.name(), "with" | "each"))
            .then(|| format!(" inside {tag}"));
        found.entry(tag).or_insert(span);
        for (inner, span) in branches(node).flat_map(tags) {
            found.entry(inner + scope.as_deref().unwrap_or_default()).or_insert(span);
        }
    }
    found
}

fn opening(block: &Block) -> String {
    format!("{{{{#{}}}}}{}", block.call, if block.otherwise.is_some() { "…{{else}}" } else { "" })
}

fn branches(node: &Node) -> impl Iterator<Item = &[Node]> {
    let block = if let Node::Block(block) = node { Some(block) } else { None };
    block.into_iter().flat_map(|block| [&block.body].into_iter().chain(&block.otherwise)).map(Vec::as_slice)
}

/// What each side of a block holds, over all the blocks that open alike.
#[derive(Default)]
struct Side {
    has_content: bool,
    tags: HashSet<String>,
}

fn sides(nodes: &[Node]) -> IndexMap<String, [Side; 2]> {
    let mut blocks: IndexMap<String, [Side; 2]> = IndexMap::new();
    walk(nodes, &mut |node| {
        let Node::Block(block) = node else { return };
        for (side, nodes) in blocks.entry(opening(block)).or_default().iter_mut().zip(branches(node)) {
            side.has_content |=
                nodes.iter().any(|node| !matches!(node, Node::Text { text, .. } if text.trim().is_empty()));
            side.tags.extend(tags(nodes).into_keys());
        }
    });
    blocks
}

/// Words may move in and out of a block, but it must still guard some, and no number may cross its `{{else}}`.
fn misplaced(source: &[Node], translation: &[Node]) -> Option<Problem> {
    let given = sides(translation);
    sides(source).iter().find_map(|(block, wanted)| {
        let given = given.get(block)?;
        if wanted.iter().zip(given).any(|(wanted, given)| wanted.has_content && !given.has_content) {
            return Some(
                Problem::new(format!("the translation leaves a part of {block} empty"))
                    .hint("keep its tags around the same words as in the source"),
            );
        }
        let crossed = |side: usize| {
            given[side]
                .tags
                .iter()
                .filter(|tag| !wanted[side].tags.contains(*tag) && wanted[1 - side].tags.contains(*tag))
                .min()
        };
        let tag = crossed(0).or_else(|| crossed(1))?;
        Some(
            Problem::new(format!("the translation has {tag} on the other side of {block}"))
                .hint("keep it on the side where the source has it"),
        )
    })
}

/// The text around the tags, and a plural's words.
fn words(nodes: &[Node]) -> String {
    let mut words = String::new();
    walk(nodes, &mut |node| match node {
        Node::Text { text, .. } => words += &format!("{text} ; "),
        Node::Inline { call, .. } if call.is_plural() => {
            words.extend(call.options.iter().map(|(_, word)| format!("{word} ; ")))
        }
        _ => {}
    });
    words
}
