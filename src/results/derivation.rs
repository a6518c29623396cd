//! How one number came about: given, measured, read from a file, or worked out from others.

use super::samples::look_up;
use super::{Evidence, Origin, Results};
use crate::diagnostic::Problem;
use crate::experiment::{CI_SUFFIX, Setting};
use crate::expr::{Expr, Grid, Key, Row, Scope, Term, Value};
use crate::maps::HashMap;

pub enum Derivation<'a> {
    /// A param or a value that the author typed.
    Given,
    /// A cell that says how its row was run.
    Setting,
    Measured {
        model: &'a str,
    },
    ReadFromFile,
    /// The half-width of a mean's interval.
    Interval,
    Worked {
        formula: &'a Expr,
        terms: Vec<Term>,
    },
}

impl Results {
    /// `row` is the one that it was read from, if it is a cell. A whole column has none, and so gets no terms.
    pub fn derivation(&self, origin: &Origin, row: Option<&Row>) -> Derivation<'_> {
        let owner = self.owner(&origin.experiment);
        let (experiment, name) = (&*owner.experiment, origin.name.as_str());
        let Some((grid_name, grid)) = origin.grid.as_ref().and_then(|grid| owner.grids.get_key_value(grid)) else {
            let setting = experiment.values.get(name).map(|value| &value.setting).or(experiment.params.get(name));
            return match setting.and_then(Setting::expression) {
                Some(formula) => Derivation::Worked { formula, terms: formula.worked(owner) },
                None => Derivation::Given,
            };
        };
        let scope = row.map(|row| InMeans { results: owner, grid, row });
        if let Some(formula) = owner.style(origin).derived_by.and_then(Setting::expression) {
            return Derivation::Worked {
                formula,
                terms: scope.map(|scope| formula.worked(&scope)).unwrap_or_default(),
            };
        }
        if experiment.data.get(grid_name).is_some_and(|data| data.columns.contains(name)) {
            return Derivation::ReadFromFile;
        }
        if owner.is_measured_in(grid, name) {
            let is_metric = owner.names.grids[grid_name].metrics.contains(name);
            return match experiment.grids.get(grid_name).and_then(|spec| spec.model.as_ref()) {
                Some(model) if is_metric || !name.ends_with(CI_SUFFIX) => {
                    Derivation::Measured { model: model.kind.declaration.kind }
                }
                _ => Derivation::Interval,
            };
        }
        let Some(scope) = scope else { return Derivation::Setting };
        // An expression that gives an axis its whole list is not this one cell's formula.
        let gives_cell = |formula: &&Expr| formula.eval(&scope).ok().as_ref() == scope.row.get(name);
        match experiment.setting_in(grid_name, scope.row, name).and_then(Setting::expression).filter(gives_cell) {
            Some(formula) => Derivation::Worked { formula, terms: formula.worked(&scope) },
            None => Derivation::Setting,
        }
    }

    /// Whether a cell only repeats the experiment's param of that name, as every row does unless its grid sets it.
    pub fn repeats_param(&self, row: &Row, name: &str) -> bool {
        let columns = row.columns();
        let owner = self.owner(&columns.experiment);
        let is_in_file = |grid| owner.experiment.data.get(grid).is_some_and(|data| data.columns.contains(name));
        owner.experiment.params.contains_key(name)
            && !columns.axes.iter().any(|axis| axis == name)
            && !columns.grid.as_ref().is_some_and(is_in_file)
            && owner.named.get(name) == row.get(name)
    }

    /// The rows that one cell of a table with `over` folds, if the table's own columns tell which they are.
    pub fn folded_rows(&self, table: &str, row: usize, column: usize) -> Option<Grid> {
        let (selection, table) = (&self.experiment.tables.get(table)?.selection, self.tables.get(table)?);
        let (over, grid) = (&selection.over.as_ref()?.text, self.grids.get(&selection.grid.text)?);
        let axes = &grid.columns().axes;
        let mut filter = Vec::new();
        for (name, setting) in &selection.filter {
            filter.push((name.clone(), setting.eval(self).ok()?));
        }
        for (heading, cell) in table.headings.iter().zip(&table.rows[row]) {
            let name = &heading.origin.name;
            if name != over && axes.contains(name) && heading.pins.is_empty() && heading.spread.is_none() {
                filter.push((name.clone(), cell.value.clone()?));
            }
        }
        let heading = &table.headings[column];
        filter
            .extend(heading.pins.iter().chain(&heading.spread).map(|(axis, value)| (axis.name.clone(), value.clone())));
        let rows = grid.filter(&filter).ok()?;
        let agree =
            |axis: &String| axis == over || rows.rows().iter().all(|row| row.get(axis) == rows.rows()[0].get(axis));
        axes.iter().all(agree).then_some(rows)
    }

    /// How many of a data file's lines stand behind each cell of a column, by the row's keys.
    pub fn lines_behind(&self, column: &Origin) -> HashMap<Vec<Option<Key>>, usize> {
        let mut counts = HashMap::default();
        let files = &self.owner(&column.experiment).experiment.data;
        let Some(data) = column.grid.as_ref().and_then(|grid| files.get(grid)) else { return counts };
        let own = data.columns.get_index_of(&column.name);
        for cells in data.rows.iter().filter(|cells| own.is_none_or(|own| cells[own].is_some())) {
            let key = |name: &String| cells[data.columns.get_index_of(name)?].as_ref().map(Value::key);
            *counts.entry(data.keys.iter().map(key).collect()).or_default() += 1;
        }
        counts
    }

    /// What `deney run --value` prints: a claim, or any expression that `[values]` could hold.
    pub fn evaluate(&self, text: &str) -> Result<Evidence, Problem> {
        let read = |value, origin, row| Evidence { spelling: text.to_owned(), value, origin, row };
        if let Some(claim) = self.claims.get(text) {
            return Ok(read(Value::Bool(claim.holds), None, None));
        }
        let expression = Expr::parse(text.trim_start().trim_start_matches('='))?;
        let is_known = |name: &&String| self.named.contains_key(*name) || expression.condition_names().contains(name);
        if let Some(name) = expression.names().iter().find(|name| !is_known(name)) {
            return Err(Problem::unknown("name", name, self.named.keys().chain(self.claims.keys())));
        }
        let value = expression.eval(self)?;
        if let Some((row, column)) = expression.cell(self) {
            return Ok(read(value, Some(Origin::new(row.columns(), column)), Some(row)));
        }
        let origin = self.named.contains_key(expression.text()).then(|| self.origin_of(expression.text()));
        Ok(read(value, origin, None))
    }
}

/// What a derived column's expression sees in a finished row, whose cells are the replicates' means.
struct InMeans<'a> {
    results: &'a Results,
    grid: &'a Grid,
    row: &'a Row,
}

impl Scope for InMeans<'_> {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        match self.row.get(name) {
            Some(cell) => Ok(cell.clone()),
            None => look_up(name, self.row, &self.results.named),
        }
    }

    fn row_with(&self, changes: &[(String, Value)]) -> Result<Row, Problem> {
        let unchanged = self.row.columns().axes.iter().filter(|axis| changes.iter().all(|(name, _)| name != *axis));
        let kept = unchanged.filter_map(|axis| Some((axis.clone(), self.row.get(axis)?.clone())));
        self.grid.at(&kept.chain(changes.iter().cloned()).collect::<Vec<_>>())
    }

    fn cell_of(&self, name: &str) -> Option<(Row, String)> {
        self.row.get(name).map(|_| (self.row.clone(), name.to_owned()))
    }
}
