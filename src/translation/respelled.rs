//! Other tools' catalogs may spell a source in their own way. mdBook's have `_word_` for `*word*`, more backslashes,
//! and the address of each `[words][label]` written out. Such an entry is for the text that a reader sees the same.

use std::fmt::Write;

use super::SourceTexts;
use super::po::{Catalog, Entry};
use crate::diagnostic::Source;
use crate::maps::{HashMap, HashSet};
use crate::markdown::{Kind, Node, Replacement, Tree, edit, references};
use crate::text::single_spaced;

/// Goes before a text that is parsed, so that a heading such as `1. Start` is not taken for a list.
const LEAD_IN: &str = "x ";

impl Catalog {
    /// Gives each entry that has no context the source as the lessons spell it. Entries with a context are our own.
    pub fn respell_sources(&mut self, texts: &SourceTexts<'_>) {
        let is_foreign = |entry: &Entry| entry.context.is_none() && entry.is_filled() && !entry.obsolete;
        let mut by_meaning = HashMap::default();
        let mut matched: HashSet<String> = HashSet::default();
        for (at, entry) in self.entries.iter().enumerate().filter(|(_, entry)| is_foreign(entry)) {
            by_meaning.entry(meaning(&entry.source, "")).or_insert(at);
            matched.insert(entry.source.clone());
        }
        if by_meaning.is_empty() {
            return;
        }
        let units = || texts.by_context.values().flatten();
        let mut definitions: HashMap<&str, Definitions> = HashMap::default();
        let (mut respelled, mut replaced) = (Vec::new(), HashSet::default());
        for unit in units().filter(|unit| unit.key.is_none() && matched.insert(unit.source.to_owned())) {
            let file = unit.span.source();
            let used = definitions.entry(file.name()).or_insert_with(|| Definitions::of(file)).used_in(unit.source);
            let lines: String = used.iter().map(|(_, line)| format!("{line}\n")).collect();
            let found = [lines.as_str(), ""].into_iter().find_map(|lines| by_meaning.get(&meaning(unit.source, lines)));
            if let Some(&at) = found {
                let translation = with_labels(&self.entries[at].translation, &used);
                respelled.push(Entry { source: unit.source.to_owned(), translation, ..self.entries[at].clone() });
                replaced.insert(self.entries[at].source.clone());
            }
        }
        for unit in units() {
            replaced.remove(unit.source);
        }
        self.entries.retain(|entry| !is_foreign(entry) || !replaced.contains(&entry.source));
        self.entries.extend(respelled);
    }
}

/// A template's `[label]: address` lines, by their labels in lower case.
struct Definitions(HashMap<String, String>);

impl Definitions {
    fn of(file: &Source) -> Self {
        let lines = Tree::parse(file.text()).link_definitions.into_iter().map(|range| file.text()[range].trim());
        let labelled = |line: &str| Some((line.strip_prefix('[')?.split_once("]:")?.0.to_lowercase(), line.to_owned()));
        // The first definition of a label is the one that counts.
        Self(lines.rev().filter_map(labelled).collect())
    }

    /// The labels that `text` links to, each with its line.
    fn used_in(&self, text: &str) -> Vec<(String, String)> {
        let defined = |label: String| self.0.get(&label.to_lowercase()).map(|line| (label, line.clone()));
        references(text).into_iter().filter_map(|reference| defined(reference.label)).collect()
    }
}

/// What a reader gets of `text`, in a form that is the same for all its spellings.
fn meaning(text: &str, definitions: &str) -> String {
    let tree = Tree::parse(&format!("{LEAD_IN}{text}\n\n{definitions}"));
    let mut meaning = String::new();
    describe(&tree, &tree.blocks, &mut meaning);
    single_spaced(&meaning)
}

fn describe(tree: &Tree, nodes: &[Node], meaning: &mut String) {
    for node in nodes {
        let words = || tree.text(std::slice::from_ref(node));
        let markup = match &node.kind {
            Kind::Text | Kind::Decoded(_) | Kind::SoftBreak => {
                *meaning += &words();
                continue;
            }
            Kind::Link(target) => format!("link {} {}", target.destination, target.title),
            Kind::Picture(target) => format!("picture {} {}", target.destination, target.title),
            other => format!("{other:?}"),
        };
        write!(meaning, "\u{2}{markup}\u{1}").unwrap_or_default();
        describe(tree, &node.children, meaning);
        meaning.push('\u{3}');
    }
}

/// The translation with the source's labels in place of their addresses, so that it follows when one is corrected.
fn with_labels(translation: &str, definitions: &[(String, String)]) -> String {
    let mut labels = HashMap::default();
    for (label, line) in definitions {
        labels.extend(Tree::parse(&format!("[{label}]\n\n{line}")).links().pop().map(|link| (link.destination, label)));
    }
    let text = format!("{LEAD_IN}{translation}");
    let tree = Tree::parse(&text);
    let relabel = |node: &Node| {
        let (Kind::Link(target) | Kind::Picture(target)) = &node.kind else { return None };
        let words_end = text[..target.typed_at.as_ref()?.start].rfind("](").filter(|at| node.range.contains(at))?;
        Some(Replacement::new(words_end + 1..node.range.end, format!("[{}]", labels.get(&target.destination)?)))
    };
    edit(&text, tree.nodes().filter_map(relabel).collect()).text.split_off(LEAD_IN.len())
}
