//! The numbers around a sentence as they were when it was written: recording them, and finding them again.

use super::lock::{Rounded, SentenceRecord, TableRecord};
use super::nearby::{CellPlace, Nearby};
use super::reading::Statement;
use super::settings::readable;
use super::subject::Subject;
use super::tables::Table;
use crate::maps::{HashMap, HashSet, IndexMap, IndexSet};

/// The tables of a lock, by their ids.
pub type Tables = IndexMap<String, TableRecord>;

/// How many tables one sentence's record names, beside the settings.
const MOST_TABLES: usize = 4;
/// A table whose cells all weigh less isn't recorded.
const LEAST_WEIGHT: f64 = 0.008;

/// Adds to the record what its paragraph prints, and the tables that it may be about. Those are added to `tables`.
pub fn record(
    subject: &Subject<'_>,
    statement: &Statement<'_>,
    nearby: &[Nearby<'_>],
    record: &mut SentenceRecord,
    tables: &mut Tables,
) {
    record.paragraph = subject.others_in_paragraph(statement).into_iter().map(|own| (own.tag, own.number)).collect();
    let cells = nearby.iter().filter(|own| own.weight >= LEAST_WEIGHT).filter_map(|own| own.cell);
    let discussed: IndexSet<usize> = cells.map(|cell| cell.table).collect();
    if discussed.is_empty() && record.paragraph.is_empty() && record.numbers.is_empty() {
        return;
    }
    let records = discussed.into_iter().take(MOST_TABLES).map(|table| subject.tables[table].record());
    for table in records.chain([subject.settings.record()]).filter(|table| !table.columns.is_empty()) {
        record.tables.push(table.id.clone());
        tables.insert(table.id.clone(), table.clone());
    }
}

/// How many of these records have today's numbers of a table that others have earlier ones of. Their sentences were
/// accepted or written since that table changed.
pub fn settled<'r>(subject: &Subject<'_>, records: impl Iterator<Item = &'r SentenceRecord>, tables: &Tables) -> usize {
    let todays = subject.tables.iter().map(Table::record).chain([subject.settings.record()]);
    let todays: HashMap<&str, &str> = todays.map(|record| (record.name.as_str(), record.id.as_str())).collect();
    let now_of = |then: &TableRecord| todays.get(then.name.as_str()).copied().filter(|id| *id != then.id);
    let changed: HashSet<&str> = tables.values().filter_map(now_of).collect();
    let is_todays = |id: &String| tables.get(id).is_some_and(|table| now_of(table).is_none());
    records
        .filter(|record| {
            record.tables.iter().all(is_todays) && record.tables.iter().any(|id| changed.contains(id.as_str()))
        })
        .count()
}

/// What one sentence's record has of the numbers around it.
pub struct Then<'r> {
    settings: Option<&'r TableRecord>,
    /// By the index of today's table.
    pub tables: IndexMap<usize, Earlier<'r>>,
    /// The numbers of its paragraph by where they stand in the text.
    printed: IndexMap<usize, f64>,
    pub has_changed: bool,
}

/// An earlier state of a table.
pub struct Earlier<'r> {
    pub record: &'r TableRecord,
    /// For each of today's rows, its place in the record.
    rows: Vec<Option<usize>>,
}

impl<'r> Then<'r> {
    pub fn of(subject: &Subject<'_>, statement: &Statement<'_>, sentence: &'r SentenceRecord, all: &'r Tables) -> Self {
        let (tables, printed) = Default::default();
        let mut then = Self { settings: None, tables, printed, has_changed: false };
        for record in sentence.tables.iter().filter_map(|id| all.get(id)) {
            if record.name == subject.settings.record().name {
                then.has_changed |= record.id != subject.settings.record().id;
                then.settings = Some(record);
            } else if let Some(index) = subject.table_recorded_as(record) {
                then.has_changed |= record.id != subject.tables[index].record().id;
                then.tables.insert(index, Earlier { record, rows: subject.tables[index].rows_in(record) });
            }
        }
        let others = subject.others_in_paragraph(statement);
        for (placeholders, recorded) in [(&statement.placeholders, &sentence.numbers), (&others, &sentence.paragraph)] {
            for own in placeholders {
                let Some(number) = recorded.get(&own.tag) else { continue };
                then.has_changed |= *number != own.number;
                then.printed.insert(own.printed.range.start, number.0);
            }
        }
        then
    }

    /// In the same terms as `number.number`. Nothing, if it is new or wasn't recorded.
    pub fn number(&self, subject: &Subject<'_>, number: &Nearby<'_>) -> Option<f64> {
        match (number.cell, number.setting) {
            (Some(CellPlace { table, row, column, .. }), _) => {
                self.tables.get(&table)?.cell(&subject.tables[table], row, column)
            }
            (_, Some(setting)) => Some(self.settings?.columns.get(&readable(&setting.expression))?.first()?.0),
            _ => self.printed.get(&number.printed?.range.start).copied(),
        }
    }

    /// Whether a seed is all that the author has changed since.
    pub fn is_only_reseeded(&self, subject: &Subject<'_>) -> bool {
        let Some(record) = self.settings else { return false };
        let mut changed = subject.settings.single_numbers().filter(|(setting, now)| {
            record.columns.get(&readable(&setting.expression)).is_none_or(|then| *then != [Rounded::new(*now)])
        });
        changed.next().is_some_and(|(first, _)| first.is_seed()) && changed.all(|(setting, _)| setting.is_seed())
    }
}

impl Earlier<'_> {
    /// Takes the row and the column of today's table.
    pub fn cell(&self, table: &Table<'_>, row: usize, column: usize) -> Option<f64> {
        let then = self.record.columns.get(&table.columns[column].name)?.get(self.rows[row]?)?.0;
        (!then.is_nan()).then_some(then)
    }
}
