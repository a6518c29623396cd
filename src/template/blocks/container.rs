//! Puts a translation where its source stood, so that the Markdown around it means what it did.

use std::ops::Range;

use super::TagPlace;
use super::mask::{Nesting, lettered};
use super::shortcuts::Shortcuts;
use crate::diagnostic::Problem;
use crate::markdown::lines::{self, unwrap_quoted};
use crate::markdown::{self, ProseKind, Replacement, Run};

/// How much of a line is looked at to see what opens it.
const LONGEST_OPENING: usize = 400;

#[derive(Debug, Clone)]
pub struct Container {
    pub place: ProseKind,
    quote_depth: usize,
    /// What starts each further line.
    indent: String,
    /// Around an attribute's value.
    quote: Option<char>,
    start: Start,
    /// Block tags next to which a line ends in the source, where that shapes a list or a loop's rows.
    breaks: Vec<Break>,
    shortcuts: Shortcuts,
    /// HTML tags as typed, which on one line could be taken for something else.
    wrapped_tags: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Start {
    /// It opens its line, where `1.` or `#` would open another kind of block.
    Prose,
    /// It is HTML only as long as its first tag has a line to itself.
    LoneTag,
    Other,
}

#[derive(Debug, Clone)]
struct Break {
    tag: String,
    before: bool,
    after: bool,
}

impl Container {
    /// For a text that has nothing around it.
    pub fn plain(place: ProseKind) -> Self {
        Self {
            place,
            quote_depth: 0,
            indent: String::new(),
            quote: None,
            start: if place == ProseKind::Paragraph { Start::Prose } else { Start::Other },
            breaks: Vec::new(),
            shortcuts: Shortcuts::default(),
            wrapped_tags: Vec::new(),
        }
    }

    pub(super) fn new(template: &str, range: Range<usize>, tags: &[TagPlace], run: &Run) -> Self {
        let nearby = &template[template.ceil_char_boundary(range.start.saturating_sub(LONGEST_OPENING))..range.start];
        let before = nearby.rsplit('\n').next().unwrap_or_default();
        let prefix = lines::prefix(before);
        let text = &template[range.clone()];
        let within = |tag: &TagPlace| tag.range.start - range.start..tag.range.end.min(range.end) - range.start;
        let tags: Vec<Range<usize>> = tags.iter().map(within).collect();
        let masked = lettered(text, &tags);
        let joined = unwrap_quoted(&masked, run.quote_depth);

        // Such as `{{#each rows}}- {{this}}`, which the mask hides from the parser.
        let opens_blocks_in_tags = block_openings(text, &masked, &tags).iter().any(|at| masked[..*at].ends_with('x'));
        let start = match run.kind {
            _ if run.is_html && prefix == before && text.starts_with('<') && !markdown::opens_html_block(&joined) => {
                Start::LoneTag
            }
            _ if run.is_html || opens_blocks_in_tags => Start::Other,
            ProseKind::Paragraph => Start::Prose,
            ProseKind::Heading if prefix == before => Start::Prose,
            _ => Start::Other,
        };
        let is_loop = tags.iter().any(|tag| text[tag.clone()].contains("#each"));
        Self {
            place: run.kind,
            quote_depth: run.quote_depth,
            indent: prefix.replace(|c| c != '>' && c != '\t', " "),
            quote: before.chars().next_back().filter(|_| run.kind == ProseKind::Attribute),
            start,
            breaks: if is_loop || opens_blocks_in_tags { breaks(text, &tags) } else { Vec::new() },
            shortcuts: Shortcuts::of(&joined, &run.shortcuts),
            wrapped_tags: run.wrapped_tags.clone(),
        }
    }

    /// A translation without the line ends at which the translator's editor wrapped it.
    pub fn unwrapped(&self, translation: &str) -> String {
        unwrap_quoted(translation, if self.quote_depth > 0 { usize::MAX } else { 0 })
    }

    /// The text that takes the source's place. `text` is [`Self::unwrapped`], and its `tags` are left as they are.
    pub fn fit(&self, text: &str, tags: &[Range<usize>]) -> String {
        if self.place == ProseKind::FrontMatter {
            return text.to_owned();
        }
        let masked = lettered(text, tags);
        let mut edits = self.shortcuts.labels(&masked);
        edits.extend(self.escapes(&masked));
        edits.extend(self.restored_breaks(text, tags));
        for typed in &self.wrapped_tags {
            let joined = unwrap_quoted(typed, self.quote_depth);
            if let Some(at) = text.find(&joined).filter(|_| !joined.contains('\n')) {
                edits.push(Replacement::new(at..at + joined.len(), typed.clone()));
            }
        }
        match self.start {
            Start::Prose => {
                edits
                    .extend(block_openings(text, &masked, tags).into_iter().map(|at| Replacement::insertion(at, "\\")));
            }
            Start::LoneTag => edits.extend(markdown::first_tag_end(&masked).map(|end| self.line_break(text, end))),
            Start::Other => {}
        }
        markdown::edit(text, edits).text
    }

    /// What [`Self::fit`] has to guess.
    pub fn doubt(&self, translation: &str) -> Option<Problem> {
        let labels = self.shortcuts.labels(&lines::unwrap_lines(translation));
        let first = &labels.first().filter(|_| labels.len() > 1)?.text;
        let problem = Problem::new("these links are taken to be in the same order as the source's");
        Some(
            problem.hint(format!("say which is which by adding the source's words to each, as in [your words]{first}")),
        )
    }

    /// For the characters that would end the container.
    fn escapes(&self, masked: &str) -> Vec<Replacement> {
        let has_lines = self.place == ProseKind::Paragraph || self.start == Start::Prose;
        let mut edits = Vec::new();
        for (at, c) in masked.char_indices().filter(|(_, c)| matches!(c, '\n' | '|' | '"' | '\'')) {
            let is_escaped = masked[..at].ends_with('\\');
            match c {
                '\n' if has_lines => edits.push(Replacement::new(at..at + 1, format!("\n{}", self.indent))),
                '\n' => edits.push(Replacement::new(at - usize::from(is_escaped)..at + 1, " ")),
                '|' if self.place == ProseKind::Cell && !is_escaped => edits.push(Replacement::new(at..at + 1, "\\|")),
                '"' if self.quote == Some(c) => edits.push(Replacement::new(at..at + 1, "&quot;")),
                '\'' if self.quote == Some(c) => edits.push(Replacement::new(at..at + 1, "&#39;")),
                _ => {}
            }
        }
        edits
    }

    /// Each block tag gets the line ends of the next one like it in the source.
    fn restored_breaks(&self, text: &str, tags: &[Range<usize>]) -> Vec<Replacement> {
        let (mut unused, mut edits): (Vec<&Break>, _) = (self.breaks.iter().collect(), Vec::new());
        for tag in tags {
            let Some(index) = unused.iter().position(|known| known.tag == text[tag.clone()]) else { continue };
            let known = unused.remove(index);
            for (is_wanted, at) in [(known.before, tag.start), (known.after, tag.end)] {
                let edit = self.line_break(text, at);
                let has_one = text[..edit.range.start].ends_with('\n') || text[edit.range.end..].starts_with('\n');
                if is_wanted && !has_one && edits.last() != Some(&edit) {
                    edits.push(edit);
                }
            }
        }
        edits
    }

    /// In place of the spaces around `at`.
    fn line_break(&self, text: &str, at: usize) -> Replacement {
        let spaces = text[..at].trim_end_matches(' ').len()..text.len() - text[at..].trim_start_matches(' ').len();
        Replacement::new(spaces, format!("\n{}", self.indent))
    }
}

fn breaks(text: &str, tags: &[Range<usize>]) -> Vec<Break> {
    const MOST: usize = 64;
    let block_tags = tags.iter().filter(|tag| Nesting::of(&text[(*tag).clone()]) != Nesting::Keeps);
    let describe = |tag: &Range<usize>| Break {
        tag: text[tag.clone()].to_owned(),
        before: text[..tag.start].trim_end_matches([' ', '\t', '>']).ends_with('\n'),
        after: text[tag.end..].trim_start_matches([' ', '\t']).starts_with('\n'),
    };
    block_tags.take(MOST).map(describe).collect()
}

/// Where a backslash would keep a line from opening a list, a heading or a quote. A line may start inside a block tag.
fn block_openings(text: &str, masked: &str, tags: &[Range<usize>]) -> Vec<usize> {
    let mut starts: Vec<usize> = [0].into_iter().chain(masked.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let (mut open_at_line_start, mut last_start) = (Vec::new(), 0);
    for tag in tags {
        let opens_line = tag.start == last_start || masked[..tag.start].ends_with('\n');
        let passes_start_on = match Nesting::of(&text[tag.clone()]) {
            Nesting::Opens => {
                open_at_line_start.push(opens_line);
                opens_line
            }
            Nesting::Divides => open_at_line_start.last() == Some(&true),
            Nesting::Closes => {
                open_at_line_start.pop();
                false
            }
            Nesting::Keeps => false,
        };
        if passes_start_on {
            starts.push(tag.end);
            last_start = tag.end;
        }
    }
    let backslash = |start: usize| {
        let line = masked[start..masked.floor_char_boundary(start + LONGEST_OPENING)].split('\n').next()?;
        markdown::opens_block(line).then(|| start + line.bytes().take_while(u8::is_ascii_digit).count())
    };
    starts.into_iter().filter_map(backslash).collect()
}
