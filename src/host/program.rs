//! `[programs.NAME]`: a program whose output is the result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::command::params_line;
use super::process::{Invocation, check_words};
use crate::diagnostic::{Problem, Source};
use crate::experiment::PROGRAM_KIND;
use crate::sim::workload::Extent;
use crate::sim::{Model, Run};

const MAX_OUTPUT_MIB: usize = 1;

/// A program that is run once, for what it prints. A lesson shows that with {{output "NAME"}}, and an expression picks
/// a number from it with NAME.number('first words', place). It runs only with `--allow-commands`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Program {
    /// The program and its arguments, as in ["node", "demo.mjs"]. No shell reads them.
    #[schemars(extend("x-literal" = true))]
    run: Vec<String>,
    /// Where it starts, from the experiment's folder. The other paths are from there.
    #[schemars(extend("x-literal" = true))]
    folder: Option<PathBuf>,
    /// The files that decide its output, beside those in `run` and the scripts that these import. When one changes,
    /// it runs again.
    #[serde(default)]
    #[schemars(extend("x-literal" = true))]
    inputs: Vec<PathBuf>,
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
    /// From the experiment's folder.
    fn path_to(&self, file: &Path) -> PathBuf {
        self.folder.as_deref().unwrap_or(Path::new("")).join(file)
    }

    fn read(&self, stdout: &[u8]) -> Result<Printed, Problem> {
        let text = str::from_utf8(stdout).map_err(|_| {
            let problem = Problem::new(format!("`{}` printed something that is not UTF-8 text", self.run[0]));
            problem.hint("make it print UTF-8, as `python -X utf8` does").field("run")
        })?;
        Ok(Printed { output: anstream::adapter::strip_str(&Source::normalize(text)).to_string() })
    }
}

/// Programs write scratch files where they start, so two in one folder take turns.
fn turn_in(folder: PathBuf) -> Arc<Mutex<()>> {
    static TURNS: Mutex<BTreeMap<PathBuf, Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());
    Arc::clone(TURNS.lock().unwrap_or_else(PoisonError::into_inner).entry(folder).or_default())
}

impl Model for Program {
    const KIND: &'static str = PROGRAM_KIND;
    const TAKES_WORKLOAD: bool = false;
    const READS_PARAMS: bool = true;
    const NEEDS_PERMISSION: bool = true;
    type Metrics = Printed;

    fn check(&self, _: &Extent) -> Result<(), Problem> {
        check_words(&self.run)
    }

    fn run(&self, run: &Run<'_>) -> Result<Printed, Problem> {
        let unreadable = |field: &str, error| Problem::new(format!("cannot open this `{field}`: {error}")).field(field);
        let folder = run
            .folder
            .join(self.path_to(Path::new(".")))
            .canonicalize()
            .map_err(|error| unreadable("folder", error))?;
        let input = match &self.stdin {
            Some(file) => std::fs::read(folder.join(file)).map_err(|error| unreadable("stdin", error))?,
            None => params_line(run).into_bytes(),
        };
        let turn = turn_in(folder.clone());
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        let invocation =
            Invocation { words: &self.run, folder: &folder, timeout_s: self.timeout_s, max_output_mib: MAX_OUTPUT_MIB };
        invocation.run(&input, |stdout| self.read(stdout))
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.inputs.iter().chain(&self.stdin).map(|file| self.path_to(file)).collect()
    }
}
