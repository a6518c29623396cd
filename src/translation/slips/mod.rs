//! Slips that leave a translation a valid template, and make a wrong lesson. Each is a warning.

mod copies;
mod grammar;
mod markup;
mod numbers;
mod swaps;

pub(super) use copies::copied_sentence;
pub(super) use numbers::doubled_units;
pub(super) use numbers::typed_numbers;
pub(super) use swaps::swapped;

use super::tags;
use crate::diagnostic::Problem;
use crate::locale::Locale;
use crate::markdown::ProseKind;
use crate::template::Node;

/// A text and its translation.
pub(super) struct Pair<'a> {
    pub source: &'a [Node],
    pub translation: &'a [Node],
    pub written_in: &'a Locale,
    pub target: &'a Locale,
}

pub(super) struct Slip {
    pub problem: Problem,
    /// The text to point at. Empty for the whole translation.
    pub typed: String,
    /// For what may be meant so, the word in a comment that silences the warning.
    pub waiver: Option<&'static str>,
}

impl Slip {
    pub fn new(problem: Problem) -> Self {
        Self { problem, typed: String::new(), waiver: None }
    }

    fn at(self, typed: &str) -> Self {
        Self { typed: typed.to_owned(), ..self }
    }

    fn unless(self, waiver: &'static str) -> Self {
        Self { waiver: Some(waiver), ..self }
    }
}

pub(super) fn in_prose(pair: &Pair<'_>, place: ProseKind) -> Vec<Slip> {
    let (source, translation) = (tags::markdown(pair.source), tags::markdown(pair.translation));
    let mut slips = Vec::new();
    if !matches!(place, ProseKind::FrontMatter | ProseKind::Attribute) {
        slips.extend(markup::changed_links(&source, &translation));
        slips.extend(markup::unclosed_marks(&source, &translation));
    }
    if place == ProseKind::Heading {
        slips.extend(markup::heading_marks(&source, &translation));
    }
    if pair.written_in.language() != pair.target.language() {
        slips.extend(copied_sentence(&source, &translation, "its source"));
        slips.extend(grammar::source_suffixes(pair));
    }
    slips.extend(grammar::missing_forms(pair));
    let (source, translation) = (numbers::words(pair.source), numbers::words(pair.translation));
    slips.extend(typed_numbers((&source, pair.written_in), (&translation, pair.target)));
    slips
}
