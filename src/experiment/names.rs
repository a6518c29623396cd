//! Checks every name in an experiment before anything runs.

use std::sync::Arc;

use super::columns::{ColumnFinder, GridNames};
use super::setting::evaluation_order;
use super::{CASE, CI_SUFFIX, Experiment, GridSpec, Selection, Setting, Settings, Text, unused, vocabulary};
use crate::diagnostic::{Diagnostics, Problem, Span};
use crate::expr::{Columns, Shape, Shapes, use_of_a_use};
use crate::maps::{HashMap, HashSet, IndexMap};

/// What can be said of an experiment's results without running it.
#[derive(Debug, Clone, Default)]
pub struct Names {
    /// Its `use` aliases, params, programs, grids and values.
    pub shapes: Arc<Shapes>,
    /// For each grid, then each data file.
    pub grids: IndexMap<String, Arc<GridNames>>,
    /// The columns that are measured in any grid.
    pub measured: HashSet<String>,
    /// The values, each after those it reads.
    pub values: Vec<String>,
}

/// `imports` has the shape of each `use` alias.
pub(super) fn check(experiment: &Experiment, imports: Shapes, diagnostics: &mut Diagnostics) -> Names {
    let mut checker = Checker { experiment, shapes: imports, names: Names::default(), diagnostics };
    checker.declared_once();
    checker.settings();
    if experiment.awaits_data() {
        // The rest is checked once the programs have run, and the data's columns are known.
        checker.shapes.extend(experiment.values.keys().map(|name| (name.clone(), Shape::Unknown)));
        return Names { shapes: Arc::new(checker.shapes), ..checker.names };
    }
    checker.columns();
    checker.values();
    vocabulary::check(experiment, &checker.shapes, &checker.names.measured, checker.diagnostics);
    checker.views();
    unused::check(experiment, checker.diagnostics);
    Names { shapes: Arc::new(checker.shapes), ..checker.names }
}

struct Checker<'a> {
    experiment: &'a Experiment,
    shapes: Shapes,
    names: Names,
    diagnostics: &'a mut Diagnostics,
}

fn lookup(shapes: &Shapes, name: &str) -> Result<Shape, Problem> {
    shapes.get(name).cloned().ok_or_else(|| unknown_name(shapes, name, shapes.keys()))
}

fn unknown_name<'k>(shapes: &Shapes, name: &str, known: impl IntoIterator<Item = &'k String>) -> Problem {
    for shape in shapes.values() {
        if let Shape::Experiment(used) = shape
            && let Some(Shape::UsedThere(experiment)) = used.get(name)
        {
            return use_of_a_use(name, experiment);
        }
    }
    Problem::unknown("name", name, known)
}

/// `row` is the current row, in a derived column.
fn check_setting(
    setting: &Setting,
    names: &dyn Fn(&str) -> Result<Shape, Problem>,
    row: Option<&Arc<Columns>>,
    diagnostics: &mut Diagnostics,
) -> Shape {
    let mut shape = Shape::Unknown;
    for (expr, span) in setting.expressions() {
        if diagnostics.is_full() {
            break;
        }
        match expr.check(names, row) {
            Ok(known) if setting.expression().is_some() => shape = known,
            Ok(_) => {}
            Err(problem) => {
                let span = span.narrow(problem.field.as_deref().unwrap_or_default());
                diagnostics.push(problem.at(&span));
            }
        }
    }
    shape
}

fn places(settings: &Settings) -> impl Iterator<Item = (&str, &Span)> {
    settings.iter().map(|(name, setting)| (name.as_str(), &setting.key))
}

fn places_of(texts: &[Text]) -> impl Iterator<Item = (&str, &Span)> {
    texts.iter().map(|name| (name.text.as_str(), &name.span))
}

impl Checker<'_> {
    fn declared_once(&mut self) {
        let experiment = self.experiment;
        let params = || places(&experiment.params);
        let derived = || experiment.derived().map(|(name, value)| (name.as_str(), &value.key));

        let mut shared: Vec<(&str, &Span)> = experiment.uses.iter().map(|(name, used)| (&**name, &used.span)).collect();
        shared.extend(params());
        shared.extend(experiment.programs.iter().map(|(name, program)| (&**name, &program.span)));
        shared.extend(experiment.grids.iter().map(|(name, grid)| (&**name, &grid.span)));
        shared.extend(experiment.data.iter().map(|(name, data)| (&**name, &data.span)));
        shared.extend(experiment.values.iter().map(|(name, value)| (&**name, &value.setting.key)));
        self.distinct(
            shared.into_iter(),
            "params, grids, data, programs, values and `use` aliases share one set of names",
        );
        self.distinct(params().chain(derived()), "a row holds both the params and the derived columns");

        for model in experiment.all_models() {
            self.distinct(
                params().chain(places_of(&model.extra_metrics)),
                "a row holds both the params and the metrics",
            );
            for table in &model.extra_row_tables {
                let place = |name: &String| Text { text: name.clone(), span: model.place_of(name) };
                let columns: Vec<Text> = table.columns.iter().map(|column| place(&column.name)).collect();
                let fields = model.field_names().filter(|name| !experiment.params.contains_key(*name));
                let mut names: Vec<(&str, &Span)> = params().chain(fields.map(|name| (name, &model.span))).collect();
                names.extend(places_of(&columns));
                self.distinct(names.into_iter(), "a row holds both the settings and these columns");
            }
        }
        for grid in experiment.grids.values() {
            let keys = places(&grid.settings).filter(|(name, _)| !experiment.params.contains_key(*name));
            let axis = grid.rows.iter().map(|rows| (rows.table.axis(), &rows.span));
            self.distinct(keys.chain(axis).chain(derived()), "a row holds both a grid's keys and the derived columns");
            if !grid.cases.is_empty() {
                let named_case = params().chain(derived()).filter(|(name, _)| *name == CASE);
                self.distinct(named_case.chain([(CASE, &grid.span)]), "`case` holds the name of this grid's case");
            }
        }
        for data in experiment.data.values() {
            let keys = data.keys.iter().map(|key| (key.as_str(), &data.span));
            self.distinct(keys.chain(derived()), "a row holds both the data's keys and the derived columns");
        }
    }

    fn distinct<'s>(&mut self, names: impl Iterator<Item = (&'s str, &'s Span)>, reason: &str) {
        let mut seen = HashMap::default();
        for (name, span) in names {
            if let Some(other) = seen.insert(name, span) {
                let problem = Problem::new(format!("`{name}` is declared twice")).hint(format!("{reason}; rename one"));
                self.diagnostics.push(problem.at(span).related(other, "also declared here"));
            }
        }
    }

    /// Everything that is evaluated before a run, and so sees only params and other experiments.
    fn settings(&mut self) {
        let experiment = self.experiment;
        self.shapes.extend(experiment.params.keys().map(|name| (name.clone(), Shape::Unknown)));
        let params = experiment.params.iter().map(|(name, param)| (name.as_str(), param)).collect();
        self.diagnostics.keep(evaluation_order(&params, |_, param| param.names()));

        let before_run = |name: &str| match lookup(&self.shapes, name) {
            Err(problem) if comes_later(experiment, name) => {
                Err(problem.hint(format!("only params can be read here; declare `{name}` in [params]")))
            }
            other => other,
        };
        let mut settings: Vec<&Setting> = experiment.params.values().chain(experiment.explore.values()).collect();
        settings.extend(experiment.all_models().flat_map(|model| model.fields.values()));
        settings.extend(experiment.programs.values().flat_map(|program| program.fields.values()));
        settings.extend(experiment.grids.values().flat_map(GridSpec::all_settings));
        for setting in settings {
            check_setting(setting, &before_run, None, self.diagnostics);
        }
        for workload in experiment.workloads.values() {
            for (name, setting) in &workload.fields {
                let field = workload.declaration.field(name);
                let variables = field.and_then(|field| field.formula_variables()).unwrap_or_default();
                let names = |name: &str| if variables.contains(&name) { Ok(Shape::Unknown) } else { before_run(name) };
                check_setting(setting, &names, None, self.diagnostics);
            }
        }
        for (name, key) in places(&experiment.explore).filter(|(name, _)| !experiment.params.contains_key(*name)) {
            let mut problem = Problem::unknown("param", name, experiment.params.keys());
            if comes_later(experiment, name) {
                problem =
                    problem.hint(format!("a reader can move only params; declare `{name}` in [params], and read it"));
            }
            self.diagnostics.push(problem.at(key));
        }
    }

    fn columns(&mut self) {
        let experiment = self.experiment;
        self.shapes.extend(experiment.programs.keys().map(|name| (name.clone(), Shape::Unknown)));
        let finder = ColumnFinder::new(experiment, self.diagnostics);
        let any_row = &finder.any_row;
        let in_row = |name: &str| match self.shapes.get(name) {
            Some(shape) => Ok(shape.clone()),
            None if any_row.names.contains(name) => Ok(Shape::Unknown),
            None => Err(unknown_name(&self.shapes, name, &*any_row.names)),
        };
        for (_, value) in experiment.derived() {
            check_setting(value, &in_row, Some(any_row), self.diagnostics);
        }
        for (name, column) in &experiment.columns {
            if !name.strip_suffix(CI_SUFFIX).is_some_and(|mean| finder.averaged.contains(mean)) {
                self.diagnostics.keep(any_row.index(name).map_err(|problem| problem.at(&column.key)));
            }
        }
        self.names.grids = finder.grids(&self.shapes, self.diagnostics);
        for (name, grid) in &self.names.grids {
            self.names.measured.extend(grid.measured.iter().cloned());
            self.shapes.insert(name.clone(), Shape::Grid(Arc::new(grid.columns(experiment, name, Vec::new()))));
        }
    }

    fn values(&mut self) {
        let experiment = self.experiment;
        self.shapes.extend(experiment.values.keys().map(|name| (name.clone(), Shape::Unknown)));
        let values: IndexMap<&str, &Setting> =
            experiment.values.iter().map(|(name, value)| (name.as_str(), &value.setting)).collect();
        // A value may be named like a column, and in `where(misses < 100)` the name is then the column's.
        let is_column = |name: &str| self.names.grids.values().any(|grid| grid.all.contains(name));
        let order = evaluation_order(&values, |_, value| {
            value.names().filter(move |name| !(value.reads_only_in_conditions(name) && is_column(name)))
        });
        let order = self.diagnostics.keep(order);
        for (name, value) in order.into_iter().flatten().filter_map(|index| values.get_index(index)) {
            let shape = check_setting(value, &|name| lookup(&self.shapes, name), None, self.diagnostics);
            self.shapes.insert((*name).to_owned(), shape);
            self.names.values.push((*name).to_owned());
        }
        for claim in experiment.claims.values() {
            check_setting(claim, &|name| lookup(&self.shapes, name), None, self.diagnostics);
        }
    }

    fn views(&mut self) {
        let experiment = self.experiment;
        for table in experiment.tables.values() {
            self.view(&table.selection, table.named_columns(), table.columns.iter().map(|column| &column.filter));
            let grid = &table.selection.grid.text;
            let lacks_replicates = experiment.grids.get(grid).is_some_and(|grid| grid.replicates.is_none())
                || experiment.data.get(grid).is_some_and(|data| !data.has_replicates);
            let has_no_intervals = lacks_replicates || table.selection.over.is_some();
            for column in table.columns.iter().filter(|column| column.ci && has_no_intervals) {
                let problem = Problem::new(format!("`{}` has no interval to show", column.column.text)).hint(
                    "`ci` needs `replicates = N` in the grid or repeated keys in the data, and a table without `over`",
                );
                self.diagnostics.push(problem.at(&column.column.span));
            }
        }
        for chart in experiment.charts.values() {
            self.view(&chart.selection, chart.named_columns(), std::iter::empty());
        }
    }

    fn view<'v>(
        &mut self,
        selection: &'v Selection,
        named: impl Iterator<Item = &'v Text>,
        filters: impl Iterator<Item = &'v Settings>,
    ) {
        let Some(grid) = self.names.grids.get(&selection.grid.text) else {
            let mut problem = Problem::unknown("grid", &selection.grid.text, self.names.grids.keys());
            if selection.grid.span.range() == selection.span.range() {
                problem.hint = problem.hint.map(|hint| format!("name its grid with `grid = \"NAME\"`; {hint}"));
            }
            return self.diagnostics.push(problem.at(&selection.grid.span));
        };
        let columns = grid.columns(self.experiment, &selection.grid.text, Vec::new());
        for Text { text, span } in named {
            self.diagnostics.keep(columns.index(text).map_err(|problem| problem.at(span)));
        }
        for (name, setting) in filters.chain([&selection.filter]).flatten() {
            self.diagnostics.keep(columns.index(name).map_err(|problem| problem.at(&setting.key)));
            check_setting(setting, &|name| lookup(&self.shapes, name), None, self.diagnostics);
        }
    }
}

/// Whether the name is declared, but has no value until a point is made or measured.
fn comes_later(experiment: &Experiment, name: &str) -> bool {
    experiment.values.contains_key(name)
        || experiment.grids.contains_key(name)
        || experiment.data.contains_key(name)
        || experiment.awaited_data.contains_key(name)
        || experiment.programs.contains_key(name)
        || experiment.all_models().any(|model| model.field_names().any(|field| field == name))
        || experiment.grids.values().any(|grid| grid.keys().any(|(key, _)| key == name))
}
