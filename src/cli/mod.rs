//! The command line: arguments in, text and an exit status out. Commands have no logic of their own.

mod adopt;
mod adopt_translation;
mod arguments;
mod audit;
mod build;
mod console;
mod explore;
mod export;
mod global;
mod models;
mod review;
mod run;
mod scaffold;
mod serve;
mod site;
mod translate;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::diagnostic::Severity;
use crate::host::threads;
use arguments::{Arguments, Command};
use console::{Console, Outcome};
use global::Global;

/// Runs the `deney` program with this process's arguments.
pub fn main() -> ExitCode {
    let Arguments { global, command } = Arguments::parse();
    let console = Console { is_quiet: global.quiet };
    let (Ok(found) | Err(found)) = threads::with_large_stack(|| dispatch(command, &global, console));
    console.diagnostics(&found);
    ExitCode::from(found.worst().map_or(0, Severity::exit_status))
}

fn dispatch(command: Command, global: &Global, console: Console) -> Outcome {
    match command {
        Command::Init(arguments) => scaffold::init(global.directory.as_deref(), &arguments, console),
        Command::New(arguments) => scaffold::new(&global.project()?, global.directory.as_deref(), &arguments, console),
        Command::Serve(arguments) => serve::serve(&global.project()?, arguments, console),
        Command::Adopt(arguments) => adopt::adopt(&global.project()?, global.directory.as_deref(), &arguments, console),
        Command::Site(arguments) => site::site(&global.project()?, arguments, console),
        Command::Audit(arguments) => audit::audit(&global.project_for(&arguments.experiment)?, &arguments, console),
        Command::Build(arguments) => build::build(&global.project()?, arguments, console),
        Command::Review(arguments) => review::review(&global.project()?, arguments, console),
        Command::Run(arguments) => run::run(&global.project_for(&arguments.experiment)?, &arguments, console),
        Command::Check(arguments) => build::check(&global.project()?, &arguments, console),
        Command::Export(arguments) => export::export(&global.project()?, arguments, console),
        Command::Translate(arguments) => translate::translate(&global.project()?, &arguments, console),
        Command::Verify(arguments) => verify::verify(&global.project_for(&arguments.experiment)?, &arguments, console),
        Command::Models { kind, markdown } => console.print(&models::describe(kind.as_deref(), markdown)?),
        Command::Schema => console.print(&format!("{:#}\n", crate::experiment::json_schema(&crate::host::models()))),
        Command::Completions { shell } => console.print(&completions(shell)),
    }
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "deney", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
