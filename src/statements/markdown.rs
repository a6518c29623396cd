//! Cuts Markdown into the passages that a reader sees, each without its markup and with its place in the file.

use std::ops::Range;

use crate::lesson::front_matter;
use crate::markdown::html::{self, Token};
use crate::markdown::{Kind, LinkForm, Node, Tree};

/// Stands for a picture, an HTML tag or the like, so that the numbers on its two sides stay apart.
const GAP: &str = " \u{fffc} ";
/// HTML elements whose text is not prose.
const VERBATIM: [&str; 6] = ["code", "pre", "kbd", "samp", "script", "style"];
/// The front matter's keys that hold sentences.
const SENTENCE_KEYS: [&str; 2] = ["title:", "description:"];
/// The labels of a code block that holds what a program printed. Having none is one of them.
const OUTPUT_LABELS: [&str; 13] =
    ["", "text", "txt", "plain", "plaintext", "console", "terminal", "output", "stdout", "log", "csv", "tsv", "none"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Role {
    #[default]
    Paragraph,
    FrontMatter,
    Heading,
    ColumnHeading(usize),
    /// Of a table's body, with its column.
    Cell(usize),
    Output,
    SourceCode,
}

#[derive(Default)]
pub struct Passage {
    pub role: Role,
    pub text: String,
    /// The parts of `text` that are inline code.
    pub code: Vec<Range<usize>>,
    /// Where each piece starts in `text`, and where it lies in the file.
    pieces: Vec<(usize, Range<usize>)>,
}

impl Passage {
    /// The bytes of the file that hold these bytes of the text.
    pub fn in_file(&self, range: &Range<usize>) -> Range<usize> {
        let locate = |offset: usize| {
            let (start, piece) = &self.pieces[self.pieces.partition_point(|(start, _)| *start <= offset) - 1];
            (piece.start + offset - start).min(piece.end.saturating_sub(1))
        };
        locate(range.start)..locate(range.end - 1) + 1
    }

    fn push(&mut self, text: &str, range: Range<usize>) {
        // TeX writes a decimal comma as `{,}`.
        let mut start = range.start;
        for (index, part) in text.split("{,}").enumerate() {
            if index > 0 {
                self.pieces.push((self.text.len(), start..start + 3));
                self.text.push(',');
                start += 3;
            }
            self.pieces.push((self.text.len(), start.min(range.end)..range.end));
            self.text += part;
            start += part.len();
        }
    }
}

pub fn is_output_label(info: &str) -> bool {
    OUTPUT_LABELS.contains(&info.split_whitespace().next().unwrap_or_default().to_lowercase().as_str())
}

struct Cutter<'a> {
    tree: &'a Tree,
    /// Where the tree's source starts in the file.
    start: usize,
    passages: Vec<Passage>,
    current: Passage,
    /// The HTML element that is hiding the text, if one is.
    verbatim: Option<String>,
}

pub fn passages(markdown: &str) -> Vec<Passage> {
    let (yaml, start) = front_matter::split(markdown).unwrap_or((0..0, 0));
    let tree = Tree::parse(&markdown[start..]);
    let mut cutter = Cutter::new(&tree, start);
    cutter.front_matter(&markdown[yaml.clone()], yaml.start);
    cutter.nodes(&tree.blocks);
    cutter.passages
}

/// Those of a text that is already parsed, and that stands at `start` in its file.
pub fn passages_of(tree: &Tree, start: usize) -> Vec<Passage> {
    let mut cutter = Cutter::new(tree, start);
    cutter.nodes(&tree.blocks);
    cutter.passages
}

impl<'a> Cutter<'a> {
    fn new(tree: &'a Tree, start: usize) -> Self {
        Self { tree, start, passages: Vec::new(), current: Passage::default(), verbatim: None }
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            let typed = &self.tree.source()[node.range.clone()];
            let range = self.start + node.range.start..self.start + node.range.end;
            match &node.kind {
                Kind::Text => self.push(typed, range),
                Kind::Decoded(text) => self.push(text, range),
                Kind::SoftBreak | Kind::HardBreak => self.push("\n", range),
                Kind::Code(_) => self.inline_code(typed, range.start),
                Kind::Math { .. } => self.tex(typed, range.start),
                Kind::Formula(_) => {
                    self.tex(typed, range.start);
                    self.begin(Role::Paragraph);
                }
                Kind::Link(target) if target.form != LinkForm::Words => self.push(GAP, range),
                Kind::Picture(_) | Kind::FootnoteReference(_) => self.push(GAP, range),
                Kind::Link(_) | Kind::Emphasis | Kind::Strong | Kind::Strikethrough => self.nodes(&node.children),
                Kind::InlineHtml => self.html(typed, range.start),
                Kind::HtmlBlock => {
                    self.html(typed, range.start);
                    self.begin(Role::Paragraph);
                }
                Kind::CodeBlock { info, .. } if is_output_label(info) => self.block(Role::Output, node),
                Kind::CodeBlock { .. } => self.block(Role::SourceCode, node),
                Kind::Heading { .. } => self.block(Role::Heading, node),
                Kind::Table(_) => self.table(&node.children),
                _ => self.block(Role::Paragraph, node),
            }
        }
    }

    fn block(&mut self, role: Role, node: &Node) {
        self.begin(role);
        self.nodes(&node.children);
        self.begin(Role::Paragraph);
    }

    fn table(&mut self, rows: &[Node]) {
        for (index, row) in rows.iter().enumerate() {
            for (column, cell) in row.children.iter().enumerate() {
                self.block(if index == 0 { Role::ColumnHeading(column) } else { Role::Cell(column) }, cell);
            }
        }
    }

    fn begin(&mut self, role: Role) {
        let finished = std::mem::replace(&mut self.current, Passage { role, ..Passage::default() });
        if !finished.text.is_empty() || finished.role != Role::Paragraph {
            self.passages.push(finished);
        }
    }

    fn push(&mut self, text: &str, range: Range<usize>) {
        if self.verbatim.is_none() {
            self.current.push(text, range);
        }
    }

    fn front_matter(&mut self, yaml: &str, mut offset: usize) {
        for line in yaml.split_inclusive('\n') {
            offset += line.len();
            if let Some(sentence) = SENTENCE_KEYS.iter().find_map(|key| line.strip_prefix(key)) {
                self.begin(Role::FrontMatter);
                self.push(sentence, offset - sentence.len()..offset);
            }
        }
        self.begin(Role::Paragraph);
    }

    /// Takes the span with its backticks, which keep the numbers on its two sides apart.
    fn inline_code(&mut self, span: &str, start: usize) {
        let before = self.current.text.len();
        self.push(span, start..start + span.len());
        self.current.code.push(before..self.current.text.len());
    }

    /// Without the backslash of `\%`, so that a percent in a formula is read as one.
    fn tex(&mut self, typed: &str, mut start: usize) {
        for (index, part) in typed.split('\\').enumerate() {
            let is_command = index > 0 && !part.starts_with(|c: char| c.is_ascii_punctuation());
            let own = start - usize::from(is_command)..start + part.len();
            self.push(&if is_command { format!("\\{part}") } else { part.to_owned() }, own);
            start += part.len() + 1;
        }
    }

    /// Keeps the text between tags and comments.
    fn html(&mut self, html: &str, start: usize) {
        for (token, range) in html::scan(html) {
            let text = if matches!(token, Token::Text(_)) { &html[range.clone()] } else { GAP };
            self.push(text, start + range.start..start + range.end);
            match token {
                Token::Start(tag) if VERBATIM.contains(&tag.name.as_str()) => _ = self.verbatim.get_or_insert(tag.name),
                Token::End(name) => _ = self.verbatim.take_if(|open| *open == name),
                _ => {}
            }
        }
    }
}
