//! Finds the prose that translators get, and the code, math and markup that they don't.
//!
//! Stored catalogs know a block by its text, so a change in where a run begins or ends needs a migration.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::dialects::Meaning;
use super::html::{self, Token};
use super::masked::Masked;
use super::ranges::{covers, merged, without};
use super::{lines, math, parser};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProseKind {
    Paragraph,
    Heading,
    Cell,
    /// On the line that opens a callout, an alert or a tab.
    Title,
    /// Plain text between quotes, such as a picture's `alt`.
    Attribute,
    /// Plain text, not Markdown.
    FrontMatter,
}

/// Of the links and of the tags in one block, since each is searched for in its translation.
const MOST_NOTED: usize = 64;

/// The inline content of one block, or a block of HTML.
#[derive(Clone)]
pub struct Run {
    pub range: Range<usize>,
    pub kind: ProseKind,
    pub is_html: bool,
    pub quote_depth: usize,
    /// The labels of its links that are written `[label]` or `[label][]`.
    pub shortcuts: Vec<String>,
    /// Its HTML tags that run over several lines.
    pub wrapped_tags: Vec<String>,
}

/// Each list is in order, with no overlaps.
#[derive(Default)]
pub struct Survey {
    pub runs: Vec<Run>,
    /// Code blocks, code spans, comments between tags, and display math.
    pub code: Vec<Range<usize>>,
    /// The code blocks that start with a fence.
    pub fenced: Vec<Range<usize>>,
    /// HTML comments, and elements such as `<pre>` and `<script>`.
    pub raw_html: Vec<Range<usize>>,
}

impl Run {
    fn new(range: Range<usize>, kind: ProseKind, quote_depth: usize) -> Self {
        Self { range, kind, is_html: false, quote_depth, shortcuts: Vec::new(), wrapped_tags: Vec::new() }
    }

    fn add(&mut self, event: &Event<'_>, typed: &str, mut end: usize) {
        match event {
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                if matches!(link_type, LinkType::Shortcut | LinkType::Collapsed) && self.shortcuts.len() < MOST_NOTED {
                    self.shortcuts.push(id.to_string());
                }
                // The parser's range leaves out the `[]`.
                if *link_type == LinkType::Collapsed && !typed.ends_with("][]") {
                    end += 2;
                }
            }
            Event::InlineHtml(_) if typed.contains('\n') && self.wrapped_tags.len() < MOST_NOTED => {
                self.wrapped_tags.push(typed.to_owned());
            }
            _ => {}
        }
        self.range.end = self.range.end.max(end);
    }
}

impl Survey {
    pub fn of(text: &str) -> Self {
        let masked = Masked::new(text);
        let mut survey = Self::by_parser(&masked.text);
        survey.divide_runs(&masked);
        survey.code.extend(masked.formulas);
        for marker in masked.markers {
            if matches!(marker.meaning, Meaning::Code(_) | Meaning::Comment) {
                survey.code.push(marker.range);
            }
        }
        Self { code: merged(survey.code), ..survey }
    }

    /// The runs with words in them, for a reader that knows no other tool's syntax.
    pub fn runs_without_dialects(text: &str) -> Vec<Run> {
        let mut runs = Self::by_parser(text).runs;
        runs.retain(|run| !run.is_html || has_words(&text[run.range.clone()]));
        runs
    }

    fn by_parser(text: &str) -> Self {
        let (mut survey, mut raw) = (Self::default(), RawElements::new(text));
        let mut open: Option<Run> = None;
        let (mut kind, mut quote_depth, mut in_code_block) = (ProseKind::Paragraph, 0, false);
        for (event, range) in parser::events(&math::without_prices(text)) {
            match &event {
                Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => survey.code.push(range.clone()),
                Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => raw.search(range.clone()),
                _ => {}
            }
            if parser::is_inline(&event) && !in_code_block {
                // The parser leaves an escape's backslash out of the text that follows it.
                let start = range.start - usize::from(text[..range.start].ends_with('\\'));
                let run = open.get_or_insert_with(|| Run::new(start..range.end, kind, quote_depth));
                run.add(&event, &text[range.clone()], range.end);
                continue;
            }
            survey.runs.extend(open.take());
            kind = ProseKind::Paragraph;
            match event {
                Event::Start(Tag::CodeBlock(block)) => {
                    in_code_block = true;
                    survey.fenced.extend(matches!(block, CodeBlockKind::Fenced(_)).then_some(range));
                }
                Event::End(TagEnd::CodeBlock) => in_code_block = false,
                Event::Start(Tag::BlockQuote(_)) => quote_depth += 1,
                Event::End(TagEnd::BlockQuote(_)) => quote_depth -= 1,
                Event::Start(Tag::Heading { .. }) => kind = ProseKind::Heading,
                Event::Start(Tag::TableCell) => kind = ProseKind::Cell,
                Event::Start(Tag::HtmlBlock) if !has_nothing_to_translate(&text[range.clone()]) => {
                    survey.runs.push(Run { is_html: true, ..Run::new(range, kind, quote_depth) });
                }
                _ => {}
            }
        }
        Self { raw_html: raw.found, ..survey }
    }

    /// Cuts out of the runs whatever must keep its lines, and adds the titles on markers' lines.
    fn divide_runs(&mut self, masked: &Masked) {
        let text = &masked.text;
        let raw = self.raw_html.iter().filter(|range| text[(*range).clone()].contains('\n'));
        let markers = masked.markers.iter().map(|marker| &marker.range);
        let fixed = merged(raw.chain(&masked.formulas).chain(markers).cloned().collect());
        for run in std::mem::take(&mut self.runs) {
            let parts = without(&run.range, &fixed);
            let is_markup = run.is_html || parts.len() != 1 || parts[0] != run.range;
            for range in parts.into_iter().map(|part| lines::trimmed(text, part)) {
                let part = &text[range.clone()];
                if !is_markup || has_words(part) {
                    self.runs.push(Run { range, ..run.clone() });
                    continue;
                }
                for value in html::worded_attributes(part) {
                    let value = range.start + value.start..range.start + value.end;
                    self.runs.push(Run::new(value, ProseKind::Attribute, run.quote_depth));
                }
            }
        }
        let not_prose = merged([&self.code[..], &self.raw_html, &masked.formulas].concat());
        for marker in &masked.markers {
            let Some(title) = marker.title.clone().filter(|title| !covers(&not_prose, title.start)) else { continue };
            let kind = if marker.has_quoted_title { ProseKind::Attribute } else { ProseKind::Title };
            self.runs.push(Run::new(title, kind, 0));
        }
        self.runs.sort_by_key(|run| run.range.start);
    }
}

/// Whether there are letters outside the angle brackets, as in `<summary>Çözüm</summary>`. The HTML scanner would
/// answer otherwise for `<img alt="a > b">`, which stored catalogs have as one entry.
fn has_words(html: &str) -> bool {
    let mut parts = html.split('<');
    let first = parts.next();
    let after_tags = parts.filter_map(|part| Some(part.split_once('>')?.1));
    first.into_iter().chain(after_tags).any(|text| text.contains(char::is_alphabetic))
}

fn has_nothing_to_translate(html_block: &str) -> bool {
    ["<!", "<?", "<script", "<style", "<pre"].iter().any(|opening| html_block.trim_start().starts_with(opening))
}

/// Finds comments, and the elements in which white space matters or that hold no prose. One may run past its Markdown
/// block, since a blank line doesn't end it for a browser.
struct RawElements {
    lower_case: String,
    /// An end that is known not to come isn't searched for again.
    missing: Vec<String>,
    found: Vec<Range<usize>>,
}

impl RawElements {
    fn new(text: &str) -> Self {
        Self { lower_case: text.to_ascii_lowercase(), missing: Vec::new(), found: Vec::new() }
    }

    /// Adds those that start in `html`.
    fn search(&mut self, html: Range<usize>) {
        for (token, range) in html::scan(&self.lower_case[html.clone()]) {
            let start = html.start + range.start;
            let rest = &self.lower_case[start..];
            let closing = match token {
                Token::Start(tag) if ["pre", "script", "style", "textarea"].contains(&tag.name.as_str()) => {
                    format!("</{}>", tag.name)
                }
                Token::Comment if rest.starts_with("<!--") => "-->".to_owned(),
                _ => continue,
            };
            if self.found.last().is_some_and(|last| start < last.end) || self.missing.contains(&closing) {
                continue;
            }
            match rest.find(&closing) {
                Some(length) => self.found.push(start..start + length + closing.len()),
                None => self.missing.push(closing),
            }
        }
    }
}
