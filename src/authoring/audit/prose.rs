//! Finds the numbers that a reader of some Markdown sees, with their places and the table cells around them.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use crate::lesson::front_matter;
use crate::locale::{Locale, TypedNumber};
use crate::template::MARKDOWN;
use crate::template::tag_ranges;

/// Stands for code and the like, so that the numbers on its two sides stay apart.
const GAP: &str = " \u{fffc} ";
/// HTML elements whose text is not prose.
const VERBATIM: [&str; 6] = ["code", "pre", "kbd", "samp", "script", "style"];

pub(super) struct Mention {
    pub number: TypedNumber,
    /// As a reader sees it.
    pub text: String,
    /// Its bytes in the file.
    pub range: Range<usize>,
    /// In a table's body, the indices of its row and of its column's heading.
    pub cell: Option<(usize, usize)>,
}

#[derive(Default)]
pub(super) struct TableRow {
    pub mentions: Range<usize>,
    /// The text of each cell that has no number, in lower case.
    pub words: Vec<String>,
}

#[derive(Default)]
pub(super) struct Prose {
    pub mentions: Vec<Mention>,
    pub rows: Vec<TableRow>,
    /// The column headings of every table, in lower case.
    pub headings: Vec<String>,
}

struct Reader<'a> {
    locale: &'a Locale,
    /// Handlebars tags, whose numbers are no part of the text.
    tags: Vec<Range<usize>>,
    prose: Prose,
    /// The current block without its markup, and where each piece of it starts there and lies in the file.
    text: String,
    pieces: Vec<(usize, Range<usize>)>,
    /// The HTML element that is hiding the text, if one is.
    verbatim: Option<&'static str>,
}

impl Prose {
    pub fn read(markdown: &str, locale: &Locale) -> Self {
        let start = front_matter::split(markdown).map_or(0, |(_, end)| end);
        let mut reader = Reader {
            locale,
            tags: tag_ranges(markdown).into_iter().collect(),
            prose: Self::default(),
            text: String::new(),
            pieces: Vec::new(),
            verbatim: None,
        };
        let mut events = Parser::new_ext(&markdown[start..], MARKDOWN).into_offset_iter();
        let (mut first_heading, mut column) = (0, None);
        while let Some((event, range)) = events.next() {
            let range = start + range.start..start + range.end;
            match event {
                Event::Text(text) => reader.push(&text, range),
                Event::SoftBreak | Event::HardBreak => reader.push("\n", range),
                Event::Code(_) | Event::FootnoteReference(_) => reader.push(GAP, range),
                Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => {
                    reader.html(&markdown[range.clone()], range.start)
                }
                Event::Start(tag) if is_hidden(&tag) => {
                    events.find(|(event, _)| *event == Event::End(tag.to_end()));
                    reader.push(GAP, range);
                }
                Event::Start(Tag::TableHead) => (first_heading, column) = (reader.prose.headings.len(), None),
                Event::Start(Tag::TableRow) => {
                    let next = reader.prose.mentions.len();
                    reader.prose.rows.push(TableRow { mentions: next..next, words: Vec::new() });
                    column = Some(first_heading);
                }
                Event::End(TagEnd::TableCell) => {
                    reader.finish_cell(column);
                    column = column.map(|column| column + 1);
                }
                Event::End(TagEnd::Heading(_)) => {
                    reader.hide_section_number();
                    reader.finish(None);
                }
                Event::Start(tag) if !is_inline(tag.to_end()) => reader.finish(None),
                Event::End(tag) if !is_inline(tag) => reader.finish(None),
                _ => {}
            }
        }
        reader.prose
    }
}

fn is_hidden(tag: &Tag<'_>) -> bool {
    matches!(
        tag,
        Tag::CodeBlock(_) | Tag::Image { .. } | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }
    )
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link)
}

impl Reader<'_> {
    fn push(&mut self, text: &str, range: Range<usize>) {
        if self.verbatim.is_none() {
            self.pieces.push((self.text.len(), range));
            self.text += text;
        }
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
            let name = piece.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric()).next();
            let element =
                VERBATIM.into_iter().find(|known| is_tag && name.is_some_and(|name| name.eq_ignore_ascii_case(known)));
            if !piece.starts_with("</") {
                self.verbatim = self.verbatim.or(element);
            } else if self.verbatim == element {
                self.verbatim = None;
            }
            at += piece.len();
        }
    }

    /// The `2.` or `2.1.` that opens a heading is a list marker in all but syntax.
    fn hide_section_number(&mut self) {
        let word = self.text.split(' ').next().unwrap_or_default();
        if word.strip_suffix(['.', ')']).is_some_and(|digits| digits.chars().all(|c| c.is_ascii_digit() || c == '.')) {
            self.text.replace_range(..word.len(), &" ".repeat(word.len()));
        }
    }

    /// A cell of the heading has no `column`.
    fn finish_cell(&mut self, column: Option<usize>) {
        let (words, before) = (self.text.trim().to_lowercase(), self.prose.mentions.len());
        self.finish(column.map(|column| (self.prose.rows.len() - 1, column)));
        match self.prose.rows.last_mut().filter(|_| column.is_some()) {
            Some(row) if self.prose.mentions.len() == before => row.words.push(words),
            Some(row) => row.mentions.end = self.prose.mentions.len(),
            None => self.prose.headings.push(words),
        }
    }

    fn finish(&mut self, cell: Option<(usize, usize)>) {
        if self.text.contains(char::is_numeric) {
            let blank_address = |word: &str| match word.find("://").or_else(|| word.find("www.")) {
                Some(at) => word[..at].to_owned() + &" ".repeat(word.len() - at),
                None => word.to_owned(),
            };
            let text: String = self.text.split_inclusive(char::is_whitespace).map(blank_address).collect();
            for number in self.locale.numbers_in(&text) {
                let range = self.in_file(number.range.start)..self.in_file(number.range.end - 1) + 1;
                let tag = self.tags.get(self.tags.partition_point(|tag| tag.end <= range.start));
                if tag.is_none_or(|tag| tag.start >= range.end) {
                    let text = text[number.range.clone()].replace('\n', " ");
                    self.prose.mentions.push(Mention { number, text, range, cell });
                }
            }
        }
        self.text.clear();
        self.pieces.clear();
    }

    fn in_file(&self, offset: usize) -> usize {
        let (start, range) = &self.pieces[self.pieces.partition_point(|(start, _)| *start <= offset) - 1];
        (range.start + offset - start).min(range.end.saturating_sub(1))
    }
}
