//! Works out each grid's columns from the file alone.

use std::sync::Arc;

use super::models::Settable;
use super::setting::evaluation_order;
use super::{CASE, CI_SUFFIX, DataSpec, Experiment, GridSpec, ModelSpec, Setting};
use crate::diagnostic::{Diagnostics, Problem};
use crate::expr::{Columns, Shapes};
use crate::maps::{HashMap, HashSet, IndexMap, IndexSet};
use crate::sim::RowTable;

/// The names in the rows of one grid.
#[derive(Debug, Default)]
pub struct GridNames {
    pub all: Arc<IndexSet<String>>,
    /// What the model or the data file gives, less what a name of the author's hides.
    pub metrics: IndexSet<String>,
    /// The derived columns that its rows have what they need for, each after those it reads.
    pub derived: Vec<String>,
    /// The metrics, and the derived columns that depend on them or on a program's output.
    pub measured: HashSet<String>,
}

impl GridNames {
    pub fn columns(&self, experiment: &Experiment, grid: &str, axes: Vec<String>) -> Columns {
        let (experiment, grid, names) = (experiment.name.clone(), Some(grid.to_owned()), Arc::clone(&self.all));
        Columns { experiment, grid, names, axes, ..Columns::default() }
    }
}

/// A row's names before any column is derived, apart from the params, which every row has.
#[derive(Default, PartialEq, Eq, Hash)]
struct BaseColumns<'a> {
    settings: Vec<&'a str>,
    metrics: Vec<&'a str>,
    has_intervals: bool,
}

impl<'a> BaseColumns<'a> {
    fn of_model(experiment: &'a Experiment, model: &'a ModelSpec, rows: Option<&'a RowTable>) -> Self {
        let is_visible = |name: &&str| !Settable::new(experiment, Some(model)).contains(name);
        let mut given = Self { settings: model.field_names().collect(), ..Self::default() };
        if let Some(table) = rows {
            given.settings.push(table.axis());
            given.metrics.extend(table.columns.iter().skip(1).map(|column| column.name.as_str()).filter(is_visible));
        } else {
            let metrics = &model.kind.declaration.metrics;
            given.metrics.extend(metrics.iter().map(|metric| metric.name.as_str()).filter(is_visible));
            given.metrics.extend(model.extra_metrics.iter().map(|metric| metric.text.as_str()));
        }
        given
    }

    fn of_grid(experiment: &'a Experiment, grid: &'a GridSpec) -> Self {
        let mut given = match &grid.model {
            Some(model) => Self::of_model(experiment, model, grid.rows.as_ref().map(|rows| &*rows.table)),
            None => Self {
                settings: grid.own_keys(&experiment.params).map(|(name, _)| name.as_str()).collect(),
                ..Self::default()
            },
        };
        given.settings.extend((!grid.cases.is_empty()).then_some(CASE));
        Self { has_intervals: grid.replicates.is_some(), ..given }
    }

    fn of_data(data: &'a DataSpec) -> Self {
        let (settings, metrics) =
            data.columns.iter().map(String::as_str).partition(|name| data.keys.iter().any(|key| key == name));
        Self { settings, metrics, has_intervals: data.has_replicates }
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.settings.iter().chain(&self.metrics).copied()
    }
}

pub(super) struct ColumnFinder<'a> {
    experiment: &'a Experiment,
    /// Every name that some row has, or would have if a grid asked for it. Intervals are not among them.
    pub any_row: Arc<Columns>,
    /// The metrics and derived columns, which can have an interval.
    pub averaged: HashSet<&'a str>,
    /// Each after those it reads.
    derived: Vec<(&'a str, &'a Setting)>,
}

impl<'a> ColumnFinder<'a> {
    pub fn new(experiment: &'a Experiment, diagnostics: &mut Diagnostics) -> Self {
        let mut sources: Vec<BaseColumns<'_>> =
            experiment.all_models().map(|model| BaseColumns::of_model(experiment, model, None)).collect();
        sources.extend(experiment.grids.values().map(|grid| BaseColumns::of_grid(experiment, grid)));
        sources.extend(experiment.data.values().map(|data| BaseColumns::of_data(data)));
        for model in experiment.all_models() {
            sources.extend(model.row_tables().map(|table| BaseColumns::of_model(experiment, model, Some(table))));
        }
        let mut names: IndexSet<&str> = experiment.params.keys().map(String::as_str).collect();
        names.extend(sources.iter().flat_map(BaseColumns::names));

        let derived: IndexMap<&str, &Setting> =
            experiment.derived().map(|(name, value)| (name.as_str(), value)).collect();
        // A column that hides a metric or a field reads that one under its own name.
        let order = evaluation_order(&derived, |own, value| {
            let hides = names.contains(own);
            value.names().chain(value.columns()).filter(move |name| *name != own || !hides)
        });
        let in_order = diagnostics.keep(order).into_iter().flatten().filter_map(|index| derived.get_index(index));
        names.extend(derived.keys());
        Self {
            experiment,
            any_row: Arc::new(Columns {
                names: Arc::new(names.into_iter().map(str::to_owned).collect()),
                ..Columns::default()
            }),
            averaged: sources.iter().flat_map(|given| &given.metrics).chain(derived.keys()).copied().collect(),
            derived: in_order.map(|(name, value)| (*name, *value)).collect(),
        }
    }

    /// For each grid, then each data file. `outside` are the names that a derived column sees beside its row.
    pub fn grids(&self, outside: &Shapes, diagnostics: &mut Diagnostics) -> IndexMap<String, Arc<GridNames>> {
        let experiment = self.experiment;
        let of_grids = experiment.grids.iter().map(|(name, grid)| (name, BaseColumns::of_grid(experiment, grid)));
        let of_data = experiment.data.iter().map(|(name, data)| (name, BaseColumns::of_data(data)));
        // Most grids of an experiment have the same columns.
        let mut shared: HashMap<BaseColumns<'_>, Arc<GridNames>> = HashMap::default();
        let mut grids = IndexMap::default();
        for (name, given) in of_grids.chain(of_data) {
            let names = shared.entry(given).or_insert_with_key(|given| Arc::new(self.names_of(given, outside)));
            grids.insert(name.clone(), Arc::clone(names));
        }
        let placed: HashSet<&str> = shared.values().flat_map(|names| &names.derived).map(String::as_str).collect();
        for (name, value) in self.derived.iter().filter(|(name, _)| !grids.is_empty() && !placed.contains(name)) {
            let problem = Problem::new(format!("no grid has all the columns that `{name}` reads"));
            diagnostics.push(problem.hint("a derived column reads one row; combine grids in [values]").at(&value.span));
        }
        grids
    }

    fn names_of(&self, given: &BaseColumns<'_>, outside: &Shapes) -> GridNames {
        let mut all: IndexSet<&str> = self.experiment.params.keys().map(String::as_str).chain(given.names()).collect();
        let mut measured: HashSet<&str> = given.metrics.iter().copied().collect();
        let mut available: HashSet<&str> = all.iter().copied().chain([CASE]).collect();
        let mut derived = IndexSet::default();
        for &(name, value) in &self.derived {
            // Only a column that another grid has counts as missing here; a name that none has is reported elsewhere.
            // In `base.misses`, where `base` is a `use` alias, `misses` is that experiment's value and not a column.
            let is_missing = |read: &str| self.any_row.names.contains(read) && !available.contains(read);
            let reads_import = value.names().any(|read| self.experiment.uses.contains_key(read));
            let lacks_name = value.names().any(|read| !outside.contains_key(read) && is_missing(read));
            if lacks_name || (!reads_import && value.fields().any(is_missing)) {
                continue;
            }
            let reads_output = value.names().any(|read| self.experiment.programs.contains_key(read));
            if reads_output || value.names().chain(value.columns()).any(|read| measured.contains(read)) {
                measured.insert(name);
            }
            available.insert(name);
            derived.insert(name);
        }
        let in_file_order = || self.experiment.columns.keys().map(String::as_str).filter(|name| derived.contains(name));
        all.extend(in_file_order());
        let averaged = given.metrics.iter().copied().chain(in_file_order()).filter(|_| given.has_intervals);
        let intervals = averaged.map(|name| format!("{name}{CI_SUFFIX}"));
        GridNames {
            all: Arc::new(all.into_iter().map(str::to_owned).chain(intervals).collect()),
            metrics: given.metrics.iter().map(|name| name.to_string()).collect(),
            derived: derived.iter().map(|name| name.to_string()).collect(),
            measured: measured.into_iter().map(str::to_owned).collect(),
        }
    }
}
