//! `rows = "steps"`: a small run, one request at a time.

use schemars::JsonSchema;
use serde::Serialize;

use super::metrics::Tally;
use super::replay::Replay;
use crate::diagnostic::Problem;
use crate::sim::Run;
use crate::sim::workload::{Operation, Workload};

const MAX_STEPS: usize = 10_000;
/// Each row lists the whole cache, so few steps can still make a great deal of text.
const MAX_TEXT_BYTES: usize = 16 << 20;

/// A row for each request of a small workload.
#[derive(Serialize, JsonSchema)]
pub(super) struct Step {
    /// The request's place in the workload, from 1.
    step: usize,
    /// What kind of request it is.
    op: Action,
    /// The key that it asks for.
    key: String,
    /// What the cache did with it.
    outcome: Outcome,
    /// The keys that left to make room, with spaces between them.
    evicted: String,
    /// The keys held afterwards, in the order in which they came in, with spaces between them.
    contents: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    /// Asks for the key's value.
    Read,
    /// Gives the key a value.
    Write,
    /// Removes the key.
    Delete,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    /// The cache answered the read.
    Hit,
    /// The cache had no entry for the read.
    Miss,
    /// A miss on an entry whose lifetime had ended.
    Expired,
    /// A hit on an old value.
    Stale,
    /// A hit that also reloaded the entry.
    Refreshed,
    /// The write's value went into the cache.
    Stored,
    /// The write or delete removed the entry.
    Dropped,
    /// The write or delete left the cache as it was.
    Skipped,
}

/// Gives the counts of all steps together.
pub(super) fn add_rows(mut replay: Replay<'_>, stores_writes: bool, run: &Run<'_>) -> Result<Tally, Problem> {
    let workload = run.workload;
    if workload.as_slice().len() > MAX_STEPS {
        return Err(too_large(&format!("{} requests, and the limit is 10,000", workload.as_slice().len())));
    }
    let mut whole = Tally::default();
    let mut contents: Vec<usize> = Vec::new();
    let mut text_bytes = 0;
    for (index, operation) in workload.operations().enumerate() {
        if replay.is_about_to_flush() {
            contents.clear();
        }
        let (key, is_counted) = (operation.key(), !replay.is_warming_up());
        let was_held = contents.contains(&key);
        let tally = replay.run_to(index + 1)?;
        let cache = replay.simulator();
        let outcome = match (operation.is_read(), was_held, cache.holds(key)) {
            (true, _, _) => outcome_of_read(&tally),
            (false, _, true) if stores_writes => Outcome::Stored,
            (false, true, false) => Outcome::Dropped,
            (false, _, _) => Outcome::Skipped,
        };

        // An entry that expired, or outgrew the free room, has left and may have come back as a new one.
        let has_left = !cache.holds(key) || outcome == Outcome::Expired || tally.evictions > 0;
        contents.retain(|held| *held != key || !has_left);
        let evicted: Vec<usize> = contents.extract_if(.., |held| !cache.holds(*held)).collect();
        if cache.holds(key) && (has_left || !was_held) {
            contents.push(key);
        }

        if is_counted {
            whole.add(&tally);
            let step = Step {
                step: index + 1,
                op: action(operation),
                key: String::from_utf8_lossy(&workload.key_text(key)).into_owned(),
                outcome,
                evicted: spell(&evicted, workload),
                contents: spell(&contents, workload),
            };
            text_bytes += step.key.len() + step.contents.len();
            if text_bytes > MAX_TEXT_BYTES {
                return Err(too_large("more than 16 MiB of keys to list"));
            }
            run.add_row(&step)?;
        }
    }
    Ok(whole)
}

fn action(operation: Operation) -> Action {
    if operation.is_read() {
        Action::Read
    } else if operation.is_delete() {
        Action::Delete
    } else {
        Action::Write
    }
}

fn outcome_of_read(tally: &Tally) -> Outcome {
    match tally {
        Tally { expirations: 1, .. } => Outcome::Expired,
        Tally { misses: 1, .. } => Outcome::Miss,
        Tally { stale_reads: 1, .. } => Outcome::Stale,
        Tally { refreshes: 1, .. } => Outcome::Refreshed,
        _ => Outcome::Hit,
    }
}

/// A key is quoted if it could be taken for several, or for none.
fn spell(keys: &[usize], workload: &Workload) -> String {
    let mut words = Vec::new();
    for key in keys {
        let text = String::from_utf8_lossy(&workload.key_text(*key)).into_owned();
        let is_one_word = !text.is_empty() && !text.contains(char::is_whitespace);
        words.push(if is_one_word { text } else { format!("\"{text}\"") });
    }
    words.join(" ")
}

fn too_large(size: &str) -> Problem {
    Problem::new(format!("`rows = \"steps\"` is for small workloads: this one has {size}"))
        .hint("use a short workload, such as one of `kind = \"list\"`, or `rows = \"windows\"`")
        .field("rows")
}
