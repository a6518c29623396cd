//! Quotes, lists, tables and callouts, written around the blocks in them.

use crate::markdown::{Alignment, Callout, Fold, Look};
use crate::publish::export::ExportTool;

/// Keeps a block from being read as more of the list or quote above it.
const SEPARATOR: &str = "<!-- -->";

/// A block as it is written, by what it would run into if it followed another.
pub(super) enum Block {
    Text(String),
    Quote(String),
    List(String),
    /// Code with no fences.
    Indented(String),
}

impl Block {
    fn text(&self) -> &str {
        let (Self::Text(text) | Self::Quote(text) | Self::List(text) | Self::Indented(text)) = self;
        text
    }
}

pub(super) fn list(start: Option<u64>, is_tight: bool, items: &[Vec<Block>]) -> String {
    let mut written = Vec::new();
    for (blocks, index) in items.iter().zip(0..) {
        let mut text = join(blocks, !is_tight);
        // MkDocs needs something other than code on the marker's line.
        if matches!(blocks.first(), None | Some(Block::Indented(_))) {
            text = format!("{SEPARATOR}\n\n{text}").trim_end().to_owned();
        }
        let marker = format!("{:<3} ", start.map_or_else(|| "-".to_owned(), |start| format!("{}.", start + index)));
        written.push(hanging(&marker, marker.len(), &text));
    }
    let is_loose = !is_tight || written.iter().any(|item| item.contains("\n\n"));
    written.join(if is_loose { "\n\n" } else { "\n" })
}

pub(super) fn table(alignments: &[Alignment], mut rows: Vec<Vec<String>>) -> String {
    rows.insert(1, alignments.iter().map(|alignment| table_rule(alignment).to_owned()).collect());
    rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect::<Vec<_>>().join("\n")
}

/// `title` is Markdown, or empty.
pub(super) fn callout(callout: Callout, title: &str, body: &str, tool: ExportTool) -> String {
    let class = match callout.look {
        Look::Note | Look::Plain => "note",
        Look::Tip | Look::Solution => "tip",
        Look::Important => "important",
        Look::Warning => "warning",
        Look::Caution => "danger",
    };
    let classes = format!("class=\"callout callout-{class}\"");
    match (callout.fold, tool) {
        (Fold::Never, ExportTool::MkDocs) => format!("!!! {class} \"{title}\"\n\n{}", indented("    ", body)),
        (Fold::Never, _) if title.is_empty() => format!("<div {classes}>\n\n{body}\n\n</div>"),
        (Fold::Never, _) => format!("<div {classes}>\n\n<strong>{title}</strong>\n\n{body}\n\n</div>"),
        (fold, _) => {
            let state = if fold == Fold::Open { " open" } else { "" };
            let reads = if tool == ExportTool::MkDocs { " markdown=\"1\"" } else { "" };
            let summary = format!("<summary{reads}>\n\n{title}\n\n</summary>");
            format!("<details {classes}{state}{reads}>\n\n{summary}\n\n{body}\n\n</details>")
        }
    }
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

fn table_rule(alignment: &Alignment) -> &'static str {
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
pub(super) fn hanging(marker: &str, width: usize, text: &str) -> String {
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
