//! Makes one grid's points.

use std::sync::Arc;

use super::bindings::Bindings;
use super::job::{JobMaker, Resolved};
use super::layout::Layout;
use super::models::Settable;
use super::overruled::Overruled;
use super::unused::Usage;
use super::{CASE, Experiment, GridPlan, Point};
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::expr::{Columns, Key, MAX_CELLS, Row, Value};
use crate::maps::HashSet;

/// After so many faulty points, the rest of a grid would only repeat them.
const MOST_FAULTS: usize = 20;

pub(super) struct Expansion<'a, 'g> {
    experiment: &'a Experiment,
    layout: &'g Layout<'a>,
    columns: &'g Arc<Columns>,
    seen: HashSet<Vec<Option<Key>>>,
    usage: Usage<'a>,
    overruled: Option<Overruled<'a>>,
}

impl<'a, 'g> Expansion<'a, 'g> {
    pub fn new(
        experiment: &'a Experiment,
        layout: &'g Layout<'a>,
        columns: &'g Arc<Columns>,
        declared: &Bindings<'a>,
    ) -> Self {
        let (usage, overruled) = (Usage::new(experiment, layout), Overruled::new(experiment, layout.spec, declared));
        Self { experiment, layout, columns, seen: HashSet::default(), usage, overruled }
    }

    /// `cells` counts those of all the grids so far.
    pub fn plan(
        mut self,
        declared: &Bindings<'a>,
        maker: &mut JobMaker<'a>,
        cells: &mut usize,
        diagnostics: &mut Diagnostics,
    ) -> GridPlan {
        let (mut points, mut faults) = (Vec::new(), Diagnostics::default());
        for index in 0..self.layout.size() as usize {
            let point = faults.keep(self.point(index, declared, maker)).flatten();
            let replicates = self.layout.replicates as usize;
            *cells += point.as_ref().map_or(self.columns.names.len(), |point| point.row.cells() * replicates);
            if *cells > MAX_CELLS {
                let problem = Problem::new("with this grid the rows hold more than the limit of 10 million cells")
                    .hint("every row repeats every param: write a long list in the grid, not in [params]");
                faults.push(problem.at(&self.layout.spec.span));
                break;
            }
            points.extend(point);
            if faults.len() >= MOST_FAULTS {
                break;
            }
        }
        if faults.is_empty() {
            self.usage.report(&points, diagnostics);
        }
        diagnostics.extend(faults);
        let replicates = self.layout.replicates as usize;
        let ambiguous = self.overruled.map(|overruled| overruled.ambiguous).unwrap_or_default();
        let columns = Arc::new(Columns { replicates, ambiguous, ..Columns::clone(self.columns) });
        GridPlan { columns, replicates, points }
    }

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
        let spec = self.layout.spec;
        let resolved = match &spec.model {
            Some(model) => maker.resolve(model, spec.rows.as_ref(), &bindings, self.layout.replicates),
            None => Resolved::without_model(&bindings),
        };
        let resolved = resolved.map_err(|faults| faults.map(|diagnostic| at_point(&row, diagnostic)))?;
        for (name, value) in resolved.fields {
            // A table of settings, such as a command's `tables`, is no cell.
            if !self.experiment.params.contains_key(name) && !matches!(value, Value::Row(_)) {
                row.put(name, Some(value));
            }
        }
        if let (Some(overruled), Some(job)) = (&mut self.overruled, resolved.jobs.first()) {
            overruled.check(&mut row, job, &resolved.read, &bindings)?;
        }
        self.usage.note_read(&resolved.read, &bindings);
        Ok(self.seen.insert(row.key(&self.columns.axes)).then_some(Point { row, jobs: resolved.jobs }))
    }

    /// Decided before the point is validated, since `exclude` is how an author leaves out a meaningless one.
    fn is_excluded(&mut self, row: &mut Row, bindings: &Bindings<'_>) -> Result<bool, Diagnostic> {
        let spec = self.layout.spec;
        let settable = Settable::new(self.experiment, spec.model.as_deref());
        let mut excluded = false;
        for (index, (_, filter)) in spec.exclude.iter().enumerate() {
            for name in filter.keys().filter(|name| *name != CASE && !settable.params.contains_key(*name)) {
                let value = match bindings.field_setting(settable.model, name) {
                    Some(setting) => Some(bindings.eval(setting)?),
                    None => settable.field(name).and_then(|field| field.default()),
                };
                row.put(name, value);
            }
            // Most filters fail on their first key, so the rest aren't evaluated.
            let mut is_match = true;
            for (name, setting) in filter {
                is_match = is_match && row.has(name, &bindings.eval(setting)?);
            }
            if is_match {
                excluded = true;
                self.usage.note_excluded(index, row);
            }
        }
        Ok(excluded)
    }
}
