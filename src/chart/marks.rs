//! The data itself: lines, bars and their errors.

use svg::node::element::{Definitions, Path};

use super::canvas::{Area, Canvas, INK, PAPER, Position, WIDE, through};
use super::look::{LOOKS, Look};
use super::plot::{BARS_SHARE, Plot};
use super::{Figure, Kind, Point, thinning};

/// In a wide chart, a line with more points than this has only a few markers, and a band for its errors.
const MOST_MARKED: f64 = 60.0;
const SPARSE_MARKERS: usize = 10;
const THICKEST_BAR: f64 = 72.0;
const CAP: f64 = 4.0;

pub(super) fn draw(canvas: &mut Canvas, figure: &Figure, plot: &Plot) {
    match figure.kind {
        Kind::Line => draw_lines(canvas, figure, plot),
        Kind::Bar => draw_bars(canvas, figure, plot),
    }
}

/// Each point's place, series by series. A bar has its top, then its foot.
pub(super) fn places(canvas: &Canvas, figure: &Figure, plot: &Plot) -> Vec<Vec<Position>> {
    let mut places = Vec::new();
    for (index, series) in figure.series.iter().enumerate() {
        places.extend(series.points.iter().map(|point| match figure.kind {
            Kind::Line => vec![plot.at(plot.along(&point.x), point.y)],
            Kind::Bar => [point.y, 0.0].map(|y| plot.at(bar_middle(canvas, figure, plot, index, point), y)).into(),
        }));
    }
    places
}

/// From the middle of one bar to that of the next in its category.
fn bar_pitch(figure: &Figure, plot: &Plot) -> f64 {
    (plot.slot() * BARS_SHARE / figure.series.len() as f64).min(THICKEST_BAR)
}

fn bar_middle(canvas: &Canvas, figure: &Figure, plot: &Plot, series: usize, point: &Point) -> f64 {
    let pitch = bar_pitch(figure, plot);
    // The bars of a category run the way that the legend is read.
    let step = if canvas.right_to_left && !plot.is_sideways() { -pitch } else { pitch };
    plot.along(&point.x) + step * (series as f64 - (figure.series.len() - 1) as f64 / 2.0)
}

fn draw_lines(canvas: &mut Canvas, figure: &Figure, plot: &Plot) {
    let mut markers = Vec::new();
    for (index, (series, look)) in figure.series.iter().zip(&LOOKS).enumerate() {
        let mut points: Vec<(f64, &Point)> = series.points.iter().map(|point| (plot.along(&point.x), point)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let positions = points.iter().map(|(along, point)| plot.at(*along, point.y));
        if points.len() as f64 > MOST_MARKED * canvas.size.width / WIDE.width {
            draw_band(canvas, plot, look, &points, series.is_dense());
            // Each series starts at another point, so that lines which coincide still show all their markers.
            let step = points.len() / SPARSE_MARKERS;
            markers.push(look.markers(positions.clone().skip(step * index / figure.series.len()).step_by(step)));
        } else {
            let errors = points.iter().flat_map(|(along, point)| error_bar(plot, *along, point, CAP, figure.y.log));
            canvas.rules(errors, look.colour());
            markers.push(look.markers(positions.clone()));
        }
        if series.is_dense() {
            canvas.add(look.dense_line(thinning::extremes(&positions.collect::<Vec<_>>())));
        } else if points.len() > 1 {
            canvas.add(look.line(positions));
        }
    }
    markers.into_iter().for_each(|markers| canvas.add(markers));
}

fn draw_band(canvas: &mut Canvas, plot: &Plot, look: &Look, points: &[(f64, &Point)], is_dense: bool) {
    if points.iter().any(|(_, point)| point.error.is_some()) {
        let edge = |side: f64| {
            let end = |(along, point): &(f64, &Point)| plot.at(*along, point.y + side * point.error.unwrap_or(0.0));
            let edge: Vec<Position> = points.iter().map(end).collect();
            if is_dense { thinning::edge(&edge, side < 0.0) } else { edge }
        };
        let outline = through(edge(1.0).into_iter().chain(edge(-1.0).into_iter().rev()));
        canvas.add(Path::new().set("d", outline).set("fill", look.colour()).set("fill-opacity", 0.2));
    }
}

fn draw_bars(canvas: &mut Canvas, figure: &Figure, plot: &Plot) {
    let count = figure.series.len();
    let patterns = LOOKS[..count].iter().filter_map(|look| look.pattern(&canvas.id_prefix));
    canvas.add(patterns.fold(Definitions::new(), Definitions::add));
    let half = bar_pitch(figure, plot) / 2.0 - 1.5;
    let mut errors = String::new();
    for (index, (series, look)) in figure.series.iter().zip(&LOOKS).enumerate() {
        for point in &series.points {
            let along = bar_middle(canvas, figure, plot, index, point);
            canvas.add(
                look.bar(Area::between(plot.at(along - half, 0.0), plot.at(along + half, point.y)), &canvas.id_prefix),
            );
            errors.extend(error_bar(plot, along, point, CAP.min(half - 1.0), figure.y.log).into_iter().map(through));
        }
    }
    if !errors.is_empty() {
        // A pale edge keeps them visible on a dark bar.
        for (colour, width) in [(PAPER, 2.6), (INK, 1.2)] {
            canvas.add(Path::new().set("d", errors.as_str()).set("stroke", colour).set("stroke-width", width));
        }
    }
}

/// Its stem and its caps. An end that is below a log axis has no cap, since it is not where the stem stops.
fn error_bar(plot: &Plot, along: f64, point: &Point, cap: f64, log: bool) -> Vec<[Position; 2]> {
    let Some(error) = point.error.filter(|error| *error != 0.0) else { return Vec::new() };
    let ends = [point.y - error, point.y + error];
    let caps = ends.into_iter().filter(|end| !log || *end > 0.0);
    let caps = caps.map(|end| [plot.at(along - cap, end), plot.at(along + cap, end)]);
    caps.chain([ends.map(|end| plot.at(along, end))]).collect()
}
