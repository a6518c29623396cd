//! Rewrites what other tools add to Markdown, callouts above all, as Markdown and HTML that our parser knows.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::OPTIONS;
use super::marks::{Edit, Marks};
use crate::publish::site::html::escape;
use crate::publish::site::words::{self, Words};
use crate::template::blocks::money_signs;

/// Each round rewrites one level of callouts whose bodies are indented.
const DEEPEST: usize = 6;

struct Line<'a> {
    start: usize,
    /// Its indent, and the marks of the quotes that it is in.
    margin: &'a str,
    text: &'a str,
}

impl Line<'_> {
    fn range(&self) -> Range<usize> {
        let start = self.start + self.margin.len();
        start..start + self.text.len()
    }

    /// The place of `part`, which is a slice of this line's text.
    fn range_of(&self, part: &str) -> Range<usize> {
        let start = self.range().start + (part.as_ptr().addr() - self.text.as_ptr().addr());
        start..start + part.len()
    }

    /// Parts two blocks, in the list or quote that this line is in.
    fn gap(&self) -> String {
        format!("\n{0}\n{0}", self.margin)
    }
}

struct Callout<'a> {
    kind: &'a str,
    title: &'a str,
    fold: Fold,
}

#[derive(Clone, Copy, PartialEq)]
enum Fold {
    Never,
    Open,
    Closed,
}

pub(super) fn rewrite(markdown: &str, marks: &mut Marks, words: &Words) -> String {
    let mut markdown = markdown.to_owned();
    for _ in 0..DEEPEST {
        let edits = find_edits(&markdown, words);
        if edits.is_empty() {
            break;
        }
        markdown = marks.edit(&markdown, edits);
    }
    // The parser would take `$5-$10` for a formula.
    let backslashes = money_signs(&markdown).into_iter().map(|at| (at..at, "\\".to_owned()));
    marks.edit(&markdown, backslashes.collect())
}

fn lines(markdown: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in markdown.split('\n') {
        let (margin, text) = line.split_at(line.len() - line.trim_start_matches([' ', '\t', '>']).len());
        lines.push(Line { start, margin, text: text.trim_end() });
        start += line.len() + 1;
    }
    lines
}

fn find_edits(markdown: &str, words: &Words) -> Vec<Edit> {
    const OPENINGS: [&str; 7] = ["!!!", "???", "===", ":::", "[!", "{:", "$$"];
    let lines = lines(markdown);
    if !lines.iter().any(|line| OPENINGS.iter().any(|opening| line.text.starts_with(opening))) {
        return Vec::new();
    }
    let code: Vec<Range<usize>> = Parser::new_ext(markdown, OPTIONS)
        .into_offset_iter()
        .filter_map(|(event, range)| matches!(event, Event::Start(Tag::CodeBlock(_))).then_some(range))
        .collect();
    let is_code = |at: usize| code.get(code.partition_point(|block| block.end <= at)).is_some_and(|b| b.start <= at);

    let mut edits = Vec::new();
    let mut fenced: Vec<Fold> = Vec::new();
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next += 1;
        if is_code(line.range().start) {
            continue;
        }
        if let Some(callout) = indented_opening(line.text) {
            open(line, &callout, words, &mut edits);
            next += close_indented(line, &lines[next..], callout.fold, &mut edits);
        } else if let Some(callout) = fenced_opening(line.text) {
            open(line, &callout, words, &mut edits);
            fenced.push(callout.fold);
        } else if line.text.starts_with(":::") && line.text.trim_matches(':').is_empty() {
            edits.extend(fenced.pop().map(|fold| (line.range(), line.gap() + end_tag(fold) + &line.gap())));
        } else if let Some(callout) = alert(line.text).filter(|_| opens_quote(&lines, next - 1)) {
            // The end of the quote closes it.
            open(line, &callout, words, &mut edits);
        } else if line.text.starts_with("{:") && line.text.ends_with('}') {
            edits.push((line.range(), String::new()));
        } else if line.text == "$$"
            && let Some(length) = lines[next..].iter().position(|line| line.text.contains("$$"))
            && lines[next + length].text == "$$"
        {
            // In a fence, a blank line or a leading `-` doesn't end the formula.
            edits.push((line.range(), "~~~~math".to_owned()));
            edits.push((lines[next + length].range(), "~~~~".to_owned()));
            next += length + 1;
        }
    }
    edits
}

fn opens_quote(lines: &[Line<'_>], index: usize) -> bool {
    let depth = |line: &Line<'_>| line.margin.matches('>').count();
    depth(&lines[index]) > lines[..index].last().map_or(0, depth)
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).unwrap_or(text.len()))
}

fn quoted(text: &str) -> Option<&str> {
    Some(text.split_once('"')?.1.rsplit_once('"')?.0)
}

/// MkDocs' `!!! tip "Title"`, `??? tip` and `=== "Tab"`.
fn indented_opening(text: &str) -> Option<Callout<'_>> {
    let (marker, rest) = text.split_once(' ')?;
    let fold = match marker {
        "===" | "===+" | "===!" => return Some(Callout { kind: "tab", title: quoted(rest)?, fold: Fold::Never }),
        "!!!" => Fold::Never,
        "???" => Fold::Closed,
        "???+" => Fold::Open,
        _ => return None,
    };
    let (kind, rest) = split_word(rest.trim_start());
    let is_plain = rest.split('"').next()?.split_whitespace().all(|word| ["inline", "end"].contains(&word));
    (!kind.is_empty() && is_plain).then(|| Callout { kind, title: quoted(rest).unwrap_or(""), fold })
}

/// `:::tip Title`, `:::tip[Title]`, `:::{tip} Title` and Quarto's `::: {.callout-tip title="Title"}`.
fn fenced_opening(text: &str) -> Option<Callout<'_>> {
    let rest = text.strip_prefix(":::")?.trim_matches(':').trim();
    if rest.is_empty() {
        return None;
    }
    if let Some((attributes, after)) = rest.strip_prefix('{').and_then(|rest| rest.rsplit_once('}')) {
        let kind = match attributes.split_once(".callout-") {
            Some((_, kind)) => split_word(kind).0,
            None => split_word(attributes.trim_start_matches('.')).0,
        };
        let title = attributes.split_once("title=\"").and_then(|(_, title)| title.split('"').next());
        let fold = if attributes.replace('"', "").contains("collapse=true") { Fold::Closed } else { Fold::Never };
        return Some(Callout { kind, title: title.unwrap_or(after.trim()), fold });
    }
    let (kind, title) = split_word(rest);
    let title = title.strip_prefix('[').and_then(|title| title.strip_suffix(']')).unwrap_or(title.trim());
    Some(Callout { kind, title, fold: if kind == "details" { Fold::Closed } else { Fold::Never } })
}

/// GitHub's `> [!TIP]`, and Obsidian's `> [!tip]- Title`.
fn alert(text: &str) -> Option<Callout<'_>> {
    let (kind, rest) = split_word(text.strip_prefix("[!")?);
    let rest = rest.strip_prefix(']').filter(|rest| !kind.is_empty() && !rest.starts_with(['(', '[']))?;
    let (fold, title) = match rest.split_at_checked(1) {
        Some(("-", title)) => (Fold::Closed, title),
        Some(("+", title)) => (Fold::Open, title),
        _ => (Fold::Never, rest),
    };
    Some(Callout { kind, title: title.trim(), fold })
}

/// Its class, and the title that it has if the author gave none.
fn look(kind: &str, words: &Words) -> (&'static str, String) {
    let (class, word) = match kind.to_lowercase().as_str() {
        "note" | "info" => ("note", Some(words::NOTE)),
        "tip" | "hint" => ("tip", Some(words::TIP)),
        "important" => ("important", Some(words::IMPORTANT)),
        "warning" | "attention" => ("warning", Some(words::WARNING)),
        "caution" | "danger" => ("caution", Some(words::CAUTION)),
        "success" | "check" | "done" => ("tip", None),
        "error" | "failure" | "bug" => ("caution", None),
        "abstract" | "summary" | "example" | "question" | "quote" | "todo" | "details" => ("note", None),
        _ => return ("plain", String::new()),
    };
    // The kinds that have no word of ours are all ASCII.
    (class, word.map_or_else(|| kind[..1].to_uppercase() + &kind[1..], |word| words.get(word).to_owned()))
}

fn end_tag(fold: Fold) -> &'static str {
    if fold == Fold::Never { "</div>" } else { "</details>" }
}

/// The title stays where it is, as a paragraph, so that its Markdown and its numbers work.
fn open(line: &Line<'_>, callout: &Callout<'_>, words: &Words, edits: &mut Vec<Edit>) {
    let (class, usual_title) = look(callout.kind, words);
    let (before, after) = match callout.fold {
        Fold::Never => (format!("<div class=\"callout {class}\"><div class=\"callout-title\">"), "</div>"),
        Fold::Open => (format!("<details class=\"callout {class}\" open><summary>"), "</summary>"),
        Fold::Closed => (format!("<details class=\"callout {class}\"><summary>"), "</summary>"),
    };
    let (whole, gap) = (line.range(), line.gap());
    if callout.title.is_empty() {
        let title = if usual_title.is_empty() && callout.fold != Fold::Never { "…" } else { &usual_title };
        edits.push((whole, format!("{before}{}{after}{gap}", escape(title).replace('\n', " "))));
    } else {
        let title = line.range_of(callout.title);
        edits.push((whole.start..title.start, before + &gap));
        edits.push((title.end..whole.end, format!("{gap}{after}{gap}")));
    }
}

/// Takes the indent off the body, and says how many lines that has.
fn close_indented(opening: &Line<'_>, rest: &[Line<'_>], fold: Fold, edits: &mut Vec<Edit>) -> usize {
    let (mut length, mut end) = (0, opening.range().end);
    for (index, line) in rest.iter().enumerate().filter(|(_, line)| !line.text.is_empty()) {
        let Some(deeper) = line.margin.strip_prefix(opening.margin) else { break };
        let Some(indent) = ["    ", "\t"].into_iter().find(|indent| deeper.starts_with(indent)) else { break };
        let start = line.start + opening.margin.len();
        edits.push((start..start + indent.len(), String::new()));
        (length, end) = (index + 1, line.range().end);
    }
    edits.push((end..end, opening.gap() + end_tag(fold) + &opening.gap()));
    length
}
