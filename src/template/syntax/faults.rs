//! The crate's errors, in words for authors.

use std::ops::Range;

use handlebars::{TemplateError, TemplateErrorReason};

use super::elements::is_escaped;
use super::typos;
use super::view::{MAX_BRACKETS, View, restore};
use crate::diagnostic::Problem;
use crate::template::tag::{self, Kind, Tag};

pub struct Failure {
    /// The byte of the template at which the crate gave up.
    pub offset: usize,
    cause: Cause,
}

enum Cause {
    Syntax,
    UnclosedRawBlock,
    /// A closing tag doesn't have the name of the block that is open.
    OtherBlockOpen(String),
}

impl Failure {
    pub fn new(error: &TemplateError, view: &View) -> Self {
        let offset = match (error.pos(), error.reason()) {
            (Some((line, column)), _) => Some(view.offset(line, column)),
            (None, TemplateErrorReason::InvalidParam(typed)) => {
                [" ", "=", ""].iter().find_map(|before| view.find(&format!("{before}{typed}")))
            }
            _ => None,
        };
        let cause = match error.reason() {
            TemplateErrorReason::MismatchingClosedHelper(open, _)
            | TemplateErrorReason::MismatchingClosedDecorator(open, _) => Cause::OtherBlockOpen(restore(open)),
            TemplateErrorReason::InvalidSyntax(expected) if expected.contains("raw_block_end") => {
                Cause::UnclosedRawBlock
            }
            _ => Cause::Syntax,
        };
        Self { offset: offset.unwrap_or(0), cause }
    }

    /// The tag to blame, which starts within `stretch`.
    pub fn faulty_tag(&self, text: &str, stretch: Range<usize>) -> Tag {
        let braces = if matches!(self.cause, Cause::UnclosedRawBlock) { "{{{{" } else { "{{" };
        let found = text[stretch.clone()].match_indices(braces).map(|(at, _)| stretch.start + at);
        let mut starts = found.filter(|at| !is_escaped(text, *at));
        let first = starts.next().unwrap_or(stretch.start);
        let start = starts.take_while(|at| *at <= self.offset).last().unwrap_or(first);
        let range = start..text.ceil_char_boundary(start + length(&text[start..]).max(1));
        let typed = &text[range.clone()];
        let inside = tag::inside(typed);
        let problem = match &self.cause {
            Cause::UnclosedRawBlock => Problem::new("this raw block is not closed").hint("end it with {{{{/raw}}}}"),
            Cause::OtherBlockOpen(open) => {
                Problem::new(format!("`{open}` is open here, not `{}`", inside.trim_start_matches('/').trim()))
                    .hint(format!("close it with {{{{/{open}}}}}"))
            }
            Cause::Syntax if ends_a_branch(typed) && typed.ends_with("}}") && !inside.contains(['(', '"']) => {
                tag::stray(typed)
            }
            Cause::Syntax => unreadable(typed),
        };
        Tag { range, kind: Kind::Faulty(problem) }
    }
}

/// Whether it is a closing tag or an `{{else}}`.
pub fn ends_a_branch(typed: &str) -> bool {
    let inside = tag::inside(typed);
    inside.starts_with('/') || matches!(inside.split(' ').next(), Some("else" | "^"))
}

/// How much to underline, and to skip: through its `}}`, or else up to the next tag or the end of its line.
fn length(tag: &str) -> usize {
    let opening = tag.len() - tag.trim_start_matches('{').len();
    let rest = &tag[opening..];
    let before_next = &rest[..rest.find("{{").unwrap_or(rest.len())].trim_end_matches('\\');
    let paragraph = before_next.split("\n\n").next().unwrap_or_default();
    let end = paragraph.find("}}").map(|end| end + "}}".len());
    opening + end.or_else(|| paragraph.find('\n')).unwrap_or(paragraph.len())
}

fn unreadable(typed: &str) -> Problem {
    let inside = tag::inside(typed);
    if inside.matches(['(', '[', '{']).count() > MAX_BRACKETS {
        return Problem::new(format!("this tag is nested past the limit of {MAX_BRACKETS} brackets"))
            .hint("work the value out in the experiment's [values]");
    }
    if inside.starts_with('!') {
        return typos::unclosed_comment(typed);
    }
    if typos::has_curly_quotes(typed) {
        return typos::curly_quotes();
    }
    if !typed.ends_with("}}") || inside.matches('"').count() % 2 == 1 {
        return Problem::new("this tag is not closed")
            .hint("end it with `}}` and close its quotes; write \\{{ for braces that are only text");
    }
    let hint = if typed.starts_with("{{{") {
        "put a space between a brace that is only text and a tag: { {{name}} + 1}"
    } else if inside.contains('\u{a0}') {
        "it holds a no-break space; type a plain space"
    } else if inside.contains(['+', '*', '/', '%']) || inside.contains(" - ") || inside.contains(".at(") {
        "a template does no arithmetic: name the result in the experiment's [values]"
    } else {
        "a tag looks like {{name}}, {{row.column}} or {{table \"name\"}}; write \\{{ for braces that are only text"
    };
    Problem::new("cannot read this tag").hint(hint)
}
