//! A value that waits for its place to be known.

use std::ops::Range;

use crate::diagnostic::Span;
use crate::expr::Number;
use crate::locale::{Format, Locale};

pub struct Slot {
    /// Its marker in the body.
    pub range: Range<usize>,
    pub content: Content,
    /// Only indentation and the markers of lists and quotes come before it.
    pub opens_line: bool,
    /// What its further lines start with, in a code block.
    pub margin: String,
}

pub struct Content {
    /// As a reader is to see it.
    pub text: String,
    pub kind: Kind,
    /// Its tag has three braces.
    pub is_triple: bool,
    /// The language of the words after it, and its tag. None where no suffix can follow.
    pub grammar: Option<(Locale, Span)>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Digits(Number, Format),
    /// A number in words.
    Words,
    Text,
    /// The author's own Markdown, such as a plural's form.
    Markup,
}

impl Content {
    /// Text that no grammar bears on, such as a program's output.
    pub fn verbatim(text: &str) -> Self {
        Self { text: text.to_owned(), kind: Kind::Text, is_triple: false, grammar: None }
    }

    /// What stands in for it while the Markdown is read. It is no markup, whatever the value is.
    pub fn marker(&self) -> String {
        match self.kind {
            Kind::Markup if !self.text.is_empty() => self.text.replace(['|', '\n'], "x"),
            // A list's number is as wide as its item's indentation.
            Kind::Digits(..) => "1".repeat(self.text.len().min(9)),
            // `<{{address}}>` is a link, where `<x>` would be HTML.
            _ if self.text.contains("://") => "xx:x".to_owned(),
            _ => "x".to_owned(),
        }
    }
}
