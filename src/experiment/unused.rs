//! Finds the settings that do nothing. Rows would show them, so a lesson would seem to have measured their effect.

use std::sync::Arc;

use super::bindings::Bindings;
use super::layout::{Axis, Layout};
use super::{Experiment, GridSpec, Point, Setting};
use crate::diagnostic::{Diagnostics, Problem, Severity, Span};
use crate::expr::{Key, Row, Value};
use crate::maps::HashSet;

/// What one grid's points have made use of so far.
pub(super) struct Usage<'a> {
    experiment: &'a Experiment,
    spec: &'a GridSpec,
    excluded: HashSet<Excluded<'a>>,
    unread: Vec<Unread<'a>>,
}

/// A value that an `exclude` has matched.
#[derive(PartialEq, Eq, Hash)]
struct Excluded<'a> {
    filter: usize,
    column: &'a str,
    value: Option<Key>,
}

/// A param that the grid sets to no effect unless something reads it: an axis, or one that looks as if it were a field.
struct Unread<'a> {
    name: &'a str,
    key: &'a Span,
    severity: Severity,
}

fn has_field(experiment: &Experiment, spec: &GridSpec, name: &str) -> bool {
    spec.model.as_ref().is_some_and(|model| {
        model.field_names().any(|field| field == name)
            || experiment.workloads.values().any(|workload| workload.declaration.field(name).is_some())
    })
}

impl<'a> Usage<'a> {
    pub fn new(experiment: &'a Experiment, layout: &Layout<'a>) -> Self {
        let spec = layout.spec;
        let mut unread = Vec::new();
        for axis in &layout.axes {
            if let Axis::Values { name, key, .. } = axis {
                unread.push(Unread { name, key, severity: Severity::Error });
            }
        }
        for (name, setting) in spec.keys().filter(|(name, _)| has_field(experiment, spec, name)) {
            let is_in_effect = spec.model.as_ref().is_some_and(|model| model.has_in_effect(name))
                || experiment.workloads.values().any(|workload| workload.fields.contains_key(name));
            let severity = if is_in_effect { Severity::Error } else { Severity::Warning };
            unread.push(Unread { name, key: &setting.key, severity });
        }
        let reads_all = spec.model.as_ref().is_some_and(|model| model.kind.reads_params);
        unread.retain(|unread| !reads_all && experiment.params.contains_key(unread.name));
        Self { experiment, spec, excluded: HashSet::default(), unread }
    }

    /// `read` are the settings that a point's model and workload read.
    pub fn note_read<'b>(&mut self, read: &[&'b Setting], bindings: &Bindings<'b>)
    where
        'a: 'b,
    {
        if self.unread.is_empty() {
            return;
        }
        let mut readers = read.to_vec();
        readers.extend(self.experiment.derived().map(|(_, value)| value));
        if self.spec.model.is_none() {
            // In arithmetic, a param that follows from an axis is itself a result.
            readers.extend(self.experiment.params.values());
        }
        let reached = bindings.reach(readers.into_iter().flat_map(Setting::names));
        self.unread.retain(|unread| !reached.contains(unread.name));
    }

    pub fn note_excluded(&mut self, filter: usize, row: &Row) {
        for column in self.spec.exclude[filter].1.keys() {
            self.excluded.insert(Excluded { filter, column, value: row.get(column).map(Value::key) });
        }
    }

    pub fn report(&self, points: &[Point], diagnostics: &mut Diagnostics) {
        // Changed settings may well take away what an `exclude` or an axis is about.
        let worst = if self.experiment.is_overridden { Severity::Warning } else { Severity::Error };
        for (index, (span, _)) in self.spec.exclude.iter().enumerate() {
            if let Some(fault) = self.fault_of_exclude(index) {
                let problem = Problem::new(fault).hint("check it against the axes, or remove it");
                diagnostics.push(problem.at(span).with_severity(worst));
            }
        }
        if points.is_empty() {
            let problem = Problem::new("`exclude` leaves this grid with no point").hint("exclude less");
            return diagnostics.push(problem.at(&self.spec.span).with_severity(worst));
        }
        for Unread { name, key, severity } in &self.unread {
            diagnostics.push(self.unread_problem(name).at(key).with_severity(worst.min(*severity)));
        }
    }

    fn fault_of_exclude(&self, filter: usize) -> Option<&'static str> {
        let settings = &self.spec.exclude[filter].1;
        if !settings.is_empty() && self.excluded.iter().all(|excluded| excluded.filter != filter) {
            return Some("this `exclude` matches no point");
        }
        for (column, setting) in settings {
            let Some(wanted) = setting.constant() else { continue };
            let has_matched =
                |value: &Value| self.excluded.contains(&Excluded { filter, column, value: Some(value.key()) });
            if !has_matched(&wanted) && !wanted.choices().iter().all(has_matched) {
                return Some("one of the values in this `exclude` matches no point");
            }
        }
        None
    }

    fn unread_problem(&self, name: &str) -> Problem {
        if self.spec.model.is_none() {
            return Problem::new(format!("this grid sets `{name}`, which reaches no derived column"))
                .hint("read it in a column's `value`, or give the grid a model");
        }
        let field = if has_field(self.experiment, self.spec, name) { name } else { "FIELD" };
        Problem::new(format!(
            "this grid sets `{name}`, which reaches neither the model, its workload nor a derived column"
        ))
        .hint(format!("`{name}` is a param; read it in the model or a workload, as in `{field} = \"= {name}\"`"))
    }
}

/// What can be found without making any point.
pub(super) fn check(experiment: &Experiment, diagnostics: &mut Diagnostics) {
    check_own_keys(experiment, diagnostics);
    check_thousands_points(experiment, diagnostics);
    for (name, model) in &experiment.models {
        if !experiment.grids.values().flat_map(|grid| &grid.model).any(|picked| Arc::ptr_eq(picked, model)) {
            let problem = Problem::new(format!("no grid runs the model `{name}`"));
            let problem = problem.hint(format!("add `model = \"{name}\"` to a grid"));
            diagnostics.push(problem.at(&model.span).with_severity(Severity::Warning));
        }
    }
}

/// A key of a grid with no model that nothing else names is a misspelt param, or a field whose model is missing.
fn check_own_keys(experiment: &Experiment, diagnostics: &mut Diagnostics) {
    let mut named: HashSet<&str> = experiment.columns.keys().map(String::as_str).collect();
    named.extend(experiment.derived().flat_map(|(_, value)| value.names()));
    let values = experiment.values.values().map(|value| &value.setting);
    named.extend(values.chain(experiment.claims.values()).flat_map(Setting::columns));
    let of_tables = experiment.tables.values().flat_map(|table| table.named_columns());
    let of_charts = experiment.charts.values().flat_map(|chart| chart.named_columns());
    named.extend(of_tables.chain(of_charts).map(|column| column.text.as_str()));

    for (name, setting) in experiment.grids.values().flat_map(|grid| grid.own_keys(&experiment.params)) {
        let has_it = |(_, model): &(_, &Arc<super::ModelSpec>)| model.field_names().any(|field| field == name);
        if let Some((model, _)) = experiment.models.iter().find(has_it).filter(|_| !named.contains(name.as_str())) {
            let problem = Problem::new(format!("this grid sets `{name}`, but has no model"));
            diagnostics.push(problem.hint(format!("add `model = \"{model}\"`")).at(&setting.key));
        } else if !named.contains(name.as_str()) {
            let mut problem = Problem::new(format!("`{name}` is no param, and no column or table reads it"));
            let otherwise = Problem::unknown("", name, experiment.params.keys()).hint.unwrap_or_default();
            problem =
                problem.hint(format!("{otherwise}\nif it is a setting of your own, read it in a column's `value`"));
            if experiment.params.is_empty() {
                problem = problem.hint("read it in a column's `value`, or add the `[model]` whose field it is");
            }
            // With nothing declared it can be no misspelling, and a lesson may loop over the bare list.
            let is_bare = experiment.params.is_empty() && experiment.models.is_empty();
            diagnostics.push(problem.at(&setting.key).with_severity(if is_bare {
                Severity::Warning
            } else {
                Severity::Error
            }));
        }
    }
}

/// With no model, no field says that `1.000` is a count.
fn check_thousands_points(experiment: &Experiment, diagnostics: &mut Diagnostics) {
    let keys = experiment.grids.values().filter(|grid| grid.model.is_none()).flat_map(GridSpec::keys);
    for number in keys.flat_map(|(_, setting)| &setting.thousands_point) {
        let (typed, grouped) = (number.text(), number.text().replace('.', "_"));
        let problem = Problem::new(format!("`{typed}` is a decimal number, and not thousands"));
        let problem = problem.hint(format!("write {grouped} for thousands, or drop the last zeros"));
        diagnostics.push(problem.at(number));
    }
}
