//! Visits every number that a lesson could print: an experiment's results, and what its programs printed.

use std::rc::Rc;

use super::candidates::{Access, Candidate, Column, FoundIn, Given, Kind, Rows, segment};
use super::phrase::Phrase;
use super::printout::{self, Printout};
use crate::expr::{Key, Row, Value};
use crate::locale::Format;
use crate::maps::HashMap;
use crate::results::{Origin, Results};

/// Visits each candidate, since there may be too many to keep, and gives their rows.
pub fn walk<'a>(
    results: Option<&'a Results>,
    given: &[Given],
    printouts: &'a [Printout<'a>],
    visit: impl FnMut(Candidate<'a>),
) -> Rows {
    let mut walk = Walk { visit, rows: Rows::default(), row_ids: HashMap::default(), column_count: 0 };
    if let Some(results) = results {
        walk.cells(results);
        walk.folded_tables(results);
        for (name, value) in results.named.iter().filter(|(_, value)| !matches!(value, Value::Grid(_))) {
            let owner = Owner { experiment: &results.experiment.name, row: None, row_id: None };
            walk.named(results, &segment(name), name, value, owner);
        }
    }
    given.iter().for_each(|given| walk.given(given));
    printouts.iter().for_each(|printout| walk.printed(printout));
    walk.rows
}

#[derive(PartialEq, Eq, Hash)]
struct RowKey<'a> {
    experiment: &'a str,
    grid: &'a str,
    settings: Vec<Option<Key>>,
}

/// What a named number belongs to: a row, or else the experiment itself.
#[derive(Clone, Copy)]
struct Owner<'a> {
    experiment: &'a str,
    row: Option<&'a Row>,
    row_id: Option<usize>,
}

struct Walk<'a, F> {
    visit: F,
    rows: Rows,
    row_ids: HashMap<RowKey<'a>, usize>,
    column_count: usize,
}

impl<'a, F: FnMut(Candidate<'a>)> Walk<'a, F> {
    fn next_column_id(&mut self) -> usize {
        self.column_count += 1;
        self.column_count
    }

    fn column(&mut self, results: &Results, kind: Kind, origin: &Origin, access: Access, length: usize) -> Rc<Column> {
        let style = results.style(origin);
        let owner = results.owner(&style.experiment.name);
        let is_derived = owner.experiment.derived().any(|(name, _)| *name == origin.name);
        let title = match &access {
            Access::Path(path) => path.rsplit_once('.').map_or("", |(row, _)| row),
            Access::Cell { grid: name, .. } | Access::Table(name) => name,
            Access::Output => "",
        };
        let label = style.label.map_or_else(|| borrowed_label(owner, &origin.name), |label| label.text.clone());
        let is_measured = match &access {
            Access::Cell { grid, column } => {
                owner.grids.get(grid).is_some_and(|grid| owner.is_measured_in(grid, column))
            }
            _ => kind == Kind::Value || (kind != Kind::Param && owner.is_measured(&origin.name)),
        };
        Rc::new(Column {
            id: self.next_column_id(),
            kind,
            format: style.format,
            is_measured: is_measured || owner.is_arithmetic(origin.grid.as_deref(), &origin.name),
            is_computed: kind == Kind::Value || is_derived,
            has_percent_sign: false,
            is_repeated: false,
            is_axis: owner.grids.values().any(|grid| grid.columns().axes.contains(&origin.name)),
            names: vec![Phrase::new(&label), Phrase::new(&origin.name)],
            title: Phrase::new(title),
            length,
            access,
        })
    }

    /// Files the row under the words that a table would show for one of its settings.
    fn name_row(&mut self, results: &Results, row_id: usize, setting: &Value, origin: &Origin) {
        let label = results.style(origin).label_of(setting).map(|label| label.text.clone());
        let spelling = setting.number().is_err().then(|| setting.to_string());
        if let Some(name) = label.or(spelling) {
            self.rows.name(row_id, &name);
        }
    }

    fn cells(&mut self, results: &'a Results) {
        for (grid_name, grid) in &results.grids {
            let (columns, first_id) = (grid.columns(), self.rows.names.len());
            for row in grid.rows() {
                let row_id = self.rows.add();
                let key = RowKey { experiment: &columns.experiment, grid: grid_name, settings: row.key(&columns.axes) };
                self.row_ids.insert(key, row_id);
                for (axis, setting) in columns.axes.iter().filter_map(|axis| Some((axis, row.get(axis)?))) {
                    self.name_row(results, row_id, setting, &Origin::new(columns, axis));
                }
            }
            for name in columns.names.iter() {
                let origin = Origin::new(columns, name);
                let access = Access::Cell { grid: grid_name.clone(), column: name.clone() };
                let column = self.column(results, Kind::Cell, &origin, access, grid.rows().len());
                let style = results.style(&origin);
                for (row, row_id) in grid.rows().iter().zip(first_id..) {
                    if let Some(value @ Value::Number(number)) = row.get(name)
                        && !repeats_param(results, row, name)
                        && style.label_of(value).is_none()
                    {
                        let (column, row_id) = (Rc::clone(&column), Some(row_id));
                        (self.visit)(Candidate { number: *number, column, row_id, place: FoundIn::Row(row) });
                    }
                }
            }
        }
    }

    fn folded_tables(&mut self, results: &'a Results) {
        let is_folded = |name: &String| results.experiment.tables[name].selection.over.is_some();
        for (name, table) in results.tables.iter().filter(|(name, _)| is_folded(name)) {
            let mut columns = Vec::new();
            for heading in &table.headings {
                let access = Access::Table(name.clone());
                columns.push(self.column(results, Kind::Table, &heading.origin, access, table.rows.len()));
            }
            for cells in &table.rows {
                let row_id = self.rows.add();
                for ((cell, heading), column) in cells.iter().zip(&table.headings).zip(&columns) {
                    let Some(value) = &cell.value else { continue };
                    self.name_row(results, row_id, value, &heading.origin);
                    if let Value::Number(number) = *value {
                        let (column, row_id) = (Rc::clone(column), Some(row_id));
                        (self.visit)(Candidate { number, column, row_id, place: FoundIn::Column });
                    }
                }
            }
        }
    }

    fn named(&mut self, results: &'a Results, path: &str, name: &str, value: &'a Value, owner: Owner<'a>) {
        match value {
            Value::Number(number) => {
                let origin = owner.row.map_or_else(|| results.origin_of(name), |row| Origin::new(row.columns(), name));
                let kind = if owner.row.is_some_and(|row| row.columns().grid.is_some()) {
                    Kind::Field
                } else if results.owner(owner.experiment).experiment.values.contains_key(name) {
                    Kind::Value
                } else {
                    Kind::Param
                };
                if results.style(&origin).label_of(value).is_none() {
                    let column = self.column(results, kind, &origin, Access::Path(path.to_owned()), 1);
                    (self.visit)(Candidate { number: *number, column, row_id: owner.row_id, place: FoundIn::Column });
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.named(results, &format!("{path}.[{index}]"), name, item, Owner { row_id: None, ..owner });
                }
            }
            Value::Row(row) => self.fields(results, path, row),
            Value::Grid(grid) => {
                for (index, row) in grid.rows().iter().enumerate() {
                    self.fields(results, &format!("{path}.[{index}]"), row);
                }
            }
            Value::Bool(_) | Value::Text(_) => {}
        }
    }

    fn fields(&mut self, results: &'a Results, path: &str, row: &'a Row) {
        let columns = row.columns();
        let experiment = columns.experiment.as_str();
        let key = columns.grid.as_deref().map(|grid| RowKey { experiment, grid, settings: row.key(&columns.axes) });
        // The cells of our own grids have been visited, and only gain a shorter name.
        if let Some(&row_id) = key.and_then(|key| self.row_ids.get(&key)) {
            if !self.rows.has_value(row_id) {
                self.rows.paths.insert(row_id, path.to_owned());
                self.rows.name(row_id, path);
            }
            return;
        }
        let row_id = columns.grid.is_some().then(|| self.rows.add());
        if let Some(row_id) = row_id {
            self.rows.name(row_id, path);
        }
        let owner = Owner { experiment, row: Some(row), row_id };
        for (name, value) in row.iter().filter(|(name, _)| !repeats_param(results, row, name)) {
            self.named(results, &format!("{path}.{}", segment(name)), name, value, owner);
        }
    }

    fn given(&mut self, given: &Given) {
        let column = Rc::new(Column {
            id: self.next_column_id(),
            kind: Kind::Param,
            format: Format::default(),
            is_measured: false,
            // A constant of 30 may be a percent.
            is_computed: true,
            has_percent_sign: false,
            is_axis: false,
            is_repeated: false,
            names: vec![Phrase::new(&given.comment), Phrase::new(&given.name)],
            title: Phrase::default(),
            length: 1,
            access: Access::Path(given.name.clone()),
        });
        (self.visit)(Candidate { number: given.number, column, row_id: None, place: FoundIn::Column });
    }

    fn printed(&mut self, printout: &'a Printout<'a>) {
        let printed = printout::read(printout.text, printout.notation);
        let key = |number: &printout::Printed<'a>| (number.title, number.column.clone(), number.has_percent_sign);
        let mut lengths = HashMap::default();
        for number in &printed {
            *lengths.entry(key(number)).or_insert(0) += 1;
        }
        let mut title_counts = HashMap::default();
        for (_, heading, _) in lengths.keys() {
            *title_counts.entry(heading.as_str()).or_insert(0) += 1;
        }
        let mut columns = HashMap::default();
        for line in printed.chunk_by(|a, b| a.line == b.line) {
            let row_id = self.rows.add();
            if let Some(name) = line.iter().map(|number| &number.row).find(|name| !name.is_empty()) {
                self.rows.name(row_id, name);
            }
            for number in line {
                let column = columns.entry(key(number)).or_insert_with(|| {
                    Rc::new(Column {
                        id: self.next_column_id(),
                        kind: Kind::Printed,
                        format: Format::default(),
                        is_measured: !number.is_key,
                        is_computed: true,
                        has_percent_sign: number.has_percent_sign,
                        is_axis: number.is_key,
                        is_repeated: title_counts[number.column.as_str()] > 1,
                        names: vec![Phrase::new(&number.column)],
                        title: Phrase::new(number.title),
                        length: lengths[&key(number)],
                        access: Access::Output,
                    })
                });
                let (column, place) = (Rc::clone(column), FoundIn::Printed(printout, number.range.clone()));
                (self.visit)(Candidate { number: number.number, column, row_id: Some(row_id), place });
            }
        }
    }
}

/// A name with no label is often English in a lesson that isn't. If `crash` has a label, `crash_after` can use it.
fn borrowed_label(results: &Results, name: &str) -> String {
    let label_of = |word: &str| Some(results.experiment.columns.get(word)?.label.as_ref()?.text.as_str());
    name.split('_').filter_map(label_of).collect::<Vec<_>>().join(" ")
}

/// A param that a grid leaves alone is better printed by its own name than from a row.
fn repeats_param(results: &Results, row: &Row, name: &str) -> bool {
    let columns = row.columns();
    let owner = results.owner(&columns.experiment);
    columns.grid.is_some()
        && owner.experiment.params.contains_key(name)
        && !columns.axes.iter().any(|axis| axis == name)
        && row.get(name) == owner.named.get(name)
}
