//! Grammar that can't follow its number: the source language's, or too little of the translation's own.

use super::{Pair, Slip};
use crate::diagnostic::Problem;
use crate::expr::Number;
use crate::locale::{Format, Printed};
use crate::template::{Node, walk};
use crate::translation::tags::{self, TAG};

/// A suffix that the source's language would respell, left after a tag.
pub(super) fn source_suffixes(pair: &Pair<'_>) -> Vec<Slip> {
    let suffixes = |nodes| -> Vec<String> {
        let markdown = tags::markdown(nodes);
        let suffix = |after: &str| {
            let after = after.trim_start_matches(['*', '_', '`', '~', '$']);
            let change = pair.written_in.adjust(Printed::Digits(Number::Int(1), Format::default()), after)?;
            // A clitic, such as the Turkish ` de`, is also a word of other languages.
            let joined = after[..change.length].split(char::is_whitespace).next()?;
            (change.fault.is_none() && joined.contains(char::is_alphabetic)).then(|| joined.to_owned())
        };
        markdown.split(TAG).skip(1).filter_map(suffix).collect()
    };
    let mut left = suffixes(pair.translation);
    // Other languages also join endings with a hyphen or an apostrophe. So it is a slip only if the source has a suffix.
    if !left.is_empty() && suffixes(pair.source).is_empty() {
        left.clear();
    }
    let slip = |suffix: String| {
        let problem = Problem::new(format!("the source's suffix `{suffix}` is left after a tag"))
            .hint(format!("it belongs to the grammar of `{}`; remove it", pair.written_in.tag()));
        Slip::new(problem).at(&suffix).unless("ignore-suffix")
    };
    left.into_iter().map(slip).collect()
}

/// Today's number may do without a form, but the next measurement's may not.
pub(super) fn missing_forms(pair: &Pair<'_>) -> Vec<Slip> {
    let mut slips = Vec::new();
    walk(pair.translation, &mut |node| {
        let Node::Inline { call, span, .. } = node else { return };
        if !call.has_forms() {
            return;
        }
        let mut needed = match call.name() {
            "ordinal" => pair.target.ordinal_categories(),
            _ => pair.target.common_plural_categories(),
        };
        // A missing `other` is an error of its own.
        needed.retain(|category| *category != "other" && call.option(category).is_none());
        if !needed.is_empty() && !pair.target.counts_in_singular() {
            let (name, tag) = (call.name(), pair.target.tag());
            let missing: Vec<String> = needed.iter().map(|category| format!("`{category}`")).collect();
            let added: Vec<String> = needed.iter().map(|category| format!("{category}=\"…\"")).collect();
            let problem =
                Problem::new(format!("this `{name}` has no form for {}, which {tag} has", missing.join(" or ")))
                    .hint(format!("add {}; the number may need it after the next measurement", added.join(" ")));
            slips.push(Slip::new(problem).at(span.text()));
        }
    });
    slips
}
