//! `[programs.NAME]`: a program whose output is the result.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::process::{Invocation, as_shown, check_settings, params_line};
use crate::diagnostic::Problem;
use crate::experiment::PROGRAM_KIND;
use crate::sim::workload::Extent;
use crate::sim::{Model, Run};

const MAX_OUTPUT_MIB: usize = 1;

/// A program that is run once, for what it prints. A lesson shows that with {{output "NAME"}}, and an expression picks
/// a number from it with NAME.number('first words', place). It runs only with `--allow-commands`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Program {
    /// The program and its arguments, as in ["node", "demo.mjs"]. No shell reads them.
    #[schemars(extend("x-literal" = true))]
    run: Vec<String>,
    /// Its folder, from the experiment's. It starts in a copy of that, after the programs above it that have the same
    /// folder. The other paths are from there.
    #[schemars(extend("x-literal" = true))]
    folder: Option<PathBuf>,
    /// Files and folders from elsewhere that its copy holds too.
    #[serde(default)]
    #[schemars(extend("x-literal" = true))]
    inputs: Vec<PathBuf>,
    /// Files from elsewhere that its copy holds under these names, as in { "rng.py" = "../intro/rng.py" }, so that it
    /// can import them.
    #[serde(default)]
    #[schemars(extend("x-literal" = true))]
    borrows: std::collections::BTreeMap<String, PathBuf>,
    /// The files that it writes which are stored with its result, for links and `[data]` to reach.
    #[serde(default)]
    #[schemars(extend("x-literal" = true))]
    outputs: Vec<PathBuf>,
    /// The environment variables that it gets, beside those that it takes to find programs. When one changes, it runs
    /// again.
    #[serde(default)]
    #[schemars(extend("x-literal" = true))]
    env: Vec<String>,
    /// Whether what it writes to stderr is part of its output. If not, the build shows that as a warning.
    #[serde(default)]
    stderr: bool,
    /// The exit status that it must end with, in a lesson that shows a failure.
    #[serde(default)]
    exit_status: u32,
    /// A file for its standard input. Without it, that holds the params as one JSON object.
    #[schemars(extend("x-literal" = true))]
    stdin: Option<PathBuf>,
    /// How many seconds it may take. Without it, there is no limit.
    #[schemars(extend("exclusiveMinimum" = 0))]
    timeout_s: Option<f64>,
}

#[derive(Serialize)]
pub struct Printed {
    output: String,
}

impl JsonSchema for Printed {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Printed".into()
    }

    /// It declares no metric, since the output goes by the program's own name.
    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({})
    }
}

impl Program {
    fn read(&self, stdout: &[u8]) -> Result<Printed, Problem> {
        let text = str::from_utf8(stdout).map_err(|_| {
            let problem = Problem::new(format!("`{}` printed something that is not UTF-8 text", self.run[0]));
            problem.hint("make it print UTF-8, as `python -X utf8` does").field("run")
        })?;
        Ok(Printed { output: as_shown(text) })
    }
}

impl Model for Program {
    const KIND: &'static str = PROGRAM_KIND;
    const TAKES_WORKLOAD: bool = false;
    const READS_PARAMS: bool = true;
    const NEEDS_PERMISSION: bool = true;
    type Metrics = Printed;

    fn check(&self, _: &Extent) -> Result<(), Problem> {
        check_settings(&self.run, &self.env)
    }

    fn run(&self, run: &Run<'_>) -> Result<Printed, Problem> {
        let input = match &self.stdin {
            Some(file) => std::fs::read(run.folder.join(file)).map_err(|error| {
                let problem = Problem::new(format!("cannot read `{}`: {error}", file.display()));
                problem.hint("give a file's path from the folder where the program starts").field("stdin")
            })?,
            None => params_line(run).into_bytes(),
        };
        let invocation = Invocation {
            words: &self.run,
            env: &self.env,
            run,
            timeout_s: self.timeout_s,
            max_output_mib: MAX_OUTPUT_MIB,
            joins_stderr: self.stderr,
            exit_status: self.exit_status,
            stderr_hint: "if the lesson should show that with its output, add `stderr = true`",
        };
        invocation.run(&input, |stdout| self.read(stdout))
    }
}
