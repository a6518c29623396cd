//! A chart's series and points, still as numbers.

use super::fold::{cell, group};
use super::{Origin, Results};
use crate::diagnostic::{Diagnostic, Problem};
use crate::experiment::{ChartSpec, Text};
use crate::expr::{Row, Value};

#[derive(Debug)]
pub struct Chart {
    pub x: Origin,
    pub series: Vec<Series>,
}

#[derive(Debug)]
pub struct Series {
    pub y: Origin,
    /// The value of the chart's `series` column.
    pub group: Option<(Origin, Value)>,
    pub points: Vec<Point>,
}

#[derive(Debug)]
pub struct Point {
    pub x: Value,
    pub y: f64,
    pub ci: Option<f64>,
}

impl Chart {
    pub(super) fn new(spec: &ChartSpec, results: &Results) -> Result<Self, Diagnostic> {
        let grid = results.select(&spec.selection)?;
        let origin = |column: &Text| Origin::new(grid.columns(), &column.text);
        let value =
            |row: &Row, column: &Text| row.require(&column.text).cloned().map_err(|problem| problem.at(&column.span));
        let over = spec.selection.over.as_ref();
        // A measured x differs along the folded axis, so there a point is a setting of the other axes.
        let folds_x = over.is_some() && results.is_measured_in(&grid, &spec.x.text);
        let other_axes = grid.columns().axes.iter().filter(|axis| over.is_none_or(|over| over.text != **axis));
        let point_key: Vec<&String> = if folds_x { other_axes.collect() } else { vec![&spec.x.text] };

        let mut series = Vec::new();
        for y in &spec.y {
            let drawn_before = series.len();
            for rows in group(grid.rows(), spec.series.as_ref().map(|series| &series.text).as_slice()).into_values() {
                let mut points = Vec::new();
                for at_x in group(rows.iter().copied(), &point_key).into_values() {
                    let measured = cell(&at_x, y, over, spec.reduce)?;
                    let x = if folds_x {
                        cell(&at_x, &spec.x, over, spec.reduce)?.value
                    } else {
                        Some(value(at_x[0], &spec.x)?)
                    };
                    if let (Some(x), Some(height)) = (x, measured.value) {
                        let height = height
                            .number()
                            .map_err(|problem| problem.hint("`y` names a column of numbers").at(&y.span))?;
                        points.push(Point { x, y: height.to_f64(), ci: measured.ci.map(|ci| ci.to_f64()) });
                    }
                }
                if !points.is_empty() {
                    let group = spec
                        .series
                        .as_ref()
                        .map(|column| value(rows[0], column).map(|value| (origin(column), value)))
                        .transpose()?;
                    series.push(Series { y: origin(y), group, points });
                }
            }
            if series.len() == drawn_before {
                return Err(Problem::new(format!("`{}` has no value in any row of this chart", y.text))
                    .hint("pick another column or grid")
                    .at(&y.span));
            }
        }
        Ok(Self { x: origin(&spec.x), series })
    }
}
