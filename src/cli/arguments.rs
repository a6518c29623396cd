//! The commands and their flags. Doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::host::runner::Shard;

/// Runs the experiments that you declare in TOML, and writes lessons with the measured numbers in them.
#[derive(Parser)]
#[command(name = "deney", version, after_help = "Exit status: 0 fine, 1 a check failed, 2 bad input or usage.")]
pub(super) struct Arguments {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(super) struct Global {
    /// The project [default: the nearest folder upward that has experiments/]
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub directory: Option<PathBuf>,
    /// How many points to run at once [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Print only results, warnings and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Neither read nor write stored results
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Let `command` models start their programs
    #[arg(long, global = true, env = "DENEY_ALLOW_COMMANDS", value_parser = BoolishValueParser::new())]
    pub allow_commands: bool,
    /// The most operations or keys in one workload [default: 500 million]
    #[arg(long, global = true, value_name = "N", value_parser = count)]
    pub max_operations: Option<u64>,
}

fn count(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.replace('_', "").parse()
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Start a project, with one lesson that builds at once
    Init(Init),
    /// Add a commented experiment and its template
    New(New),
    /// Run the experiments, write output/, and list the numbers that changed
    Build(Build),
    /// Build on every save, and show the lessons as web pages on this machine
    Serve(Serve),
    /// Run one experiment and print it, leaving output/ alone
    Run(Run),
    /// Change nothing; fail on bad input, a false claim, a broken translation or a stale output/
    Check {
        /// Fail on untranslated and fuzzy texts too
        #[arg(long)]
        strict: bool,
    },
    /// Create or update translation catalogs, and show how complete each is
    Translate {
        /// Languages, such as de or pt-BR [default: every catalog that exists]
        #[arg(value_name = "LANG")]
        languages: Vec<String>,
    },
    /// Replay an experiment's crashes on a real Redis or Valkey, and compare what is recovered
    Verify(super::verify::Verify),
    /// Find the placeholder for each number typed into a lesson; fail if one matches nothing
    Audit(Audit),
    /// List the models and workloads with their fields, defaults and metrics
    Models {
        /// One kind of model or workload
        kind: Option<String>,
        /// Print it as a Markdown page
        #[arg(long)]
        markdown: bool,
    },
    /// Print the JSON Schema of experiment files, for editors
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct Build {
    /// Lessons or experiments to build [default: all]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Build this language alone
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// Write a lesson even if a claim is false, with its sentence marked
    #[arg(long)]
    pub draft: bool,
    /// Overwrite generated files that were edited by hand
    #[arg(long)]
    pub force: bool,
    /// Keep running, and build again whenever a file is saved
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub(super) struct Init {
    /// Where to make it [default: the current folder]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// The language of the starter text, en or tr [default: en]
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
}

#[derive(Args)]
pub(super) struct New {
    /// The lesson's name, such as lifetimes or caching/lifetimes
    pub name: String,
    /// The kind of model to start from; `deney models` describes each
    #[arg(long, value_name = "KIND", default_value = crate::authoring::scaffold::DEFAULT_MODEL)]
    pub model: String,
    /// The language of the starter text, en or tr [default: that of the project's lessons]
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
}

#[derive(Args)]
pub(super) struct Serve {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 3000)]
    pub port: u16,
    /// Write a lesson even if a claim is false, with its sentence marked
    #[arg(long)]
    pub draft: bool,
}

#[derive(Args)]
pub(super) struct Audit {
    /// A Markdown file with numbers typed in
    #[arg(value_name = "LESSON.md")]
    pub lesson: PathBuf,
    /// The experiment that should have measured them: a name, or the path of any .toml file
    #[arg(long, value_name = "NAME")]
    pub experiment: String,
    /// The language that it is written in [default: its front matter's `language`]
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// How to print what was found
    #[arg(long, value_enum, default_value_t = AuditFormat::Text)]
    pub format: AuditFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum AuditFormat {
    Text,
    Json,
}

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
    /// Save each point's files, such as what a crash left, under this folder
    #[arg(long, value_name = "DIR")]
    pub keep_files: Option<PathBuf>,
    /// Compute share K of N into the stored results and print nothing; a plain run then gathers them
    #[arg(long, value_name = "K/N", conflicts_with_all = ["no_cache", "keep_files"])]
    pub shard: Option<Shard>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    Table,
    Json,
    Csv,
}
