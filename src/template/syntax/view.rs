//! A template as the crate is to see it, and the way back from its lines and columns to ours.
//!
//! The crate's grammar lacks a few of Handlebars' spellings, which are swapped for ones that it has. Its tree says
//! where each text starts but not where a tag ends, so every tag gets some text after it. The swaps are made without
//! knowing what is a tag: a lesson's text is taken from the original, and [`restore`] undoes them in names and strings.

use std::ops::Range;

/// Unicode keeps these two for a program's own use. The crate takes them for letters.
const FILLER: char = '\u{fdd0}';
const DOT: char = '\u{fdd1}';
/// No tag can hold this.
const FORBIDDEN: char = '\u{1}';
/// The crate's recursion has no limit of its own.
pub const MAX_BRACKETS: usize = 32;

pub struct View {
    pub text: String,
    /// For each of its characters, the byte of the template that it stands for.
    offsets: Vec<usize>,
    /// The character that starts each of its lines.
    line_starts: Vec<usize>,
    end: usize,
}

impl View {
    /// `stretch`, after the tags that open the blocks around it.
    pub fn new(template: &str, open: &[Range<usize>], stretch: Range<usize>) -> Self {
        let mut view = Self { text: String::new(), offsets: Vec::new(), line_starts: vec![0], end: stretch.end };
        for range in open.iter().chain([&stretch]) {
            view.push(FILLER, range.start);
            view.copy(&template[range.clone()], range.start);
        }
        view
    }

    pub fn closing_tag(name: &str) -> String {
        format!("{{{{/{name}}}}}{FILLER}")
    }

    /// The byte of the template at a line and a column of the view, both from 1.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        self.offsets.get(self.character(line, column)).copied().unwrap_or(self.end)
    }

    /// The byte of the template at which the view first reads `text`.
    pub fn find(&self, text: &str) -> Option<usize> {
        self.offsets.get(self.text[..self.text.find(text)?].chars().count()).copied()
    }

    /// How many characters beyond the view's end a place is, if it isn't within it.
    pub fn past_end(&self, line: usize, column: usize) -> Option<usize> {
        self.character(line, column).checked_sub(self.offsets.len())
    }

    fn character(&self, line: usize, column: usize) -> usize {
        self.line_starts.get(line - 1).map_or(self.offsets.len(), |start| start + column - 1)
    }

    fn push(&mut self, c: char, offset: usize) {
        self.text.push(c);
        self.offsets.push(offset);
        if c == '\n' {
            self.line_starts.push(self.offsets.len());
        }
    }

    fn copy(&mut self, text: &str, start: usize) {
        let mut brackets = 0_usize;
        for (at, c) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
            brackets = match c {
                '{' if before.ends_with('{') && after.starts_with(|next| next != '{') => 0,
                '(' | '[' | '{' => brackets + 1,
                ')' | ']' | '}' => brackets.saturating_sub(1),
                _ => brackets,
            };
            let is_too_deep = brackets > MAX_BRACKETS
                && (matches!(c, '(' | '[') || (c == '{' && before.ends_with([':', ' ']) && !after.starts_with('{')));
            let offset = start + at;
            match if is_too_deep { Swap::For(FORBIDDEN) } else { swap(c, before, after) } {
                Swap::Keep => self.push(c, offset),
                Swap::Drop => {}
                Swap::For(other) => self.push(other, offset),
                Swap::Before(added) => added.iter().chain([&c]).for_each(|c| self.push(*c, offset)),
                Swap::FillerAfter => {
                    self.push(c, offset);
                    self.push(FILLER, offset + 1);
                }
            }
        }
    }
}

/// A name or a string from the crate's tree, as it was typed.
pub fn restore(text: &str) -> String {
    text.chars().filter(|c| *c != FILLER).map(|c| if c == DOT { '.' } else { c }).collect()
}

enum Swap {
    Keep,
    Drop,
    For(char),
    Before(&'static [char]),
    FillerAfter,
}

fn swap(c: char, before: &str, after: &str) -> Swap {
    match c {
        // The text that marks a tag's end.
        '}' if before.ends_with('}') && !after.starts_with('}') => Swap::FillerAfter,
        // `\{{` escapes two braces, where the crate would take four.
        '{' if before.ends_with("\\{") && !before.ends_with("\\\\{") => Swap::FillerAfter,
        // `{{~! note}}` and `{{!-- note --~}}`.
        '~' | ' ' if before.ends_with("{{") && after.starts_with('!') => Swap::Drop,
        '~' if before.ends_with("--") && after.starts_with("}}") => Swap::Drop,
        // The crate would take `{{! --` and `{{!--}}` for the start of a long comment.
        '!' if starts_tag(before) && !opens_long_comment(after) => Swap::FillerAfter,
        // `{{^name}}` opens a block, while `{{^}}` is an `else`.
        '^' if starts_tag(before) && !after.trim_start().starts_with(['}', '~']) => Swap::For('#'),
        // `{{.}}`, `{{..}}` and `{{#row.flag}}`.
        '.' if is_dot_alone(before, after) || is_in_block_name(before) => Swap::For(DOT),
        // `{{elsewhere}}` is no `else where`.
        'e' if after.strip_prefix("lse").is_some_and(|rest| rest.starts_with(is_in_name)) && starts_tag(before) => {
            Swap::Before(&[FILLER])
        }
        // `{{> "name"}}` becomes a partial with no name, and that argument.
        '"' if before.trim_end().strip_suffix('>').is_some_and(starts_tag) => Swap::Before(&[FILLER, ' ']),
        // No string can hold this escape. Put at each blank line, it stops an unclosed quote at its paragraph's end.
        '\n' if before.ends_with('\n') => Swap::Before(&['\\', FILLER]),
        _ => Swap::Keep,
    }
}

fn starts_tag(before: &str) -> bool {
    before.trim_end_matches([' ', '~']).ends_with("{{")
}

fn opens_long_comment(after: &str) -> bool {
    after.starts_with("--") && !after.trim_start_matches(['-', '~']).starts_with("}}")
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

fn is_dot_alone(before: &str, after: &str) -> bool {
    let (before, after) = (before.strip_suffix('.').unwrap_or(before), after.strip_prefix('.').unwrap_or(after));
    before.ends_with(|c: char| c.is_whitespace() || "{~(=/&".contains(c))
        && after.starts_with(|c: char| c.is_whitespace() || "}~)".contains(c))
}

fn is_in_block_name(before: &str) -> bool {
    const LONGEST_NAME: usize = 200;
    let nearby = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_NAME))..];
    let opening = nearby.trim_end_matches(|c| is_in_name(c) || c == '.').trim_end_matches([' ', '>']);
    opening.strip_suffix(['#', '^', '/']).is_some_and(starts_tag)
}
