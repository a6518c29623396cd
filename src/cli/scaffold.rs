//! What `init` and `new` take and print.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{Console, Outcome};
use crate::authoring::scaffold::Scaffold;
use crate::project::Project;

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

pub(super) fn init(start: Option<&Path>, arguments: &Init, console: Console) -> Outcome {
    let folder: std::path::PathBuf = start.into_iter().chain(arguments.folder.as_deref()).collect();
    let is_here = folder.as_os_str().is_empty();
    let made = Project::init(if is_here { Path::new(".") } else { &folder }, arguments.lang.as_deref())?;
    show_created(&made, &folder, console);
    let go = if is_here { String::new() } else { format!("cd {} && ", for_shell(&folder.to_string_lossy())) };
    console.print(&format!("Next: {go}deney build\nThen `deney serve` shows the lesson in a browser as you write.\n"))
}

pub(super) fn new(project: &Project, start: Option<&Path>, arguments: &New, console: Console) -> Outcome {
    let made = project.add_lesson(&arguments.name, &arguments.model, arguments.lang.as_deref())?;
    show_created(&made, Path::new(""), console);
    let place = start.map(|folder| format!(" -C {}", for_shell(&folder.to_string_lossy()))).unwrap_or_default();
    let permission = if made.needs_commands { " --allow-commands" } else { "" };
    console.print(&format!("Next: deney{place} build {}{permission}\n", for_shell(&made.name)))
}

fn show_created(made: &Scaffold, folder: &Path, console: Console) {
    made.files.iter().for_each(|file| console.status(&format!("created {}", folder.join(file).display())));
}

fn for_shell(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
