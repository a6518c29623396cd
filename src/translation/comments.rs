//! What an entry tells its translator. PO editors show these comments beside the source.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::po::{Catalog, Entry};
use super::{Language, hidden_units, via};
use crate::diagnostic::{Diagnostics, Span};
use crate::lesson::document::{Evidence, RowSetting};
use crate::lesson::{
    COURSE_CONTEXT, Edition, HiddenUnit, Lesson, Partials, Phrase, Rendered, SECTION_CONTEXT, Translation, Translator,
    Unit,
};
use crate::locale::Locale;
use crate::maps::{HashMap, HashSet, IndexSet};
use crate::markdown::ProseKind;
use crate::results::Results;
use crate::template::{Call, Node, Prose, walk};
use crate::text::{printable, single_spaced};

/// Makes Weblate show each tag as one piece, and check that it is kept. Tags with word forms are left free. The
/// pattern has no backslash, comma or space, which flags can't carry through every tool.
const PROTECT_TAGS: &str = r#"placeholders:r"[{][{](?![^}]*other=)[^}]*[}][}]""#;
/// A long list of numbers explains no more than its start.
const LONGEST_VALUE: usize = 120;

/// Leaves sentences as they are, and translates labels.
struct SourceSentences<'a>(&'a Language);

impl Translator for SourceSentences<'_> {
    fn prose(&self, _: &str, prose: &Prose, _: &Locale, _: &mut Diagnostics) -> Option<Translation<'_>> {
        Some(prose.nodes.clone().into())
    }

    fn label(&self, context: &str, text: &str, source: &Locale) -> Option<String> {
        self.0.label(context, text, source).or_else(|| Some(text.to_owned()))
    }
}

/// Comments by the place of their entry in a language's catalog.
#[derive(Default)]
pub struct Comments(BTreeMap<usize, Vec<String>>);

impl Comments {
    /// `today` is none if its experiment could not be run.
    pub fn of_lesson(language: &Language, units: &[Unit<'_>], today: Option<&Today<'_>>) -> Self {
        let mut comments = Self::default();
        for unit in units {
            if let Some(at) = language.own.position(&unit.context, unit.source) {
                comments.0.entry(at).or_insert_with(|| notes_on(language, unit, today));
            }
        }
        comments
    }

    pub fn of_phrases(language: &Language, phrases: &[Phrase]) -> Self {
        let mut comments = Self::default();
        for phrase in phrases {
            let lines = others(language, phrase.context, phrase.english).chain([phrase.purpose.to_owned()]).collect();
            comments.0.extend(language.own.position(phrase.context, phrase.english).map(|at| (at, lines)));
        }
        comments
    }

    /// An entry that has comments keeps them.
    pub fn extend(&mut self, other: Self) {
        for (at, lines) in other.0 {
            self.0.entry(at).or_insert(lines);
        }
    }

    /// In place of the entries' old notes.
    pub fn write(self, catalog: &mut Catalog) {
        for (at, mut lines) in self.0 {
            let entry = &mut catalog.entries[at];
            if entry.is_fuzzy() {
                let says_why =
                    |line: &&String| via::is_note_on_earlier_text(line) || hidden_units::is_note_on_earlier_unit(line);
                lines.extend(entry.extracted_comments.iter().filter(says_why).cloned());
            }
            hidden_units::compare_with(entry, &mut lines);
            set_notes(entry, &lines);
        }
    }
}

pub(super) fn notes_on(language: &Language, unit: &Unit<'_>, today: Option<&Today<'_>>) -> Vec<String> {
    others(language, &unit.context, unit.source).chain(explain(unit, today)).collect()
}

pub(super) fn set_notes(entry: &mut Entry, lines: &[String]) {
    entry.extracted_comments = lines.iter().map(|line| printable(line)).collect();
    match entry.source.contains("{{") {
        true => entry.flags.add(PROTECT_TAGS),
        false => entry.flags.remove(PROTECT_TAGS),
    }
}

/// The text as the language's parent and its `--via` have it.
fn others(language: &Language, context: &str, source: &str) -> impl Iterator<Item = String> {
    language.others(context, source).map(|(tag, entry)| via::note(tag, entry))
}

fn explain(unit: &Unit<'_>, today: Option<&Today<'_>>) -> IndexSet<String> {
    let mut lines: IndexSet<String> = kind(unit).map(str::to_owned).into_iter().collect();
    lines.extend(unit.notes.iter().map(|note| format!("From the author: {note}")));
    let Some((prose, today)) = unit.prose.zip(today) else { return lines };
    let (mut printed, mut claims) = (HashSet::default(), Vec::new());
    walk(&prose.nodes, &mut |node| match node {
        Node::Inline { span, call, .. } => {
            lines.extend(today.explain_tag(call, span));
            printed.extend(call.printed());
        }
        Node::Block(block) if block.call.name() == "claim" => claims.push(&block.call),
        _ => {}
    });
    lines.extend(claims.into_iter().flat_map(|call| today.claim(call, &printed)));
    lines
}

fn kind(unit: &Unit<'_>) -> Option<&'static str> {
    let Some(prose) = unit.prose else {
        let is_label = unit.key.is_none_or(|key| key.contains('.'));
        return Some(if is_label {
            "A label in a table or chart."
        } else {
            "Of the whole site. Its introduction is Markdown."
        });
    };
    match prose.place {
        _ if unit.key == Some(COURSE_CONTEXT) => Some("The name of the course."),
        _ if unit.key == Some(SECTION_CONTEXT) => Some("A heading in the list of lessons."),
        ProseKind::Heading => Some("A heading."),
        ProseKind::Cell => Some("A table cell."),
        ProseKind::Title => Some("The title of a callout or a tab."),
        ProseKind::Attribute => Some("Plain text, such as a picture's description."),
        ProseKind::Paragraph | ProseKind::FrontMatter => None,
    }
}

/// A lesson with the present measurements.
pub struct Today<'a> {
    results: &'a Results,
    rendered: Rendered,
    /// By the claim's name.
    evidence: HashMap<String, Arc<[Evidence]>>,
}

impl<'a> Today<'a> {
    /// Its own sentences, with a language's labels and number formats.
    pub fn new(lesson: &Lesson, partials: &Partials, results: &'a Results, language: &Language) -> Self {
        let edition = Edition { locale: &language.locale, translator: Some(&SourceSentences(language)) };
        let rendered = lesson.render_for_translators(partials, results, edition);
        let guards = rendered.document.guards.iter();
        let evidence = guards.map(|guard| (guard.claim.clone(), Arc::clone(&guard.evidence))).collect();
        Self { results, rendered, evidence }
    }

    pub fn rendered(&self) -> &Rendered {
        &self.rendered
    }

    /// In a loop, it is what the tag prints the first time round.
    fn explain_tag(&self, call: &Call, span: &Span) -> Vec<String> {
        let Some(shown) = self.rendered.shown_at(span) else {
            return Vec::new();
        };
        let label = shown.quantity.as_ref().and_then(|quantity| quantity.label.as_deref());
        let mut lines = vec![format!("{{{{{call}}}}} = {}{}", shown.text, meaning(label, &shown.row))];
        if let Some(name) = call.printed().filter(|_| shown.symbol.is_some() || call.hides_unit()) {
            let unit = HiddenUnit { name, symbol: shown.symbol };
            if hidden_units::noted(&lines, &unit.name).as_ref() != Some(&unit) {
                lines.push(hidden_units::note(&unit));
            }
        }
        lines
    }

    /// What it checks, and the numbers in that which aren't among the `printed` ones.
    fn claim(&self, call: &Call, printed: &HashSet<String>) -> Vec<String> {
        let quoted = call.arguments.first().map(ToString::to_string).unwrap_or_default();
        let name = quoted.trim_matches('"');
        let Some(claim) = self.results.claims.get(name) else { return Vec::new() };
        let formula = single_spaced(&claim.formula);
        let mut lines = vec![format!("{{{{#{call}}}}} checks that {formula}, which is {} today.", claim.holds)];
        let evidence = self.evidence.get(name).map_or(&[][..], |evidence| evidence);
        for Evidence { spelling, label, row, text } in evidence.iter().filter(|read| !printed.contains(&read.spelling))
        {
            let label = Some(label.as_str()).filter(|label| spelling.rsplit('.').next() != Some(label));
            let more = if text.chars().count() > LONGEST_VALUE { "…" } else { "" };
            lines.push(format!("  {spelling} = {text:.LONGEST_VALUE$}{more}{}", meaning(label, row)));
        }
        lines
    }
}

/// Such as ` (misses; capacity 200)`.
fn meaning(label: Option<&str>, row: &[RowSetting]) -> String {
    let settings = row.iter().map(ToString::to_string);
    let parts: Vec<String> = label.map(str::to_owned).into_iter().chain(settings).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join("; ")) }
}
