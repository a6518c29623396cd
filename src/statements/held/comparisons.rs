//! The rule on words of comparison: the numbers of the paragraph, and of the tables that it discusses, must still tell
//! the same story.

use super::amounts::Form;
use super::lock::{Rounded, SentenceRecord, TableRecord};
use super::movement::{self, Aim, Moved};
use super::own_numbers::{Said, pairs};
use super::reading::{Comparisons, Statement};
use super::reasons::{Cause, Reason, Shift};
use super::subject::Subject;
use super::tables::{Focus, Table};
use crate::expr::Number;
use crate::locale::Format;
use crate::maps::IndexSet;

/// A table with more rows is a series, whose single points are noisy.
const MOST_RANKED_ROWS: usize = 12;

/// Whether a sentence has no result of its own, and stands among claims. Its author has then said what the numbers
/// must do, and this is most likely the explanation.
fn explains_claims(subject: &Subject<'_>, statement: &Statement<'_>) -> bool {
    let (near, guards) = (subject.around(statement, 2), &subject.document.guards);
    let (start, end) =
        near.first().zip(near.last()).map_or((0, 0), |(first, last)| (first.range.start, last.range.end));
    let next = guards.get(guards.partition_point(|guard| guard.range.start < start));
    !has_result(statement) && next.is_some_and(|guard| guard.range.start < end)
}

fn has_result(statement: &Statement<'_>) -> bool {
    statement.placeholders.iter().any(|own| !Said::of(own, own.number.0).is_setting())
}

pub fn in_paragraph(subject: &Subject<'_>, statement: &Statement<'_>, record: &SentenceRecord) -> Option<Reason> {
    let own = statement.placeholders.iter().filter_map(|own| Some(Said::of(own, record.numbers.get(&own.tag)?.0)));
    let own: Vec<Said<'_>> = own.filter(|number| !number.is_setting()).collect();
    let mut others = subject.others_in_paragraph(statement);
    if own.is_empty() {
        others.retain(|other| !other.is_guarded(subject.document));
    }
    let others = others.iter().filter_map(|other| Some(Said::of(other, record.paragraph.get(&other.tag)?.0)));
    let others: Vec<Said<'_>> = others.filter(|number| !number.is_setting()).collect();

    let moved =
        |number: &Said<'_>| Moved { then: number.then, now: number.now, whole: number.format.percent.then_some(1.0) };
    let are_of_a_kind = |(a, b): &(&Said<'_>, &Said<'_>)| {
        (a.format.percent, a.format.unit) == (b.format.percent, b.format.unit)
            && subject.have_same_column(a.printed, b.printed) != Some(false)
    };
    // A sentence that compares numbers of its own is about those.
    let mut compared: Vec<_> = pairs(&own).filter(are_of_a_kind).collect();
    if compared.is_empty() {
        compared.extend(own.iter().flat_map(|a| others.iter().map(move |b| (a, b))).filter(are_of_a_kind));
    }
    if own.is_empty() {
        compared.extend(pairs(&others).filter(are_of_a_kind));
    }
    let (words, locale) = (&statement.comparisons, subject.locale);
    let aim =
        if compared.len() == 1 && (own.len() == 2 || own.len() + others.len() == 2) { Aim::Exact } else { Aim::Near };
    for (a, b) in &compared {
        if let Some((cause, word)) = movement::of_pair(words, moved(a), moved(b), aim) {
            return Some(Reason::new(cause, word, [a.shift(locale), b.shift(locale)]));
        }
    }
    if own.is_empty() { &others } else { &own }.iter().find_map(|number| {
        let is_meant = (compared.is_empty() || number.format.percent) && (!own.is_empty() || others.len() == 1);
        let (cause, word) = movement::of_one(words, moved(number), if is_meant { Aim::Exact } else { Aim::Near })?;
        Some(Reason::new(cause, word, [number.shift(locale)]))
    })
}

/// A table as it is now, beside its record.
struct Change<'a> {
    subject: &'a Subject<'a>,
    table: &'a Table<'a>,
    record: &'a TableRecord,
    /// Each row's place in the record.
    rows: Vec<Option<usize>>,
    /// At the table as a whole.
    aim: Aim,
}

/// A row and a column.
type Place = (usize, usize);

pub fn in_table(subject: &Subject<'_>, statement: &Statement<'_>, record: &TableRecord) -> Option<Reason> {
    let table = subject.table_named(&record.name)?;
    let (own, around) = subject.focus(statement, table);
    let is_pointed =
        own.quotes_a_cell || !own.rows.is_empty() || !own.columns.is_empty() || statement.comparisons.points;
    let aim = match explains_claims(subject, statement) {
        true if own.rows.is_empty() => return None,
        false if is_pointed && table.rows.len() <= MOST_RANKED_ROWS => Aim::Near,
        _ => Aim::Loose,
    };
    let change = Change { subject, table, record, rows: table.rows_in(record), aim };
    let columns = meant(&own.columns, &around.columns, table.columns.len());
    let rows = meant(&own.rows, &Default::default(), table.rows.len());
    let words = &statement.comparisons;
    change
        .down_columns(words, &own, &columns)
        .or_else(|| change.along_rows(words, &own, &rows))
        .or_else(|| change.in_cells(words, &own, &rows, &columns))
        .or_else(|| change.across_typed(statement, &rows))
}

/// Those that the sentence points to, or else its paragraph, or else all.
fn meant(own: &IndexSet<usize>, around: &IndexSet<usize>, count: usize) -> Vec<usize> {
    let pointed = [own, around].into_iter().find(|pointed| !pointed.is_empty());
    pointed.map_or_else(|| (0..count).collect(), |pointed| pointed.iter().copied().collect())
}

impl Change<'_> {
    fn moved(&self, (row, column): Place) -> Option<Moved> {
        let column = &self.table.columns[column];
        let then = self.record.columns.get(&column.name)?.get(self.rows[row]?)?.0;
        let now = Rounded::new(column.cells[row].as_ref()?.number).0;
        (!then.is_nan()).then_some(Moved { then, now, whole: column.whole() })
    }

    fn shift(&self, place: Place) -> Option<Shift> {
        let (row, column) = (&self.table.rows[place.0].text, &self.table.columns[place.1]);
        let show = |number| self.subject.locale.number(Number::Float(number), Format { bare: false, ..column.format });
        let label = if row.is_empty() { column.heading.clone() } else { format!("{} ({row})", column.heading) };
        self.moved(place).map(|moved| Shift { label, then: show(moved.then), now: show(moved.now) })
    }

    fn aim_at(&self, is_explicit: bool) -> Aim {
        if is_explicit && self.aim == Aim::Near { Aim::Exact } else { self.aim }
    }

    fn of_pair(&self, words: &Comparisons, a: Place, b: Place, is_explicit: bool) -> Option<Reason> {
        let (cause, word) = movement::of_pair(words, self.moved(a)?, self.moved(b)?, self.aim_at(is_explicit))?;
        Some(Reason::new(cause, word, [self.shift(a)?, self.shift(b)?]))
    }

    /// Looks at each cell by itself.
    fn in_cells(&self, words: &Comparisons, own: &Focus, rows: &[usize], columns: &[usize]) -> Option<Reason> {
        // "Everyone is served" may rest on a zero in another column of its row.
        let all: Vec<usize> = (0..self.table.columns.len()).collect();
        let places = rows
            .iter()
            .flat_map(|row| if own.rows.is_empty() { columns } else { &all }.iter().map(|column| (*row, *column)));
        places.into_iter().find_map(|place| {
            let is_alone = !own.rows.is_empty() && own.columns.contains(&place.1);
            let (cause, word) = movement::of_one(words, self.moved(place)?, self.aim_at(is_alone))?;
            Some(Reason::new(cause, word, [self.shift(place)?]))
        })
    }

    /// Compares cells with a number that is typed in the paragraph and measured nowhere, such as a prediction.
    fn across_typed(&self, statement: &Statement<'_>, rows: &[usize]) -> Option<Reason> {
        const NEAR: f64 = 0.5;
        let word = statement.comparisons.order.as_deref()?;
        let places = || rows.iter().flat_map(|row| (0..self.table.columns.len()).map(|column| (*row, column)));
        let cells: Vec<(Place, Moved)> = places().filter_map(|place| Some((place, self.moved(place)?))).collect();
        let typed = self.subject.around(statement, 0).iter().flat_map(|other| &other.amounts);
        for amount in typed.filter(|amount| amount.form == Form::Plain && amount.step < Some(1.0) && !amount.in_words) {
            let has_crossed = |cell: &Moved| (cell.then < amount.value) != (cell.now < amount.value);
            let crossed = cells.iter().find(|(_, cell)| amount.misfit(cell.then) < NEAR && has_crossed(cell));
            if let Some((place, _)) = crossed.filter(|_| !cells.iter().any(|(_, cell)| amount.describes(cell.then))) {
                let typed = Shift { label: String::new(), then: amount.text.clone(), now: amount.text.clone() };
                return Some(Reason::new(Cause::OrderNearby, word, [self.shift(*place)?, typed]));
            }
        }
        None
    }

    /// Compares one row with another.
    fn down_columns(&self, words: &Comparisons, own: &Focus, columns: &[usize]) -> Option<Reason> {
        let mut all: Vec<usize> = (0..self.table.rows.len()).collect();
        if all.len() > MOST_RANKED_ROWS {
            all.retain(|row| *row == 0 || row + 1 == self.table.rows.len() || own.rows.contains(row));
        }
        for (a, b) in pairs(&all) {
            let named = [a, b].into_iter().filter(|row| own.rows.contains(*row)).count();
            if named == 0 && !own.rows.is_empty() {
                continue;
            }
            let is_explicit = named == 2 && own.rows.len() == 2 && own.columns.len() == 1;
            let reason =
                columns.iter().find_map(|column| self.of_pair(words, (*a, *column), (*b, *column), is_explicit));
            if reason.is_some() {
                return reason;
            }
        }
        None
    }

    /// Compares one column with another, as where each is a policy.
    fn along_rows(&self, words: &Comparisons, own: &Focus, rows: &[usize]) -> Option<Reason> {
        /// Columns that are this near in every row show one thing twice, as a measurement and a prediction do.
        const TWINS: f64 = 1.25;
        const ALIKE: f64 = 10.0;
        let all: Vec<usize> = (0..self.table.columns.len()).collect();
        for (a, b) in pairs(&all) {
            let [one, other] = [a, b].map(|column| &self.table.columns[*column]);
            let named = [a, b].into_iter().filter(|column| own.columns.contains(*column)).count();
            let cells = (0..self.table.rows.len()).filter_map(|row| self.moved((row, *a)).zip(self.moved((row, *b))));
            let times_apart: Vec<f64> = cells.map(|(a, b)| a.then.max(b.then) / a.then.min(b.then)).collect();
            let have_one_format = (one.is_in_percent, one.format) == (other.is_in_percent, other.format);
            let are_twins = have_one_format && times_apart.len() > 1 && times_apart.iter().all(|times| *times < TWINS);
            let are_alike = have_one_format && times_apart.iter().any(|times| *times < ALIKE);
            let is_explicit = own.rows.len() == 1 && named > 0 && own.quotes_a_cell;
            let is_one_measure = (one.measure() == other.measure() && self.table.rows.len() <= MOST_RANKED_ROWS)
                || (are_twins && is_explicit);
            if (is_one_measure && (named > 0 || own.columns.is_empty())) || (are_alike && named == 2) {
                let reason = rows.iter().find_map(|row| self.of_pair(words, (*row, *a), (*row, *b), is_explicit));
                if reason.is_some() {
                    return reason;
                }
            }
        }
        None
    }
}
