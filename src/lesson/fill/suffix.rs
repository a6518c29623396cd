//! Lets a language's grammar change the suffix or particle that follows a value.

use super::slot::{Kind, Slot};
use crate::diagnostic::{Diagnostics, Span};
use crate::locale::Printed;
use crate::markdown::Replacement;

/// Adds the change to the text after the first of `slots`, and gives that slot's own text, which may change too.
/// `is_code` tells whether it stands in code or math.
pub fn adjust(
    body: &str,
    slots: &[Slot],
    is_code: bool,
    replacements: &mut Vec<Replacement>,
    found: &mut Diagnostics,
) -> String {
    let Slot { range, content, .. } = &slots[0];
    let Some((locale, tag)) = &content.grammar else { return content.text.clone() };
    let end = slots.get(1).map_or(body.len(), |next| next.range.start);
    let mut after = past_closing_marks(&body[range.end..end]);
    let start = end - after.len();
    if is_code && start == range.end {
        // The next word is code too, and no part of a sentence.
        after = after.split(char::is_whitespace).next().unwrap_or_default();
    }
    let printed = match content.kind {
        Kind::Digits(number, format) => Printed::Digits(number, format),
        Kind::Words => Printed::Words(&content.text),
        Kind::Text | Kind::Markup => Printed::Text(&content.text),
    };
    let Some(adjustment) = locale.adjust(printed, after) else { return content.text.clone() };
    if let Some((severity, problem)) = adjustment.fault {
        found.push(problem.at(&with_suffix(tag, &after[..adjustment.length])).with_severity(severity));
    }
    replacements.push(Replacement { range: start..start + adjustment.length, text: adjustment.text });
    adjustment.value.unwrap_or_else(|| content.text.clone())
}

fn with_suffix(tag: &Span, suffix: &str) -> Span {
    let longer = tag.source().span(tag.range().start..tag.range().end + suffix.len());
    if longer.text().ends_with(suffix) { longer } else { tag.clone() }
}

/// Skips what ends emphasis, code, math, a quotation, a link or an HTML element.
pub fn past_closing_marks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(['*', '_', '`', '~', '$', '"', '”', '»']);
        let through = |opening: &str, closing: char| Some(text.strip_prefix(opening)?.split_once(closing)?.1);
        match through("](", ')').or_else(|| through("</", '>')) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}
