//! A param hides a metric with its name. That is harmless while they agree, but `reads = 20_000` with a warm-up of
//! 10,000 would halve `misses / reads`. So where they differ, reading the name is an error.

use super::Results;
use crate::diagnostic::Problem;
use crate::experiment::{Experiment, GridPlan, GridSpec, Measurement, Setting};
use crate::expr::{Columns, ReadFrom, Value};

/// The grid's columns, with such params marked. `measured` has the replicates of each point.
pub(super) fn with_hidden_metrics(
    experiment: &Experiment,
    spec: &GridSpec,
    grid: &GridPlan,
    measured: &[Vec<&Measurement>],
) -> Columns {
    let mut columns = Columns::clone(&grid.columns);
    for (point, replicates) in grid.points.iter().zip(measured) {
        let mut compare = |name: &str, metric: &Value| {
            if experiment.params.contains_key(name)
                && !columns.ambiguous.contains_key(name)
                && let Some(param) = point.row.get(name).filter(|param| *param != metric)
            {
                let (param, metric) = (param.brief(), metric.brief());
                let problem = Problem::new(format!(
                    "`{name}` has two values: the param is {param:.60}, and the model's metric is {metric:.60}"
                ));
                let hint = format!("rename the param, as in `total_{name}`; `{name}` is then the metric");
                columns.ambiguous.insert(name.to_owned(), problem.hint(hint));
            }
        };
        for measurement in replicates {
            let Some(rows) = &spec.rows else {
                measurement.metrics.iter().for_each(|(name, metric)| compare(name, metric));
                continue;
            };
            for (column, cell) in measurement.rows.iter().flat_map(|cells| rows.table.columns.iter().zip(cells)) {
                cell.iter().for_each(|metric| compare(&column.name, metric));
            }
        }
    }
    columns
}

impl Results {
    /// Refuses a value or a claim that works with both such a name and a measurement, as `off.misses / reads` does.
    pub(super) fn require_unambiguous(&self, setting: &Setting) -> Result<(), Problem> {
        let is_ambiguous = |name: &str| self.grids.values().any(|grid| grid.columns().ambiguous.contains_key(name));
        let names: Vec<&str> = setting.names().chain(setting.fields()).filter(|name| is_ambiguous(name)).collect();
        let Some(expr) = setting.expression().filter(|_| !names.is_empty()) else { return Ok(()) };
        let readings = expr.readings(self);
        // A name that only picks a row, as in `g.at(reads=reads)`, is no reading.
        let is_read = |name: &&&str| readings.iter().any(|reading| reading.spelling.rsplit('.').next() == Some(name));
        for reading in &readings {
            let (columns, column) = match &reading.source {
                ReadFrom::Cell(row, column) => (row.columns(), column),
                ReadFrom::Column(grid, column) => (grid.columns(), column),
                ReadFrom::Name(name) => match self.grid_cell(&self.origin_of(name)) {
                    Some(cell) => (cell.row.columns(), &cell.column.name),
                    None => continue,
                },
                ReadFrom::Output => continue,
            };
            let problem = names.iter().filter(is_read).find_map(|name| columns.ambiguous.get(*name));
            if let Some(problem) = problem.filter(|_| self.is_measured(column)) {
                return Err(problem.clone());
            }
        }
        Ok(())
    }
}
