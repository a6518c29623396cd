//! Which candidates equal each typed number, whatever stands around it.

use std::collections::BTreeMap;

use super::candidates::{Candidate, Given, Kind, Rows};
use super::printout::Printout;
use super::prose::{Mention, Prose};
use super::walk::walk;
use crate::expr::Number;
use crate::locale::TypedNumber;
use crate::maps::HashMap;
use crate::results::Results;

#[derive(Clone)]
pub struct Match<'a> {
    pub candidate: Candidate<'a>,
    /// Whether it is shown with the digits and the percent sign that were typed.
    pub is_exact: bool,
    /// Whether it is 92 where `92%` was typed, or 0.92 where `92` was typed under a heading with `%`.
    pub is_rescaled: bool,
}

/// The matches of one typed number in one column, by ascending row.
pub type InColumn<'a> = Vec<Match<'a>>;

pub struct Matches<'a> {
    /// For each mention, its index in `columns`. Numbers that are typed alike share one.
    spellings: Vec<usize>,
    columns: Vec<Vec<InColumn<'a>>>,
    pub rows: Rows,
    /// How many numbers there were to choose from.
    pub candidate_count: usize,
}

/// One way to take a typed number.
struct Reading {
    value: f64,
    number: TypedNumber,
    is_rescaled: bool,
    spelling: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Precision {
    decimals: u8,
    percent: bool,
    scale: u8,
}

/// The readings of one precision, by ascending value.
struct Sought {
    /// What a number is multiplied by to be shown so.
    factor: f64,
    /// The worth of the last digit.
    step: f64,
    readings: Vec<Reading>,
}

impl<'a> Matches<'a> {
    pub fn new(prose: &Prose, results: Option<&'a Results>, printouts: &'a [Printout<'a>]) -> Self {
        Self::among(prose, results, &[], printouts)
    }

    /// With what some programs were given, and what they printed.
    pub fn of_programs(prose: &Prose, given: &[Given], printouts: &'a [Printout<'a>]) -> Self {
        Self::among(prose, None, given, printouts)
    }

    /// Looks each candidate up among the typed numbers, once for each precision that they have.
    fn among(prose: &Prose, results: Option<&'a Results>, given: &[Given], printouts: &'a [Printout<'a>]) -> Self {
        let (spellings, sought) = readings(&prose.mentions);
        let spelling_count = spellings.iter().max().map_or(0, |last| last + 1);
        let mut found: Vec<BTreeMap<usize, InColumn<'a>>> = vec![BTreeMap::new(); spelling_count];
        let mut candidate_count = 0;
        let rows = walk(results, given, printouts, |candidate| {
            candidate_count += 1;
            for reading in sought.iter().flat_map(|sought| sought.near(candidate.number)) {
                if let Some(matched) = reading.compare(&candidate) {
                    found[reading.spelling].entry(candidate.column.id).or_default().push(matched);
                }
            }
        });
        let mut columns = Vec::new();
        for by_id in found {
            let mut own: Vec<InColumn<'a>> = by_id.into_values().collect();
            own.sort_by_key(|column| (!column[0].is_exact, column[0].candidate.column.kind));
            columns.push(own);
        }
        Self { spellings, columns, rows, candidate_count }
    }

    /// The columns that hold a mention's number, those that are best to paste first.
    pub fn of(&self, mention: usize) -> &[InColumn<'a>] {
        &self.columns[self.spellings[mention]]
    }

    /// The same for all mentions that are typed alike.
    pub fn spelling(&self, mention: usize) -> usize {
        self.spellings[mention]
    }
}

/// Gives each mention's spelling, and what to look for.
fn readings(mentions: &[Mention]) -> (Vec<usize>, Vec<Sought>) {
    let (mut known, mut spellings) = (HashMap::default(), Vec::new());
    let mut by_precision: BTreeMap<Precision, Vec<Reading>> = BTreeMap::new();
    for mention in mentions {
        let typed = &mention.number;
        let has_sign_in_heading = mention.column.as_ref().is_some_and(|heading| heading.text.contains('%'));
        let key = (typed.value().to_bits(), typed.decimals, typed.percent, typed.scale, has_sign_in_heading);
        let next_spelling = known.len();
        let spelling = *known.entry(key).or_insert(next_spelling);
        spellings.push(spelling);
        if spelling != next_spelling {
            continue;
        }
        let rescalings: &[bool] = if typed.percent || has_sign_in_heading { &[false, true] } else { &[false] };
        for &is_rescaled in rescalings {
            let mut number = typed.clone();
            number.percent ^= is_rescaled;
            let precision = Precision { decimals: number.decimals, percent: number.percent, scale: number.scale };
            let reading = Reading { value: number.value(), number, is_rescaled, spelling };
            by_precision.entry(precision).or_default().push(reading);
        }
    }
    let mut sought = Vec::new();
    for (Precision { decimals, percent, scale }, mut readings) in by_precision {
        readings.sort_by(|a, b| a.value.total_cmp(&b.value));
        let factor = if percent { 100.0 } else { 1.0 } / libm::exp10(f64::from(scale));
        sought.push(Sought { factor, step: libm::exp10(-f64::from(decimals)), readings });
    }
    (spellings, sought)
}

impl Sought {
    /// Floats only narrow the search. `shows` decides, by the rounding that lessons use.
    fn near(&self, number: Number) -> &[Reading] {
        let shown = number.to_f64() * self.factor;
        let reach = 0.51 * self.step + shown.abs() * 1e-14;
        let first = self.readings.partition_point(|reading| reading.value < shown - reach);
        let end = self.readings.partition_point(|reading| reading.value <= shown + reach);
        &self.readings[first..end.max(first)]
    }
}

impl Reading {
    fn compare<'a>(&self, candidate: &Candidate<'a>) -> Option<Match<'a>> {
        let (column, typed) = (&candidate.column, &self.number);
        // "20%" is no sign of a capacity of 20, but may be a value that the author multiplied by 100.
        let may_be_hundredths = column.is_computed && !column.is_axis && !column.format.percent;
        let is_plausible = match typed.percent {
            true => !column.has_percent_sign,
            false => !self.is_rescaled || may_be_hundredths || column.has_percent_sign,
        };
        if !is_plausible || !typed.shows(candidate.number) {
            return None;
        }
        let has_same_sign = match column.kind {
            Kind::Printed if column.has_percent_sign => true,
            _ => !self.is_rescaled && column.format.percent == typed.percent,
        };
        let has_same_digits = match (typed.scale, column.kind) {
            (0, Kind::Printed) | (1.., _) => candidate.number.to_f64() == typed.quantity(),
            (0, _) => shown_decimals(candidate) == usize::from(typed.decimals),
        };
        let is_exact = has_same_sign && has_same_digits;
        Some(Match { candidate: candidate.clone(), is_exact, is_rescaled: self.is_rescaled })
    }
}

fn shown_decimals(candidate: &Candidate<'_>) -> usize {
    let format = candidate.column.format;
    match (format.decimals, candidate.number) {
        (Some(decimals), _) => usize::from(decimals),
        (None, Number::Float(float)) if !format.percent => {
            format!("{float:.4}").rsplit('.').next().unwrap_or_default().trim_end_matches('0').len()
        }
        _ => 0,
    }
}
