//! Traces as tables.

use std::path::Path;

use super::actions::Actions;
use super::columns::Columns;
use super::input::Chunk;
use super::layout::Layout;
use super::load::Parser;
use super::row::Row;
use super::splitter::Splitter;
use super::{doubts, numbers};
use crate::diagnostic::Problem;
use crate::sim::workload::batch::{Batch, Repeats};
use crate::sim::workload::built::Action;
use crate::sim::workload::{Workload, memory};

pub(super) struct Csv<'a> {
    path: &'a Path,
    columns: &'a Columns,
    splitter: Splitter<'a>,
    /// From the first row on.
    table: Option<Table<'a>>,
}

impl<'a> Csv<'a> {
    pub fn new(path: &'a Path, columns: &'a Columns) -> Self {
        Self { path, columns, splitter: Splitter::new(path, columns.separator()), table: None }
    }
}

impl Parser for Csv<'_> {
    fn parse(&mut self, chunk: &Chunk, batch: &mut Batch, mut times: Option<&mut Vec<u64>>) -> Result<(), Problem> {
        let key_among_columns = self.columns.key_among_columns();
        self.splitter.split(chunk, |row| {
            let (bytes, cells);
            let row = match key_among_columns {
                Some((key, count)) if row.cells.len() > count => {
                    (bytes, cells) = row.joined(key..key + 1 + row.cells.len() - count, &self.columns.delimiter);
                    &Row { bytes: &bytes, cells: &cells, ..*row }
                }
                _ => row,
            };
            let table = match &mut self.table {
                Some(table) => table,
                None => self.table.insert(Table::new(row, self.columns)?),
            };
            table.take(row, batch, times.as_deref_mut())
        })
    }

    fn review(&self, _: &Workload) -> Result<Vec<Problem>, Problem> {
        let Some(table) = &self.table else { return Ok(Vec::new()) };
        if let Some(misreading) = &table.misreading {
            return Err(misreading.clone());
        }
        Ok(table.doubt.clone().filter(|_| table.rows > 1).into_iter().chain(table.actions.review(self.path)?).collect())
    }
}

struct Table<'a> {
    columns: &'a Columns,
    layout: Layout,
    actions: Actions,
    rows: u64,
    /// The first sign that the header or the delimiter is not as the settings say.
    misreading: Option<Problem>,
    /// That the first row may be a header. It stands if the second row has a number.
    doubt: Option<Problem>,
    /// In picoseconds, as is `last_time`.
    first_time: Option<i128>,
    last_time: i128,
}

impl<'a> Table<'a> {
    fn new(first: &Row<'_>, columns: &'a Columns) -> Result<Self, Problem> {
        let layout = Layout::new(first, columns)?;
        Ok(Self {
            misreading: doubts::about_first_row(first, &layout, columns),
            doubt: doubts::if_numbers_follow(first, columns),
            columns,
            layout,
            actions: Actions::new(columns),
            rows: 0,
            first_time: None,
            last_time: i128::MIN,
        })
    }

    #[inline(always)]
    fn take(&mut self, row: &Row<'_>, batch: &mut Batch, times: Option<&mut Vec<u64>>) -> Result<(), Problem> {
        self.rows += 1;
        if self.rows == 1 && self.columns.header {
            return Ok(());
        } else if self.rows == 2 && !doubts::has_number(row) {
            self.doubt = None;
        }
        self.layout.check_width(row)?;
        if self.layout.is_header_again(row) {
            let hint =
                "remove this line, since `cat a.csv b.csv` keeps each file's header; if it is a key, rename the column";
            return Err(row.problem("this line repeats the header").hint(hint).field("path"));
        }
        if row.cell(self.layout.key).is_empty() {
            return Err(row
                .problem("the key is empty")
                .hint("fill it in, or remove the row if it is a title or a total"));
        }
        let action = match self.layout.op {
            Some(column) => self.actions.of(row, column)?,
            None => Action::Read,
        };
        let size = match self.layout.size {
            Some(column) if action == Action::Delete && row.cell(column).is_empty() => 0,
            Some(column) => self.whole(row, column, "size", u32::MAX.into())? as u32,
            None => 0,
        };
        let mut repeats = Repeats { blocks: 1, count: 1 };
        if let Some(column) = self.layout.count {
            repeats.count = self.whole(row, column, "count", u64::MAX)?;
        }
        if let Some(column) = self.layout.blocks {
            repeats.blocks = self.whole(row, column, "length", u64::MAX)?;
            let last_start = u64::MAX - repeats.blocks.saturating_sub(1);
            batch.push_number(self.whole(row, self.layout.key, "first block", last_start)?, action, size)?;
        } else {
            row.push_key(self.layout.key, batch, action, size)?;
        }
        if self.layout.count.is_some() || self.layout.blocks.is_some() {
            memory::push(&mut batch.repeats, repeats)?;
        }
        self.take_time(row, repeats, times)
    }

    #[inline(always)]
    fn whole(&self, row: &Row<'_>, column: usize, what: &str, most: u64) -> Result<u64, Problem> {
        match numbers::whole(row.cell(column)) {
            Some(number) if number <= most => Ok(number),
            _ => Err(self.bad_number(row, column, what, &format!("a whole number from 0 to {most}"))),
        }
    }

    #[inline(always)]
    fn take_time(&mut self, row: &Row<'_>, repeats: Repeats, times: Option<&mut Vec<u64>>) -> Result<(), Problem> {
        let (Some(column), Some(unit)) = (self.layout.time, self.columns.time_unit) else { return Ok(()) };
        let Some(time) = numbers::time(row.cell(column), unit) else {
            return Err(self.bad_number(
                row,
                column,
                "time",
                "a count of `time_unit`, with a point before any decimals",
            ));
        };
        if time < self.last_time {
            return Err(row
                .problem(format!("time goes backwards: {} is before the time of the row above", row.excerpt(column)))
                .hint("sort the rows by time, or give the trace a `rate` in place of `time_column`")
                .field("time_column"));
        }
        self.last_time = time;
        if let Some(times) = times
            && repeats.total() > 0
        {
            let since_first = numbers::microseconds(time - *self.first_time.get_or_insert(time));
            memory::reserve(times, repeats.total() as usize)?;
            times.extend(std::iter::repeat_n(since_first, repeats.total() as usize));
        }
        Ok(())
    }

    #[cold]
    fn bad_number(&self, row: &Row<'_>, column: usize, what: &str, wanted: &str) -> Problem {
        let problem = row.problem(format!("the {what} \"{}\" is not a number that can be used", row.excerpt(column)));
        if self.rows == 1 {
            return problem.hint(format!("write {wanted}; if this line names the columns, remove `header = false`"));
        }
        problem.hint(format!("write {wanted}, and no unit or separator of thousands"))
    }
}
