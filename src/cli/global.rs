//! The flags that every command takes, and the project that they open.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::BoolishValueParser;

use crate::diagnostic::Diagnostics;
use crate::project::Project;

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

impl Global {
    fn start(&self) -> &Path {
        self.directory.as_deref().unwrap_or(Path::new("."))
    }

    pub fn project(&self) -> Result<Project, Diagnostics> {
        Project::open(self.start()).map(|project| self.configure(project))
    }

    /// An experiment given by its path needs no project: its own folder then holds the stored results.
    pub fn project_for(&self, experiment: &str) -> Result<Project, Diagnostics> {
        let folder = Path::new(experiment)
            .parent()
            .filter(|folder| folder.is_dir() && self.directory.is_none())
            .unwrap_or(self.start());
        match self.project() {
            Err(_) if experiment.ends_with(".toml") => {
                Project::open(folder).or_else(|_| Project::at(folder)).map(|project| self.configure(project))
            }
            project => project,
        }
    }

    fn configure(&self, mut project: Project) -> Project {
        let settings = &mut project.settings;
        settings.jobs = self.jobs.map_or(0, usize::from);
        settings.use_store = !self.no_cache;
        settings.allow_commands = self.allow_commands;
        settings.max_operations = self.max_operations.unwrap_or(settings.max_operations);
        settings.show_progress = !self.quiet;
        project
    }
}
