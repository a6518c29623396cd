//! Checks every name in an experiment, and works out each grid's columns, before anything runs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{CASE, Experiment, GridSpec, Selection, Setting, Settings, Text};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Span};
use crate::expr::{Columns, Shape, Shapes, dependency_order, show_cycle};
use crate::sim::Field;

/// Added to a measured column's name for the half-width of its 95% interval.
pub const CI_SUFFIX: &str = "_ci";

/// What can be said of an experiment's results without running it.
#[derive(Debug, Clone, Default)]
pub struct Names {
    /// Its `use` aliases, params, grids and values.
    pub shapes: Arc<Shapes>,
    /// The model's metrics that no name of the author's hides.
    pub metrics: Vec<String>,
    /// The derived columns, each after those it reads.
    pub derived: Vec<String>,
    /// The metrics, and the derived columns that depend on them.
    pub measured: HashSet<String>,
    /// The values, each after those it reads.
    pub values: Vec<String>,
    /// Each grid's columns; their axes are known only once it is planned.
    pub grids: IndexMap<String, Arc<Columns>>,
}

impl Experiment {
    /// `imports` has the shape of each `use` alias.
    pub fn check_names(&self, imports: Shapes, found: &mut Diagnostics) -> Names {
        let mut checker = Checker { experiment: self, shapes: imports, names: Names::default(), found };
        checker.declared_once();
        checker.settings();
        checker.columns();
        checker.values();
        self.check_words(&checker.shapes, &checker.names.measured, checker.found);
        checker.views();
        checker.namesakes();
        Names { shapes: Arc::new(checker.shapes), ..checker.names }
    }
}

struct Checker<'a> {
    experiment: &'a Experiment,
    shapes: Shapes,
    names: Names,
    found: &'a mut Diagnostics,
}

fn lookup(shapes: &Shapes, name: &str) -> Result<Shape, Problem> {
    shapes.get(name).cloned().ok_or_else(|| Problem::unknown("name", name, shapes.keys()))
}

fn check(
    setting: &Setting,
    names: &dyn Fn(&str) -> Result<Shape, Problem>,
    row: Option<&Arc<Columns>>,
    found: &mut Diagnostics,
) -> Shape {
    let mut shape = Shape::Unknown;
    for (expr, span) in setting.expressions() {
        if found.is_full() {
            break;
        }
        match expr.check(names, row) {
            Ok(known) if setting.expression().is_some() => shape = known,
            Ok(_) => {}
            Err(problem) => {
                let span = span.narrow(problem.field.as_deref().unwrap_or_default());
                found.push(problem.at(&span));
            }
        }
    }
    shape
}

/// The indexes of `settings` in an order in which they can be evaluated.
pub(super) fn evaluation_order<'a, I: Iterator<Item = &'a str>>(
    settings: &IndexMap<&'a str, &'a Setting>,
    reads: impl Fn(&'a str, &'a Setting) -> I,
) -> Result<Vec<usize>, Diagnostic> {
    let entry = |index: usize| settings.get_index(index).map(|(name, setting)| (*name, *setting));
    let needs = |index| {
        entry(index)
            .into_iter()
            .flat_map(|(name, setting)| reads(name, setting))
            .filter_map(|name| settings.get_index_of(name))
            .collect()
    };
    dependency_order(settings.len(), needs).map_err(|cycle| {
        let shown = show_cycle(&cycle, |index| entry(index).map_or("", |(name, _)| name));
        Problem::new(format!("these names depend on each other in a cycle: {shown}"))
            .hint("give one of them a value of its own")
            .at(&settings[cycle[0]].span)
    })
}

impl Checker<'_> {
    fn declared_once(&mut self) {
        let experiment = self.experiment;
        let uses = experiment.uses.iter().map(|(name, used)| (name, &used.span));
        let params = || experiment.params.iter().map(|(name, param)| (name, &param.key));
        let grids = experiment.grids.iter().map(|(name, grid)| (name, &grid.span));
        let values = experiment.values.iter().map(|(name, value)| (name, &value.setting.key));
        self.distinct(
            uses.chain(params()).chain(grids).chain(values),
            "params, grids, values and `use` aliases share one set of names",
        );
        let derived = || experiment.derived().map(|(name, value)| (name, &value.key));
        self.distinct(params().chain(derived()), "a row holds both the params and the derived columns");
        let metrics = experiment.declared_metrics();
        self.distinct(
            params().chain(metrics.iter().map(|(name, span)| (name, span))),
            "a row holds both the params and the metrics",
        );
        let case = CASE.to_owned();
        for grid in experiment.grids.values() {
            let keys = grid
                .settings
                .iter()
                .filter(|(name, _)| !experiment.params.contains_key(*name))
                .map(|(name, setting)| (name, &setting.key));
            self.distinct(keys.chain(derived()), "a row holds both a grid's keys and the derived columns");
            if !grid.cases.is_empty() {
                self.distinct(
                    params().chain(derived()).filter(|(name, _)| *name == CASE).chain([(&case, &grid.span)]),
                    "`case` holds the name of this grid's case",
                );
            }
        }
    }

    fn distinct<'s>(&mut self, names: impl Iterator<Item = (&'s String, &'s Span)>, reason: &str) {
        let mut seen = IndexMap::new();
        for (name, span) in names {
            if let Some(other) = seen.insert(name, span) {
                let problem = Problem::new(format!("`{name}` is declared twice")).hint(format!("{reason}; rename one"));
                self.found.push(problem.at(span).related(other, "also declared here"));
            }
        }
    }

    /// Everything that is evaluated before a run, and so sees only params and other experiments.
    fn settings(&mut self) {
        let experiment = self.experiment;
        self.shapes.extend(experiment.params.keys().map(|name| (name.clone(), Shape::Unknown)));
        let params = experiment.params.iter().map(|(name, param)| (name.as_str(), param)).collect();
        self.found.keep(evaluation_order(&params, |_, param| param.names()));
        let before_run = |name: &str| {
            lookup(&self.shapes, name).map_err(|problem| {
                let comes_later = experiment.values.contains_key(name)
                    || experiment.grids.contains_key(name)
                    || experiment.is_settable(name);
                if comes_later {
                    problem.hint(format!("only params can be read here; declare `{name}` in [params]"))
                } else {
                    problem
                }
            })
        };
        let of_grids = experiment.grids.values().flat_map(GridSpec::all_settings);
        for setting in experiment
            .params
            .values()
            .chain(experiment.model.iter().flat_map(|model| model.fields.values()))
            .chain(of_grids)
        {
            check(setting, &before_run, None, self.found);
        }
        for workload in experiment.workloads.values() {
            for (name, setting) in &workload.fields {
                let variables =
                    workload.declaration.field(name).and_then(|field| field.formula_variables()).unwrap_or_default();
                check(
                    setting,
                    &|name| if variables.contains(&name) { Ok(Shape::Unknown) } else { before_run(name) },
                    None,
                    self.found,
                );
            }
        }
    }

    fn columns(&mut self) {
        let experiment = self.experiment;
        let derived: IndexMap<&str, &Setting> =
            experiment.derived().map(|(name, value)| (name.as_str(), value)).collect();
        let built_in =
            experiment.model.iter().flat_map(|model| &model.kind.declaration.metrics).map(|metric| metric.name.clone());
        let declared = experiment.declared_metrics().into_iter().map(|(name, _)| name);
        let metrics: Vec<String> = built_in.filter(|name| !experiment.is_settable(name)).chain(declared).collect();
        let row = |has_cases: bool| -> IndexSet<String> {
            let measured = metrics.iter().map(String::as_str).chain(derived.keys().copied());
            experiment.settable().chain(has_cases.then_some(CASE)).chain(measured).map(str::to_owned).collect()
        };
        let any_row = Arc::new(Columns {
            names: Arc::new(row(experiment.grids.values().any(|grid| !grid.cases.is_empty()))),
            ..Columns::default()
        });
        let in_row = |name: &str| match self.shapes.get(name) {
            Some(shape) => Ok(shape.clone()),
            None if any_row.names.contains(name) => Ok(Shape::Unknown),
            None => Err(Problem::unknown("name", name, &*any_row.names)),
        };
        for value in derived.values() {
            check(value, &in_row, Some(&any_row), self.found);
        }
        // A column that hides a metric or a field reads that one under its own name.
        let hides = |name: &str| experiment.is_settable(name) || metrics.iter().any(|metric| metric == name);
        let order = evaluation_order(&derived, |own, value| {
            value.names().chain(value.columns()).filter(move |name| *name != own || !hides(own))
        });
        self.names.measured = metrics.iter().cloned().collect();
        for (name, value) in self.found.keep(order).into_iter().flatten().filter_map(|index| derived.get_index(index)) {
            self.names.derived.push((*name).to_owned());
            if value.names().chain(value.columns()).any(|read| self.names.measured.contains(read)) {
                self.names.measured.insert((*name).to_owned());
            }
        }
        let averaged: IndexSet<&str> = metrics.iter().map(String::as_str).chain(derived.keys().copied()).collect();
        // Grids differ in their columns in only two ways, so they share the names.
        let mut shared = HashMap::new();
        for (name, grid) in &experiment.grids {
            let (has_cases, has_intervals) = (!grid.cases.is_empty(), grid.replicates.is_some());
            let intervals = averaged.iter().filter(|_| has_intervals).map(|name| format!("{name}{CI_SUFFIX}"));
            let names = shared
                .entry((has_cases, has_intervals))
                .or_insert_with(|| Arc::new(row(has_cases).into_iter().chain(intervals).collect::<IndexSet<_>>()))
                .clone();
            let columns =
                Columns { experiment: experiment.name.clone(), grid: Some(name.clone()), names, axes: Vec::new() };
            self.names.grids.insert(name.clone(), Arc::new(columns));
        }
        for (name, column) in &experiment.columns {
            let words = experiment
                .model_field(name)
                .filter(|field| !field.takes_whole_number())
                .map(Field::words)
                .unwrap_or_default();
            for (value, label) in column
                .labels
                .iter()
                .filter(|(value, _)| !words.is_empty() && words.iter().all(|(word, _)| word != value))
            {
                self.found.push(Problem::unknown(name, value, words.iter().map(|(word, _)| word)).at(&label.span));
            }
            if !name.strip_suffix(CI_SUFFIX).is_some_and(|of| averaged.contains(of)) {
                self.found.keep(any_row.index(name).map_err(|problem| problem.at(&column.key)));
            }
        }
        self.names.metrics = metrics;
    }

    fn values(&mut self) {
        let experiment = self.experiment;
        self.shapes
            .extend(self.names.grids.iter().map(|(name, columns)| (name.clone(), Shape::Grid(Arc::clone(columns)))));
        self.shapes.extend(experiment.values.keys().map(|name| (name.clone(), Shape::Unknown)));
        let values: IndexMap<&str, &Setting> =
            experiment.values.iter().map(|(name, value)| (name.as_str(), &value.setting)).collect();
        let order = self.found.keep(evaluation_order(&values, |_, value| value.names()));
        for (name, value) in order.into_iter().flatten().filter_map(|index| values.get_index(index)) {
            let shape = check(value, &|name| lookup(&self.shapes, name), None, self.found);
            self.shapes.insert((*name).to_owned(), shape);
            self.names.values.push((*name).to_owned());
        }
        for claim in experiment.claims.values() {
            check(claim, &|name| lookup(&self.shapes, name), None, self.found);
        }
    }

    /// A param with a model field's name takes that field's place in every row, so one that nothing reads misleads.
    fn namesakes(&mut self) {
        let experiment = self.experiment;
        let Some(model) = experiment.model.as_ref().filter(|model| !model.kind.external) else { return };
        for (name, param) in model.field_names().filter_map(|name| Some((name, experiment.params.get(name)?))) {
            let of_workloads = experiment.workloads.values().flat_map(|workload| workload.fields.values());
            let mut readers = model.fields.values().chain(of_workloads).chain(experiment.params.values());
            if !readers.any(|setting| setting.names().any(|read| read == name)) {
                let problem = Problem::new(format!(
                    "rows show the param `{name}` in place of the model's field, but the model doesn't read it"
                ))
                .hint(format!("add `{name} = \"= {name}\"` to [model], or rename the param"));
                self.found.push(problem.at(&param.key).with_severity(Severity::Warning));
            }
        }
    }

    fn views(&mut self) {
        for table in self.experiment.tables.values() {
            let named = table.columns.iter().flat_map(|column| std::iter::once(&column.column).chain(&column.across));
            self.view(&table.selection, named, table.columns.iter().map(|column| &column.filter));
            let replicated =
                self.experiment.grids.get(&table.selection.grid.text).is_none_or(|grid| grid.replicates.is_some());
            for column in
                table.columns.iter().filter(|column| column.ci && (!replicated || table.selection.over.is_some()))
            {
                let problem = Problem::new(format!("`{}` has no interval to show", column.column.text));
                self.found.push(
                    problem
                        .hint("`ci` needs `replicates = N` in the grid, and a table without `over`")
                        .at(&column.column.span),
                );
            }
        }
        for chart in self.experiment.charts.values() {
            self.view(
                &chart.selection,
                std::iter::once(&chart.x).chain(&chart.y).chain(&chart.series),
                std::iter::empty(),
            );
        }
    }

    fn view<'v>(
        &mut self,
        selection: &'v Selection,
        named: impl Iterator<Item = &'v Text>,
        filters: impl Iterator<Item = &'v Settings>,
    ) {
        let Some(columns) = self.names.grids.get(&selection.grid.text) else {
            let mut problem = Problem::unknown("grid", &selection.grid.text, self.names.grids.keys());
            if selection.grid.span.range() == selection.span.range() {
                problem.hint = problem.hint.map(|hint| format!("name its grid with `grid = \"NAME\"`; {hint}"));
            }
            return self.found.push(problem.at(&selection.grid.span));
        };
        for Text { text, span } in named.chain(&selection.over) {
            self.found.keep(columns.index(text).map_err(|problem| problem.at(span)));
        }
        for (name, setting) in filters.chain([&selection.filter]).flatten() {
            self.found.keep(columns.index(name).map_err(|problem| problem.at(&setting.key)));
            check(setting, &|name| lookup(&self.shapes, name), None, self.found);
        }
    }
}

impl GridSpec {
    fn all_settings(&self) -> impl Iterator<Item = &Setting> {
        let of_cases = self.cases.values().flat_map(|case| case.settings.values());
        self.settings
            .values()
            .chain(of_cases)
            .chain(self.exclude.iter().flat_map(|(_, filter)| filter.values()))
            .chain(&self.replicates)
    }
}
