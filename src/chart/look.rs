//! How each series is drawn. No two differ by colour alone.

use svg::node::element::{Path, Pattern, Rectangle};

use super::canvas::{Area, PAPER, Position, through};

// Markers are path data that starts from their centre.
const CIRCLE: &str = "m-4,0a4,4 0 1 0 8,0a4,4 0 1 0-8,0z";
const SQUARE: &str = "m-3.5,-3.5h7v7h-7z";
const TRIANGLE: &str = "m0,-4.8l4.5,8h-9z";
const DIAMOND: &str = "m0,-5l5,5-5,5-5,-5z";
const NABLA: &str = "m0,4.8l4.5,-8h-9z";

// Hatches are path data for a tile of 8 by 8.
const RISING: &str = "M-1,1l2,-2M0,8l8,-8M7,9l2,-2";
const FALLING: &str = "M-1,7l2,2M0,0l8,8M7,-1l2,2";
const DOTS: &str = "M1,2h2M5,6h2";
const CROSSED: &str = "M0,0l8,8M0,8l8,-8";
const LEVEL: &str = "M0,4h8";
const UPRIGHT: &str = "M4,0v8";
const SQUARED: &str = "M0,4h8M4,0v8";
const ZIGZAG: &str = "M0,6l4,-4 4,4";
const RINGS: &str = "M2,4a2,2 0 1 0 4,0a2,2 0 1 0-4,0";

pub(super) struct Look {
    colour: &'static str,
    dashes: &'static str,
    marker: &'static str,
    hollow: bool,
    hatch: Option<&'static str>,
}

/// Okabe and Ito's colours without their yellow, which is lost on white, and then three of Paul Tol's.
pub(super) const LOOKS: [Look; 10] = [
    Look { colour: "#0072b2", dashes: "none", marker: CIRCLE, hollow: false, hatch: None },
    Look { colour: "#d55e00", dashes: "8 4", marker: SQUARE, hollow: true, hatch: Some(RISING) },
    Look { colour: "#009e73", dashes: "2 3", marker: TRIANGLE, hollow: false, hatch: Some(DOTS) },
    Look { colour: "#cc79a7", dashes: "9 3 2 3", marker: DIAMOND, hollow: true, hatch: Some(FALLING) },
    Look { colour: "#e69f00", dashes: "none", marker: NABLA, hollow: false, hatch: Some(CROSSED) },
    Look { colour: "#56b4e9", dashes: "8 4", marker: CIRCLE, hollow: true, hatch: Some(LEVEL) },
    Look { colour: "#333333", dashes: "2 3", marker: SQUARE, hollow: false, hatch: Some(UPRIGHT) },
    Look { colour: "#882255", dashes: "9 3 2 3", marker: TRIANGLE, hollow: true, hatch: Some(SQUARED) },
    Look { colour: "#999933", dashes: "4 3", marker: DIAMOND, hollow: false, hatch: Some(ZIGZAG) },
    Look { colour: "#332288", dashes: "none", marker: NABLA, hollow: true, hatch: Some(RINGS) },
];

impl Look {
    pub fn colour(&self) -> &'static str {
        self.colour
    }

    pub fn line(&self, points: impl IntoIterator<Item = Position>) -> Path {
        let path = Path::new().set("d", through(points)).set("fill", "none").set("stroke", self.colour);
        path.set("stroke-width", 2).set("stroke-linejoin", "round").set("stroke-dasharray", self.dashes)
    }

    /// With no dashes, in whose gaps a peak would be lost, and sheer, so that a line under it shows.
    pub fn dense_line(&self, points: impl IntoIterator<Item = Position>) -> Path {
        self.line(points).set("stroke-dasharray", "none").set("stroke-width", 1.3).set("stroke-opacity", 0.8)
    }

    pub fn markers(&self, points: impl IntoIterator<Item = Position>) -> Path {
        let data: String = points.into_iter().map(|point| through([point]) + self.marker).collect();
        let path = Path::new().set("d", data).set("fill", if self.hollow { PAPER } else { self.colour });
        path.set("stroke", self.colour).set("stroke-width", 1.5).set("stroke-linejoin", "round")
    }

    pub fn bar(&self, area: Area, id_prefix: &str) -> Rectangle {
        let fill = self.hatch.map_or(self.colour.to_owned(), |_| format!("url(#{})", self.pattern_id(id_prefix)));
        area.rectangle().set("fill", fill).set("stroke", self.colour)
    }

    /// What its bars are filled with, if not plain colour.
    pub fn pattern(&self, id_prefix: &str) -> Option<Pattern> {
        let tile = Area::between((0.0, 0.0), (8.0, 8.0)).rectangle().set("fill", self.colour);
        let hatch = Path::new().set("d", self.hatch?).set("fill", "none").set("stroke", PAPER).set("stroke-width", 1.2);
        let pattern = Pattern::new().set("id", self.pattern_id(id_prefix)).set("patternUnits", "userSpaceOnUse");
        Some(pattern.set("width", 8).set("height", 8).add(tile).add(hatch.set("stroke-opacity", 0.8)))
    }

    fn pattern_id(&self, prefix: &str) -> String {
        format!("{prefix}hatch-{}", &self.colour[1..])
    }
}
