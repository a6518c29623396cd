//! The text of one block, with only the escapes that all three tools know.

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use crate::diagnostic::Problem;
use crate::maps::HashSet;
use crate::publish::export::ExportTool;
use crate::publish::site::math::mathml;
use crate::template::blocks::money_signs;

pub(super) struct Inline {
    tool: ExportTool,
    text: String,
    /// Plain text that isn't escaped yet. The parser hands it over in pieces.
    pending: String,
    /// What ends each link, picture or emphasis that is open.
    endings: Vec<String>,
    pub is_in_table: bool,
    /// The labels of those that were referred to.
    pub footnotes: HashSet<String>,
    pub faults: Vec<Problem>,
}

impl Inline {
    pub fn new(tool: ExportTool) -> Self {
        Self {
            tool,
            text: String::new(),
            pending: String::new(),
            endings: Vec::new(),
            is_in_table: false,
            footnotes: HashSet::default(),
            faults: Vec::new(),
        }
    }

    /// Says whether the event was one for it.
    pub fn add(&mut self, event: &Event<'_>) -> bool {
        let markup = match event {
            Event::Text(text) => {
                self.pending += text;
                return true;
            }
            Event::Code(code) => self.code(code),
            Event::InlineMath(tex) => self.math(tex, false),
            Event::DisplayMath(tex) => self.math(tex, true),
            Event::InlineHtml(html) => html.to_string(),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "<br>\n".to_owned(),
            Event::TaskListMarker(is_done) => if *is_done { "☑ " } else { "☐ " }.to_owned(),
            Event::FootnoteReference(label) => {
                self.footnotes.insert(footnote_label(label));
                format!("[^{}]", footnote_label(label))
            }
            Event::Start(Tag::Emphasis) => self.open_emphasis("*", "em"),
            Event::Start(Tag::Strong) => self.open_emphasis("**", "strong"),
            Event::Start(Tag::Strikethrough) => "<del>".to_owned(),
            Event::End(TagEnd::Strikethrough) => "</del>".to_owned(),
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                self.endings.push(link_ending(&format!("{scheme}{dest_url}"), title));
                if self.pending.ends_with('!') {
                    self.pending.pop();
                    "\\![".to_owned()
                } else {
                    "[".to_owned()
                }
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                self.endings.push(link_ending(dest_url, title));
                "![".to_owned()
            }
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::Emphasis | TagEnd::Strong) => {
                self.endings.pop().unwrap_or_default()
            }
            _ => return false,
        };
        self.write_pending();
        self.text += &markup;
        true
    }

    /// One within another is written as HTML, since the tools pair nested marks differently.
    fn open_emphasis(&mut self, marks: &str, element: &str) -> String {
        let is_nested = self.endings.iter().rev().take(8).any(|ending| ending.starts_with('*'));
        self.endings.push(if is_nested { format!("</{element}>") } else { marks.to_owned() });
        if is_nested { format!("<{element}>") } else { marks.to_owned() }
    }

    pub fn take(&mut self) -> String {
        self.write_pending();
        std::mem::take(&mut self.text).trim_end_matches([' ', '\n']).to_owned()
    }

    /// On one line.
    pub fn take_cell(&mut self) -> String {
        self.take().replace('\n', " ")
    }

    /// A callout's title. The word before it keeps it from being read as a list or a heading.
    pub fn rewrite(&mut self, markdown: &str) -> String {
        let mut paragraph = format!("a {markdown}");
        for at in money_signs(&paragraph).into_iter().rev() {
            paragraph.insert(at, '\\');
        }
        for event in Parser::new_ext(&paragraph, super::OPTIONS) {
            self.add(&event);
        }
        self.take_cell().get(2..).unwrap_or_default().to_owned()
    }

    /// A block that starts with `$$` or `\[`.
    pub fn display_math(&mut self, typed: &str) -> String {
        let closing = if typed.starts_with('$') { "$$" } else { "\\]" };
        let (tex, after) = typed[2..].rsplit_once(closing).unwrap_or((&typed[2..], ""));
        let after = if after.trim().is_empty() || after.starts_with(" {#") {
            String::new()
        } else {
            format!("\n\n{}", self.rewrite(after.trim()))
        };
        match self.mathml(tex, true) {
            Some(mathml) => format!("<div class=\"formula\">{mathml}</div>{after}"),
            None => self.code(&tex.trim().replace('\n', " ")) + &after,
        }
    }

    fn math(&mut self, tex: &str, is_display: bool) -> String {
        match self.mathml(tex, is_display) {
            // MkDocs would take a `<math>` that opens its line for a block.
            Some(mathml) => format!("<span>{mathml}</span>"),
            None => self.code(&format!("${}$", tex.replace('\n', " "))),
        }
    }

    /// On one line, with nothing in it that Markdown would read.
    fn mathml(&mut self, tex: &str, is_display: bool) -> Option<String> {
        match mathml(tex, is_display) {
            Ok(markup) => Some(with_entities(&markup.replace('\n', " "), "\\`*_[]{}|~")),
            Err(reason) => {
                let problem = Problem::new(format!("this formula is shown as code, since {reason}"));
                self.faults.push(problem.hint("check its TeX").field(tex.trim().lines().next().unwrap_or_default()));
                None
            }
        }
    }

    fn code(&self, code: &str) -> String {
        let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
        let is_padded = code.starts_with('`') || code.ends_with('`') || (code.starts_with(' ') && code.ends_with(' '));
        let padding = if is_padded && !code.trim().is_empty() { " " } else { "" };
        // MkDocs ends no cell inside code, and would show the backslash.
        let escapes_pipes = self.is_in_table && self.tool != ExportTool::MkDocs;
        format!("{fence}{padding}{}{padding}{fence}", code.replace('|', if escapes_pipes { "\\|" } else { "|" }))
    }

    fn write_pending(&mut self) {
        let escaped = escape(&std::mem::take(&mut self.pending));
        let opens_line = !self.is_in_table && (self.text.is_empty() || self.text.ends_with('\n'));
        let digits = escaped.bytes().take_while(u8::is_ascii_digit).count();
        let markers = if digits > 0 { ".)" } else { "-+=:>! \t" };
        let (before, rest) = escaped.split_at(digits);
        let is_number = digits > 0 && rest.get(1..).is_some_and(|after| !after.is_empty() && !after.starts_with(' '));
        if opens_line && !is_number && rest.starts_with(|c| markers.contains(c)) {
            self.text += &format!("{before}{}{}", with_entities(&rest[..1], markers), &rest[1..]);
        } else {
            self.text += &escaped;
        }
    }
}

/// Plain text as Markdown, within a line.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_in_word =
            || text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
        match c {
            '_' if is_in_word() => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '{' | '}' | '#' | '|' => escaped.extend(['\\', c]),
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '~' => escaped += "&#126;",
            '\n' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn with_entities(text: &str, characters: &str) -> String {
    text.chars().map(|c| if characters.contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }).collect()
}

fn link_ending(destination: &str, title: &str) -> String {
    let encoded =
        |c: char| if " \t\n()<>`\"\\|".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
    let destination: String = destination.chars().map(encoded).collect();
    let title = if title.is_empty() { String::new() } else { format!(" \"{}\"", with_entities(title, "\"&\\|\n")) };
    format!("]({destination}{title})")
}

/// CommonMark matches labels in any case, and MkDocs doesn't.
pub(super) fn footnote_label(label: &str) -> String {
    label.to_lowercase().replace(char::is_whitespace, "-")
}
