//! What `run --explore` prints.

use serde_json::{Map, Value as Json, json};

use crate::project::explore::Explored;

pub(super) fn text(explored: &Explored) -> String {
    let total = explored.exploration.combinations().len();
    let lines = |combinations: &[Vec<usize>]| -> String {
        combinations.iter().map(|combination| format!("  {}\n", explored.exploration.describe(combination))).collect()
    };
    let mut text = String::new();
    for (claim, combinations) in &explored.false_at {
        text += &match combinations.len() {
            0 => format!("claim {claim}: true at all {} settings\n", total - explored.failed.len()),
            count => format!("claim {claim}: FALSE at {count} of {total} settings\n{}", lines(combinations)),
        };
    }
    if !explored.failed.is_empty() {
        text += &format!("could not be measured at {} of {total} settings\n", explored.failed.len());
        text += &lines(&explored.failed);
    }
    text
}

pub(super) fn json(explored: &Explored) -> String {
    let false_at: Map<String, Json> = explored
        .false_at
        .iter()
        .map(|(claim, combinations)| (claim.clone(), explored.settings(combinations)))
        .collect();
    format!("{:#}\n", json!({"false_at": false_at, "failed": explored.settings(&explored.failed)}))
}
