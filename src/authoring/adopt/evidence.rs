//! How sure we are that a typed number is a given one, once the whole lesson has been read.
//!
//! The words around a number are often too few, above all where the program's are in another language. But a lesson
//! that is adopted is about its program, so the numbers that are sure speak for those around them.

use std::ops::Range;
use std::rc::Rc;

use crate::maps::{HashMap, HashSet};
use crate::statements::{
    Amount, AmountForm, Choice, Hedge, Kind, Mention, Phrase, Prose, TypedIn, is_conventional, is_year, surplus,
};

/// No words can make up for this.
pub const NEVER: f64 = f64::NEG_INFINITY;
/// The text that introduces a program's settings ends within so many bytes of its listing.
const INTRODUCTION: usize = 2000;
/// A sentence that speaks of an earlier lesson says so within so many bytes of its number.
const REFERENCE: usize = 300;
/// The starts of words, without their accents.
const LESSON_WORDS: &str = "lesson chapter episode part time ders bolum lektion kapitel";
const DIFFERENCE_WORDS: &str = "differ differs difference gap apart fark farkı farkla unterschied";
const EARLIER_WORDS: &str = "previous earlier last first onceki gecen ilk vorig vorherig letzt erst";

/// An old lesson as it is read.
pub struct Reading<'a> {
    pub text: &'a str,
    pub prose: &'a Prose,
    /// For each mention.
    pub amounts: &'a [Option<Amount>],
    /// Where its listings and outputs are, in order.
    pub blocks: &'a [Range<usize>],
}

/// Whose numbers the choices are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The lesson's own programs'.
    Programs,
    /// Those of an experiment that the project has already.
    Experiment,
    /// With its place among the earlier lessons.
    Lesson(usize),
}

/// For each choice of each mention, the evidence beyond what is needed.
pub fn weigh(
    reading: &Reading<'_>,
    choices: &[Vec<Choice<'_>>],
    candidate_count: usize,
    owner: Owner,
) -> Vec<Vec<f64>> {
    let mentions = &reading.prose.mentions;
    let unsigned = mentions.iter().filter(|mention| !mention.number.percent);
    let unsigned: HashSet<u64> = unsigned.map(|mention| mention.number.quantity().to_bits()).collect();
    let mut evidence: Vec<Vec<f64>> = Vec::new();
    for (index, own) in choices.iter().enumerate() {
        let is_out = |choice: &Choice<'_>| {
            is_ruled_out(reading, index, choice, owner)
                || is_too_exact(reading, index, choice, own)
                || is_no_percent(&mentions[index], choice, &unsigned)
        };
        let alone = |choice| if is_out(choice) { NEVER } else { surplus(&mentions[index], choice, candidate_count) };
        evidence.push(own.iter().map(alone).collect());
    }
    if owner == Owner::Experiment {
        return evidence;
    }
    let alone = evidence.clone();
    let named = Sure::among(reading.prose, choices, &alone);
    // Those that the first round makes sure speak in the second.
    for _ in 0..2 {
        let sure = Sure::among(reading.prose, choices, &evidence);
        for (index, own) in choices.iter().enumerate() {
            for (place, choice) in own.iter().enumerate() {
                if !named.has_other_use_of(reading.prose, &mentions[index], choice) {
                    evidence[index][place] = alone[index][place] + sure.support(reading, index, (choice, own), owner);
                }
            }
        }
    }
    evidence
}

fn is_ruled_out(reading: &Reading<'_>, index: usize, choice: &Choice<'_>, owner: Owner) -> bool {
    let (mention, is_exact) = (&reading.prose.mentions[index], choice.found.is_exact);
    let typed = &mention.number;
    let is_quotable = typed.significant_digits() >= 3 || refers_back(reading.text, mention);
    if matches!(owner, Owner::Lesson(_)) && !is_quotable {
        return true;
    }
    // Above the first listing, a short number describes the set-up, and no result is known yet.
    let is_above = reading.blocks.first().is_some_and(|first| mention.range.end <= first.start);
    let column = &choice.found.candidate.column;
    let is_result = owner == Owner::Programs && column.kind == Kind::Printed && !column.is_axis;
    if is_above && is_result && !typed.percent && typed.significant_digits() < 3 && typed.quantity() < 100.0 {
        return true;
    }
    // A row is found by its key, so "the second counter" could never print anything else.
    if column.is_axis && column.kind == Kind::Printed && typed.in_words {
        return true;
    }
    // Authors change a seed often, and speak of it only by name.
    if column.kind == Kind::Param && column.names.iter().any(Phrase::names_a_seed) && !choice.is_named() {
        return true;
    }
    // In "they differ by just 20", the 20 is worked out, whichever setting equals it.
    if (column.kind == Kind::Param || column.is_axis) && is_a_difference(reading.text, mention) {
        return true;
    }
    // "We measured 80.4%, and theory says 80%" has two numbers, and only one of them is the cell.
    let is_beside_itself = |other: &Mention| {
        let sentence_of = |own: &Mention| reading.prose.tokens[own.token].sentence;
        let between = reading.text.get(other.range.end..mention.range.start).unwrap_or_default();
        sentence_of(other) == sentence_of(mention)
            && between.split_whitespace().skip(1).any(|word| word.starts_with(char::is_alphabetic))
            && other.number.percent == typed.percent
            && other.number.decimals > typed.decimals
            && other.number.quantity() == choice.found.candidate.number.to_f64()
    };
    if reading.prose.mentions[..index].last().is_some_and(is_beside_itself) {
        return true;
    }
    match &reading.amounts[index] {
        // "One" is an article or a pronoun far more often than a count, and "one in four" is one amount.
        None => typed.in_words,
        // "Under 2%" is a bound that the author chose, and no rounding of 2.11.
        Some(Amount { hedge: Hedge::Above | Hedge::Below, form, .. }) => {
            let is_equal = is_exact || choice.found.candidate.number.to_f64() * 100.0 == typed.quantity();
            let is_unnamed_param = column.kind == Kind::Param && !choice.is_named_closely();
            !is_equal || *form == AmountForm::Multiple || (typed.percent && is_unnamed_param)
        }
        // "About 16 percent" is worked out, and a constant of 16 equals it by chance.
        Some(Amount { hedge: Hedge::About, form: AmountForm::Percent, .. })
            if choice.found.candidate.column.kind == Kind::Param && choice.found.is_rescaled =>
        {
            true
        }
        Some(_) => typed.in_words && !is_exact && choice.found.candidate.column.kind == Kind::Printed,
    }
}

/// A program prints 13.7 with no sign, and the lesson has both "13.7 minutes" and "13.7%". Only the first is that number.
fn is_no_percent(mention: &Mention, choice: &Choice<'_>, unsigned: &HashSet<u64>) -> bool {
    let column = &choice.found.candidate.column;
    let lacks_sign = column.kind == Kind::Printed && choice.found.is_rescaled && !column.has_percent_sign;
    mention.number.percent && lacks_sign && unsigned.contains(&mention.number.quantity().to_bits())
}

/// Who writes "about 71" has 71.23 in mind, if there is both that and a 71.
fn is_too_exact(reading: &Reading<'_>, index: usize, choice: &Choice<'_>, all: &[Choice<'_>]) -> bool {
    let typed = &reading.prose.mentions[index].number;
    let is_rough = reading.amounts[index].as_ref().is_some_and(|amount| amount.hedge == Hedge::About);
    is_rough && !typed.percent && choice.found.is_exact && all.iter().any(|other| !other.found.is_exact)
}

fn is_a_difference(text: &str, mention: &Mention) -> bool {
    const NEAR: usize = 3;
    let before = text[..mention.range.start].split_whitespace().rev().take(NEAR);
    let after = text[mention.range.end..].split_whitespace().take(NEAR - 1);
    before.chain(after).any(|word| DIFFERENCE_WORDS.split(' ').any(|own| word.trim_matches([',', '.']) == own))
}

fn refers_back(text: &str, mention: &Mention) -> bool {
    let before = &text[text.floor_char_boundary(mention.range.start.saturating_sub(REFERENCE))..mention.range.start];
    let after = &text[mention.range.start..text.floor_char_boundary(mention.range.start + REFERENCE / 3)];
    let near = [before.rsplit("\n\n").next(), after.split("\n\n").next()].map(Option::unwrap_or_default).concat();
    let words: Vec<String> = near.split_whitespace().flat_map(|word| Phrase::new(word).words).collect();
    let is_among = |word: &str, list: &str| list.split(' ').any(|start| word.starts_with(start));
    near.contains(".md")
        || words.windows(2).any(|pair| is_among(&pair[0], EARLIER_WORDS) && is_among(&pair[1], LESSON_WORDS))
}

/// What the numbers that are sure have in common with others.
#[derive(Default)]
struct Sure {
    paragraphs: HashSet<usize>,
    sections: HashSet<*const Phrase>,
    /// The start of the word after each, with the columns that it follows.
    units: HashMap<String, HashSet<usize>>,
    /// Each one's sentence and column.
    columns_in_sentences: HashSet<(usize, usize)>,
    /// Each one's column and row.
    cells: HashSet<(usize, Option<usize>)>,
}

fn unit_of(prose: &Prose, mention: &Mention) -> Option<String> {
    Some(prose.unit_of(mention)?.chars().take(4).collect())
}

impl Sure {
    fn among(prose: &Prose, choices: &[Vec<Choice<'_>>], evidence: &[Vec<f64>]) -> Self {
        let mut sure = Self::default();
        for ((mention, choices), evidence) in prose.mentions.iter().zip(choices).zip(evidence) {
            let best = choices.iter().zip(evidence).find(|(_, evidence)| **evidence > NEVER);
            let Some((best, _)) = best.filter(|(_, evidence)| **evidence >= 0.0) else { continue };
            let candidate = &best.found.candidate;
            sure.paragraphs.insert(prose.tokens[mention.token].block);
            sure.sections.insert(Rc::as_ptr(&mention.section));
            if let Some(unit) = unit_of(prose, mention) {
                sure.units.entry(unit).or_default().insert(candidate.column.id);
            }
            sure.columns_in_sentences.insert((prose.tokens[mention.token].sentence, candidate.column.id));
            sure.cells.insert((candidate.column.id, candidate.row_id));
        }
        sure
    }

    /// A short number may be a param that nothing names, since each is introduced somewhere. But once the lesson has
    /// named that param, another number that equals it needs its name or its unit: "10 requests" isn't "ten minutes".
    fn has_other_use_of(&self, prose: &Prose, mention: &Mention, choice: &Choice<'_>) -> bool {
        let (typed, candidate) = (&mention.number, &choice.found.candidate);
        let is_short = typed.quantity() < 100.0 && typed.decimals == 0 && !typed.percent;
        let has_its_unit = unit_of(prose, mention)
            .and_then(|unit| self.units.get(&unit))
            .is_some_and(|own| own.contains(&candidate.column.id));
        candidate.column.kind == Kind::Param
            && is_short
            && self.cells.contains(&(candidate.column.id, candidate.row_id))
            && !has_its_unit
            && !choice.is_named()
    }

    /// In digits of evidence, for one of a mention's choices.
    fn support(
        &self,
        reading: &Reading<'_>,
        index: usize,
        (choice, all): (&Choice<'_>, &[Choice<'_>]),
        owner: Owner,
    ) -> f64 {
        let (prose, candidate) = (reading.prose, &choice.found.candidate);
        let (mention, column) = (&prose.mentions[index], &candidate.column);
        let (typed, size) = (&mention.number, mention.number.quantity().abs());
        let amount = reading.amounts[index].as_ref();
        let is_multiple = amount.is_some_and(|amount| amount.form == AmountForm::Multiple);
        let is_setting = column.kind == Kind::Param || column.is_axis;
        let is_level = is_conventional(mention) && !is_setting && !column.has_percent_sign;
        let is_other = mention.place == TypedIn::SourceCode || is_year(mention) || is_level;
        if is_multiple || is_other || (size <= 1.0 && typed.decimals == 0) {
            return 0.0;
        }
        let of_place = self.of_place(reading, mention, column.kind, owner);
        if amount.is_some_and(|amount| amount.hedge == Hedge::About) {
            // The text says that it is rounded, so that is no reason for doubt.
            return if !choice.found.is_exact && typed.significant_digits() >= 2 && of_place > 0.0 { 1.0 } else { 0.0 };
        }
        let is_share = typed.percent && candidate.number.to_f64() * 100.0 == typed.quantity();
        if !choice.found.is_exact && !is_share {
            // Such as 0.71 for 0.7109.
            return if typed.significant_digits() >= 2 && typed.decimals > 0 { of_place } else { 0.0 };
        }

        let columns_of_unit = unit_of(prose, mention).and_then(|unit| self.units.get(&unit));
        let is_in_one_column =
            all.iter().all(|other| !other.found.is_exact || other.found.candidate.column.id == column.id);
        // Small numbers count the things of the text itself, above all in words, and are in every table too.
        let of_size = match size {
            _ if typed.decimals > 0 || size >= 100.0 => 2.0,
            7.0.. if column.kind == Kind::Param => 2.0,
            _ if size > 12.0 && !typed.in_words => 1.5,
            3.0.. if !typed.in_words && columns_of_unit.is_some() && is_in_one_column => 3.0,
            3.0.. if !typed.in_words => 1.0,
            _ => 0.0,
        };
        let has_unit = columns_of_unit.is_some_and(|columns| columns.contains(&column.id));
        let of_unit = if has_unit && size > if is_setting { 3.0 } else { 12.0 } { 2.5 } else { 0.0 };
        let of_row = if column.is_axis && choice.row_support >= 0.4 && size > 3.0 { 1.0 } else { 0.0 };
        let of_repeat = if size > 12.0 && self.cells.contains(&(column.id, candidate.row_id)) { 0.5 } else { 0.0 };
        // As in "12 for LRU, 31 for LFU and 4 for random".
        let is_listed = self.columns_in_sentences.contains(&(prose.tokens[mention.token].sentence, column.id));
        let of_list = if is_listed && !typed.in_words && !self.cells.contains(&(column.id, candidate.row_id)) {
            2.0
        } else {
            0.0
        };
        of_place * of_size + of_unit + of_row + of_repeat + of_list
    }

    /// From 0 to 1, how surely the text around a number is about the program.
    fn of_place(&self, reading: &Reading<'_>, mention: &Mention, kind: Kind, owner: Owner) -> f64 {
        let next_block = reading.blocks.get(reading.blocks.partition_point(|block| block.start < mention.range.start));
        let is_introduced =
            kind == Kind::Param && next_block.is_some_and(|block| block.start - mention.range.start < INTRODUCTION);
        let is_announced = if owner == Owner::Programs { is_introduced } else { refers_back(reading.text, mention) };
        // A summary repeats results, far from the others.
        let looks_measured =
            mention.number.quantity() >= 1000.0 || mention.number.percent || mention.number.decimals > 0;
        let is_summed_up = !self.cells.is_empty() && looks_measured;
        if is_announced || self.paragraphs.contains(&reading.prose.tokens[mention.token].block) {
            1.0
        } else if is_summed_up || self.sections.contains(&Rc::as_ptr(&mention.section)) {
            0.5
        } else {
            0.0
        }
    }
}
