//! Writes a lesson's tree as Markdown again, in the part of Markdown that one tool reads as we do.
//!
//! MkDocs is no CommonMark reader: it wants four spaces under a list item and blank lines between blocks. Each tool
//! has callouts of its own or none, and all three would need a script from another host for math.

mod containers;
mod inline;

use super::ExportTool;
use crate::diagnostic::Problem;
use crate::lesson::Edition;
use crate::markdown::{Callout, Kind, Node, Tree, escape};
use crate::publish::callouts::usual_title;
use containers::{Block, hanging, indented, join};
use inline::{Inline, footnote_label};

struct Writer<'a> {
    tree: &'a Tree,
    tool: ExportTool,
    edition: Edition<'a>,
    inline: Inline<'a>,
    /// With their labels.
    footnotes: Vec<(String, String)>,
}

/// Also gives what is wrong with its formulas. The `field` of each fault is a line of its formula.
pub(super) fn rewrite(tree: &Tree, tool: ExportTool, edition: Edition<'_>) -> (String, Vec<Problem>) {
    let mut writer = Writer { tree, tool, edition, inline: Inline::new(tree, tool), footnotes: Vec::new() };
    let mut blocks = writer.blocks(&tree.blocks, false);
    // mdBook warns of a note that nothing refers to.
    let notes = writer.footnotes.into_iter().filter(|(label, _)| writer.inline.footnotes.contains(label));
    blocks.extend(notes.map(|(label, note)| Block::Text(hanging(&format!("[^{label}]: "), 4, &note))));
    (join(&blocks, true) + "\n", writer.inline.faults)
}

impl Writer<'_> {
    fn blocks(&mut self, nodes: &[Node], is_nested: bool) -> Vec<Block> {
        nodes.iter().filter_map(|node| self.block(node, is_nested)).collect()
    }

    /// The blocks within another.
    fn body(&mut self, nodes: &[Node]) -> String {
        join(&self.blocks(nodes, true), true)
    }

    fn block(&mut self, node: &Node, is_nested: bool) -> Option<Block> {
        let text = match &node.kind {
            Kind::Quote => return Some(Block::Quote(indented("> ", &self.body(&node.children)))),
            Kind::List { start, is_tight } => {
                let items: Vec<_> = node.children.iter().map(|item| self.blocks(&item.children, true)).collect();
                return Some(Block::List(containers::list(*start, *is_tight, &items)));
            }
            Kind::CodeBlock { info, .. } => return Some(self.code(info, &self.tree.text(&node.children), is_nested)),
            Kind::Footnote(label) => {
                let note = self.body(&node.children);
                self.footnotes.push((footnote_label(label), note));
                return None;
            }
            Kind::Heading { level, id } => {
                // Each tool makes ids in its own way, so a heading gets the one that our links use.
                let id = if id.is_empty() { String::new() } else { format!(" {{#{id}}}") };
                format!("{} {}{id}", "#".repeat(usize::from(*level)), self.inline.one_line(node))
            }
            Kind::Callout(callout) => self.callout(*callout, &node.children),
            Kind::Table(alignments) => {
                let mut cells = |row: &Node| row.children.iter().map(|cell| self.inline.one_line(cell)).collect();
                containers::table(alignments, node.children.iter().map(&mut cells).collect())
            }
            Kind::Definitions | Kind::Item => self.body(&node.children),
            Kind::Definition => hanging(":   ", 4, &self.body(&node.children)),
            Kind::HtmlBlock => containers::html_block(self.tree.text(&node.children).trim(), self.tool),
            Kind::Formula(tex) => self.inline.formula(tex),
            Kind::Rule => "***".to_owned(),
            _ => self.inline.paragraph(node),
        };
        (!text.is_empty()).then_some(Block::Text(text))
    }

    fn code(&self, info: &str, code: &str, is_nested: bool) -> Block {
        // MkDocs knows fences only at the margin.
        if self.tool == ExportTool::MkDocs && is_nested {
            return Block::Indented(indented("    ", code.trim_end_matches('\n')));
        }
        let mut words = info.split(|c: char| !c.is_ascii_alphanumeric() && !"+#-_".contains(c));
        Block::Text(escape::code_block(words.find(|word| !word.is_empty()).unwrap_or_default(), code))
    }

    fn callout(&mut self, callout: Callout, children: &[Node]) -> String {
        let (title, body) = match children.split_first() {
            Some((title, body)) if title.kind == Kind::Title => (self.inline.one_line(title), body),
            _ => {
                let title = usual_title(callout, |phrase| self.edition.phrase(phrase));
                (escape::portable(&title.unwrap_or_default()), children)
            }
        };
        containers::callout(callout, &title, &self.body(body), self.tool)
    }
}
