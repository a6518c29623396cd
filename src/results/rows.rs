//! From planned points and what they measured, or from a data file, to whole rows.

use std::sync::Arc;

use super::ambiguous;
use super::cell_count::CellCount;
use super::samples::{Group, Repeats, Samples};
use super::unpaired;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem, Severity, Span};
use crate::experiment::{DataSpec, Experiment, GridNames, GridPlan, Measurement, Names, Outcomes, Plan, Point};
use crate::expr::{Grid, Key, Row, Value};
use crate::maps::IndexMap;
use crate::sim::RowTable;
use crate::sim::rows::Cells;

/// Each grid, then each data file. `outside` is what a derived column sees beside its row.
pub(super) fn grids(
    experiment: &Experiment,
    names: &Names,
    plan: &Plan,
    outcomes: &Outcomes,
    outside: &IndexMap<String, Value>,
    diagnostics: &mut Diagnostics,
) -> Result<IndexMap<String, Grid>, Diagnostics> {
    let (mut grids, mut faults) = (IndexMap::default(), Diagnostics::default());
    let (mut cells, mut absences) = (CellCount::default(), IndexMap::default());
    for (name, grid_names) in &names.grids {
        let mut maker = SampleMaker { experiment, name, names: grid_names, cells: &mut cells };
        let samples = match plan.grids.get(name) {
            Some(grid) => maker.of_points(grid, outcomes, diagnostics),
            None => maker.of_data(&experiment.data[name], &plan.params),
        };
        let grid = samples.and_then(|mut samples| {
            let unpaired = samples.derive(experiment, grid_names, outside, &mut cells, &mut absences)?;
            let mut means = samples.average(experiment, grid_names)?;
            unpaired::derive(experiment, &unpaired, &samples, outside, &mut means, &mut absences)?;
            Ok(Grid::new(samples.columns, means))
        });
        grids.extend(faults.keep(grid).map(|grid| (name.clone(), grid)));
        if cells.is_past_limit() {
            break;
        }
    }
    for (name, absence) in absences {
        if faults.is_empty() && grids.values().flat_map(Grid::rows).all(|row| row.get(&name).is_none()) {
            diagnostics.push(absence.note(format!("so `{name}` is absent from every row of every grid")));
        }
    }
    faults.or(grids)
}

struct SampleMaker<'a> {
    experiment: &'a Experiment,
    name: &'a str,
    names: &'a GridNames,
    cells: &'a mut CellCount,
}

impl SampleMaker<'_> {
    fn of_points(
        &mut self,
        grid: &GridPlan,
        outcomes: &Outcomes,
        diagnostics: &mut Diagnostics,
    ) -> Result<Samples, Diagnostic> {
        let spec = &self.experiment.grids[self.name];
        let measured = grid.points.iter().map(|point| measurements(point, outcomes)).collect::<Result<Vec<_>, _>>();
        let measured = measured.map_err(|problem| problem.at(&spec.span))?;
        let columns = Arc::new(ambiguous::with_hidden_metrics(self.experiment, spec, grid, &measured));
        let seeds_ever_matter = measured.iter().any(|replicates| differ(replicates));
        let mut groups = Vec::new();
        for (point, measurements) in grid.points.iter().zip(&measured) {
            let base = point.row.with_columns(&columns);
            let follows_seed = differ(measurements) || (seeds_ever_matter && has_drawn_workload(point));
            let is_seedless = !follows_seed;
            let Some(rows) = &spec.rows else {
                let mut samples: Vec<Row> =
                    measurements.iter().map(|measured| self.with_metrics(&base, measured)).collect();
                samples.extend(point.jobs.is_empty().then_some(base));
                self.cells.add(samples.iter().map(Row::cells).sum(), &spec.span)?;
                groups.push(Group { replicates: samples, is_seedless });
                continue;
            };
            let mut by_axis = self.rows_by_axis(&base, measurements, &rows.table, &rows.span)?;
            // A mean of only some seeds would pass for one of all of them.
            let (count, axis) = (by_axis.len(), rows.table.axis());
            by_axis.retain(|samples| samples.len() == grid.replicates);
            if by_axis.len() < count {
                let problem = Problem::new(format!("the replicates differ in their values of `{axis}`, and only the rows that all of them have are kept"))
                    .hint(format!("give every seed the same values of `{axis}`, or remove `replicates`"));
                let note = format!("{} of {count} are kept at the point with {}", by_axis.len(), point.row.identity());
                let diagnostic = problem.at(&rows.span).note(note);
                if by_axis.is_empty() {
                    return Err(diagnostic);
                }
                diagnostics.push(diagnostic.with_severity(Severity::Warning));
            }
            groups.extend(by_axis.into_iter().map(|replicates| Group { replicates, is_seedless }));
        }
        if let Some(rows) = spec.rows.as_ref().filter(|_| groups.is_empty() && !grid.points.is_empty()) {
            let problem = Problem::new(format!("no point of this grid has any `{}`", rows.table.name));
            return Err(problem.hint("check the model's settings, or remove `rows`").at(&rows.span));
        }
        Ok(Samples::new(columns, groups, Repeats::Seeds))
    }

    fn with_metrics(&self, base: &Row, measurement: &Measurement) -> Row {
        let mut row = base.clone();
        for (name, value) in measurement.metrics.iter().filter(|(name, _)| self.names.metrics.contains(&**name)) {
            row.put(name, Some(value.clone()));
        }
        row
    }

    /// For each value of the table's axis, the row that each replicate has for it.
    fn rows_by_axis(
        &mut self,
        base: &Row,
        measurements: &[&Measurement],
        table: &RowTable,
        place: &Span,
    ) -> Result<Vec<Vec<Row>>, Diagnostic> {
        let is_shown = |name: &str| name == table.axis() || self.names.metrics.contains(name);
        let shown: Vec<(usize, &str)> = table
            .columns
            .iter()
            .map(|column| column.name.as_str())
            .enumerate()
            .filter(|(_, name)| is_shown(name))
            .collect();
        let mut by_axis: IndexMap<Option<Key>, Vec<Row>> = IndexMap::default();
        for cells in measurements.iter().flat_map(|measurement| &measurement.rows) {
            let row = with_cells(base, &shown, cells);
            self.cells.add(row.cells(), place)?;
            by_axis.entry(row.get(table.axis()).map(Value::key)).or_default().push(row);
        }
        Ok(by_axis.into_values().collect())
    }

    fn of_data(&mut self, data: &DataSpec, params: &[(String, Value)]) -> Result<Samples, Diagnostic> {
        let columns = Arc::new(self.names.columns(self.experiment, self.name, data.keys.clone()));
        let mut base = Row::new(Arc::clone(&columns), vec![None; columns.names.len()]);
        for (name, value) in params {
            base.put(name, Some(value.clone()));
        }
        let shown: Vec<(usize, &str)> = data.columns.iter().map(String::as_str).enumerate().collect();
        let mut by_keys: IndexMap<_, Vec<Row>> = IndexMap::default();
        for cells in &data.rows {
            let row = with_cells(&base, &shown, cells);
            self.cells.add(row.cells(), &data.span)?;
            by_keys.entry(row.key(&data.keys)).or_default().push(row);
        }
        let groups = by_keys.into_values().map(|replicates| Group { replicates, is_seedless: false });
        Ok(Samples::new(columns, groups.collect(), Repeats::RowsOfFile))
    }
}

fn differ(replicates: &[&Measurement]) -> bool {
    replicates.iter().any(|other| other.metrics != replicates[0].metrics || other.rows != replicates[0].rows)
}

/// Whether its replicates replay different requests. Equal results are then a finding, as when everything fits.
fn has_drawn_workload(point: &Point) -> bool {
    let mut requests = point.jobs.iter().filter_map(|job| job.workload.as_ref()).map(|recipe| recipe.identity());
    requests.next() != requests.next()
}

/// `shown` has the name of each wanted cell, after its place in `cells`.
fn with_cells(base: &Row, shown: &[(usize, &str)], cells: &Cells) -> Row {
    let mut row = base.clone();
    for (index, name) in shown {
        row.put(name, cells.get(*index).cloned().flatten());
    }
    row
}

/// One for each replicate.
fn measurements<'a>(point: &Point, outcomes: &'a Outcomes) -> Result<Vec<&'a Measurement>, Problem> {
    let of_job = |job: &crate::experiment::Job| match outcomes.get(&job.id) {
        Some(outcome) => outcome.as_deref().map_err(Problem::clone),
        None => Err(Problem::new(format!("the point with {} was not run", point.row.identity()))),
    };
    point.jobs.iter().map(of_job).collect()
}
