//! The SVG being drawn, which grows downward.

use std::fmt::{self, Write};

use svg::Document;
use svg::node::element::{Description, Path, Rectangle, Text, Title};
use svg::node::{Node, Text as Characters, Value};

use super::Figure;
use super::text::{Block, printable};
use crate::locale::Locale;

pub(super) const INK: &str = "#1f2328";
pub(super) const PAPER: &str = "#ffffff";
const FONTS: &str = "Helvetica, Arial, sans-serif";

/// The room that a chart is laid out in, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub width: f64,
    pub margin: f64,
    /// Of the frame that the data goes in.
    pub plot_height: f64,
    /// The most that names down the side take.
    pub names_width: f64,
}

pub(super) const WIDE: Size = Size { width: 720.0, margin: 20.0, plot_height: 300.0, names_width: 240.0 };
/// For a phone, where the wide one's text would shrink to half its size.
pub(super) const NARROW: Size = Size { width: 350.0, margin: 7.0, plot_height: 240.0, names_width: 145.0 };

impl Size {
    /// Between the margins.
    pub fn room(self) -> f64 {
        self.width - 2.0 * self.margin
    }
}

/// Right and down from the top left corner.
pub(super) type Position = (f64, f64);

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn between(a: Position, b: Position) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), width: (a.0 - b.0).abs(), height: (a.1 - b.1).abs() }
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn rectangle(self) -> Rectangle {
        let rectangle = Rectangle::new().set("x", short(self.left)).set("y", short(self.top));
        rectangle.set("width", short(self.width)).set("height", short(self.height))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) struct Canvas {
    /// Where the next thing goes.
    pub bottom: f64,
    pub right_to_left: bool,
    pub size: Size,
    /// Starts each id, which must be unique in a page.
    pub id_prefix: String,
    nodes: Vec<Box<dyn Node>>,
}

impl Canvas {
    pub fn new(locale: &Locale, size: Size, id_prefix: String) -> Self {
        Self { bottom: size.margin, right_to_left: locale.is_right_to_left(), size, id_prefix, nodes: Vec::new() }
    }

    pub fn add(&mut self, node: impl Into<Box<dyn Node>>) {
        self.nodes.push(node.into());
    }

    /// Straight lines of one pixel.
    pub fn rules(&mut self, rules: impl IntoIterator<Item = [Position; 2]>, colour: &str) {
        let data: String = rules.into_iter().map(through).collect();
        if !data.is_empty() {
            self.add(Path::new().set("d", data).set("stroke", colour));
        }
    }

    /// Writes `block` with its top at `y`.
    pub fn text(&mut self, block: &Block, (x, y): Position, anchor: Anchor) {
        for (line, baseline) in self.lines(block, anchor) {
            self.add(line.set("x", short(x)).set("y", short(y + baseline)));
        }
    }

    /// Writes `block` to be read upward, with its left edge at `x` and its middle at `y`.
    pub fn upward_text(&mut self, block: &Block, (x, y): Position) {
        for (line, baseline) in self.lines(block, Anchor::Middle) {
            self.add(line.set("transform", "rotate(-90)").set("x", short(-y)).set("y", short(x + baseline)));
        }
    }

    /// Writes `block` under everything so far, and leaves `gap` after it.
    pub fn paragraph(&mut self, block: &Block, x: f64, anchor: Anchor, gap: f64) {
        self.text(block, (x, self.bottom), anchor);
        self.bottom += if block.lines.is_empty() { 0.0 } else { block.height() + gap };
    }

    fn lines(&self, block: &Block, anchor: Anchor) -> Vec<(Text, f64)> {
        let font = block.font;
        let line = |(index, line): (usize, &String)| {
            // An embedding sets the direction and, unlike the `direction` attribute, leaves the anchor where it is.
            let mut text = Text::new(if self.right_to_left { format!("\u{202b}{line}\u{202c}") } else { line.clone() });
            text.assign("font-size", font.size);
            if font.bold {
                text.assign("font-weight", "bold");
            }
            match anchor {
                Anchor::Start => {}
                Anchor::Middle => text.assign("text-anchor", "middle"),
                Anchor::End => text.assign("text-anchor", "end"),
            }
            (text, (index as f64 + 0.5) * font.line_height() + 0.35 * font.size)
        };
        block.lines.iter().enumerate().map(line).collect()
    }

    /// Puts it all on an opaque panel, since an image can't see the colour of the page behind it.
    pub fn into_file(self, figure: &Figure, locale: &Locale) -> String {
        let panel = Area::between((0.5, 0.5), (self.size.width - 0.5, self.height() - 0.5)).rectangle();
        let document = self
            .root(locale)
            .add(Title::new(printable(figure.title.as_ref().unwrap_or(&figure.y.label))))
            .add(Description::new().add(Characters::new(printable(&figure.description))))
            .add(panel.set("rx", 8).set("fill", PAPER).set("stroke", "#d0d7de"));
        format!("{}\n", self.nodes.into_iter().fold(document, Document::add))
    }

    /// As part of an HTML page, on one line and with no background. `points` is for the page's script.
    pub fn into_element(self, figure: &Figure, locale: &Locale, class: &str, points: &str) -> String {
        let document = self.root(locale).set("class", class).set("aria-label", printable(&figure.description));
        let document = document.set("data-points", points);
        self.nodes.into_iter().fold(document, Document::add).to_string().replace('\n', "")
    }

    fn height(&self) -> f64 {
        (self.bottom + self.size.margin / 2.0).ceil()
    }

    fn root(&self, locale: &Locale) -> Document {
        Document::new()
            .set("width", self.size.width)
            .set("height", self.height())
            .set("viewBox", (0.0, 0.0, self.size.width, self.height()))
            .set("role", "img")
            .set("lang", locale.tag())
            .set("xml:lang", locale.tag())
            .set("direction", "ltr")
            .set("font-family", FONTS)
            .set("fill", INK)
    }
}

/// A coordinate in tenths of a pixel.
#[derive(Clone, Copy, PartialEq)]
struct Tenths(i64);

fn short(coordinate: f64) -> Tenths {
    debug_assert!(coordinate.is_finite());
    Tenths((coordinate * 10.0).round() as i64)
}

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        match size % 10 {
            0 => write!(f, "{sign}{}", size / 10),
            tenths => write!(f, "{sign}{}.{tenths}", size / 10),
        }
    }
}

impl From<Tenths> for Value {
    fn from(coordinate: Tenths) -> Self {
        coordinate.to_string().into()
    }
}

/// Path data for a line through `points`.
pub(super) fn through(points: impl IntoIterator<Item = Position>) -> String {
    let (mut data, mut last) = (String::with_capacity(32), None);
    data.push('M');
    for (x, y) in points.into_iter().map(|(x, y)| (short(x), short(y))) {
        if last != Some((x, y)) {
            let gap = if last.is_some() { " " } else { "" };
            write!(data, "{gap}{x},{y}").expect("a string takes any text");
        }
        last = Some((x, y));
    }
    data
}
