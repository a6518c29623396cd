//! What `init`, `new`, `build --watch`, `serve` and `audit` print.

use std::path::Path;

use super::arguments::{Audit, AuditFormat, Init, New, Serve};
use super::console::{Console, counted};
use super::{Outcome, commands};
use crate::authoring::audit::Finding;
use crate::authoring::scaffold::Scaffold;
use crate::authoring::serve::{Server, Snapshot};
use crate::authoring::watch::Watcher;
use crate::diagnostic::Diagnostics;
use crate::project::{BuildOptions, Project};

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

/// Builds now and after each change, until the process is stopped. `built` gets each build's messages.
pub(super) fn watch(
    project: &Project,
    options: &BuildOptions,
    console: Console,
    built: impl Fn(&Diagnostics),
) -> Outcome {
    let mut watcher = Watcher::new(project);
    loop {
        let report = project.build(options);
        built(&report.diagnostics);
        commands::show_build(&report, console)?;
        console.diagnostics(&report.diagnostics);
        console.status("watching for changes; Ctrl-C stops");
        watcher.wait();
    }
}

pub(super) fn serve(project: &Project, Serve { port, draft }: Serve, console: Console) -> Outcome {
    let server = Server::start(port, Snapshot::new(project.published(), None))?;
    console.print(&format!("{}\n", server.url()))?;
    let options = BuildOptions { draft, ..BuildOptions::default() };
    watch(project, &options, console, |messages| server.show(Snapshot::new(project.published(), Some(messages))))
}

pub(super) fn audit(project: &Project, arguments: &Audit, console: Console) -> Outcome {
    let (audit, found) = project.audit(&arguments.lesson, &arguments.experiment, arguments.lang.as_deref())?;
    console.print(&match arguments.format {
        AuditFormat::Text => audit.numbers.iter().map(|finding| describe(&audit.file, finding)).collect(),
        AuditFormat::Json => serde_json::to_string_pretty(&audit).unwrap_or_default() + "\n",
    })?;
    if audit.unmatched == 0 {
        console.status(&format!("{} found, and none without a match", counted(audit.numbers.len(), "number")));
    }
    Ok(found)
}

fn describe(file: &str, Finding { line, column, text, matches }: &Finding) -> String {
    let choices: Vec<String> = matches
        .iter()
        .map(|choice| match choice.exact {
            true => choice.placeholder.clone(),
            false => format!("{} (prints {})", choice.placeholder, choice.prints),
        })
        .collect();
    let verdict =
        if choices.is_empty() { "matches nothing".to_owned() } else { format!("is {}", choices.join("\n    or ")) };
    format!("{file}:{line}:{column}: {text} {verdict}\n")
}
