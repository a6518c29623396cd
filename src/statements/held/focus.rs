//! Which rows and columns of a table a sentence points to: by their names, their keys, their places or their numbers.

use super::amounts::Form;
use super::reading::Statement;
use super::tables::{Table, is_distinctive};
use crate::statements::phrase::are_alike;

/// For each row and each column, from 0 if the sentence doesn't point to it, to 1 if it surely does.
pub struct Focus {
    pub rows: Vec<f64>,
    pub columns: Vec<f64>,
    /// The share of the words of the table's title that the sentence has.
    pub title: f64,
    pub quotes_a_cell: bool,
}

impl Focus {
    pub fn of(statement: &Statement<'_>, table: &Table<'_>) -> Self {
        let typed = statement.amounts.iter().filter(|amount| matches!(amount.form, Form::Plain | Form::Percent));
        let typed: Vec<f64> = typed.map(|amount| amount.value).collect();
        let printed = || statement.placeholders.iter().map(|own| own.number.0);
        let has_word = |own: &&String| statement.names.iter().any(|word| are_alike(word, own));
        let has_key = |key: &&f64| typed.iter().copied().chain(printed()).any(|number| is_key_for(**key, number));
        let share = |words: &[String], keys: &[f64]| {
            let found = words.iter().filter(has_word).count() + keys.iter().filter(has_key).count();
            found as f64 / (words.len() + keys.len()).max(1) as f64
        };
        let mut focus = Self {
            rows: best_named(table.rows.iter().map(|row| share(&row.words, &row.keys)).collect()),
            columns: best_named(table.columns.iter().map(|column| share(&column.words, &[])).collect()),
            title: share(&table.title, &[]),
            quotes_a_cell: false,
        };
        for place in &statement.row_places {
            let row = if *place < 0 { table.rows.len().checked_add_signed(*place) } else { Some(place.unsigned_abs()) };
            if let Some(row) = row.and_then(|row| focus.rows.get_mut(row)) {
                *row = 1.0;
            }
        }
        let results = statement.placeholders.iter().filter(|own| !own.is_setting()).map(|own| own.number.0);
        for number in results.chain(typed.iter().copied().filter(|number| is_distinctive(*number))) {
            let places = focus.places_of(table, number);
            focus.quotes_a_cell |= is_distinctive(number) && !places.is_empty();
            for (row, column) in &places {
                let in_row = places.iter().filter(|place| place.0 == *row).count();
                let in_column = places.iter().filter(|place| place.1 == *column).count();
                focus.rows[*row] = focus.rows[*row].max(in_row as f64 / places.len() as f64);
                focus.columns[*column] = focus.columns[*column].max(in_column as f64 / places.len() as f64);
            }
        }
        focus
    }

    /// The cells that a quoted number may have been copied from: those in its rows or columns, if there are any.
    pub fn places_of(&self, table: &Table<'_>, number: f64) -> Vec<(usize, usize)> {
        const POINTED_TO: f64 = 0.5;
        if table.rows.iter().any(|row| row.keys.contains(&number)) {
            return Vec::new();
        }
        let mut places = table.places_of(number);
        let is_meant = |(row, column): &(usize, usize)| self.rows[*row].max(self.columns[*column]) >= POINTED_TO;
        if places.iter().any(is_meant) {
            places.retain(is_meant);
        }
        places
    }
}

/// The row `5%` is meant by 5 and by 5%.
fn is_key_for(key: f64, number: f64) -> bool {
    key == number || (number < 1.0 && (key - 100.0 * number).abs() < 1e-9)
}

/// Takes the share of each name that the sentence has. Beside a whole name, one that only shares a word with it is
/// hardly meant, and a sentence that seems to name many rows means each of them less.
fn best_named(shares: Vec<f64>) -> Vec<f64> {
    const FOR_A_START: f64 = 0.3;
    let best = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let weights: Vec<f64> =
        shares.iter().map(|share| (share / best) * (share / best) * (best + FOR_A_START).min(1.0)).collect();
    let pairs = (weights.iter().sum::<f64>() / 2.0).max(1.0);
    weights.into_iter().map(|weight| weight / pairs).collect()
}
