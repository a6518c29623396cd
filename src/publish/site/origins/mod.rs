//! Where a page's numbers came from, and what its sentences claim, as data for `assets/origins.js`.
//!
//! Each number is a step, whose calculation names other steps, down to what was measured or given.

mod calculation;
mod explainer;
mod rerun;

use serde::Serialize;

pub use self::explainer::{Explainer, OnPage};
pub use self::rerun::Rerun;
use crate::maps::IndexSet;

/// What many steps share is listed once, and named by its place, to keep the page small.
#[derive(Debug, Default, Serialize)]
pub struct Origins {
    /// For each number on the page: its step, and what it was before a change.
    numbers: Vec<serde_json::Value>,
    steps: Vec<Step>,
    quantities: IndexSet<About>,
    /// Sentences on how a quantity came about.
    notes: IndexSet<String>,
    rows: IndexSet<Settings>,
    /// Each up to its last word.
    commands: IndexSet<String>,
    claims: Vec<Claim>,
}

#[derive(Debug, Default, Serialize)]
struct Step {
    text: String,
    quantity: usize,
    row: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Command>,
    /// With more digits, if `text` is rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line: Line,
}

#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize)]
struct About {
    label: String,
    notes: usize,
    /// As the experiment has it.
    code: String,
    /// The address and the title of the lesson that it came from, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<(String, String)>,
}

#[derive(Debug, Serialize)]
struct Claim {
    holds: bool,
    lines: Requirements,
    code: String,
    run: Command,
    /// Whether the sentence is the one for a false claim.
    otherwise: bool,
    /// The sentence that stood here before a change.
    #[serde(skip_serializing_if = "Option::is_none")]
    replaced: Option<String>,
}

/// Labels and values.
type Settings = Vec<(String, String)>;
/// Its place in [`Origins::commands`], and its last word.
type Command = (usize, String);
/// The parts that `and` joins, each after whether it holds.
type Requirements = Vec<(Option<bool>, Line)>;
type Line = Vec<Piece>;

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
enum Piece {
    Text(String),
    Step(usize),
}

impl Origins {
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}
