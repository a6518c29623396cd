//! What an entry tells its translator. PO editors show these comments beside the source.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;

use super::po::Catalog;
use super::{Language, context};
use crate::diagnostic::{Diagnostics, Span};
use crate::lesson::document::{Evidence, GuardedText, PrintedValue, RowSetting};
use crate::lesson::{Phrase, Rendered, Translator, Unit};
use crate::locale::Locale;
use crate::template::{Block, Call, Node, Place, Prose, walk};

/// Makes Weblate show each tag as one piece, and check that it is kept. Tags with word forms are left free. The
/// pattern has no backslash, comma or space, which flags can't carry through every tool.
const PROTECT_TAGS: &str = r#"placeholders:r"[{][{](?![^}]*other=)[^}]*[}][}]""#;
/// A long list of numbers explains no more than its start.
const LONGEST_VALUE: usize = 120;

/// Renders a lesson's own sentences, with a language's labels and number formats.
pub struct SourceTags<'a>(pub &'a Language);

impl Translator for SourceTags<'_> {
    fn prose(&self, _: &str, prose: &Prose, _: &Locale, _: &mut Diagnostics) -> Option<Vec<Node>> {
        Some(prose.nodes.clone())
    }

    fn label(&self, context: &str, text: &str, source: &Locale, found: &mut Diagnostics) -> Option<String> {
        self.0.label(context, text, source, found).or_else(|| Some(text.to_owned()))
    }
}

/// Comments by the place of their entry in a language's catalog.
#[derive(Default)]
pub struct Comments(BTreeMap<usize, Vec<String>>);

impl Comments {
    /// `rendered` is the lesson through [`SourceTags`], if its experiment could be run.
    pub fn of_lesson(language: &Language, units: &[Unit<'_>], rendered: Option<&Rendered>) -> Self {
        let today = rendered.map(Today::new);
        let mut comments = Self::default();
        for unit in units {
            if let Some(at) = language.own.position(&unit.context, unit.source) {
                let lines =
                    || others(language, &unit.context, unit.source).chain(explain(unit, today.as_ref())).collect();
                comments.0.entry(at).or_insert_with(lines);
            }
        }
        comments
    }

    pub fn of_phrases(language: &Language, phrases: &[Phrase]) -> Self {
        let mut comments = Self::default();
        for phrase in phrases {
            let mut lines: Vec<String> = others(language, phrase.context, phrase.english).collect();
            lines.push(phrase.purpose.to_owned());
            if phrase.english.contains('{') {
                lines.push("Keep each {name} as it is.".to_owned());
            }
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

    pub fn write(self, catalog: &mut Catalog) {
        for (at, lines) in self.0 {
            let entry = &mut catalog.entries[at];
            entry.extracted_comments.splice(0..0, lines.iter().map(|line| line.replace(char::is_control, " ")));
            match entry.source.contains("{{") {
                true => entry.flags.add(PROTECT_TAGS),
                false => entry.flags.remove(PROTECT_TAGS),
            }
        }
    }
}

/// The text as the language's parent and its `--via` have it.
fn others<'a>(language: &'a Language, context: &str, source: &str) -> impl Iterator<Item = String> + use<'a> {
    language.others(context, source).into_iter().map(|(tag, typed)| format!("{tag}: {}", typed.text.trim()))
}

fn explain(unit: &Unit<'_>, today: Option<&Today<'_>>) -> IndexSet<String> {
    let mut lines: IndexSet<String> = kind(unit).map(str::to_owned).into_iter().collect();
    lines.extend(unit.notes.iter().map(|note| format!("From the author: {note}")));
    let Some((prose, today)) = unit.prose.zip(today) else { return lines };
    walk(&prose.nodes, &mut |node| match node {
        Node::Inline { span, call, .. } => lines.extend(today.tag(call, span)),
        Node::Block(block) if block.call.name() == "claim" => lines.extend(today.claim(block)),
        _ => {}
    });
    lines
}

fn kind(unit: &Unit<'_>) -> Option<&'static str> {
    let Some(prose) = unit.prose else { return Some("A label in a table or chart.") };
    match prose.place {
        _ if context::shared(&unit.context) != unit.context => Some("The name of the course."),
        Place::Heading => Some("A heading."),
        Place::Cell => Some("A table cell."),
        Place::Title => Some("The title of a callout or a tab."),
        Place::Attribute => Some("Plain text, such as a picture's description."),
        Place::Paragraph | Place::FrontMatter => None,
    }
}

/// A tag's file and offset.
type TagPlace<'a> = (&'a str, usize);

fn place(span: &Span) -> TagPlace<'_> {
    (span.source().name(), span.range().start)
}

/// What a lesson's tags give with the present measurements. In a loop, that is the first time round.
struct Today<'a> {
    rendered: &'a Rendered,
    values: HashMap<TagPlace<'a>, &'a PrintedValue>,
    claims: HashMap<&'a str, &'a GuardedText>,
}

impl<'a> Today<'a> {
    fn new(rendered: &'a Rendered) -> Self {
        let document = &rendered.document;
        let values = document.values.iter().rev().map(|value| (place(&value.span), value)).collect();
        let claims = document.guards.iter().map(|guard| (guard.claim.as_str(), guard)).collect();
        Self { rendered, values, claims }
    }

    fn tag(&self, call: &Call, span: &Span) -> Option<String> {
        let (file, offset) = place(span);
        let text = self.rendered.shown.get(&(file.to_owned(), offset))?;
        let value = self.values.get(&(file, offset));
        let label = value.and_then(|value| value.quantity.as_ref()?.label.as_deref());
        Some(format!("{{{{{call}}}}} = {text}{}", meaning(label, value.map_or(&[], |value| &value.row))))
    }

    fn claim(&self, block: &Block) -> Vec<String> {
        let name = block.call.arguments.first().map(ToString::to_string).unwrap_or_default();
        let Some(guard) = self.claims.get(name.trim_matches('"')) else { return Vec::new() };
        let formula = guard.formula.split_whitespace().collect::<Vec<_>>().join(" ");
        let state = if guard.holds { "true" } else { "false" };
        let first = format!("{{{{#{}}}}} checks that {formula}, which is {state} today.", block.call);
        let evidence = guard.evidence.iter().map(|Evidence { spelling, label, row, text }| {
            let label = Some(label.as_str()).filter(|label| spelling.rsplit('.').next() != Some(label));
            let more = if text.chars().count() > LONGEST_VALUE { "…" } else { "" };
            format!("  {spelling} = {text:.LONGEST_VALUE$}{more}{}", meaning(label, row))
        });
        [first].into_iter().chain(evidence).collect()
    }
}

/// Such as ` (misses; capacity 200)`.
fn meaning(label: Option<&str>, row: &[RowSetting]) -> String {
    let settings = row.iter().map(|setting| format!("{} {}", setting.label, setting.text));
    let parts: Vec<String> = label.map(str::to_owned).into_iter().chain(settings).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join("; ")) }
}
