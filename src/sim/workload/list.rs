//! The `list` workload.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::built::Action;
use super::formulas::{Formulas, Numbering};
use super::recipe::{Context, Kind};
use super::recorder::Recorder;
use super::timing::Pace;
use super::{Extent, Workload};
use crate::diagnostic::Problem;
use crate::machine::Workers;

/// A few requests written out, for an example that a reader follows by eye. In its expressions, `k` numbers the keys
/// from 0 in order of first use.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct List {
    /// The keys that are read, between spaces or commas, as in "A B C A". `set(A)` writes a key, and `delete(A)`
    /// removes it.
    requests: String,
    /// The seed of the arrival times, and of the model's chance events.
    #[serde(default)]
    seed: u64,
    #[serde(flatten)]
    pace: Pace,
    #[serde(flatten)]
    formulas: Formulas,
}

impl List {
    fn requests(&self) -> Result<Vec<(&str, Action)>, Problem> {
        let words = self.requests.split(|letter: char| letter.is_whitespace() || letter == ',');
        let requests: Vec<_> = words.filter(|word| !word.is_empty()).map(request).collect::<Result<_, _>>()?;
        if requests.is_empty() {
            return Err(Problem::new("`requests` is empty")
                .hint("list the keys, as in `requests = \"A B C A\"`")
                .field("requests"));
        }
        Ok(requests)
    }
}

fn request(word: &str) -> Result<(&str, Action), Problem> {
    if !word.contains(['(', ')']) {
        return Ok((word, Action::Read));
    }
    let call = word.strip_suffix(')').and_then(|call| call.split_once('('));
    match call.filter(|(_, key)| !key.is_empty() && !key.contains(['(', ')'])) {
        Some(("get", key)) => Ok((key, Action::Read)),
        Some(("set", key)) => Ok((key, Action::Write)),
        Some(("delete", key)) => Ok((key, Action::Delete)),
        _ => Err(Problem::new(format!("`{word:.60}` is not a request"))
            .hint("write `A` for a read, `set(A)` for a write or `delete(A)`, with no space inside")
            .field("requests")),
    }
}

impl Kind for List {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn draws(&self) -> bool {
        false
    }

    fn draws_times(&self) -> bool {
        self.pace.draws()
    }

    fn check(&self, context: &Context, _: &[Extent]) -> Result<Extent, Problem> {
        let requests = self.requests()?;
        let operations = requests.len() as u64;
        context.limit.check(operations, "operations").map_err(|problem| problem.field("requests"))?;
        let writes = requests.iter().filter(|(_, action)| *action != Action::Read).count() as u64;
        Ok(Extent { operations, max_writes: Some(writes), lacks_times: !self.pace.is_set() })
    }

    fn build(&self, context: &Context, _: &[&Workload], _: &dyn Workers) -> Result<Workload, Problem> {
        let mut recorder = Recorder::new(context.limit, false, 0)?;
        for (key, action) in self.requests()? {
            recorder.text(key.as_bytes(), action, 0)?;
        }
        let workload = Workload { timing: self.pace.timing(context.seed), ..recorder.finish()? };
        self.formulas.apply(workload, Numbering::ByFirstUse)
    }
}
