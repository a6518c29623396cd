//! Which of the candidates that equal a typed number its author most likely meant.
//!
//! Each is first scored by the words around the number. Then the numbers help each other: those of one sentence tend
//! to come from one row, and those that are followed by the same word from one column.

use std::rc::Rc;

use super::candidates::{Column, Kind};
use super::context::{Context, Fit, Nearness, neighbours};
use super::matching::{InColumn, Match, Matches};
use super::phrase::Phrase;
use super::prose::{Mention, Prose, TypedIn};
use crate::maps::{HashMap, HashSet};

// These bound the work for one number, whatever the size of the grid.
const MOST_COLUMNS: usize = 48;
const MOST_ROWS_OF_COLUMN: usize = 16;
const MOST_NEIGHBOURS: usize = 16;
const MOST_LEAPS: usize = 64;
/// How many choices are kept for each number.
const MOST_CHOICES: usize = 12;

/// A candidate for one mention, with what speaks for it.
#[derive(Clone)]
pub struct Choice<'m> {
    pub found: &'m Match<'m>,
    pub score: f64,
    pub column: Fit,
    pub row: Fit,
    pub title: Fit,
    /// Whether a sentence that means it would have to say which row.
    pub needs_row: bool,
    /// How strongly the numbers around it point to its row: 1 for a sure one in the same clause.
    pub row_support: f64,
}

impl Choice<'_> {
    /// Whether the typed number's sentence has a word of this one's name.
    pub fn is_named(&self) -> bool {
        self.column.nearest >= Nearness::Sentence
    }

    /// Whether the typed number's own clause has one.
    pub fn is_named_closely(&self) -> bool {
        self.column.nearest >= Nearness::Clause
    }

    pub fn is_named_better_than(&self, other: &Self) -> bool {
        self.is_named_closely() && self.column.nearest > other.column.nearest
    }
}

/// What a number's own words say of it, for its neighbours to use.
struct Opinion<'m> {
    /// The rows that it likely comes from, each with its probability.
    rows: Vec<(usize, f64)>,
    column: Option<&'m InColumn<'m>>,
}

/// For each mention, its choices from the likeliest on.
pub fn rank<'m>(prose: &Prose, matches: &'m Matches<'m>) -> Vec<Vec<Choice<'m>>> {
    let mut ranker =
        Ranker { prose, matches, spellings_by_unit: spellings_by_unit(prose, matches), readings: HashMap::default() };
    let mut opinions = Vec::new();
    let mut readings: HashMap<usize, Vec<(usize, f64)>> = HashMap::default();
    for mention in 0..prose.mentions.len() {
        let choices = ranker.choices(mention, &[]);
        if let Some(best) = choices.first() {
            let (id, votes) = (best.found.candidate.column.id, readings.entry(matches.spelling(mention)).or_default());
            add_to(votes, id, best.column.score);
        }
        let column = ranker.likeliest_column(mention, &choices);
        opinions.push(Opinion { rows: ranker.likely_rows(mention, &choices), column });
    }
    ranker.readings = readings;
    let mut ranked = Vec::new();
    for mention in 0..prose.mentions.len() {
        let mut choices = ranker.choices(mention, &ranker.pointed_rows(mention, &opinions));
        choices.truncate(MOST_CHOICES);
        choices.shrink_to_fit();
        ranked.push(choices);
    }
    ranked
}

fn add_to(weights: &mut Vec<(usize, f64)>, id: usize, weight: f64) {
    match weights.iter_mut().find(|(known, _)| *known == id) {
        Some((_, sum)) => *sum += weight,
        None => weights.push((id, weight)),
    }
}

fn weight_of(weights: &[(usize, f64)], id: usize) -> f64 {
    weights.iter().find(|(known, _)| *known == id).map_or(0.0, |(_, weight)| *weight)
}

/// The first letters of a word, which its endings leave alone.
fn stem(word: &str) -> String {
    word.chars().take(4).collect()
}

/// For the stem of each word that follows numbers, and each column: the different numbers that it has for the word.
type SpellingsByUnit = HashMap<(String, usize), HashSet<usize>>;

fn spellings_by_unit(prose: &Prose, matches: &Matches<'_>) -> SpellingsByUnit {
    let mut spellings_by_unit = SpellingsByUnit::default();
    for (index, mention) in prose.mentions.iter().enumerate() {
        let Some(unit) = prose.unit_of(mention).filter(|_| !is_small(mention)) else { continue };
        for column in matches.of(index).iter().take(MOST_COLUMNS) {
            spellings_by_unit
                .entry((stem(unit), column[0].candidate.column.id))
                .or_default()
                .insert(matches.spelling(index));
        }
    }
    spellings_by_unit
}

/// Such a number is everywhere, and so says nothing about its neighbours.
fn is_small(mention: &Mention) -> bool {
    mention.number.decimals == 0 && !mention.number.percent && mention.number.quantity().abs() < 10.0
}

struct Ranker<'p, 'm> {
    prose: &'p Prose,
    matches: &'m Matches<'m>,
    spellings_by_unit: SpellingsByUnit,
    /// For each spelling of a number, how well the words at its other places speak for each column.
    readings: HashMap<usize, Vec<(usize, f64)>>,
}

impl<'m> Ranker<'_, 'm> {
    /// `pointed` holds the rows that the numbers around it point to, and how strongly.
    fn choices(&self, index: usize, pointed: &[(usize, f64)]) -> Vec<Choice<'m>> {
        let (mention, columns) = (&self.prose.mentions[index], self.matches.of(index));
        if columns.is_empty() {
            return Vec::new();
        }
        let context = Context::of(self.prose, mention);
        let mut choices = Vec::new();
        for in_column in columns.iter().take(MOST_COLUMNS) {
            let column = &in_column[0].candidate.column;
            let (column_fit, title) = (context.best_fit(&column.names, &[]), context.fit(&column.title));
            let (prior, title_weight) = (self.prior(index, column), if column.is_repeated { 1.0 } else { 0.4 });
            for found in shortlist(in_column, pointed) {
                let row_id = found.candidate.row_id;
                let names = row_id.map_or(&[][..], |row_id| &self.matches.rows.names[row_id]);
                let mut choice = Choice {
                    found,
                    score: prior + title_weight * title.score + if found.is_exact { 1.0 } else { 0.0 },
                    column: column_fit,
                    row: Fit::default(),
                    title,
                    // A number that every row has belongs to none of them.
                    needs_row: in_column.len() < column.length || column.kind == Kind::Field,
                    row_support: row_id.map_or(0.0, |row_id| weight_of(pointed, row_id)),
                };
                choice.score += weigh_row(&mut choice, names, &context, mention);
                choice.score += 2.0 * choice.column.score;
                choices.push(choice);
            }
        }
        choices.sort_by(|a, b| b.score.total_cmp(&a.score));
        choices
    }

    /// What speaks for a column before its words are read.
    fn prior(&self, index: usize, column: &Column) -> f64 {
        let mention = &self.prose.mentions[index];
        let of_kind = match column.kind {
            // The author named these in order to print them, and they have no row to speak for them.
            Kind::Value | Kind::Param if !mention.place.is_row() => 0.7,
            Kind::Value | Kind::Param => 0.2,
            Kind::Printed => 0.3,
            Kind::Field => 0.1,
            Kind::Cell => 0.0,
            Kind::Table => -0.1,
        };
        let is_round = mention.number.significant_digits() <= 2 && mention.number.quantity() >= 100.0;
        let as_setting = match mention.place {
            TypedIn::Cell { is_first: true } if column.is_axis => 0.5,
            _ if is_round && !column.is_measured && column.kind != Kind::Printed => 0.3,
            _ => 0.0,
        };
        let spellings =
            self.prose.unit_of(mention).and_then(|unit| self.spellings_by_unit.get(&(stem(unit), column.id)));
        let other_numbers = spellings.map_or(0, |numbers| numbers.len().saturating_sub(1).min(2));
        let votes = self.readings.get(&self.matches.spelling(index)).filter(|_| !mention.place.is_row());
        let elsewhere = votes.map_or(0.0, |votes| weight_of(votes, column.id).min(1.0));
        of_kind + as_setting + 0.2 * other_numbers as f64 + 0.3 * elsewhere
    }

    fn likely_rows(&self, index: usize, choices: &[Choice<'_>]) -> Vec<(usize, f64)> {
        let mention = &self.prose.mentions[index];
        let Some(best) = choices.first().filter(|_| !is_small(mention) || mention.place.is_row()) else {
            return Vec::new();
        };
        // One row may have the number in several columns, and counts by the best of them.
        let mut rows: Vec<(usize, f64)> = Vec::new();
        let mut total = 0.0;
        for choice in choices {
            let odds = libm::exp(2.0 * (choice.score - best.score));
            match choice.found.candidate.row_id {
                Some(row_id) if rows.iter().any(|(known, _)| *known == row_id) => continue,
                Some(row_id) if rows.len() < MOST_ROWS_OF_COLUMN => rows.push((row_id, odds)),
                _ => {}
            }
            total += odds;
        }
        rows.into_iter().map(|(row_id, odds)| (row_id, odds / total)).collect()
    }

    fn pointed_rows(&self, index: usize, opinions: &[Opinion<'m>]) -> Vec<(usize, f64)> {
        let mention = &self.prose.mentions[index];
        let mut others: Vec<(usize, Nearness)> = neighbours(self.prose, mention).collect();
        others.sort_by_key(|(other, _)| other.abs_diff(index));
        others.truncate(MOST_NEIGHBOURS);
        let mut pointed = Vec::new();
        for &(other, nearness) in &others {
            let weight = match nearness {
                _ if self.matches.spelling(other) == self.matches.spelling(index) && !mention.place.is_row() => 0.0,
                Nearness::Clause => 1.0,
                Nearness::Sentence => 0.5,
                _ => 0.15,
            };
            for (row_id, probability) in &opinions[other].rows {
                add_to(&mut pointed, *row_id, weight * probability);
            }
        }
        if mention.place.is_row() {
            let members = others.iter().map(|(other, _)| *other).chain([index]);
            let columns = members.filter_map(|member| opinions[member].column);
            if let Some(row_id) = self.row_of_all(mention, columns.collect()) {
                add_to(&mut pointed, row_id, 1.0);
            }
        }
        let most = if mention.place.is_row() { 3.0 } else { 1.2 };
        pointed.into_iter().map(|(row_id, strength)| (row_id, strength.min(most))).collect()
    }

    /// Of the columns that have several rows, and so a say in which row is meant.
    fn likeliest_column(&self, index: usize, choices: &[Choice<'m>]) -> Option<&'m InColumn<'m>> {
        let best = choices.iter().find(|choice| choice.found.candidate.column.length > 1)?;
        let id = best.found.candidate.column.id;
        self.matches.of(index).iter().find(|in_column| in_column[0].candidate.column.id == id)
    }

    /// The first row that has every number and name of a table's row, if a few leaps find one.
    fn row_of_all(&self, mention: &Mention, columns: Vec<&InColumn<'_>>) -> Option<usize> {
        let names = self.prose.row_names.get(&self.prose.tokens[mention.token].block).into_iter().flatten();
        let named: Vec<&Vec<usize>> = names.filter_map(|name| self.matches.rows.by_name.get(name)).collect();
        if columns.len() + named.len() < 2 {
            return None;
        }
        let mut row_id = 0;
        for _ in 0..MOST_LEAPS {
            let before = row_id;
            for in_column in &columns {
                row_id = from_row(in_column, row_id).first()?.candidate.row_id?;
            }
            for rows in &named {
                row_id = *rows.get(rows.partition_point(|other| *other < row_id))?;
            }
            if row_id == before {
                return Some(row_id);
            }
        }
        None
    }
}

/// The score of a choice's row, which has these names. Notes how they fit, and takes their words from the column.
fn weigh_row(choice: &mut Choice<'_>, names: &[Rc<Phrase>], context: &Context<'_>, mention: &Mention) -> f64 {
    let (mut by_words, mut by_heading, mut is_named) = (0.0, 0.0, false);
    for name in names {
        let fit = context.fit(name);
        by_words += fit.score;
        is_named |= fit.farthest >= Nearness::Paragraph;
        if fit.score > choice.row.score {
            choice.row = fit;
        }
        let column_names = &choice.found.candidate.column.names;
        let shares_word = column_names.iter().any(|own| {
            let shared = own.words.iter().filter(|word| name.words.contains(word)).count();
            0 < shared && shared < own.words.len()
        });
        if shares_word && fit.nearest >= Nearness::Sentence && mention.column.is_none() {
            choice.column = context.best_fit(column_names, &name.words);
        }
        // A table may have a column for each row of the grid, and then its other cells point elsewhere.
        if !name.is_empty() && mention.column.as_ref().is_some_and(|heading| heading.words.ends_with(&name.words)) {
            by_heading = 5.0;
        }
    }
    let is_unsupported = choice.needs_row && !is_named && choice.row_support < 0.4;
    let score =
        1.5 * by_words.min(1.5) + 1.5 * choice.row_support + by_heading - if is_unsupported { 0.5 } else { 0.0 };
    // If every row has the number, the row only breaks the tie among them.
    if choice.needs_row || mention.place.is_row() { score } else { score / 3.0 }
}

fn from_row<'m, 'a>(in_column: &'m [Match<'a>], row_id: usize) -> &'m [Match<'a>] {
    &in_column[in_column.partition_point(|found| found.candidate.row_id < Some(row_id))..]
}

/// A column's first few matches, and any later one in a row that is pointed to.
fn shortlist<'m>(in_column: &'m [Match<'m>], pointed: &[(usize, f64)]) -> Vec<&'m Match<'m>> {
    let (first, later) = in_column.split_at(in_column.len().min(MOST_ROWS_OF_COLUMN));
    let mut shortlist: Vec<&Match<'_>> = first.iter().collect();
    for (row_id, _) in pointed {
        shortlist.extend(from_row(later, *row_id).first().filter(|found| found.candidate.row_id == Some(*row_id)));
    }
    shortlist
}
