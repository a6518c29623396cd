//! One Handlebars tag, with its place in the text.

use std::ops::Range;

use super::call::Call;
use crate::diagnostic::Problem;

pub const MAX_DEPTH: usize = 32;

#[derive(Debug)]
pub struct Tag {
    pub range: Range<usize>,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Inline(Call),
    Open(Call, BlockKind),
    /// `{{else}}`, or `{{else if …}}`.
    Else(Option<Call>),
    Close,
    Partial(Call),
    Comment,
    /// Braces that are only text.
    Verbatim(String),
    Faulty(Problem),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// `{{#if a}}`, or a name alone: `{{#rows}}`.
    Helper,
    /// `{{#> name}}`.
    Partial,
    /// `{{#*inline "name"}}`. Its call has the partial's name.
    Definition,
}

/// What a tag has between its braces, without `~` and spaces.
pub fn inside(typed: &str) -> &str {
    typed.trim_start_matches('{').trim_end_matches('}').trim_matches('~').trim()
}

pub fn too_deep() -> Problem {
    Problem::new(format!("blocks are nested past the limit of {MAX_DEPTH}")).hint("close some first")
}

pub fn stray(tag: &str) -> Problem {
    Problem::new(format!("this {tag} belongs to no open block")).hint("add the opening tag, or remove this one")
}
