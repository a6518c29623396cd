//! The commands. Doc comments here, and on each one's flags, are the text of `--help`.

use clap::{Parser, Subcommand};

use super::adopt::Adopt;
use super::audit::Audit;
use super::build::{Build, Check};
use super::export::Export;
use super::global::Global;
use super::review::ReviewArguments;
use super::run::Run;
use super::scaffold::{Init, New};
use super::serve::Serve;
use super::site::Site;
use super::translate::Translate;
use super::verify::Verify;

/// Runs the experiments that you declare in TOML, and writes lessons with the measured numbers in them.
#[derive(Parser)]
#[command(name = "deney", version, after_help = "Exit status: 0 fine, 1 a check failed, 2 bad input or usage.")]
pub(super) struct Arguments {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Start a project, with one lesson that builds at once
    Init(Init),
    /// Add a commented experiment and its template
    New(New),
    /// Turn a lesson with typed numbers into an experiment and a template
    Adopt(Adopt),
    /// Run the experiments, write output/, and list the numbers that changed
    Build(Build),
    /// List the sentences that are false, held or changed, or accept the held ones
    Review(ReviewArguments),
    /// Build on every save, and show the lessons as web pages on this machine
    Serve(Serve),
    /// Write the course as a static site
    Site(Site),
    /// Run one experiment and print it, leaving output/ alone
    Run(Run),
    /// Change nothing; fail on bad input, a false or held sentence, a broken translation or a stale output/
    Check(Check),
    /// Write the course as a folder that mdBook, MkDocs or Hugo builds
    Export(Export),
    /// Create or update translation catalogs, and show how complete each is
    Translate(Translate),
    /// Replay an experiment's crashes on a real Redis or Valkey, and compare what is recovered
    Verify(Verify),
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
