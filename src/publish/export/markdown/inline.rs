//! The text of one block, with only the escapes that all three tools know.

use crate::diagnostic::Problem;
use crate::maps::HashSet;
use crate::markdown::{Kind, Node, Target, Tree, escape};
use crate::publish::export::ExportTool;
use crate::publish::site::html::attribute;
use crate::publish::site::math::mathml;

/// One of the tools would read these as Markdown even within HTML.
const MARKS: &str = "\\`*_[]{}|~";

pub(super) struct Inline<'a> {
    tree: &'a Tree,
    tool: ExportTool,
    text: String,
    /// Plain text that isn't escaped yet, since an escape depends on the characters beside it.
    pending: String,
    is_in_cell: bool,
    is_in_emphasis: bool,
    /// The labels of those that were referred to.
    pub footnotes: HashSet<String>,
    pub faults: Vec<Problem>,
}

impl<'a> Inline<'a> {
    pub fn new(tree: &'a Tree, tool: ExportTool) -> Self {
        Self {
            tree,
            tool,
            text: String::new(),
            pending: String::new(),
            is_in_cell: false,
            is_in_emphasis: false,
            footnotes: HashSet::default(),
            faults: Vec::new(),
        }
    }

    pub fn paragraph(&mut self, block: &Node) -> String {
        self.is_in_cell = block.kind == Kind::Cell;
        self.nodes(&block.children);
        self.push("");
        std::mem::take(&mut self.text).trim_end_matches([' ', '\n']).to_owned()
    }

    /// For a heading, a title or a cell.
    pub fn one_line(&mut self, block: &Node) -> String {
        self.paragraph(block).replace('\n', " ")
    }

    pub fn formula(&mut self, tex: &str) -> String {
        match self.mathml(tex, true) {
            Some(mathml) => format!("<div class=\"formula\">{mathml}</div>"),
            None => escape::code_span(&escape::one_line(tex.trim())),
        }
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match &node.kind {
                Kind::Text => self.pending += &self.tree.source()[node.range.clone()],
                Kind::Decoded(text) => self.pending += text,
                Kind::Code(code) => self.code(code),
                Kind::Math { tex, is_display } => match self.mathml(tex, *is_display) {
                    // MkDocs would take a `<math>` that opens its line for a block.
                    Some(mathml) => self.push(&format!("<span>{mathml}</span>")),
                    None => self.code(&format!("${}$", escape::one_line(tex))),
                },
                Kind::InlineHtml => self.push(&self.tree.text(&node.children)),
                Kind::SoftBreak => self.push("\n"),
                Kind::HardBreak => self.push("<br>\n"),
                Kind::Checkbox(is_ticked) => self.push(if *is_ticked { "☑ " } else { "☐ " }),
                Kind::FootnoteReference(label) => {
                    self.footnotes.insert(footnote_label(label));
                    self.push(&format!("[^{}]", footnote_label(label)));
                }
                Kind::Emphasis => self.emphasis("*", "em", node),
                Kind::Strong => self.emphasis("**", "strong", node),
                Kind::Strikethrough => self.between("<del>", node, "</del>"),
                Kind::Link(target) => {
                    // The `!` would make a picture of it.
                    let follows_mark = self.pending.ends_with('!') && self.pending.pop().is_some();
                    self.between(if follows_mark { "\\![" } else { "[" }, node, &link_ending(target));
                }
                Kind::Picture(target) => self.picture(target, node),
                _ => self.nodes(&node.children),
            }
        }
    }

    fn between(&mut self, opening: &str, node: &Node, closing: &str) {
        self.push(opening);
        self.nodes(&node.children);
        self.push(closing);
    }

    /// One within another is written as HTML, since the tools pair nested marks differently.
    fn emphasis(&mut self, marks: &str, element: &str, node: &Node) {
        if self.is_in_emphasis {
            return self.between(&format!("<{element}>"), node, &format!("</{element}>"));
        }
        self.is_in_emphasis = true;
        self.between(marks, node, marks);
        self.is_in_emphasis = false;
    }

    /// Only MkDocs reads attributes after a picture, so one that has any is written as HTML.
    fn picture(&mut self, target: &Target, node: &Node) {
        if target.attributes == Default::default() {
            return self.between("![", node, &link_ending(target));
        }
        let mut attributes = attribute("alt", &self.tree.description(node));
        attributes.extend((!target.title.is_empty()).then(|| attribute("title", &escape::one_line(&target.title))));
        attributes.extend(target.attributes.get("id").map(|id| attribute("id", id)));
        attributes.extend(target.attributes.size().map(|size| attribute("style", &size)));
        let (address, attributes) =
            (escape::destination(&target.destination), escape::with_references(&attributes, MARKS));
        // Alone on its line, the `<img>` would open a block of HTML, in which the next line isn't Markdown.
        self.push(&format!("<span><img src=\"{address}\"{attributes}></span>"));
        if !node.caption().is_empty() {
            self.between("<span class=\"caption\">", node, "</span>");
        }
    }

    /// On one line, with nothing in it that Markdown would read.
    fn mathml(&mut self, tex: &str, is_display: bool) -> Option<String> {
        match mathml(tex, is_display) {
            Ok(markup) => Some(escape::with_references(&escape::one_line(&markup), MARKS)),
            Err(reason) => {
                let problem = Problem::new(format!("this formula is shown as code, since {reason}"));
                self.faults.push(problem.hint("check its TeX").field(tex.trim().lines().next().unwrap_or_default()));
                None
            }
        }
    }

    fn code(&mut self, code: &str) {
        // MkDocs ends no cell inside code, and would show the backslash.
        let escapes_pipes = self.is_in_cell && self.tool != ExportTool::MkDocs;
        self.push(&escape::code_span(&code.replace('|', if escapes_pipes { "\\|" } else { "|" })));
    }

    /// Writes the pending text, and then some markup.
    fn push(&mut self, markup: &str) {
        let escaped = escape::portable(&std::mem::take(&mut self.pending));
        let opens_line = !self.is_in_cell && (self.text.is_empty() || self.text.ends_with('\n'));
        self.text += &if opens_line { escape::portable_line_start(&escaped) } else { escaped };
        self.text += markup;
    }
}

fn link_ending(Target { destination, title, .. }: &Target) -> String {
    let title =
        if title.is_empty() { String::new() } else { format!(" \"{}\"", escape::with_references(title, "\"&\\|\n")) };
    format!("]({}{title})", escape::destination(destination))
}

/// MkDocs allows no space in one.
pub(super) fn footnote_label(label: &str) -> String {
    label.replace(char::is_whitespace, "-")
}
