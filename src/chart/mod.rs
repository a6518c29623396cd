//! Line and bar charts as SVG: a file of its own, or part of a page.
//!
//! The layout is our own because the plotting crates neither wrap text nor size their margins to it, and a label
//! that fits in one language may be three times as long in the next.

mod canvas;
mod heading;
mod look;
mod marks;
mod plot;
mod scale;
#[cfg(test)]
mod tests;
mod text;
mod thinning;

use self::canvas::{Canvas, NARROW, Position, Size, WIDE};
use self::look::LOOKS;
use self::plot::Plot;
use crate::diagnostic::Problem;
use crate::expr::Number;
use crate::locale::Format;
use crate::locale::Locale;
use crate::maps::IndexSet;

/// What a page that holds [`for_page`] needs in its style sheet. Charts follow the page's `color-scheme`.
pub const PAGE_CSS: &str = include_str!("page.css");

const MOST_CATEGORIES: usize = 60;
const MOST_BARS: usize = 240;
/// A longer line is drawn thin and solid, and through its extremes only.
const MOST_PLAIN_POINTS: usize = 400;
/// Of more points, only every so many show their values, to keep the page small.
const MOST_POINTED: usize = 500;
/// Leaves room to round an axis outward without overflow.
const LARGEST_VALUE: f64 = 1e300;

#[derive(Debug, Clone)]
pub struct Figure {
    pub kind: Kind,
    pub title: Option<String>,
    /// For readers who can't see it.
    pub description: String,
    pub x: Axis,
    pub y: Axis,
    pub legend_title: Option<String>,
    pub series: Vec<Series>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Line,
    Bar,
}

#[derive(Debug, Clone)]
pub struct Axis {
    pub label: String,
    pub log: bool,
    /// Its `decimals` and `digits` are not used: ticks have as many as tell them apart.
    pub format: Format,
}

#[derive(Debug, Clone)]
pub struct Series {
    pub label: String,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone)]
pub struct Point {
    pub x: X,
    pub y: f64,
    /// The half-width of its error bar.
    pub error: Option<f64>,
}

/// A figure has all numbers or all categories, and bars have categories.
#[derive(Debug, Clone, PartialEq)]
pub enum X {
    Number(f64),
    Category(String),
}

/// The figure as an SVG file, the same bytes on every machine.
pub fn draw(figure: &Figure, locale: &Locale) -> Result<String, Problem> {
    Ok(paint(figure, locale, WIDE, String::new())?.0.into_file(figure, locale))
}

/// The figure as HTML, laid out both for a desk and for a phone. `id` is unique in the page.
///
/// Each drawing has its points' places in `data-points`, in the order of [`point_values`].
pub fn for_page(figure: &Figure, locale: &Locale, id: &str) -> Result<String, Problem> {
    let mut html = String::new();
    for (name, size) in [("wide", WIDE), ("narrow", NARROW)] {
        let (canvas, plot) = paint(figure, locale, size, format!("{id}-{name}-"))?;
        let places = marks::places(&canvas, figure, &plot).into_iter().step_by(figure.pointed_step());
        let written =
            |place: Vec<Position>| place.iter().map(|(x, y)| format!("{x:.0},{y:.0}")).collect::<Vec<_>>().join(",");
        let points = places.map(written).collect::<Vec<_>>().join(" ");
        html += &canvas.into_element(figure, locale, &format!("chart-{name}"), &points);
    }
    Ok(html)
}

/// For each point that a reader can point at: its series' place, its x, and its y with any interval.
pub fn point_values(figure: &Figure, locale: &Locale) -> Vec<(usize, String, String)> {
    let shown = |number: f64, axis: &Axis| locale.number(Number::Float(number), axis.format);
    let points =
        figure.series.iter().enumerate().flat_map(|(index, own)| own.points.iter().map(move |point| (index, point)));
    let values = |(series, point): (usize, &Point)| {
        let x = match &point.x {
            X::Number(x) => shown(*x, &figure.x),
            X::Category(name) => name.clone(),
        };
        let interval = point.error.map(|error| format!(" ± {}", shown(error, &figure.y)));
        (series, x, shown(point.y, &figure.y) + &interval.unwrap_or_default())
    };
    points.step_by(figure.pointed_step()).map(values).collect()
}

fn paint<'a>(
    figure: &'a Figure,
    locale: &Locale,
    size: Size,
    id_prefix: String,
) -> Result<(Canvas, Plot<'a>), Problem> {
    let categories = figure.categories();
    figure.check(categories.len())?;
    let mut canvas = Canvas::new(locale, size, id_prefix);
    heading::draw(&mut canvas, figure);
    let plot = Plot::draw(&mut canvas, figure, categories, locale);
    marks::draw(&mut canvas, figure, &plot);
    Ok((canvas, plot))
}

impl Figure {
    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }

    fn pointed_step(&self) -> usize {
        self.points().count().div_ceil(MOST_POINTED).max(1)
    }

    fn x_numbers(&self) -> impl Iterator<Item = f64> {
        self.points().filter_map(|point| if let X::Number(x) = point.x { Some(x) } else { None })
    }

    /// In order of first appearance.
    fn categories(&self) -> IndexSet<&str> {
        self.points().filter_map(|point| if let X::Category(name) = &point.x { Some(&**name) } else { None }).collect()
    }

    fn check(&self, categories: usize) -> Result<(), Problem> {
        if self.points().next().is_none() {
            return Err(Problem::new("this chart has no points").hint("check its `where`"));
        }
        if self.x_numbers().next().is_some() && (categories > 0 || self.kind == Kind::Bar) {
            return Err(Problem::new("this chart's `x` must be all numbers, on a line, or all categories"));
        }
        let bars = if self.kind == Kind::Bar { categories * self.series.len() } else { 0 };
        let counts = [(self.series.len(), LOOKS.len(), "series"), (categories, MOST_CATEGORIES, "categories")];
        for (count, most, what) in counts.into_iter().chain([(bars, MOST_BARS, "bars")]) {
            if count > most {
                return Err(Problem::new(format!("this chart has {count} {what}, and at most {most} can be read"))
                    .hint("keep some of them with `where`, or fold an axis with `over`"));
            }
        }
        self.x_numbers().try_for_each(|x| self.x.check(x, 0.0))?;
        self.points().try_for_each(|point| self.y.check(point.y, point.error.unwrap_or(0.0)))
    }
}

impl Series {
    fn is_dense(&self) -> bool {
        self.points.len() > MOST_PLAIN_POINTS
    }
}

impl Axis {
    fn check(&self, value: f64, error: f64) -> Result<(), Problem> {
        let label = &self.label;
        if !(0.0..=LARGEST_VALUE).contains(&(value.abs() + error.abs())) {
            Err(Problem::new(format!("a value of `{label}` is too large to draw")).hint("show it in a larger unit"))
        } else if self.log && value <= 0.0 {
            Err(Problem::new(format!("the log axis `{label}` can't show the value {value}"))
                .hint("a log axis takes values above zero: leave that row out with `where`, or use a linear axis"))
        } else {
            Ok(())
        }
    }
}
