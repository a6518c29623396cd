//! A translation may say no more and no less, of what was measured, than its source.

use super::added_markup::refuse_added_markup;
use super::po::Entry;
use super::quotes::with_curly_quotes;
use super::slips::{self, Pair, Slip};
use super::tags::{self, Sides};
use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::lesson::Document;
use crate::locale::Locale;
use crate::maps::HashSet;
use crate::template::{Fragment, Node, Prose};

pub(super) struct Check<'a> {
    entry: &'a Entry,
    /// The translation's lines in the catalog.
    span: &'a Span,
    source: &'a Locale,
    target: &'a Locale,
}

impl<'a> Check<'a> {
    /// None for an entry that is in no file.
    pub fn new(entry: &'a Entry, source: &'a Locale, target: &'a Locale) -> Option<Self> {
        Some(Self { entry, span: entry.span.as_ref()?, source, target })
    }

    /// The translation as a template, if it has no fault.
    pub fn prose(&self, prose: &Prose, translation: &str, diagnostics: &mut Diagnostics) -> Option<Vec<Node>> {
        // A translation is one block like its source, however its editor wrapped it.
        let fragment = Fragment::fitted(translation, prose);
        if let Some((typed, mended)) = with_curly_quotes(fragment.typed_tags()) {
            let problem = Problem::new("this tag has a word processor's quotes")
                .hint(format!("use straight ones: {mended}\nin a text editor, type each as \\\""));
            diagnostics.push(problem.at(&self.span.narrow(typed)).with_severity(Severity::Failure));
            return None;
        }
        let parsed = fragment.parse(prose.place, self.span);
        let nodes =
            diagnostics.keep(parsed.map_err(|faults| faults.map(|fault| fault.with_severity(Severity::Failure))))?;

        let (wanted, given) = (tags::sides(&prose.nodes), tags::sides(&nodes));
        let mut faults = self.changed_tags(&prose.nodes, &nodes);
        if faults.is_empty() {
            faults.extend(misplaced(&wanted, &given).map(|problem| (problem, self.span)));
        }
        for (problem, span) in &faults {
            diagnostics
                .push(problem.clone().at(span).related(&prose.span, "the source").with_severity(Severity::Failure));
        }
        if !faults.is_empty() {
            return None;
        }
        let pair = Pair { source: &prose.nodes, translation: &nodes, written_in: self.source, target: self.target };
        let doubt = prose.container.doubt(translation).map(Slip::new);
        self.warn(slips::swapped(&wanted, &given), diagnostics);
        self.warn(slips::in_prose(&pair, prose.place).into_iter().chain(doubt), diagnostics);
        Some(nodes)
    }

    /// Warns of a sentence that was left in the language `via`, which the translator worked from.
    pub fn against_via(&self, translation: &str, via: &str, shown: &str, diagnostics: &mut Diagnostics) {
        let without_tags = |text: &str| tags::replaced(text, |_| tags::TAG);
        let name = format!("the `{via}` text");
        self.warn(slips::copied_sentence(&without_tags(shown), &without_tags(translation), &name), diagnostics);
    }

    pub fn label(&self, source: &str, translation: &str, diagnostics: &mut Diagnostics) {
        if let Some(tag) = tag_added_to_label(source, translation) {
            let problem = Problem::new("the translation of a label has a tag, which its source doesn't")
                .hint("a label is plain text; remove the tag");
            diagnostics.push(problem.at(&self.span.narrow(tag)).with_severity(Severity::Failure));
        }
        self.warn(slips::typed_numbers((source, self.source), (translation, self.target)), diagnostics);
    }

    fn changed_tags<'b>(&'b self, source: &[Node], translation: &'b [Node]) -> Vec<(Problem, &'b Span)> {
        let (wanted, given) = (tags::all(source), tags::all(translation));
        let dropped: Vec<&str> = wanted.keys().filter(|tag| !given.contains_key(*tag)).map(String::as_str).collect();
        let dropped = dropped.join(" ");
        let hint = match dropped.is_empty() {
            true => "remove it; only `plural` and `ordinal` may be added".to_owned(),
            false => format!("copy tags as they are, untranslated; missing: {dropped}"),
        };
        let mut faults = Vec::new();
        for (tag, span) in given.iter().filter(|(tag, _)| !wanted.contains_key(*tag)) {
            faults.push((
                Problem::new(format!("the translation has {tag}, which its source doesn't")).hint(&hint),
                *span,
            ));
        }
        if faults.is_empty() && !dropped.is_empty() {
            let problem = Problem::new(format!("the translation leaves out {dropped}"));
            faults.push((problem.hint("keep every tag of the source, in any order"), self.span));
        }
        faults
    }

    fn warn(&self, slips: impl IntoIterator<Item = Slip>, diagnostics: &mut Diagnostics) {
        for Slip { problem, typed, waiver } in slips {
            let warning = problem.at(&self.span.narrow(&typed)).with_severity(Severity::Warning);
            match waiver {
                Some(waiver) if self.is_waived(waiver) => {}
                Some(waiver) => {
                    diagnostics.push(warning.note(format!("if it is meant so, write {waiver} in the entry's comment")))
                }
                None => diagnostics.push(warning),
            }
        }
    }

    /// The manual offers only the comment, since gettext's tools drop a flag that they don't know.
    fn is_waived(&self, waiver: &str) -> bool {
        self.entry.flags.contains(waiver) || self.entry.translator_comments.iter().any(|line| line.contains(waiver))
    }
}

/// The checks that need the whole lesson written out. A fault in the translated front matter is told at `front_matter`.
pub fn check_finished(
    original: &Document,
    translated: &Document,
    locale: &Locale,
    front_matter: &Span,
    found: &mut Diagnostics,
) {
    refuse_added_markup(original, translated, front_matter, found);
    slips::doubled_units(translated, locale, found);
}

/// A label may stand unescaped in a code block, where a site generator would still run the tag.
pub(super) fn tag_added_to_label(source: &str, translation: &str) -> Option<&'static str> {
    ["{{", "{%"].into_iter().find(|tag| translation.contains(tag) && !source.contains(tag))
}

/// Words may move in and out of a block, but it must still guard some, and no number may cross its `{{else}}`.
fn misplaced(source: &Sides, translation: &Sides) -> Option<Problem> {
    for (block, wanted) in source {
        let Some(given) = translation.get(block) else { continue };
        if wanted.iter().zip(given).any(|(wanted, given)| wanted.has_content && !given.has_content) {
            let problem = Problem::new(format!("the translation leaves a part of {block} empty"));
            return Some(problem.hint("keep its tags around the same words as in the source"));
        }
        let wanted: [HashSet<&String>; 2] = wanted.each_ref().map(|side| side.tags.iter().collect());
        for (side, other) in [(0, 1), (1, 0)] {
            if let Some(tag) =
                given[side].tags.iter().find(|tag| !wanted[side].contains(tag) && wanted[other].contains(tag))
            {
                let problem = Problem::new(format!("the translation has {tag} on the other side of {block}"));
                return Some(problem.hint("keep it on the side where the source has it"));
            }
        }
    }
    None
}
