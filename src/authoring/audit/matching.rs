//! Which candidates equal each typed number, and which of them the author most likely meant.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::candidates::{Candidate, Walk};
use super::prose::{Mention, Prose};
use crate::expr::Number;
use crate::locale::TypedNumber;
use crate::results::Results;

const MOST_SUGGESTED: usize = 3;
// These bound the work for one table cell, whatever the size of the grid and of the table.
const MOST_CLUES: usize = 16;
const MOST_ROWS_TRIED: usize = 64;

#[derive(Clone)]
pub(super) struct Match<'a> {
    pub candidate: Candidate<'a>,
    /// Whether its placeholder prints the digits and the percent sign that were typed.
    pub is_exact: bool,
}

/// All that equals one typed number, wherever that stands.
#[derive(Default)]
struct Matches<'a> {
    /// The best first.
    ranked: Vec<Match<'a>>,
    /// The ids of their rows, ascending, and for each the place in `ranked`.
    row_ids: Vec<usize>,
    places: Vec<usize>,
    /// Those of the ids where it is an axis's value, and those where it is in a column with each label.
    axis_row_ids: Vec<usize>,
    row_ids_by_label: HashMap<String, Vec<usize>>,
}

/// One way to take a typed number.
struct Reading {
    value: f64,
    number: TypedNumber,
    /// Whether the percent sign was taken off or put on.
    is_rescaled: bool,
    /// Its index among the distinct numbers.
    spelling: usize,
}

pub(super) struct Matcher<'a> {
    prose: &'a Prose,
    /// For each mention, its index in `matches`.
    pub spellings: Vec<usize>,
    matches: Vec<Matches<'a>>,
    rows_by_word: HashMap<String, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    /// Looks each candidate up among the typed numbers, once for each precision that they have.
    pub fn new(prose: &'a Prose, results: &'a Results) -> Self {
        let mut known = HashMap::new();
        let mut by_precision: BTreeMap<(u8, bool, u8), Vec<Reading>> = BTreeMap::new();
        let spelling_of = |mention: &'a Mention| {
            let typed = &mention.number;
            let has_sign_in_heading = mention.cell.is_some_and(|(_, heading)| prose.headings[heading].contains('%'));
            let spelling = known.len();
            *known.entry((&mention.text, typed.percent, typed.scale, has_sign_in_heading)).or_insert_with(|| {
                for is_rescaled in [false].into_iter().chain((typed.percent || has_sign_in_heading).then_some(true)) {
                    let mut number = typed.clone();
                    number.percent ^= is_rescaled;
                    let readings = by_precision.entry((number.decimals, number.percent, number.scale)).or_default();
                    readings.push(Reading { value: number.value(), number, is_rescaled, spelling });
                }
                spelling
            })
        };
        let spellings = prose.mentions.iter().map(spelling_of).collect();
        let precisions: Vec<(f64, f64, Vec<Reading>)> = by_precision
            .into_iter()
            .map(|((decimals, percent, scale), mut readings)| {
                readings.sort_by(|a, b| a.value.total_cmp(&b.value));
                let factor = if percent { 100.0 } else { 1.0 } / libm::exp10(f64::from(scale));
                (factor, libm::exp10(-f64::from(decimals)), readings)
            })
            .collect();

        let mut found: Vec<Vec<Match<'a>>> = vec![Vec::new(); known.len()];
        let rows_by_word = Walk::all(results, |candidate| {
            for (factor, step, readings) in &precisions {
                // Floats only narrow the search. `shows` decides, by the rounding that lessons use.
                let shown = candidate.number.to_f64() * factor;
                let reach = 0.51 * step + shown.abs() * 1e-14;
                let near = &readings[readings.partition_point(|reading| reading.value < shown - reach)..];
                for reading in near.iter().take_while(|reading| reading.value <= shown + reach) {
                    found[reading.spelling].extend(reading.compare(&candidate));
                }
            }
        });
        Self { prose, spellings, matches: found.into_iter().map(Matches::new).collect(), rows_by_word }
    }

    /// Everything that equals a mention, the best first, whatever stands around it.
    pub fn all(&self, mention: usize) -> &[Match<'a>] {
        &self.matches[self.spellings[mention]].ranked
    }

    /// The rows that a table's cell points to. Its heading may name its column, and a table opens with a setting.
    fn likely_rows(&self, mention: usize) -> Option<&Vec<usize>> {
        let (matches, (row, heading)) = (&self.matches[self.spellings[mention]], self.prose.mentions[mention].cell?);
        let is_setting = self.prose.rows[row].mentions.start == mention && !matches.axis_row_ids.is_empty();
        let otherwise = if is_setting { &matches.axis_row_ids } else { &matches.row_ids };
        Some(matches.row_ids_by_label.get(&self.prose.headings[heading]).unwrap_or(otherwise))
    }

    /// The few best. In a table, those come first whose row has the most of the other cells.
    pub fn best(&self, mention: usize) -> Vec<&Match<'a>> {
        let own = &self.matches[self.spellings[mention]];
        let Some((row, heading)) = self.prose.mentions[mention].cell else {
            return own.ranked.iter().take(MOST_SUGGESTED).collect();
        };
        let (row, heading) = (&self.prose.rows[row], &self.prose.headings[heading]);
        let words = [heading].into_iter().chain(&row.words).filter_map(|word| self.rows_by_word.get(word));
        let numbers = row.mentions.clone().filter(|other| *other != mention);
        let numbers = numbers.filter_map(|other| self.likely_rows(other));
        let clues: Vec<&[usize]> =
            words.chain(numbers).take(MOST_CLUES).filter(|rows| !rows.is_empty()).map(Vec::as_slice).collect();

        let mut places: Vec<usize> = match first_in_all(self.likely_rows(mention).unwrap_or(&own.row_ids), &clues) {
            Some(row_id) => own.in_row(row_id).iter().copied().take(MOST_ROWS_TRIED).collect(),
            None => {
                let rarest = clues.iter().min_by_key(|rows| rows.len()).copied().unwrap_or_default();
                let hinted = rarest.iter().take(MOST_ROWS_TRIED).flat_map(|row_id| own.in_row(*row_id));
                hinted.copied().take(MOST_ROWS_TRIED).chain(0..own.ranked.len().min(MOST_ROWS_TRIED)).collect()
            }
        };
        places.extend(0..own.ranked.len().min(MOST_SUGGESTED));
        places.sort_by_cached_key(|place| {
            let Match { candidate, is_exact } = &own.ranked[*place];
            let has_row = |rows: &&&[usize]| candidate.row_id.is_some_and(|row_id| rows.binary_search(&row_id).is_ok());
            (Reverse(clues.iter().filter(has_row).count()), candidate.column.label != *heading, !is_exact, *place)
        });
        places.dedup();
        places.into_iter().take(MOST_SUGGESTED).map(|place| &own.ranked[place]).collect()
    }
}

impl Reading {
    fn compare<'a>(&self, candidate: &Candidate<'a>) -> Option<Match<'a>> {
        let (column, typed) = (&candidate.column, &self.number);
        // "20%" is no sign of a capacity of 20, but may be a value that the author multiplied by 100.
        let is_plausible = !self.is_rescaled || typed.percent || (column.is_computed && !column.format.percent);
        let shown_decimals = || match (column.format.decimals, candidate.number) {
            (Some(decimals), _) => usize::from(decimals),
            (None, Number::Float(float)) if !column.format.percent => {
                format!("{float:.4}").rsplit('.').next().unwrap_or_default().trim_end_matches('0').len()
            }
            _ => 0,
        };
        let has_same_digits = || match typed.scale {
            0 => shown_decimals() == usize::from(typed.decimals),
            _ => candidate.number.to_f64() == typed.quantity(),
        };
        (is_plausible && typed.shows(candidate.number)).then(|| Match {
            candidate: candidate.clone(),
            is_exact: !self.is_rescaled && column.format.percent == typed.percent && has_same_digits(),
        })
    }
}

impl<'a> Matches<'a> {
    fn new(mut ranked: Vec<Match<'a>>) -> Self {
        ranked.sort_by_key(|found| (!found.is_exact, found.candidate.column.kind));
        let mut by_row: Vec<(usize, usize)> =
            ranked.iter().enumerate().filter_map(|(place, found)| Some((found.candidate.row_id?, place))).collect();
        by_row.sort_unstable();
        let mut matches = Self::default();
        for (row_id, place) in by_row {
            let column = &ranked[place].candidate.column;
            matches.row_ids.push(row_id);
            matches.places.push(place);
            matches.axis_row_ids.extend(column.is_axis.then_some(row_id));
            matches.row_ids_by_label.entry(column.label.clone()).or_default().push(row_id);
        }
        Self { ranked, ..matches }
    }

    fn in_row(&self, row_id: usize) -> &[usize] {
        &self.places[self.row_ids.partition_point(|id| *id < row_id)..self.row_ids.partition_point(|id| *id <= row_id)]
    }
}

/// The first id that all these ascending lists have, if a few leaps find one.
fn first_in_all(own: &[usize], others: &[&[usize]]) -> Option<usize> {
    let mut id = 0;
    for _ in 0..MOST_ROWS_TRIED {
        let before = id;
        for list in [&own].into_iter().chain(others) {
            id = *list.get(list.partition_point(|other| *other < id))?;
        }
        if id == before {
            return Some(id);
        }
    }
    None
}
