//! `{{chart}}`: a chart's numbers and labels, in one language, ready to draw.

use super::document::Drawing;
use super::words::Words;
use crate::chart::{self, Axis, Figure, Kind, Point, Series, X};
use crate::diagnostic::Problem;
use crate::experiment::{ChartKind, ChartSpec, Label};
use crate::expr::{Key, Number, Value};
use crate::maps::{HashMap, HashSet, IndexMap};
use crate::results::Chart;

/// `name` is one of the charts of `words.results`.
pub(super) fn draw(name: &str, words: Words<'_>) -> Result<Drawing, Problem> {
    let chart = &words.results.charts[name];
    let figure = figure(&words.results.experiment.charts[name], chart, words);
    let svg = chart::draw(&figure, words.edition.locale)?;
    let labels = figure.series.iter().map(|series| series.label.clone());
    let headings = [figure.x.label.clone()].into_iter().chain(labels).collect();
    Ok(Drawing { figure, svg, headings, rows: rows(chart, words) })
}

fn rows(chart: &Chart, words: Words<'_>) -> Vec<Vec<String>> {
    // A measured x can repeat within a series, and then takes a further row.
    let mut rows: IndexMap<(Key, usize), Vec<String>> = IndexMap::default();
    let x_style = words.results.style(&chart.x);
    for (column, series) in (1..).zip(&chart.series) {
        let y_style = words.results.style(&series.y);
        let mut repeats: HashMap<Key, usize> = HashMap::default();
        for point in &series.points {
            let repeat = repeats.entry(point.x.key()).or_default();
            *repeat += 1;
            let row = rows.entry((point.x.key(), *repeat)).or_insert_with(|| vec![words.value_in(&point.x, &x_style)]);
            row.resize(1 + chart.series.len(), String::new());
            let shown = |number: f64| words.number_in(Number::Float(number), &y_style);
            row[column] = point.ci.map_or_else(|| shown(point.y), |ci| format!("{} ± {}", shown(point.y), shown(ci)));
        }
    }
    rows.into_values().collect()
}

fn figure(spec: &ChartSpec, chart: &Chart, words: Words<'_>) -> Figure {
    let label = |label: &Option<Label>| label.as_ref().map(|label| words.label(&words.results.experiment, label));
    let is_plain_number = |x: &Value| matches!(x, Value::Number(_)) && words.value_label(x, &chart.x).is_none();
    let is_numeric = chart.series.iter().flat_map(|series| &series.points).all(|point| is_plain_number(&point.x));
    let is_line = spec.kind.map_or(is_numeric, |kind| kind == ChartKind::Line);

    let series = chart.series.iter().map(|series| {
        let mut points: Vec<_> = series.points.iter().collect();
        if is_line && is_numeric {
            points.sort_by(|a, b| a.x.compare(&b.x).unwrap_or(std::cmp::Ordering::Equal));
        }
        let x = |x: &Value| match x {
            Value::Number(number) if is_line && is_numeric => X::Number(number.to_f64()),
            _ => X::Category(words.value(x, &chart.x)),
        };
        let label = match &series.group {
            Some((axis, value)) if spec.y.len() == 1 => words.value(value, axis),
            Some(setting) => format!("{} ({})", words.column(&series.y), words.setting(setting)),
            None => words.column(&series.y),
        };
        Series {
            label,
            points: points.into_iter().map(|point| Point { x: x(&point.x), y: point.y, error: point.ci }).collect(),
        }
    });

    let mut seen = HashSet::default();
    let measures: Vec<String> = chart
        .series
        .iter()
        .filter(|series| seen.insert(&series.y.name))
        .map(|series| words.column(&series.y))
        .collect();
    let x_label = label(&spec.x_label).unwrap_or_else(|| words.column(&chart.x));
    let y_label = label(&spec.y_label).unwrap_or_else(|| measures.join(", "));
    let first = chart.series.first();
    Figure {
        kind: if is_line { Kind::Line } else { Kind::Bar },
        title: label(&spec.title),
        description: label(&spec.alt)
            .or_else(|| label(&spec.title))
            .unwrap_or_else(|| format!("{y_label} – {x_label}")),
        x: Axis { label: x_label, log: spec.log_x, format: words.format(Some(&chart.x)) },
        y: Axis { label: y_label, log: spec.log_y, format: words.format(first.map(|series| &series.y)) },
        legend_title: first
            .and_then(|series| series.group.as_ref())
            .filter(|_| spec.y.len() == 1)
            .map(|(axis, _)| words.column(axis)),
        series: series.collect(),
    }
}
