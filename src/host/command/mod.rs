//! The `command` model: a program in any language.

mod capture;
#[cfg(all(test, unix))]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use self::capture::{Captured, Ending, capture};
use crate::diagnostic::Problem;
use crate::sim::workload::Extent;
use crate::sim::{Model, Run};

/// Your own program, in any language. For each point it gets the params and a `seed` as one JSON object on its
/// standard input, and prints one JSON object of metrics. It runs only with `--allow-commands`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Command {
    /// The program and its arguments, as in ["node", "model.mjs"]. It starts in the experiment's folder, with no
    /// shell.
    #[schemars(extend("x-literal" = true))]
    run: Vec<String>,
    /// The files that decide the results, such as the program's source, from the experiment's folder. When one
    /// changes, the points run again.
    #[serde(default)]
    #[schemars(extend("x-literal" = true))]
    inputs: Vec<PathBuf>,
    /// The names of the numbers that the program prints.
    #[schemars(extend("x-literal" = true))]
    metrics: Vec<String>,
    /// How many seconds one point may take. Without it, there is no limit.
    #[schemars(extend("exclusiveMinimum" = 0))]
    timeout_s: Option<f64>,
}

impl Command {
    fn start(&self, run: &Run<'_>) -> std::io::Result<Captured> {
        let mut input = run.params.clone();
        input.insert("seed".to_owned(), run.seed.into());
        let folder = std::path::absolute(run.folder.join("."))?;
        // Platforms disagree on where a relative path to the program starts from.
        let program = Path::new(&self.run[0]);
        let program = if program.components().count() > 1 { folder.join(program) } else { program.to_owned() };
        let timeout = self.timeout_s.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let mut command = std::process::Command::new(program);
        capture(
            command.args(&self.run[1..]).current_dir(folder),
            format!("{}\n", Json::from(input)).as_bytes(),
            timeout,
        )
    }

    fn read_metrics(&self, captured: &Captured) -> Result<Map<String, Json>, Problem> {
        const ONE_OBJECT: &str = "print one JSON object, such as {\"hits\": 12}, and send anything else to stderr";
        let fault = |field: &str, what: String, hint: &str| {
            Problem::new(format!("`{}` {what}", self.run[0])).hint(hint).field(field)
        };
        match captured.ending {
            Ending::Exited(status) if status.success() => {}
            Ending::Exited(status) => {
                let hint = "try it by hand in the experiment's folder, with the params as JSON on its input";
                return Err(fault("run", format!("failed ({status})"), hint));
            }
            Ending::TimedOut => {
                let what = format!("timed out after {} s, and was stopped", self.timeout_s.unwrap_or_default());
                return Err(fault("timeout_s", what, "raise `timeout_s`, or give it less to do"));
            }
            Ending::PrintedTooMuch => {
                return Err(fault("run", "printed more than the limit of 1 MiB".to_owned(), ONE_OBJECT));
            }
        }
        let text = String::from_utf8_lossy(&captured.stdout);
        let text = text.trim_start_matches('\u{FEFF}').trim();
        let printed: Map<String, Json> = serde_json::from_str(text).map_err(|error| {
            let what = match text {
                "" => "printed nothing, where one JSON object was expected".to_owned(),
                _ => format!("did not print one JSON object ({error}): {}", beginning(text)),
            };
            fault("run", what, ONE_OBJECT)
        })?;
        let metric = |name: &String| match printed.get(name) {
            Some(number @ Json::Number(_)) => Ok((name.clone(), number.clone())),
            Some(other) => {
                let what = format!("printed {} for `{name}`, which must be a number", beginning(&other.to_string()));
                Err(fault("metrics", what, "print it without quotes; JavaScript prints NaN and Infinity as null"))
            }
            None => {
                let what = format!("printed no metric `{name}`: {}", beginning(text));
                Err(fault("metrics", what, "print every name in `metrics`, or take this one off the list"))
            }
        };
        self.metrics.iter().map(metric).collect()
    }
}

fn beginning(text: &str) -> String {
    text.chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

fn with_stderr(mut problem: Problem, stderr: &[u8]) -> Problem {
    problem.message += &super::process::ending("stderr", stderr);
    problem
}

impl Model for Command {
    const KIND: &'static str = "command";
    const EXTERNAL: bool = true;
    type Metrics = Map<String, Json>;

    fn check(&self, _: &Extent) -> Result<(), Problem> {
        let refuse = |field: &str, message: String, hint: &str| Err(Problem::new(message).hint(hint).field(field));
        if self.run.first().is_none_or(String::is_empty) {
            return refuse("run", "`run` names no program".to_owned(), "write, say, `run = [\"node\", \"model.mjs\"]`");
        }
        if self.metrics.is_empty() {
            return refuse("metrics", "`metrics` is empty".to_owned(), "name what it prints, as in [\"hits\"]");
        }
        let mut seen = std::collections::HashSet::new();
        match self.metrics.iter().find(|name| !seen.insert(*name)) {
            Some(name) => refuse("metrics", format!("the metric `{name}` is listed twice"), "remove one"),
            None => Ok(()),
        }
    }

    fn run(&self, run: &Run<'_>) -> Result<Self::Metrics, Problem> {
        let captured = self.start(run).map_err(|error| {
            let hint = match self.run[0].contains(' ') {
                true => "there is no shell, so give each word by itself: `run = [\"node\", \"model.mjs\"]`",
                false => {
                    "check that it is installed; a program in the experiment's folder is \"./name\", and executable"
                }
            };
            Problem::new(format!("cannot run `{}`: {error}", self.run[0])).hint(hint).field("run")
        })?;
        self.read_metrics(&captured).map_err(|problem| with_stderr(problem, &captured.stderr_tail))
    }

    fn extra_metrics(&self) -> Vec<String> {
        self.metrics.clone()
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.inputs.clone()
    }
}
