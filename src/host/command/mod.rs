//! The `command` model: a program in any language.

#[cfg(all(test, unix))]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::process::{Invocation, check_settings, params_line};
use crate::diagnostic::Problem;
use crate::experiment::COMMAND_KIND;
use crate::maps::HashSet;
use crate::sim::rows::is_plain;
use crate::sim::workload::Extent;
use crate::sim::{Model, RowTable, Run};

const MAX_OUTPUT_MIB: usize = 1;
const MAX_OUTPUT_WITH_TABLES_MIB: usize = 32;

/// Your own program, in any language. For each point it gets the params and a `seed` as one JSON object on its
/// standard input, and prints one JSON object of metrics and tables. It runs only with `--allow-commands`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Command {
    /// The program and its arguments, as in ["node", "model.mjs"]. It starts in a fresh copy of the experiment's
    /// folder, with no shell.
    #[schemars(extend("x-literal" = true))]
    run: Vec<String>,
    /// Files and folders from elsewhere that its copy holds too, by their paths from the experiment's folder.
    #[serde(default)]
    #[schemars(extend("x-literal" = true))]
    inputs: Vec<PathBuf>,
    /// The environment variables that it gets, beside those that it takes to find programs. When one changes, the
    /// points run again.
    #[schemars(extend("x-literal" = true))]
    env: Option<Vec<String>>,
    /// The names of the numbers, texts and booleans that the program prints. A program with `tables` needs none.
    #[schemars(extend("x-literal" = true))]
    metrics: Option<Vec<String>>,
    /// The lists of rows that the program prints, each with its columns, as in { queue = ["t", "length"] }. The first
    /// column is the axis. A grid asks for one with `rows = "queue"`.
    #[schemars(extend("x-literal" = true))]
    tables: Option<BTreeMap<String, Vec<String>>>,
    /// How many seconds one point may take. Without it, there is no limit.
    #[schemars(extend("exclusiveMinimum" = 0))]
    timeout_s: Option<f64>,
}

impl Command {
    fn fault(&self, field: &str, what: &str, hint: &str) -> Problem {
        Problem::new(format!("`{}` {what}", self.run[0])).hint(hint).field(field)
    }

    /// The metrics in what it printed. The rows that are wanted go to `run`.
    fn read(&self, stdout: &[u8], run: &Run<'_>) -> Result<Map<String, Json>, Problem> {
        let text = String::from_utf8_lossy(stdout);
        let text = text.trim_start_matches('\u{FEFF}').trim();
        let printed: Map<String, Json> = serde_json::from_str(text).map_err(|error| {
            let what = match text {
                "" => "printed nothing, where one JSON object was expected".to_owned(),
                _ => format!("did not print one JSON object ({error}): {}", beginning(text)),
            };
            self.fault("run", &what, "print one JSON object, such as {\"hits\": 12}, and send anything else to stderr")
        })?;
        if let Some(table) = run.rows_wanted() {
            self.read_rows(table, &printed, run)?;
        }
        let mut metrics = Map::new();
        for name in self.metrics.iter().flatten() {
            let Some(value) = printed.get(name) else {
                let what = format!("printed no metric `{name}`: {}", beginning(text));
                return Err(self.fault(
                    "metrics",
                    &what,
                    "print every name in `metrics`, or take this one off the list",
                ));
            };
            if !is_plain(value) {
                let what = format!(
                    "printed {} for `{name}`, which must be a number, a text or a boolean",
                    beginning(&value.to_string())
                );
                return Err(self.fault(
                    "metrics",
                    &what,
                    "JavaScript prints NaN and Infinity as null; a list of rows belongs in `tables`",
                ));
            }
            metrics.insert(name.clone(), value.clone());
        }
        Ok(metrics)
    }

    fn read_rows(&self, table: &str, printed: &Map<String, Json>, run: &Run<'_>) -> Result<(), Problem> {
        let hint = format!("print \"{table}\": [{{…}}, {{…}}], with every column of `tables` in each row");
        let Some(Json::Array(rows)) = printed.get(table) else {
            return Err(self.fault("tables", &format!("printed no list `{table}`"), &hint));
        };
        for row in rows {
            run.add_row(row).map_err(|mut problem| {
                problem.message += &format!(": {}", beginning(&row.to_string()));
                problem.hint.get_or_insert_with(|| hint.clone());
                problem.field.get_or_insert_with(|| "tables".to_owned());
                problem
            })?;
        }
        Ok(())
    }
}

fn beginning(text: &str) -> String {
    text.chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

fn first_repeat(names: &[String]) -> Option<&String> {
    let mut seen = HashSet::default();
    names.iter().find(|name| !seen.insert(*name))
}

impl Model for Command {
    const KIND: &'static str = COMMAND_KIND;
    const TAKES_WORKLOAD: bool = false;
    const READS_PARAMS: bool = true;
    const NEEDS_PERMISSION: bool = true;
    type Metrics = Map<String, Json>;

    fn check(&self, _: &Extent) -> Result<(), Problem> {
        let refuse = |field: &str, message: String, hint: &str| Err(Problem::new(message).hint(hint).field(field));
        check_settings(&self.run, self.env.as_deref().unwrap_or_default())?;
        let metrics = self.metrics.as_deref().unwrap_or_default();
        if metrics.is_empty() && self.tables.iter().flatten().next().is_none() {
            return refuse(
                "metrics",
                "`metrics` is empty".to_owned(),
                "name what it prints, as in `metrics = [\"hits\"]`",
            );
        }
        if let Some(name) = first_repeat(metrics) {
            return refuse("metrics", format!("the metric `{name}` is listed twice"), "remove one");
        }
        for (table, columns) in self.tables.iter().flatten() {
            if columns.is_empty() || first_repeat(columns).is_some() {
                let message = format!("the table `{table}` needs its columns, each once");
                return refuse("tables", message, "list the axis first, as in [\"t\", \"length\"]");
            }
            if metrics.contains(table) {
                return refuse("tables", format!("`{table}` is both a metric and a table"), "rename one");
            }
        }
        Ok(())
    }

    fn run(&self, run: &Run<'_>) -> Result<Self::Metrics, Problem> {
        let invocation = Invocation {
            words: &self.run,
            env: self.env.as_deref().unwrap_or_default(),
            run,
            timeout_s: self.timeout_s,
            max_output_mib: if self.tables.is_some() { MAX_OUTPUT_WITH_TABLES_MIB } else { MAX_OUTPUT_MIB },
            joins_stderr: false,
            exit_status: 0,
            stderr_hint: "nothing failed; only the first such message of a grid is shown",
        };
        invocation.run(params_line(run).as_bytes(), |stdout| self.read(stdout, run))
    }

    fn extra_metrics(&self) -> Vec<String> {
        self.metrics.clone().unwrap_or_default()
    }

    fn extra_row_tables(&self) -> Vec<RowTable> {
        self.tables.iter().flatten().map(|(name, columns)| RowTable::with_columns(name, columns)).collect()
    }
}
