//! What `init` and `new` take and print.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{Console, Outcome};
use crate::authoring::scaffold;
use crate::diagnostic::native;
use crate::project::Project;

/// Between two commands. Windows' own PowerShell has no `&&`, and its Command Prompt has no `;`.
const AND_THEN: &str = if cfg!(windows) { "\n      " } else { " && " };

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
    /// What to start from: cache, persistence, service, command, arithmetic (no model) or data (a CSV file)
    #[arg(long, value_name = "KIND", default_value = scaffold::DEFAULT_STARTER)]
    pub model: String,
    /// The language of the starter text, en or tr [default: that of the project's lessons]
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
}

pub(super) fn init(start: Option<&Path>, arguments: &Init, console: Console) -> Outcome {
    let folder: PathBuf = start.into_iter().chain(arguments.folder.as_deref()).collect();
    let is_here = folder.as_os_str().is_empty();
    let made = scaffold::init(if is_here { Path::new(".") } else { &folder }, arguments.lang.as_deref())?;
    show_created(&made.files, &folder, console);
    let go = if is_here { String::new() } else { format!("cd {}{AND_THEN}", for_shell(&native(&folder))) };
    console
        .print(&format!("Next: {go}deney build\nThen `deney serve` shows the lesson in a browser as you write.\n"))?;
    Ok(made.warnings)
}

pub(super) fn new(project: &Project, start: Option<&Path>, arguments: &New, console: Console) -> Outcome {
    let made = scaffold::add_lesson(project, &arguments.name, &arguments.model, arguments.lang.as_deref())?;
    show_created(&made.files, Path::new(""), console);
    console.print(&next_build(start, &made.name, made.needs_commands))
}

pub(super) fn show_created(files: &[String], folder: &Path, console: Console) {
    for file in files {
        console.status(&format!("created {}", native(folder.join(file))));
    }
}

/// The line that says how to build a new lesson, or with no name all of them.
pub(super) fn next_build(start: Option<&Path>, name: &str, needs_commands: bool) -> String {
    let place = start.map(|folder| format!(" -C {}", for_shell(&native(folder)))).unwrap_or_default();
    let permission = if needs_commands { " --allow-commands" } else { "" };
    let name = if name.is_empty() { String::new() } else { format!(" {}", for_shell(name)) };
    format!("Next: deney{place} build{name}{permission}\n")
}

fn for_shell(word: &str) -> String {
    if !cfg!(windows) {
        return shlex::try_quote(word).unwrap_or_default().into_owned();
    }
    // Both of its shells take double quotes, and neither takes a backslash for an escape.
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || r"-_.:/\".contains(c));
    if is_plain { word.to_owned() } else { format!("\"{word}\"") }
}
