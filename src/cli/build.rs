//! What `build` and `check` take and print.

use clap::Args;

use super::console::{Console, Outcome, counted, work_done};
use crate::authoring::watch::{self, Event};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::project::{BuildOptions, Project, Report};

#[derive(Args)]
pub(super) struct Build {
    /// Lessons or experiments to build [default: all]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Build this language alone
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
    /// Write a lesson even if a sentence is false or held, with that sentence marked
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
pub(super) struct Check {
    /// Lessons or experiments to check [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Fail on untranslated and fuzzy texts too
    #[arg(long)]
    strict: bool,
    /// Fail on any warning too
    #[arg(long)]
    deny_warnings: bool,
}

pub(super) fn build(project: &Project, Build { names, lang, draft, force, watch }: Build, console: Console) -> Outcome {
    let options = BuildOptions { names, language: lang, draft, force, accept: false };
    if watch {
        return self::watch(project, &options, console, |_| {});
    }
    let report = project.build(&options);
    show_build(&report, console)?;
    Ok(report.diagnostics)
}

/// Builds now and after each change, until the process is stopped. `also` hears of each build first.
pub(super) fn watch(
    project: &Project,
    options: &BuildOptions,
    console: Console,
    mut also: impl FnMut(&Event<'_>),
) -> Outcome {
    watch::watch(project, options, |event| {
        also(&event);
        if let Event::Finished { report, .. } = event {
            show_build(report, console)?;
            console.diagnostics(&report.diagnostics);
            console.status("watching for changes; Ctrl-C stops");
        }
        Ok(())
    })?;
    Ok(Diagnostics::default())
}

pub(super) fn show_build(report: &Report, console: Console) -> Outcome {
    for (verb, files) in [("wrote", &report.written), ("removed", &report.removed)] {
        files.iter().for_each(|file| console.status(&format!("{verb} {}", file.display())));
    }
    let changed = report.written.len() + report.removed.len();
    if report.is_success() || changed > 0 {
        console.status(&format!("{}; {} changed", work_done(report.tally), counted(changed, "file")));
    }
    console.print(&short_list(&report.changes))
}

/// The first few numbers of the first few lessons.
fn short_list(changes: &[(String, Vec<String>)]) -> String {
    const MOST_LESSONS: usize = 4;
    const MOST_NUMBERS: usize = 6;
    let (mut list, mut listed) = (String::new(), 0);
    for (lesson, shifts) in changes.iter().take(MOST_LESSONS) {
        list += &format!("{lesson}:\n");
        list.extend(shifts.iter().take(MOST_NUMBERS).map(|shift| format!("  {shift}\n")));
        listed += shifts.len().min(MOST_NUMBERS);
    }
    match changes.iter().map(|(_, shifts)| shifts.len()).sum::<usize>() - listed {
        0 => list,
        more => {
            format!("{list}… and {more} more; `deney review --since HEAD` shows each sentence beside its last commit\n")
        }
    }
}

pub(super) fn check(project: &Project, arguments: &Check, console: Console) -> Outcome {
    let mut report = project.check_only(&arguments.names, arguments.strict);
    if arguments.deny_warnings && report.diagnostics.worst() == Some(Severity::Warning) {
        let warnings = counted(report.diagnostics.len(), "warning");
        let problem = Problem::new(format!("{warnings}, which `--deny-warnings` forbids"));
        report.diagnostics.push(problem.with_severity(Severity::Failure));
    }
    if report.is_success() {
        let (points, whose) =
            (counted(report.tally.computed, "point"), if arguments.names.is_empty() { "" } else { "their " });
        console.status(&format!("{points} run; every claim holds and {whose}output/ is up to date"));
    }
    Ok(report.diagnostics)
}
