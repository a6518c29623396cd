//! The rule on words of comparison: the numbers of the paragraph, and of the tables that it discusses, must still tell
//! the same story.

use std::cmp::Ordering;

use super::amounts::{Amount, Form, Hedge};
use super::guesses::{guessed, is_doubted_by_cell};
use super::lock::{Rounded, SentenceRecord, TableRecord};
use super::movement::{self, Aim, Moved};
use super::own_numbers::{Said, pairs};
use super::reading::{Comparisons, Statement};
use super::reasons::{Cause, Reason, Shift};
use super::subject::Subject;
use super::tables::{Focus, Table, is_distinctive};
use crate::expr::Number;
use crate::locale::Format;
use crate::maps::IndexSet;
use crate::statements::phrase::Phrase;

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
    let mut others = subject.others_in_paragraph(statement);
    // Settings are seldom compared with anything, unless a paragraph has only two numbers.
    let is_pair = statement.placeholders.len() + others.len() == 2 && statement.comparisons.order.is_some();
    let may_be_compared = |number: &Said<'_>| is_pair || !number.is_setting();
    let own: Vec<Said<'_>> = own.filter(may_be_compared).collect();
    if own.is_empty() {
        others.retain(|other| !other.is_guarded(subject.document));
    }
    let others = others.iter().filter_map(|other| Some(Said::of(other, record.paragraph.get(&other.tag)?.0)));
    let others: Vec<Said<'_>> = others.filter(may_be_compared).collect();

    let moved =
        |number: &Said<'_>| Moved { then: number.then, now: number.now, whole: number.format.percent.then_some(1.0) };
    // Among many numbers of no known column, most pairs have nothing to do with each other.
    let has_few_numbers = own.len() >= 2 || own.len() + others.len() <= 3;
    let are_of_a_kind = |(a, b): &(&Said<'_>, &Said<'_>)| {
        (a.format.percent, a.format.unit, a.is_setting()) == (b.format.percent, b.format.unit, b.is_setting())
            && subject.have_same_column(a.printed, b.printed).unwrap_or(has_few_numbers)
    };
    // A sentence that compares numbers of its own is about those.
    let mut compared: Vec<_> = pairs(&own).filter(are_of_a_kind).filter(|(a, _)| !a.is_setting()).collect();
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
type CellIndex = (usize, usize);

pub fn in_table(
    subject: &Subject<'_>,
    statement: &Statement<'_>,
    sentence: &SentenceRecord,
    record: &TableRecord,
) -> Option<Reason> {
    let has_same_columns =
        |table: &&Table<'_>| table.columns.iter().map(|column| &column.name).eq(record.columns.keys());
    let table = subject.table_named(&record.name).or_else(|| subject.tables.iter().find(has_same_columns))?;
    if let Some(reason) = lost_row(statement, table, record) {
        return Some(reason);
    }
    let ((mut own, around), rows_then) = (subject.focus(statement, table), table.rows_in(record));
    // A number that it quoted may no longer be in the table.
    for quoted in sentence.numbers.values().filter(|number| is_distinctive(number.0)) {
        let has_it = |row: &usize| {
            record.columns.values().any(|cells| rows_then[*row].and_then(|then| cells.get(then)) == Some(quoted))
        };
        own.rows.extend((0..table.rows.len()).filter(has_it));
    }
    let said = &statement.comparisons;
    let quotes = has_result(statement) || own.quotes_a_cell;
    let names = !own.rows.is_empty() || own.columns.len() > 1 || (said.is_superlative && !around.rows.is_empty());
    let is_explanation = explains_claims(subject, statement);
    let aim = match is_explanation {
        true if own.rows.is_empty() => return None,
        false if said.is_general && !quotes && !said.points => return None,
        false if (quotes || names || said.points || around.quotes_a_cell) && table.rows.len() <= MOST_RANKED_ROWS => {
            Aim::Near
        }
        _ => Aim::Loose,
    };
    let change = Change { subject, table, record, rows: rows_then, aim };
    // "In every column" means those that its paragraph doesn't speak of, too.
    let columns_around = if said.totality.is_some() { &own.columns } else { &around.columns };
    let columns = meant(&own.columns, columns_around, table.columns.len());
    let rows = meant(&own.rows, &Default::default(), table.rows.len());
    let words = &Comparisons { degree: said.degree.clone().filter(|_| !said.degree_is_of_number), ..said.clone() };
    // "Its queue is as long as that of random" takes one of its rows from the sentences around it.
    let rows_compared = if own.rows.len() == 1 && around.rows.len() == 2 { &around.rows } else { &own.rows };
    change
        .down_columns(words, rows_compared, &columns)
        .or_else(|| change.overtaken(words, &own, &columns))
        .or_else(|| change.along_rows(words, &own, &rows))
        .or_else(|| change.in_cells(words, &own, &rows, &columns))
        .or_else(|| change.across_typed(statement, &rows).filter(|_| !is_explanation))
        .or_else(|| change.under_guess(guessed(statement, sentence).filter(|_| !is_explanation)?, &own, &around))
}

/// A row that the sentence names, and that the table no longer has.
fn lost_row(statement: &Statement<'_>, table: &Table<'_>, record: &TableRecord) -> Option<Reason> {
    let has_all = |words: &[String], name: &Phrase| name.words.iter().all(|word| words.contains(word));
    let is_gone = |name: &Phrase| !table.rows.iter().any(|row| has_all(&Phrase::new(&row.text).words, name));
    let mut names = record.rows.iter().map(|row| Phrase::new(row));
    let lost = names.find(|name| !name.is_empty() && has_all(&statement.names, name) && is_gone(name))?;
    let shift = Shift { label: String::new(), then: lost.text, now: "–".to_owned() };
    Some(Reason::new(Cause::OrderNearby, statement.comparisons.any()?, [shift]))
}

/// Those that the sentence points to, or else its paragraph, or else all.
fn meant(own: &IndexSet<usize>, around: &IndexSet<usize>, count: usize) -> Vec<usize> {
    let pointed = [own, around].into_iter().find(|pointed| !pointed.is_empty());
    pointed.map_or_else(|| (0..count).collect(), |pointed| pointed.iter().copied().collect())
}

impl Change<'_> {
    fn moved(&self, (row, column): CellIndex) -> Option<Moved> {
        let column = &self.table.columns[column];
        let then = self.record.columns.get(&column.name)?.get(self.rows[row]?)?.0;
        let now = Rounded::new(column.cells[row].as_ref()?.number).0;
        (!then.is_nan()).then_some(Moved { then, now, whole: column.whole() })
    }

    fn label(&self, (row, column): CellIndex) -> String {
        let (row, heading) = (&self.table.rows[row].text, &self.table.columns[column].heading);
        if row.is_empty() { heading.clone() } else { format!("{heading} ({row})") }
    }

    fn show(&self, number: f64, column: usize) -> String {
        self.subject.locale.number(Number::Float(number), Format { bare: false, ..self.table.columns[column].format })
    }

    fn shift(&self, place: CellIndex) -> Option<Shift> {
        let Moved { then, now, .. } = self.moved(place)?;
        Some(Shift { label: self.label(place), then: self.show(then, place.1), now: self.show(now, place.1) })
    }

    fn aim_at(&self, is_explicit: bool) -> Aim {
        if is_explicit && self.aim == Aim::Near { Aim::Exact } else { self.aim }
    }

    fn of_pair(&self, words: &Comparisons, a: CellIndex, b: CellIndex, is_explicit: bool) -> Option<Reason> {
        let (cause, word) = movement::of_pair(words, self.moved(a)?, self.moved(b)?, self.aim_at(is_explicit))?;
        Some(Reason::new(cause, word, [self.shift(a)?, self.shift(b)?]))
    }

    /// Whether a new row has taken the first or the last place from one that the sentence gives it to.
    fn overtaken(&self, words: &Comparisons, own: &Focus, columns: &[usize]) -> Option<Reason> {
        let word = words.order.as_deref().filter(|_| words.is_superlative)?;
        for (row, place) in own.rows.iter().flat_map(|row| columns.iter().map(move |column| (*row, *column))) {
            let (column, Some(named)) = (&self.table.columns[place], self.moved((row, place))) else { continue };
            let was = |side: Ordering| {
                self.record.columns[&column.name].iter().all(|then| then.0.total_cmp(&named.then) != side)
            };
            for new in (0..self.rows.len()).filter(|new| self.rows[*new].is_none()) {
                let Some(cell) = &column.cells[new] else { continue };
                let side = cell.number.total_cmp(&named.now);
                if side != Ordering::Equal && was(side) {
                    let (label, now) = (self.label((new, place)), self.show(cell.number, place));
                    let shifts = [self.shift((row, place))?, Shift { label, then: "–".to_owned(), now }];
                    return Some(Reason::new(Cause::OrderNearby, word, shifts));
                }
            }
        }
        None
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

    /// Compares cells with a typed number that is measured nowhere: a bound in the sentence, as in "below 2%", or a
    /// prediction in its paragraph.
    fn across_typed(&self, statement: &Statement<'_>, rows: &[usize]) -> Option<Reason> {
        const NEAR: f64 = 0.5;
        let word = statement.comparisons.order.as_deref()?;
        let places = || rows.iter().flat_map(|row| (0..self.table.columns.len()).map(|column| (*row, column)));
        let cells: Vec<(CellIndex, Moved)> = places().filter_map(|place| Some((place, self.moved(place)?))).collect();
        let bounds = statement.amounts.iter().filter(|amount| matches!(amount.hedge, Hedge::Above | Hedge::Below));
        let in_paragraph = self.subject.around(statement, 0).iter().flat_map(|other| &other.amounts);
        let predictions = in_paragraph.filter(|amount| {
            amount.form == Form::Plain
                && amount.step < Some(1.0)
                && !cells.iter().any(|(_, cell)| amount.describes(cell.then))
        });
        for amount in bounds.chain(predictions) {
            let has_crossed = |cell: &Moved| {
                let unit = match (amount.form, cell.whole) {
                    (Form::Plain, None) => 1.0,
                    (Form::Percent, whole) => whole.unwrap_or(100.0),
                    _ => return false,
                };
                let [then, now] = [cell.then / unit, cell.now / unit];
                // "No more than seven" allows seven.
                let is_beyond = |number: f64| {
                    if amount.hedge == Hedge::Below { number < amount.value } else { number > amount.value }
                };
                amount.misfit(then) < NEAR && is_beyond(then) != is_beyond(now)
            };
            if let Some((place, _)) = cells.iter().find(|(_, cell)| has_crossed(cell)) {
                let typed = Shift { label: String::new(), then: amount.text.clone(), now: amount.text.clone() };
                return Some(Reason::new(Cause::OrderNearby, word, [self.shift(*place)?, typed]));
            }
        }
        None
    }

    /// Looks at the cells from which a typed number may have been worked out: those of its rows, or else of its columns.
    fn under_guess(&self, amount: &Amount, own: &Focus, around: &Focus) -> Option<Reason> {
        let rows = meant(&own.rows, &around.rows, self.table.rows.len());
        let columns = meant(&own.columns, &Default::default(), self.table.columns.len());
        let mut places = rows.iter().flat_map(|row| columns.iter().map(move |column| (*row, *column)));
        let moved = places
            .find(|place| self.moved(*place).is_some_and(|cell| is_doubted_by_cell(amount, cell.then, cell.now)))?;
        Some(Reason::new(Cause::Unexplained, &amount.text, [self.shift(moved)?]))
    }

    /// Compares one row with another.
    fn down_columns(&self, words: &Comparisons, rows: &IndexSet<usize>, columns: &[usize]) -> Option<Reason> {
        let mut all: Vec<usize> = (0..self.table.rows.len()).collect();
        if all.len() > MOST_RANKED_ROWS {
            all.retain(|row| *row == 0 || row + 1 == self.table.rows.len() || rows.contains(row));
        }
        for (a, b) in pairs(&all) {
            let named = [a, b].into_iter().filter(|row| rows.contains(*row)).count();
            // A sentence that names several rows compares those, unless it puts one first among all.
            if named < rows.len().min(if words.is_superlative { 1 } else { 2 }) {
                continue;
            }
            let is_explicit = named == 2 && rows.len() == 2;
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
            // "The hybrid does best" names one column, and puts it before the others.
            let are_rivals = are_alike && (named == 2 || (named == 1 && words.is_superlative));
            if (is_one_measure && (named > 0 || own.columns.is_empty())) || are_rivals {
                let reason = rows.iter().find_map(|row| self.of_pair(words, (*row, *a), (*row, *b), is_explicit));
                if reason.is_some() {
                    return reason;
                }
            }
        }
        None
    }
}
