//! Typing mistakes that Handlebars' grammar accepts, and that would be noticed far from their cause or not at all.

use std::ops::Range;

use crate::diagnostic::Problem;
use crate::template::tag::{self, Kind, Tag};

const BLOCK_HELPERS: [&str; 5] = ["claim", "if", "unless", "each", "with"];
const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '‚', '«', '»'];

/// The tag, made faulty if it has such a mistake.
pub fn checked(tag: Tag, text: &str) -> Tag {
    let typed = &text[tag.range.clone()];
    let (range, problem) = match &tag.kind {
        Kind::Comment if swallows_a_tag(typed) => (comment_opening(&tag.range, typed), unclosed_comment(typed)),
        Kind::Comment | Kind::Verbatim(_) | Kind::Faulty(_) => return tag,
        _ if has_curly_quotes(typed) => (tag.range, curly_quotes()),
        Kind::Inline(call) if !call.is_placeholder() && BLOCK_HELPERS.contains(&call.name()) => {
            let problem = Problem::new(format!("`{}` opens a block, so it needs a `#`", call.name()));
            (tag.range, problem.hint(format!("write {{{{#{}}}}}…{{{{/{}}}}}", tag::inside(typed), call.name())))
        }
        _ => return tag,
    };
    Tag { range, kind: Kind::Faulty(problem) }
}

/// A comment that isn't closed ends with the next tag, and hides all the text up to there. A long one may hold tags,
/// but not the start of another long one. On its first line a tag is more likely a part of the comment.
fn swallows_a_tag(comment: &str) -> bool {
    let inside = tag::inside(comment);
    let is_long = inside.starts_with("!--") && inside.ends_with("--");
    inside.split_once('\n').is_some_and(|(_, later_lines)| later_lines.contains(if is_long { "{{!--" } else { "{{" }))
}

/// Up to the end of its first line or to the next tag.
fn comment_opening(range: &Range<usize>, typed: &str) -> Range<usize> {
    let rest = typed.trim_start_matches('{');
    let first_line = rest.lines().next().unwrap_or_default().split("{{").next().unwrap_or_default();
    range.start..range.end - rest.len() + first_line.len()
}

pub fn unclosed_comment(typed: &str) -> Problem {
    let hint = if tag::inside(typed).starts_with("!--") {
        "end it with `--}}`"
    } else {
        "end it with `}}`; a comment that holds tags is written {{!-- … --}}"
    };
    Problem::new("this comment is not closed").hint(hint)
}

/// Whether a text in the tag starts with a curly quote, or starts with a straight one and has no such end.
pub fn has_curly_quotes(typed: &str) -> bool {
    let (mut open_quote, mut starts_word) = (None, false);
    for c in typed.chars() {
        match open_quote {
            Some(quote) if c == quote => open_quote = None,
            None if starts_word && CURLY_QUOTES.contains(&c) => return true,
            None if starts_word && matches!(c, '"' | '\'') => open_quote = Some(c),
            _ => {}
        }
        starts_word = c.is_whitespace() || matches!(c, '=' | '(' | '>');
    }
    open_quote.is_some() && typed.contains(CURLY_QUOTES)
}

pub fn curly_quotes() -> Problem {
    Problem::new("this tag has curly quotes")
        .hint("use straight quotes, as in \"name\"; an editor's \"smart quotes\" may have changed them")
}
