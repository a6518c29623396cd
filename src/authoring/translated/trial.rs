//! Chooses one reading for each entry, and tries those that have no doubt yet by building the lesson with them.

use super::Original;
use super::reading::Reading;
use super::reference::Reference;
use crate::diagnostic::{Diagnostics, Source, Span};
use crate::lesson::{CatalogEntry, Rendered, Translation, Translator};
use crate::locale::Locale;
use crate::maps::{HashMap, IndexMap, IndexSet};
use crate::markdown::lines;
use crate::template::Prose;
use crate::text::single_spaced;
use crate::translation::{self, Candidate, check_translation};

/// A candidate, and its place on the page.
pub struct Tried {
    pub candidate: Candidate,
    pub line: usize,
    pub typed: String,
}

/// All that the page has for one entry.
struct Entry {
    /// The one with the fewest doubts comes first, and is the entry's.
    readings: Vec<Reading>,
    /// Its translation, as a catalog of its own, so that a message's place tells whose it is.
    span: Span,
    doubts: IndexSet<String>,
}

struct Trial<'a> {
    original: &'a Original<'a>,
    /// By context and source.
    entries: IndexMap<(&'a str, &'a str), Entry>,
}

impl Translator for Trial<'_> {
    fn prose(&self, context: &str, prose: &Prose, _: &Locale, _: &mut Diagnostics) -> Option<Translation<'_>> {
        let entry = self.entries.get(&(context, prose.id.as_str())).filter(|entry| entry.doubts.is_empty());
        let Some(entry) = entry else { return Some(prose.nodes.clone().into()) };
        check_translation((&prose.id, Some(prose)), &entry.span, self.original.locales(), &mut Diagnostics::default())
            .map(Translation::from)
    }

    fn label(&self, context: &str, text: &str, source: &Locale) -> Option<String> {
        let of_page = || Some(self.entries.get(&(context, text))?.span.text().to_owned());
        self.original.language.label(context, text, source).or_else(of_page)
    }

    fn entry(&self, context: &str, source: &str, _: &Locale) -> CatalogEntry<'_> {
        CatalogEntry { span: self.entries.get(&(context, source)).map(|own| own.span.clone()), ..Default::default() }
    }
}

/// In the page's order, but those whose doubts are only about claims come last.
pub fn judge(original: &Original<'_>, reference: &Reference<'_>, readings: Vec<Reading>) -> Vec<Tried> {
    let mut grouped: IndexMap<(&str, &str), Vec<Reading>> = IndexMap::default();
    for reading in readings {
        let unit = &original.units[reading.unit];
        grouped.entry((&unit.context, unit.source)).or_default().push(reading);
    }
    let entries =
        grouped.into_iter().enumerate().map(|(at, (key, readings))| (key, Entry::new(at, readings, original)));
    let mut trial = Trial { original, entries: entries.collect() };
    let rendered = original.render(&trial);
    trial.note_messages(&reference.rendered, &rendered);
    trial.compare(&rendered);
    trial.entries.sort_by_key(|_, entry| entry.readings[0].is_faithful && !entry.readings[0].doubts.is_empty());

    let tried = |((context, source), mut entry): ((&str, &str), Entry)| {
        let Reading { translation, line, typed, .. } = entry.readings.swap_remove(0);
        let (context, source, doubts) = (context.to_owned(), source.to_owned(), entry.doubts.into_iter().collect());
        Tried { candidate: Candidate { context, source, translation, doubts }, line, typed }
    };
    trial.entries.into_iter().map(tried).collect()
}

impl Entry {
    fn new(number: usize, mut readings: Vec<Reading>, original: &Original<'_>) -> Self {
        readings.sort_by_key(|reading| reading.doubts.len());
        let (best, unit) = (&readings[0], &original.units[readings[0].unit]);
        let span = Source::new(format!("{number}.po"), &best.translation).whole();
        let mut doubts: IndexSet<String> = best.doubts.iter().cloned().collect();
        if doubts.is_empty() {
            let mut found = Diagnostics::default();
            check_translation((unit.source, unit.prose), &span, original.locales(), &mut found);
            doubts.extend(found.iter().map(|slip| slip.message().to_owned()));
        }
        let (written_in, target) = original.locales();
        // An abbreviation is the same in most languages, and a word seldom is.
        let has_word = unit.source.split(|c: char| !c.is_lowercase()).any(|letters| letters.chars().count() > 2);
        if doubts.is_empty() && has_word && best.translation == unit.source && !written_in.is_same_language(target) {
            doubts.insert("it is the same as its source".to_owned());
        }
        Self { readings, span, doubts }
    }
}

impl Trial<'_> {
    /// What a build would say of an entry is a doubt.
    fn note_messages(&mut self, reference: &Rendered, rendered: &Rendered) {
        let (document, mut found) = (&rendered.document, rendered.diagnostics.clone());
        let front_matter = self.original.lesson.opening();
        translation::check_finished(
            &reference.document,
            document,
            &self.original.language.locale,
            &front_matter,
            &mut found,
        );

        let mut messages: HashMap<&str, Vec<String>> = HashMap::default();
        let mut of_front_matter = Vec::new();
        for (span, message) in found.iter().filter_map(|found| Some((found.span()?, found.message().to_owned()))) {
            match span.file_and_offset() == front_matter.file_and_offset() {
                true => of_front_matter.push(message),
                false => messages.entry(span.source().name()).or_default().push(message),
            }
        }
        for entry in self.entries.values_mut().filter(|entry| entry.doubts.is_empty()) {
            entry.doubts.extend(messages.remove(entry.span.source().name()).unwrap_or_default());
            let unit = &self.original.units[entry.readings[0].unit];
            if unit.key.is_some() && unit.prose.is_some() {
                entry.doubts.extend(of_front_matter.iter().cloned());
            }
        }
    }

    /// An entry must give the page's text in every place where it is shown.
    fn compare(&mut self, rendered: &Rendered) {
        let mut printed: HashMap<(&str, usize), Vec<&str>> = HashMap::default();
        for document in rendered.texts.iter().chain([&rendered.document]) {
            for block in &document.blocks {
                printed.entry(block.span.file_and_offset()).or_default().push(&document.body[block.range.clone()]);
            }
        }
        for entry in self.entries.values_mut().filter(|entry| entry.doubts.is_empty()) {
            for (index, reading) in entry.readings.iter().enumerate() {
                let turns = printed.get(&self.original.units[reading.unit].span.file_and_offset());
                let given = match reading.turn {
                    Some(turn) => turns.and_then(|turns| turns.get(turn).copied()).unwrap_or_default(),
                    None => entry.span.text(),
                };
                if comparable(given) != comparable(&reading.expected) {
                    entry.doubts.insert(match index {
                        0 => format!("with its tags it prints another text than the page has: {given}"),
                        _ => format!("line {} of the page has it in other words: {}", reading.line, reading.typed),
                    });
                    break;
                }
            }
        }
    }
}

/// Without what wrapping and escaping change.
fn comparable(markdown: &str) -> String {
    single_spaced(&lines::unwrap_lines(markdown).replace('\\', ""))
}
