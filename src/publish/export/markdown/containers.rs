//! Quotes, lists, tables and callouts, written around the blocks in them.

use pulldown_cmark::{Alignment, Tag};

use super::inline::{escape, footnote_label};
use crate::lesson::Edition;
use crate::publish::export::ExportTool;
use crate::publish::site::words;

/// Below this many levels, nothing is indented further.
const DEEPEST: usize = 64;
/// Keeps a block from being read as more of the list or quote above it.
const SEPARATOR: &str = "<!-- -->";

pub(super) enum Block {
    Text(String),
    Quote(String),
    List(String),
    /// Code with no fences.
    Indented(String),
    Item {
        text: String,
        is_loose: bool,
    },
}

pub(super) enum Kind {
    Page,
    Quote,
    /// With its first number, if it has numbers.
    List(Option<u64>),
    Item,
    Table(Vec<Alignment>),
    Row,
    Definitions,
    Definition,
    Footnote(String),
    /// One that was read as a quote or a list item.
    Callout(Callout),
    /// One between two `:::` lines.
    Fenced(Callout),
}

pub(super) struct Callout {
    class: &'static str,
    /// Markdown, or empty.
    title: String,
}

pub(super) struct Container {
    pub kind: Kind,
    pub blocks: Vec<Block>,
    /// Its paragraphs have blank lines between them.
    pub is_loose: bool,
}

impl Kind {
    pub fn of(tag: &Tag<'_>) -> Option<Self> {
        Some(match tag {
            Tag::BlockQuote(_) => Self::Quote,
            Tag::List(start) => Self::List(*start),
            Tag::Item => Self::Item,
            Tag::Table(alignments) => Self::Table(alignments.clone()),
            Tag::TableHead | Tag::TableRow => Self::Row,
            Tag::DefinitionList => Self::Definitions,
            Tag::DefinitionListDefinition => Self::Definition,
            Tag::FootnoteDefinition(label) => Self::Footnote(footnote_label(label)),
            _ => return None,
        })
    }
}

impl Callout {
    /// With no title of its own, it gets the language's word for its kind.
    pub fn new(kind: &str, title: Option<String>, edition: Edition<'_>) -> Self {
        let (class, word) = match kind {
            "note" | "info" => ("note", Some(words::NOTE)),
            "tip" | "hint" | "success" => ("tip", Some(words::TIP)),
            "important" => ("important", Some(words::IMPORTANT)),
            "warning" | "attention" => ("warning", Some(words::WARNING)),
            "caution" | "danger" | "error" | "failure" | "bug" => ("danger", Some(words::CAUTION)),
            _ => ("note", None),
        };
        Self { class, title: title.or_else(|| word.map(|word| escape(&edition.phrase(word)))).unwrap_or_default() }
    }

    fn around(&self, body: &str, tool: ExportTool) -> String {
        let Self { class, title } = self;
        match tool {
            ExportTool::MkDocs => format!("!!! {class} \"{title}\"\n\n{}", indented("    ", body)),
            _ if title.is_empty() => format!("<div class=\"callout callout-{class}\">\n\n{body}\n\n</div>"),
            _ => format!("<div class=\"callout callout-{class}\">\n\n<strong>{title}</strong>\n\n{body}\n\n</div>"),
        }
    }
}

impl Block {
    fn text(&self) -> &str {
        let (Self::Text(text) | Self::Quote(text) | Self::List(text) | Self::Indented(text) | Self::Item { text, .. }) =
            self;
        text
    }
}

impl Container {
    pub fn new(kind: Kind) -> Self {
        Self { kind, blocks: Vec::new(), is_loose: false }
    }

    /// What it adds to the container around it.
    pub fn finish(self, tool: ExportTool, depth: usize) -> Vec<Block> {
        if depth > DEEPEST {
            return self.blocks;
        }
        let texts = || self.blocks.iter().map(Block::text);
        let body = || join(&self.blocks, true);
        vec![match &self.kind {
            Kind::Page | Kind::Definitions => Block::Text(body()),
            Kind::List(start) => return list(*start, self.blocks),
            Kind::Item => {
                let mut text = join(&self.blocks, self.is_loose);
                // MkDocs needs something other than code on the marker's line.
                if matches!(self.blocks.first(), None | Some(Block::Indented(_))) {
                    text = format!("{SEPARATOR}\n\n{text}").trim_end().to_owned();
                }
                Block::Item { is_loose: self.is_loose || text.contains("\n\n"), text }
            }
            Kind::Quote => Block::Quote(indented("> ", &body())),
            Kind::Row => Block::Text(format!("| {} |", texts().collect::<Vec<_>>().join(" | "))),
            Kind::Table(alignments) => {
                let rule = format!("| {} |", alignments.iter().map(rule).collect::<Vec<_>>().join(" | "));
                let rows: Vec<&str> = texts().take(1).chain([rule.as_str()]).chain(texts().skip(1)).collect();
                Block::Text(rows.join("\n"))
            }
            Kind::Definition => Block::Text(hanging(":   ", 4, &body())),
            Kind::Footnote(label) => Block::Text(hanging(&format!("[^{label}]: "), 4, &body())),
            Kind::Callout(callout) | Kind::Fenced(callout) => Block::Text(callout.around(&body(), tool)),
        }]
    }
}

/// An admonition was read as an item, and parts the list that it seemed to be in.
fn list(mut number: Option<u64>, blocks: Vec<Block>) -> Vec<Block> {
    let is_loose = blocks.iter().any(|block| matches!(block, Block::Item { is_loose: true, .. }));
    let mut parts = Vec::new();
    for block in blocks {
        let Block::Item { text, .. } = block else {
            parts.push(block);
            continue;
        };
        let marker = format!("{:<3} ", number.map_or_else(|| "-".to_owned(), |number| format!("{number}.")));
        number = number.map(|number| number + 1);
        let item = hanging(&marker, marker.len(), &text);
        match parts.last_mut() {
            Some(Block::List(list)) => *list += &format!("{}{item}", if is_loose { "\n\n" } else { "\n" }),
            _ => parts.push(Block::List(item)),
        }
    }
    parts
}

/// In a tight list's item, a list follows its paragraph with no blank line.
pub(super) fn join(blocks: &[Block], is_loose: bool) -> String {
    let mut text = blocks.first().map(Block::text).unwrap_or_default().to_owned();
    for pair in blocks.windows(2) {
        text += &match pair {
            [Block::List(_), Block::List(_) | Block::Indented(_)] | [Block::Quote(_), Block::Quote(_)] => {
                format!("\n\n{SEPARATOR}\n\n")
            }
            [_, Block::List(list)] if !is_loose && blocks.len() == 2 && !list.contains("\n\n") => "\n".to_owned(),
            _ => "\n\n".to_owned(),
        };
        text += pair[1].text();
    }
    text
}

fn rule(alignment: &Alignment) -> &'static str {
    match alignment {
        Alignment::None => "---",
        Alignment::Left => ":--",
        Alignment::Center => ":-:",
        Alignment::Right => "--:",
    }
}

pub(super) fn indented(margin: &str, text: &str) -> String {
    let line = |line: &str| if line.is_empty() { margin.trim_end().to_owned() } else { format!("{margin}{line}") };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// With `marker` before its first line, and the others indented.
fn hanging(marker: &str, width: usize, text: &str) -> String {
    match text.split_once('\n') {
        Some((first, rest)) => format!("{marker}{first}\n{}", indented(&" ".repeat(width), rest)),
        None => format!("{marker}{text}"),
    }
}

/// In MkDocs, Markdown is read inside an element only if that element says so.
pub(super) fn html_block(html: &str, tool: ExportTool) -> String {
    let mut html = html.to_owned();
    if tool == ExportTool::MkDocs && !html.contains(" markdown") {
        for name in ["details", "div", "section", "figure", "aside", "center", "blockquote"] {
            let opening = format!("<{name}");
            let left_open = html.matches(&opening).count().saturating_sub(html.matches(&format!("</{name}")).count());
            html = html.replacen(&opening, &format!("{opening} markdown=\"1\""), left_open);
        }
    }
    html
}
