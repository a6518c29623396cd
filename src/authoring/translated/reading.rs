//! Goes through a page beside the reference, and reads a translation off it for each text of the source.

use std::sync::Arc;

use super::blocks::{Block, Shape, blocks};
use super::labels::{self, Partners};
use super::likeness::Likeness;
use super::pairing::{self, Pair};
use super::reference::{Passage, Reference};
use super::{Original, Remark, extents, links, marks, numbers, sentences};
use crate::diagnostic::{Diagnostics, Problem, Source};
use crate::lesson::{Phrase, Translator, front_matter};
use crate::locale::Locale;
use crate::maps::HashMap;
use crate::markdown::{self, Replacement, escape, lines};

/// If less of a page's running text than this has a sure partner, even the pairs that look sure may be chance.
const LEAST_TRUSTED: f64 = 0.5;
/// With less than this, a page of some length is no translation of the lesson.
const LEAST_RELATED: f64 = 0.35;
/// In paragraphs. On a shorter page, one added paragraph leaves most of the others in doubt.
const SHORT_PAGE: usize = 10;
const LEAST_TRUSTED_IF_SHORT: f64 = 0.2;
const UNLIKE_PAGE: &str = "most of the page differs from the source, so this may translate something else";

/// How well a page fits the lesson as a whole.
#[derive(PartialEq, Eq)]
enum Fit {
    Good,
    Poor,
    Unrelated,
}

/// A text's translation, as one place on the page has it.
pub struct Reading {
    /// Its place among the lesson's units.
    pub unit: usize,
    /// Which showing of the text this is. None for a text that is no part of a rendered document.
    pub turn: Option<usize>,
    pub line: usize,
    pub typed: String,
    /// With the source's tags.
    pub translation: String,
    /// What that must print.
    pub expected: String,
    pub doubts: Vec<String>,
    /// Its only doubts, if any, are about claims and conditions, which even a perfect page leaves open.
    pub is_faithful: bool,
}

struct Reader<'a> {
    original: &'a Original<'a>,
    reference: &'a Reference<'a>,
    page: &'a Source,
    body_start: usize,
    /// The page's words for labels, by their units.
    labels: HashMap<usize, String>,
    readings: Vec<Reading>,
}

/// Also gives the page's blocks that translate nothing.
pub fn read(
    original: &Original<'_>,
    reference: &Reference<'_>,
    page: &Arc<Source>,
) -> Result<(Vec<Reading>, Vec<Remark>), Diagnostics> {
    let body_start = front_matter::body_start(page.text());
    let (ours, theirs) = (reference.blocks(), blocks(&page.text()[body_start..]));
    let likeness = |block: &Block| {
        Likeness::of(block.shape, &reference.spelled_out(&block.text(), |_| None), &original.language.locale)
    };
    let [of_ours, of_theirs] = [&ours, &theirs].map(|blocks| blocks.iter().map(likeness).collect::<Vec<_>>());
    let pairs = pairing::pair(&of_ours, &of_theirs)?;
    let fit = fit(&pairs, &of_theirs);
    if fit == Fit::Unrelated {
        let (page, lesson) = (page.name(), &original.lesson.name);
        let problem = Problem::new(format!("{page} doesn't look like a translation of `{lesson}`"));
        return Err(problem.hint("few of its paragraphs have a partner there; is it the right lesson?").into());
    }

    let mut reader = Reader { original, reference, page, body_start, labels: HashMap::default(), readings: Vec::new() };
    reader.read_labels(&pairs, &ours, &theirs);
    reader.read_body(&pairs, &ours, &theirs);
    reader.read_front_matter(page)?;
    reader.readings.sort_by_key(|reading| reading.line);
    if fit == Fit::Poor {
        reader.readings.iter_mut().for_each(|reading| reading.doubts.push(UNLIKE_PAGE.to_owned()));
    }

    let unused = pairs.iter().filter(|pair| pair.source.is_empty()).flat_map(|pair| &theirs[pair.page.clone()]);
    let remark = |block: &Block| Remark {
        file: page.name().to_owned(),
        line: reader.line_of(block.start()),
        text: block.text(),
        doubts: Vec::new(),
    };
    let unused = unused.filter(|block| block.shape != Shape::Code).map(remark).collect();
    Ok((reader.readings, unused))
}

fn fit(pairs: &[Pair], page: &[Likeness]) -> Fit {
    let length = |blocks: &[Likeness]| -> usize {
        blocks.iter().filter(|block| block.shape.is_running_text()).map(|block| block.length).sum()
    };
    let is_sure = |pair: &&Pair| pair.doubt.is_none() && !pair.source.is_empty();
    let sure: usize = pairs.iter().filter(is_sure).map(|pair| length(&page[pair.page.clone()])).sum();
    let is_below = |share: f64| (sure as f64) < share * length(page) as f64;
    let is_short = page.iter().filter(|block| block.shape.is_running_text()).count() < SHORT_PAGE;
    if is_below(LEAST_RELATED) && !is_short {
        Fit::Unrelated
    } else if is_below(if is_short { LEAST_TRUSTED_IF_SHORT } else { LEAST_TRUSTED }) {
        Fit::Poor
    } else {
        Fit::Good
    }
}

impl Reader<'_> {
    fn line_of(&self, in_body: usize) -> usize {
        self.page.line_of(self.body_start + in_body)
    }

    fn read_labels(&mut self, pairs: &[Pair], ours: &[Block], theirs: &[Block]) {
        let document = &self.reference.rendered.document;
        let one_to_one = pairs.iter().filter(|pair| pair.source.len() == 1 && pair.page.len() == 1);
        let partners = |pair: &Pair| Partners {
            source: &ours[pair.source.start],
            page: &theirs[pair.page.start],
            doubt: pair.doubt,
        };
        let all: Vec<Partners<'_>> = one_to_one.map(partners).collect();
        let tables = document.tables.iter().map(|table| &table.range);
        for range in tables.chain(document.charts.iter().map(|chart| &chart.range)) {
            let before = |at: usize| all.partition_point(|partners| partners.source.start() < at);
            let rows = &all[before(range.start)..before(range.end)];
            let Some(first) = rows.first().filter(|first| first.source.shape != Shape::Code) else { continue };
            let starts_with_headings = !document.body[range.start..first.source.start()].contains('\n');
            for labels::Sighting { unit, text, at, doubts } in labels::sightings(rows, starts_with_headings) {
                if unit < self.original.units.len() && !self.is_marked_untranslated(&text) {
                    self.labels.entry(unit).or_insert_with(|| text.clone());
                    self.add_as_typed(unit, text, self.line_of(at), doubts);
                }
            }
        }
    }

    fn read_body(&mut self, pairs: &[Pair], ours: &[Block], theirs: &[Block]) {
        let reference = self.reference;
        let passages = reference.passages(&reference.rendered.document);
        for pair in pairs.iter().filter(|pair| !pair.source.is_empty() && !pair.page.is_empty()) {
            let (ours, theirs) = (&ours[pair.source.clone()], &theirs[pair.page.clone()]);
            let texts = match (ours, theirs) {
                ([_], [block]) => block.parts.iter().map(|part| part.text.clone()).collect(),
                ([_], _) => vec![theirs.iter().map(Block::text).collect::<Vec<_>>().join(" ")],
                _ => cut_like(&theirs[0].text(), ours),
            };
            let line = self.line_of(theirs[0].start());
            for (part, text) in ours.iter().flat_map(|block| &block.parts).zip(texts) {
                if let Some(passage) = passages.get(&part.range) {
                    self.add(passage, &text, line, pair.doubt.iter().map(|doubt| (*doubt).to_owned()).collect());
                }
            }
        }
    }

    fn read_front_matter(&mut self, page: &Arc<Source>) -> Result<(), Diagnostics> {
        let (original, reference) = (self.original, self.reference);
        let yaml = page.span(front_matter::split(page.text()).map_or(0..0, |(yaml, _)| yaml));
        let values: serde_yaml::Value = serde_yaml::from_str(yaml.text()).map_err(|error| {
            let at = yaml.range().start + error.location().map_or(0, |location| location.index());
            Problem::new("this front matter can't be read")
                .hint("put a text that has a colon in quotes")
                .at(&page.span(page.line_range(page.line_of(at.min(yaml.range().end)))))
        })?;
        let passages: Vec<Passage<'_>> =
            reference.rendered.texts.iter().flat_map(|text| reference.passages(text).into_values()).collect();
        for (at, unit) in original.units.iter().enumerate() {
            let Some(key) = unit.key.filter(|_| unit.prose.is_some()) else { continue };
            let (typed, line, doubts) = match values.get(key).and_then(serde_yaml::Value::as_str) {
                Some(typed) => (lines::unwrap_lines(typed), yaml.narrow(&format!("{key}:")).line(), Vec::new()),
                // A page without front matter still has its title, as its first heading.
                None => match self.readings.iter().find(|own| original.units[own.unit].source == unit.source) {
                    Some(same) => (same.typed.clone(), same.line, same.doubts.clone()),
                    None => continue,
                },
            };
            match passages.iter().find(|passage| passage.unit == at) {
                Some(passage) => self.add(passage, &typed, line, doubts),
                None if typed.is_empty() || self.is_marked_untranslated(&typed) => {}
                None => self.add_as_typed(at, typed, line, doubts),
            }
        }
        Ok(())
    }

    fn add_as_typed(&mut self, unit: usize, typed: String, line: usize, doubts: Vec<String>) {
        let (translation, expected, is_faithful) = (typed.clone(), typed.clone(), doubts.is_empty());
        self.readings.push(Reading { unit, turn: None, line, typed, translation, expected, doubts, is_faithful });
    }

    fn add(&mut self, passage: &Passage<'_>, typed: &str, line: usize, mut doubts: Vec<String>) {
        if typed.is_empty() || self.is_marked_untranslated(typed) {
            return;
        }
        if typed.contains("⚠") && !passage.prose.id.contains("⚠") {
            doubts.push("it has a draft's warning sign".to_owned());
        }
        let text = links::restored(typed, passage.text, &mut doubts);
        let spell_out = |printed: &str| self.reference.spelled_out(printed, |unit| self.label(unit));
        let bindings = numbers::bind(passage, &text, self.original.locales(), &spell_out, &mut doubts);

        let ranges: Vec<_> = bindings.iter().map(|binding| binding.range.clone()).collect();
        let is_faithful = doubts.is_empty();
        let mut edits = extents::block_tags(passage, &text, &ranges, &mut doubts);
        edits.extend(text.match_indices("{{").map(|(at, braces)| Replacement::new(at..at + braces.len(), "\\{{")));
        edits.extend(bindings.iter().map(|binding| Replacement::new(binding.range.clone(), &binding.tag)));
        let prints = bindings.into_iter().map(|binding| Replacement::new(binding.range, binding.prints));
        self.readings.push(Reading {
            unit: passage.unit,
            turn: Some(passage.turn),
            line,
            typed: typed.to_owned(),
            translation: markdown::edit(&text, edits).text,
            expected: markdown::edit(&text, prints.collect()).text,
            doubts,
            is_faithful,
        });
    }

    /// The catalog's word for a label, or else the page's.
    fn label(&self, at: usize) -> Option<String> {
        let (unit, written_in) = (&self.original.units[at], &self.original.lesson.locale);
        self.original.language.label(&unit.context, unit.source, written_in).or_else(|| self.labels.get(&at).cloned())
    }

    /// A page from `output/` marks each text that its catalog lacked.
    fn is_marked_untranslated(&self, text: &str) -> bool {
        let phrase = self.original.language.edition().phrase(Phrase::UNTRANSLATED);
        let last_brackets = text.strip_suffix(']').and_then(|text| text.rsplit_once(" ["));
        text.ends_with(&format!("*\\[{}\\]*", escape::link_text(&phrase)))
            || last_brackets.is_some_and(|(_, tag)| Locale::new(tag).is_ok_and(|locale| locale.tag() == tag))
    }
}

/// Cuts a text that translates several blocks into one for each.
fn cut_like(text: &str, blocks: &[Block]) -> Vec<String> {
    let sources: Vec<String> = blocks.iter().map(|block| block.text().replace(marks::is_edge, "") + " ").collect();
    let whole = sources.concat();
    let (mut texts, mut source_end, mut start) = (Vec::new(), 0, 0);
    for source in &sources {
        source_end += source.len();
        let end = if source_end == whole.len() { text.len() } else { sentences::counterpart(&whole, source_end, text) };
        texts.push(text[start..end.max(start)].trim().to_owned());
        start = end.max(start);
    }
    texts
}
