//! Cuts finished Markdown into sentences, and each of those into words, digits and marks.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

use super::markdown::{Passage, Role};
use crate::locale::fold;

/// Their points end no sentence, though a number or a name may follow.
const ABBREVIATIONS: [&str; 7] = ["vs", "approx", "ca", "örn", "bkz", "bzw", "yakl"];
const LONGEST_ABBREVIATION: usize = 4;
/// What a passage has in place of a picture or an HTML tag.
const OBJECT: &str = "\u{fffc}";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Prose,
    Heading,
    /// A whole row of a table.
    Row,
    /// A line of what a program printed.
    OutputLine,
}

pub struct Sentence {
    pub shape: Shape,
    /// The same for all the sentences of one paragraph, and rising through the lesson.
    pub paragraph: usize,
    /// Never empty.
    pub tokens: Vec<Token>,
}

/// A run of letters, a run of digits, or one other character.
pub struct Token {
    pub text: String,
    pub folded: String,
    /// Its bytes in the Markdown.
    pub range: Range<usize>,
    pub follows_space: bool,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }

    pub fn is_digits(&self) -> bool {
        self.text.starts_with(char::is_numeric)
    }
}

impl Sentence {
    /// Its bytes in the Markdown.
    pub fn range(&self) -> Range<usize> {
        self.tokens[0].range.start..self.tokens[self.tokens.len() - 1].range.end
    }

    /// The tokens that these bytes of the Markdown touch.
    pub fn tokens_in(&self, range: &Range<usize>) -> Range<usize> {
        let first = self.tokens.partition_point(|token| token.range.end <= range.start);
        first..self.tokens.partition_point(|token| token.range.start < range.end).max(first)
    }
}

/// As a reader sees them, on one line.
pub fn joined<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text += &token.text;
    }
    text
}

/// Source code and the headings of tables have none.
pub fn sentences(passages: &[Passage]) -> Vec<Sentence> {
    let mut sentences: Vec<Sentence> = Vec::new();
    for (paragraph, passage) in passages.iter().enumerate() {
        let mut add = |shape: Shape, tokens: Vec<Token>| {
            if !tokens.is_empty() {
                sentences.push(Sentence { shape, paragraph, tokens });
            }
        };
        match passage.role {
            Role::SourceCode | Role::ColumnHeading(_) | Role::Cell(1..) => {}
            Role::Cell(0) => add(Shape::Row, row(&passages[paragraph..])),
            Role::Output => {
                let mut start = 0;
                for line in passage.text.split_inclusive('\n') {
                    add(Shape::OutputLine, tokens(passage, start..start + line.len()));
                    start += line.len();
                }
            }
            Role::Heading => add(Shape::Heading, tokens(passage, 0..passage.text.len())),
            Role::Paragraph | Role::FrontMatter => {
                let mut rest = tokens(passage, 0..passage.text.len());
                let starts: Vec<usize> = (1..rest.len()).filter(|at| starts_sentence(&rest, *at)).collect();
                let from_last: Vec<Vec<Token>> = starts.into_iter().rev().map(|start| rest.split_off(start)).collect();
                add(Shape::Prose, rest);
                from_last.into_iter().rev().for_each(|tokens| add(Shape::Prose, tokens));
            }
        }
    }
    sentences
}

/// The cells of the row that `passages` start with, with a bar between them.
fn row(passages: &[Passage]) -> Vec<Token> {
    let mut row = tokens(&passages[0], 0..passages[0].text.len());
    for cell in passages[1..].iter().take_while(|cell| matches!(cell.role, Role::Cell(1..))) {
        let mut own = tokens(cell, 0..cell.text.len());
        if let (Some(last), Some(first)) = (row.last(), own.first_mut()) {
            first.follows_space = true;
            let range = last.range.end..last.range.end;
            row.push(Token { text: "|".to_owned(), folded: "|".to_owned(), range, follows_space: true });
        }
        row.extend(own);
    }
    row
}

fn tokens(passage: &Passage, part: Range<usize>) -> Vec<Token> {
    // Chinese and Japanese have no spaces, so there each letter stands alone.
    let is_letter = |c: char| (c.is_alphabetic() && c.width() != Some(2)) || is_combining_mark(c);
    let (mut tokens, mut at, mut follows_space) = (Vec::new(), part.start, false);
    while let Some(first) = passage.text[at..part.end].chars().next() {
        let rest = &passage.text[at..part.end];
        let length = match first {
            _ if is_letter(first) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
            _ if first.is_numeric() => rest.find(|c: char| !c.is_numeric()).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let text = &rest[..length];
        if first.is_whitespace() || text == OBJECT {
            follows_space = true;
        } else {
            let range = passage.in_file(&(at..at + length));
            tokens.push(Token { text: text.to_owned(), folded: fold(text), range, follows_space });
            follows_space = false;
        }
        at += length;
    }
    tokens
}

fn starts_sentence(tokens: &[Token], at: usize) -> bool {
    let is_closing = |token: &&Token| ["\"", "”", "’", ")", "»", "“"].contains(&token.text.as_str());
    let mut before = tokens[..at].iter().rev().take(4).skip_while(is_closing);
    let (next, mark) = (&tokens[at], before.next().map_or("", |mark| &mark.text));
    // The point of `20. yazma` and of `e.g. this` ends nothing, but a sentence may start with a name such as `p99`.
    let is_long_word = |word: &Token| word.is_word() && word.text.chars().count() > LONGEST_ABBREVIATION;
    let is_name = next.text.len() == 1 && before.clone().next().is_some_and(is_long_word);
    let is_new = next.follows_space && (!next.text.starts_with(char::is_lowercase) || is_name);
    match mark {
        "。" | "！" | "？" => true,
        "!" | "?" | "…" => is_new,
        "." => {
            let is_abbreviation = before.next().is_some_and(|word| {
                let is_last_initial = word.text.len() == 1 && word.is_word() && !word.follows_space;
                ABBREVIATIONS.contains(&word.folded.as_str())
                    || (is_last_initial && before.next().is_some_and(is_point))
            });
            is_new && !is_abbreviation
        }
        _ => false,
    }
}

fn is_point(token: &Token) -> bool {
    token.text == "."
}

#[cfg(test)]
mod tests {
    use super::super::markdown::passages;
    use super::*;

    fn texts(markdown: &str) -> Vec<String> {
        sentences(&passages(markdown)).iter().map(|sentence| joined(&sentence.tokens)).collect()
    }

    #[test]
    fn a_point_ends_a_sentence_only_before_a_new_one() {
        assert_eq!(
            texts("Çökme 55.000.\nyazmada **olur.** 12 vs. 14, e.g. LRU (so!) \"Son.\" 多い。少ない。"),
            ["Çökme 55.000. yazmada olur.", "12 vs. 14, e.g. LRU (so!)", "\"Son.\"", "多い。", "少ない。"]
        );
        assert_eq!(texts("Kuyruk uzuyor. p99 artar, vb. k da."), ["Kuyruk uzuyor.", "p99 artar, vb. k da."]);
    }

    #[test]
    fn a_row_and_a_line_of_output_are_one_sentence_each() {
        let markdown =
            "| a | b |\n|---|---|\n| One. Two | 3 |\n\n```\nhits 1. Then\n\nmisses 2\n```\n\n```py\nx = 1\n```";
        assert_eq!(texts(markdown), ["One. Two | 3", "hits 1. Then", "misses 2"]);
    }
}
