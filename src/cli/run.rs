//! What `run` takes and prints.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{Console, Outcome, work_done};
use super::explore;
use crate::diagnostic::{Diagnostics, Problem};
use crate::host::runner::Shard;
use crate::project::{self, Project, RunOptions};
use crate::publish::terminal;

#[derive(Args)]
pub(super) struct Run {
    /// An experiment's name, or the path of any .toml file
    pub experiment: String,
    /// Replace a param or model field everywhere; a list makes it an axis
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Table)]
    pub format: Format,
    /// Print this table or grid alone
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
    /// Print this alone: a param, a value, a claim, or an expression such as 'size.at(capacity=5).misses'
    #[arg(long, value_name = "EXPRESSION", conflicts_with_all = ["table", "shard", "explore"])]
    pub value: Option<String>,
    /// Save each point's files, such as what a crash left, under this folder
    #[arg(long, value_name = "DIR")]
    pub keep_files: Option<PathBuf>,
    /// Compute share K of N into the stored results and print nothing; a plain run then gathers them
    #[arg(long, value_name = "K/N", conflicts_with_all = ["no_cache", "keep_files"])]
    pub shard: Option<Shard>,
    /// Measure every setting of [explore], and list those at which each claim is false
    #[arg(long, conflicts_with_all = ["table", "keep_files", "shard"])]
    pub explore: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Table,
    Json,
    Csv,
}

pub(super) fn run(project: &Project, arguments: &Run, console: Console) -> Outcome {
    if let Some(shard) = arguments.shard {
        let (tally, diagnostics) = project.run_shard(&arguments.experiment, &arguments.set, shard)?;
        console.status(&work_done(tally));
        return Ok(diagnostics);
    }
    if arguments.explore {
        let describe = match arguments.format {
            Format::Table => explore::text,
            Format::Json => explore::json,
            Format::Csv => return Err(Problem::new("`--explore` prints no CSV").hint("use `--format json`").into()),
        };
        let explored = project::explore::explore(project, &arguments.experiment, &arguments.set)?;
        console.print(&describe(&explored))?;
        console.status(&work_done(explored.tally));
        return Ok(explored.warnings);
    }
    let measured = project.run(
        &arguments.experiment,
        &RunOptions { set: arguments.set.clone(), keep_files: arguments.keep_files.clone() },
    )?;
    if let Some(expression) = &arguments.value {
        let results = &measured.results;
        console.print(&match arguments.format {
            Format::Table => terminal::one_value(results, expression)?,
            Format::Json => format!("{}\n", results.evaluate(expression)?.value.to_json()),
            Format::Csv => return Err(Problem::new("`--value` prints no CSV").hint("use `--format json`").into()),
        })?;
        // The warnings are about the experiment's other claims and values.
        return Ok(Diagnostics::default());
    }
    let table = arguments.table.as_deref();
    console.print(&match arguments.format {
        Format::Table => measured.text(table),
        Format::Json => measured.json(table),
        Format::Csv => measured.csv(table),
    }?)?;
    console.status(&work_done(measured.tally));
    Ok(measured.warnings().clone())
}
