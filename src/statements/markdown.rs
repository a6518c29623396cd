//! Cuts Markdown into the passages that a reader sees, each without its markup and with its place in the file.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use crate::lesson::front_matter;
use crate::template::MARKDOWN;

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

#[derive(Default)]
struct Cutter {
    passages: Vec<Passage>,
    current: Passage,
    /// The HTML element that is hiding the text, if one is.
    verbatim: Option<&'static str>,
}

pub fn passages(markdown: &str) -> Vec<Passage> {
    let mut cutter = Cutter::default();
    let (yaml, start) = front_matter::split(markdown).unwrap_or((0..0, 0));
    cutter.front_matter(&markdown[yaml.clone()], yaml.start);

    let mut events = Parser::new_ext(&markdown[start..], MARKDOWN).into_offset_iter();
    let (mut is_table_head, mut column) = (false, 0);
    while let Some((event, range)) = events.next() {
        let range = start + range.start..start + range.end;
        match event {
            Event::Text(text) => cutter.push(&text, range),
            Event::SoftBreak | Event::HardBreak => cutter.push("\n", range),
            Event::Code(_) => cutter.inline_code(&markdown[range.clone()], range.start),
            Event::FootnoteReference(_) => cutter.push(GAP, range),
            Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => cutter.html(&markdown[range.clone()], range.start),
            Event::Start(tag) if is_hidden(&tag) => {
                events.find(|(event, _)| *event == Event::End(tag.to_end()));
                cutter.push(GAP, range);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if !is_output_label(&info) => {
                cutter.begin(Role::SourceCode);
            }
            Event::Start(Tag::CodeBlock(_)) => cutter.begin(Role::Output),
            Event::Start(Tag::Heading { .. }) => cutter.begin(Role::Heading),
            Event::Start(Tag::TableHead) => (is_table_head, column) = (true, 0),
            Event::Start(Tag::TableRow) => (is_table_head, column) = (false, 0),
            Event::Start(Tag::TableCell) => {
                cutter.begin(if is_table_head { Role::ColumnHeading(column) } else { Role::Cell(column) });
                column += 1;
            }
            Event::Start(tag) if !is_inline(tag.to_end()) => cutter.begin(Role::Paragraph),
            Event::End(tag) if !is_inline(tag) => cutter.begin(Role::Paragraph),
            _ => {}
        }
    }
    cutter.begin(Role::Paragraph);
    cutter.passages
}

fn is_hidden(tag: &Tag<'_>) -> bool {
    matches!(tag, Tag::Image { .. } | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. })
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
}

impl Cutter {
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

    /// Keeps the text between tags and comments.
    fn html(&mut self, html: &str, start: usize) {
        let mut at = 0;
        while at < html.len() {
            let rest = &html[at..];
            let is_tag = rest
                .strip_prefix('<')
                .is_some_and(|inside| inside.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)));
            let closing = if rest.starts_with("<!--") { "-->" } else { ">" };
            let length = match is_tag {
                true => rest.find(closing).map(|end| end + closing.len()),
                false => rest.match_indices('<').map(|(next, _)| next).find(|next| *next > 0),
            };
            let piece = &rest[..length.unwrap_or(rest.len())];
            self.push(if is_tag { GAP } else { piece }, start + at..start + at + piece.len());
            if is_tag {
                self.follow_verbatim(piece);
            }
            at += piece.len();
        }
    }

    fn follow_verbatim(&mut self, tag: &str) {
        let name = tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric()).next();
        let element = VERBATIM.into_iter().find(|known| name.is_some_and(|name| name.eq_ignore_ascii_case(known)));
        if !tag.starts_with("</") {
            self.verbatim = self.verbatim.or(element);
        } else if self.verbatim == element {
            self.verbatim = None;
        }
    }
}
