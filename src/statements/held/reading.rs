//! What each sentence of a finished lesson states: its placeholders, its typed numbers and its words of comparison.

use std::ops::Range;

use super::amounts::{Amount, amounts};
use super::cues::Comparisons;
use super::labels::Labels;
use super::lock::{Claims, Rounded, short_hash};
use super::tables::Table;
use crate::diagnostic::Span;
use crate::expr::{Row, Value};
use crate::lesson::Document;
use crate::lesson::document::{PrintedValue, ProseBlock};
use crate::locale::{Comparing, Locale, Phrases};
use crate::maps::{HashMap, HashSet, IndexMap};
use crate::statements::phrase::{fold, is_telling};
use crate::statements::prose::Prose;
use crate::statements::sentences::{Sentence, Shape, Token, joined};
use crate::template::inside_of_tag;

/// Bounds the work for one sentence and for one paragraph, so that the whole check is linear.
pub const MOST_NUMBERS: usize = 32;

/// The part of a sentence that no claim guards.
pub struct Statement<'a> {
    /// The same after it is rewrapped or moved, and whatever its numbers are.
    pub id: String,
    /// As a reader sees it.
    pub text: String,
    /// Its bytes in the Markdown.
    pub range: Range<usize>,
    /// Its place in the template.
    pub span: Span,
    pub shape: Shape,
    /// Its index among the lesson's statements, and its paragraph's.
    pub place: usize,
    pub paragraph: usize,
    /// Its folded tokens, with an empty one for each that is guarded or printed by a tag.
    pub tokens: Vec<String>,
    /// The words that may name a row or a column, without their accents.
    pub names: Vec<String>,
    /// The rows that it points to by their places: from 0, or from -1 at the end.
    pub row_places: Vec<isize>,
    pub placeholders: Vec<Placeholder<'a>>,
    pub amounts: Vec<Amount>,
    pub comparisons: Comparisons,
}

/// A number that a tag printed.
#[derive(Clone)]
pub struct Placeholder<'a> {
    /// The inside of its tag.
    pub tag: String,
    pub printed: &'a PrintedValue,
    pub number: Rounded,
    /// Its place among the sentence's tokens.
    pub tokens: Range<usize>,
}

impl Placeholder<'_> {
    /// Whether its number is picked out of a program's output.
    pub fn is_from_output(&self) -> bool {
        let formula = self.printed.quantity.as_ref().and_then(|quantity| quantity.formula.as_deref());
        formula.is_some_and(|formula| formula.contains(".number("))
    }

    pub fn is_setting(&self) -> bool {
        is_setting(self.printed)
    }
}

/// Whether the author has set it, and nothing measures it or works it out. A value that only gives a param another
/// format counts too.
pub fn is_setting(printed: &PrintedValue) -> bool {
    let is_name =
        |formula: &str| formula.trim_start_matches(['=', ' ']).chars().all(|c| c.is_alphanumeric() || c == '_');
    printed.quantity.as_ref().is_some_and(|own| !own.is_measured && own.formula.as_deref().is_none_or(is_name))
}

impl Statement<'_> {
    pub fn has_result(&self) -> bool {
        self.placeholders.iter().any(|own| !own.is_setting())
    }

    /// An author who writes claims has put the comparisons there, so a mere hint then counts for nothing.
    pub fn hint(&self, claims: Claims) -> Option<&str> {
        self.comparisons.hint.as_deref().filter(|_| claims.are_none())
    }

    /// Whether numbers that it doesn't print can make it false.
    pub fn depends_on_others(&self, claims: Claims) -> bool {
        self.comparisons.any().is_some()
            || self.hint(claims).is_some()
            || self.amounts.iter().any(|amount| !amount.is_printed)
    }
}

/// What a token is to the statement that it is in.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Typed,
    /// With the index of the value.
    Printed(usize),
    /// A word whose form follows a number, or what is glued to a value.
    Inflected,
    Guarded,
}

pub struct Reader<'a> {
    document: &'a Document,
    prose: &'a Prose,
    language: Option<&'static Comparing>,
    guarded: Vec<Range<usize>>,
    marks: Vec<Range<usize>>,
    labels: Labels,
    /// How many statements have been read.
    count: usize,
    /// The tags that have printed more than once, by their files and offsets.
    looped: HashSet<(&'a str, usize)>,
    /// How often each wording has come so far.
    repeats: HashMap<String, usize>,
    /// For each block, by its start: how much of its source the sentences so far have taken.
    taken: HashMap<usize, usize>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document, prose: &'a Prose, locale: &Locale, tables: &[Table<'_>]) -> Self {
        let mut seen = HashSet::default();
        Self {
            looped: document
                .values
                .iter()
                .map(|value| start_of(&value.span))
                .filter(|tag| !seen.insert(*tag))
                .collect(),
            labels: Labels::of(document, tables),
            count: 0,
            document,
            prose,
            language: locale.comparing(),
            guarded: outermost(document.guards.iter().map(|guard| guard.range.clone())),
            marks: outermost(document.guards.iter().flat_map(|guard| guard.marks.clone())),
            repeats: HashMap::default(),
            taken: HashMap::default(),
        }
    }

    /// Nothing for a sentence that the author didn't write, such as a row of a generated table. Give them in order.
    pub fn read(&mut self, sentence: &Sentence) -> Option<Statement<'a>> {
        let range = sentence.range();
        if self
            .document
            .tables
            .get(ending_after(&self.document.tables, |table| &table.range, &range))
            .is_some_and(|table| table.range.start < range.end)
        {
            return None;
        }
        let parts = self.parts(sentence);
        let span = match sentence.shape {
            Shape::OutputLine => {
                let outputs = &self.document.outputs;
                let output = outputs.get(ending_after(outputs, |output| &output.range, &range))?;
                (output.range.start < range.end).then(|| output.span.clone())?
            }
            Shape::Prose | Shape::Heading | Shape::Row => {
                // A formula on lines of its own is no block of prose.
                let of_first_tag =
                    self.document.values[values_in(self.document, &range)].first().map(|value| value.span.clone());
                self.span_of(sentence, &parts).or(of_first_tag)?
            }
        };
        let typed = |(token, part): (&Token, &Part)| match part {
            Part::Typed | Part::Inflected => token.folded.clone(),
            Part::Printed(_) | Part::Guarded => String::new(),
        };
        let tokens: Vec<String> = sentence.tokens.iter().zip(&parts).map(typed).collect();
        let words: Vec<&str> = tokens.iter().map(String::as_str).collect();
        let placeholders = self.placeholders(sentence, &parts);
        let mut amounts = self.amounts(sentence, &parts, &words);
        amounts
            .retain(|amount| amount.mention.is_some() || self.labels.at_start(&words[amount.tokens.start..]).is_none());
        amounts.truncate(MOST_NUMBERS);
        self.count += 1;
        let names = sentence.tokens.iter().filter(|token| token.is_word()).map(|token| fold(&token.text));
        Some(Statement {
            id: self.id(sentence, &parts),
            text: joined(sentence.tokens.iter().filter(|token| !touches(&self.marks, &token.range))),
            names: names.filter(|word| is_telling(word)).take(4 * MOST_NUMBERS).collect(),
            comparisons: self.comparisons(sentence, &words),
            row_places: self.row_places(&words),
            place: self.count - 1,
            shape: sentence.shape,
            paragraph: sentence.paragraph,
            range,
            span,
            placeholders,
            amounts,
            tokens,
        })
    }

    fn parts(&self, sentence: &Sentence) -> Vec<Part> {
        let (mut parts, range, document) = (vec![Part::Typed; sentence.tokens.len()], sentence.range(), self.document);
        let inflections = &document.inflections[ending_after(&document.inflections, |own| own, &range)..];
        for inflection in inflections.iter().take_while(|own| own.start < range.end) {
            parts[sentence.tokens_in(inflection)].fill(Part::Inflected);
        }
        for index in values_in(document, &range) {
            let own = sentence.tokens_in(&document.values[index].range);
            // A suffix is respelled for its number, as in `40.'ya`.
            let glued = sentence.tokens[own.end..].iter().take(3).take_while(|token| !token.follows_space);
            let suffix = glued.take_while(|token| !token.is_digits()).position(|token| token.is_word());
            parts[own.end..own.end + suffix.map_or(0, |last| last + 1)].fill(Part::Inflected);
            parts[own].fill(Part::Printed(index));
        }
        for (part, token) in parts.iter_mut().zip(&sentence.tokens) {
            if touches(&self.guarded, &token.range) {
                *part = Part::Guarded;
            }
        }
        parts
    }

    fn id(&mut self, sentence: &Sentence, parts: &[Part]) -> String {
        let (mut wording, mut tags) = (String::new(), String::new());
        for (at, (token, part)) in sentence.tokens.iter().zip(parts).enumerate() {
            let before = at.checked_sub(1).map(|before| parts[before]);
            match part {
                Part::Printed(_) if before == Some(*part) => continue,
                Part::Printed(index) => {
                    let value = &self.document.values[*index];
                    // A loop writes one sentence for each row.
                    let row = value.read_from.as_ref().filter(|_| self.looped.contains(&start_of(&value.span)));
                    tags += &format!("{} {};", tag_of(value), row.map(Row::identity).unwrap_or_default());
                    wording += "{}";
                }
                Part::Inflected | Part::Guarded => continue,
                // Only its words are a program's own; its numbers, with their points and signs, are results.
                Part::Typed if sentence.shape == Shape::OutputLine && !token.is_word() => continue,
                // The word after a value may take that value's vowels, as in `40 da` and `50 de`.
                Part::Typed if matches!(before, Some(Part::Printed(_))) => {
                    wording.extend(token.folded.matches(|c| !"aeiouöü".contains(c)))
                }
                Part::Typed => wording += &token.text,
            }
            wording.push(' ');
        }
        let hash = format!("{}.{}", short_hash(&wording), &short_hash(&tags)[..3]);
        let repeats = self.repeats.entry(hash.clone()).or_default();
        *repeats += 1;
        if *repeats == 1 { hash } else { format!("{hash}-{repeats}") }
    }

    /// Follows the sentence's words through the source of its block.
    fn span_of(&mut self, sentence: &Sentence, parts: &[Part]) -> Option<Span> {
        // A word that isn't found this near comes from elsewhere, such as a label.
        const REACH: usize = 200;
        let block = block_at(self.document, sentence.tokens[0].range.start)?;
        let (source, whole) = (block.span.source(), block.span.range());
        let cursor = self.taken.entry(block.range.start).or_insert(whole.start);
        let mut found: Option<Range<usize>> = None;
        for (token, part) in sentence.tokens.iter().zip(parts) {
            let ahead = &source.text()[*cursor..source.text().floor_char_boundary(whole.end.min(*cursor + REACH))];
            let own = match part {
                Part::Printed(index) => {
                    let tag = &self.document.values[*index].span;
                    let is_ahead =
                        tag.source().name() == source.name() && (*cursor..whole.end).contains(&tag.range().start);
                    is_ahead.then(|| tag.range().start..tag.range().end.min(whole.end))
                }
                Part::Inflected => None,
                Part::Typed | Part::Guarded => {
                    ahead.find(&token.text).map(|at| *cursor + at..*cursor + at + token.text.len())
                }
            };
            if let Some(own) = own {
                *cursor = own.end;
                found = Some(found.map_or(own.start, |found| found.start)..own.end);
            }
        }
        Some(found.map_or_else(|| block.span.clone(), |range| source.span(range)))
    }

    fn placeholders(&self, sentence: &Sentence, parts: &[Part]) -> Vec<Placeholder<'a>> {
        let mut placeholders = numbers_in(self.document, &sentence.range());
        placeholders.iter_mut().for_each(|own| own.tokens = sentence.tokens_in(&own.printed.range));
        placeholders.retain(|own| parts[own.tokens.clone()].first().is_some_and(|part| *part != Part::Guarded));
        placeholders
    }

    fn amounts(&self, sentence: &Sentence, parts: &[Part], words: &[&str]) -> Vec<Amount> {
        if sentence.shape == Shape::OutputLine {
            let digits = sentence.tokens.iter().enumerate().filter(|(_, token)| token.is_digits());
            let amounts = digits.filter_map(|(at, token)| {
                Some(Amount::plain(token.text.clone(), at..at + 1, token.text.parse().ok()?))
            });
            return amounts.map(|amount| Amount { is_printed: true, ..amount }).collect();
        }
        let (range, mentions) = (sentence.range(), &self.prose.mentions);
        let mut numbers = Vec::new();
        for (index, mention) in mentions.iter().enumerate().skip(ending_after(mentions, |own| &own.range, &range)) {
            if mention.range.start >= range.end {
                break;
            }
            let tokens = sentence.tokens_in(&mention.range);
            if !mention.numbers_a_part
                && !tokens.is_empty()
                && parts[tokens.clone()].iter().all(|part| *part == Part::Typed)
            {
                let amount = Amount::typed(mention.text.clone(), tokens, &mention.number, index);
                numbers.push(Amount { is_in_code: mention.place.is_code(), ..amount });
            }
        }
        let texts: Vec<&str> = sentence.tokens.iter().map(|token| token.text.as_str()).collect();
        amounts(numbers, words, &texts, self.language)
    }

    fn comparisons(&self, sentence: &Sentence, words: &[&str]) -> Comparisons {
        self.language.map(|language| Comparisons::of(sentence, words, language, &self.labels)).unwrap_or_default()
    }

    fn row_places(&self, words: &[&str]) -> Vec<isize> {
        let is_there = |phrases: &Phrases| (0..words.len()).any(|at| phrases.at_start(&words[at..]).is_some());
        let lists = self.language.into_iter().flat_map(|language| &language.row_places);
        lists.filter(|(phrases, _)| is_there(phrases)).map(|(_, place)| *place as isize).collect()
    }
}

/// The part of an id that stands for the sentence's words.
pub fn wording_of(id: &str) -> &str {
    id.split('.').next().unwrap_or(id)
}

fn start_of(span: &Span) -> (&str, usize) {
    (span.source().name(), span.range().start)
}

/// The numbers that tags printed within these bytes, each under a name of its own. Their `tokens` are left empty.
pub fn numbers_in<'a>(document: &'a Document, range: &Range<usize>) -> Vec<Placeholder<'a>> {
    let mut repeats: IndexMap<String, usize> = IndexMap::default();
    let mut placeholders = Vec::new();
    for printed in document.values[values_in(document, range)].iter().take(MOST_NUMBERS) {
        let Value::Number(number) = printed.value else { continue };
        let tag = tag_of(printed);
        let count = repeats.entry(tag.clone()).or_default();
        *count += 1;
        let tag = if *count == 1 { tag } else { format!("{tag} #{count}") };
        placeholders.push(Placeholder { tag, printed, number: Rounded::new(number.to_f64()), tokens: 0..0 });
    }
    placeholders
}

fn values_in(document: &Document, range: &Range<usize>) -> Range<usize> {
    let first = ending_after(&document.values, |value| &value.range, range);
    first..document.values.partition_point(|value| value.range.start < range.end).max(first)
}

fn tag_of(value: &PrintedValue) -> String {
    inside_of_tag(value.span.text()).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The innermost block that holds this byte.
pub fn block_at(document: &Document, offset: usize) -> Option<&ProseBlock> {
    const MOST_NESTED: usize = 64;
    let begun = &document.blocks[..document.blocks.partition_point(|block| block.range.start <= offset)];
    begun.iter().rev().take(MOST_NESTED).find(|block| block.range.contains(&offset))
}

/// The index of the first item that ends after `range` starts. The items are in order and don't overlap.
fn ending_after<T>(items: &[T], range_of: impl Fn(&T) -> &Range<usize>, range: &Range<usize>) -> usize {
    items.partition_point(|item| range_of(item).end <= range.start)
}

fn touches(ranges: &[Range<usize>], range: &Range<usize>) -> bool {
    ranges.get(ending_after(ranges, |own| own, range)).is_some_and(|next| next.start < range.end.max(range.start + 1))
}

/// In order, and without those that lie within another.
fn outermost(ranges: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = ranges.collect();
    ranges.sort_by_key(|range| (range.start, std::cmp::Reverse(range.end)));
    ranges.dedup_by(|later, earlier| later.end <= earlier.end);
    ranges
}
