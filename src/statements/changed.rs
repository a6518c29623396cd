//! The sentences, rows and lines of output whose numbers differ from those of an earlier copy of the lesson.

use std::collections::VecDeque;
use std::ops::Range;

use super::held::{Shift, block_at};
use super::markdown::{Passage, passages, passages_of};
use super::sentences::{Sentence, Shape, joined, sentences};
use crate::diagnostic::Span;
use crate::lesson::Document;
use crate::lesson::document::PrintedValue;
use crate::maps::{HashMap, HashSet};

/// How many old sentences may have been removed before one whose wording follows a number.
const MOST_SKIPPED: usize = 8;

pub struct Changed {
    /// Its bytes in the document's body.
    pub range: Range<usize>,
    pub span: Span,
    pub is_prose: bool,
    pub text: String,
    pub before: String,
    pub shifts: Vec<Shift>,
}

/// What stands between two spaces, such as `57.815'ten`.
struct Word {
    text: String,
    range: Range<usize>,
}

struct SpacedSentence {
    shape: Shape,
    words: Vec<Word>,
}

/// `earlier` is a whole Markdown file. A sentence that has been reworded since is left out.
pub fn changed(earlier: &str, document: &Document) -> Vec<Changed> {
    let (old, new) = (lines(&passages(earlier), &[]), lines_of(document));
    let mut values: Vec<&PrintedValue> = document.values_and_cells().collect();
    values.sort_by_key(|value| value.range.start);
    let value_in = |word: &Word| {
        let next = values.get(values.partition_point(|value| value.range.end <= word.range.start));
        next.copied().filter(|value| value.range.start < word.range.end)
    };

    let mut changed = Vec::new();
    for (new, old) in new.iter().zip(pair_up(&old, &new, &|word| value_in(word).is_some())) {
        let Some(old) = old else { continue };
        let range = new.words[0].range.start..new.words[new.words.len() - 1].range.end;
        let (mut shifts, mut span) = (Vec::new(), None);
        for (then, now) in aligned(&old.words, &new.words, &value_in) {
            let value = now.iter().find_map(value_in);
            let [then, now] = [then, now].map(|words| bare(&text_of(words)).to_owned());
            // In a sentence that was reworded a little, a number may stand where a word stood.
            let replaces_word = has_digit(&now) && !has_digit(&then) && then.contains(char::is_alphabetic);
            if then != now && (value.is_some() || has_digit(&now)) && !replaces_word {
                span = span.or(value.map(|value| &value.span));
                shifts.push(Shift { label: value.map(PrintedValue::description).unwrap_or_default(), then, now });
            }
        }
        if shifts.is_empty() {
            continue;
        }
        let output = || document.outputs.iter().find(|output| output.range.contains(&range.start));
        let around =
            || output().map(|output| &output.span).or(block_at(document, range.start).map(|block| &block.span));
        if let Some(span) = span.or_else(around) {
            let (text, before) = (text_of(&new.words), text_of(&old.words));
            changed.push(Changed {
                range,
                span: span.clone(),
                is_prose: matches!(new.shape, Shape::Prose | Shape::Heading),
                text,
                before,
                shifts,
            });
        }
    }
    changed
}

/// The old and the new words in pairs, with the words of one value together. Where their counts differ, as for "eight"
/// and "twenty one", what lies between the common start and the common end is paired by its digits, or else as a whole.
fn aligned<'a, 'v>(
    old: &'a [Word],
    new: &'a [Word],
    value_in: &dyn Fn(&Word) -> Option<&'v PrintedValue>,
) -> Vec<(&'a [Word], &'a [Word])> {
    let is_same = |(a, b): &(&Word, &Word)| a.text == b.text;
    if old.len() != new.len() {
        let start = old.iter().zip(new).take_while(is_same).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
        let (old, new) = (&old[start..old.len() - end], &new[start..new.len() - end]);
        let numbers = |words: &'a [Word]| Vec::from_iter(words.chunks(1).filter(|word| has_digit(&word[0].text)));
        let (then, now) = (numbers(old), numbers(new));
        return if then.is_empty() || then.len() != now.len() {
            vec![(old, new)]
        } else {
            then.into_iter().zip(now).collect()
        };
    }
    let (mut pairs, mut start) = (Vec::new(), 0);
    for run in new.chunk_by(|a, b| value_in(a).zip(value_in(b)).is_some_and(|(a, b)| a.range == b.range)) {
        pairs.push((&old[start..start + run.len()], run));
        start += run.len();
    }
    pairs
}

/// The text of some bytes of a document's body, as a reader sees it.
pub fn texts_in(document: &Document, ranges: &[Range<usize>]) -> Vec<String> {
    let words: Vec<Word> = lines_of(document).into_iter().flat_map(|line| line.words).collect();
    let text = |range: &Range<usize>| {
        let rest = &words[words.partition_point(|word| word.range.end <= range.start)..];
        text_of(rest.iter().take_while(|word| word.range.start < range.end))
    };
    ranges.iter().map(text).collect()
}

/// Without the marks of its false claims.
fn lines_of(document: &Document) -> Vec<SpacedSentence> {
    let mut marks: Vec<&Range<usize>> = document.guards.iter().flat_map(|guard| &guard.marks).collect();
    marks.sort_by_key(|mark| mark.start);
    lines(&passages_of(document.tree(), 0), &marks)
}

fn lines(passages: &[Passage], left_out: &[&Range<usize>]) -> Vec<SpacedSentence> {
    let line = |mut sentence: Sentence| {
        sentence.tokens.retain(|token| {
            let next = left_out.get(left_out.partition_point(|range| range.end <= token.range.start));
            next.is_none_or(|range| range.start > token.range.start)
        });
        let words = sentence.tokens.chunk_by(|_, next| !next.follows_space);
        let words =
            words.map(|run| Word { text: joined(run), range: run[0].range.start..run[run.len() - 1].range.end });
        SpacedSentence { shape: sentence.shape, words: words.collect() }
    };
    sentences(passages).into_iter().map(line).filter(|line| !line.words.is_empty()).collect()
}

/// For each new line, the old one that differs from it in nothing but numbers.
fn pair_up<'a>(
    old: &'a [SpacedSentence],
    new: &[SpacedSentence],
    is_value: &dyn Fn(&Word) -> bool,
) -> Vec<Option<&'a SpacedSentence>> {
    let mut by_wording: HashMap<String, VecDeque<usize>> = HashMap::default();
    for (place, line) in old.iter().enumerate() {
        by_wording.entry(wording(line)).or_default().push_back(place);
    }
    let mut places: Vec<Option<usize>> =
        new.iter().map(|line| by_wording.get_mut(&wording(line))?.pop_front()).collect();

    // A value in words, or a plural, changes the wording. Such a line is looked for after the one before it.
    let mut is_taken = vec![false; old.len()];
    places.iter().flatten().for_each(|place| is_taken[*place] = true);
    let mut next = 0;
    for (line, place) in new.iter().zip(&mut places) {
        let fits = |other: &SpacedSentence| {
            let known: HashSet<&str> = other.words.iter().map(|word| word.text.as_str()).collect();
            let typed: Vec<&Word> =
                line.words.iter().filter(|word| !has_digit(&word.text) && !is_value(word)).collect();
            let reworded = typed.iter().filter(|word| !known.contains(word.text.as_str())).count();
            let has_its_length = other.words.len() == line.words.len()
                || (reworded == 0 && typed.len() < line.words.len() && other.words.len() <= 2 * line.words.len());
            other.shape == line.shape && has_its_length && reworded * 4 <= line.words.len()
        };
        let mut ahead = (next..old.len()).take(MOST_SKIPPED).take_while(|at| !is_taken[*at]);
        if place.is_none()
            && let Some(found) = ahead.find(|at| fits(&old[*at]))
        {
            (*place, is_taken[found]) = (Some(found), true);
        }
        next = place.map_or(next, |place| place + 1);
    }
    places.into_iter().map(|place| Some(&old[place?])).collect()
}

/// Without its numbers. A row keeps the first, which tells it from the other rows.
fn wording(line: &SpacedSentence) -> String {
    let is_kept = |place: usize, word: &Word| {
        !has_digit(&word.text) || (place == 0 && matches!(line.shape, Shape::Row | Shape::OutputLine))
    };
    let words = line.words.iter().enumerate().map(|(place, word)| if is_kept(place, word) { &word.text } else { "#" });
    words.collect::<Vec<_>>().join(" ")
}

fn text_of<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    words.into_iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

/// A number without its suffix and the marks around it.
fn bare(word: &str) -> &str {
    let stem = word.rsplit_once(['\'', '’']).filter(|(_, suffix)| !has_digit(suffix)).map_or(word, |(stem, _)| stem);
    stem.trim_matches(|c| ".,;:!?()\"“”„`".contains(c))
}
