//! Derived columns that compare groups of a file whose replicates don't pair up, such as four runs with two.
//!
//! Such a column is worked out from the groups' means. Its interval comes from the slope of the expression in each
//! mean that it reads (the delta method), with the groups taken as independent. For a difference, that is Welch's.

use std::cell::RefCell;

use super::interval::Summarizer;
use super::samples::{Absences, Samples, cell_or_absence, look_up, one_value};
use crate::diagnostic::{Diagnostic, Problem};
use crate::experiment::{Experiment, Setting};
use crate::expr::{Row, Scope, Value, statistics};
use crate::maps::{HashMap, IndexMap, IndexSet};

/// The nudge that finds a slope, as a share of the mean.
const STEP: f64 = 1e-6;

/// A group's place, and a column.
type CellId<'a> = (usize, &'a str);
/// How much a number changes with each mean of replicates that it rests on.
type Slopes<'a> = IndexMap<CellId<'a>, f64>;

/// Fills in `columns`, which are each after those it reads. `means` has a row for each group.
pub(super) fn derive(
    experiment: &Experiment,
    columns: &IndexMap<&str, &Setting>,
    samples: &Samples,
    outside: &IndexMap<String, Value>,
    means: &mut [Row],
    absences: &mut Absences,
) -> Result<(), Diagnostic> {
    let mut intervals = Intervals { samples, summarizer: Summarizer::default(), covariances: HashMap::default() };
    let mut known: HashMap<CellId<'_>, Slopes<'_>> = HashMap::default();
    for (&name, &setting) in columns {
        let mut cells = Vec::new();
        for (group, row) in means.iter().enumerate() {
            let scope = InMeans { samples, outside, means, group, nudged: None, groups_read: RefCell::default() };
            let value = cell_or_absence(one_value(setting, &scope), experiment, name, setting, row, absences)?;
            let slopes = scope.slopes(setting, &known);
            cells.push((value, slopes));
        }
        let interval_name = samples.interval_name(experiment, name);
        for (group, (value, slopes)) in cells.into_iter().enumerate() {
            if let (Some(Value::Number(_)), Some(interval_name)) = (&value, &interval_name) {
                means[group].put(interval_name, intervals.half_width(&slopes));
            }
            means[group].put(name, value);
            known.insert((group, name), slopes);
        }
    }
    Ok(())
}

/// What a derived column's expression sees among the means.
#[derive(Clone)]
struct InMeans<'a> {
    samples: &'a Samples,
    outside: &'a IndexMap<String, Value>,
    means: &'a [Row],
    group: usize,
    /// A row that stands in for the one at this place.
    nudged: Option<(usize, Row)>,
    groups_read: RefCell<IndexSet<usize>>,
}

impl InMeans<'_> {
    fn row(&self, group: usize) -> &Row {
        self.groups_read.borrow_mut().insert(group);
        match &self.nudged {
            Some((place, row)) if *place == group => row,
            _ => &self.means[group],
        }
    }

    /// Of an expression that has been evaluated here. `known` has the slopes of the earlier unpaired columns.
    fn slopes<'s>(&self, setting: &'s Setting, known: &HashMap<CellId<'s>, Slopes<'s>>) -> Slopes<'s> {
        let is_setting = |name: &&str| self.samples.columns.axes.iter().any(|axis| axis == name);
        let read: IndexSet<&str> = setting.names().chain(setting.fields()).filter(|name| !is_setting(name)).collect();
        let mut slopes = Slopes::default();
        for group in self.groups_read.take() {
            for &column in &read {
                let Some(slope) = self.slope(setting, (group, column)) else { continue };
                match known.get(&(group, column)) {
                    Some(inner) => {
                        inner.iter().for_each(|(cell, own)| *slopes.entry(*cell).or_default() += slope * own)
                    }
                    None => *slopes.entry((group, column)).or_default() += slope,
                }
            }
        }
        slopes
    }

    fn slope(&self, setting: &Setting, (group, column): CellId<'_>) -> Option<f64> {
        let mean = self.means[group].get(column)?.number().ok()?.to_f64();
        let step = STEP * if mean == 0.0 { 1.0 } else { mean.abs() };
        let value_at = |nudged: f64| {
            let mut row = self.means[group].clone();
            row.put(column, Value::float(nudged).ok());
            let scope = Self { nudged: Some((group, row)), ..self.clone() };
            Some(one_value(setting, &scope).ok()?.number().ok()?.to_f64())
        };
        Some((value_at(mean + step)? - value_at(mean - step)?) / (2.0 * step))
    }
}

impl Scope for InMeans<'_> {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        look_up(name, self.row(self.group), self.outside)
    }

    fn row_with(&self, changes: &[(String, Value)]) -> Result<Row, Problem> {
        Ok(self.row(self.samples.place_with(&self.means[self.group], changes)?).clone())
    }
}

struct Intervals<'a> {
    samples: &'a Samples,
    summarizer: Summarizer,
    /// Kept, since one large group may be what every other is compared with.
    covariances: HashMap<(CellId<'a>, &'a str), (f64, usize)>,
}

impl<'a> Intervals<'a> {
    /// None if it rests on a single measurement, whose spread is unknown.
    fn half_width(&mut self, slopes: &Slopes<'a>) -> Option<Value> {
        let mut by_group: IndexMap<usize, (f64, usize)> = IndexMap::default();
        for (&(group, one), one_slope) in slopes {
            for (&(_, other), other_slope) in slopes.iter().filter(|((own, _), _)| *own == group) {
                let (covariance, count) = self.covariance((group, one), other);
                let (variance, fewest) = by_group.entry(group).or_insert((0.0, count));
                *variance += one_slope * other_slope * covariance;
                *fewest = count.min(*fewest);
            }
        }
        let means: Vec<(f64, usize)> = by_group.into_values().collect();
        if means.is_empty() || means.iter().any(|(_, count)| *count < 2) {
            return None;
        }
        Value::float(self.summarizer.welch(&means)).ok()
    }

    /// Of the means of two columns in a group, with the number of replicates that have both.
    fn covariance(&mut self, (group, one): CellId<'a>, other: &'a str) -> (f64, usize) {
        *self.covariances.entry(((group, one), other)).or_insert_with(|| {
            let number = |row: &Row, column: &str| Some(row.get(column)?.number().ok()?.to_f64());
            let replicates = self.samples.groups[group].replicates.iter();
            let (xs, ys): (Vec<f64>, Vec<f64>) =
                replicates.filter_map(|row| Some((number(row, one)?, number(row, other)?))).unzip();
            let count = xs.len();
            if count < 2 {
                return (0.0, count);
            }
            let (x_mean, y_mean) = (statistics::mean(&xs), statistics::mean(&ys));
            let products: f64 = xs.iter().zip(&ys).map(|(x, y)| (x - x_mean) * (y - y_mean)).sum();
            (products / (count * (count - 1)) as f64, count)
        })
    }
}
