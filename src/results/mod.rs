//! What an experiment measured: rows with their derived columns, then values, claims, tables and charts.

mod chart;
mod export;
mod fold;
mod interval;
mod rows;
mod style;
mod table;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;

pub use chart::Chart;
pub use style::Origin;
pub use table::{Cell, Heading, Table};

use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Span};
use crate::experiment::{CI_SUFFIX, Experiment, Import, Names, Plan, Setting};
use crate::expr::{Grid, MAX_CELLS, Row, Scope, Value};
use crate::sim::Metrics;

#[derive(Debug)]
pub struct Results {
    pub experiment: Arc<Experiment>,
    pub grids: IndexMap<String, Grid>,
    pub claims: IndexMap<String, Claim>,
    pub tables: IndexMap<String, Table>,
    pub charts: IndexMap<String, Chart>,
    /// Every experiment that this one uses, directly or not, by name.
    pub used: IndexMap<String, Arc<Results>>,
    /// Its `use` aliases, params, grids and values.
    pub named: IndexMap<String, Value>,
    /// For a value that is just one cell, that cell's column.
    origins: HashMap<String, Origin>,
    measured: HashSet<String>,
    suspects: HashMap<String, Span>,
}

#[derive(Debug)]
pub struct Claim {
    pub holds: bool,
    /// Where it is false, the numbers in it.
    evidence: Vec<String>,
    span: Span,
}

impl Claim {
    /// The claim, the numbers in it and, if given, a sentence that stands on it.
    pub fn failure(&self, name: &str, sentence: Option<&Span>) -> Diagnostic {
        let problem = Problem::new(format!("the claim `{name}` is false"));
        let diagnostic = match sentence {
            Some(sentence) => problem
                .hint("reword the sentence and its claim, add an `{{else}}` branch, or see the lesson with `--draft`")
                .at(sentence)
                .related(&self.span, "the claim"),
            None => problem.hint("change the claim to what was measured, or remove it").at(&self.span),
        };
        self.evidence.iter().fold(diagnostic, Diagnostic::note).with_severity(Severity::Failure)
    }
}

impl Results {
    /// `metrics` follows the plan's jobs in order, and `uses` the experiment's aliases.
    ///
    /// A fault in the rows leaves nothing to show. One in a value, claim, table or chart goes to `found`, and that
    /// thing is left out.
    pub fn new(
        experiment: &Arc<Experiment>,
        names: &Names,
        plan: &Plan,
        metrics: &[Metrics],
        uses: &IndexMap<String, Arc<Self>>,
        found: &mut Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let mut named: IndexMap<String, Value> =
            uses.iter().map(|(alias, used)| (alias.clone(), Value::Row(used.import().row))).collect();
        let grids = rows::grids(experiment, names, plan, metrics, &named, found)?;
        named.extend(plan.params.iter().cloned());
        named.extend(grids.iter().map(|(name, grid)| (name.clone(), Value::Grid(grid.clone()))));
        let used = uses
            .values()
            .flat_map(|used| used.used.values().chain([used]))
            .map(|used| (used.experiment.name.clone(), Arc::clone(used)));
        let mut results = Self {
            experiment: Arc::clone(experiment),
            grids,
            claims: IndexMap::new(),
            tables: IndexMap::new(),
            charts: IndexMap::new(),
            used: used.collect(),
            named,
            origins: HashMap::new(),
            measured: names.measured.clone(),
            suspects: plan.suspects.clone(),
        };
        let mut cells = 0;
        for name in &names.values {
            let setting = &experiment.values[name].setting;
            results.add_value(name, setting, found);
            cells += results.named.get(name).map_or(0, Value::cells);
            if cells > MAX_CELLS {
                let problem = Problem::new("with this one, the values hold more than the limit of 10 million cells");
                return Err(problem.hint("name single numbers and rows, not whole grids").at(&setting.span).into());
            }
        }
        results.claims = experiment
            .claims
            .iter()
            .filter_map(|(name, claim)| Some((name.clone(), results.claim(claim, found)?)))
            .collect();
        results.tables = experiment
            .tables
            .iter()
            .filter_map(|(name, spec)| Some((name.clone(), found.keep(Table::new(spec, &results))?)))
            .collect();
        results.charts = experiment
            .charts
            .iter()
            .filter_map(|(name, spec)| Some((name.clone(), found.keep(Chart::new(spec, &results))?)))
            .collect();
        let selections = experiment
            .tables
            .values()
            .map(|table| &table.selection)
            .chain(experiment.charts.values().map(|chart| &chart.selection));
        selections.filter_map(|selection| results.uneven_fold(selection)).for_each(|warning| found.push(warning));
        Ok(results)
    }

    /// Stays quiet about a setting that reads a value whose own fault was already reported.
    fn eval(&self, setting: &Setting, found: &mut Diagnostics) -> Option<Value> {
        match setting.names().find(|name| !self.named.contains_key(*name)) {
            None => found.keep(setting.eval(self).map_err(|problem| problem.at(&setting.span))),
            Some(param) if self.experiment.params.contains_key(param) => {
                found.push(
                    Problem::new(format!("`{param}` now differs from row to row, so this has no value"))
                        .at(&setting.span),
                );
                None
            }
            Some(_) => None,
        }
    }

    fn add_value(&mut self, name: &str, setting: &Setting, found: &mut Diagnostics) {
        let Some(value) = self.eval(setting, found) else { return };
        if let Some((row, column)) = setting.expression().and_then(|expr| expr.cell(self)) {
            self.origins.insert(name.to_owned(), Origin::new(row.columns(), column));
        }
        self.named.insert(name.to_owned(), value);
    }

    fn claim(&self, claim: &Setting, found: &mut Diagnostics) -> Option<Claim> {
        match self.eval(claim, found)? {
            Value::Bool(holds) => {
                let evidence = claim
                    .expression()
                    .filter(|_| !holds)
                    .map(|expr| {
                        expr.readings(self)
                            .iter()
                            .map(|read| format!("{} = {:.400}", read.spelling, read.value.brief()))
                            .collect()
                    })
                    .unwrap_or_default();
                Some(Claim { holds, evidence, span: claim.span.clone() })
            }
            other => {
                found.push(other.is_not("true or false").hint("a claim compares, as in `= a > b`").at(&claim.span));
                None
            }
        }
    }

    /// Its experiment, then those that this uses.
    pub fn experiments(&self) -> impl Iterator<Item = &Experiment> {
        [self].into_iter().chain(self.used.values().map(|used| &**used)).map(|results| &*results.experiment)
    }

    /// The values, in the order of the file.
    pub fn values(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.experiment.values.keys().filter_map(|name| self.named.get_key_value(name))
    }

    /// What another experiment sees through `use`.
    pub fn import(&self) -> Import {
        let params = self.experiment.params.keys().filter_map(|name| self.named.get_key_value(name));
        let pairs = params.chain(self.values()).map(|(name, value)| (name.clone(), value.clone()));
        Import { row: Row::from_pairs(&self.experiment.name, pairs), suspects: self.suspects.clone() }
    }

    /// Whether a column's numbers come from the simulation, and not from the settings.
    pub fn is_measured(&self, column: &str) -> bool {
        self.measured.contains(column)
            || column.strip_suffix(CI_SUFFIX).is_some_and(|mean| self.measured.contains(mean))
    }
}

impl Scope for Results {
    fn get(&self, name: &str) -> Result<Value, Problem> {
        self.named.get(name).cloned().ok_or_else(|| Problem::new(format!("`{name}` has no value")))
    }
}
