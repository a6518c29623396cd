//! The command line: arguments in, text and an exit status out. Commands have no logic of their own.

mod arguments;
mod authoring;
mod commands;
mod console;
mod models;
mod verify;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::diagnostic::{Diagnostics, Severity};
use crate::project::Project;
use arguments::{Arguments, Command, Global};
use console::Console;

/// Runs the `deney` program with this process's arguments.
pub fn main() -> ExitCode {
    let Arguments { global, command } = Arguments::parse();
    let console = Console { is_quiet: global.quiet };
    let (Ok(found) | Err(found)) = dispatch(command, &global, console);
    console.diagnostics(&found);
    ExitCode::from(found.worst().map_or(0, Severity::exit_status))
}

/// A command gives its messages either way; `Err` is for those that stopped it early.
type Outcome = Result<Diagnostics, Diagnostics>;

fn dispatch(command: Command, global: &Global, console: Console) -> Outcome {
    match command {
        Command::Init(arguments) => authoring::init(global.directory.as_deref(), &arguments, console),
        Command::New(arguments) => authoring::new(&global.project()?, global.directory.as_deref(), &arguments, console),
        Command::Serve(arguments) => authoring::serve(&global.project()?, arguments, console),
        Command::Audit(arguments) => authoring::audit(&global.project_for(&arguments.experiment)?, &arguments, console),
        Command::Build(arguments) => commands::build(&global.project()?, arguments, console),
        Command::Run(arguments) => commands::run(&global.project_for(&arguments.experiment)?, &arguments, console),
        Command::Check { strict } => Ok(commands::check(&global.project()?, strict, console)),
        Command::Translate { languages } => commands::translate(&global.project()?, &languages, console),
        Command::Verify(arguments) => verify::verify(&global.project_for(&arguments.experiment)?, &arguments, console),
        Command::Models { kind, markdown } => console.print(&models::describe(kind.as_deref(), markdown)?),
        Command::Schema => console.print(&format!("{:#}\n", crate::experiment::json_schema(&crate::host::models()))),
        Command::Completions { shell } => console.print(&commands::completions(shell)),
    }
}

impl Global {
    fn start(&self) -> &Path {
        self.directory.as_deref().unwrap_or(Path::new("."))
    }

    fn project(&self) -> Result<Project, Diagnostics> {
        Project::open(self.start()).map(|project| self.configure(project))
    }

    /// An experiment given by its path needs no project: its own folder then holds the stored results.
    fn project_for(&self, experiment: &str) -> Result<Project, Diagnostics> {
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
