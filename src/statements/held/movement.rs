//! How the numbers near a sentence have moved since it was written.
//!
//! We don't know which of them it compares. So each measure is the share of all that it may compare, by weight, for
//! which the story has changed. Distances are logarithms of ratios, so 0.1 is about a tenth.

use std::cmp::Ordering;

use super::amounts::{Amount, Form};
use super::lock::Rounded;
use super::nearby::{CellPlace, Nearby, Pairing};
use super::own_numbers::pairs;
use super::reading::Statement;
use super::reasons::{Cause, Doubt, Reason, Shift};
use super::settings::readable;
use super::subject::Subject;
use super::tables::{Cell, is_distinctive};
use super::then::Then;
use crate::expr::Number;
use crate::locale::Format;

/// Two numbers nearer than this are alike.
const ALIKE: f64 = 0.1;
/// Nobody calls a wider gap slight.
const NEAR: f64 = 0.3;
/// Nobody compares numbers of different columns that are further apart than this: about five times.
const COMPARABLE: f64 = 1.6;
/// Nor a number with a setting that is further than this: about three times.
const NEAR_A_SETTING: f64 = 1.2;
/// A proportion has changed wholly once it has moved by as much as it was, and by at least this.
const GOOD_DEAL: f64 = 0.15;
/// The weight of a sentence's being about none of the pairs, of the single numbers, and of the settings.
const NO_PAIR: f64 = 0.015;
const NO_NUMBER: f64 = 0.15;
const NO_SETTING: f64 = 0.1;

pub struct Movement<'s> {
    subject: &'s Subject<'s>,
    then: &'s Then<'s>,
    numbers: Vec<Moved<'s>>,
    pairs: Vec<Pair>,
    /// The share of the likeliest pair. Near 1, we know what the sentence compares.
    pub certainty: f64,
}

/// One number, then and now. A share is a fraction here, however it is printed.
struct Moved<'s> {
    nearby: Nearby<'s>,
    then: f64,
    now: f64,
    /// Its text, if it is typed.
    typed: Option<&'s str>,
}

/// Two numbers that the sentence may compare.
struct Pair {
    /// Indexes of the numbers.
    of: [usize; 2],
    weight: f64,
    /// How far the first was above the second, and is now.
    then: f64,
    now: f64,
    has_turned: bool,
    /// False for numbers that could be alike only by chance, such as cells of different rows and columns.
    are_kin: bool,
}

/// The outcome of a measure.
#[derive(Default)]
pub struct Finding {
    /// From 0 to 1.
    pub share: f64,
    /// The indexes of the numbers that count most towards it.
    example: Vec<usize>,
    /// The cell that has overtaken the example.
    rival: Option<CellPlace>,
}

impl<'s> Movement<'s> {
    pub fn of(
        subject: &'s Subject<'s>,
        statement: &Statement<'_>,
        nearby: Vec<Nearby<'s>>,
        then: &'s Then<'s>,
    ) -> Self {
        let mut numbers = Vec::new();
        for nearby in nearby {
            if let Some(earlier) = then.number(subject, &nearby) {
                let [then, now] = [earlier, Rounded::new(nearby.number).0].map(|own| own / nearby.whole.unwrap_or(1.0));
                numbers.push(Moved { nearby, then, now, typed: None });
            }
        }
        numbers.extend(thresholds(subject, statement, &numbers));
        let indexes: Vec<usize> = (0..numbers.len()).collect();
        let pairs: Vec<Pair> =
            pairs(&indexes).filter_map(|(a, b)| Pair::of([*a, *b], &numbers[*a], &numbers[*b])).collect();
        let weights = || pairs.iter().map(|pair| pair.weight);
        let certainty = weights().fold(0.0, f64::max) / (weights().sum::<f64>() + NO_PAIR);
        Self { subject, then, numbers, pairs, certainty }
    }

    /// Pairs that have changed order.
    pub fn turned(&self) -> Finding {
        self.of_pairs(|pair| Some(f64::from(pair.has_turned)))
    }

    /// Pairs whose proportion has changed.
    pub fn shifted(&self) -> Finding {
        self.of_pairs(|pair| Some(((pair.now - pair.then).abs() / pair.then.abs().max(GOOD_DEAL)).min(1.0)))
    }

    /// Pairs whose proportion is about three times what it was. Even where a sentence points to none of them, that
    /// tells another story.
    pub fn upset(&self) -> Finding {
        let change = |pair: &Pair| (pair.weight, f64::from((pair.now - pair.then).abs() > 1.0), pair.of.to_vec());
        weighed(self.pairs.iter().map(change), NO_PAIR / 50.0)
    }

    /// Of the pairs that were alike, those that no longer are.
    pub fn parted(&self) -> Finding {
        let has_parted =
            |pair: &Pair| pair.now.abs() > pair.then.abs() + ALIKE / 2.0 || (pair.then == 0.0 && pair.has_turned);
        self.of_pairs(|pair| (pair.are_kin && pair.then.abs() < ALIKE).then(|| f64::from(has_parted(pair))))
    }

    /// Of the pairs that were near each other, those that have drawn apart.
    pub fn widened(&self) -> Finding {
        let growth = |pair: &Pair| ((pair.now.abs() - pair.then.abs() - ALIKE / 2.0) / ALIKE).clamp(0.0, 1.0);
        self.of_pairs(|pair| (pair.then.abs() < NEAR).then(|| growth(pair)))
    }

    /// Of the pairs that were equal in all their digits, which is seldom chance, those that no longer are.
    pub fn untied(&self) -> Finding {
        self.of_any_two(NO_PAIR, |a, b| {
            let is_tie = a.then == b.then && is_distinctive(a.then) && (a.is_result() || b.is_result());
            is_tie.then_some(a.now != b.now)
        })
    }

    /// Of the numbers that were not far from a setting, such as a limit, those that are now on its other side.
    pub fn passed_setting(&self) -> Finding {
        self.of_any_two(NO_SETTING, |a, b| {
            let are_near =
                a.is_share() == b.is_share() && distance_of_pair(a, b, |own| own.then).abs() < NEAR_A_SETTING;
            (a.nearby.setting.or(b.nearby.setting).is_some() && are_near && a.then != b.then).then(|| have_turned(a, b))
        })
    }

    /// The likeliest of the settings that the author has changed, unless only other sentences point to it.
    pub fn edited(&self) -> Finding {
        const POINTED_TO: f64 = 0.2;
        let edited = self
            .numbers
            .iter()
            .position(|own| own.nearby.setting.is_some() && own.then != own.now && own.nearby.weight >= POINTED_TO);
        let share = edited.map_or(0.0, |index| sharpened(self.numbers[index].nearby.weight));
        Finding { share, example: Vec::from_iter(edited), rival: None }
    }

    /// Of the shares, those that are now on the other side of a half.
    pub fn passed_half(&self) -> Finding {
        self.of_numbers(|own| own.is_share().then(|| f64::from((own.then > 0.5) != (own.now > 0.5))))
    }

    /// Of the pairs with a typed number, those in which the other has crossed it.
    pub fn crossed(&self) -> Finding {
        let has_typed = |pair: &Pair| pair.of.iter().any(|index| self.numbers[*index].typed.is_some());
        self.of_pairs(|pair| has_typed(pair).then(|| f64::from(pair.has_turned)))
    }

    /// Numbers that have grown or shrunk.
    pub fn moved(&self) -> Finding {
        self.of_numbers(|own| Some((distance(own, own.now, own.then).abs() / GOOD_DEAL).min(1.0)))
    }

    /// Of the numbers that were nothing or everything, or are now, those that were not both times.
    pub fn emptied(&self) -> Finding {
        self.of_numbers(|own| {
            let [was, is] = [own.then, own.now].map(|number| number == 0.0 || (own.is_share() && number == 1.0));
            (was || is).then(|| f64::from(was != is))
        })
    }

    /// Of the cells that were the least or the greatest of their columns, those that no longer are.
    pub fn overtaken(&self) -> Finding {
        let mut finding = self.of_numbers(|own| Some(f64::from(self.row_beyond(own)?.is_some())));
        finding.rival = finding.example.first().and_then(|index| {
            let own = &self.numbers[*index];
            Some(CellPlace { row: self.row_beyond(own)??, ..own.nearby.cell? })
        });
        finding
    }

    /// For a cell that was the least or the greatest of its column: a row that is now beyond it, if there is one.
    fn row_beyond(&self, own: &Moved<'_>) -> Option<Option<usize>> {
        let CellPlace { table, row, column, .. } = own.nearby.cell.filter(|cell| !cell.is_total)?;
        let (earlier, table) = (self.then.tables.get(&table)?, &self.subject.tables[table]);
        let (then, now) = (earlier.cell(table, row, column)?, Rounded::new(own.nearby.number).0);
        let column = &table.columns[column];
        let had_none = |side: &Ordering| {
            earlier.record.columns[&column.name].iter().all(|other| other.0.partial_cmp(&then) != Some(*side))
        };
        let side = [Ordering::Less, Ordering::Greater].into_iter().find(had_none)?;
        let is_beyond = |cell: &Cell<'_>| Rounded::new(cell.number).0.partial_cmp(&now) == Some(side);
        Some(column.cells.iter().position(|cell| cell.as_ref().is_some_and(is_beyond)))
    }

    /// `change` gives from 0 to 1 how much a pair has changed, or nothing if the measure isn't about such a pair.
    fn of_pairs(&self, change: impl Fn(&Pair) -> Option<f64>) -> Finding {
        weighed(self.pairs.iter().filter_map(|pair| Some((pair.weight, change(pair)?, pair.of.to_vec()))), NO_PAIR)
    }

    /// Also of numbers that no table pairs.
    fn of_any_two(&self, of_none: f64, has_changed: impl Fn(&Moved<'_>, &Moved<'_>) -> Option<bool>) -> Finding {
        let indexes: Vec<usize> = (0..self.numbers.len()).collect();
        let changes = pairs(&indexes).filter_map(|(first, second)| {
            let (a, b) = (&self.numbers[*first], &self.numbers[*second]);
            Some((a.nearby.weight * b.nearby.weight, f64::from(has_changed(a, b)?), vec![*first, *second]))
        });
        weighed(changes, of_none)
    }

    fn of_numbers(&self, change: impl Fn(&Moved<'_>) -> Option<f64>) -> Finding {
        let measured = self.numbers.iter().enumerate().filter(|(_, own)| own.typed.is_none());
        let changes =
            measured.filter_map(|(index, own)| Some((sharpened(own.nearby.weight), change(own)?, vec![index])));
        weighed(changes, NO_NUMBER)
    }

    /// `weight` is the chance that a sentence with this word is false, if the finding's share is 1.
    pub fn doubt(&self, finding: Finding, weight: f64, cause: Cause, word: &str) -> Option<Doubt> {
        let mut shifts: Vec<Shift> = finding.example.iter().map(|index| self.shift(&self.numbers[*index])).collect();
        shifts.extend(finding.rival.map(|cell| self.shift_of_cell(cell)));
        // The weights were found where many readings are possible. With only one, the doubt is twice as great.
        let chance = finding.share * weight * (1.0 + self.certainty * self.certainty);
        (chance > 0.0).then(|| Doubt { chance, reason: Reason::new(cause, word, shifts) })
    }

    /// Its row may be new.
    fn shift_of_cell(&self, CellPlace { table: index, row, column, .. }: CellPlace) -> Shift {
        let table = &self.subject.tables[index];
        let format = Format { bare: false, ..table.columns[column].format };
        let show = |number: Option<f64>| {
            number.map_or_else(|| "–".to_owned(), |number| self.subject.locale.number(Number::Float(number), format))
        };
        let then = self.then.tables.get(&index).and_then(|earlier| earlier.cell(table, row, column));
        let now = table.columns[column].cells[row].as_ref().map(|cell| cell.number);
        Shift { label: table.label(row, column), then: show(then), now: show(now) }
    }

    fn shift(&self, number: &Moved<'_>) -> Shift {
        let Moved { nearby, then, now, typed } = number;
        let (label, format) = match (nearby.cell, nearby.printed, nearby.setting) {
            (Some(cell), ..) => return self.shift_of_cell(cell),
            (_, Some(printed), _) => (printed.description(), printed.format),
            (.., Some(setting)) => (readable(&setting.expression), Format::default()),
            _ => Default::default(),
        };
        let show = |number: f64| {
            let number = Number::Float(Rounded::new(number * nearby.whole.unwrap_or(1.0)).0);
            typed.map_or_else(|| self.subject.locale.number(number, Format { bare: false, ..format }), str::to_owned)
        };
        Shift { label, then: show(*then), now: show(*now) }
    }
}

/// The typed numbers of a sentence and of the one before it that were measured nowhere. A result may be compared with
/// them, as with a bound or a prediction.
fn thresholds<'s>(subject: &'s Subject<'s>, statement: &Statement<'_>, measured: &[Moved<'_>]) -> Vec<Moved<'s>> {
    const OF_SENTENCE_BEFORE: f64 = 0.6;
    let is_key = |amount: &Amount| {
        let mut cells = measured.iter().filter_map(|own| own.nearby.cell);
        cells.any(|cell| subject.tables[cell.table].rows[cell.row].keys.contains(&amount.value))
    };
    let mut found = Vec::new();
    for other in subject.around(statement, 0).iter().filter(|other| statement.place.wrapping_sub(other.place) <= 1) {
        for amount in &other.amounts {
            let is_measured = measured.iter().any(|own| own.then == amount.value);
            if amount.form != Form::Multiple && !amount.is_small_count() && !is_key(amount) && !is_measured {
                let weight = if other.place == statement.place { 1.0 } else { OF_SENTENCE_BEFORE };
                let nearby = Nearby::new(amount.value, weight, (amount.form != Form::Plain).then_some(1.0));
                found.push(Moved { nearby, then: amount.value, now: amount.value, typed: Some(&amount.text) });
            }
        }
    }
    found
}

impl Moved<'_> {
    fn is_share(&self) -> bool {
        self.nearby.whole.is_some()
    }

    fn is_result(&self) -> bool {
        self.typed.is_none() && self.nearby.setting.is_none()
    }
}

impl Pair {
    /// Nothing, if no sentence would compare the two.
    fn of(indexes: [usize; 2], a: &Moved<'_>, b: &Moved<'_>) -> Option<Self> {
        let (then, now) = (distance_of_pair(a, b, |own| own.then), distance_of_pair(a, b, |own| own.now));
        let are_quoted = a.nearby.is_quoted && b.nearby.is_quoted;
        let are_of_a_kind = a.is_share() == b.is_share() && (a.is_result() || b.is_result() || are_quoted);
        let of_pairing = match a.nearby.pairing(&b.nearby) {
            Pairing::Column => 1.0,
            _ if !are_of_a_kind => return None,
            // Where no table tells their columns, those that a paragraph prints are most likely of one.
            _ if are_quoted
                && !a.nearby.is_in_column()
                && !b.nearby.is_in_column()
                && a.is_result() == b.is_result() =>
            {
                1.0
            }
            _ if then.abs() > COMPARABLE => return None,
            Pairing::Row => 0.3,
            Pairing::Neither => 0.15,
        };
        let has_turned = have_turned(a, b);
        let weight = sharpened(a.nearby.weight * b.nearby.weight * of_pairing);
        let are_kin = match (a.nearby.is_in_column(), b.nearby.is_in_column()) {
            _ if a.nearby.pairing(&b.nearby) != Pairing::Neither => true,
            _ if a.nearby.setting.or(b.nearby.setting).is_some() => false,
            (true, true) => false,
            (false, false) => true,
            // A cell may be said to match a prediction, or to reach a total.
            _ => a.typed.or(b.typed).is_some() || a.then == b.then,
        };
        Some(Self { of: indexes, weight, then, now, has_turned, are_kin })
    }
}

fn have_turned(a: &Moved<'_>, b: &Moved<'_>) -> bool {
    a.then.total_cmp(&b.then) != a.now.total_cmp(&b.now)
}

/// Keeps the many light numbers from outweighing the few that a sentence points to.
fn sharpened(weight: f64) -> f64 {
    weight * weight.sqrt()
}

/// Takes each one's weight, how much it has changed and its numbers, and the weight of meaning none of them.
fn weighed(changes: impl Iterator<Item = (f64, f64, Vec<usize>)>, of_none: f64) -> Finding {
    let (mut finding, mut all, mut most) = (Finding::default(), of_none, 0.0);
    for (weight, change, numbers) in changes {
        all += weight;
        finding.share += weight * change;
        if weight * change > most {
            (most, finding.example) = (weight * change, numbers);
        }
    }
    Finding { share: finding.share / all, ..finding }
}

fn distance_of_pair(a: &Moved<'_>, b: &Moved<'_>, when: fn(&Moved<'_>) -> f64) -> f64 {
    let is_count = |own: &Moved<'_>| !own.is_share() && is_count(own.then) && is_count(own.now);
    apart(when(a), when(b), a.is_share() && b.is_share(), is_count(a) && is_count(b))
}

fn distance(number: &Moved<'_>, a: f64, b: f64) -> f64 {
    apart(a, b, number.is_share(), !number.is_share() && is_count(a) && is_count(b))
}

fn is_count(number: f64) -> bool {
    number >= 0.0 && number.fract() == 0.0
}

/// How far `a` is above `b`.
fn apart(a: f64, b: f64, are_shares: bool, are_counts: bool) -> f64 {
    // Keeps the distance to zero finite: about 4.6.
    const FLOOR: f64 = 0.01;
    // Between small counts, such as 0 and 1, a ratio says little.
    const PADDING: f64 = 2.0;
    let (a, b) = match (are_shares, are_counts) {
        // Shares near the whole are told apart by what they lack: 99% is far from 90%.
        (true, _) if a.min(b) > 0.5 => (1.0 - b + FLOOR, 1.0 - a + FLOOR),
        (_, true) => (a + PADDING, b + PADDING),
        _ => (a, b),
    };
    let size = a.abs().max(b.abs());
    if size == 0.0 { 0.0 } else { -(a - b).signum() * libm::log((1.0 - (a - b).abs() / size).max(FLOOR)) }
}
