//! Makes one grid's points, and finds the settings in it that do nothing.

use std::collections::HashSet;
use std::sync::Arc;

use super::bindings::Bindings;
use super::job::JobMaker;
use super::layout::{Axis, Layout};
use super::{CASE, Experiment, Point, Setting};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Span};
use crate::expr::{Columns, Key, MAX_CELLS, Row, Value};

impl Experiment {
    /// `cells` counts those of all the grids so far.
    pub(super) fn expand<'a>(
        &'a self,
        layout: &Layout<'a>,
        columns: &Arc<Columns>,
        declared: &Bindings<'a>,
        maker: &mut JobMaker<'a>,
        cells: &mut usize,
        found: &mut Diagnostics,
    ) -> Vec<Point> {
        const MOST_FAULTS: usize = 20;
        let faults_before = found.len();
        let mut grid = Expansion {
            experiment: self,
            layout,
            columns,
            seen: HashSet::new(),
            excluded: HashSet::new(),
            idle_axes: self.idle_candidates(layout),
        };
        let mut points = Vec::new();
        for index in 0..layout.size() as usize {
            let point = found.keep(grid.point(index, declared, maker)).flatten();
            *cells += point.as_ref().map_or(columns.names.len(), |point| point.row.cells() * point.jobs.len());
            if *cells > MAX_CELLS {
                let problem = Problem::new("with this grid the rows hold more than the limit of 10 million cells");
                found.push(
                    problem
                        .hint("every row repeats every param: write a long list in the grid, not in [params]")
                        .at(&layout.spec.span),
                );
                break;
            }
            points.extend(point);
            if found.len() >= faults_before + MOST_FAULTS {
                break;
            }
        }
        if found.len() == faults_before {
            grid.report_unused(points.is_empty(), found);
            grid.report_overruled(&points, found);
        }
        points
    }

    /// What a grid sets to no effect unless something reads it: each param that is an axis, or that takes the name of
    /// a field and so looks as if it were that field.
    fn idle_candidates<'a>(&'a self, layout: &Layout<'a>) -> Vec<(&'a str, &'a Span)> {
        let axes = layout
            .axes
            .iter()
            .filter_map(|axis| if let Axis::Values { name, key, .. } = axis { Some((*name, *key)) } else { None });
        let others = layout.spec.settings.iter().chain(layout.spec.cases.values().flat_map(|case| &case.settings));
        let namesakes =
            others.filter(|(name, _)| self.is_field_name(name)).map(|(name, setting)| (name.as_str(), &setting.key));
        let reads_all = self.model.as_ref().is_some_and(|model| model.kind.external);
        axes.chain(namesakes).filter(|(name, _)| !reads_all && self.params.contains_key(*name)).collect()
    }
}

struct Expansion<'a, 'g> {
    experiment: &'a Experiment,
    layout: &'g Layout<'a>,
    columns: &'g Arc<Columns>,
    seen: HashSet<Vec<Option<Key>>>,
    /// For each `exclude` by its place, the values that it has matched.
    excluded: HashSet<(usize, &'a str, Option<Key>)>,
    idle_axes: Vec<(&'a str, &'a Span)>,
}

impl<'a> Expansion<'a, '_> {
    /// Gives nothing for a point that is excluded, or that repeats an earlier one.
    fn point(
        &mut self,
        index: usize,
        declared: &Bindings<'a>,
        maker: &mut JobMaker<'a>,
    ) -> Result<Option<Point>, Diagnostics> {
        let (changes, case) = self.layout.changes(index);
        let mut row = Row::new(Arc::clone(self.columns), vec![None; self.columns.names.len()]);
        row.put(CASE, case.map(Value::text));
        for (name, setting) in &changes {
            row.put(name, setting.constant());
        }
        let has_axes = !self.columns.axes.is_empty();
        let at_point = |row: &Row, diagnostic: Diagnostic| {
            if has_axes { diagnostic.note(format!("at the point with {}", row.identity())) } else { diagnostic }
        };
        let bindings = declared.with(changes).map_err(|diagnostic| at_point(&row, diagnostic))?;
        for (name, value) in bindings.params() {
            row.put(name, Some(value.clone()));
        }
        if self.is_excluded(&mut row, &bindings).map_err(|diagnostic| at_point(&row, diagnostic))? {
            return Ok(None);
        }
        let resolved = maker
            .resolve(&bindings, self.layout.replicates)
            .map_err(|found| found.map(|diagnostic| at_point(&row, diagnostic)))?;
        for (name, value) in resolved.fields.into_iter().filter(|(name, _)| !self.experiment.params.contains_key(*name))
        {
            row.put(name, Some(value));
        }
        if !self.idle_axes.is_empty() {
            let derived = self.experiment.derived().map(|(_, value)| value);
            let reached = bindings.reach(resolved.read.into_iter().chain(derived).flat_map(Setting::names));
            self.idle_axes.retain(|(name, _)| !reached.contains(name));
        }
        Ok(self.seen.insert(row.key(&self.columns.axes)).then_some(Point { row, jobs: resolved.jobs }))
    }

    /// Decided before the point is validated, since `exclude` is how an author leaves out a meaningless one.
    fn is_excluded(&mut self, row: &mut Row, bindings: &Bindings<'_>) -> Result<bool, Diagnostic> {
        let mut excluded = false;
        for (index, (_, filter)) in self.layout.spec.exclude.iter().enumerate() {
            for name in filter.keys().filter(|name| *name != CASE && !self.experiment.params.contains_key(*name)) {
                let given = bindings.model_setting(name).map(|setting| bindings.eval(setting)).transpose()?;
                row.put(name, given.or_else(|| self.experiment.model_field(name)?.default()));
            }
            // Most filters fail on their first key, so the rest aren't evaluated.
            let mut is_match = true;
            for (name, setting) in filter {
                is_match = is_match && row.has(name, &bindings.eval(setting)?);
            }
            if is_match {
                excluded = true;
                self.excluded.extend(filter.keys().map(|name| (index, name.as_str(), row.get(name).map(Value::key))));
            }
        }
        Ok(excluded)
    }

    /// Rows that differ in a model's field look like a measurement of it, even where their workloads overrule it.
    fn report_overruled(&self, points: &[Point], found: &mut Diagnostics) {
        let fields = self.experiment.model.iter().flat_map(|model| &model.kind.declaration.fields);
        for name in fields.filter(|field| field.yields_to_workload()).map(|field| &field.name) {
            let jobs = points.iter().filter_map(|point| point.jobs.first());
            let overruled = jobs.filter(|job| job.workload.as_ref().is_some_and(|recipe| recipe.sets(name)));
            let mut values = overruled.map(|job| job.fields.get(name));
            if values.next().is_some_and(|first| values.any(|value| value != first)) {
                let spec = self.layout.spec;
                let problem = Problem::new(format!(
                    "this grid varies the model's `{name}`, but the workload's own `{name}` wins"
                ))
                .hint(format!("remove `{name}` from the workload, or vary the workload's through a param"));
                let place = spec.settings.get(name).map_or(&spec.span, |setting| &setting.key);
                found.push(problem.at(place).with_severity(Severity::Warning));
            }
        }
    }

    fn report_unused(&self, is_empty: bool, found: &mut Diagnostics) {
        // `--set` may well take away what an `exclude` or an axis is about.
        let severity = if self.experiment.is_overridden { Severity::Warning } else { Severity::Error };
        let spec = self.layout.spec;
        for (index, (span, filter)) in spec.exclude.iter().enumerate() {
            let has_matched = |name: &str, value: &Value| self.excluded.contains(&(index, name, Some(value.key())));
            let is_idle = |(name, setting): (&String, &Setting)| {
                setting.constant().is_some_and(|wanted| {
                    !has_matched(name, &wanted) && !wanted.choices().iter().all(|choice| has_matched(name, choice))
                })
            };
            let fault = match self.excluded.iter().any(|(matched, ..)| *matched == index) {
                false if !filter.is_empty() => "this `exclude` matches no point",
                _ if filter.iter().any(is_idle) => "one of the values in this `exclude` matches no point",
                _ => continue,
            };
            found.push(
                Problem::new(fault).hint("check it against the axes, or remove it").at(span).with_severity(severity),
            );
        }
        if is_empty {
            let problem = Problem::new("`exclude` leaves this grid with no point").hint("exclude less");
            return found.push(problem.at(&spec.span).with_severity(severity));
        }
        for (name, key) in &self.idle_axes {
            let field = if self.experiment.is_field_name(name) { name } else { "FIELD" };
            let problem = Problem::new(format!(
                "this grid sets `{name}`, which reaches neither the model, its workload nor a derived column"
            ))
            .hint(format!("`{name}` is a param; read it in the model or a workload, as in `{field} = \"= {name}\"`"));
            found.push(problem.at(key).with_severity(severity));
        }
    }
}
