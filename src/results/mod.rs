//! What an experiment measured: rows with their derived columns, then values, claims, tables and charts.

mod ambiguous;
mod cell_count;
mod chart;
mod derivation;
mod export;
mod fold;
mod interval;
mod provenance;
mod rows;
mod samples;
mod style;
mod table;
mod unpaired;
mod uses;

use std::path::Path;
use std::sync::Arc;

pub use chart::Chart;
pub use derivation::Derivation;
pub use provenance::{Claim, Evidence};
pub use style::{Origin, Style};
pub use table::{Cell, Heading, Table};
pub use uses::Uses;

use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Span};
use crate::experiment::{
    CI_SUFFIX, Experiment, Exploration, Import, Names, Outcomes, Plan, Setting, WrittenFiles, locate,
};
use crate::expr::{Grid, MAX_CELLS, Row, Scope, Value};
use crate::maps::{HashMap, IndexMap};
use provenance::SourceCell;

#[derive(Debug)]
pub struct Results {
    pub experiment: Arc<Experiment>,
    /// Each grid, then each data file.
    pub grids: IndexMap<String, Grid>,
    pub claims: IndexMap<String, Claim>,
    pub tables: IndexMap<String, Table>,
    pub charts: IndexMap<String, Chart>,
    pub uses: Uses,
    /// Its `use` aliases, programs' output, params, grids and values.
    pub named: IndexMap<String, Value>,
    pub exploration: Exploration,
    /// The files that its programs wrote.
    pub written: WrittenFiles,
    names: Arc<Names>,
    /// For each value that is just one cell.
    source_cells: HashMap<String, SourceCell>,
    /// The params that rest on a number like `200.000`, which an experiment that uses this one may not count with.
    thousands_points: HashMap<String, Span>,
}

impl Results {
    /// A fault in the runs or the rows leaves nothing to show. One in a value, claim, table or chart goes to
    /// `diagnostics`, and that thing is left out.
    pub fn new(
        experiment: &Arc<Experiment>,
        names: &Arc<Names>,
        plan: &Plan,
        outcomes: &Outcomes,
        uses: Uses,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let of_runs = plan.report(experiment, outcomes);
        if of_runs.fails() {
            return Err(of_runs);
        }
        diagnostics.extend(of_runs);

        let mut named: IndexMap<String, Value> =
            uses.0.iter().map(|(alias, used)| (alias.clone(), Value::Row(used.import().row))).collect();
        named.extend(plan.printed(outcomes));
        let written = plan.written_files(outcomes);
        experiment.check_data_is_not_written([&written].into_iter().chain(uses.all().map(|used| &used.written)))?;
        let grids = rows::grids(experiment, names, plan, outcomes, &named, diagnostics)?;
        named.extend(plan.params.iter().cloned());
        named.extend(grids.iter().map(|(name, grid)| (name.clone(), Value::Grid(grid.clone()))));
        let mut results = Self {
            experiment: Arc::clone(experiment),
            grids,
            claims: IndexMap::default(),
            tables: IndexMap::default(),
            charts: IndexMap::default(),
            uses,
            named,
            exploration: plan.exploration.clone(),
            written,
            names: Arc::clone(names),
            source_cells: HashMap::default(),
            thousands_points: plan.thousands_points.clone(),
        };
        results.add_values(experiment, &names.values, diagnostics)?;
        results.add_claims(experiment, diagnostics);
        results.add_views(experiment, diagnostics);
        Ok(results)
    }

    fn add_values(
        &mut self,
        experiment: &Experiment,
        order: &[String],
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Diagnostics> {
        let mut cells = 0;
        for name in order {
            let setting = &experiment.values[name].setting;
            let Some(value) = self.eval(setting, diagnostics) else { continue };
            cells += value.cells();
            if cells > MAX_CELLS {
                let problem = Problem::new("with this one, the values hold more than the limit of 10 million cells");
                return Err(problem.hint("name single numbers and rows, not whole grids").at(&setting.span).into());
            }
            if let Some((row, column)) = setting.expression().and_then(|expr| expr.cell(self)) {
                let column = Origin::new(row.columns(), column);
                self.source_cells.insert(name.clone(), SourceCell { row, column });
            }
            self.named.insert(name.clone(), value);
        }
        Ok(())
    }

    fn add_claims(&mut self, experiment: &Experiment, diagnostics: &mut Diagnostics) {
        for (name, setting) in &experiment.claims {
            match self.eval(setting, diagnostics) {
                Some(Value::Bool(holds)) => {
                    self.claims.insert(name.clone(), Claim::new(holds, setting, self));
                }
                Some(other) => {
                    let problem = other.is_not("true or false").hint("a claim compares, as in `= a > b`");
                    diagnostics.push(problem.at(&setting.span));
                }
                None => {}
            }
        }
    }

    fn add_views(&mut self, experiment: &Experiment, diagnostics: &mut Diagnostics) {
        for (name, spec) in &experiment.tables {
            let table = diagnostics.keep(Table::new(spec, self));
            self.tables.extend(table.map(|table| (name.clone(), table)));
        }
        for (name, spec) in &experiment.charts {
            let chart = diagnostics.keep(Chart::new(spec, self));
            self.charts.extend(chart.map(|chart| (name.clone(), chart)));
        }
        let of_tables = experiment.tables.values().map(|table| &table.selection);
        for selection in of_tables.chain(experiment.charts.values().map(|chart| &chart.selection)) {
            if let Some(error) = self.uneven_fold(selection) {
                diagnostics.push(error);
            }
        }
    }

    /// Stays quiet about a setting that reads a value whose own fault was already reported.
    fn eval(&self, setting: &Setting, diagnostics: &mut Diagnostics) -> Option<Value> {
        match setting.names().find(|name| !self.named.contains_key(*name) && !setting.reads_only_in_conditions(name)) {
            None => {
                let located = |problem| locate(problem, setting, self.experiment.settings_read_by(setting));
                diagnostics.keep(self.require_unambiguous(setting).and_then(|()| setting.eval(self)).map_err(located))
            }
            Some(param) if self.experiment.params.contains_key(param) => {
                let problem = Problem::new(format!("`{param}` now differs from row to row, so this has no value"));
                diagnostics.push(problem.at(&setting.span));
                None
            }
            Some(_) => None,
        }
    }

    /// These, then the results of each experiment that this one uses, directly or not.
    pub fn with_used(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.uses.all())
    }

    pub fn experiments(&self) -> impl Iterator<Item = &Experiment> {
        self.with_used().map(|results| &*results.experiment)
    }

    /// The results of the experiment with this alias in `use`.
    fn used_as(&self, alias: &str) -> Option<&Self> {
        self.uses.0.get(alias).map(|used| &**used)
    }

    /// The experiment that has the thing called `name`, and its name there: `base.size` is `size` in the one used as
    /// `base`. An experiment's own name comes first, dots and all.
    pub fn owner_of<'n>(&self, mut name: &'n str, has: impl Fn(&Self, &str) -> bool) -> (&Self, &'n str) {
        let mut results = self;
        while !has(results, name)
            && let Some((alias, rest)) = name.split_once('.')
            && let Some(used) = results.used_as(alias)
        {
            (results, name) = (used, rest);
        }
        (results, name)
    }

    pub fn table_owner<'n>(&self, name: &'n str) -> (&Self, &'n str) {
        self.owner_of(name, |results, name| results.tables.contains_key(name))
    }

    /// The results of the experiment with this name: a used one's, or else these.
    pub fn owner(&self, experiment: &str) -> &Self {
        if self.experiment.name == experiment {
            return self;
        }
        self.uses.all().find(|used| used.experiment.name == experiment).unwrap_or(self)
    }

    /// The values, in the order of the file.
    pub fn values(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.experiment.values.keys().filter_map(|name| self.named.get_key_value(name))
    }

    /// What one of `[programs]` printed.
    pub fn output(&self, program: &str) -> Option<&str> {
        match self.named.get(program) {
            Some(Value::Text(output)) if self.experiment.programs.contains_key(program) => Some(output),
            _ => None,
        }
    }

    /// The text of a file that [`Experiment::input_file`] found, with the params filled in. Messages call it `name`.
    pub fn input_text(&self, path: &Path, name: &str) -> Result<String, Diagnostic> {
        let params = self.experiment.params.keys();
        let values = params.filter_map(|param| Some((param.clone(), self.named.get(param)?.to_json())));
        self.experiment.input_text(path, name, &values.collect())
    }

    /// What another experiment sees through `use`.
    pub fn import(&self) -> Import {
        let params = self.experiment.params.keys().filter_map(|name| self.named.get_key_value(name));
        let pairs = params.chain(self.values()).map(|(name, value)| (name.clone(), value.clone()));
        Import { row: Row::from_pairs(&self.experiment.name, pairs), thousands_points: self.thousands_points.clone() }
    }

    /// Whether, in some grid, a column's numbers come from a run or a file, and not from the settings.
    pub fn is_measured(&self, column: &str) -> bool {
        with_mean(column).any(|name| self.names.measured.contains(name))
    }

    /// Like [`Self::is_measured`], in this grid. A column can be an axis of one grid and measured in another.
    pub fn is_measured_in(&self, grid: &Grid, column: &str) -> bool {
        let names = grid.columns().grid.as_ref().and_then(|grid| self.names.grids.get(grid));
        names.is_some_and(|names| with_mean(column).any(|name| names.measured.contains(name)))
    }

    /// Whether it is a derived column of a grid with no model. Such a grid has no other results.
    pub fn is_arithmetic(&self, grid: Option<&str>, column: &str) -> bool {
        let names = grid.and_then(|grid| self.names.grids.get(grid));
        names.is_some_and(|names| names.metrics.is_empty() && names.derived.iter().any(|name| name == column))
    }
}

/// A column's name and, if it is an interval's, that of its mean.
fn with_mean(column: &str) -> impl Iterator<Item = &str> {
    [column].into_iter().chain(column.strip_suffix(CI_SUFFIX))
}

impl Scope for Results {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        self.named.get(name).cloned().ok_or_else(|| Problem::new(format!("`{name}` has no value")))
    }

    fn cell_of(&self, name: &str) -> Option<(Row, String)> {
        self.grid_cell(&self.origin_of(name)).map(|cell| (cell.row.clone(), cell.column.name.clone()))
    }
}
