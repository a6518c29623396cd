//! The frame that the data goes in: its size, its grid, and the text around it.

use super::canvas::{Anchor, Area, Canvas, Position, Size};
use super::scale::{Extent, Scale};
use super::text::{Block, LABEL, SMALL};
use super::{Figure, Kind, X};
use crate::locale::Locale;
use crate::maps::IndexSet;

const MOST_STEPS: usize = 8;
const TICK: f64 = 5.0;
/// Between neighbouring texts, and between a text and the frame.
const GAP: f64 = 9.0;
/// Keeps the markers at the ends of a line off the frame.
const INSET: f64 = 12.0;
/// Under a narrower frame, the axis's label has the whole chart's width.
const NARROWEST_LABEL: f64 = 220.0;
const THINNEST_BAR: f64 = 12.0;
/// Of a category's room, the part that its bars take.
pub(super) const BARS_SHARE: f64 = 0.76;
const AXIS_COLOUR: &str = "#57606a";

pub(super) struct Plot<'a> {
    area: Area,
    /// The categories run down the side, where long names fit, and the values along the bottom.
    sideways: bool,
    categories: IndexSet<&'a str>,
    x: Option<Scale>,
    y: Scale,
}

/// Labels, each at its fraction of an axis.
type Ticks = Vec<(f64, Block)>;

impl<'a> Plot<'a> {
    /// Draws the frame under what is on the canvas.
    pub fn draw(canvas: &mut Canvas, figure: &Figure, categories: IndexSet<&'a str>, locale: &Locale) -> Self {
        let bars = figure.kind == Kind::Bar;
        let reach = figure.points().flat_map(|p| [0.0, -1.0, 1.0].map(|side| p.y + side * p.error.unwrap_or(0.0)));
        let values = Extent::of(&figure.y, reach, bars);
        let least_slot = if bars { figure.series.len() as f64 * THINNEST_BAR / BARS_SHARE } else { THINNEST_BAR };

        let y = values.scale(MOST_STEPS, locale);
        let side = Side::new(&figure.y.label, labelled(&y), canvas.size.plot_height, canvas.size);
        let (x, area, bottom) = if categories.is_empty() {
            let (x, area) = fit_across(&Extent::of(&figure.x, figure.x_numbers(), false), &side, INSET, locale);
            let inset = |(at, label)| ((INSET + at * (area.width - 2.0 * INSET)) / area.width, label);
            let ticks = labelled(&x).into_iter().map(inset).collect();
            (Some(x), area, ticks)
        } else {
            let area = side.beside(0.0, 0.0);
            let slot = area.width / categories.len() as f64;
            let names = named(&categories, slot - GAP);
            if slot < least_slot || names.iter().any(|(_, name)| name.cut || name.lines.len() > 3) {
                return Self::draw_sideways(canvas, figure, categories, &values, least_slot, locale);
            }
            (None, area, names)
        };
        let plot = Self { area: side.draw(canvas, area), sideways: false, categories, x, y };
        plot.draw_grid_and_bottom(canvas, &bottom, &figure.x.label);
        plot
    }

    fn draw_sideways(
        canvas: &mut Canvas,
        figure: &Figure,
        categories: IndexSet<&'a str>,
        values: &Extent,
        least_slot: f64,
        locale: &Locale,
    ) -> Self {
        let size = canvas.size;
        let names = named(&categories, size.names_width);
        let names: Ticks = names.into_iter().map(|(at, name)| (1.0 - at, name)).collect();
        let slot = names.iter().map(|(_, name)| name.height() + GAP).fold(1.5 * least_slot, f64::max);
        let side = Side::new(
            &figure.x.label,
            names,
            (slot * categories.len() as f64).max(size.plot_height / 2.0).ceil(),
            size,
        );
        let (y, area) = fit_across(values, &side, 0.0, locale);
        let plot = Self { area: side.draw(canvas, area), sideways: true, categories, x: None, y };
        plot.draw_grid_and_bottom(canvas, &labelled(&plot.y), &figure.y.label);
        plot
    }

    fn draw_grid_and_bottom(&self, canvas: &mut Canvas, ticks: &Ticks, label: &str) {
        let area = self.area;
        let at_value = |at: f64| [0.0, self.length()].map(|along| self.position(along, at));
        let at_x = |at: f64| [0.0, 1.0].map(|value| self.position(self.along_scale(at), value));
        let x_minor = self.x.iter().flat_map(|x| &x.minor).copied().map(at_x);
        canvas.rules(self.y.minor.iter().copied().map(at_value).chain(x_minor).map(crisp), "#f0f2f4");
        let x_major = self.x.iter().flat_map(|x| &x.ticks).map(|(at, _)| at_x(*at));
        canvas.rules(self.y.ticks.iter().map(|(at, _)| at_value(*at)).chain(x_major).map(crisp), "#dde1e6");

        let corner = (area.left, area.bottom());
        let mut axes = vec![[corner, (area.left, area.top)], [corner, (area.right(), area.bottom())]];
        axes.extend(Some(self.y.place(0.0)).filter(|zero| *zero > 0.0).map(at_value));
        for (at, text) in ticks {
            let x = area.left + at * area.width;
            axes.push([(x, area.bottom()), (x, area.bottom() + TICK)]);
            canvas.text(text, (x, area.bottom() + TICK + 2.0), Anchor::Middle);
        }
        canvas.rules(axes.into_iter().map(crisp), AXIS_COLOUR);
        canvas.bottom = area.bottom() + TICK + GAP + ticks.iter().map(|(_, text)| text.height()).fold(0.0, f64::max);
        let whole = LABEL.wrap(label, canvas.size.room());
        if area.width < NARROWEST_LABEL && whole.width() > area.width {
            canvas.paragraph(&whole, canvas.size.width / 2.0, Anchor::Middle, 4.0);
        } else {
            canvas.paragraph(&LABEL.wrap(label, area.width), area.left + area.width / 2.0, Anchor::Middle, 4.0);
        }
    }

    pub fn is_sideways(&self) -> bool {
        self.sideways
    }

    /// The pixels of the x axis, whichever way it runs.
    fn length(&self) -> f64 {
        if self.sideways { self.area.height } else { self.area.width }
    }

    /// The pixels that one category has.
    pub fn slot(&self) -> f64 {
        self.length() / self.categories.len() as f64
    }

    fn along_scale(&self, at: f64) -> f64 {
        INSET + at * (self.length() - 2.0 * INSET)
    }

    /// How many pixels along its axis `x` is.
    pub fn along(&self, x: &X) -> f64 {
        match x {
            X::Number(x) => self.along_scale(self.x.as_ref().map_or(0.0, |scale| scale.place(*x))),
            X::Category(name) => (self.categories.get_index_of(&**name).unwrap_or(0) as f64 + 0.5) * self.slot(),
        }
    }

    pub fn at(&self, along: f64, y: f64) -> Position {
        self.position(along, self.y.place(y))
    }

    fn position(&self, along: f64, fraction: f64) -> Position {
        let area = self.area;
        if self.sideways {
            (area.left + fraction * area.width, area.top + along)
        } else {
            (area.left + along, area.bottom() - fraction * area.height)
        }
    }
}

/// The text to the left of the frame.
struct Side<'a> {
    label: &'a str,
    /// None if the label is too long to stand beside the axis, and goes above it.
    upward: Option<Block>,
    ticks: Ticks,
    height: f64,
    size: Size,
}

impl<'a> Side<'a> {
    fn new(label: &'a str, ticks: Ticks, height: f64, size: Size) -> Self {
        let upward = Some(LABEL.wrap(label, height)).filter(|block| block.lines.len() <= 2 && !block.cut);
        Self { label, upward, ticks, height, size }
    }

    /// The frame that is left, if the labels under it stick out this far on each side.
    fn beside(&self, overhang_left: f64, overhang_right: f64) -> Area {
        let ticks = self.ticks.iter().map(|(_, text)| text.width()).fold(0.0, f64::max);
        let width = self.upward.as_ref().map_or(0.0, |label| label.height() + 4.0) + ticks + GAP;
        let (left, right) =
            (self.size.margin + width.max(overhang_left), self.size.width - self.size.margin - overhang_right.max(GAP));
        Area::between((left.ceil(), 0.0), (right.floor(), self.height))
    }

    /// Gives `area`, moved down to its place.
    fn draw(&self, canvas: &mut Canvas, area: Area) -> Area {
        if self.upward.is_none() {
            canvas.paragraph(&LABEL.wrap(self.label, self.size.room()), self.size.margin, Anchor::Start, 6.0);
        }
        let area = Area { top: canvas.bottom + GAP, ..area };
        if let Some(label) = &self.upward {
            canvas.upward_text(label, (self.size.margin - 4.0, area.top + area.height / 2.0));
        }
        let level = |at: &f64| area.bottom() - at * area.height;
        for (at, text) in &self.ticks {
            canvas.text(text, (area.left - GAP, level(at) - text.height() / 2.0), Anchor::End);
        }
        let marks = self.ticks.iter().map(|(at, _)| [(area.left - TICK, level(at)), (area.left, level(at))]);
        canvas.rules(marks.map(crisp), AXIS_COLOUR);
        area
    }
}

/// The scale along the bottom with the most ticks whose labels stay apart, and the frame that leaves room for them.
fn fit_across(extent: &Extent, side: &Side, inset: f64, locale: &Locale) -> (Scale, Area) {
    let mut steps = MOST_STEPS + 2;
    loop {
        let mut scale = extent.scale(steps, locale);
        let halves: Vec<(f64, f64)> = scale.ticks.iter().map(|(at, label)| (*at, SMALL.width(label) / 2.0)).collect();
        let area = side.beside(halves[0].1 - inset, halves[halves.len() - 1].1 - inset);
        let length = area.width - 2.0 * inset;
        if halves.windows(2).all(|two| (two[1].0 - two[0].0) * length >= two[0].1 + two[1].1 + GAP) {
            return (scale, area);
        }
        if steps == 1 {
            // Only the ends are labelled, or on a phone only the last.
            let ends_fit = length >= halves[0].1 + halves[halves.len() - 1].1;
            scale.ticks.drain(usize::from(ends_fit)..halves.len() - 1);
            return (scale, area);
        }
        steps -= 1;
    }
}

fn labelled(scale: &Scale) -> Ticks {
    scale.ticks.iter().map(|(at, label)| (*at, SMALL.line(label))).collect()
}

fn named(categories: &IndexSet<&str>, width: f64) -> Ticks {
    let middle = |index: usize| (index as f64 + 0.5) / categories.len() as f64;
    categories.iter().enumerate().map(|(index, name)| (middle(index), SMALL.wrap(name, width))).collect()
}

/// Moves a thin line to the middle of a pixel, where it is not blurred over two.
fn crisp(rule: [Position; 2]) -> [Position; 2] {
    rule.map(|(x, y)| (x.floor() + 0.5, y.floor() + 0.5))
}
